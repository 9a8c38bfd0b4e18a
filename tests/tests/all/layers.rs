//! Crates and modules import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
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

/// The paths in the code that start with `crate` or `super`, with one level of braces expanded.
fn paths(code: &str, module: &[String]) -> Vec<Names> {
    let mut found = Vec::new();
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        let rest = &code[start..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap();
        let members = match rest[end..].strip_prefix('{') {
            Some(list) => &list[..list.find('}').unwrap()],
            None => "",
        };
        for member in members.split(',') {
            let mut path = module.to_vec();
            for name in format!("{}{}", &rest[..end], member.trim()).split("::") {
                match name {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    name => path.push(name.to_owned()),
                }
            }
            found.push(path);
        }
    }
    found
}

/// The submodule that `code` takes this name from, in a line such as `pub use self::read::SuiteFile`.
fn origin<'c>(code: &'c str, name: &str) -> Option<&'c str> {
    let starts = code.match_indices("use ").map(|(start, _)| start + "use ".len());
    starts.filter_map(|start| code[start..].split(';').next()).find_map(|path| {
        let (submodule, items) = path.trim_start_matches("self::").split_once("::")?;
        let mut names = items.split(|c: char| !c.is_alphanumeric() && c != '_');
        (code.contains(&format!("mod {submodule};")) && names.any(|item| item == name))
            .then_some(submodule)
    })
}

/// The path with the submodules that its re-exports leave out.
fn resolved(mut path: Names, modules: &BTreeMap<Names, String>) -> Names {
    while let Some(depth) = (0..path.len()).find(|&depth| !modules.contains_key(&path[..=depth])) {
        match origin(&modules[&path[..depth]], &path[depth]) {
            Some(submodule) => path.insert(depth, submodule.to_owned()),
            None => break,
        }
    }
    path
}

/// A module and its own submodules may use each other, so only imports between siblings count.
fn imports(name: &str) -> Imports {
    let modules = modules(&crate_folder(name).join("src"), &[]);
    let mut imports = Imports::new();
    for (module, code) in &modules {
        for path in paths(code, module) {
            let path = resolved(path, &modules);
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), path.get(..=shared)) {
                imports.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    imports
}

/// The modules that are in a circle or import one. The others are peeled off, lowest first.
fn entangled(mut imports: Imports) -> Vec<Names> {
    loop {
        let remaining: Vec<Names> = imports.keys().cloned().collect();
        imports.retain(|_, imported| imported.iter().any(|module| remaining.contains(module)));
        if imports.len() == remaining.len() {
            return remaining;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let engine = ["verify", "generator", "analysis"];
    for name in engine.into_iter().chain(["syntax", "formats", "review", "assistant", "host"]) {
        let imports = imports(name);
        assert!(!imports.is_empty(), "no imports were found in {name}");
        let entangled = entangled(imports);
        assert!(entangled.is_empty(), "{name} has a circle among {entangled:?}");
    }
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
