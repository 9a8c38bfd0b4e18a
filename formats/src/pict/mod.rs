//! PICT models: parameters, then sub-models, then constraints.

mod constraints;
mod letter_case;
mod orders;
mod parameters;
mod wording;

use tcsat_model::{Model, ParamId};

pub(crate) use self::constraints::{c_number, is_numeric};
pub(crate) use self::letter_case::add_caveats;
pub(crate) use self::parameters::split_weight;
use crate::names::{self, NameIndex};
use crate::quota::Quota;
use crate::{ReadError, Source};

/// What PICT's flags say about a model's text.
#[derive(Clone, Debug)]
pub struct Syntax {
    pub value_separator: char,
    pub alias_separator: char,
    pub negative_prefix: char,
    pub case_sensitive: bool,
    /// `usize::MAX` is the highest that the model allows.
    pub order: Option<usize>,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            value_separator: ',',
            alias_separator: '|',
            negative_prefix: '~',
            case_sensitive: false,
            order: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct PictModel {
    pub model: Model,
    /// The parameters whose names begin with `$`.
    pub results: Vec<ParamId>,
    /// The members of each sub-model, with its order.
    pub sub_models: Vec<(Vec<ParamId>, usize)>,
    pub warnings: Vec<String>,
}

/// PICT has one exit status for a fault in the constraints, and another for any other.
#[derive(Clone, Debug)]
pub struct PictError {
    pub is_in_constraints: bool,
    pub error: ReadError,
}

struct Reader<'a> {
    source: &'a Source,
    syntax: &'a Syntax,
    read: PictModel,
    /// The parameters, by their folded names.
    params: NameIndex<ParamId>,
    /// For each parameter, the order that it states.
    orders: Vec<Option<usize>>,
    quota: Quota,
}

/// Whether the constraints begin here. Unlike PICT, this knows one that starts with `NOT`.
fn begins_constraints(line: &str) -> bool {
    let rest = line.to_uppercase();
    let is_parameter = rest.split_once(':').is_some_and(|(name, _)| {
        !name.contains('"') && !name.contains('[') && !rest.ends_with(';')
    });
    if rest.starts_with("IF ") && rest.ends_with(';') && !rest.contains(':') {
        return true;
    }
    let mut has_keyword = false;
    let mut rest = &rest[..];
    while let Some(after) = ["IF", "NOT", "("].iter().find_map(|word| rest.strip_prefix(word)) {
        rest = after.trim_start();
        has_keyword = true;
    }
    let starts_term = rest.starts_with("ISNEGATIVE") || rest.starts_with("ISPOSITIVE");
    let starts_term =
        (starts_term && rest.contains('(')) || (rest.starts_with('[') && rest.contains(']'));
    !is_parameter && (starts_term || (has_keyword && rest.is_empty()))
}

/// Whether PICT itself would take this line for the first constraint, parameter or not.
pub(crate) fn looks_like_constraint(line: &str) -> bool {
    let line = line.trim().to_uppercase();
    let holds = |first: &str, then: char| {
        line.split_once(first).is_some_and(|(_, rest)| rest.contains(then))
    };
    let has_test = holds("ISNEGATIVE", '(') || holds("ISPOSITIVE", '(');
    (line.starts_with("IF") && has_test)
        || ((line.starts_with("IF") || line.starts_with(['[', '('])) && holds("[", ']'))
}

pub fn parse(source: &Source, syntax: &Syntax) -> Result<PictModel, PictError> {
    let mut reader = Reader {
        source,
        syntax,
        read: PictModel::default(),
        params: NameIndex::default(),
        orders: Vec::new(),
        quota: Quota::default(),
    };
    let lines = source.lines().filter(|(line, _)| !line.starts_with('#'));
    let start = lines
        .clone()
        .find(|(line, _)| begins_constraints(line))
        .map_or(source.text().len(), |(_, span)| span.start);
    let declarations = lines.take_while(|(_, span)| span.start < start).map(|(line, _)| line);
    reader
        .declarations(declarations)
        .map_err(|error| PictError { is_in_constraints: false, error })?;
    reader
        .refuse_late_parameter(start)
        .and_then(|()| reader.constraints(start))
        .map_err(|error| PictError { is_in_constraints: true, error })?;
    Ok(reader.read)
}

impl Reader<'_> {
    fn declarations<'l>(&mut self, lines: impl Iterator<Item = &'l str>) -> Result<(), ReadError> {
        for line in lines {
            if line.starts_with('{') && line.contains('}') {
                self.sub_model(line)?;
            } else {
                self.parameter(line)?;
            }
        }
        self.set_orders()
    }

    /// A parameter among the constraints would otherwise be reported as unknown, by one that uses it.
    fn refuse_late_parameter(&self, start: usize) -> Result<(), ReadError> {
        let mut is_between_constraints = false;
        for (line, span) in
            self.source.lines().filter(|(line, span)| span.start >= start && !line.starts_with('#'))
        {
            if let Some((name, _)) = line.split_once(':')
                && is_between_constraints
                && !name.contains(['[', '"', '('])
            {
                let message =
                    format!("the parameter `{}` must come before the constraints", name.trim());
                return Err(self.source.error(span, message).help("move this line up"));
            }
            is_between_constraints = line.ends_with(';');
        }
        Ok(())
    }

    fn folded(&self, text: &str) -> String {
        if self.syntax.case_sensitive { text.to_owned() } else { text.to_uppercase() }
    }

    fn find(&self, name: &str) -> Option<ParamId> {
        self.params.exact(&self.folded(name))
    }

    /// PICT drops what names an unknown parameter, and so prints a suite that ignores it.
    fn param(&self, name: &str, span: crate::source::Span) -> Result<ParamId, ReadError> {
        self.find(name).ok_or_else(|| {
            let known = self.read.model.parameters.iter().map(|parameter| parameter.name.as_str());
            self.source
                .error(span, format!("unknown parameter `{name}`"))
                .help(names::help_with(name, known))
        })
    }
}
