//! Lines that declare a parameter and its values.

use tcsat_model::{Expansion, Value};

use super::faults::Faults;
use super::ranges::TypedRange;
use super::recovery::{self, indent_at};
use crate::cursor::Cursor;
use crate::source::Span;
use crate::{ReadError, Source, quota, slips};

const RULE_HELP: &str = "declare a parameter as `Size: S, M, L`; rules go below a `[rules]` line";
pub const QUOTE_HELP: &str = "if this is one value, put it in double quotes";

pub struct Declaration {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    /// Whether it is written as `Size[S, M, L]`, which a misplaced rule can resemble.
    pub bracketed: bool,
    /// Whether it is written as `S < M < L`.
    pub is_ordered: bool,
    pub items: Vec<(Item, Span)>,
}

pub enum Item {
    Value {
        value: Value,
        name_span: Span,
        expansion_spans: Vec<Span>,
    },
    Range {
        range: TypedRange,
        invalid: bool,
        /// Where the range lies, without its `~`.
        text_span: Span,
    },
    /// `<Name>`.
    Reference(String),
}

/// Adds a section's lines to `declarations`. The result is false if one could not be read.
pub fn parse(mut cursor: Cursor, declarations: &mut Vec<Declaration>, faults: &mut Faults) -> bool {
    let mut is_whole = true;
    loop {
        cursor.skip_line_breaks();
        // One too many is enough for the quota to say so.
        if cursor.at_end()
            || faults.is_full()
            || declarations.len() > tcsat_model::limits::PARAMETERS
        {
            return is_whole;
        }
        let start = cursor.at;
        let line = cursor.rest_of_line();
        match declaration(&mut cursor) {
            Ok(declaration) => declarations.push(declaration),
            Err(error) => {
                faults.add(error);
                faults.add_unread(line);
                recovery::past_declaration(&mut cursor, start);
                is_whole = false;
            }
        }
    }
}

fn declaration(cursor: &mut Cursor) -> Result<Declaration, ReadError> {
    let start = cursor.mark();
    let line = cursor.rest_of_line().trim_end();
    let source = cursor.source;
    let not_a_parameter =
        || source.error(start..start + line.len(), "this is not a parameter").help(RULE_HELP);

    let (name, name_span) = match cursor.quoted()? {
        Some(quoted) => quoted,
        None => {
            // In `Size [cm]: 1, 2` the brackets belong to the name.
            let colon = line.find(':').filter(|&colon| {
                line[..colon].matches('[').count() == line[..colon].matches(']').count()
            });
            let separator = if colon.is_some() { ':' } else { '[' };
            let (name, span) = cursor.take_while(|c| c != separator && c != '\n');
            if name.contains(">>") {
                return Err(not_a_parameter());
            }
            (name.to_owned(), span)
        }
    };
    let bracketed = cursor.eat("[");
    if name.trim().is_empty() || !(bracketed || cursor.eat(":")) {
        return Err(not_a_parameter());
    }
    let mut list =
        List { indent: indent_at(cursor.text, start), bracketed, is_ordered: false, cursor };
    let list_start = list.cursor.at;
    let ordered = list.ordered_items();
    let is_ordered = ordered.is_some();
    let items = ordered.map_or_else(|| list.items(), Ok);
    refuse_split_number(cursor, list_start..cursor.at)?;
    let items = items?;
    if bracketed && !(cursor.eat("]") && cursor.at_line_end()) {
        return Err(not_a_parameter());
    }
    if !cursor.at_line_end() {
        return Err(cursor.expected("a comma").help(QUOTE_HELP));
    }
    match &items[..] {
        [] => {
            let error = cursor.error(name_span, format!("`{name}` has no values"));
            Err(error.help(format!("list them, as in `{name}: a, b`")))
        }
        [(Item::Value { value, .. }, span)]
            if cursor.text[span.clone()] == *value.name()
                && value.name().contains([';', '\t', '，', '、']) =>
        {
            Err(cursor.error(span.clone(), "values are separated by commas").help(QUOTE_HELP))
        }
        _ => Ok(Declaration {
            name,
            name_span,
            span: cursor.since(start),
            bracketed,
            is_ordered,
            items,
        }),
    }
}

