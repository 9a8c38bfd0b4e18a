//! DIMACS CNF: each variable is a parameter with the values `false` and `true`.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Expr, Model, ParamId, Parameter, Rule, RuleKind, ValueId, limits};

use crate::budget::{self, Budget};
use crate::source::Span;
use crate::{ReadError, Source};

const HEADER_HELP: &str = "the clauses follow a line such as `p cnf 20 91`";

struct Header {
    variables: usize,
    clauses: usize,
    span: Span,
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    let mut header: Option<Header> = None;
    let mut names: FxHashMap<usize, &str> = FxHashMap::default();
    let mut clauses = Clauses::default();
    // SATLIB's files end with `%` and a stray `0`.
    for (line, span) in source.lines().take_while(|(line, _)| *line != "%") {
        if let Some(comment) = line.strip_prefix('c') {
            if let (Some((variable, name)), true) = (naming(comment), clauses.is_empty()) {
                names.entry(variable).or_insert(name);
            }
        } else if let Some(header) = &header {
            line.split_whitespace()
                .try_for_each(|word| clauses.add(source, word, header.variables))?;
        } else {
            header = Some(parse_header(source, line, span)?);
        }
    }
    let header = header.ok_or_else(|| source.file_error("no `p cnf` line").help(HEADER_HELP))?;
    if let Some(unfinished) = clauses.span.clone() {
        clauses.finish(source, unfinished);
    }
    if clauses.rules.len() != header.clauses {
        let (announced, found) = (header.clauses, clauses.rules.len());
        let error =
            source.error(header.span, format!("{announced} clauses announced, {found} found"));
        return Err(error.help("if the file is whole, correct this number"));
    }
    let parameters = parameters(header.variables, &names);
    Ok(Model { parameters, rules: clauses.rules, ..Model::default() })
}

fn naming(comment: &str) -> Option<(usize, &str)> {
    let (number, name) = comment.trim_start().split_once(char::is_whitespace)?;
    Some((number.trim_end_matches('$').parse().ok()?, name.trim()))
}

fn parse_header(source: &Source, line: &str, span: Span) -> Result<Header, ReadError> {
    let counts = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => variables.parse().ok().zip(clauses.parse().ok()),
        _ => None,
    };
    let Some((variables, clauses)) = counts else {
        return Err(source.error(span, "expected `p cnf` and two numbers").help(HEADER_HELP));
    };
    let variables = budget::within(variables, limits::PARAMETERS, "parameters")
        .map_err(|message| source.error(span.clone(), message))?;
    Ok(Header { variables, clauses, span })
}

fn parameters(count: usize, names: &FxHashMap<usize, &str>) -> Vec<Parameter> {
    let mut used = FxHashSet::default();
    let parameter = |variable: usize| {
        let mut name = names.get(&variable).map_or(variable.to_string(), |&name| name.to_owned());
        // Columns must be told apart, even where the comments repeat a name.
        while !used.insert(name.clone()) {
            name = format!("{name} ({variable})");
        }
        Parameter::new(name, ["false", "true"])
    };
    (1..=count).map(parameter).collect()
}

#[derive(Default)]
struct Clauses {
    rules: Vec<Rule>,
    terms: Vec<Expr>,
    /// Of the clause being read.
    span: Option<Span>,
    budget: Budget,
}

impl Clauses {
    fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.terms.is_empty()
    }

    fn add(&mut self, source: &Source, word: &str, variables: usize) -> Result<(), ReadError> {
        let help = || format!("a literal is a variable from 1 to {variables}, or its negative");
        let literal = word.parse::<i64>().ok().filter(|n| n.unsigned_abs() <= variables as u64);
        let Some(literal) = literal else {
            return Err(source.error_at(word, format!("`{word}` is not a literal")).help(help()));
        };
        self.budget.add_nodes(1).map_err(|message| source.error_at(word, message))?;
        let here = source.span_of(word);
        let span = self.span.as_ref().map_or(here.start, |span| span.start)..here.end;
        if literal == 0 {
            self.finish(source, span);
        } else {
            let param = ParamId::new(literal.unsigned_abs() as usize - 1);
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
