//! The options of the commands for writing a model.

use std::path::PathBuf;

use clap::Args;

use super::ModelOptions;

#[derive(Args)]
pub struct EditArgs {
    /// A .tcsat file, which may be new; a model in another format is imported into a new one beside it
    pub model: PathBuf,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    #[command(flatten)]
    pub reading: ModelOptions,
}

#[derive(Args)]
pub struct DraftArgs {
    /// A model file, or - for standard input
    pub model: PathBuf,
    /// The rule in English, such as 'Giants only use axes and maces'
    pub sentence: String,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: ModelOptions,
}
