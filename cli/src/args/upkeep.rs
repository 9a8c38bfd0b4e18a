//! The options of the commands for suites and models that exist already.

use std::path::PathBuf;

use clap::Args;

use super::{FormatName, ListingOptions, ModelOptions, NameChanges};

#[derive(Args)]
pub struct DiffArgs {
    /// A suite or a model
    pub old: PathBuf,
    /// Another of the same kind
    pub new: PathBuf,
    #[command(flatten)]
    pub listing: ListingOptions,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct InferArgs {
    /// CSV, xlsx or JSON, with a row for each test
    pub suite: PathBuf,
    /// Write the model to this file
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Of a file that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = super::encoding_label)]
    pub encoding: Option<String>,
    /// The row with the names [default: the first with two cells]
    #[arg(long, value_name = "N")]
    pub header_row: Option<usize>,
    /// A sheet of the workbook that is not the suite
    #[arg(long, value_name = "NAME")]
    pub ignore_sheet: Vec<String>,
}

#[derive(Args)]
pub struct ReduceArgs {
    pub model: PathBuf,
    pub suite: PathBuf,
    /// Values in each combination [default: the model's own, or 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<usize>,
    /// [default: by the extension of -o; a table on a terminal; otherwise csv]
    #[arg(long)]
    pub format: Option<FormatName>,
    /// Write the kept tests to this file
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub changes: NameChanges,
    #[command(flatten)]
    pub reading: ModelOptions,
}
