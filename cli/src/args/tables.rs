//! The options for reading files, and for a table whose shape is in doubt.

use clap::{Args, value_parser};
use tcsat_api::{Reading, TextEncoding};

use super::headings::READING;

#[derive(Args)]
pub struct TableArgs {
    /// The encoding of files that are not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = encoding_label, help_heading = READING)]
    pub encoding: Option<String>,
    /// The row of a table that holds the names [default: the first row with at least two cells]
    #[arg(long, value_name = "N", help_heading = READING)]
    pub header_row: Option<usize>,
    /// The column that holds the names, if each test is a column or each parameter a row
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = READING)]
    pub header_column: Option<u16>,
    /// The suite has no header, and its first row is a test
    #[arg(long, conflicts_with = "header_column", help_heading = READING)]
    pub no_header: bool,
    /// What to do with rows that look like totals, units or headings [default: refuse the table]
    #[arg(long, value_name = "ANSWER", value_parser = ["skip", "keep"], help_heading = READING)]
    pub doubtful_rows: Option<String>,
    /// A sheet of a workbook that is not to be read
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub ignore_sheet: Vec<String>,
}

fn encoding_label(text: &str) -> Result<String, &'static str> {
    text.parse::<TextEncoding>().map(|_| text.to_owned())
}

impl TableArgs {
    pub fn reading(&self) -> Reading {
        Reading {
            encoding: self.encoding.clone(),
            header_row: self.header_row,
            header_column: self.header_column.map(usize::from),
            no_header: self.no_header,
            doubtful_rows: self.doubtful_rows.clone(),
            ignore_sheets: self.ignore_sheet.clone(),
            ..Reading::default()
        }
    }
}
