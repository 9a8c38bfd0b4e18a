//! DIMACS CNF: each variable is a parameter with the values `false` and `true`, or else a helper.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Expr, Model, ParamId, Parameter, Rule, RuleKind, ValueId, limits};

use crate::quota::{self, Quota};
use crate::source::Span;
use crate::{ReadError, Source};

const HEADER_HELP: &str = "the clauses follow a line such as `p cnf 20 91`";

/// Kconfig exporters put one of these after a name. `nonbool` is followed by a default.
const KCONFIG_TYPES: [&str; 6] =
    ["bool", "choice_bool", "hidden_bool", "tristate", "hidden_tristate", "nonbool"];

/// What the comments say of the variables.
#[derive(Default)]
struct Remarks<'a> {
    names: FxHashMap<usize, &'a str>,
    marked_as_helpers: FxHashSet<usize>,
    /// The variables on `c ind` lines, each with its word.
    independent: FxHashMap<usize, &'a str>,
}

struct Header {
    variables: usize,
    clauses: usize,
    span: Span,
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    // SATLIB's files end with `%` and a stray `0`.
    let lines = source.lines().take_while(|(line, _)| *line != "%");
    let mut content = lines.clone().filter(|(line, _)| !line.starts_with('c'));
    let (line, span) =
        content.next().ok_or_else(|| source.file_error("no `p cnf` line").help(HEADER_HELP))?;
    let header = parse_header(source, line, span)?;
    let first_clause = content.clone().next().map_or(usize::MAX, |(_, span)| span.start);
    let mut remarks = Remarks::default();
    for (line, span) in lines {
        if let Some(comment) = line.strip_prefix('c') {
            remarks.read(comment.trim_start(), span.start < first_clause);
        }
    }

    let (model, ids) = remarks.variables(source, header.variables)?;
    let mut clauses = Clauses::default();
    for word in content.flat_map(|(line, _)| line.split_whitespace()) {
        clauses.add(source, word, &ids)?;
    }
    if let Some(unfinished) = clauses.span.clone() {
        clauses.finish(source, unfinished);
    }
    if clauses.rules.len() != header.clauses {
        let announced = header.clauses;
        let found = clauses.rules.len();
        let error =
            source.error(header.span, format!("{announced} clauses announced, {found} found"));
        return Err(error.help("if the file is whole, correct this number"));
    }
    Ok(Model { rules: clauses.rules, ..model })
}

fn parse_header(source: &Source, line: &str, span: Span) -> Result<Header, ReadError> {
    let counts = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => variables.parse().ok().zip(clauses.parse().ok()),
        _ => None,
    };
    let Some((variables, clauses)) = counts else {
        return Err(source.error(span, "expected `p cnf` and two numbers").help(HEADER_HELP));
    };
    let variables = quota::within(variables, limits::PARAMETERS, "parameters")
        .map_err(|message| source.error(span.clone(), message))?;
    Ok(Header { variables, clauses, span })
}

impl<'a> Remarks<'a> {
    fn read(&mut self, comment: &'a str, is_before_clauses: bool) {
        let (first, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        let list = if first == "p" {
            rest.strip_prefix("show ")
        } else {
            (first == "ind").then_some(rest)
        };
        if let Some(list) = list {
            let numbers =
                list.split_whitespace().map(|word| Some((word.parse::<usize>().ok()?, word)));
            // A comment with other words is prose.
            let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
            self.independent.extend(numbers.into_iter().filter(|&(variable, _)| variable > 0));
        } else if is_before_clauses && let Ok(variable) = first.trim_end_matches('$').parse() {
            if first.ends_with('$') {
                self.marked_as_helpers.insert(variable);
            }
            let name = match rest.split_whitespace().take(3).collect::<Vec<_>>()[..] {
                [] => return,
                [name, "nonbool", ..] => name,
                [name, kind] if KCONFIG_TYPES.contains(&kind) => name,
                _ => rest.trim(),
            };
            self.names.entry(variable).or_insert(name);
        }
    }

    /// A model without rules, and the ID in it of each variable.
    fn variables(&self, source: &Source, count: usize) -> Result<(Model, Vec<ParamId>), ReadError> {
        if let Some((_, word)) =
            self.independent.iter().filter(|(variable, _)| **variable > count).min()
        {
            let error = source.error_at(word, format!("there is no variable {word}"));
            return Err(error.help(format!("the header announces {count}")));
        }
        let is_parameter = |variable: &usize| {
            !self.marked_as_helpers.contains(variable)
                && (self.independent.is_empty() || self.independent.contains_key(variable))
        };
        let (shown, hidden): (Vec<usize>, Vec<usize>) = (1..=count).partition(is_parameter);
        let mut ids = vec![ParamId::default(); count];
        let mut used = FxHashSet::default();
        let mut parameters = Vec::new();
        for &variable in shown.iter().chain(&hidden) {
            let mut name =
                self.names.get(&variable).map_or(variable.to_string(), |&name| name.to_owned());
            // Columns must be told apart, even where the comments repeat a name.
            while !used.insert(name.clone()) {
                name = format!("{name} ({variable})");
            }
            ids[variable - 1] = ParamId::new(parameters.len());
            parameters.push(Parameter::new(name, ["false", "true"]));
        }
        let helpers = parameters.split_off(shown.len());
        Ok((Model { parameters, helpers, is_feature_model: true, ..Model::default() }, ids))
    }
}

#[derive(Default)]
struct Clauses {
    rules: Vec<Rule>,
    terms: Vec<Expr>,
    /// Where the clause that is being read lies so far.
    span: Option<Span>,
    quota: Quota,
}

impl Clauses {
    fn add(&mut self, source: &Source, word: &str, ids: &[ParamId]) -> Result<(), ReadError> {
        let variables = ids.len();
        let help = || format!("a literal is a variable from 1 to {variables}, or its negative");
        let literal =
            word.parse::<i64>().ok().filter(|literal| literal.unsigned_abs() <= variables as u64);
        let Some(literal) = literal else {
            return Err(source.error_at(word, format!("`{word}` is not a literal")).help(help()));
        };
        self.quota.add_nodes(1).map_err(|message| source.error_at(word, message))?;
        let here = source.span_of(word);
        let span = self.span.as_ref().map_or(here.start, |span| span.start)..here.end;
        if literal == 0 {
            self.finish(source, span);
        } else {
            let param = ids[literal.unsigned_abs() as usize - 1];
            self.terms.push(Expr::is(param, ValueId::new(usize::from(literal > 0))));
            self.span = Some(span);
        }
        Ok(())
    }

    fn finish(&mut self, source: &Source, span: Span) {
        let kind = RuleKind::Require(Expr::Any(std::mem::take(&mut self.terms)));
        self.rules.push(Rule { kind, origin: source.unquoted_origin(span) });
        self.span = None;
    }
}
