//! The shipped examples give the counts that enumeration found.

use crate::support::command::Folder;
use crate::support::{example, repository};

fn assert_counts(folder_of_models: &std::path::Path) {
    let table = std::fs::read_to_string(folder_of_models.join("expected.tsv")).unwrap();
    let folder = Folder::new();
    for line in table.lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let model = folder_of_models.join(fields[0]).display().to_string();
        let counts: Vec<u64> = fields[1..].iter().map(|field| field.parse().unwrap()).collect();
        let listed =
            folder.run(&["solve", &model, "--exhaustive"]).exits(i32::from(counts[0] == 0));
        assert_eq!(listed.rows().len() as u64, counts[0], "{model}");
        for (strength, &tuples) in (1..).zip(&counts[1..]).filter(|(_, tuples)| **tuples > 0) {
            let strength = strength.to_string();
            folder
                .run(&[
                    "solve",
                    &model,
                    "-t",
                    &strength,
                    "-o",
                    "suite.csv",
                    "--stats",
                    "stats.json",
                ])
                .exits(0);
            assert_eq!(
                folder.json("stats.json")["tuples"],
                tuples,
                "{model} at strength {strength}"
            );
            folder.run(&["verify", &model, "suite.csv", "-t", &strength]).exits(0);
        }
    }
}

#[test]
fn counts_match_the_table() {
    assert_counts(&repository().join("examples"));
}

#[test]
fn sizes_match_the_comments() {
    let folder = Folder::new();
    let invalid = folder
        .run(&["solve", &example("invalid_values.tcsat")])
        .exits(0)
        .says("8 tests, proved minimal");
    assert_eq!(invalid.rows().iter().filter(|row| row.contains('~')).count(), 4);
    let mixed = folder
        .run(&["solve", &example("mixed_strength.tcsat")])
        .exits(0)
        .says("10 tests, proved minimal");
    assert!(mixed.rows().iter().any(|row| row.starts_with("Firefox") && row.ends_with("sepia")));
}
