//! Removing something together with what names it. The errors that its loss causes say where that is.

use super::{Declared, Document, Splice, span, token_span};
use crate::source::Span;
use crate::tree::{Kind, Node, Token};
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
        let splices = match removal {
            Removal::Line(line) => vec![self.removal(&self.line(line)?)],
            Removal::Value(parameter, value) => self.value_removal(parameter, value)?,
            Removal::Structure(name) => self.structure_removal(name),
        };
        let mut edited = self.spliced(&splices);
        if !self.diagnostics().is_empty() {
            self.refuse_new_faults(&edited, &splices)?;
            return Ok(edited);
        }
        for _ in 0..MOST_ROUNDS {
            let mut mendings: Vec<Splice> =
                edited.diagnostics().iter().filter_map(|fault| edited.mending(fault)).collect();
            if mendings.is_empty() {
                break;
            }
            mendings.sort_by_key(|(span, _)| span.start);
            mendings.dedup_by(|later, earlier| later.0.start < earlier.0.end);
            edited = edited.spliced(&mendings);
        }
        if edited.diagnostics().iter().any(|fault| fault.line.is_some()) {
            edited.model()?;
        }
        Ok(edited)
    }

    fn structure_removal(&self, name: &str) -> Vec<Splice> {
        let removal = |section: &Node| {
            let written = span(&section.first_child()?).start..span(&section.last_child()?).end;
            Some((self.lines_of(&written), String::new()))
        };
        self.structure_sections(name).iter().filter_map(removal).collect()
    }

    /// The removal that makes a fault go away.
    fn mending(&self, fault: &Diagnostic) -> Option<Splice> {
        fault.line?;
        let place = self.positions.typed(&fault.span);
        let part = self.part_at(place.start)?;
        match part.kind() {
            // These are the rules of a structure that is gone.
            Kind::Header => {
                let section =
                    part.parent().filter(|section| section.kind() == Kind::RuleSection)?;
                Some((span(&section), String::new()))
            }
            Kind::Declaration => Some(self.removal(&part)),
            _ => Some(match member_with_comma(&part, &place) {
                Some(member) => (member, String::new()),
                None => self.removal(&part),
            }),
        }
    }
}

/// The place with one of its commas, if it is a whole member of a list of several.
fn member_with_comma(line: &Node, place: &Span) -> Option<Span> {
    let tokens: Vec<Token> = line
        .descendants_with_tokens()
        .filter_map(|part| part.into_token())
        .filter(|token| !matches!(token.kind(), Kind::Blank | Kind::LineEnd))
        .collect();
    let before = tokens.iter().rfind(|token| token_span(token).start < place.start)?;
    let mut following = tokens.iter().filter(|token| token_span(token).end > place.end);
    match (before.kind(), following.next().map(Token::kind)) {
        (Kind::Comma, None | Some(Kind::Comma | Kind::CloseSquare | Kind::CloseRound)) => {
            Some(token_span(before).start..place.end)
        }
        (Kind::OpenSquare | Kind::OpenRound | Kind::Colon | Kind::SkipArrow, Some(Kind::Comma)) => {
            let next_member =
                following.next().map_or(span(line).end, |token| token_span(token).start);
            Some(place.start..next_member)
        }
        _ => None,
    }
}
