//! How the text of a model is read. The meaning of rules is tested against brute force elsewhere.

use tcsat_generator::Options;
use tcsat_verify::all_tests;

use crate::support::command::Folder;
use crate::support::parse;

fn tests(text: &str) -> Vec<String> {
    let model = parse(text);
    let row = |test: tcsat_model::Test| {
        let outputs = model.expected_outputs(&test);
        let values = model.param_ids().map(|param| test.text(&model, param).unwrap_or("-"));
        values.chain(outputs.iter().map(|output| &**output)).collect::<Vec<_>>().join(" ")
    };
    all_tests(&model, &Options::default()).unwrap().map(|test| row(test.unwrap())).collect()
}

#[test]
fn names_are_read_longest_first_and_may_hold_keywords() {
    let model =
        "Terms: a, b\nTerms and Conditions: yes, no\nNot sure?: 1, 2\ncount: 0, 1\n[rules]\n";
    assert_eq!(
        tests(&format!(
            "{model}Terms and Conditions[yes] and Terms[b] and not Not sure?[1] and count(count = 1) = 1"
        )),
        ["b yes 2 1"]
    );
    assert_eq!(tests("\"a, b\": x, y\nC++: 11, 17\n[rules]\n\"a, b\"[x] and C++ > 11"), ["x 17"]);
}

#[test]
fn letter_case_matters_only_where_it_tells_names_apart() {
    assert_eq!(tests("Size: S, M\n[RULES]\nNEVER size[s]"), ["M"]);
    assert_eq!(tests("a: x, X\nA: x, y\n[rules]\na[X] and A[X]"), ["X x"]);
}

#[test]
fn a_rule_goes_on_after_an_operator_or_inside_brackets() {
    let rules =
        "if A[1] or\n  A[2] then\n  B[1,\n    2] and (A\n < B)\nelse\n  B = 3 # fine\nA +\n 1 != 3";
    assert_eq!(tests(&format!("A: 1..3\nB: 1..3\n[rules]\n{rules}")), ["1 2", "3 3"]);
}

#[test]
fn not_binds_tighter_than_and_than_or_and_looser_than_comparisons() {
    assert_eq!(
        tests("A: 0, 1\nB: 0, 1\n[rules]\nnot A = 1 and B = 1 or A = 1 and not B = 1"),
        ["0 1", "1 0"]
    );
    assert_eq!(tests("A: 1..9\n[rules]\n2 + A * 3 - (1 + 1) * 2 = 10 - -A % 4"), ["4", "5"][..1]);
}

#[test]
fn numbers_are_exact_and_versions_are_not_numbers_by_accident() {
    assert_eq!(
        tests("A: 0.1, 0.2, 0.30\n[rules]\nA + 0.1 = 0.3 or A / 3 * 3 = 0.3"),
        ["0.2", "0.30"]
    );
    assert_eq!(tests("V: 1.1, 1.10\n[rules]\nV = 1.10"), ["1.10"]);
    assert_eq!(tests("A: 0, 2\n[rules]\nnot 4 / A != 2"), ["0", "2"]);
    assert_eq!(tests("A: ~abc, 1, 5\n[rules]\nnever A > 2"), ["abc", "1"]);
}

#[test]
fn text_is_compared_with_or_without_quotes() {
    assert_eq!(
        tests(
            "Kind: Size, Colour, Size only\nSize: S, L\n[rules]\nKind != \"Size\" and Kind != Size only and Size = L"
        ),
        ["Colour L"]
    );
    assert_eq!(tests("Day: 2024-01-31, 2024-02-29\n[rules]\nDay > \"2024-01-31\""), ["2024-02-29"]);
}

#[test]
fn every_form_of_skip() {
    let model = "K: a, b, c, d\nP: 1\nQ: 1\nR: 1\nS: 1\n[rules]\nK[a] >> P\nK[b] >> P, R\nK[c] >> P :: R\nK[d] >> Q::!!";
    assert_eq!(tests(model), ["a - 1 1 1", "b - 1 - 1", "c - - - 1", "d 1 - - -"]);
}

#[test]
fn structures_nest_and_sections_come_in_any_order() {
    let model = "\
[outputs]\nif loud then Note = \"a, b\", Level = 2\nNote: none\nLevel: 1\nif Trip.Out.Seat[lap] then Level = 3\n\
[rules]\nlet loud = Trip.Out.young\nMode[walk] >> Trip.Back\n\
[rules Leg]\nyoung <-> Seat[lap]\nlet young = Age < 2\n\
[parameters]\nMode: walk\nTrip: <Return>\n\
[structure Return]\nOut: <Leg>\nBack: <Leg>\n\
[structure Leg]\nAge: 1, 30\nSeat: lap, own\n";
    assert_eq!(tests(model), ["walk 1 lap - - a, b 3", "walk 30 own - - none 1"]);
    assert_eq!(parse(model).parameters[3].name, "Trip.Back.Age");
}

#[test]
fn ranges_show_both_ends_first_and_expansions_rotate() {
    let shown = tests("Age: Adult {18..99}\nPay: Card {Visa, Amex}\nN: 1..4");
    assert_eq!(shown, ["18 Visa 1", "99 Amex 2", "59 Visa 3", "39 Amex 4"]);
}

#[test]
fn expansions_that_do_not_fit_are_named() {
    let folder = Folder::with(&[("m.tcsat", "Pay: Card {Visa, Amex, JCB}, Cash\nGift: yes, no")]);
    folder
        .run(&["solve", "m.tcsat"])
        .exits(0)
        .says("1 expansion of Pay[Card] did not fit: JCB")
        .says("4 tests");
}
