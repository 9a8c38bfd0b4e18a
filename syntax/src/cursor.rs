//! A position in a source, for the hand-written parsers.

use crate::source::{Source, Span, trimmed};
use crate::{ReadError, quota};

#[derive(Clone)]
pub struct Cursor<'a> {
    pub source: &'a Source,
    /// The source's text, or a copy with its comments blanked out.
    pub text: &'a str,
    pub at: usize,
    pub end: usize,
    /// Where positive, as inside brackets, a line break is just another blank.
    pub open_brackets: usize,
    pub nesting: usize,
    pub minds_case: bool,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source, text: &'a str, span: Span) -> Self {
        Self {
            source,
            text,
            at: span.start,
            end: span.end,
            open_brackets: 0,
            nesting: 0,
            minds_case: false,
        }
    }

    /// What follows, after any blanks.
    pub fn rest(&mut self) -> &'a str {
        let crosses_lines = self.open_brackets > 0;
        let is_blank = |c: char| c.is_whitespace() && (crosses_lines || c != '\n');
        let rest = self.text[self.at..self.end].trim_start_matches(is_blank);
        self.at = self.end - rest.len();
        rest
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    pub fn skip_line_breaks(&mut self) {
        self.at = self.end - self.text[self.at..self.end].trim_start().len();
    }

    pub fn at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub fn at_line_end(&mut self) -> bool {
        self.at_end() || self.sees("\n")
    }

    /// The position of what follows, after any blanks.
    pub fn mark(&mut self) -> usize {
        self.rest();
        self.at
    }

    pub fn since(&self, start: usize) -> Span {
        trimmed(self.text, start..self.at)
    }

    /// Symbols match as they are; words match whole, and in any letter case unless that is minded.
    pub fn sees(&mut self, token: &str) -> bool {
        let rest = self.rest();
        let is_token =
            |start: &str| start == token || (!self.minds_case && start.eq_ignore_ascii_case(token));
        rest.get(..token.len()).is_some_and(is_token)
            && !(token.ends_with(is_word_character)
                && rest[token.len()..].starts_with(is_word_character))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.at += token.len();
        }
        seen
    }

    pub fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The trimmed text up to the first character that is not `wanted`.
    pub fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> (&'a str, Span) {
        let start = self.mark();
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.end - start);
        let span = self.since(start);
        (&self.text[span.clone()], span)
    }

    /// Text in double quotes, on one line, in which a doubled quote stands for one.
    pub fn quoted(&mut self) -> Result<Option<(String, Span)>, ReadError> {
        if !self.sees("\"") {
            return Ok(None);
        }
        let start = self.at;
        let Some(length) = quoted_length(self.rest()) else {
            let line = self.rest_of_line().len();
            let error = self.source.error(start..start + line, "this quote is never closed");
            return Err(error.help("end the text with `\"`, and double any quote inside it"));
        };
        self.at += length;
        Ok(Some((self.text[start + 1..self.at - 1].replace("\"\"", "\""), start..self.at)))
    }

    /// Text in single or double quotes, on one line, with backslash escapes.
    pub fn escaped_string(&mut self) -> Result<Option<(String, Span)>, ReadError> {
        let start = self.mark();
        if !self.rest().starts_with(['"', '\'']) {
            return Ok(None);
        }
        let Some((text, length)) = escaped_string(self.rest()) else {
            let error = self.error(start..start + 1, "this quote is never closed");
            return Err(
                error.help("end the text with the same quote, and write one inside it after `\\`")
            );
        };
        self.at += length;
        Ok(Some((text, start..self.at)))
    }

    /// Counts one more level of recursion. The caller lowers `nesting` again.
    pub fn descend(&mut self) -> Result<(), ReadError> {
        self.nesting += 1;
        let here = self.mark();
        let too_deep = |message| {
            self.error(here..here, message).past_limit().help("split it into several rules")
        };
        quota::nesting(self.nesting).map(drop).map_err(too_deep)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> ReadError {
        self.source.error(span, message)
    }

    pub fn expected(&mut self, what: &str) -> ReadError {
        let mut ahead = self.clone();
        match ahead.take_while(|c| !c.is_whitespace()) {
            ("", _) => {
                let last = self.text[..self.at].trim_end().len();
                self.error(last..last, format!("expected {what} after this"))
            }
            (found, span) => self.error(span, format!("expected {what}, found `{found}`")),
        }
    }
}

/// The length of the quoted text at the start of `text`, quotes included.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        at += text[at..].find(['"', '\n'])?;
        match text.as_bytes()[at..] {
            [b'\n', ..] => return None,
            [_, b'"', ..] => at += 2,
            _ => return Some(at + 1),
        }
    }
}

/// The string at the start of `text`, and its length with the quotes.
pub fn escaped_string(text: &str) -> Option<(String, usize)> {
    let mut characters = text.char_indices().take_while(|&(_, c)| c != '\n');
    let quote = characters.next()?.1;
    let mut string = String::new();
    loop {
        string.push(match characters.next()? {
            (at, c) if c == quote => return Some((string, at + 1)),
            (_, '\\') => match characters.next()?.1 {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                other => other,
            },
            (_, c) => c,
        });
    }
}

/// Given what stands before a quote and what begins with it, says how much that quote protects.
pub type StringLength = fn(&str, &str) -> Option<usize>;

/// Where each `// …` and `/* … */` lies.
pub fn c_comments(text: &str, string_length: StringLength) -> Vec<Span> {
    let mut comments = Vec::new();
    let mut at = 0;
    while let Some(distance) = text[at..].find(['/', '"', '\'']) {
        at += distance;
        let (before, here) = text.split_at(at);
        let (length, is_comment) = match here.as_bytes() {
            [b'/', b'/', ..] => (here.find('\n').unwrap_or(here.len()), true),
            [b'/', b'*', ..] => {
                here[2..].find("*/").map_or((here.len(), false), |end| (end + 4, true))
            }
            [b'"' | b'\'', ..] => (string_length(before, here).unwrap_or(1), false),
            _ => (1, false),
        };
        if is_comment {
            comments.push(at..at + length);
        }
        at += length;
    }
    comments
}

/// The text with its C comments blanked out, and every position kept.
pub fn without_c_comments(text: &str, string_length: StringLength) -> String {
    let mut kept = String::with_capacity(text.len());
    for comment in c_comments(text, string_length) {
        kept += &text[kept.len()..comment.start];
        kept.extend(text[comment].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    let rest = &text[kept.len()..];
    kept + rest
}

/// Where the comment on a line of a `.tcsat` text begins, if it has one.
pub fn comment_start(line: &str) -> Option<usize> {
    if line.trim_start().starts_with('#') {
        return Some(0);
    }
    let mut at = 0;
    while let Some(distance) = line[at..].find(['#', '"']) {
        at += distance;
        let (before, here) = line.split_at(at);
        if here.starts_with('"') {
            // A quote inside a word, as in `13"`, opens nothing.
            let opens = before.is_empty()
                || before.ends_with(|c: char| c.is_whitespace() || ",:[{(=<>~".contains(c));
            at += if opens { quoted_length(here)? } else { 1 };
        } else if before.ends_with(char::is_whitespace)
            && here[1..].starts_with(char::is_whitespace)
        {
            return Some(at);
        } else {
            at += 1;
        }
    }
    None
}
