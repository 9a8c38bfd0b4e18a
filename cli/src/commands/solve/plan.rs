//! Which models a batch has, and which file each one's suite goes to.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use tcsat_api::ReadError;
use tcsat_api::wording::counted;
use tcsat_host::{find_models, is_previous};

use crate::console;

pub struct Item {
    pub model: PathBuf,
    /// This path is relative to the output folder.
    pub suite: PathBuf,
}

pub fn items(named: &[PathBuf], folder: &Path, extension: &str) -> Result<Vec<Item>, ReadError> {
    let output = folder.canonicalize().ok();
    let is_output =
        |path: &Path| output.is_some() && path.is_dir() && path.canonicalize().ok() == output;
    // Each model, with its path below what was named.
    let mut models = Vec::new();
    let mut others = Vec::new();
    for path in named {
        if !path.is_dir() {
            models.push((path.clone(), PathBuf::from(path.file_name().unwrap_or_default())));
            continue;
        }
        let contents = find_models(path, is_output)?;
        others.extend(contents.others);
        for model in contents.models {
            let inner = model.strip_prefix(path).unwrap_or(&model).to_owned();
            // An earlier batch may have written or kept suites among its models.
            let is_suite =
                is_output(path) && (record_path(folder, &inner).exists() || is_previous(&inner));
            if !is_suite {
                models.push((model, inner));
            }
        }
    }
    let mut seen = HashSet::new();
    models.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    if let Some(first) = others.first() {
        let count = counted(others.len(), "file");
        console::note(&[format!(
            "note: left out {count}, such as {}; name one to solve it as a model",
            first.display()
        )]);
    }
    if models.is_empty() {
        return Err(ReadError::new("there is no model to solve"));
    }
    suite_names(models, extension)
}

/// Where a batch notes what it knows of a suite.
pub fn record_path(folder: &Path, suite: &Path) -> PathBuf {
    folder.join(".tcsat").join(with_suffix(suite, "json"))
}

fn with_suffix(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// Names each suite by the shortest of these that no other model has:
/// the stem, the file's name, its whole path.
fn suite_names(models: Vec<(PathBuf, PathBuf)>, extension: &str) -> Result<Vec<Item>, ReadError> {
    let candidates = |(path, inner): &(PathBuf, PathBuf)| {
        let whole: PathBuf =
            path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        [
            inner.with_extension(extension),
            with_suffix(inner, extension),
            with_suffix(&whole, extension),
        ]
    };
    // Some file systems ignore letter case.
    let key = |name: &PathBuf| name.to_string_lossy().to_lowercase();
    let mut claims: HashMap<String, usize> = HashMap::new();
    for model in &models {
        let names: HashSet<String> = candidates(model).iter().map(key).collect();
        for name in names {
            *claims.entry(name).or_default() += 1;
        }
    }
    let item = |model: (PathBuf, PathBuf)| {
        let unclaimed = candidates(&model).into_iter().find(|name| claims[&key(name)] == 1);
        let (model, _) = model;
        let Some(suite) = unclaimed else {
            let message =
                format!("the suite of {} would have the name of another", model.display());
            return Err(
                ReadError::new(message).help("name a folder above both models, or rename one")
            );
        };
        Ok(Item { model, suite })
    };
    models.into_iter().map(item).collect()
}
