//! The crates of the workspace, and the modules of each, import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

/// The names from the root of a crate down to a module or an item.
type Names = Vec<String>;
/// For each module, the sibling modules that it or its submodules import.
type Imports = BTreeMap<Names, BTreeSet<Names>>;

fn crate_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

/// Each module below `folder`, with its code but without its comments and its inline tests.
fn modules(folder: &Path, parent: &[String]) -> BTreeMap<Names, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        if !["lib", "mod"].contains(&name) {
            module.push(name.to_owned());
        }
        if path.is_dir() {
            found.extend(modules(&path, &module));
        } else if name != "tests" {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code: Vec<&str> = lines.filter(|line| !line.trim().starts_with("//")).collect();
            found.insert(module, code.join("\n"));
        }
    }
    found
}

/// Cuts the longest name, which may be empty, off the front of the code.
fn take_name<'a>(code: &mut &'a str) -> &'a str {
    let rest = code.trim_start();
    let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    *code = &rest[end..];
    &rest[..end]
}

fn take_sign(code: &mut &str, sign: &str) -> bool {
    let Some(rest) = code.trim_start().strip_prefix(sign) else { return false };
    *code = rest;
    true
}

/// Reads a path that continues `path`, with its braces expanded. Each result comes with the name
/// that a `use` would give it.
fn take_paths(code: &mut &str, mut path: Names, found: &mut Vec<(String, Names)>) {
    loop {
        if take_sign(code, "{") {
            while !take_sign(code, "}") {
                take_paths(code, path.clone(), found);
                // Braces in a string or a macro may hold anything.
                if !take_sign(code, ",") && !code.trim_start().starts_with('}') {
                    break;
                }
            }
            return;
        }
        match take_name(code) {
            "" => {
                take_sign(code, "*");
                break;
            }
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name.to_owned()),
        }
        if !take_sign(code, "::") {
            break;
        }
    }
    let alias = take_sign(code, "as ").then(|| take_name(code).to_owned());
    found.push((alias.or(path.last().cloned()).unwrap_or_default(), path));
}

/// The paths in the code of `module` that start with `sign`, which is `use ` or a path's first name.
fn paths(code: &str, module: &[String], sign: &str) -> Vec<(String, Names)> {
    let mut found = Vec::new();
    for (start, _) in code.match_indices(sign) {
        let is_inside_path =
            code[..start].ends_with(|c: char| c.is_alphanumeric() || "_:".contains(c));
        if !is_inside_path {
            let mut rest = code[start..].trim_start_matches("use ");
            take_paths(&mut rest, module.to_vec(), &mut found);
        }
    }
    found
}

/// Follows a path through the `use` lines of the modules on its way, to where the item is defined.
fn definition(mut path: Names, modules: &BTreeMap<Names, String>) -> Names {
    let depth = (0..=path.len()).rfind(|&depth| modules.contains_key(&path[..depth])).unwrap();
    path.truncate(depth + 1);
    let Some(item) = path.get(depth) else { return path };
    let module = &path[..depth];
    let uses = paths(&modules[module], module, "use ");
    match uses.into_iter().find(|(name, source)| name == item && *source != path) {
        Some((_, source)) => definition(source, modules),
        None => path,
    }
}

/// A module and its own submodules may use each other, so only imports between siblings count.
fn imports(modules: &BTreeMap<Names, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, code) in modules {
        for (_, path) in [paths(code, module, "crate::"), paths(code, module, "super::")].concat() {
            let path = definition(path, modules);
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), path.get(..=shared)) {
                imports.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    imports
}

/// A shortest circle of imports that leads from `start` back to it, by breadth-first search.
fn circle_through(start: &Names, imports: &Imports) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut waiting = VecDeque::from([(start, start.join("::"))]);
    while let Some((module, route)) = waiting.pop_front() {
        for imported in imports.get(module).into_iter().flatten() {
            let route = format!("{route} → {}", imported.join("::"));
            if imported == start {
                return Some(route);
            }
            if seen.insert(imported) {
                waiting.push_back((imported, route));
            }
        }
    }
    None
}

fn circles(imports: &Imports) -> Vec<String> {
    imports.keys().filter_map(|module| circle_through(module, imports)).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut found = Vec::new();
    for name in libraries() {
        let imports = imports(&modules(&crate_folder(&name).join("src"), &[]));
        assert!(!imports.is_empty(), "no imports were found in {name}");
        found.extend(circles(&imports).iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "these modules import each other:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_seen_through_braces_and_reexports() {
    let sources = [
        ("", "pub use a::{A as First, deep::*};\nuse crate::b::B;"),
        ("a", "use crate::{c::{self, C}, B};"),
        ("b", "fn f() -> super::First {}"),
        ("c", r#"use std::fmt; const HELP: &str = "use {name:?}";"#),
    ];
    let module = |name: &str| name.split_terminator("::").map(str::to_owned).collect();
    let modules = sources.iter().map(|&(name, code)| (module(name), code.to_owned())).collect();
    assert_eq!(circles(&imports(&modules)), ["a → b → a", "b → a → b"]);
}

#[test]
fn verify_and_analysis_do_not_depend_on_the_generator() {
    for name in ["verify", "analysis"] {
        let manifest = fs::read_to_string(crate_folder(name).join("Cargo.toml")).unwrap();
        assert!(!manifest.contains("tcsat-generator"), "{name} depends on the generator");
    }
}

/// Every crate that has a library.
fn libraries() -> Vec<String> {
    let entries = fs::read_dir(crate_folder("")).unwrap().map(Result::unwrap);
    let crates = entries.filter(|entry| entry.path().join("src/lib.rs").is_file());
    crates.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// All the text in the files below `folder`.
fn text_below(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: PathBuf| {
        if path.is_dir() { text_below(&path) } else { fs::read_to_string(path).unwrap_or_default() }
    };
    paths.map(text).collect()
}

/// A library without tests is not built again for them. Cargo would not say that it has gained one.
#[test]
fn no_manifest_turns_off_tests_that_exist() {
    for name in libraries() {
        let manifest = fs::read_to_string(crate_folder(&name).join("Cargo.toml")).unwrap();
        let lines = manifest.lines().skip_while(|&line| line != "[lib]");
        let settings: Vec<&str> = lines.take_while(|line| !line.is_empty()).collect();
        let source = text_below(&crate_folder(&name).join("src"));
        let kinds = [
            ("test = false", "#[test]"),
            ("doctest = false", "/// ```\n"),
            ("doctest = false", "//! ```\n"),
        ];
        for (setting, sign) in kinds {
            let is_hidden = settings.contains(&setting) && source.contains(sign);
            assert!(!is_hidden, "{name}/Cargo.toml must lose `{setting}`");
        }
    }
}
