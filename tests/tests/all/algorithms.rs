//! Choosing an algorithm or a budget on the command line.

use std::collections::BTreeSet;

use crate::support::command::Folder;
use crate::support::example;

#[test]
fn a_rewrite_that_would_blow_up_says_so() {
    let parameters: String = (0..40).map(|index| format!("P{index}: 0..3\n")).collect();
    let rules: String =
        (1..40).map(|index| format!("never P{}[0] and P{index}[1]\n", index - 1)).collect();
    let sum: Vec<_> = (0..40).map(|index| format!("P{index}")).collect();
    let folder = Folder::new();
    folder.write("chain.tcsat", format!("{parameters}[rules]\n{rules}"));
    folder.write(
        "sum.tcsat",
        format!("{parameters}[rules]\n{} < 60", sum[..14].join(" + ").replace("P0 ", "20 * P0 ")),
    );
    let refusal = |model, way| {
        folder.run(&["solve", model, "--constraints", way]).exits(2).says("cannot take this model")
    };
    refusal("chain.tcsat", "abstract").says("valid combinations");
    refusal("chain.tcsat", "submodels").says("sub-models");
    refusal("sum.tcsat", "tuples").says("too many tuples");
    folder
        .run(&["solve", "chain.tcsat", "--constraints", "tuples", "--algorithm", "ipog"])
        .exits(2)
        .says("is for `--algorithm greedy`");
}

#[test]
fn a_cut_suite_is_called_incomplete_as_verify_counts_it() {
    let (folder, model) = (Folder::new(), example("hotel.tcsat"));
    folder
        .run(&["solve", &model, "--max-tests", "5", "-o", "s.csv", "--stats", "s.json"])
        .exits(0)
        .says("5 tests; incomplete");
    let (stats, verdict) =
        (folder.json("s.json"), folder.run(&["verify", &model, "s.csv", "--json"]).exits(1).json());
    assert_eq!((&stats["complete"], &stats["minimal"]), (&false.into(), &false.into()));
    assert_eq!(stats["covered"], verdict["coverage"][0]["covered"]);
    folder
        .run(&["solve", &model, "--max-tests", "3", "--freeze", "s.csv"])
        .exits(2)
        .says("take 5 tests");
    let both = folder.run(&["solve", &model, "--coverage", "90%", "--max-tests", "4"]).exits(0);
    assert_eq!(both.rows().len(), 4);
    let sample =
        folder.run(&["solve", &model, "--algorithm", "random", "--max-tests", "30"]).exits(0);
    assert_eq!(sample.rows().into_iter().collect::<BTreeSet<_>>().len(), 30);
}

#[test]
fn a_threshold_is_listed_can_be_set_and_shows_in_the_plan() {
    let (folder, model) = (Folder::new(), example("hotel.tcsat"));
    let listed = folder.run(&["thresholds", "--json"]).exits(0).json();
    let name = "build.most_greedy_work";
    assert!(listed.as_array().unwrap().iter().any(|threshold| threshold["name"] == name));

    let solve =
        |setting: &str| folder.run(&["solve", &model, "--set", setting, "--stats", "s.json"]);
    solve("build.most_greedy_work=0").exits(0);
    let plan = &folder.json("s.json")["plan"];
    assert_eq!(plan["thresholds"], serde_json::json!({ name: 0 }));
    let steps = plan["problems"][0]["steps"].as_array().unwrap();
    let greedy = steps.iter().find(|step| step["method"] == "greedy").unwrap();
    assert_eq!((&greedy["runs"], &greedy["thresholds"][1]), (&false.into(), &name.into()));

    for setting in ["greedy.candidate=4", "candidates=4"] {
        solve(setting).exits(2).says("did you mean `greedy.candidates`?");
    }
    for value in ["0", "2.5", "-1", "1e30"] {
        solve(&format!("greedy.candidates={value}")).exits(2).says("a whole number from 1 to 256");
    }
}
