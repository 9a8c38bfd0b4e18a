//! Rows of Markdown and Gherkin tables, and the scenario that a Gherkin table belongs to.

use tcsat_model::Model;

use crate::{ReadError, Source, names};

fn piped(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
}

pub fn markdown_row(cells: &[impl AsRef<str>]) -> String {
    let escaped = |cell: &str| {
        let (first, last) = (cell.len() - cell.trim_start().len(), cell.trim_end().len());
        let character = |(at, c): (usize, char)| match c {
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
                format!("\\{c}")
            }
            _ if c.is_control() || at < first || at >= last => format!("&#{};", u32::from(c)),
            _ => c.to_string(),
        };
        cell.char_indices().map(character).collect()
    };
    piped(cells.iter().map(|cell| escaped(cell.as_ref())))
}

/// The error names a cell that Gherkin would change.
pub fn gherkin_row(cells: &[impl AsRef<str>], header: &[&str]) -> Result<String, String> {
    let cells = || cells.iter().map(AsRef::as_ref);
    if let Some(cell) = cells().find(|cell| cell.trim() != *cell) {
        return Err(format!("Gherkin would trim the spaces around `{cell}`"));
    }
    if let Some(cell) = cells().find(|cell| {
        cell.contains('<') && header.iter().any(|name| cell.contains(&format!("<{name}>")))
    }) {
        return Err(format!("Gherkin would take the value `{cell}` for a placeholder"));
    }
    Ok(format!(
        "      {}",
        piped(
            cells().map(|cell| cell.replace('\\', "\\\\").replace('|', "\\|").replace('\n', "\\n"))
        )
    ))
}

/// Everything above the table of examples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario(pub(super) String);

const EXAMPLES: &str = "\n\n    Examples:\n";

impl Scenario {
    /// With one step for each column.
    pub fn plain(model: &Model) -> Self {
        let step = |keyword, position, name: &str| {
            format!("\n    {} {name} is <{name}>", if position == 0 { keyword } else { "And" })
        };
        let given = model
            .parameters
            .iter()
            .enumerate()
            .map(|(at, parameter)| step("Given", at, &parameter.name));
        let then =
            model.outputs.iter().enumerate().map(|(at, output)| step("Then", at, &output.name));
        Self(format!(
            "Feature: Combinations\n\n  Scenario Outline: Combination{}{EXAMPLES}",
            given.chain(then).collect::<String>()
        ))
    }

    /// The user's own outline, or just its steps. Each `<placeholder>` must name a column.
    pub fn from_template(
        template: &Source,
        model: &Model,
        extra_columns: &[&str],
    ) -> Result<Self, ReadError> {
        let own = model
            .parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .chain(model.outputs.iter().map(|output| output.name.as_str()));
        let columns = own.chain(extra_columns.iter().copied());
        let mut lines: Vec<&str> =
            template.lines().map(|(line, _)| line).filter(|line| !line.starts_with('#')).collect();
        let ends_with_heading = lines.pop_if(|line| line.starts_with("Examples:")).is_some();
        let mut is_in_doc_string = false;
        for line in &lines {
            is_in_doc_string ^= line.starts_with("\"\"\"") || line.starts_with("```");
            if line.starts_with("Examples:") {
                return Err(template
                    .error_at(line, "the template has examples already")
                    .help("remove them; the suite takes their place"));
            }
            // A doc string may hold XML, whose tags are no placeholders.
            for name in line
                .split('<')
                .skip(1)
                .filter_map(|rest| Some(rest.split_once('>')?.0))
                .filter(|_| !is_in_doc_string)
            {
                if name.trim() == name
                    && !name.is_empty()
                    && !columns.clone().any(|column| column == name)
                {
                    return Err(template
                        .error_at(name, format!("no column is named `{name}`"))
                        .help(names::help_with(name, columns)));
                }
            }
        }
        let has = |keywords: &[&str]| {
            lines.iter().any(|line| keywords.iter().any(|keyword| line.starts_with(keyword)))
        };
        if let Some(last) = lines
            .iter()
            .rfind(|line| line.starts_with("Scenario"))
            .filter(|line| line.starts_with("Scenario:"))
        {
            return Err(template
                .error_at(last, "the examples go with the last scenario")
                .help("make it a `Scenario Outline:`"));
        }
        let feature = if has(&["Feature:"]) { "" } else { "Feature: Combinations\n\n" };
        let outline =
            if has(&["Feature:", "Scenario"]) { "" } else { "  Scenario Outline: Combination\n" };
        Ok(Self(format!(
            "{feature}{outline}{}{}",
            template.text().trim_end(),
            if ends_with_heading { "\n" } else { EXAMPLES }
        )))
    }
}
