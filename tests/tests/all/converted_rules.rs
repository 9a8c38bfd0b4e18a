//! A converted rule keeps its meaning when a value is added later, and keeps its comments.

use crate::support::command::Folder;

fn with_additions(text: &str, additions: &[(&str, &str)]) -> String {
    additions.iter().fold(text.to_owned(), |text, (list, value)| {
        assert!(text.contains(list), "no {list:?} in\n{text}");
        text.replacen(list, &format!("{list}, {value}"), 1)
    })
}

/// Adds values to the model before converting it and afterwards, and expects the same tests.
#[track_caller]
fn assert_keeps_meaning(name: &str, text: &str, target: &str, additions: &[(&str, &str)]) {
    let (converted, grown) = (format!("c.{target}"), format!("grown-{name}"));
    let folder = Folder::with(&[(name, text), (&grown, &with_additions(text, additions))]);
    folder.run(&["convert", name, "-o", &converted]).exits(0).never_says("today's values");
    folder.write(&converted, with_additions(&folder.read(&converted), additions));
    let [wanted, found] =
        [&grown, &converted].map(|model| folder.run(&["solve", model, "--exhaustive"]).exits(0));
    assert_eq!(found.stdout, wanted.stdout, "{}", folder.read(&converted));
}

#[test]
fn a_pict_model_takes_new_values() {
    let folder = Folder::of_inputs("rules");
    let converted = folder.tcsat("convert open-ended.pict --to tcsat -o -").exits(0).stdout;
    assert!(converted.starts_with("# Ask the storage team before removing FAT\nOS: "));
    folder.write("m.tcsat", with_additions(&converted, &[("Edge", "Firefox"), ("1000", "200")]));
    let suite = folder.tcsat("solve m.tcsat").exits(0);
    assert!(suite.rows().iter().any(|row| row.starts_with("Windows,Firefox")));
    assert!(suite.rows().iter().any(|row| row.ends_with("FAT,200")));
    assert!(
        !suite
            .rows()
            .iter()
            .any(|row| row.starts_with("Windows,Safari") || row.ends_with("FAT,1000"))
    );
}

#[test]
fn every_kind_of_pict_test_takes_new_values() {
    let parameters =
        "OS: Win10, Win11, Linux\nHost: Win10, macOS\nSize: 10, 100\nMost: 20, 300\nV: 3.9, 3.10\n";
    let additions = [
        ("Linux", "win12, macOS, ~none"),
        ("Host: Win10, macOS", "Linux"),
        ("10, 100", "50, 400"),
        ("20, 300", "50"),
        ("3.10", "3.2"),
    ];
    for constraint in [
        "[OS] <> \"linux\"",
        "[OS] NOT IN {\"Win10\", \"Linux\"}",
        "[OS] LIKE \"win*\" OR [Size] > 60",
        "IF [OS] NOT LIKE \"Win1?\" THEN [Size] >= 50 ELSE NOT([Most] < 100)",
        "[OS] = [Host]",
        "[OS] <> [Host] AND [Size] < [Most]",
        "[Size] <> [Most]",
        "[Size] <> 50",
        "[Size] IN {10, 50}",
        "[Size] <= 1e2",
        "[Size] + 10 = [Most] OR [Size] * 1 = 50",
        "[V] >= 3.15",
        "IF IsNegative(OS) THEN [Size] = 10",
        "IsPositive() OR [Size] = 10",
    ] {
        assert_keeps_meaning(
            "m.pict",
            &format!("{parameters}{constraint};\n"),
            "tcsat",
            &additions,
        );
    }
}

#[test]
fn other_formats_take_new_values() {
    let additions = [("10, 100", "50, 0"), ("a, b", "c")];
    let pict = "N: 10, 100\nM: 20, 50\nE: a, b\nIF [E] <> \"a\" THEN [N] <= 60 AND [N] <> [M];\n";
    assert_keeps_meaning("m.pict", pict, "acts", &additions);
    let acts = "[Parameter]\nN (int) : 10, 100\nM (int) : 20, 50\nE (enum) : a, b\n[Constraint]\n";
    assert_keeps_meaning("m.acts", &format!("{acts}E != \"a\" => N < 60\n"), "pict", &additions);
    for rule in ["E != \"a\" => N < 60", "M / N > 0", "N != M"] {
        assert_keeps_meaning("m.acts", &format!("{acts}{rule}\n"), "tcsat", &additions);
    }
    let wedge = "Model m Parameters: N: {10, 100} E: {a, b} Constraints: # E != a => 500 / N > 6 #";
    assert_keeps_meaning("m.ctw", wedge, "tcsat", &additions);
    let tomato = "functions:\n- function: f\n  parameters:\n  - parameter: E\n    choices: [a, b]\n  \
                  - parameter: F\n    choices: [c, a]\n  logic:\n  - constraint: same\n    \
                  expression: \"'E' EQUAL TO 'F'\"\n";
    assert_keeps_meaning("m.yaml", tomato, "tcsat", &[("a, b", "c"), ("c, a", "d")]);
}

