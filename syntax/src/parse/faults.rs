//! All of a text's errors, without those that only echo another.

use tcsat_model::{Model, ModelError};

use crate::cursor::is_word_character;
use crate::names::loose;
use crate::{ReadError, Source};

/// Reading stops after this many, echoes included. Such a file is hardly a model.
const MOST: usize = 500;

pub const TOO_LONG_HELP: &str = "use shorter numbers, or fewer factors";

#[derive(Default)]
pub struct Faults {
    errors: Vec<ReadError>,
    /// Lines that may have been meant to declare a name, and did not.
    unread: Vec<String>,
}

impl Faults {
    pub fn add(&mut self, error: ReadError) {
        self.errors.push(error);
    }

    pub fn add_unread(&mut self, line: &str) {
        let line = loose(line);
        self.unread.push(line.trim_start_matches("let ").trim_start_matches('"').to_owned());
    }

    /// Says of each use of this name so far that it is an output, which may not stand there.
    pub fn blame_output(&mut self, name: &str) {
        for fault in self.errors.iter_mut().map(ReadError::first_mut) {
            if fault.lacking.take_if(|lacking| loose(lacking) == loose(name)).is_some() {
                fault.message =
                    format!("`{name}` is an output, which only `force` and `cost` may read");
                fault.help = Some("write this in terms of the parameters that set it".to_owned());
            }
        }
    }

    /// The byte at which each fault with a place begins.
    pub fn starts(&self) -> Vec<usize> {
        let faults = self.errors.iter().flat_map(ReadError::diagnostics);
        faults.filter(|fault| fault.line.is_some()).map(|fault| fault.span.start).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= MOST
    }

    pub fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    /// What is wrong with the model as a whole. A part of a model may well have no parameters.
    pub fn validate(&mut self, model: &Model, source: &Source) {
        let is_whole = self.is_empty();
        let faults = model.faults().into_iter().filter(|fault| is_whole || fault.rule().is_some());
        self.errors.extend(faults.take(MOST).map(|fault| worded(&fault, model, source)));
    }

    fn is_echo(&self, error: &ReadError) -> bool {
        let Some(name) = error.diagnostics()[0].lacking.as_deref().map(loose) else { return false };
        let begins = |line: &String, name: &str| {
            line.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word_character))
        };
        // A structure's parameter is lacking if it, or the copy, was not read.
        let mut parts = name.split('.').chain([&name[..]]).filter(|part| !part.is_empty());
        parts.any(|part| self.unread.iter().any(|line| begins(line, part)))
    }

    /// Keeps one fault for each line, since the copies of a structure and the uses of an alias
    /// repeat theirs.
    pub fn into_error(mut self) -> Option<ReadError> {
        let is_cut = self.is_full();
        let (echoes, mut errors): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.errors).into_iter().partition(|error| self.is_echo(error));
        if errors.is_empty() {
            errors = echoes;
        }
        errors.sort_by_key(ReadError::line);
        errors.dedup_by_key(|error| error.line());
        if is_cut {
            errors.push(ReadError::new("there are too many errors to read on"));
        }
        ReadError::all(errors)
    }
}

fn worded(fault: &ModelError, model: &Model, source: &Source) -> ReadError {
    let error = source.rule_error(model, fault.rule(), fault.to_string());
    match fault {
        ModelError::Malformed(_) => error,
        ModelError::TooLong { .. } => error.help(TOO_LONG_HELP),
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
    }
}

/// Finds what is wrong with a model as a whole, whichever format it came from.
pub fn validate(model: &Model, source: &Source) -> Result<(), ReadError> {
    let mut faults = Faults::default();
    faults.validate(model, source);
    faults.into_error().map_or(Ok(()), Err)
}
