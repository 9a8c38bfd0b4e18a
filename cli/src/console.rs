//! Text for people. Users' names reach a terminal only through here, made harmless.

use std::io::{self, ErrorKind, IsTerminal, Write};

use tcsat_api::request::Reply;
use tcsat_api::wording::printable;
use tcsat_api::{Answer, Error, Note};

use crate::failure::{Failure, Outcome};

fn write_lines(mut out: impl Write, lines: &[String]) -> io::Result<()> {
    for line in lines {
        writeln!(out, "{}", printable(line))?;
    }
    out.flush()
}

/// Writes to stderr. Where even that fails, there is nobody left to tell.
pub fn note(lines: &[String]) {
    let _ = write_lines(io::stderr().lock(), lines);
}

pub fn show(notes: &[Note]) {
    note(&notes.iter().flat_map(Note::lines).collect::<Vec<_>>());
}

/// Shows the notes of a reply, whether it has a response or not.
pub fn opened<Response>(reply: Reply<Response>) -> Result<Response, Error> {
    show(&reply.notes);
    reply.result
}

/// Passes on the notes that `call` makes, whether it succeeds or not.
pub fn noting<T>(call: impl FnOnce(&mut Vec<Note>) -> T) -> T {
    let mut notes = Vec::new();
    let result = call(&mut notes);
    show(&notes);
    result
}

pub fn tell(result: &impl Answer, is_json: bool) -> Result<Outcome, Failure> {
    if is_json {
        answer_json(&serde_json::json!(result.data()))?
    } else {
        answer(&result.lines())?
    }
    Ok(Outcome::passed_if(result.passes()))
}

/// Writes to stdout. A closed pipe does not change a verdict.
pub fn answer(lines: &[String]) -> Result<(), Failure> {
    match write_lines(io::BufWriter::new(io::stdout().lock()), lines) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::usage(format!("cannot write: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn answer_json(json: &serde_json::Value) -> Result<(), Failure> {
    answer_json_text(&format!("{json:#}"))
}

pub fn answer_json_line(json: &serde_json::Value) -> Result<(), Failure> {
    answer_json_text(&json.to_string())
}

fn answer_json_text(text: &str) -> Result<(), Failure> {
    // JSON may hold C1 controls unescaped, and their escape for terminals is not JSON's.
    let escaped =
        |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    answer(&text.lines().map(|line| line.chars().map(escaped).collect()).collect::<Vec<_>>())
}

/// Says why a command failed. Where JSON was asked for, bad input gets that on stdout too.
pub fn report(failure: Failure, is_json: bool) -> Outcome {
    match failure {
        Failure::Input(error) => {
            if is_json {
                let _ = answer_json(&serde_json::json!({ "errors": error.diagnostics() }));
            }
            let _ = writeln!(io::stderr(), "{}", error.render(errors_in_colour()));
            Outcome::BadInput
        }
        Failure::Verdict(lines) => {
            note(&lines);
            Outcome::NegativeVerdict
        }
        Failure::Undecided(lines) => {
            note(&lines);
            Outcome::Undecided
        }
        Failure::ClosedPipe => Outcome::Success,
    }
}

fn errors_in_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
