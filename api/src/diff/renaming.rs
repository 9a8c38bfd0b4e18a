//! Giving the old model or suite the names that the new one has, so that a rename is no difference.

use std::collections::{BTreeSet, HashMap, HashSet};

use tcsat_formats::ReadError;
use tcsat_formats::suite::{PlainTable, Renames};
use tcsat_model::{Expectation, Expr, Model, Node, ParamId, Term, Test, Value, quantity};

/// For each of a column's texts, what it is called now. `new_texts` are those of the new column.
fn renamed_texts<'a>(
    renames: &'a Renames,
    column: &str,
    texts: &[&'a str],
    new_texts: &HashSet<&str>,
) -> Result<Vec<&'a str>, ReadError> {
    let current = |&text: &&'a str| {
        // A rename that names no column applies where the old text is gone and the new one is there.
        let anywhere = renames.new_name(text, true).filter(|new| new_texts.contains(new));
        let here = renames.new_name(&format!("{column}[{text}]"), true);
        here.or(anywhere.filter(|_| !new_texts.contains(text))).unwrap_or(text)
    };
    let renamed: Vec<&str> = texts.iter().map(current).collect();
    let mut sources = HashMap::new();
    for (old, new) in texts.iter().zip(&renamed) {
        let other = *sources.entry(new).or_insert(old);
        if other != old {
            let message = format!("the rename would merge `{other}` and `{old}` of `{column}`");
            return Err(
                ReadError::new(message).help("leave it out, and the value shows as removed")
            );
        }
    }
    Ok(renamed)
}

fn rename_columns<'a>(
    renames: &Renames,
    names: impl Iterator<Item = &'a mut String>,
) -> Result<(), ReadError> {
    let mut taken = HashSet::new();
    let mut targets = Vec::new();
    let mut clashes = Vec::new();
    for name in names {
        if let Some(new) = renames.new_name(name, true) {
            new.clone_into(name);
            targets.push(name.clone());
        }
        if !taken.insert(name.clone()) {
            clashes.push(name.clone());
        }
    }
    match clashes.iter().find(|name| targets.contains(name)) {
        Some(name) => {
            Err(ReadError::new(format!("the rename would give two columns the name `{name}`")))
        }
        None => Ok(()),
    }
}

pub fn rename_suite(
    old: &mut PlainTable,
    new: &PlainTable,
    renames: &Renames,
) -> Result<(), ReadError> {
    rename_columns(renames, old.header.iter_mut())?;
    for column in 0..old.header.len() {
        let heading = &old.header[column];
        let name = match heading.strip_prefix("Expected ") {
            Some(output) => {
                let name = renames.new_name(output, true).unwrap_or(output).to_owned();
                old.header[column] = format!("Expected {name}");
                name
            }
            None => heading.clone(),
        };
        let is_namesake =
            |heading: &String| heading.strip_prefix("Expected ").unwrap_or(heading) == name;
        let Some(namesake) = new.header.iter().position(is_namesake) else { continue };
        let unmarked = |cell| str::trim_start_matches(cell, '~');
        let texts: Vec<&str> = old.column(column).map(unmarked).collect();
        let new_texts = new.column(namesake).map(unmarked).collect();
        let renamed = renamed_texts(renames, &name, &texts, &new_texts)?;
        let renamed: Vec<String> = renamed.into_iter().map(str::to_owned).collect();
        for (row, text) in old.rows.iter_mut().zip(renamed) {
            row[column] = text;
        }
    }
    Ok(())
}

