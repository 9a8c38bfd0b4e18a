//! Rows of a Markdown table.

pub fn row(cells: &[impl AsRef<str>]) -> String {
    format!(
        "| {} |",
        cells.iter().map(|cell| escaped(cell.as_ref())).collect::<Vec<_>>().join(" | ")
    )
}

fn escaped(cell: &str) -> String {
    let first = cell.len() - cell.trim_start().len();
    let last = cell.trim_end().len();
    // GitHub makes a link of a bare address, and shows the backslashes inside it.
    let starts_link = |offset: usize| {
        cell[offset..].starts_with("://")
            || (cell[offset..].starts_with('.') && cell[..offset].ends_with("www"))
    };
    let character = |(offset, c): (usize, char)| match c {
        _ if "\\|`*_[]<>&~$".contains(c) || starts_link(offset) => format!("\\{c}"),
        _ if c.is_control() || offset < first || offset >= last => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    cell.char_indices().map(character).collect()
}
