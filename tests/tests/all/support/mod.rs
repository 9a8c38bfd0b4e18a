//! What the tests need of the command, the repository and the machine.

pub mod command;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use tcsat_test_support::{brute, cells, parse, random, spec};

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
