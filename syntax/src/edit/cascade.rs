//! Removing something together with what names it. The errors that its loss causes say where that is.

use super::statements::LINE_KINDS;
use super::{Declared, Document, Splice, span};
use crate::tree::{Kind, Positions};
use crate::{Diagnostic, ReadError};

/// Each round mends one error on each line.
const MOST_ROUNDS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub enum Removal<'a> {
    /// A parameter, an output, an alias or any other, by the line on which it begins.
    Line(usize),
    Value(Declared<'a>, &'a str),
    Structure(&'a str),
}

impl Document {
    /// A list of several loses just that member, and any other line that names it goes whole. In a
    /// text that has errors already, nothing else goes.
    pub fn remove_with_uses(&self, removal: Removal) -> Result<Self, ReadError> {
        let mut edited = self.spliced(match removal {
            Removal::Line(line) => vec![self.removal(&self.line(line)?)],
            Removal::Value(parameter, value) => self.value_removal(parameter, value)?,
            Removal::Structure(name) => {
                let sections = [Kind::ParameterSection, Kind::RuleSection]
                    .into_iter()
                    .flat_map(|kind| self.sections(kind, Some(name)));
                let own_lines = |section: crate::tree::Node| {
                    Some(
                        self.lines_of(&span(&section.first_child()?)).start
                            ..self.lines_of(&span(&section.last_child()?)).end,
                    )
                };
                sections.filter_map(own_lines).map(|lines| (lines, String::new())).collect()
            }
        });
        for _ in (0..MOST_ROUNDS).filter(|_| self.diagnostics().is_empty()) {
            let mut splices: Vec<Splice> =
                edited.diagnostics().iter().filter_map(|fault| edited.mending(fault)).collect();
            if splices.is_empty() {
                break;
            }
            splices.sort_by_key(|(span, _)| span.start);
            splices.dedup_by(|later, earlier| later.0.start < earlier.0.end);
            edited = edited.spliced(splices);
        }
        let has_new_errors =
            edited.diagnostics().iter().filter(|fault| fault.line.is_some()).count()
                > self.diagnostics().len();
        if has_new_errors { edited.model().map(drop) } else { Ok(()) }.map(|()| edited)
    }

    fn mending(&self, fault: &Diagnostic) -> Option<Splice> {
        let place = Positions::new(&self.source).typed(fault.line.map(|_| &fault.span)?);
        let holds = |node: &crate::tree::Node| {
            span(node).start <= place.start && place.start <= span(node).end
        };
        // The rules of a structure that is gone.
        let section = || {
            self.nodes(Kind::RuleSection).find(|own| {
                own.first_child()
                    .is_some_and(|header| header.kind() == Kind::Header && holds(&header))
            })
        };
        let Some(line) =
            self.tree().descendants().find(|node| LINE_KINDS.contains(&node.kind()) && holds(node))
        else {
            return section().map(|own| (span(&own), String::new()));
        };
        let before = self.text()[span(&line).start..place.start].trim_end();
        let after = self.text()[place.end.min(span(&line).end)..span(&line).end].trim_start();
        let (opens, closes) = (
            before.ends_with(['[', '(', ':']) || before.ends_with(">>"),
            after.is_empty() || after.starts_with([']', ')']),
        );
        Some(match () {
            () if line.kind() == Kind::Declaration => self.removal(&line),
            () if before.ends_with(',') && (closes || after.starts_with(',')) => {
                (span(&line).start + before.len() - 1..place.end, String::new())
            }
            () if opens && after.starts_with(',') => {
                (place.start..span(&line).end - after[1..].trim_start().len(), String::new())
            }
            () => self.removal(&line),
        })
    }
}
