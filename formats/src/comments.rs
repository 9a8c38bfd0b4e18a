//! Finding a model's comments, and the parameter or the line that each speaks of.

use tcsat_model::Model;

use tcsat_syntax::print::{Comments, Place};

use crate::cursor::{StringLength, c_comments, comment_start, is_word_character};
use crate::source::Span;
use crate::{ModelFile, ModelFormat, Source, ctwedge, features, json, pict, xml};

/// After this many parameters that cannot be found in the text, no more are sought.
const MOST_MISSES: usize = 20;

/// Where a comment lies, and what it says.
type Comment = (Span, String);

impl ModelFile {
    /// Each comment goes with the first part of `model` that ends on its line or below it. The model
    /// is this file's, or a part of it.
    pub fn comments(&self, model: &Model) -> Comments {
        let mut comments = Comments::default();
        if self.format == ModelFormat::Pict {
            pict::add_caveats(model, &mut comments);
        }
        let found = find(&self.source, self.format);
        if found.is_empty() {
            return comments;
        }
        let text = self.source.text();
        let mut ends = line_ends(model);
        if ![ModelFormat::Json, ModelFormat::Workbook].contains(&self.format) {
            ends.extend(parameter_ends(model, text, &found));
        }
        ends.sort_unstable();
        for (span, comment) in found {
            let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let next = ends.partition_point(|&(end, _)| end <= line_start);
            comments.add(ends.get(next).map_or(Place::End, |&(_, place)| place), &comment);
        }
        comments
    }
}

fn line_ends(model: &Model) -> Vec<(usize, Place)> {
    let mut ends = Vec::new();
    for (position, rule) in model.rules.iter().enumerate() {
        ends.push((rule.origin.span.end, Place::Rule(position)));
    }
    for (position, assignment) in model.assignments.iter().enumerate() {
        ends.push((assignment.origin.span.end, Place::Assignment(position)));
    }
    for (position, forced) in model.cover.forced.iter().enumerate() {
        ends.push((forced.origin.span.end, Place::Forced(position)));
    }
    for (position, cost) in model.cover.costs.iter().enumerate() {
        ends.push((cost.origin.span.end, Place::Cost(position)));
    }
    ends
}

/// Parameters do not know where they were declared. Each is taken to be on the first line that
/// names it, below that of the one before.
fn parameter_ends(model: &Model, text: &str, comments: &[Comment]) -> Vec<(usize, Place)> {
    let is_in_comment = |offset: usize| {
        let next = comments.partition_point(|(span, _)| span.end <= offset);
        comments.get(next).is_some_and(|(span, _)| span.contains(&offset))
    };
    let mut ends = Vec::new();
    let mut from = 0;
    let mut misses = 0;
    for param in model.param_ids() {
        let name = model.parameter(param).name.rsplit("::").next().unwrap_or_default();
        let is_whole = |&offset: &usize| {
            !text[..offset].ends_with(is_word_character)
                && !text[offset + name.len()..].starts_with(is_word_character)
                && !is_in_comment(offset)
        };
        match text[from..].match_indices(name).map(|(offset, _)| from + offset).find(is_whole) {
            Some(offset) => {
                ends.push((offset + name.len(), Place::Parameter(param)));
                from = text[offset..].find('\n').map_or(text.len(), |distance| offset + distance);
            }
            None if misses == MOST_MISSES => break,
            None => misses += 1,
        }
    }
    ends
}

/// The comments of a text, in their order.
fn find(source: &Source, format: ModelFormat) -> Vec<Comment> {
    match format {
        ModelFormat::Tcsat | ModelFormat::Workbook => to_line_ends(source, "#", comment_start),
        ModelFormat::Pict => to_line_ends(source, "#", |line| line.starts_with('#').then_some(0)),
        ModelFormat::Acts => to_line_ends(source, "--", |line| line.starts_with("--").then_some(0)),
        ModelFormat::Tomato => to_line_ends(source, "#", yaml_comment_start),
        ModelFormat::Dimacs => to_line_ends(source, "c", |line| is_dimacs_prose(line).then_some(0)),
        ModelFormat::CtWedge => in_c_style(source, ctwedge::string_length),
        ModelFormat::Uvl => in_c_style(source, features::uvl_string_length),
        ModelFormat::ActsXml | ModelFormat::FeatureIde => in_xml(source),
        ModelFormat::Json => json::comments(source),
        ModelFormat::Csv | ModelFormat::Casa => Vec::new(),
    }
}

fn to_line_ends(source: &Source, marker: &str, start: fn(&str) -> Option<usize>) -> Vec<Comment> {
    let comment = |(line, _): (&str, _)| {
        let comment = &line[start(line)?..];
        Some((source.span_of(comment), comment.trim_start_matches(marker).to_owned()))
    };
    source.lines().filter_map(comment).collect()
}

fn yaml_comment_start(line: &str) -> Option<usize> {
    let mut open_quote = None;
    let mut previous = ' ';
    for (offset, character) in line.char_indices() {
        match (open_quote, character) {
            (None, '#') if previous.is_whitespace() => return Some(offset),
            (None, '"' | '\'') if !is_word_character(previous) => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
        previous = character;
    }
    None
}

/// Other lines that begin with `c` name or list variables.
fn is_dimacs_prose(line: &str) -> bool {
    let first_word = line.strip_prefix("c ").and_then(|rest| rest.split_whitespace().next());
    first_word.is_some_and(|word| word != "ind" && !word.starts_with(|c: char| c.is_ascii_digit()))
}

fn in_c_style(source: &Source, string_length: StringLength) -> Vec<Comment> {
    let comment = |span: Span| {
        let text = &source.text()[span.clone()];
        let inside = text.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
        let lines = inside.unwrap_or(&text[2..]).lines();
        let lines: Vec<&str> = lines.map(|line| line.trim().trim_start_matches('*')).collect();
        (span, lines.join("\n"))
    };
    c_comments(source.text(), string_length).into_iter().map(comment).collect()
}

/// FeatureIDE's descriptions count too. Each is placed at the start of what it describes.
fn in_xml(source: &Source) -> Vec<Comment> {
    let Ok(document) = xml::parse(source) else { return Vec::new() };
    let comment = |node: roxmltree::Node| {
        let span = match node.parent() {
            _ if node.is_comment() => node.range(),
            Some(owner) if node.has_tag_name("description") => {
                owner.range().start..owner.range().start
            }
            _ => return None,
        };
        Some((span, node.text()?.to_owned()))
    };
    let mut comments: Vec<Comment> = document.descendants().filter_map(comment).collect();
    comments.sort_by_key(|(span, _)| span.start);
    comments
}