fn refuse_split_number(cursor: &Cursor, list: Span) -> Result<(), ReadError> {
    let Some(number) = slips::split_number(&cursor.text[list.clone()]) else { return Ok(()) };
    let span = list.start + number.start..list.start + number.end;
    let text = &cursor.text[span.clone()];
    let mend = if text.contains("..") {
        format!("write `{}`", text.replace(',', ""))
    } else {
        format!("for one value, write `\"{text}\"`")
    };
    let error = cursor.error(span, format!("`{text}` could be one number or several values"));
    Err(error.help(format!("{mend}; for several values, put a space after each comma")))
}

pub fn refuse_curly_quote(cursor: &Cursor, span: &Span) -> Result<(), ReadError> {
    if !slips::begins_with_curly_quote(&cursor.text[span.clone()]) {
        return Ok(());
    }
    let error = cursor.error(span.clone(), "this begins with a curly quote, which quotes nothing");
    Err(error
        .help("type straight quotes (\"), in its place or, to keep it, around the whole value"))
}

/// A cell of a table is one item of a list where it can be read as one, and otherwise plain text.
pub fn values_of_cell(text: &str) -> Result<Vec<Value>, String> {
    let source = Source::new("cell", text);
    let mut cursor = Cursor::new(&source, source.text(), 0..source.text().len());
    let item = List { cursor: &mut cursor, indent: 0, bracketed: false, is_ordered: false }.item();
    Ok(match item.ok().filter(|_| cursor.at_end()) {
        Some(Item::Value { value, .. }) => vec![value],
        Some(Item::Range { range, invalid, .. }) => {
            quota::values_in_parameter(range.count())?;
            range.texts().map(|text| Value::new(text).invalid_if(invalid)).collect()
        }
        Some(Item::Reference(_)) | None => {
            let unmarked = text.strip_prefix('~').filter(|rest| !rest.is_empty());
            vec![Value::new(unmarked.unwrap_or(text)).invalid_if(unmarked.is_some())]
        }
    })
}

struct List<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    indent: usize,
    bracketed: bool,
    /// Whether a `<` ends a value.
    is_ordered: bool,
}

impl List<'_, '_> {
    /// The list, if `<` joins all of its valid values, and there are several. Otherwise a `<` is part
    /// of a value, as in `x < 5, x >= 5`, and the cursor stays where it is.
    fn ordered_items(&mut self) -> Option<Vec<(Item, Span)>> {
        let before = self.cursor.clone();
        self.is_ordered = true;
        let items = self.chain().filter(|_| self.cursor.at_line_end() || self.cursor.sees("]"));
        self.is_ordered = false;
        if items.is_none() {
            *self.cursor = before;
        }
        items
    }

    fn chain(&mut self) -> Option<Vec<(Item, Span)>> {
        let mut items = Vec::new();
        let mut valid = 0;
        let mut is_linked = false;
        while self.goes_on() && items.len() <= tcsat_model::limits::VALUES_PER_PARAMETER {
            let start = self.cursor.mark();
            let item = self.item().ok()?;
            let Item::Value { value, .. } = &item else { return None };
            if is_linked != (!value.invalid && valid > 0) {
                return None;
            }
            valid += usize::from(!value.invalid);
            items.push((item, self.cursor.since(start)));
            is_linked = !self.cursor.sees("<=") && self.cursor.eat("<");
            if !is_linked && !self.cursor.eat(",") {
                break;
            }
        }
        (valid > 1 && !is_linked).then_some(items)
    }

