//! A round trip through each format keeps the valid tests.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::support::command::Folder;
use crate::support::random::{Maker, seeds};
use crate::support::spec::Rule;
use crate::support::{example, parse};

fn every_test(folder: &Folder, name: &str) -> BTreeSet<String> {
    folder
        .run(&["solve", name, "--exhaustive", "--threads", "1"])
        .rows()
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// The rows of a DIMACS file, as the values that its named variables stand for.
fn projected(folder: &Folder, original: &str) -> BTreeSet<String> {
    let model = parse(original);
    let run = folder.run(&["solve", "out.dimacs", "--exhaustive", "--threads", "1"]);
    let header: Vec<&str> = run.stdout.lines().next().unwrap_or_default().split(',').collect();
    let row = |row: &str| {
        let chosen: Vec<&str> = header
            .iter()
            .zip(row.split(','))
            .filter(|(_, cell)| *cell == "true")
            .map(|(name, _)| *name)
            .collect();
        let cell = |parameter: &tcsat_model::Parameter| {
            let named = parameter
                .values
                .iter()
                .find(|value| chosen.contains(&&*format!("{}={}", parameter.name, value.name())));
            let is_skipped = chosen.contains(&&*format!("skipped({})", parameter.name));
            let value = named.unwrap_or(&parameter.values[0]);
            if is_skipped {
                String::new()
            } else {
                format!("{}{}", if value.invalid { "~" } else { "" }, value.name())
            }
        };
        model.parameters.iter().map(cell).collect::<Vec<_>>().join(",")
    };
    run.rows().into_iter().map(row).collect()
}

#[test]
fn random_models_keep_their_tests_or_are_refused_by_name() {
    let refusals = seeds(70).into_par_iter().map(|seed| {
        let mut spec = Maker::new(seed).spec(4, 3);
        spec.forced.clear();
        let has_skips = spec.rules.iter().any(|rule| matches!(rule, Rule::Skip(..)));
        let has_invalid = spec.invalid.iter().flatten().any(|&invalid| invalid);
        let folder = Folder::with(&[("m.tcsat", &spec.to_string())]);
        let expected = every_test(&folder, "m.tcsat");
        let mut refusals = 0;
        for name in
            ["out.tcsat", "out.json", "out.xlsx", "out.pict", "out.acts", "out.model", "out.dimacs"]
        {
            let run = folder.run(&["convert", "m.tcsat", "-o", name, "--rules-only"]);
            let is_foreign = ["out.pict", "out.acts", "out.model"].contains(&name);
            if is_foreign && (has_skips || (has_invalid && run.code == 2)) {
                run.exits(2).says(if has_skips {
                    "cannot express a skip"
                } else {
                    "cannot express"
                });
                assert!(!folder.path(name).exists());
                refusals += 1;
                continue;
            }
            assert_eq!(run.code, 0, "{name}: {}\n{spec}", run.stderr);
            let found = if name == "out.dimacs" {
                projected(&folder, &spec.to_string())
            } else {
                every_test(&folder, name)
            };
            assert_eq!(found, expected, "{name}\n{spec}");
        }
        refusals
    });
    assert!((20..170 * seeds(1).end).contains(&refusals.sum::<u64>()));
}

#[test]
fn native_formats_keep_everything() {
    let awkward = "\"a and b\": \"\", \" x\", \"1..2\", \"~y\", ~\"p, q\", =1+1\na: <b>\nb: \"<c>\", n {1..9 step 2, \"}\"}\n\
                   [rules]\nif a[n] then b[n] else \"a and b\"[\"\"]\n[outputs]\n\"if\": \"\"\nif b[n] then \"if\" = \"x = 1, y\"\n\
                   [cover]\nstrength 1\nstrength 2: a, b\nforce \"x: y\": a[n]\nignore a[n] and b[\"<c>\"]\nweight 9: b[n]";
    let folder = Folder::with(&[("awkward.tcsat", awkward)]);
    let examples = ["checkout", "mixed_strength", "portfolio", "travellers", "invalid_values"]
        .map(|name| example(&format!("{name}.tcsat")));
    for model in examples.iter().map(String::as_str).chain(["awkward.tcsat"]) {
        let suite = |name: &str| folder.run(&["solve", name, "--effort", "fast"]).exits(0).stdout;
        for name in ["out.tcsat", "out.json", "out.xlsx"] {
            folder.run(&["convert", model, "-o", name]).exits(0);
            assert_eq!(suite(name), suite(model), "{model} as {name}");
        }
    }
}

#[test]
fn other_tools_models_become_tcsat() {
    use crate::model_formats::{ACTS_XML, CTWEDGE, FEATUREIDE, UVL};
    let acts = "[Parameter]\na (int) : -7, 3, 7\nb (int) : 0, 2\nc (enum) : b, d\n[Constraint]\na / b * 2 != -6 && a != 9 && !(a = c)\n";
    let pict = "A: 1, 2 (3), ~0\nB: x | y, z\nC: 1, 3\n{A, B} @ 1\nIF [A] < [C] THEN [B] LIKE \"x*\" ELSE [B] IN {\"z\", \"gone\"};";
    let files = [
        ("a.xml", ACTS_XML),
        ("a.ctw", CTWEDGE),
        ("f.xml", FEATUREIDE),
        ("a.uvl", UVL),
        ("a.acts", acts),
        ("a.pict", pict),
        ("a.yaml", crate::tomato::MODEL),
    ];
    let folder = Folder::with(&files);
    for (name, _) in files {
        folder.run(&["convert", name, "-o", "out.tcsat"]).exits(0);
        assert_eq!(
            every_test(&folder, "out.tcsat"),
            every_test(&folder, name),
            "{}",
            folder.read("out.tcsat")
        );
        let tuples = |name| {
            folder.run(&["solve", name, "--stats", "stats.json"]).exits(0);
            folder.json("stats.json")["tuples_by_size"]["2"].clone()
        };
        assert_eq!(tuples("out.tcsat"), tuples(name), "{name}");
    }
}

#[test]
fn what_a_format_cannot_say_is_named() {
    let cases = [
        ("A: x, y\n[outputs]\nFee: 0", "out.pict", "the output `Fee`"),
        ("A: \"x, y\", z", "out.pict", "the value `x, y` of `A`"),
        ("A: x | z, y", "out.pict", "the value `x | z` of `A`"),
        ("A: x, X", "out.pict", "takes for the same"),
        ("Gift wrap: x, y", "out.acts", "the name `Gift wrap`"),
        ("A: x {p, q}", "out.acts", "--rules-only"),
        ("A: x, ~y", "out.model", "the invalid value `y`"),
        ("A: x, y\n[cover]\nforce A[x]", "out.dimacs", "m.tcsat:3"),
        ("A: x, y", "out.uvl", "does not write it"),
        ("A: x, y", "m.tcsat", "would overwrite"),
    ];
    for (model, output, message) in cases {
        let folder = Folder::with(&[("m.tcsat", model)]);
        folder.run(&["convert", "m.tcsat", "-o", output]).exits(2).says(message);
        assert_eq!(folder.file_names(), ["m.tcsat"]);
    }
}

#[test]
fn values_named_like_parameters_keep_their_meaning() {
    const NAMES: [&str; 4] = ["Main", "Backup", "Pick and pay", "not"];
    let conversions = seeds(40).into_par_iter().map(|seed| {
        let mut maker = Maker::new(seed);
        let mut text: String = NAMES
            .iter()
            .map(|name| {
                format!(
                    "\"{name}\": Cloud, \"{}\", \"{}\"\n",
                    NAMES[maker.below(2)].to_lowercase(),
                    NAMES[2 + maker.below(2)]
                )
            })
            .collect();
        text += if maker.one_in(2) { "[rules]\n\"Main\"[Cloud] >> \"not\"\n" } else { "[rules]\n" };
        for _ in 0..2 {
            let mut side = |quotes: bool| {
                let name = NAMES[maker.below(3)];
                if quotes && maker.one_in(3) { format!("\"{name}\"") } else { format!("({name})") }
            };
            text += &format!("{} != {} or Backup[Cloud]\n", side(false), side(true));
        }
        let folder = Folder::with(&[("m.tcsat", &text)]);
        let expected = every_test(&folder, "m.tcsat");
        let is_written = |name: &&str| folder.run(&["convert", "m.tcsat", "-o", name]).code == 0;
        let written =
            ["out.tcsat", "out.json", "out.xlsx", "out.pict"].into_iter().filter(is_written);
        written
            .map(|name| assert_eq!(every_test(&folder, name), expected, "{name}\n{text}"))
            .count()
    });
    assert!(conversions.sum::<usize>() > 100);
}
