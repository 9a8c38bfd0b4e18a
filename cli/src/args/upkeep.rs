//! The options of the commands for suites and models that exist already.

use std::path::PathBuf;

use clap::Args;
use tcsat_api::export::SuiteFormat;

use super::{ListingOptions, ModelOptions, NameChanges, TableArgs, suite_formats};

#[derive(Args)]
pub struct DiffArgs {
    /// A suite or a model, or - for standard input
    pub old: PathBuf,
    /// The suite or model to compare it with
    pub new: PathBuf,
    /// A name in the old one that has changed; Parameter[OLD]=NEW for one parameter's value
    #[arg(long, value_name = "OLD=NEW", value_parser = super::old_and_new, allow_hyphen_values = true)]
    pub rename: Vec<String>,
    #[command(flatten)]
    pub listing: ListingOptions,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct InferArgs {
    /// A table of tests, as CSV, xlsx, JSON, Gherkin or Markdown, or - for standard input
    pub suite: PathBuf,
    /// Write the model to this file
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub tables: TableArgs,
}

#[derive(Args)]
pub struct ReduceArgs {
    /// A model file, or - for standard input
    pub model: PathBuf,
    /// The suite, as CSV, xlsx, JSON, Gherkin or Markdown
    pub suite: PathBuf,
    /// Cover every combination of N values: 2 for pairs, 3 for triples [default: the model's own, or 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<usize>,
    /// The format of the suite [default: by the extension of -o; a table on a terminal; otherwise csv]
    #[arg(long, value_parser = suite_formats())]
    pub format: Option<SuiteFormat>,
    /// Write the kept tests to this file
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub changes: NameChanges,
    #[command(flatten)]
    pub reading: ModelOptions,
}
