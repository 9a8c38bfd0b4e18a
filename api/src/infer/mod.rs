//! A first model from a table of tests that was written by hand. What is in doubt becomes a comment.

mod column;

use tcsat_formats::ReadError;
use tcsat_formats::suite::{PlainTable, printable};
use tcsat_syntax::print::name_text;

use self::column::Column;
use crate::Design;
use crate::purpose::{Purpose, purposes};

/// The text of a `.tcsat` file, which reads without error.
pub fn infer(table: &PlainTable) -> Result<String, ReadError> {
    let mut columns = Vec::new();
    let mut lines = Vec::new();
    for (position, purpose) in purposes(table)?.into_iter().enumerate() {
        let heading = &table.header[position];
        let reason = match purpose {
            Purpose::Id | Purpose::Replaces => "it holds IDs",
            Purpose::Numbering => "it numbers the rows",
            Purpose::Record => "it holds notes or results",
            Purpose::Expected => "it holds expected results, which belong below [outputs]",
            Purpose::Value => match Column::read(table, position) {
                Ok(column) => {
                    columns.push(column);
                    continue;
                }
                Err(reason) => reason,
            },
        };
        if !heading.is_empty() {
            lines.push(comment(&format!("`{heading}` is left out: {reason}.")));
        } else if table.column(position).any(|cell| !cell.is_empty()) {
            lines.push(comment(&format!("Column {} is left out: {reason}.", position + 1)));
        }
    }
    if columns.is_empty() {
        return Err(ReadError::new(format!("{} has no column with values", table.name))
            .help("give it a header, and a row for each test"));
    }
    if !lines.is_empty() {
        lines.push(String::new());
    }

    let skips: Vec<Option<String>> =
        columns.iter().map(|column| column.likely_skip(&columns)).collect();
    for (column, skip) in columns.iter().zip(&skips) {
        lines.extend(column.remarks(skip.is_some()).iter().map(|remark| comment(remark)));
        lines.push(format!("{}: {}", name_text(column.name), column.declared(skip.is_some())));
    }
    if skips.iter().any(Option::is_some) {
        lines.extend(
            [
                "",
                "[rules]",
                "# The table suggests these skips. Remove the # of each that is right.",
            ]
            .map(str::to_owned),
        );
        lines.extend(skips.iter().flatten().map(|skip| comment(skip)));
    }
    // A cell may hold line breaks, which read as spaces.
    let text: String = lines.iter().map(|line| line.replace(['\r', '\n'], " ") + "\n").collect();
    Design::parse("the inferred model", &text)?;
    Ok(text)
}

fn comment(text: &str) -> String {
    format!("# {}", printable(text))
}
