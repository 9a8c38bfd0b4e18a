//! Making an edit, and judging it by what it did to the other lines.

use super::{Document, span};
use crate::source::Span;
use crate::tree::Kind;
use crate::{Diagnostic, ReadError};

/// Bytes of the typed text, and what takes their place.
pub type Splice = (Span, String);

/// Lines are counted in these groups, to notice one that swallows the next or falls in two.
const LINE_GROUPS: [&[Kind]; 4] =
    [&[Kind::Declaration, Kind::Rule], &[Kind::Output], &[Kind::Cover], &[Kind::Step]];

/// Where a byte of an edited text comes from.
enum Provenance {
    /// It lay at this byte of the old text, or it is part of what was put in the line there.
    Old(usize),
    /// It lies on a line that was put in whole.
    NewLine,
}

fn in_order(splices: &[Splice]) -> Vec<&Splice> {
    let mut sorted: Vec<&Splice> = splices.iter().collect();
    sorted.sort_by_key(|(span, _)| (span.start, span.end));
    sorted.dedup();
    sorted
}

fn provenance(offset: usize, splices: &[&Splice]) -> Provenance {
    // These are the ends of the latest splice, in the old text and in the new.
    let mut old_end = 0;
    let mut new_end = 0;
    for (replaced, text) in splices {
        let new_start = new_end + replaced.start.saturating_sub(old_end);
        if offset < new_start {
            break;
        }
        old_end = replaced.end;
        new_end = new_start + text.len();
        let is_new_line = replaced.is_empty() && text.contains(['\r', '\n']);
        // A fault may lie just past the last word of its line.
        let ends_text = offset == new_end && !text.is_empty() && !text.ends_with(['\r', '\n']);
        if offset < new_end || ends_text {
            return if is_new_line { Provenance::NewLine } else { Provenance::Old(replaced.start) };
        }
    }
    Provenance::Old(old_end + offset - new_end)
}

impl Document {
    /// Makes the splices, which do not overlap, without judging the result.
    pub(super) fn spliced(&self, splices: &[Splice]) -> Self {
        let mut text = String::new();
        let mut copied = 0;
        for (replaced, new) in in_order(splices) {
            text += &self.text()[copied.min(replaced.start)..replaced.start];
            text += new;
            copied = replaced.end;
        }
        text += &self.text()[copied..];
        Self::parse(self.source.with_text(&text))
    }

    /// Makes an edit after which there should be `added` more declarations and rules.
    pub(super) fn edited(&self, splices: Vec<Splice>, added: isize) -> Result<Self, ReadError> {
        self.edited_among(Kind::Rule, splices, added)
    }

    /// Makes an edit after which there should be `added` more lines of this kind.
    pub(super) fn edited_among(
        &self,
        kind: Kind,
        splices: Vec<Splice>,
        added: isize,
    ) -> Result<Self, ReadError> {
        let edited = self.spliced(&splices);
        self.refuse_new_faults(&edited, &splices)?;
        for group in LINE_GROUPS {
            let expected = self.count_lines(group) + if group.contains(&kind) { added } else { 0 };
            if edited.count_lines(group) != expected {
                let error = ReadError::new("this edit would change how other lines are read");
                return Err(error.help("give one whole rule or value at a time"));
            }
        }
        Ok(edited)
    }

    fn count_lines(&self, kinds: &[Kind]) -> isize {
        self.line_nodes().filter(|line| kinds.contains(&line.kind())).count() as isize
    }

    /// Fails with the edited document's errors, unless each lies on a line that was faulty already.
    pub(super) fn refuse_new_faults(
        &self,
        edited: &Self,
        splices: &[Splice],
    ) -> Result<(), ReadError> {
        let splices = in_order(splices);
        let faulty: Vec<Span> =
            self.fault_starts.iter().map(|&start| self.reach_of_fault(start)).collect();
        let is_old = |fault: &Diagnostic| {
            if fault.line.is_none() {
                // A model may lose its last parameter, and other errors hide a fault of the whole.
                return edited.model.parameters.is_empty() || !faulty.is_empty();
            }
            let start = edited.positions.typed_offset(fault.span.start);
            match provenance(start, &splices) {
                Provenance::Old(offset) => {
                    faulty.iter().any(|reach| (reach.start..=reach.end).contains(&offset))
                }
                Provenance::NewLine => {
                    let line = &edited.text()[edited.reach_of_fault(start)];
                    let was_moved = |reach: &Span| {
                        self.text()[reach.clone()] == *line
                            && splices.iter().any(|(removed, _)| removed.contains(&reach.start))
                    };
                    faulty.iter().any(was_moved)
                }
            }
        };
        if edited.diagnostics().iter().all(is_old) { Ok(()) } else { edited.model().map(drop) }
    }

    /// The text that a fault at this byte keeps from being read, without its last line end.
    fn reach_of_fault(&self, start: usize) -> Span {
        let part = self.part_at(start);
        let section = part
            .as_ref()
            .filter(|part| part.kind() == Kind::Header)
            .and_then(|header| header.parent());
        if let Some(section) = section {
            let whole = span(&section);
            return whole.start..whole.start + self.text()[whole].trim_end().len();
        }
        let lines = self.lines_of(&part.map_or(start..start, |part| span(&part)));
        lines.start..lines.start + self.text()[lines].trim_end_matches(['\r', '\n']).len()
    }
}
