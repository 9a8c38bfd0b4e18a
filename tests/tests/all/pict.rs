//! `tcsat pict`, on PICT's own test data and on the faults that its users reported.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::support::command::{Folder, Run};
use crate::support::shared;

/// Cases whose first constraint PICT takes for a parameter, with our exit status. See `docs/pict.md`.
const EXTENSIONS: [(&str, i32); 2] = [("func/func028.1", 5), ("func/func029.1", 0)];

fn pict_in(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tcsat-under-test"));
    command
        .arg("pict")
        .args(arguments)
        .current_dir(folder)
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap()
        .into()
}

type Tuples<'a> = BTreeSet<Vec<(usize, &'a str)>>;

/// The header, and each set of `order` cells with their columns.
fn tuples(table: &str, order: usize) -> (Option<&str>, Tuples<'_>) {
    let mut all = BTreeSet::new();
    for line in table.lines().skip(1) {
        let cells: Vec<(usize, &str)> = line.split('\t').enumerate().collect();
        let mut found: Vec<Vec<(usize, &str)>> = vec![Vec::new()];
        for _ in 0..order.min(cells.len()) {
            let later =
                |tuple: &Vec<(usize, &str)>| &cells[tuple.last().map_or(0, |cell| cell.0 + 1)..];
            found = found
                .iter()
                .flat_map(|tuple| {
                    later(tuple).iter().map(move |&cell| [&tuple[..], &[cell]].concat())
                })
                .collect();
        }
        all.extend(found);
    }
    (table.lines().next(), all)
}

fn judge(root: &Path, case: &[&str]) -> Result<(), String> {
    let &[id, model, flags, exit, expected, order, compare] = case else { panic!("{case:?}") };
    let model = root.join(model);
    let arguments: Vec<&str> = [model.file_name().unwrap().to_str().unwrap()]
        .into_iter()
        .chain(flags.split_whitespace())
        .collect();
    let run = pict_in(model.parent().unwrap(), &arguments);
    let expected =
        || String::from_utf8_lossy(&std::fs::read(root.join(expected)).unwrap()).into_owned();
    let passes = match compare {
        "tuples" => {
            run.code == 0
                && tuples(&run.stdout, order.parse().unwrap())
                    == tuples(&expected(), order.parse().unwrap())
        }
        "accept" => run.code == 0 && !run.stdout.is_empty(),
        "typo" => run.code > 0 && run.stderr.contains("unknown parameter `"),
        _ => {
            run.code
                == EXTENSIONS
                    .iter()
                    .find(|(own, _)| *own == id)
                    .map_or(exit.parse().unwrap(), |(_, code)| *code)
        }
    };
    if passes {
        Ok(())
    } else {
        Err(format!(
            "{id} {flags} ({compare} {exit}) gave {}: {}",
            run.code,
            run.stderr.lines().next().unwrap_or_default()
        ))
    }
}

