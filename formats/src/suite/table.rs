//! The aligned table for terminals.

use std::borrow::Cow;
use std::io::{self, Write};

use tcsat_model::{Expansion, Model};
use unicode_width::UnicodeWidthStr;

/// Room for the result of a formula. A longer one shifts its row.
const COMPUTED_WIDTH: usize = 10;

fn width(text: &str) -> usize {
    printable(text).width()
}

/// Widths come from the model, not from the tests, so that a table can be streamed.
pub fn model_widths(model: &Model) -> Vec<usize> {
    let mut widths = Vec::new();
    for parameter in &model.parameters {
        let cells = parameter.values.iter().map(|value| {
            let texts = value.expansions.iter().flat_map(Expansion::essential_texts);
            let widest =
                texts.map(|text| width(&text)).max().unwrap_or_else(|| width(value.name()));
            widest + usize::from(value.invalid)
        });
        widths.push(cells.max().unwrap_or(0).max(width(&parameter.name)));
    }
    let first_output = widths.len();
    widths.extend(
        model.outputs.iter().map(|output| width(&output.name).max(width(output.default.text()))),
    );
    for (output, value) in model.assignments.iter().flat_map(|assignment| &assignment.values) {
        let column = first_output + output.index();
        widths[column] = widths[column].max(width(value.text()));
    }
    for output in model.output_ids().filter(|&output| model.is_computed(output)) {
        let column = first_output + output.index();
        widths[column] = widths[column].max(COMPUTED_WIDTH);
    }
    widths
}

pub fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| width(text)).max().unwrap_or(0)
}

pub fn write_row(
    out: &mut impl Write,
    widths: &[usize],
    cells: &[impl AsRef<str>],
) -> io::Result<()> {
    writeln!(out, "{}", padded(widths, cells))
}

fn padded(widths: &[usize], cells: &[impl AsRef<str>]) -> String {
    let mut line = String::new();
    for (cell, column_width) in cells.iter().zip(widths) {
        let text = printable(cell.as_ref());
        line += &text;
        line += &" ".repeat(column_width.saturating_sub(text.width()) + 2);
    }
    line.trim_end().to_owned()
}

/// Any rows of text in aligned columns, the first being the header.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let columns = rows.first().map_or(0, Vec::len);
    let widths: Vec<usize> =
        (0..columns).map(|column| widest(rows.iter().filter_map(|row| row.get(column)))).collect();
    rows.iter().map(|row| padded(&widths, row)).collect()
}

pub fn write_rule(out: &mut impl Write, widths: &[usize]) -> io::Result<()> {
    write_row(out, widths, &widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>())
}

/// Text that cannot move the cursor or change the colours of a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let shown =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect::<String>().into()
}
