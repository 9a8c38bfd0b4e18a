//! Bad input gets a message with the file, the line, the text and a suggestion.

use crate::support::command::Folder;

#[test]
fn input_past_a_limit_is_refused_with_the_numbers() {
    let wide: String = (0..1000).map(|index| format!("P{index}: a, b\n")).collect();
    let brackets = |inner: &str| format!("{}{inner}{}", "(".repeat(100_000), ")".repeat(100_000));
    let doubling: String = (1..60).map(|n| format!("let a{n} = a{0} and a{0}\n", n - 1)).collect();
    let structures: String =
        (1..40).map(|n| format!("[structure S{n}]\nL: <S{0}>\nR: <S{0}>\n", n - 1)).collect();
    let cases = [
        (
            "m.tcsat",
            "A: 1..4000000000".to_owned(),
            "4000000000 values in one parameter, and the limit is 10000",
        ),
        (
            "m.tcsat",
            "A: -9000000000000000000..9000000000000000000".to_owned(),
            "18000000000000000001 values",
        ),
        ("m.tcsat", format!("A: x\n[rules]\n{}", brackets("A[x]")), "the limit is 200"),
        ("m.tcsat", format!("A: x\n[rules]\n{}A[x]", "not ".repeat(100_000)), "the limit is 200"),
        ("m.tcsat", format!("A: x, y\n[rules]\nlet a0 = A[x]\n{doubling}"), "the limit is 4000000"),
        ("m.tcsat", format!("A: <S39>\n[structure S0]\nP: x\n{structures}"), "the limit is 50000"),
        (
            "m.tcsat",
            format!("{wide}[cover]\nstrength 6"),
            "about 8.8e16 tuples, and the limit is 1000000000000",
        ),
        ("m.tcsat", "A: 1..9000\nB: 1..9000".to_owned(), "81000000 combinations"),
        (
            "m.tcsat",
            "A: 1..3000\nB: 1..3000\n[rules]\nA * B > 7".to_owned(),
            "9000000 pairs of values",
        ),
        (
            "m.tcsat",
            format!("A: 1, 99999\n[rules]\n{}A > 7", "A * ".repeat(200)),
            "the limit is 1000 digits",
        ),
        (
            "m.txt",
            format!("[Parameter]\na (int) : 1\n[Constraint]\n{}", brackets("a = 1")),
            "the limit is 200",
        ),
        (
            "m.txt",
            format!("[Parameter]\na (int) : 1\n[Constraint]\n{}a = 1", "a = 1 => ".repeat(100_000)),
            "the limit is 200",
        ),
        ("m.dimacs", "p cnf 4000000000 0".to_owned(), "4000000000 parameters"),
        ("m.model", "2 2 4000000000 2".to_owned(), "4000000000 values"),
    ];
    for (name, text, message) in cases {
        Folder::with(&[(name, &text)]).run(&["solve", name]).exits(2).says(message);
    }
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.tcsat")).unwrap().set_len(1 << 30).unwrap();
    folder.run(&["solve", "huge.tcsat"]).exits(2).says("1073741824 bytes");
}

#[test]
fn faults_in_other_formats() {
    let acts = |rest: &str| {
        format!("[System]\nName: s\n[Parameter]\nos (enum) : win, mac\nn (int) : 1, 2\n{rest}")
    };
    let cases = [
        ("m.txt", acts("[Constraint]\nos = \"wim\""), "did you mean `win`?"),
        ("m.txt", acts("[Constraint]\nos = win"), "needs quotes"),
        ("m.txt", acts("[Constraint]\nos > 1"), "not a number"),
        ("m.txt", acts("[Constraint]\nn = 1 and n = 2"), "`&&`"),
        ("m.txt", acts("b (float) : 1"), "not a type"),
        ("m.txt", acts("[Constraints]"), "did you mean `[Constraint]`?"),
        ("m.dimacs", "p cnf 2 2\n1 2 0\n".to_owned(), "2 clauses announced, 1 found"),
        ("m.dimacs", "p cnf 2 1\n1 3 0\n".to_owned(), "m.dimacs:2:3"),
        ("m.dimacs", "1 2 0\n".to_owned(), "p cnf"),
        ("m.model", "2 3 2 2".to_owned(), "the size of parameter 3 of 3"),
        ("m.model", "2 2 2 2".to_owned(), "m.constraints"),
        ("m.tcsat", String::new(), "no parameters"),
        ("m.tcsat", "A\0:\0".to_owned(), "NUL"),
        ("m.docx", "A: x".to_owned(), "not a known model format"),
        (
            "m.xml",
            format!("{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000)),
            "the limit is 200",
        ),
    ];
    for (name, text, message) in cases {
        Folder::with(&[(name, &text)]).run(&["solve", name]).exits(2).says(message);
    }
    let casa = Folder::with(&[("m.model", "2 2 2 2"), ("m.constraints", "1\n2\n- 0 - 4")]);
    casa.run(&["solve", "m.model"]).exits(2).says("m.constraints:3").says("from 0 to 3");
}
