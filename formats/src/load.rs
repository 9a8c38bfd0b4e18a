//! Choosing a model's format and reading it.

use std::path::{Path, PathBuf};

use tcsat_syntax::parse::validate;

use crate::format::extension;
use crate::source::read_bytes;
use crate::table::workbook;
use crate::tomato::Selection;
use crate::{
    ModelFile, ModelFormat, ReadError, ReadOptions, Source, TextEncoding, acts, casa, columns,
    ctwedge, dimacs, features, json, pict, tomato, xml,
};

impl ModelFormat {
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
            () if extension.is_empty() && source.text().trim_start().starts_with('{') => Self::Json,
            () if extension.is_empty()
                && source.lines().any(|(line, _)| line.starts_with("p cnf ")) =>
            {
                Self::Dimacs
            }
            () if acts::recognises(source) => Self::Acts,
            () if ctwedge::recognises(source) => Self::CtWedge,
            () if could_be_pict && !tcsat_syntax::parse::recognises(source) => Self::Pict,
            () => Self::Tcsat,
        })
    }
}

/// Reads and validates a model.
pub fn read_model(path: &Path, options: &ReadOptions) -> Result<ModelFile, ReadError> {
    model_of_bytes(path, read_bytes(path)?, options)
}

/// The same for bytes at hand. `path` names them, and its extension may choose the format. Only a
/// CASA model reads a file: its rules, beside that path.
pub fn model_of_bytes(
    path: &Path,
    bytes: Vec<u8>,
    options: &ReadOptions,
) -> Result<ModelFile, ReadError> {
    // PICT's users name their files `.model` too.
    let format = options
        .format
        .or_else(|| ModelFormat::for_path(path).filter(|_| extension(path) != "model"));
    let is_workbook = format.map_or_else(
        || workbook::is_workbook(path, &bytes),
        |format| format == ModelFormat::Workbook,
    );
    let mut file = if is_workbook {
        columns::parse_workbook(path, workbook::parse(path, bytes)?, options)?
    } else {
        let source = Source::decode(path.display().to_string(), &bytes, options.encoding)?;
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
    read_bytes(path).is_ok_and(|bytes| is_model(path, &bytes, None))
}

/// The same for bytes at hand, which `path` names.
pub fn is_model(path: &Path, bytes: &[u8], encoding: Option<TextEncoding>) -> bool {
    let is_readable = || {
        let options = ReadOptions { encoding, ..ReadOptions::default() };
        model_of_bytes(path, bytes.to_vec(), &options).is_ok()
    };
    // A model with an error in it is still no table.
    let has_sections = || {
        Source::decode(String::new(), bytes, encoding)
            .is_ok_and(|source| source.lines().any(|(line, _)| line == "[rules]"))
    };
    match ModelFormat::for_path(path) {
        _ if workbook::is_workbook(path, bytes) => columns::is_model_workbook(path, bytes),
        Some(ModelFormat::Csv) => false,
        Some(ModelFormat::Json) => is_readable(),
        None => is_readable() || has_sections(),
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
        ModelFormat::Tcsat => {
            warnings = crate::slips::near_comment_warnings(&source);
            tcsat_syntax::parse::parse_model(&source)?
        }
        ModelFormat::Json => json::parse(&source)?,
        ModelFormat::Csv => columns::parse_text(&source, &options.table)?,
        ModelFormat::Workbook => return Err(source.file_error("a workbook is not text")),
        ModelFormat::Pict => {
            let syntax = pict::Syntax { order: options.strength, ..pict::Syntax::default() };
            let read = pict::parse(&source, &syntax).map_err(|fault| fault.error)?;
            warnings = read.warnings;
            read.model
        }
        ModelFormat::Tomato => tomato::parse(&source, &options.selection, &mut warnings)?,
        ModelFormat::Acts => acts::parse(&source, &mut tests, &mut warnings)?,
        ModelFormat::ActsXml => acts::parse_xml(&source, &mut tests)?,
        ModelFormat::CtWedge => ctwedge::parse(&source)?,
        ModelFormat::Casa => casa::parse_parameters(&source)?,
        ModelFormat::Dimacs => dimacs::parse(&source)?,
        ModelFormat::FeatureIde => features::parse_featureide(&source)?,
        ModelFormat::Uvl => features::parse_uvl(&source)?,
    };
    Ok(ModelFile { tests, warnings, ..ModelFile::new(model, source, format) })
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
        ..ModelFile::new(casa::add_rules(model, &source)?, source, ModelFormat::Casa)
    })
}
