//! The lossless tree, all errors at once, and edits.

use tcsat::model::{Parameter, Value};
use tcsat::syntax::tree::Kind;
use tcsat::syntax::{Declared, Document, Source};

use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::repository;

fn document(text: &str) -> Document {
    Document::parse(Source::new("m.tcsat", text))
}

fn error_lines(text: &str) -> Vec<usize> {
    document(text).diagnostics().iter().map(|fault| fault.line.unwrap_or(0)).collect()
}

pub fn assert_lossless(bytes: &[u8]) {
    let Ok(source) = Source::decode("m.tcsat".to_owned(), bytes, None) else { return };
    let printed = Document::parse(source.clone()).to_string();
    assert_eq!(source.with_text(&printed).to_bytes().unwrap(), bytes);
}

#[test]
fn any_text_prints_as_it_was() {
    let pieces = [
        "\r\n",
        "\r",
        "\n",
        " # ",
        "\"",
        "[",
        "]",
        "(",
        ",",
        "\t",
        "é",
        "[rules]\n",
        "let ",
        " and",
        "{",
        "\u{a0}",
    ];
    let examples = std::fs::read_dir(repository().join("examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        examples.filter(|path| path.extension().is_some_and(|own| own == "tcsat")).collect();
    paths.sort();
    for seed in seeds(2000) {
        let mut maker = Maker::new(seed);
        let text = std::fs::read_to_string(&paths[maker.below(paths.len())]).unwrap();
        let mut parts: Vec<String> = text.chars().map(String::from).collect();
        for _ in 0..maker.below(12) {
            let at = maker.below(parts.len());
            parts[at] = pieces[maker.below(pieces.len())].to_owned();
        }
        let mark = if maker.one_in(5) { "\u{feff}" } else { "" };
        assert_lossless((mark.to_owned() + &parts.concat()).as_bytes());
    }
}

#[test]
fn the_tree_knows_its_parts() {
    let document = document("A: x {1, 2}, 3..5  # note\r\n[rules]\r\nnever A[x]\r\n");
    let texts = |kind| -> Vec<String> {
        let all = document.tree().descendants_with_tokens();
        all.filter(|part| part.kind() == kind).map(|part| part.to_string()).collect()
    };
    assert_eq!(texts(Kind::Value), ["x {1, 2}"]);
    assert_eq!(texts(Kind::Comment), ["# note"]);
    assert_eq!(texts(Kind::Rule), ["never A[x]"]);
    assert_eq!(texts(Kind::Use), ["A", "x"]);
}

#[test]
fn a_bad_line_hides_no_other_and_has_no_echo() {
    let cases: [(&str, &[usize]); 10] = [
        ("A: x\n[rules]\nlet a = A[x]\n[rules]\nlet a = A[x]\nlet A = a\nA[y]", &[5, 6, 7]),
        (
            "A: 5..1\nB: x, x\nC: y\n[rules]\nA[1] -> B[x]\nC[z]\nD[y]\n[cover]\nstrength 3",
            &[1, 2, 6, 7],
        ),
        ("Size S, M\nB: x\n[rules]\nSize[S] -> B[x]\nB[y]", &[1, 5]),
        ("A: x\n[rules]\nnever bad\nlet bad = A[y]\nbad or A[x]\nA[z]", &[4, 6]),
        (
            "A: x\n[rules]\nA[y] and\n  A[x] ->\n  A[x]\nif A[w]\nthen A[x]\nA[x\nA[z]",
            &[3, 6, 8, 9],
        ),
        (
            "P: <S>\nQ: <S>\n[structure S]\nA: x\nB: 2..1\n[rules S]\nA[y]\nB[1]\n[rules]\nP.B[1]",
            &[5, 7],
        ),
        ("A: x\n[paramters]\nB: y\n[rules]\nB[y]\nA[y]", &[2, 6]),
        (
            "A: x\n[outputs]\nFee:\nif A[x] then Fee = 1\nif A[x] then Fe = 1\n[steps]\nGo: Fee, Z",
            &[3, 5],
        ),
        ("A: x\n[rules]\nB: y\nB[y] -> A[x]", &[3]),
        ("A: x, y\nN: 1, 2\n[rules]\nA[x] >> N\nN + 1 > 2\nN * 2 > 2\nA[q]", &[5, 6, 7]),
    ];
    for (text, lines) in cases {
        assert_eq!(error_lines(text), lines, "{text}");
    }
}

#[test]
fn errors_come_as_json_and_a_model_may_come_on_stdin() {
    let folder = Folder::with(&[
        ("m.tcsat", "Größe: S, M\n[rules]\nGröße[X]\nnever Grösse[S]\n"),
        ("ok.tcsat", "A: 1, 2\nB: x"),
    ]);
    let errors = folder.tcsat("check m.tcsat --json").exits(2).json()["errors"].clone();
    assert_eq!((&errors[0]["line"], &errors[0]["column"]), (&3.into(), &7.into()));
    assert_eq!(errors[1]["message"], "unknown name `Grösse`");
    assert_eq!(errors[1]["help"], "did you mean `Größe`?");
    folder.tcsat("solve m.tcsat").exits(2).says("no value `X`").says("unknown name");
    #[cfg(unix)]
    {
        folder.shell("tcsat solve - < ok.tcsat").exits(0).says("2 tests");
        folder
            .shell("tcsat convert ok.tcsat --to json -o - | tcsat check -")
            .exits(0)
            .says("2 parameters");
    }
}

#[test]
fn converting_to_the_same_format_changes_nothing() {
    let text = "\u{feff}# Ours\r\nA:  1..3   # few\r\n\r\n[RULES]\r\nlet x = A[1]\r\nnever   x";
    let folder = Folder::with(&[("m.tcsat", text)]);
    folder.tcsat("convert m.tcsat -o n.tcsat").exits(0);
    assert_eq!(folder.read("n.tcsat"), text);
}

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
    type Edit = fn(&Document) -> Result<Document, tcsat::syntax::ReadError>;
    let edits: [(Edit, &[(&str, &str)]); 13] = [
        (
            |own| own.add_parameter(None, &Parameter::new("not: so", ["a, b", "c"])),
            &[("<Bags>\n", "<Bags>\n\"not: so\": \"a, b\", c\n")],
        ),
        (
            |own| own.move_parameter("Pay".into(), None),
            &[
                ("# Who pays\nPay: Card {Visa},  Cash   # for now\n", ""),
                ("<Bags>\n", "<Bags>\n# Who pays\nPay: Card {Visa},  Cash   # for now\n"),
            ],
        ),
        (
            |own| own.change_parameter("Bags".into(), &Parameter::new("", ["1", "2", "3"]).values),
            &[("1, 2", "1, 2, 3")],
        ),
        (
            |own| own.rename_parameter("Pay".into(), "Means of payment"),
            &[("Pay", "Means of payment")],
        ),
        (|own| own.rename_parameter("Bags".into(), "if"), &[("Bags", "\"if\"")]),
        (
            |own| own.rename_value("Pay".into(), "Cash", "Coins, notes"),
            &[("Cash", "\"Coins, notes\""), ("cash", "\"Coins, notes\"")],
        ),
        (|own| own.rename_value("Bags".into(), "2", "two"), &[("2", "two")]),
        (
            |own| own.add_value("Pay".into(), &Value::new("IOU").invalid_if(true)),
            &[("Cash ", "Cash, ~IOU ")],
        ),
        (
            |own| own.move_value("Pay".into(), "Cash", Some("Card")),
            &[("Card {Visa},  Cash", "Cash,  Card {Visa}")],
        ),
        (
            |own| own.change_value("Pay".into(), "Card", &Value::new("Chip")),
            &[("Card {Visa}", "Chip"), ("Card", "Chip")],
        ),
        (|own| own.add_rule(None, "Bags <= Spare"), &[("= Card\n", "= Card\nBags <= Spare\n")]),
        (|own| own.change_rule(10, "Bags > 0"), &[("Pay[cash] -> Bags = 1", "Bags > 0")]),
        (
            |own| own.move_rule(11, Some(10)),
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
    let without = |value| list.remove_value("A".into(), value).unwrap().to_string();
    assert!(without("a").starts_with("A: b,  # first\n"));
    assert!(without("c").starts_with("A: a, b,  # first\n   d\nB"));
    assert!(without("d").starts_with("A: a, b,  # first\n   c\nB"));
    let bare = list.remove_rule(6).unwrap().remove_parameter("B".into()).unwrap();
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
    let in_use = trip.remove_parameter("Pay".into()).err().unwrap();
    assert_eq!(in_use.diagnostics().len(), 3);
    assert!(trip.rename_parameter("Pay".into(), "Bags").is_err());
    assert!(trip.rename_value("Bags".into(), "1", "2").is_err());
    assert!(trip.add_rule(None, "Bags[1]\n[cover]\nstrength 1").is_err());
    let run = document("A: x\nB: y\nC: z\nD: w\n[rules]\nA[x] >> B :: D");
    assert!(run.move_parameter("C".into(), None).is_err());
}

#[test]
fn any_name_survives_a_rename() {
    let names = [
        "not", "a and b", "x, y", "13\"", " pad", "1..3", "<P0>", "# 1", "~", "a[0]", "2FA",
        "P0 + 1", "é: =",
    ];
    for seed in seeds(300) {
        let mut maker = Maker::new(seed);
        let before = document(&maker.spec(4, 3).to_string());
        let Ok(model) = before.model() else { continue };
        let (old, new) = (
            &model.parameters[maker.below(model.parameters.len())].name,
            names[maker.below(names.len())],
        );
        let after = before
            .rename_parameter(old.as_str().into(), new)
            .unwrap_or_else(|error| panic!("{new}\n{before}\n{error}"));
        let kinds = |own: &Document| {
            own.model().unwrap().rules.iter().map(|rule| rule.kind.clone()).collect::<Vec<_>>()
        };
        assert_eq!(kinds(&after), kinds(&before));
        assert!(after.model().unwrap().parameters.iter().any(|parameter| parameter.name == new));
    }
}
