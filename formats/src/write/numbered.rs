//! CASA and DIMACS, from clauses that the caller supplies.

use tcsat_model::Model;

/// A variable or value counted from 0, and whether it is chosen.
pub type Literal = (usize, bool);

/// The `.model` file and the `.constraints` file. Values are numbered across all parameters.
pub fn casa_text(model: &Model, clauses: &[Vec<Literal>]) -> [String; 2] {
    let sizes: Vec<_> =
        model.parameters.iter().map(|parameter| parameter.values.len().to_string()).collect();
    let clause = |clause: &Vec<Literal>| {
        let terms: Vec<_> = clause
            .iter()
            .map(|&(value, chosen)| format!("{} {value}", if chosen { '+' } else { '-' }))
            .collect();
        format!("{}\n{}\n", terms.len(), terms.join(" "))
    };
    [
        format!("{}\n{}\n{}\n", model.default_strength(), sizes.len(), sizes.join(" ")),
        format!("{}\n{}", clauses.len(), clauses.iter().map(clause).collect::<String>()),
    ]
}

/// `names` has an entry for each variable; helper variables have no name.
pub fn dimacs_text(names: &[Option<String>], clauses: &[Vec<Literal>]) -> String {
    let comment = |(name, variable): (&Option<String>, usize)| {
        Some(format!("c {variable} {}\n", name.as_ref()?.replace(['\r', '\n'], " ")))
    };
    let clause = |clause: &Vec<Literal>| {
        let literals = clause.iter().map(|&(variable, chosen)| {
            format!("{}{} ", if chosen { "" } else { "-" }, variable + 1)
        });
        literals.collect::<String>() + "0\n"
    };
    let header = format!("p cnf {} {}\n", names.len(), clauses.len());
    names
        .iter()
        .zip(1..)
        .filter_map(comment)
        .chain([header])
        .chain(clauses.iter().map(clause))
        .collect()
}
