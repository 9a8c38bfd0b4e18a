//! Testomaton's models give the tests that tomato gives.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::command::Folder;
use crate::support::shared;

type Rows = Vec<BTreeMap<String, String>>;

fn rows(text: &str, delimiter: u8) -> Rows {
    let mut rows: Rows = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect();
    rows.sort();
    rows
}

/// tomato's flags as ours. `None` for those that are about its command line, not its models.
fn translated(flags: &str) -> Option<Vec<String>> {
    let (mut words, mut ours) = (flags.split(' ').skip(1), Vec::new());
    while let Some(flag) = words.next() {
        match (flag, flag.trim_start_matches('-').rsplit_once('-')) {
            ("--use-choice-names", _) => ours.push(flag.to_owned()),
            ("-f", _) => ours.push(format!("--function={}", words.next()?)),
            ("-w", _) => ours.push(format!("--whitelist={}", words.next()?)),
            ("-b", _) => ours.push(format!("--blacklist={}", words.next()?)),
            (_, Some((kind, list @ ("whitelist" | "blacklist")))) => {
                ours.push(format!("--{list}={kind}={}", words.next()?))
            }
            _ => return None,
        }
    }
    Some(ours)
}

#[test]
fn tomatos_cases() {
    let Some(shared) = shared() else { return };
    let root = shared.join("conformance/tomato");
    let table = std::fs::read_to_string(root.join("cases.tsv")).unwrap();
    let mut compared = 0;
    for case in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let (id, model) = (case[0], root.join(case[1]).display().to_string());
        let Some(flags) = translated(case[2]) else { continue };
        let arguments: Vec<&str> = ["solve", &model, "--exhaustive"]
            .into_iter()
            .chain(flags.iter().map(String::as_str))
            .collect();
        let run = Folder::new().run(&arguments);
        if case[3] != "0" {
            run.exits(2).says(case[1]);
            continue;
        }
        let (ours, theirs) = (
            rows(&run.stdout, b','),
            rows(&std::fs::read_to_string(root.join(case[4])).unwrap(), b','),
        );
        let column =
            |name: &str| ours.iter().map(|row| row[name].as_str()).collect::<BTreeSet<_>>();
        match id {
            // These follow tomato's documentation, where its behaviour differs.
            "quirk_label_leak" => drop(run.exits(2).says("`payment` has no label `extra`")),
            "quirk_unequal_structures" => assert_eq!(ours.len(), 4 * 3 * 4 + 4 * 3 * 3),
            "quirk_outer_name_wins" => {
                assert_eq!(ours.len(), 6);
                assert!(
                    ours.iter()
                        .all(|row| row["insert::material"] != "foam"
                            || row["insert::size"] == "small")
                );
            }
            // Values stay as typed.
            "scalars" => {
                assert_eq!(ours.len(), theirs.len());
                assert!(
                    column("reading").is_superset(&["no", "On", "0x1F", "2.50", "null"].into())
                );
                assert_eq!(column("tare"), ["011", "1.0", "off", "yes"].into());
            }
            "outputs" => {
                assert_eq!(format!("{ours:?}").replace("4.50", "4.5"), format!("{theirs:?}"))
            }
            _ => assert_eq!(ours, theirs, "{id}: {}", run.stderr),
        }
        compared += 1;
    }
    assert!(compared >= 30, "{compared}");
}

pub const MODEL: &str = "\
functions:
- function: order
  parameters:
  - parameter: size
    choices: &sizes [010, no]
  - parameter: box
    choices: *sizes
  - output parameter: fee
    default value: 1.50
  logic:
  - alias: odd
    expression: \"'size' IS '8'\"
  - constraint: either spelling
    expression: \"'box' IS 'False' OR 'odd' AND 'size' IS '010'\"
  - assignment: free
    expression: \"'size' EQUAL TO 'box' => 'fee' = 0\"
";

#[test]
fn anchors_spellings_and_errors() {
    let folder = Folder::with(&[
        ("m.yaml", MODEL),
        ("typo.yaml", &MODEL.replace("'box' IS", "'boxx' IS")),
        ("key.yaml", &MODEL.replace("logic", "logik")),
    ]);
    assert_eq!(
        folder.run(&["solve", "m.yaml", "--exhaustive"]).exits(0).stdout,
        "size,box,fee\n010,010,0\n010,no,1.50\n"
    );
    folder.run(&["explain", "m.yaml", "not odd"]).exits(1).says("line 14");
    folder.run(&["solve", "typo.yaml"]).exits(2).says("typo.yaml:14").says("did you mean `box`?");
    folder.run(&["solve", "key.yaml"]).exits(2).says("did you mean `logic`?");
    folder.run(&["solve", "m.yaml", "--function", "ordr"]).exits(2).says("did you mean `order`?");
    folder.run(&["solve", "m.yaml", "--blacklist", "nothing"]).exits(0).says("matches nothing");
}
