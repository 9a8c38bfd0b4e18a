//! `tcsat check`.

use serde_json::{Value as Json, json};
use tcsat_generator::check::{Excerpt, Overlap, Report};
use tcsat_generator::{Error, Explanation};
use tcsat_model::Model;

use crate::args::CheckArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::progress::ProgressLine;
use crate::wording::{Wording, and_more, counted, indented, origin_json, quoted};

pub fn run(args: &CheckArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, None)?;
    let (model, wording) = (&file.model, Wording(&file.model));
    let mut options = args.reading.engine(args.strength);
    let progress = ProgressLine::attach(&mut options);
    let checked = match tcsat_generator::check::check(model, args.listing.limit, &options) {
        Ok(report) => Ok(report),
        Err(Error::NoValidTest(clash)) => Err(clash),
        Err(error) => return Err(Failure::of_engine(error, &file)),
    };
    drop(progress);

    if args.listing.json {
        let mut json = match &checked {
            Ok(report) => report_json(wording, report),
            Err(clash) => {
                json!({ "has_tests": false, "contradiction": wording.explained_json(Json::Null, clash) })
            }
        };
        if args.sentences {
            json["sentences"] =
                sentences(model).map(|(origin, text)| origin_json(origin, &text)).collect();
        }
        console::answer_json(&json)?;
    } else {
        let mut lines = Vec::new();
        if args.sentences {
            lines.extend(sentences(model).map(|(origin, text)| quoted(origin, &text)));
            lines.push(String::new());
        }
        lines.extend(checked.as_ref().map_or_else(
            |clash| wording.contradiction(clash),
            |report| report_text(wording, report, args.listing.limit),
        ));
        console::answer(&lines)?;
    }
    Ok(Outcome::passed_if(checked.is_ok_and(|report| !report.has_faults())))
}

pub fn sentences(model: &Model) -> impl Iterator<Item = (&tcsat_model::Origin, String)> {
    let rules = model.rules.iter().map(|rule| (&rule.origin, model.sentence(rule)));
    let assignments = model.assignments.iter().map(|assignment| {
        let settings = assignment.values.iter().map(|(output, value)| {
            format!("{} to be {}", model.outputs[*output].name, value.behaviours().join(" or "))
        });
        let expected = settings.collect::<Vec<_>>().join(" AND ");
        (
            &assignment.origin,
            format!("WHEN {} THEN EXPECT {expected}", model.phrase(&assignment.condition)),
        )
    });
    let forced = model.cover.forced.iter().map(|forced| {
        (&forced.origin, format!("IN SOME TEST {}", model.phrase(&forced.statement)))
    });
    rules.chain(assignments).chain(forced)
}

fn section<T>(
    heading: &str,
    items: &[T],
    total: usize,
    describe: impl Fn(&T) -> Vec<String>,
) -> Vec<String> {
    if total == 0 {
        return Vec::new();
    }
    let body = indented(items.iter().flat_map(describe)).chain(and_more(items.len(), total));
    [format!("{heading}: {total}")].into_iter().chain(body).chain([String::new()]).collect()
}

