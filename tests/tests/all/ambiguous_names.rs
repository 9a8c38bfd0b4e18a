//! A word means one thing, or is refused.

use tcsat::syntax::Document;
use tcsat::syntax::print::{Comments, model_text};
use tcsat_formats::Source;
use tcsat_generator::Options;
use tcsat_model::Model;
use tcsat_verify::all_tests;

use crate::support::command::{Folder, Run};
use crate::support::random::{Maker, seeds};
use crate::support::{cells, parse};

fn every_test(model: &str) -> Run {
    Folder::with(&[("m.tcsat", model)]).tcsat("solve m.tcsat --exhaustive")
}

const NO_GUEST_HAS_THE_LOUNGE: [&str; 3] = ["member,yes", "member,no", "guest,no"];

#[test]
fn a_value_that_is_spelt_exactly_wins_over_a_name() {
    let folder = Folder::of_inputs("rules");
    assert_eq!(folder.tcsat("solve member.tcsat --exhaustive").rows(), NO_GUEST_HAS_THE_LOUNGE);
    let with_rule =
        |rule| every_test(&format!("Member: member, guest\nLounge: yes, no\n[rules]\n{rule}\n"));
    for test in ["member != Member", "member != member", "Member != \"Member\"", "MEMBER != member"]
    {
        let run = with_rule(format!("{test} -> Lounge[no]")).exits(0);
        assert_eq!(run.rows(), NO_GUEST_HAS_THE_LOUNGE, "{test}");
    }
    with_rule("Member != Member -> Lounge[no]".to_owned())
        .exits(2)
        .says("write `\"member\"` for the value");

    let narrowed =
        folder.run(&["solve", "member.tcsat", "--exhaustive", "--where", "Member != member"]);
    assert_eq!(narrowed.rows(), ["guest,no"]);
    folder.run(&["explain", "member.tcsat", "Member != member"]).exits(0).says("Member: guest");
}

#[test]
fn a_name_that_is_spelt_exactly_wins_over_a_value() {
    let model = |rule| format!("From: home, away\nHome: home, away\n[rules]\n{rule}\n");
    for rule in ["From = Home", "Home = From", "From = \"Home\""] {
        assert_eq!(every_test(&model(rule)).rows(), ["home,home", "away,away"], "{rule}");
    }
    assert_eq!(every_test(&model("From = home")).rows(), ["home,home", "home,away"]);
    every_test(&model("From = HOME")).exits(2).says("both a value of `From` and a parameter");
}

#[test]
fn a_word_that_is_exactly_both_is_refused_with_a_way_to_write_each() {
    let model = |rule: &str| format!("From: Home, away\nHome: Home, away\n[rules]\n{rule}\n");
    for rule in ["From = Home", "Home = From"] {
        let refusal = every_test(&model(rule)).exits(2);
        refusal.says("write `\"Home\"` for the value, or `(Home)` for the parameter");
    }
    assert_eq!(every_test(&model("From = \"Home\"")).rows(), ["Home,Home", "Home,away"]);
    for rule in ["From = (Home)", "(Home) = From", "From = (\"Home\")"] {
        assert_eq!(every_test(&model(rule)).rows(), ["Home,Home", "away,away"], "{rule}");
    }
}

#[test]
fn a_saved_json_model_still_names_the_parameter_without_brackets() {
    let saved = r#"{"version": 1, "rules": ["Home = From"], "parameters": [
        {"name": "From", "values": ["Home", "away"]}, {"name": "Home", "values": ["Home", "away"]}]}"#;
    let folder = Folder::with(&[("m.json", saved)]);
    folder.tcsat("convert m.json -o m.tcsat").exits(0);
    assert!(folder.read("m.tcsat").contains("(Home) = From"));
    for model in ["m.json", "m.tcsat"] {
        assert_eq!(
            folder.run(&["solve", model, "--exhaustive"]).rows(),
            ["Home,Home", "away,away"]
        );
    }
}

#[test]
fn outputs_and_their_values_go_by_their_exact_spelling() {
    let model = "Review: yes, no\nTotal: 1, 2\n[outputs]\nDecision: review\nVersion: 3.1\n\
                 if Review[no] then Decision = REVIEW, Version = 3.10\n";
    let folder = Folder::with(&[("m.tcsat", model)]);
    let explain = |statement: &str| folder.run(&["explain", "m.tcsat", statement]);
    for statement in ["Decision = review", "review = Decision", "Version[3.1]", "Version != 3.10"] {
        explain(&format!("{statement} and Review[yes]")).exits(0);
        explain(&format!("{statement} and Review[no]")).exits(1);
    }
    explain("Decision[Review]").exits(2).says("only in letter case");

    for line in ["Tax: total * 2", "Tax: 0\nif total > 1 then Tax = 1", "[rules]\ntotal > 1"] {
        let run = every_test(&format!("Total: 1, 2\n[outputs]\ntotal: Total * 5\n{line}\n"));
        run.exits(2).says("`total` is an output");
    }
    let assigned = every_test("Fee: 1, 2\n[outputs]\nfee: 0\nif Fee[1] then Fee = 5\n");
    assigned.exits(2).says("`Fee` is a parameter");
    every_test("N: 1\nA: 2\n[outputs]\nShown: n/a\n").exits(2).says("text or arithmetic");
    let step = every_test("Page: a, b\n[outputs]\npage: x\n[steps]\nOpen: PAGE\n");
    step.exits(2).says("only in letter case");
}

