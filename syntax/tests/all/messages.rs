//! A faulty model gets a message with the file, the line, the text and a suggestion.

use tcsat_syntax::{Source, parse_model};

const PARAMETERS: &str =
    "Ticket: Coach, First\nBags: 0..3\nAge: Child {2..17}, Adult {18..99}\nSize: S, M, L\n";

fn messages(cases: impl IntoIterator<Item = String>) -> String {
    let message = |text: String| match parse_model(&Source::new("m.tcsat", &text)) {
        Ok(_) => panic!("accepted:\n{text}"),
        Err(error) => {
            assert!(error.line().is_some() && error.to_string().contains("help: "), "{error}");
            error.to_string()
        }
    };
    cases.into_iter().map(message).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn faults_in_declarations() {
    let lines = [
        "Ticket: a",
        "Seat: a, b, a",
        "Seat: a,, b",
        "Seat:",
        "Seat: a; b; c",
        "Seat: \"a, b",
        "Seat: 5..1",
        "Seat: 2.5..0.5",
        "Seat: 1..4000000000",
        "Seat: <Sise>",
        "Seat: <Seat>",
        "Seat: a {x, y}, b {y}",
        "Seat: 0, low {0..9}",
        "Seat: low {1..9}, high {9..20}",
        "Seat: a {x, y",
        "[rule]",
        "[rules Traveler]",
        "X: <T>\n[structure T]\nInner: <T>",
        "[structure Unused]\nA: x\n[rules Unused]\nA[y]",
    ];
    insta::assert_snapshot!(messages(lines.map(|line| format!("{PARAMETERS}{line}"))));
}

#[test]
fn a_line_in_the_wrong_section_names_the_right_one() {
    let cases = [
        ("never Ticket[Coach]", "[rules]"),
        ("Ticket[Coach]", "[rules]"),
        ("ticket[Coach]", "[rules]"),
        ("Ticket[Coach] -> Size[S]", "[rules]"),
        ("Ticket[Coach] and Size[S]", "[rules]"),
        ("Ticket[Coach] >> Bags :: Size", "[rules]"),
        ("Bags > 2 >> Age :: Size", "[rules]"),
        ("Bags > 0 or not Size[S]", "[rules]"),
        ("if Bags = 1 then Size[S]", "[rules]"),
        ("let cheap = Ticket[Coach]", "[rules]"),
        ("Bags <= 2", "[rules]"),
        ("Ticket != \"10:30\"", "[rules]"),
        ("strength 3: Ticket, Bags, Size", "[cover]"),
        ("force Ticket[First]", "[cover]"),
        ("force Rich: Ticket[First]", "[cover]"),
        ("[rules]\nstrength 3", "[cover]"),
        ("[rules]\nSeat: a, b", "[parameters]"),
        ("[cover]\nnever Ticket[Coach]", "[rules]"),
    ];
    for (line, header) in cases {
        assert!(messages([format!("{PARAMETERS}{line}")]).contains(header), "{line}");
    }
}

#[test]
fn faults_in_rules() {
    let rules = [
        "Tickt[Coach]",
        "Ticket Type[Coach]",
        "Ticket[Caoch]",
        "Ticket = \"Caoch\"",
        "Bags = 7",
        "never Coach",
        "Ticket",
        "Age[1..20]",
        "Age[17]",
        "Size < \"L\"",
        "Ticket = Size",
        "Ticket[Coach] -> Size[S] -> Bags[0]",
        "Ticket[Coach] <=> Size[S]",
        "Ticket[Coach] && Size[S]",
        "1 < Bags < 3",
        "(Ticket[Coach] or Size[S]",
        "Ticket[Coach",
        "Ticket[Coach] or",
        "if Ticket[Coach] Size[S]",
        "Ticket[Coach] #why",
        "Ticket[Coach] >> Size :: Bags",
        "let a = b\nlet b = a",
        "Size[S] >> Bags\nBags[0] >> Size",
        "Ticket[Coach] >> Bags\nBags + 1 <= 3",
        "Ticket[Coach] >> Bags\nnot Bags[0] >> Size",
        "Ticket[Coach] >> Bags\nBags != 0 >> Size",
        "Ticket[Coach] >> Note\n[parameters]\nNote: \"\", long",
        "[outputs]\nFee: 0\nif Size[L] then Fe = 1",
        "[outputs]\nFee: 0\nif Size[L] then Fee = 1 else Fee = 2",
        "[cover]\nstrength 9",
        "[cover]\nstrength 3: Ticket, Bags",
        "[cover]\nignore Ticket[Coach] -> Size[S]",
    ];
    insta::assert_snapshot!(messages(rules.map(|rule| format!("{PARAMETERS}[rules]\n{rule}"))));
}
