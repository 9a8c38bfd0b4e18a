//! Rows of a Markdown table.

pub fn row(cells: &[impl AsRef<str>]) -> String {
    format!(
        "| {} |",
        cells.iter().map(|cell| escaped(cell.as_ref())).collect::<Vec<_>>().join(" | ")
    )
}

fn escaped(cell: &str) -> String {
    let (first, last) = (cell.len() - cell.trim_start().len(), cell.trim_end().len());
    // GitHub makes a link of a bare address, and shows the backslashes inside it.
    let starts_link = |at: usize| {
        cell[at..].starts_with("://")
            || (cell[at..].starts_with('.') && cell[..at].ends_with("www"))
    };
    let character = |(at, c): (usize, char)| match c {
        _ if "\\|`*_[]<>&~$".contains(c) || starts_link(at) => format!("\\{c}"),
        _ if c.is_control() || at < first || at >= last => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    cell.char_indices().map(character).collect()
}
