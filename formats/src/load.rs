//! Choosing a model's format and reading it.

use std::path::{Path, PathBuf};

use tcsat_model::{Model, ModelError, RuleId};

use crate::suite::SuiteFile;
use crate::tomato::Selection;
use crate::{
    ReadError, Source, TextEncoding, acts, casa, columns, ctwedge, dimacs, features, json, pict,
    tcsat, tomato, xml,
};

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

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Otherwise the extension and the content choose one.
    pub format: Option<ModelFormat>,
    /// What PICT's sub-models require depends on the overall strength.
    pub strength: Option<usize>,
    /// Sheets of a workbook that hold no part of the model.
    pub ignored_sheets: Vec<String>,
    /// Of a file that is not UTF-8.
    pub encoding: Option<TextEncoding>,
    /// In a table of values, counted from 1. Otherwise it is the first row with two cells or more.
    pub header_row: Option<usize>,
    pub selection: Selection,
}

/// A model, with the text that its rules' origins point into.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub model: Model,
    pub source: Source,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
    /// Tests that the file itself says to keep.
    pub tests: Option<SuiteFile>,
    pub warnings: Vec<String>,
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl ModelFormat {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(_, name, _)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|(_, own, _)| *own == name).map(|&(format, ..)| format)
    }

    /// `None` where the extension is unknown, or shared by several formats.
    pub fn for_path(path: &Path) -> Option<Self> {
        let extension = extension(path);
        FORMATS
            .iter()
            .find(|(.., own)| own.contains(&extension.as_str()))
            .map(|&(format, ..)| format)
    }

    fn by_content(path: &Path, source: &Source) -> Result<Self, ReadError> {
        let extension = extension(path);
        let help =
            format!("name one with `--from`: {}", Self::names().collect::<Vec<_>>().join(", "));
        if extension == "model"
            && source.text().trim_start().starts_with(|c: char| c.is_ascii_digit())
            && !source.text().contains(':')
        {
            return Ok(Self::Casa);
        }
        if !["txt", "xml", "model", ""].contains(&extension.as_str()) {
            return Err(source
                .file_error(format!("`.{extension}` is not a known model format"))
                .help(help));
        }
        if extension == "xml" || source.text().trim_start().starts_with('<') {
            let document = xml::parse(source)?;
            let root = document.root_element();
            let unread = |what: &str| {
                let error = source
                    .file_error(format!("this is {what}, which tcsat does not read as a model"));
                Err(error.help("tcsat reads the XML of ACTS and of FeatureIDE's feature models"))
            };
            return match root.tag_name().name() {
                "System" if xml::elements(root).any(|own| own.has_tag_name("Function")) => {
                    unread("a Tcases input definition")
                }
                "feature_model" => unread("SXFM, the format of SPLOT"),
                "configuration" => unread("a FeatureIDE configuration"),
                "System" => Ok(Self::ActsXml),
                "featureModel" | "extendedFeatureModel" => Ok(Self::FeatureIde),
                root => Err(source
                    .file_error(format!("XML with the root `{root}` is not a known model format"))
                    .help(help)),
            };
        }
        let ends_a_pict_rule = |(line, _): (&str, _)| line.ends_with(';') && !line.starts_with('#');
        let could_be_pict = !extension.is_empty() || source.lines().any(ends_a_pict_rule);
        Ok(match () {
            () if acts::recognises(source) => Self::Acts,
            () if ctwedge::recognises(source) => Self::CtWedge,
            () if could_be_pict && !tcsat::recognises(source) => Self::Pict,
            () => Self::Tcsat,
        })
    }
}

/// Reads and validates a model.
pub fn read_model(path: &Path, options: &ReadOptions) -> Result<ModelFile, ReadError> {
    // PICT's users name their files `.model` too.
    let format = options
        .format
        .or_else(|| ModelFormat::for_path(path).filter(|_| extension(path) != "model"));
    let mut file = if format == Some(ModelFormat::Workbook) {
        columns::read_workbook(path, options)?
    } else {
        let source = Source::read(path, options.encoding)?;
        match format.map_or_else(|| ModelFormat::by_content(path, &source), Ok)? {
            ModelFormat::Casa => read_casa(path, &source, options)?,
            format => parse(source, format, options)?,
        }
    };
    file.paths.insert(0, path.to_owned());
    validate(&file.model, &file.source)?;
    Ok(file)
}

/// Whether the file is a model beyond doubt. A table could as well be a suite.
pub fn holds_model(path: &Path) -> bool {
    match ModelFormat::for_path(path) {
        Some(ModelFormat::Csv) => false,
        Some(ModelFormat::Workbook) => columns::is_model_workbook(path),
        Some(ModelFormat::Json) | None => read_model(path, &ReadOptions::default()).is_ok(),
        Some(_) => true,
    }
}

