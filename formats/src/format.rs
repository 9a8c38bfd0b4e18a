//! The formats of models, by name and by extension.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFormat {
    Tcsat,
    Json,
    Workbook,
    Csv,
    Pict,
    Tomato,
    Acts,
    ActsXml,
    CtWedge,
    Casa,
    Dimacs,
    FeatureIde,
    Uvl,
}

/// Each format with its name and the extensions that only it has.
const FORMATS: [(ModelFormat, &str, &[&str]); 13] = [
    (ModelFormat::Tcsat, "tcsat", &["tcsat"]),
    (ModelFormat::Json, "json", &["json"]),
    (ModelFormat::Workbook, "xlsx", &["xlsx", "xlsm"]),
    (ModelFormat::Csv, "csv", &["csv", "tsv"]),
    (ModelFormat::Pict, "pict", &["pict"]),
    (ModelFormat::Tomato, "tomato", &["yaml", "yml"]),
    (ModelFormat::Acts, "acts", &["acts"]),
    (ModelFormat::ActsXml, "acts-xml", &[]),
    (ModelFormat::CtWedge, "ctwedge", &["ctw"]),
    (ModelFormat::Casa, "casa", &["model", "citmodel"]),
    (ModelFormat::Dimacs, "dimacs", &["dimacs", "cnf"]),
    (ModelFormat::FeatureIde, "featureide", &[]),
    (ModelFormat::Uvl, "uvl", &["uvl"]),
];

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl ModelFormat {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(_, name, _)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|(_, known, _)| *known == name).map(|&(format, ..)| format)
    }

    /// `None` where the extension is unknown, or shared by several formats.
    pub fn for_path(path: &Path) -> Option<Self> {
        let extension = extension(path);
        FORMATS
            .iter()
            .find(|(.., extensions)| extensions.contains(&extension.as_str()))
            .map(|&(format, ..)| format)
    }
}
