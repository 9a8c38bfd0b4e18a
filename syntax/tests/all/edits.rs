//! Edits keep the layout of the text, and are refused where they would break it.

use tcsat_model::{Parameter, Value};
use tcsat_syntax::{Declared, Document, ReadError, Removal};

use crate::document;

const TRIP: &str = "# A trip

# Who pays
Pay: Card {Visa},  Cash   # for now
Bags: 1, 2
Spare: <Bags>

[rules]
# Small change
Pay[cash] -> Bags = 1   # see the desk
never Spare[2] and
      Pay = Card

[cover]
strength 1: Pay
";

#[test]
fn edits_change_nothing_else() {
    type Edit = fn(&Document) -> Result<Document, ReadError>;
    let edits: [(Edit, &[(&str, &str)]); 13] = [
        (
            |trip| trip.add_parameter(None, &Parameter::new("not: so", ["a, b", "c"])),
            &[("<Bags>\n", "<Bags>\n\"not: so\": \"a, b\", c\n")],
        ),
        (
            |trip| trip.move_parameter("Pay".into(), None),
            &[
                ("# Who pays\nPay: Card {Visa},  Cash   # for now\n", ""),
                ("<Bags>\n", "<Bags>\n# Who pays\nPay: Card {Visa},  Cash   # for now\n"),
            ],
        ),
        (|trip| trip.add_items("Bags".into(), "3"), &[("1, 2", "1, 2, 3")]),
        (
            |trip| trip.rename_parameter("Pay".into(), "Means of payment"),
            &[("Pay", "Means of payment")],
        ),
        (|trip| trip.rename_parameter("Bags".into(), "if"), &[("Bags", "\"if\"")]),
        (
            |trip| trip.rename_value("Pay".into(), "Cash", "Coins, notes"),
            &[("Cash", "\"Coins, notes\""), ("cash", "\"Coins, notes\"")],
        ),
        (|trip| trip.rename_value("Bags".into(), "2", "two"), &[("2", "two")]),
        (|trip| trip.add_items("Pay".into(), "~IOU"), &[("Cash ", "Cash, ~IOU ")]),
        (
            |trip| trip.move_value("Pay".into(), "Cash", Some("Card")),
            &[("Card {Visa},  Cash", "Cash,  Card {Visa}")],
        ),
        (
            |trip| trip.change_value("Pay".into(), "Card", &Value::new("Chip")),
            &[("Card {Visa}", "Chip"), ("Card", "Chip")],
        ),
        (|trip| trip.add_rule(None, "Bags <= Spare"), &[("= Card\n", "= Card\nBags <= Spare\n")]),
        (|trip| trip.change_rule(10, "Bags > 0"), &[("Pay[cash] -> Bags = 1", "Bags > 0")]),
        (
            |trip| trip.move_rule(11, Some(10)),
            &[
                ("never Spare[2] and\n      Pay = Card\n", ""),
                ("# Small", "never Spare[2] and\n      Pay = Card\n# Small"),
            ],
        ),
    ];
    for (edit, changes) in edits {
        let expected =
            changes.iter().fold(TRIP.to_owned(), |text, (old, new)| text.replace(old, new));
        for line_end in ["\n", "\r\n"] {
            let edited = edit(&document(&TRIP.replace('\n', line_end))).unwrap();
            assert_eq!(edited.to_string(), expected.replace('\n', line_end));
        }
    }
}

#[test]
fn removals_leave_a_tidy_text() {
    let list = document("A: a, b,  # first\n   c,\n   d\nB: x\n[rules]\nB[x]");
    let without =
        |value| list.remove_with_uses(Removal::Value("A".into(), value)).unwrap().to_string();
    assert!(without("a").starts_with("A: b,  # first\n"));
    assert!(without("c").starts_with("A: a, b,  # first\n   d\nB"));
    assert!(without("d").starts_with("A: a, b,  # first\n   c\nB"));
    let bare = list.remove_with_uses(Removal::Line(4)).unwrap();
    assert!(bare.to_string().ends_with("   d\n[rules]\n"));
}

#[test]
fn a_rename_reaches_every_copy_of_a_structure() {
    let text = "Lead: <Guest>\n[structure Guest]\nAge: kid, adult\n[rules Guest]\nlet small = Age[kid]\n[rules]\nLead.small or Lead.Age[adult]\n";
    let age = Declared { structure: Some("Guest"), name: "Age" };
    assert_eq!(
        document(text).rename_parameter(age, "Years").unwrap().to_string(),
        text.replace("Age", "Years")
    );
    assert_eq!(
        document(text).rename_parameter("Lead".into(), "Host").unwrap().to_string(),
        text.replace("Lead", "Host")
    );
}

#[test]
fn an_edit_that_would_break_or_change_other_lines_is_refused() {
    let trip = document(TRIP);
    let in_use = trip.change_rule(4, "Money: Card, Cash").err().unwrap();
    assert_eq!(in_use.diagnostics().len(), 3);
    assert!(trip.rename_parameter("Pay".into(), "Bags").is_err());
    assert!(trip.rename_value("Bags".into(), "1", "2").is_err());
    assert!(trip.add_rule(None, "Bags[1]\n[cover]\nstrength 1").is_err());
    let run = document("A: x\nB: y\nC: z\nD: w\n[rules]\nA[x] >> B :: D");
    assert!(run.move_parameter("C".into(), None).is_err());
}

#[test]
fn a_faulty_line_can_be_edited_and_excuses_no_other() {
    let broken = document("A: x, y\nB: z\n[rules]\nB[z]\nA[w]\nA[x]\n");
    assert!(broken.change_rule(5, "A[v]").is_ok());
    assert!(broken.move_rule(5, Some(4)).is_ok());
    assert!(broken.set_note(5, "mend this").is_ok());
    assert!(broken.add_rule(None, "A[w]").is_err());
    // This would mend line 5 and break line 6, which leaves as many errors as before.
    let refusal = broken.change_item("A".into(), "x", "w").err().unwrap();
    assert_eq!(refusal.line(), Some(6));
}

#[test]
fn a_rename_leaves_text_that_only_resembles_arithmetic() {
    let text = "Stock: 1, 2\n[outputs]\nState: Stock-out\n";
    let renamed = document(text).rename_parameter("Stock".into(), "Left").unwrap();
    assert_eq!(renamed.to_string(), "Left: 1, 2\n[outputs]\nState: Stock-out\n");
}

#[test]
fn a_removal_takes_a_member_from_a_list_but_not_an_end_from_a_run() {
    let without_c = |rule: &str| {
        let whole = document(&format!("A: x\nB: x\nC: x\nD: x\nE: x\n[rules]\n{rule}\n"));
        let edited = whole.remove_with_uses(Removal::Line(3)).unwrap();
        edited.lines().get(4).map(|line| line.text.clone())
    };
    assert_eq!(without_c("A[x] >> C, E").unwrap(), "A[x] >> E");
    assert_eq!(without_c("A[x] >> B, C").unwrap(), "A[x] >> B");
    assert_eq!(without_c("A[x] >> B :: C, E"), None);
}