#[test]
fn json_holds_the_rules_as_they_were_written() {
    let model = "Size: S < M < L\nN: 1..4\nX: a, b\n[rules]\nlet small = Size <= M\nsmall -> N[2..9]\nN > 3 >> X :: !!\n";
    let folder = Folder::with(&[("m.tcsat", model)]);
    folder.tcsat("convert m.tcsat -o m.json").exits(0);
    let rules = ["ordered Size", "let small = Size <= M", "small -> N[2..9]", "N > 3 >> X :: !!"];
    assert_eq!(folder.json("m.json")["rules"], serde_json::json!(rules));
}

#[test]
fn what_cannot_be_said_is_marked() {
    let folder = Folder::with(&[("m.pict", "Name: Zoe, Ann\nX: a, b\n[Name] < \"M\";\n")]);
    let run =
        folder.tcsat("convert m.pict --to tcsat -o -").exits(0).says("1 rule lists today's values");
    run.says("# It stands for: [Name] < \"M\";\nName[Ann]\n");
}

#[test]
fn comments_stay_with_what_they_speak_of() {
    let xml = "<System name='s'><Parameters><Parameter name='A' type='1'><values><value>x</value></values></Parameter>\n\
               <!-- on B -->\n<Parameter name='B' type='1'><values><value>y</value></values></Parameter></Parameters>\n\
               <Constraints>\n<!-- on the rule -->\n<Constraint text='A = \"x\"'/></Constraints></System>";
    let tomato = "functions:\n- function: f\n  parameters:\n  - parameter: A\n    choices: [x]\n  \
                  - parameter: B  # on B\n    choices: [y]\n  logic:\n  # on the rule\n  - constraint: r\n    \
                  expression: \"'A' IS 'x'\"\n";
    for (name, text) in [
        ("m.pict", "A: x\n# on B\nB: y\n# on the rule\n[A] = \"x\";\n"),
        (
            "m.acts",
            "[Parameter]\nA (enum) : x\n-- on B\nB (enum) : y\n[Constraint]\n-- on the rule\nA = \"x\"\n",
        ),
        (
            "m.ctw",
            "Model m\nParameters:\nA: {x}\nB: {y} // on B\nConstraints:\n/* on the rule */\n# A = x #\n",
        ),
        ("m.xml", xml),
        ("m.yaml", tomato),
    ] {
        let folder = Folder::with(&[(name, text)]);
        let run = folder.run(&["convert", name, "--to", "tcsat", "-o", "-"]).exits(0);
        assert!(
            run.stdout.starts_with("A: x\n# on B\nB: y\n\n[rules]\n# on the rule\n"),
            "{run:?}"
        );
        for target in ["pict", "acts", "json", "xlsx"] {
            let path = format!("c.{target}");
            folder.run(&["convert", name, "-o", &path]).exits(0);
            folder
                .run(&["convert", &path, "--to", "tcsat", "-o", "-"])
                .says("on B\n")
                .says("# on the rule\n");
        }
    }
    let uvl =
        Folder::with(&[("m.uvl", "features\n  Car\n    optional\n      Radio // sold apart\n")]);
    uvl.tcsat("convert m.uvl --to tcsat -o -").says("# sold apart\nRadio: ");
}

#[test]
fn a_skip_that_never_fires_is_converted() {
    let folder = Folder::of_inputs("rules");
    let in_structure = "S: <Part>\n[structure Part]\nA: x, y\nD: old < new\nC: p, q\n[rules Part]\nA[x] >> D\nD > new >> C\n";
    folder.write("nested.tcsat", in_structure);
    for model in ["idle-skip.tcsat", "nested.tcsat"] {
        folder.run(&["convert", model, "-o", "c.xlsx"]).exits(0);
        folder.run(&["diff", model, "c.xlsx"]).exits(0).says("No difference");
        std::fs::remove_file(folder.path("c.xlsx")).unwrap();
    }
}

#[test]
fn a_comparison_of_texts_says_that_it_no_longer_ignores_letter_case() {
    let parameters = "OS: Linux, Mac\nHost: Linux, BSD\nN: 1, 2\nM: 2, 3\n";
    let rules = "[OS] = [Host] OR [N] = 1;\n[N] <> [M];\n[OS] <> \"mac\" OR [N] = 1;\n";
    let folder = Folder::with(&[("m.pict", &format!("{parameters}{rules}"))]);
    let converted = |format| folder.tcsat(&format!("convert m.pict --to {format} -o -")).exits(0);
    for format in ["tcsat", "acts"] {
        let text = converted(format).stdout;
        let below: Vec<&str> = text.split("this minds letter case").skip(1).collect();
        assert_eq!(below.len(), 1, "{text}");
        assert!(below[0].lines().nth(1).unwrap().contains("OS = Host"), "{text}");
    }
    converted("pict").never_says("letter case");
    converted("dimacs").never_says("comments");
}