fn report_text(wording: Wording, report: &Report, limit: usize) -> Vec<String> {
    let model = wording.0;
    let explained = |subject: String, why: &Explanation| -> Vec<String> {
        [subject].into_iter().chain(indented(wording.reasons(why))).collect()
    };
    let assignment = |position: usize| {
        quoted(&model.assignments[position].origin, &model.assignments[position].origin.text)
    };
    let Report {
        dead_values,
        core_features,
        unexamined_assignments,
        unforceable,
        implied,
        redundant,
        idle_skips,
        idle_assignments,
        overlaps,
    } = report;

    let sections = [
        section(
            "Dead values, which no valid test has",
            &dead_values.items,
            dead_values.total,
            |dead| {
                explained(
                    wording.tuple(&[(dead.param, dead.value)]),
                    &dead.explanation.clone().unwrap_or_default(),
                )
            },
        ),
        section(
            "Features that every product has",
            &core_features[..core_features.len().min(limit)],
            core_features.len(),
            |&feature| vec![wording.name(feature).to_owned()],
        ),
        section(
            "Forced interactions that cannot hold",
            unforceable,
            unforceable.len(),
            |(position, why)| {
                let origin = &model.cover.forced[*position].origin;
                explained(quoted(origin, &origin.text), why)
            },
        ),
        section(
            "Implied constraints, which no single rule states",
            &implied.items,
            implied.total,
            |implied| {
                vec![format!(
                    "never {}  # {}",
                    wording.tuple(&implied.tuple),
                    wording.lines(&implied.explanation)
                )]
            },
        ),
        section(
            "Redundant rules, which can all be removed",
            &redundant.items,
            redundant.total,
            |(rule, why)| {
                let reason = if why.rules.is_empty() {
                    "changes nothing, whatever the other rules say".to_owned()
                } else {
                    format!("follows from {}", wording.lines(why))
                };
                vec![wording.rule(*rule), format!("  {reason}")]
            },
        ),
        section("Skips that never fire", idle_skips, idle_skips.len(), |(rule, why)| {
            explained(wording.rule(*rule), why)
        }),
        section(
            "Assignments that never fire",
            idle_assignments,
            idle_assignments.len(),
            |(position, why)| explained(assignment(*position), why),
        ),
        section(
            "Assignments that were not examined, as their arithmetic is too large for the solver",
            &unexamined_assignments[..unexamined_assignments.len().min(limit)],
            unexamined_assignments.len(),
            |&position| vec![assignment(position)],
        ),
        section(
            "Assignments that overlap, where the later one wins",
            &overlaps.items,
            overlaps.total,
            |overlap| {
                let cells: Vec<_> = wording
                    .cells(&overlap.example)
                    .iter()
                    .map(|(name, cell)| format!("{name} = {cell}"))
                    .collect();
                let outputs = output_names(model, overlap).join(", ");
                vec![
                    assignment(overlap.earlier),
                    assignment(overlap.later),
                    format!("  both set {outputs}, as in: {}", cells.join(", ")),
                ]
            },
        ),
    ];
    let verdict = match (dead_values.total, unforceable.len()) {
        (0, 0) => "every value can be tested".to_owned(),
        (0, forced) => format!("{} cannot hold", counted(forced, "forced interaction")),
        (dead, _) => format!("{} cannot be tested", counted(dead, "value")),
    };
    let summary = format!(
        "{}, {}: {verdict}",
        counted(model.parameters.len(), "parameter"),
        counted(model.rules.len(), "rule")
    );
    sections.into_iter().flatten().chain([summary]).collect()
}

fn output_names<'m>(model: &'m Model, overlap: &Overlap) -> Vec<&'m str> {
    overlap.outputs.iter().map(|&output| model.outputs[output].name.as_str()).collect()
}

fn excerpt_json<T>(excerpt: &Excerpt<T>, describe: impl Fn(&T) -> Json) -> Json {
    json!({ "count": excerpt.total, "items": excerpt.items.iter().map(describe).collect::<Json>() })
}

fn report_json(wording: Wording, report: &Report) -> Json {
    let model = wording.0;
    let written = |origin: &tcsat_model::Origin| origin_json(origin, &origin.text);
    let assignment = |position: usize| written(&model.assignments[position].origin);
    let whole = |items: Vec<Json>| json!({ "count": items.len(), "items": items });
    json!({
        "has_tests": true,
        "dead_values": excerpt_json(&report.dead_values, |dead| {
            let fields = json!({ "parameter": wording.name(dead.param), "value": model.value(dead.param, dead.value).name() });
            wording.explained_json(fields, &dead.explanation.clone().unwrap_or_default())
        }),
        "core_features": whole(report.core_features.iter().map(|&feature| wording.name(feature).into()).collect()),
        "unexamined_assignments": whole(report.unexamined_assignments.iter().map(|&at| assignment(at)).collect()),
        "unforceable": whole(report.unforceable.iter().map(|(at, why)| wording.explained_json(written(&model.cover.forced[*at].origin), why)).collect()),
        "implied": excerpt_json(&report.implied, |implied| {
            wording.explained_json(json!({ "tuple": wording.tuple_json(&implied.tuple) }), &implied.explanation)
        }),
        "redundant": excerpt_json(&report.redundant, |(rule, why)| wording.explained_json(wording.rule_json(*rule), why)),
        "idle_skips": whole(report.idle_skips.iter().map(|(rule, why)| wording.explained_json(wording.rule_json(*rule), why)).collect()),
        "idle_assignments": whole(report.idle_assignments.iter().map(|(at, why)| wording.explained_json(assignment(*at), why)).collect()),
        "overlaps": excerpt_json(&report.overlaps, |overlap| json!({
            "earlier": assignment(overlap.earlier),
            "later": assignment(overlap.later),
            "outputs": output_names(model, overlap),
            "example": wording.test_json(&overlap.example),
        })),
    })
}
