//! Why a suite cannot be smaller: the sentence, and the evidence that `--proof` writes.

use std::collections::HashSet;

use crate::support::command::Folder;

fn uniform(parameters: usize, values: usize) -> String {
    (0..parameters).map(|at| format!("P{at}: 1..{values}\n")).collect()
}

#[test]
fn the_size_is_explained_in_the_models_words() {
    let model = "State: 1..9\nAge: 1..7\nCover: a, b, c\nPaid: yes, no\n";
    let folder = Folder::with(&[("m.tcsat", model)]);
    folder
        .tcsat("solve m.tcsat -t 3 --proof p.json")
        .exits(0)
        .says("State × Age × Cover has 189 possible combinations, and a test holds one");
    assert_eq!(folder.json("p.json")["exclusive"].as_array().unwrap().len(), 189);
}

#[test]
fn a_theorem_is_named() {
    let folder = Folder::with(&[("m.tcsat", &uniform(30, 2))]);
    folder.tcsat("solve m.tcsat --proof p.json").exits(0).says("8 tests, proved minimal");
    let proof = folder.json("p.json");
    assert!(proof["parts"][0]["theorem"]["name"].as_str().unwrap().contains("Kleitman"));
}

fn clauses(text: &str) -> Vec<Vec<i64>> {
    let lines = text.lines().filter(|line| !line.starts_with(['p', 'd']));
    let literals = |line: &str| -> Vec<i64> {
        line.split_whitespace().map(|word| word.parse().unwrap()).filter(|&lit| lit != 0).collect()
    };
    lines.map(literals).collect()
}

/// Whether denying the clause leads to a conflict by unit propagation.
fn follows(clause: &[i64], known: &[Vec<i64>]) -> bool {
    let mut truths: HashSet<i64> = clause.iter().map(|lit| -lit).collect();
    loop {
        let before = truths.len();
        for other in known {
            let open: Vec<i64> =
                other.iter().copied().filter(|lit| !truths.contains(&-lit)).take(2).collect();
            match open[..] {
                [] => return true,
                [unit] => drop(truths.insert(unit)),
                _ => {}
            }
        }
        if truths.len() == before {
            return false;
        }
    }
}

#[test]
fn a_refutation_follows_step_by_step_from_its_formula() {
    let model = uniform(5, 2) + "[rules]\nP0[1] -> P1[1]\nP2[1] -> P3[1]\nnever P4[1] and P0[2]\n";
    let models = [model, uniform(5, 3)];
    let mut refuted = 0;
    for model in &models {
        let folder = Folder::with(&[("m.tcsat", model)]);
        folder.tcsat("solve m.tcsat --proof p.json").exits(0);
        if folder.json("p.json")["parts"][0]["refutation"].is_null() {
            continue;
        }
        let mut known = clauses(&folder.read("p.refutation.cnf"));
        assert!(!follows(&[], &known));
        for step in clauses(&folder.read("p.refutation.drat")) {
            assert!(follows(&step, &known), "{step:?}");
            known.push(step);
        }
        assert!(follows(&[], &known));
        refuted += 1;
    }
    assert!(refuted > 0);
}

#[test]
#[cfg(unix)]
fn the_independent_checker_accepts_the_bound_of_a_feature_model() {
    use crate::support::{has_python_module, shared};

    let Some(shared) = shared().filter(|_| has_python_module("pysat")) else { return };
    let (folder, shared) = (Folder::new(), shared.display());
    let model = format!("'{shared}/large/industrial/WaterlooGenerated.dimacs'");
    folder.shell(&format!("tcsat solve {model} -o s.csv --proof p.json")).exits(0);
    let check = format!("python3 -B '{shared}/tools/check_bound.py' {model} s.csv p.json 2");
    folder.shell(&check).exits(0).says("82");
}
