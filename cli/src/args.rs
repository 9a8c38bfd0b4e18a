//! The command line. Each option is declared once, with its default and its help.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tcsat_formats::suite::SuiteFormat;
use tcsat_formats::{Filter, ModelFile, ModelFormat, ReadError, ReadOptions, Selection};
use tcsat_generator::{Effort, Options, SolverKind};

/// Builds small test suites in which every possible combination of n values appears.
#[derive(Parser)]
#[command(name = "tcsat", version)]
#[command(after_help = "Exit status: 0 for success, 1 for a negative verdict, 2 for bad input.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use; the result does not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build a suite
    Solve(SolveArgs),
    /// Say whether a suite is valid, and what it covers
    Verify(VerifyArgs),
    /// Find contradictions, dead values, and implied and redundant rules
    Check(CheckArgs),
    /// Show a test in which a statement holds, or the rules that forbid it
    Explain(ExplainArgs),
    /// Write a model in another format
    Convert(ConvertArgs),
    /// Run as PICT does, with its flags, its output and its exit status
    #[command(disable_help_flag = true)]
    Pict {
        /// The model, then flags such as /o:3
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

#[derive(Args)]
pub struct ConvertArgs {
    pub model: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: PathBuf,
    /// [default: by the extension of -o]
    #[arg(long, value_name = "FORMAT", value_parser = model_format(["tcsat", "json", "xlsx", "pict", "acts", "casa", "dimacs"]))]
    pub to: Option<ModelFormat>,
    /// Leave out outputs, expansions, weights and what to cover, which other formats may lack
    #[arg(long)]
    pub rules_only: bool,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct SolveArgs {
    pub model: PathBuf,
    /// Values in each combination [default: the model's own, or 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<usize>,
    /// How long to look for a smaller suite [default: normal]
    #[arg(long)]
    pub effort: Option<EffortName>,
    /// Search for this long, then give the best suite so far; with --effort, whichever ends first
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Another seed gives another suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// [default: by the extension of -o; a table on a terminal; otherwise csv]
    #[arg(long)]
    pub format: Option<FormatName>,
    /// Write the suite to this file, whole or not at all
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write figures about the run to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Keep these tests, first and in order, and add only what is missing
    #[arg(long, value_name = "SUITE")]
    pub freeze: Option<PathBuf>,
    /// A Gherkin scenario outline with <Parameter> placeholders; the suite becomes its examples
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
    /// List every valid test
    #[arg(long, conflicts_with_all = ["strength", "effort", "freeze"])]
    pub exhaustive: bool,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct VerifyArgs {
    pub model: PathBuf,
    /// CSV or xlsx with a header, or JSON from `tcsat solve`
    pub suite: PathBuf,
    /// Values in each combination [default: the model's own, or 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<usize>,
    #[command(flatten)]
    pub listing: ListingOptions,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct CheckArgs {
    pub model: PathBuf,
    /// Find implied constraints of up to this many values [default: 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<usize>,
    /// Also say each rule as a plain sentence
    #[arg(long)]
    pub sentences: bool,
    #[command(flatten)]
    pub listing: ListingOptions,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct ExplainArgs {
    pub model: PathBuf,
    /// As in a rule, such as 'Device[Server] and Input[Touch]'
    pub statement: String,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct ListingOptions {
    /// Items shown of each long list
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub limit: usize,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ModelOptions {
    /// The model's format [default: by its extension and content]
    #[arg(long, value_name = "FORMAT", value_parser = model_format(ModelFormat::names()))]
    pub from: Option<ModelFormat>,
    /// A sheet of the model's workbook that holds no rules
    #[arg(long, value_name = "NAME")]
    pub ignore_sheet: Vec<String>,
    /// The function to use [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Testomaton models")]
    pub function: Option<String>,
    /// Keep only what has one of these names or labels. KIND is input, parameters, choices, logic, constraints or assignments
    #[arg(long, value_name = "[KIND=]A,B", help_heading = "Testomaton models")]
    pub whitelist: Vec<String>,
    /// Drop what has one of these names or labels
    #[arg(long, value_name = "[KIND=]A,B", help_heading = "Testomaton models")]
    pub blacklist: Vec<String>,
    /// Show the names of choices instead of their values
    #[arg(long, help_heading = "Testomaton models")]
    pub use_choice_names: bool,
    /// The SAT solver
    #[arg(long, default_value = "batsat")]
    pub solver: SolverName,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum EffortName {
    /// The first complete suite
    Fast,
    /// Shrink for about a second
    Normal,
    /// Shrink about 50 times as long
    Best,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Table,
    Csv,
    Tsv,
    Json,
    Jsonl,
    Markdown,
    Xlsx,
    Gherkin,
    GithubMatrix,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SolverName {
    Batsat,
    Varisat,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, above 0 and at most 1000000000")
}

fn model_format(
    names: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = ModelFormat> {
    PossibleValuesParser::new(names)
        .try_map(|name| ModelFormat::named(&name).ok_or("unknown format"))
}

impl ModelOptions {
    /// Reads the model and passes on its warnings. `strength` is that of the suite, if given.
    pub fn read(&self, path: &Path, strength: Option<usize>) -> Result<ModelFile, ReadError> {
        let whitelists = self.whitelist.iter().map(|text| Filter::new(text, true));
        let filters =
            whitelists.chain(self.blacklist.iter().map(|text| Filter::new(text, false))).collect();
        let selection = Selection {
            function: self.function.clone(),
            filters,
            use_choice_names: self.use_choice_names,
        };
        let options = ReadOptions {
            format: self.from,
            strength,
            ignored_sheets: self.ignore_sheet.clone(),
            selection,
        };
        let file = tcsat_formats::read_model(path, &options)?;
        crate::console::warn(&file.warnings);
        Ok(file)
    }

    pub fn engine(&self, strength: Option<usize>) -> Options {
        let solver = match self.solver {
            SolverName::Batsat => SolverKind::BatSat,
            SolverName::Varisat => SolverKind::Varisat,
        };
        Options { strength, solver, ..Options::default() }
    }
}

impl From<EffortName> for Effort {
    fn from(name: EffortName) -> Self {
        match name {
            EffortName::Fast => Self::Fast,
            EffortName::Normal => Self::Normal,
            EffortName::Best => Self::Best,
        }
    }
}

impl From<FormatName> for SuiteFormat {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Table => Self::Table,
            FormatName::Csv => Self::CSV,
            FormatName::Tsv => Self::TSV,
            FormatName::Json => Self::Json,
            FormatName::Jsonl => Self::JsonLines,
            FormatName::Markdown => Self::Markdown,
            FormatName::Xlsx => Self::Xlsx,
            FormatName::Gherkin => Self::Gherkin,
            FormatName::GithubMatrix => Self::GithubMatrix,
        }
    }
}