/// Reads and validates a model in a format that is one text. A CASA model gets no rules.
pub fn parse_model_as(
    source: Source,
    format: ModelFormat,
    options: &ReadOptions,
) -> Result<ModelFile, ReadError> {
    let file = parse(source, format, options)?;
    validate(&file.model, &file.source)?;
    Ok(file)
}

fn parse(
    source: Source,
    format: ModelFormat,
    options: &ReadOptions,
) -> Result<ModelFile, ReadError> {
    if format != ModelFormat::Tomato && options.selection != Selection::default() {
        return Err(
            source.file_error("only a Testomaton model has functions, labels and choice names")
        );
    }
    let (mut tests, mut warnings) = (None, Vec::new());
    let model = match format {
        ModelFormat::Tcsat => tcsat::parse_unchecked(&source)?,
        ModelFormat::Json => json::parse(&source)?,
        ModelFormat::Csv => columns::parse_delimited(&source, options.header_row)?,
        ModelFormat::Workbook => return Err(source.file_error("a workbook is not text")),
        ModelFormat::Pict => {
            let syntax = pict::Syntax { order: options.strength, ..pict::Syntax::default() };
            let read = pict::parse(&source, &syntax).map_err(|fault| fault.error)?;
            warnings = read.warnings;
            read.model
        }
        ModelFormat::Tomato => tomato::parse(&source, &options.selection, &mut warnings)?,
        ModelFormat::Acts => acts::parse(&source, &mut tests)?,
        ModelFormat::ActsXml => acts::parse_xml(&source, &mut tests)?,
        ModelFormat::CtWedge => ctwedge::parse(&source)?,
        ModelFormat::Casa => casa::parse_parameters(&source)?,
        ModelFormat::Dimacs => dimacs::parse(&source)?,
        ModelFormat::FeatureIde => features::parse_featureide(&source)?,
        ModelFormat::Uvl => features::parse_uvl(&source)?,
    };
    Ok(ModelFile { tests, warnings, ..ModelFile::new(model, source) })
}

/// Published sets give `X_2way.model` and `X_3way.model` one `X.constraints`.
fn casa_rules_path(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let family = stem.strip_suffix("way").and_then(|rest| {
        rest.trim_end_matches('-')
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['_', '-'])
    });
    let shared = family.map(|family| path.with_file_name(format!("{family}.constraints")));
    let own = path.with_extension("constraints");
    shared.filter(|shared| !own.exists() && shared.exists()).unwrap_or(own)
}

fn read_casa(path: &Path, sizes: &Source, options: &ReadOptions) -> Result<ModelFile, ReadError> {
    let model = casa::parse_parameters(sizes)?;
    let rules_path = casa_rules_path(path);
    let help = "a CASA model needs this file beside it; where there are no rules, it holds `0`";
    let source =
        Source::read(&rules_path, options.encoding).map_err(|error| error.or_help(help))?;
    Ok(ModelFile {
        paths: vec![rules_path],
        ..ModelFile::new(casa::add_rules(model, &source)?, source)
    })
}

impl ModelFile {
    pub fn new(model: Model, source: Source) -> Self {
        Self { model, source, paths: Vec::new(), tests: None, warnings: Vec::new() }
    }

    /// An error that underlines a rule, where there is one to blame.
    pub fn error(&self, rule: Option<RuleId>, message: impl Into<String>) -> ReadError {
        blame(&self.model, &self.source, rule, message.into())
    }
}

fn blame(model: &Model, source: &Source, rule: Option<RuleId>, message: String) -> ReadError {
    match rule {
        Some(rule) => source.error(model.rule(rule).origin.span.clone(), message),
        None => source.file_error(message),
    }
}

pub(crate) fn validate(model: &Model, source: &Source) -> Result<(), ReadError> {
    let Err(fault) = model.validate() else { return Ok(()) };
    let error = blame(model, source, fault.rule(), fault.to_string());
    Err(match fault {
        ModelError::Malformed(_) => error,
        ModelError::NoParameters => error.help("declare one, such as `Size: S, M, L`"),
        ModelError::SkipCircle { .. } => {
            error.help("write one of these conditions on parameters outside the circle")
        }
        ModelError::EmptyValueSkipped { name, .. } => {
            error.help(format!("give the empty value of `{name}` a name, such as `empty`"))
        }
        ModelError::ArithmeticOnSkipped { name, .. } => error.help(format!(
            "say what holds in each case: `if skipped({name}) then … else …`, \
             or begin with `not skipped({name}) ->`"
        )),
        ModelError::NegatedSkipped { name, .. } => error.help(format!(
            "begin with `skipped({name}) or` to skip there too, or with `not skipped({name}) and` not to"
        )),
    })
}