pub fn renamed_model(old: &Model, new: &Model, renames: &Renames) -> Result<Model, ReadError> {
    let mut model = old.clone();
    let parameter_names = model.parameters.iter_mut().map(|parameter| &mut parameter.name);
    let output_names = model.outputs.iter_mut().map(|output| &mut output.name);
    rename_columns(renames, parameter_names.chain(output_names))?;

    for (param, parameter) in old.param_ids().zip(&mut model.parameters) {
        let namesakes = new.parameters.iter().filter(|other| other.name == parameter.name);
        let new_texts =
            namesakes.flat_map(|other| &other.values).map(|value| value.name()).collect();
        let texts: Vec<&str> =
            old.parameter(param).values.iter().map(|value| value.name()).collect();
        let renamed = renamed_texts(renames, &parameter.name, &texts, &new_texts)?;
        for (value, name) in parameter.values.iter_mut().zip(renamed) {
            let mut renamed = Value::new(name).invalid_if(value.invalid);
            renamed.expansions = std::mem::take(&mut value.expansions);
            renamed.weight = value.weight;
            *value = renamed;
        }
    }
    for output in old.output_ids() {
        let name = model.output(output).name.clone();
        let new_texts = new.output_named(&name).into_iter().flat_map(|id| new.known_behaviours(id));
        let texts = old.known_behaviours(output);
        let renamed = renamed_texts(renames, &name, &texts, &new_texts.collect())?;
        let assigned = model.assignments.iter_mut().flat_map(|assignment| &mut assignment.values);
        let assigned = assigned.filter(|(id, _)| *id == output).map(|(_, expected)| expected);
        for expected in assigned.chain([&mut model.outputs[output.index()].default]) {
            let current = |old: &String| {
                texts
                    .iter()
                    .position(|text| text == old)
                    .map_or(old.clone(), |position| renamed[position].to_owned())
            };
            if expected.formula().is_none() {
                *expected =
                    Expectation::any_of(expected.behaviours().iter().map(current).collect());
            }
        }
    }
    refuse_other_meaning(old, &model)?;
    Ok(model)
}

/// A comparison reads a value's text, so renaming that value could change what the old model meant.
fn refuse_other_meaning(old: &Model, renamed: &Model) -> Result<(), ReadError> {
    let outputs = old.output_ids().flat_map(|output| old.possible_expectations(output));
    let formulas: Vec<Expr> =
        outputs.filter_map(|expected| Some(expected.formula()?.is_defined())).collect();
    let statements = (old.rules.iter().map(|rule| rule.expr()))
        .chain(old.assignments.iter().map(|assignment| &assignment.condition))
        .chain(old.cover.forced.iter().map(|forced| &forced.statement))
        .chain(old.cover.costs.iter().map(|cost| &cost.statement))
        .chain(&formulas);
    let has_other_numbers = |param: ParamId| {
        let mut values = old.parameter(param).values.iter().zip(&renamed.parameter(param).values);
        values.any(|(before, after)| {
            !before.stands_for_range() && quantity(before.name()) != quantity(after.name())
        })
    };
    let mut affected = BTreeSet::new();
    for statement in statements {
        statement.walk(&mut |node, _| match node {
            Node::Term(Term::Param(param)) if has_other_numbers(*param) => {
                affected.insert(*param);
            }
            Node::Expr(comparison @ Expr::Compare(..)) => {
                affected.extend(compares_otherwise(comparison, old, renamed));
            }
            _ => {}
        });
    }
    let Some(&param) = affected.first() else { return Ok(()) };
    let name = &old.parameter(param).name;
    let message = format!("the rename changes what a comparison on `{name}` means");
    Err(ReadError::new(message).help("leave it out, and the value shows as removed and added"))
}

/// If some values now compare otherwise, this gives a parameter that they belong to. Only a
/// comparison of one or two parameters is examined.
fn compares_otherwise(comparison: &Expr, old: &Model, renamed: &Model) -> Option<ParamId> {
    let scope = comparison.scope();
    let is_renamed =
        |&param: &ParamId| old.parameter(param).values != renamed.parameter(param).values;
    let first = scope.iter().copied().find(is_renamed).filter(|_| scope.len() <= 2)?;
    let second = scope.iter().copied().find(|&param| param != first).unwrap_or(first);
    let mut test = Test::new(vec![None; old.variable_count()]);
    for first_value in old.parameter(first).value_ids() {
        for second_value in old.parameter(second).value_ids() {
            test.cells[second.index()] = Some(second_value);
            test.cells[first.index()] = Some(first_value);
            if old.is_true(comparison, &test) != renamed.is_true(comparison, &test) {
                return Some(first);
            }
        }
    }
    None
}
