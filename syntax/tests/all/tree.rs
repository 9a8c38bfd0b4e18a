//! The tree holds every byte, in the tokens and nodes that the parser read.

use rand::RngExt;
use tcsat_syntax::tree::{Kind, Node};
use tcsat_syntax::{Document, Source};

use crate::{document, seeded};

fn examples() -> Vec<String> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|extension| extension == "tcsat"))
        .collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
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
    let texts = examples();
    for mut random in seeded(2000) {
        let text = &texts[random.random_range(0..texts.len())];
        let mut parts: Vec<String> = text.chars().map(String::from).collect();
        for _ in 0..random.random_range(0..12) {
            let at = random.random_range(0..parts.len());
            parts[at] = pieces[random.random_range(0..pieces.len())].to_owned();
        }
        let mark = if random.random_ratio(1, 5) { "\u{feff}" } else { "" };
        let bytes = (mark.to_owned() + &parts.concat()).into_bytes();
        let source = Source::decode("m.tcsat".to_owned(), &bytes, None).unwrap();
        let document = Document::parse(source.clone());
        assert_eq!(source.with_text(&document.to_string()).to_bytes().unwrap(), bytes);
        let tokens = document.tokens();
        let joined: String =
            tokens.iter().map(|token| &source.text()[token.span.clone()]).collect();
        assert_eq!(joined, source.text());
        let offset = random.random_range(0..=source.text().len());
        for completion in document.completions(offset) {
            assert!(completion.span.start <= offset && offset <= completion.span.end);
            assert!(source.text().get(completion.span).is_some());
        }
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

/// The words of the text's last line, each with its kind.
fn last_words(text: &str) -> String {
    let line_start = text.rfind('\n').map_or(0, |line_end| line_end + 1);
    let tokens = document(&text.replace('\n', "\r\n")).tokens();
    let words =
        tokens.into_iter().filter(|token| token.kind.is_word() && token.span.start >= line_start);
    let shown: Vec<_> =
        words.map(|word| format!("{:?}({})", word.kind, &text[word.span])).collect();
    shown.join(" ")
}

#[test]
fn the_declared_names_decide_where_a_word_ends() {
    let cases = [
        ("Paid: y, n\n[rules]\nnot Paid[y]", "Keyword(not) ParameterName(Paid) ValueName(y)"),
        ("not Paid: y, n\n[rules]\nnot Paid[y]", "ParameterName(not Paid) ValueName(y)"),
        ("A: 1, 2\nA-1: 1, 2\n[rules]\nA-1 > A-2", "ParameterName(A-1) ParameterName(A) Number(2)"),
        (
            "A: ~a b {c, 1..3}, 5..7",
            "ParameterName(A) ValueName(a b) Text(c) RangeText(1..3) RangeText(5..7)",
        ),
        (
            "A: x\n[rules]\nrule Old one: A[z] or",
            "Keyword(rule) Label(Old one) ParameterName(A) Unread(z) Unread(or)",
        ),
        ("A: 1, 2\n[outputs]\nFee: A-list", "OutputName(Fee) Text(A-list)"),
        ("A: 1, 2\n[outputs]\nFee: A-1", "OutputName(Fee) ParameterName(A) Number(1)"),
    ];
    for (text, words) in cases {
        assert_eq!(last_words(text), words);
    }
}

#[test]
fn no_word_of_a_valid_example_is_unread() {
    for text in examples() {
        let document = document(&text);
        assert!(document.diagnostics().is_empty());
        for token in document.tokens() {
            assert_ne!(token.kind, Kind::Unread, "{}", &text[token.span]);
        }
    }
}

fn shape(node: &Node) -> String {
    let inner: Vec<String> = node
        .children()
        .filter(|child| child.kind() != Kind::Use)
        .map(|child| shape(&child))
        .collect();
    if inner.is_empty() {
        format!("{:?}", node.kind())
    } else {
        format!("{:?}({})", node.kind(), inner.join(" "))
    }
}

#[test]
fn expressions_nest_by_precedence() {
    let cases = [
        (
            "A[1] or not A[2] and B[1]",
            "Disjunction(Membership Conjunction(Negation(Membership) Membership))",
        ),
        (
            "A + 2 * -B > 1 -> (B[1] <-> A[1])",
            "Implication(Comparison(Sum(Product(Negative))) Bracketed(Equivalence(Membership Membership)))",
        ),
        (
            "if A = 1\nthen never count(B[1]) = 1",
            "Conditional(Comparison Negation(Comparison(Call(Membership))))",
        ),
        ("A[1] >> B :: !!", "Skip(Membership Run)"),
    ];
    for (rule, expected) in cases {
        let tree = document(&format!("A: 1, 2\nB: 1, 2\n[rules]\n{rule}")).tree();
        let line = tree.descendants().find(|node| node.kind() == Kind::Rule).unwrap();
        assert_eq!(shape(&line), format!("Rule({expected})"));
    }
}
