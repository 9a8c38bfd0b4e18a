//! `tcsat check` and `tcsat explain`.

use crate::support::command::Folder;
use crate::support::example;

const UNTIDY: &str = "\
Plan: Free, Pro, Team
Seats: 1, 5, 50
Support: Mail, Phone, Visit
Region: EU, US

[rules]
let paid = Plan[Pro, Team]
Plan[Free] -> Seats = 1
Support[Phone, Visit] -> Seats > 1
never Plan[Free] and Seats[50]
never Support[Visit]
Plan[Free] and Seats[5] >> Region
if paid then Seats * 2 + 1 >= 3 else not Region[US]

[outputs]
Price: 0
if paid then Price = 10
if Seats > 5 then Price = 8
if Support[Visit] then Price = 99

[cover]
force Upsell: Plan[Free] and Support[Phone]
";

#[test]
fn the_report_reads_well() {
    let folder = Folder::with(&[("m.tcsat", UNTIDY)]);
    insta::assert_snapshot!(folder.run(&["check", "m.tcsat", "--sentences"]).exits(1).stdout);
    let json = folder.run(&["check", "m.tcsat", "--json"]).exits(1).json();
    for kind in [
        "dead_values",
        "unforceable",
        "implied",
        "redundant",
        "idle_skips",
        "idle_assignments",
        "overlaps",
    ] {
        assert_eq!(json[kind]["count"], 1, "{kind}");
    }
    folder
        .run(&["solve", "m.tcsat"])
        .exits(1)
        .says("line 22: force Upsell")
        .says("line 8: Plan[Free] -> Seats = 1");
}

#[test]
fn long_lists_are_cut_with_their_count() {
    let folder = Folder::with(&[("m.tcsat", "A: 1..9\nB: 1..9\nC: 1..9\n[rules]\nA = B\nB = C")]);
    let run = folder
        .run(&["check", "m.tcsat", "--limit", "2"])
        .exits(0)
        .says("states: 72")
        .says("and 70 more");
    assert_eq!(run.stdout.matches("never ").count(), 2);
}

#[test]
fn the_examples_are_diagnosed_as_their_comments_say() {
    let folder = Folder::new();
    let clash = folder
        .run(&["check", &example("contradiction.tcsat")])
        .exits(1)
        .says("line 7")
        .says("line 9")
        .says("line 10");
    assert!(!clash.stdout.contains("line 8"));
    folder.run(&["check", &example("dead_value.tcsat")]).exits(1).says("Breed[Persian]");
    folder
        .run(&["solve", &example("dead_value.tcsat")])
        .exits(0)
        .says("no valid test has Breed[Persian] (lines 6, 9)");
    folder
        .run(&["check", &example("implied.tcsat")])
        .exits(0)
        .says("never Device[Server] and Input[Touch]  # lines 7, 8");
}

#[test]
fn explain_knows_aliases_and_says_which_copy_a_rule_is_for() {
    let (folder, model) = (Folder::new(), example("travellers.tcsat"));
    folder
        .run(&["explain", &model, "Companion.minor"])
        .exits(0)
        .says("Lead.Age: adult")
        .says("Boarding: early");
    folder
        .run(&["explain", &model, "Lead.minor and Lead.Seat[exit row]"])
        .exits(1)
        .says("line 7 (for Lead): if minor then");
    folder.run(&["explain", &model, "Fare[savr]"]).exits(2).says("did you mean `saver`?");
}
