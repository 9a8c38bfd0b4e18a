//! What is offered at a place in a text that is being typed.

use crate::document;

const MODEL: &str = "Means of payment: Card, \"Coins, notes\"
Bags: 1, 2
Lead: <Guest>
[structure Guest]
Age: kid, adult
[outputs]
Fee: none
if Bags = 2 then Fee = high
[rules]
let heavy = Bags[2]
";

/// The lines that result from each completion at the `|`, which stands in the last line.
fn completed(typed: &str) -> Vec<String> {
    let marked = format!("{MODEL}{typed}");
    let offset = marked.find('|').unwrap();
    let text = marked.replace('|', "");
    let completions = document(&text.replace('\n', "\r\n")).completions(offset);
    let applied = completions.into_iter().map(|completion| {
        let mut text = text.clone();
        text.replace_range(completion.span, &completion.text);
        text.lines().last().unwrap().to_owned()
    });
    applied.collect()
}

#[test]
fn a_name_is_completed_across_its_blanks() {
    assert_eq!(completed("never means of p|"), ["never Means of payment"]);
    assert_eq!(completed("Bags[1] and he|"), ["Bags[1] and heavy"]);
    assert_eq!(completed("Ba|gs[1]"), ["Bags[1]"]);
    assert_eq!(completed("Bags[1] and\n  Lead.|"), ["  Lead.Age"]);
}

#[test]
fn values_are_those_of_the_name_before_and_are_quoted_as_needed() {
    assert_eq!(completed("Bags[|]"), ["Bags[1]", "Bags[2]"]);
    assert_eq!(completed("Lead.Age[kid, a|"), ["Lead.Age[kid, adult"]);
    assert_eq!(completed("Means of payment = Coi|"), ["Means of payment = \"Coins, notes\""]);
    assert_eq!(completed("Means of payment[\"Coins, n|"), ["Means of payment[\"Coins, notes\""]);
    assert_eq!(completed("[cover]\nforce Fee[h|"), ["force Fee[high"]);
}

#[test]
fn each_section_has_its_own_names_and_keywords() {
    assert_eq!(completed("[rules Guest]\nA|"), ["Age"]);
    assert_eq!(completed("[rules Guest]\nAge[k|"), ["Age[kid"]);
    assert_eq!(completed("Fe|"), [""; 0]);
    assert_eq!(completed("[cover]\nst|"), ["strength"]);
    assert_eq!(completed("[cover]\nforce Fe|"), ["force Fee"]);
    assert_eq!(completed("[outputs]\nif heavy then |"), ["if heavy then Fee"]);
    assert_eq!(completed("if heavy |"), ["if heavy and", "if heavy or", "if heavy then"]);
    assert_eq!(completed("[ru|]"), ["[rules]"]);
}

#[test]
fn nothing_is_offered_where_it_cannot_stand() {
    for typed in ["heavy  # Ba|", "heavy >> he|", "[parameters]\nSize: Ba|", "Nobody[|"] {
        assert_eq!(completed(typed), [""; 0], "{typed}");
    }
}
