//! The models of a benchmark.

use std::path::{Path, PathBuf};

use tcsat_formats::{ModelFormat, ReadError, read_named_columns};
use tcsat_host::{find_models, read_file};

/// One model at one strength.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub name: String,
    pub path: PathBuf,
    /// The strength to use in place of the model's own.
    pub strength: Option<usize>,
    /// The size of the smallest known suite.
    pub reference: Option<usize>,
}

impl Case {
    fn new(path: PathBuf, name: &Path) -> Self {
        Self { name: name.display().to_string(), path, strength: None, reference: None }
    }
}

/// Reads a folder, a model, or a table with the columns `model`, `strength` and `reference`. A
/// table's paths start from its own folder. Any `strengths` take the place of the table's.
pub fn read_set(set: &Path, strengths: &[usize]) -> Result<Vec<Case>, ReadError> {
    let cases = if set.is_dir() {
        let case = |path: PathBuf| Case::new(path.clone(), path.strip_prefix(set).unwrap_or(&path));
        find_models(set, |_| false)?.models.into_iter().map(case).collect()
    } else if ModelFormat::for_path(set) == Some(ModelFormat::Csv) {
        read_table(set)?
    } else {
        vec![Case::new(set.to_owned(), set.file_name().unwrap_or_default().as_ref())]
    };
    if strengths.is_empty() {
        return Ok(cases);
    }
    let mut chosen: Vec<Case> = Vec::new();
    for case in &cases {
        for &strength in strengths {
            let is_same =
                |other: &Case| other.path == case.path && other.strength == Some(strength);
            if !chosen.iter().any(is_same) {
                let listed = cases.iter().find(|listed| is_same(listed));
                let reference = listed.and_then(|listed| listed.reference);
                chosen.push(Case { strength: Some(strength), reference, ..case.clone() });
            }
        }
    }
    Ok(chosen)
}

fn read_table(set: &Path) -> Result<Vec<Case>, ReadError> {
    let source = read_file(set)?.source(None)?;
    let folder = set.parent().unwrap_or(Path::new(""));
    let rows = read_named_columns(&source, ["model", "strength", "reference"])?;
    let case = |(line, [model, strength, reference]): &(usize, [String; 3])| {
        let number = |text: &str| match text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number >= 1.0 => Ok(Some(number as usize)),
            _ if text.is_empty() => Ok(None),
            _ => Err(source.line_error(*line, format!("`{text}` is not a whole number above 0"))),
        };
        // The file's name will do, unless models of different folders share it.
        let short = Path::new(model).file_name().unwrap_or_default();
        let is_shared = rows
            .iter()
            .any(|(_, [other, ..])| other != model && Path::new(other).file_name() == Some(short));
        let name = if is_shared { Path::new(model) } else { short.as_ref() };
        Ok(Case {
            strength: number(strength)?,
            reference: number(reference)?,
            ..Case::new(folder.join(model), name)
        })
    };
    rows.iter().map(case).collect()
}
