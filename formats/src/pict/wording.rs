//! PICT's constraints in the model language, so that a converted model takes new values rightly.
//!
//! The reader works each test out for today's values, because PICT compares in ways of its own.
//! Here each is said as it was meant, if that comes to the same for today's values.

use tcsat_model::{Arithmetic, Expr, Model, ParamId, Term};
use tcsat_syntax::parse::StatementReader;
use tcsat_syntax::print::{Printer, quoted, tabulate};

use crate::Source;
use crate::source::Span;

/// The model language has these too, with the same precedence.
const JOINERS: [&str; 8] = ["if", "then", "else", "and", "or", "not", "(", ")"];

/// What a test of a constraint means, whatever values there are.
pub enum Meant {
    Statement(Expr),
    Like(ParamId, String),
    /// One of these parameters has a negative value.
    Negative(Vec<ParamId>),
    Not(Box<Meant>),
    /// The model language cannot say it.
    Unsayable,
}

/// One test of a constraint.
pub struct Atom {
    pub span: Span,
    pub meant: Meant,
    /// What it comes to for today's values.
    pub today: Expr,
}

pub struct Translator<'m> {
    model: &'m Model,
    printer: Printer<'m>,
    reader: StatementReader<'m>,
}

pub struct Translation {
    pub wording: String,
    pub is_approximate: bool,
}

impl<'m> Translator<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, printer: Printer::new(model), reader: StatementReader::new(model, |_| false) }
    }

    /// The constraint lies at `span` of the text, and the atoms lie in it, in order.
    pub fn constraint(&mut self, text: &str, span: Span, atoms: &[Atom]) -> Translation {
        let mut wording = String::new();
        let mut is_approximate = false;
        let mut done = span.start;
        for atom in atoms {
            add_joiners(&mut wording, &text[done..atom.span.start]);
            let mut candidates = self.wordings(&atom.meant).into_iter();
            let faithful = candidates.find(|candidate| self.agrees(candidate, &atom.today));
            is_approximate |= faithful.is_none();
            add_word(&mut wording, &faithful.unwrap_or_else(|| self.printer.operand(&atom.today)));
            done = atom.span.end;
        }
        add_joiners(&mut wording, &text[done..span.end]);
        Translation { wording, is_approximate }
    }

    /// Ways to say it, the plainest first.
    fn wordings(&self, meant: &Meant) -> Vec<String> {
        let printer = &self.printer;
        match meant {
            Meant::Statement(statement) => {
                // Decimals that look like versions are compared as numbers only in a sum.
                let as_sum = match statement {
                    Expr::Compare(left, comparison, right) => {
                        let sum = Term::clone(left).then(Arithmetic::Add, Term::Number(0.into()));
                        Some(Expr::compare(sum, *comparison, Term::clone(right)))
                    }
                    _ => None,
                };
                let exactly = |statement: &Expr| {
                    printer.take_approximation();
                    Some(printer.operand(statement)).filter(|_| !printer.take_approximation())
                };
                [statement].into_iter().chain(&as_sum).filter_map(exactly).collect()
            }
            Meant::Like(param, pattern) => {
                vec![format!("{} like {}", printer.name(*param), quoted(pattern))]
            }
            Meant::Negative(params) => {
                let names: Vec<String> = params.iter().map(|&param| printer.name(param)).collect();
                vec![format!("invalid({})", names.join(", "))]
            }
            Meant::Not(inner) => {
                self.wordings(inner).into_iter().map(|text| format!("not {text}")).collect()
            }
            Meant::Unsayable => Vec::new(),
        }
    }

    fn agrees(&mut self, wording: &str, today: &Expr) -> bool {
        let Ok(read) = self.reader.statement(&Source::new("wording", wording)) else {
            return false;
        };
        let [read, today] = [read, today.clone()].map(without_empty_lists);
        read == today || tabulate(self.model, &read.iff(today)) == Some(Expr::constant(true))
    }
}

/// `IsNegative()` reads every parameter, and so has too many cases to try.
fn without_empty_lists(statement: Expr) -> Expr {
    match statement {
        Expr::Not(inner) => !without_empty_lists(*inner),
        Expr::Any(mut parts) => {
            parts.retain(|part| !matches!(part, Expr::Is(_, values) if values.is_empty()));
            Expr::Any(parts)
        }
        other => other,
    }
}

fn add_word(wording: &mut String, word: &str) {
    if !wording.is_empty() && !wording.ends_with('(') && word != ")" {
        wording.push(' ');
    }
    *wording += word;
}

/// Between its tests, a constraint holds only joiners, blanks and its `;`.
fn add_joiners(wording: &mut String, gap: &str) {
    let gap = gap.to_lowercase();
    let mut rest = gap.trim_start();
    while let Some(joiner) = JOINERS.iter().find(|&joiner| rest.starts_with(joiner)) {
        add_word(wording, joiner);
        rest = rest[joiner.len()..].trim_start();
    }
}