#[test]
fn picts_own_cases() {
    let Some(shared) = shared() else { return };
    let root = shared.join("conformance/pict");
    let table = std::fs::read_to_string(root.join("cases.tsv")).unwrap();
    let cases: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(cases.len() > 400);
    let failures: Vec<String> =
        cases.par_iter().filter_map(|case| judge(&root, case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn reported_faults_have_their_right_values() {
    let Some(shared) = shared() else { return };
    let root = shared.join("conformance/reported");
    let path = |name: &str| root.join(format!("{name}.pict")).display().to_string();
    let pict = |name: &str, flags: &[&str]| {
        pict_in(&root, &[&[path(name).as_str()], flags].concat()).exits(0)
    };
    let folder = Folder::new();
    for (name, valid_rows, pairs) in [
        ("na_fanout_hang", 46658, 648),
        ("submodel_lost_rows", 80, 133),
        ("not_first", 8, 14),
        ("sum_rule", 30, 75),
        ("seed_conflict", 16, 20),
        ("negative_order1", 10, 10),
        ("non_ascii", 10, 15),
        ("seed_dependent_size", 8, 12),
        ("threeway_incomplete", 32, 40),
        ("implied_pair", 4, 9),
    ] {
        let all =
            folder.run(&["solve", &path(name), "--exhaustive", "--format", "tsv"]).exits(0).stdout;
        assert_eq!(
            (all.lines().count() - 1, tuples(&all, 2).1.len()),
            (valid_rows, pairs),
            "{name}"
        );
        // One of its sub-models has order 1, and so needs no pairs within it.
        let order = if name == "submodel_lost_rows" { 1 } else { 2 };
        assert_eq!(tuples(&pict(name, &[]).stdout, order), tuples(&all, order), "{name}");
    }

    assert!(
        pict("na_fanout_hang", &[]).rows().len() >= 38 && pict("sum_rule", &[]).rows().len() >= 15
    );
    let grouped = pict("submodel_lost_rows", &["/o:1"]).stdout;
    let triples = tuples(&grouped, 3).1.into_iter().filter(|triple| triple[2].0 == 2);
    assert_eq!(
        (grouped.lines().count() - 1, triples.count(), tuples(&grouped, 1).1.len()),
        (8, 8, 19)
    );
    let wide = pict("wide_values", &[]);
    assert_eq!((wide.rows().len(), tuples(&wide.stdout, 2).1.len()), (160_000, 164_006));
    let seeded = pict("seed_conflict", &["/e:seed_conflict.seed.tsv"])
        .says("test 2")
        .says("line 6: IF [Board] = \"x86\"");
    assert_eq!([seeded.rows()[0], seeded.rows()[3]], ["arm\tsd\twifi", "x86\tnvme\twifi"]);
    assert!(seeded.rows()[2].starts_with("riscv\t") && seeded.rows()[2].ends_with("\twired"));
    let negative = pict("negative_order1", &["/o:1"]);
    assert_eq!((negative.rows().len(), negative.stdout.matches('~').count()), (6, 1));
    assert!(
        (1..10).all(|seed| pict("seed_dependent_size", &[&format!("/r:{seed}")]).rows().len() == 4)
    );
    assert_eq!(tuples(&pict("threeway_incomplete", &["/o:3"]).stdout, 3).1.len(), 80);
    folder
        .run(&["check", &path("implied_pair")])
        .exits(0)
        .says("never Stay[tent] and Season[winter]  # lines 6, 7");
}

fn pict(model: &str, flags: &[&str]) -> Run {
    Folder::with(&[("m.txt", model)]).run(&[&["pict", "m.txt"], flags].concat())
}

#[test]
fn aliases_rotate_and_constraints_see_the_first() {
    let run =
        pict("OS: Win | W10, Mac\nN: 1, 2, 3, 4\nIF [OS] = \"win\" THEN [N] > 2;", &[]).exits(0);
    assert_eq!(
        [
            run.stdout.matches("Win\t").count(),
            run.stdout.matches("W10\t").count(),
            run.rows().len()
        ],
        [1, 1, 6]
    );
}

#[test]
fn weights_choose_where_coverage_does_not() {
    let run =
        pict("A: 1, 2, 3, 4, 5, 6, 7, 8\nB: 1, 2, 3, 4, 5, 6, 7, 8\nC: rare, usual (50)", &[])
            .exits(0);
    assert_eq!((run.rows().len(), tuples(&run.stdout, 2).1.len()), (64, 96));
    assert!(run.stdout.matches("usual").count() >= 45, "{}", run.stdout);
}

#[test]
fn a_result_is_shown_only_where_the_inputs_decide_it() {
    let run = pict("A: 1, 2\n$R: ok, slow, fail\nIF [A] = 1 THEN [$R] = \"ok\";", &[]).exits(0);
    assert_eq!(run.rows().into_iter().collect::<BTreeSet<_>>(), ["1\tok", "2\t?"].into());
}

#[test]
fn a_sub_model_has_few_rows_and_each_meets_every_other_value() {
    let run = pict("A: 0, 1\nB: 0, 1\nC: 0, 1\nD: x, y, z\n{A, B, C} @ 2", &[]).exits(0);
    let configurations: BTreeSet<&str> = run.rows().iter().map(|row| &row[..5]).collect();
    assert_eq!((configurations.len(), run.rows().len()), (4, 12));
    assert_eq!(pict("A: 0, 1\nB: 0, 1\nC: 0, 1\nD: x, y, z\n{A, B, C} @ 3", &[]).rows().len(), 24);
}

#[test]
fn a_set_of_parameters_is_covered_at_its_lowest_order() {
    assert_eq!(
        pict("A @ 3: 0, 1\nB @ 3: 0, 1\nC @ 3: 0, 1\nD @ 1: 1, 2, 3, 4, 5", &[]).rows().len(),
        8
    );
    assert_eq!(pict("A @ 3: 0, 1\nB: 0, 1\nC: 0, 1", &[]).rows().len(), 4);
}

#[test]
fn the_layouts_are_picts() {
    let json = pict("A; \"q\"; !b", &["/d:;", "/n:!", "-F:json"]).exits(0).json();
    assert_eq!(
        json,
        serde_json::json!([[{ "key": "A", "value": "\"q\"" }], [{ "key": "A", "value": "b" }]])
    );
    assert_eq!(pict("A: a, !b", &["/n:!"]).stdout, "A\na\n!b\n");
    assert!(
        pict("A: 1, 2\nB: 1, 2, 3", &["/s"])
            .stdout
            .starts_with("Combinations:   6\nGenerated tests:6\nGeneration time:0:00:")
    );
    pict("A: 1", &["/r:65537"]).exits(0).says("Used seed: 1");
}

#[cfg(unix)]
#[test]
fn linked_as_pict_it_behaves_the_same() {
    let folder = Folder::with(&[("m.txt", "A: 1, 2\nB: 1, 2\nC: 1, 2")]);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_tcsat-under-test"), folder.path("pict"))
        .unwrap();
    let linked = Run::from(
        std::process::Command::new(folder.path("pict"))
            .arg(folder.path("m.txt"))
            .arg("/o:3")
            .output()
            .unwrap(),
    );
    assert_eq!(linked.exits(0).stdout, folder.run(&["pict", "m.txt", "/o:3"]).stdout);
    folder.run(&["pict"]).exits(3).says("/o:N");
}