#[test]
fn aliases_copies_and_keywords_go_by_their_exact_spelling() {
    let aliased = every_test("Type: cheap, dear\n[rules]\nlet Cheap = Type[dear]\nType = cheap\n");
    assert_eq!(aliased.rows(), ["cheap"]);
    let copied = every_test("size: S, L\nOther: <size>\nBox: <Size>\n[structure Size]\nWidth: 1\n");
    assert!(copied.stdout.starts_with("size,Other,Box.Width\n"), "{copied:?}");
    let nested = every_test("Kind: top\nIn: <Part>\n[structure Part]\nkind: inner\nCopy: <Kind>\n");
    assert_eq!(nested.rows(), ["top,inner,top"]);
    let ordered = every_test("Ordered: yes\nSize: S, M, L\n[rules]\nordered Size\nSize > M\n");
    assert_eq!(ordered.rows(), ["yes,L"]);
    let computed = every_test("A: 5\nB: 1, 4\na - b: 9\n[rules]\nA - B > 2\n");
    assert_eq!(computed.rows(), ["5,1,9"]);
}

#[test]
fn a_rename_takes_over_no_use_of_another_name() {
    let text = "Mode: a, b\nOther: a, b\nThird: a, b\n[rules]\nThird[a] >> mode\n[cover]\nignore mode[b]\n";
    let document = Document::parse(Source::new("m.tcsat", text));
    let renamed = document.rename_parameter("Other".into(), "mode").unwrap().to_string();
    assert_eq!(renamed, text.replace("mode", "Mode").replace("Other", "mode"));
}

#[test]
fn a_value_that_ends_like_a_comment_gets_a_warning() {
    let folder = Folder::of_inputs("rules");
    folder
        .tcsat("check near-comment.tcsat")
        .exits(0)
        .says("line 1: `#todo add invoice` is part of a value");
    for line in
        ["Pay: card, cash# todo", "Pay: card, #todo more", "Pay: a\n[outputs]\nFee: 0 #todo"]
    {
        every_test(line).exits(0).says("is part of a value");
    }
    every_test("A: C#, F# minor, #fff, red #f00, Room #12, \"a #b c\"  # fine\n")
        .exits(0)
        .never_says("warning");
    let pict = Folder::with(&[("m.pict", "Pay: card, cash # todo\nTip: yes, no\n")]);
    pict.tcsat("check m.pict").says("`# todo` is part of a value");
}

const SPELLINGS: [&str; 6] = ["äbc", "Äbc", "äBc", "äbC", "ÄBC", "ÄBc"];

/// Three parameters, whose names and values all differ only in letter case.
struct Lookalikes {
    names: Vec<&'static str>,
    values: Vec<Vec<&'static str>>,
}

impl Lookalikes {
    fn new(maker: &mut Maker) -> Self {
        let mut draw = |count| {
            let mut spellings = SPELLINGS.to_vec();
            (0..count).map(|_| spellings.remove(maker.below(spellings.len()))).collect::<Vec<_>>()
        };
        // Any two lists of four have a value in common, so that they can be compared.
        Self { names: draw(3), values: (0..3).map(|_| draw(4)).collect() }
    }

    /// Bare where the word has one meaning, and otherwise as the error says to write it.
    fn name_beside(&self, param: usize, other: usize) -> String {
        let name = self.names[param];
        if self.values[other].contains(&name) { format!("({name})") } else { name.to_owned() }
    }

    fn value_text(&self, value: &str) -> String {
        if self.names.contains(&value) { format!("\"{value}\"") } else { value.to_owned() }
    }

    fn text(&self, rule: &str) -> String {
        let lines = self.names.iter().zip(&self.values);
        let lines = lines.map(|(name, values)| format!("{name}: {}\n", values.join(", ")));
        format!("{}[rules]\n{rule}\n", lines.collect::<String>())
    }
}

fn tests_of(model: &Model) -> Vec<Vec<Option<usize>>> {
    all_tests(model, &Options::default()).unwrap().map(|test| cells(&test.unwrap())).collect()
}

#[test]
fn names_that_differ_only_in_case_are_told_apart_and_printed_apart() {
    for seed in seeds(300) {
        let mut maker = Maker::new(seed);
        let drawn = Lookalikes::new(&mut maker);
        let param = maker.below(3);
        let other = (param + 1 + maker.below(2)) % 3;
        let (name, value) = (drawn.names[param], drawn.values[param][maker.below(4)]);
        let form = maker.below(4);
        let rule = match form {
            0 => format!("{name}[{value}]"),
            1 => format!("{name} = {}", drawn.value_text(value)),
            2 => format!("{} = {name}", drawn.value_text(value)),
            _ => {
                format!("{} = {}", drawn.name_beside(param, other), drawn.name_beside(other, param))
            }
        };
        let obeys = |test: &Vec<Option<usize>>| {
            let held = |param: usize| drawn.values[param][test[param].unwrap()];
            held(param) == if form == 3 { held(other) } else { value }
        };
        let mut expected = tests_of(&parse(&drawn.text("")));
        expected.retain(obeys);

        let text = drawn.text(&rule);
        let model = parse(&text);
        assert_eq!(tests_of(&model), expected, "{text}");
        let printed = model_text(&model, &Comments::default());
        assert_eq!(tests_of(&parse(&printed)), expected, "{text}\n{printed}");
    }
}
