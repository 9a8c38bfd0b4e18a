//! Choosing a model's format and reading it.

use std::path::{Path, PathBuf};

use tcsat_syntax::parse::validate;

use crate::format::extension;
use crate::table::workbook;
use crate::tomato::Selection;
use crate::{
    Input, ModelFile, ModelFormat, ReadError, ReadOptions, Remedy, Source, TextEncoding, acts,
    casa, columns, ctwedge, dimacs, features, json, phrase, pict, tomato, xml,
};

pub const CASA_RULES_HELP: &str =
    "a CASA model needs this file beside it; where there are no rules, it holds `0`";

impl ModelFormat {
    fn by_content(path: &Path, source: &Source) -> Result<Self, ReadError> {
        let extension = extension(path);
        let text = source.text().trim_start();
        let has_only_sizes = text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(':');
        if extension == "model" && has_only_sizes {
            return Ok(Self::Casa);
        }
        if !["txt", "xml", "model", ""].contains(&extension.as_str()) {
            return Err(unknown_format(source, &format!("`.{extension}`")));
        }
        if extension == "xml" || text.starts_with('<') {
            return Self::of_xml(source);
        }
        let lines = || source.lines().map(|(line, _)| line);
        let ends_a_pict_rule = |line: &str| line.ends_with(';') && !line.starts_with('#');
        let could_be_pict = !extension.is_empty() || lines().any(ends_a_pict_rule);
        if extension.is_empty() && text.starts_with('{') {
            Ok(Self::Json)
        } else if extension.is_empty() && lines().any(|line| line.starts_with("p cnf ")) {
            Ok(Self::Dimacs)
        } else if acts::recognises(source) {
            Ok(Self::Acts)
        } else if ctwedge::recognises(source) {
            Ok(Self::CtWedge)
        } else if could_be_pict && !tcsat_syntax::parse::recognises(source) {
            Ok(Self::Pict)
        } else {
            Ok(Self::Tcsat)
        }
    }

    fn of_xml(source: &Source) -> Result<Self, ReadError> {
        let document = xml::parse(source)?;
        let root = document.root_element();
        let has_functions = xml::elements(root).any(|child| child.has_tag_name("Function"));
        let what = match root.tag_name().name() {
            "System" if has_functions => "a Tcases input definition",
            "feature_model" => "SXFM, the format of SPLOT",
            "configuration" => "a FeatureIDE configuration",
            "System" => return Ok(Self::ActsXml),
            "featureModel" | "extendedFeatureModel" => return Ok(Self::FeatureIde),
            root => return Err(unknown_format(source, &format!("XML with the root `{root}`"))),
        };
        let error =
            source.file_error(format!("this is {what}, which tcsat does not read as a model"));
        Err(error.help("tcsat reads the XML of ACTS and of FeatureIDE's feature models"))
    }
}

fn unknown_format(source: &Source, what: &str) -> ReadError {
    let names: Vec<&str> = ModelFormat::names().collect();
    let error = source.file_error(format!("{what} is not a known model format"));
    error.advise(phrase!["name one with ", Remedy::SourceFormat, ": ", names.join(", ")])
}

/// The format that the options or the name of the file settle, whatever the file holds.
fn declared_format(path: &Path, options: &ReadOptions) -> Option<ModelFormat> {
    // PICT's users name their files `.model` too.
    options.format.or_else(|| ModelFormat::for_path(path).filter(|_| extension(path) != "model"))
}

/// Reads and validates a model in any format.
pub fn read_model(input: &Input, options: &ReadOptions) -> Result<ModelFile, ReadError> {
    let path = input.name.as_path();
    let bytes = input.bytes()?;
    let format = declared_format(path, options);
    let is_workbook = match format {
        Some(format) => format == ModelFormat::Workbook,
        None => workbook::is_workbook(path, bytes),
    };
    let mut file = if is_workbook {
        columns::parse_workbook(path, workbook::parse(path, bytes.to_vec())?, options)?
    } else {
        let source = input.source(options.encoding)?;
        match format.map_or_else(|| ModelFormat::by_content(path, &source), Ok)? {
            ModelFormat::Casa => read_casa(input, &source, options)?,
            format => parse(source, format, options)?,
        }
    };
    file.paths.insert(0, path.to_owned());
    validate(&file.model, &file.source)?;
    Ok(file)
}

/// Whether the input is a model beyond doubt. A table could as well be a suite.
pub fn is_model(input: &Input, encoding: Option<TextEncoding>) -> bool {
    let path = input.name.as_path();
    let Ok(bytes) = input.bytes() else { return false };
    let is_readable = || {
        let options = ReadOptions { encoding, ..ReadOptions::default() };
        read_model(input, &options).is_ok()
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
    let mut tests = None;
    let mut warnings = Vec::new();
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

/// The names under which the [rules](Input::rules) of a CASA model may lie, the likeliest first.
/// Any other input has none, and nor has a model whose first file is faulty.
pub fn casa_rules_names(input: &Input, options: &ReadOptions) -> Vec<PathBuf> {
    let path = input.name.as_path();
    let may_be_casa = match declared_format(path, options) {
        Some(format) => format == ModelFormat::Casa,
        None => extension(path) == "model",
    };
    let has_sizes = |source: Source| casa::parse_parameters(&source).is_ok();
    if !may_be_casa || !input.source(options.encoding).is_ok_and(has_sizes) {
        return Vec::new();
    }
    // Published sets give `X_2way.model` and `X_3way.model` one `X.constraints`.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let family = stem.strip_suffix("way").and_then(|rest| {
        rest.trim_end_matches('-')
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['_', '-'])
    });
    let mut names = vec![path.with_extension("constraints")];
    names.extend(family.map(|family| path.with_file_name(format!("{family}.constraints"))));
    names
}

fn read_casa(input: &Input, sizes: &Source, options: &ReadOptions) -> Result<ModelFile, ReadError> {
    let model = casa::parse_parameters(sizes)?;
    let Some(rules) = &input.rules else {
        let name = input.name.with_extension("constraints");
        return Err(ReadError::new(format!("{} is missing", name.display())).help(CASA_RULES_HELP));
    };
    let source = rules.source(options.encoding).map_err(|error| error.or_help(CASA_RULES_HELP))?;
    Ok(ModelFile {
        paths: vec![rules.name.clone()],
        ..ModelFile::new(casa::add_rules(model, &source)?, source, ModelFormat::Casa)
    })
}
