//! CASA and DIMACS, from clauses that the caller supplies.

use tcsat_model::Model;

use super::{WriteError, Written, read_back, unreadable};
use crate::{ModelFormat, Source};

const VARIABLES_PER_LINE: usize = 10;

/// A variable or value counted from 0, and whether it is chosen.
pub type Literal = (usize, bool);

/// The `.model` file and the `.constraints` file. Values are numbered across all parameters.
pub fn casa(model: &Model, clauses: &[Vec<Literal>]) -> Result<Written, WriteError> {
    let sizes: Vec<_> =
        model.parameters.iter().map(|parameter| parameter.values.len().to_string()).collect();
    let clause = |clause: &Vec<Literal>| {
        let terms: Vec<_> = clause
            .iter()
            .map(|&(value, chosen)| format!("{} {value}", if chosen { '+' } else { '-' }))
            .collect();
        format!("{}\n{}\n", terms.len(), terms.join(" "))
    };
    let sizes = format!("{}\n{}\n{}\n", model.default_strength(), sizes.len(), sizes.join(" "));
    let rules = format!("{}\n{}", clauses.len(), clauses.iter().map(clause).collect::<String>());
    let read_back = crate::casa::add_rules(
        read_back(sizes.as_bytes(), ModelFormat::Casa)?,
        &Source::new("output", &rules),
    )
    .map_err(|error| unreadable(&rules, &error))?;
    Ok(Written { files: vec![sizes.into_bytes(), rules.into_bytes()], read_back })
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub name: Option<String>,
    /// A variable that needs no coverage is a helper.
    pub needs_coverage: bool,
}

/// Readers know helpers by `$` or by `c ind` lines, so both are written where there are any.
pub fn dimacs(variables: &[Variable], clauses: &[Vec<Literal>]) -> Result<Written, WriteError> {
    let mut text = String::new();
    for (number, Variable { name, needs_coverage }) in (1..).zip(variables) {
        let name = name
            .as_ref()
            .map_or_else(|| format!("_{number}"), |name| name.replace(['\r', '\n'], " "));
        text += &format!("c {number}{} {name}\n", if *needs_coverage { "" } else { "$" });
    }
    let covered: Vec<(usize, &Variable)> =
        (1..).zip(variables).filter(|(_, variable)| variable.needs_coverage).collect();
    for line in covered.chunks(VARIABLES_PER_LINE).filter(|_| covered.len() < variables.len()) {
        text += &format!(
            "c ind {}0\n",
            line.iter().map(|(number, _)| format!("{number} ")).collect::<String>()
        );
    }
    text += &format!("p cnf {} {}\n", variables.len(), clauses.len());
    for clause in clauses {
        text.extend(clause.iter().map(|&(variable, chosen)| {
            format!("{}{} ", if chosen { "" } else { "-" }, variable + 1)
        }));
        text += "0\n";
    }

    let read_back = read_back(text.as_bytes(), ModelFormat::Dimacs)?;
    let names = covered.iter().filter_map(|(_, variable)| variable.name.as_deref());
    if let Some((name, _)) = names.zip(read_back.column_names()).find(|(name, again)| name != again)
    {
        return Err(WriteError::new(format!("the name `{name}`"), None));
    }
    if (read_back.parameters.len(), read_back.rules.len()) != (covered.len(), clauses.len()) {
        return Err(WriteError::new("these variables and clauses", None));
    }
    Ok(Written { files: vec![text.into_bytes()], read_back })
}
