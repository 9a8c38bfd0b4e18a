pub mod brute;
pub mod command;
pub mod random;
pub mod spec;

use std::io::Write;
use std::path::{Path, PathBuf};

use tcsat_formats::Source;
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
    assert!(std::env::var_os("CI").is_none(), "CI needs ../shared");
    // Written directly, because the test runner hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr().lock(), "skipped {test}: there is no ../shared").unwrap();
    None
}
