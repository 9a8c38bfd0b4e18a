//! Everything that the page shows, as JSON.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value as Json, json};
use tcsat_formats::suite::cell_text;
use tcsat_generator::{Error, Options, check, survey, verify};
use tcsat_model::{Model, ParamId, Test, ValueId, WrittenTest};
use tcsat_review::{Judged, Plan, credited, suspects};

use crate::commands::check::sentences;
use crate::commands::review::{step_lines, suspect_line, verdict_counts};
use crate::commands::verify::fault_text;
use crate::wording::{Wording, percentage, tuple_noun};

const MOST_IMPLIED: usize = 500;
const MOST_SUSPECTS: usize = 10;

pub struct Subject {
    pub plan: Plan,
    pub frozen: BTreeSet<usize>,
    pub lower_bound: usize,
    /// Empty without results.
    pub judged: Vec<Judged>,
}

pub fn gather(model: &Model, subject: &Subject, options: &Options) -> Result<Json, Error> {
    let (wording, tests) = (Wording(model), &subject.plan.tests);
    let verdict =
        verify(model, &tests.iter().map(WrittenTest::from).collect::<Vec<_>>(), 0, options)?;
    let (mut rows, mut counted): (Vec<Json>, _) =
        ((0..tests.len()).map(|at| row(model, subject, at)).collect(), tests.clone());
    for (position, faults) in &verdict.faults {
        rows[*position]["faults"] = faults.iter().map(|fault| fault_text(wording, fault)).collect();
        counted[*position] = Test::new(vec![None; model.parameters.len()]);
    }
    let parameters = model.parameters.iter().map(|parameter| {
        let values = parameter
            .values
            .iter()
            .map(|value| json!({ "name": value.name(), "invalid": value.invalid }));
        json!({ "name": parameter.name, "values": values.collect::<Json>() })
    });
    let coverage = &verdict.coverage;
    let unmet = verdict.unmet_forced.iter().map(|&at| model.cover.forced[at].label());
    Ok(json!({
        "parameters": parameters.collect::<Json>(),
        "outputs": model.outputs.iter().map(|output| output.name.as_str()).collect::<Json>(),
        "tests": rows,
        "strength": coverage.strength,
        "tupleNoun": tuple_noun(coverage.strength),
        "tuples": coverage.tuples(),
        "covered": coverage.covered(),
        "complete": coverage.is_complete(),
        "missing": coverage.missing_count(),
        "unmetForced": unmet.collect::<Json>(),
        "lowerBound": subject.lower_bound,
        "curve": survey::curve(model, &counted, coverage, options)?,
        "exclusions": exclusions(model, options)?,
        "rules": sentences(model).map(|(origin, sentence)| json!({ "line": origin.line, "sentence": sentence })).collect::<Json>(),
        "implied": implied(model, options)?,
        "results": results(model, &subject.judged, options)?,
    }))
}

fn row(model: &Model, subject: &Subject, position: usize) -> Json {
    let test = &subject.plan.tests[position];
    let expanded =
        test.texts.keys().map(|&param| (param.index().to_string(), cell_text(model, test, param)));
    let forced = model.cover.forced.iter().filter(|forced| model.is_true(&forced.statement, test));
    let judged = subject.judged.get(position);
    json!({
        "id": subject.plan.ids[position],
        "cells": test.cells.iter().map(|cell| cell.map(ValueId::index)).collect::<Json>(),
        "texts": expanded.collect::<Json>(),
        "expected": model.expected_outputs(test),
        "frozen": subject.frozen.contains(&position),
        "forced": forced.map(|forced| forced.label()).collect::<Json>(),
        "faults": [],
        "verdict": judged.map(|judged| judged.verdict().name()),
        "findings": judged.map(step_lines).unwrap_or_default(),
    })
}

/// Each is the position of its reason, then parameters and values in turn. Many share a reason.
fn exclusions(model: &Model, options: &Options) -> Result<Json, Error> {
    let (mut reasons, mut positions, mut tuples) = (Vec::new(), HashMap::new(), Vec::new());
    for (tuple, explanation) in survey::exclusions(model, options)? {
        let lines = explanation.map(|why| Wording(model).reasons(&why)).unwrap_or_default();
        let reason = *positions.entry(lines).or_insert_with_key(|lines| {
            reasons.push(lines.clone());
            reasons.len() - 1
        });
        let indices = tuple.iter().flat_map(|(param, value)| [param.index(), value.index()]);
        tuples.push([reason].into_iter().chain(indices).collect::<Vec<_>>());
    }
    Ok(json!({ "reasons": reasons, "tuples": tuples }))
}

fn implied(model: &Model, options: &Options) -> Result<Json, Error> {
    let wording = Wording(model);
    let report = check::check(model, MOST_IMPLIED, &Options { strength: None, ..options.clone() })?;
    let never = |tuple: &[(ParamId, ValueId)]| {
        let tests =
            tuple.iter().map(|&(param, value)| model.phrase(&tcsat_model::Expr::is(param, value)));
        format!("NEVER {}", tests.collect::<Vec<_>>().join(" AND "))
    };
    let dead =
        report.dead_values.items.iter().filter_map(|dead| {
            Some((never(&[(dead.param, dead.value)]), dead.explanation.as_ref()?))
        });
    let pairs =
        report.implied.items.iter().map(|implied| (never(&implied.tuple), &implied.explanation));
    let items = dead
        .chain(pairs)
        .map(|(sentence, why)| json!({ "sentence": sentence, "from": wording.lines(why) }));
    Ok(
        json!({ "items": items.collect::<Json>(), "total": report.dead_values.total + report.implied.total }),
    )
}

fn results(model: &Model, judged: &[Judged], options: &Options) -> Result<Json, Error> {
    if judged.is_empty() {
        return Ok(Json::Null);
    }
    let coverage = survey::coverage(model, &credited(model, judged), 0, options)?;
    let suspects = suspects(model, judged, coverage.strength);
    let failures = judged.iter().filter(|test| test.failed()).count();
    let listed = suspects
        .iter()
        .take(MOST_SUSPECTS)
        .map(|suspect| suspect_line(Wording(model), suspect, failures));
    Ok(json!({
        "verdicts": verdict_counts(judged),
        "ran": percentage(coverage.covered(), coverage.tuples()),

        "suspects": listed.collect::<Json>(),
    }))
}
