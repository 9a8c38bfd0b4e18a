pub mod brute;
pub mod command;
pub mod grouped;
pub mod random;
pub mod spec;

use std::io::Write;
use std::path::{Path, PathBuf};

use tcsat_formats::Source;
use tcsat_generator::SolverKind;
use tcsat_model::{Model, Test};

pub fn parse(text: &str) -> Model {
    tcsat_formats::parse_model(&Source::new("model.tcsat", text))
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn cells(test: &Test) -> spec::Cells {
    test.cells.iter().map(|cell| cell.map(|value| value.index())).collect()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn example(name: &str) -> String {
    repository().join("examples").join(name).display().to_string()
}

/// The public benchmark models beside the checkout. CI must have them.
pub fn shared() -> Option<PathBuf> {
    let folder = repository().join("../shared");
    if folder.join("models").is_dir() {
        return Some(folder);
    }
    skip("../shared");
    None
}

/// Whether a program that the test needs is installed. CI must have it.
pub fn has_program(program: &str) -> bool {
    let is_there = std::process::Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        skip(program);
    }
    is_there
}

/// The same for a module of Python.
pub fn has_python_module(module: &str) -> bool {
    let import =
        std::process::Command::new("python3").args(["-c", &format!("import {module}")]).output();
    let is_there = import.is_ok_and(|output| output.status.success());
    if !is_there {
        skip(module);
    }
    is_there
}

pub fn skip(missing: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {missing}");
    // Written directly, because the test runner hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr().lock(), "skipped {test}: there is no {missing}").unwrap();
}

/// Those of this build.
pub fn back_ends() -> Vec<SolverKind> {
    [SolverKind::BatSat, SolverKind::Varisat, SolverKind::Z3]
        .into_iter()
        .filter(|kind| kind.is_available())
        .collect()
}