    fn items(&mut self) -> Result<Vec<(Item, Span)>, ReadError> {
        let mut items = Vec::new();
        let mut values = 0;
        while self.goes_on() && !(self.bracketed && self.cursor.sees("]")) {
            let start = self.cursor.mark();
            let item = self.item()?;
            values += if let Item::Range { range, .. } = &item { range.count() } else { 1 };
            let span = self.cursor.since(start);
            quota::values_in_parameter(values).map_err(|message| {
                let help =
                    "list the values that matter, or let one stand for a range: `large {1..4000}`";
                self.cursor.error(span.clone(), message).help(help)
            })?;
            items.push((item, span));
            if !self.cursor.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    /// At the end of a line, moves to the next one if that is indented further.
    fn goes_on(&mut self) -> bool {
        if !self.cursor.at_line_end() {
            return true;
        }
        let mut ahead = self.cursor.clone();
        ahead.skip_line_breaks();
        let is_continued = !ahead.at_end() && indent_at(ahead.text, ahead.at) > self.indent;
        if is_continued {
            *self.cursor = ahead;
        }
        is_continued
    }

    fn item(&mut self) -> Result<Item, ReadError> {
        let invalid = self.cursor.eat("~");
        let start = self.cursor.mark();
        let name = match self.cursor.quoted()? {
            Some((text, _)) => text,
            None => {
                let (text, span) = self.bare(if self.bracketed { "]{" } else { "{" })?;
                if let Some(range) = self.range(text, &span)? {
                    return Ok(Item::Range { range, invalid, text_span: span });
                }
                if let Some(name) = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
                    if invalid {
                        let error = self.cursor.error(span, "a copy cannot be invalid");
                        return Err(error.help(QUOTE_HELP));
                    }
                    return Ok(Item::Reference(name.trim().trim_matches('"').to_owned()));
                }
                text.to_owned()
            }
        };
        let mut value = Value::new(name).invalid_if(invalid);
        let name_span = self.cursor.since(start);
        let mut expansion_spans = Vec::new();
        if self.cursor.sees("{") {
            value.expansions = self.expansions(&mut expansion_spans)?;
        }
        Ok(Item::Value { value, name_span, expansion_spans })
    }

    /// Reads `{…}`, and adds the place of each expansion to `spans`.
    fn expansions(&mut self, spans: &mut Vec<Span>) -> Result<Vec<Expansion>, ReadError> {
        let opening = self.cursor.mark();
        self.cursor.eat("{");
        let mut expansions = Vec::new();
        while self.goes_on() && (expansions.is_empty() || !self.cursor.sees("}")) {
            let start = self.cursor.mark();
            expansions.push(match self.cursor.quoted()? {
                Some((text, _)) => Expansion::Text(text),
                None => {
                    let (text, span) = self.bare("}")?;
                    let range = self.range(text, &span)?;
                    range.map_or_else(|| Expansion::Text(text.to_owned()), TypedRange::expansion)
                }
            });
            spans.push(self.cursor.since(start));
            if !self.cursor.eat(",") {
                break;
            }
        }
        if !(self.goes_on() && self.cursor.eat("}")) {
            let error = self.cursor.error(opening..opening + 1, "this `{` is never closed");
            return Err(error.help(format!("end the expansions with `}}`; {QUOTE_HELP}")));
        }
        Ok(expansions)
    }

    fn range(&self, text: &str, span: &Span) -> Result<Option<TypedRange>, ReadError> {
        let help = format!("write a range as `0..100 step 25`; {QUOTE_HELP}");
        let malformed = |message| self.cursor.error(span.clone(), message).help(help);
        TypedRange::parse(text).transpose().map_err(malformed)
    }
}

impl<'a> List<'_, 'a> {
    fn bare(&mut self, enders: &str) -> Result<(&'a str, Span), ReadError> {
        let ends = |c: char| {
            c == ','
                || c == '\n'
                || enders.contains(c)
                || (c == '<' && self.is_ordered && enders != "}")
        };
        let (text, span) = self.cursor.take_while(|c| !ends(c));
        if text.is_empty() {
            let help = "put symbols in double quotes, and write the empty value as `\"\"`";
            return Err(self.cursor.expected("a value").help(help));
        }
        refuse_curly_quote(self.cursor, &span)?;
        Ok((text, span))
    }
}
