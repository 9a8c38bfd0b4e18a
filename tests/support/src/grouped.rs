//! A random model over plain numbers, dressed up: its values become sums of money, dates or ordered
//! names, and are grouped into ranges. Its rules mean what they meant, so brute force on the plain
//! model has the answers.

use std::collections::BTreeSet;

use tcsat_model::{Model, Test};

use super::brute::Demands;
use super::random::Maker;
use super::spec::{Cells, Rule, Spec, Statement};

const DATES: [&str; 6] =
    ["2028-02-27", "2028-02-28", "2028-02-29", "2028-03-01", "2028-03-02", "2028-03-03"];
const MONEY: [&str; 6] = ["9.98", "9.99", "10.00", "10.01", "10.02", "10.03"];
const NAMES: [&str; 6] = ["zero", "one", "two", "three", "four", "five"];
const NUMBERS: [&str; 6] = ["0", "1", "2", "3", "4", "5"];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Whole,
    Money,
    Date,
    Ordered,
}

pub struct Grouped {
    pub plain: Spec,
    /// With one value for each group, and no rules.
    named: Spec,
    /// For each parameter, the numbers in each group.
    pub widths: Vec<usize>,
    styles: Vec<Style>,
    /// Each sets the output `R` to its position, counted from 1.
    pub assignments: Vec<Statement>,
    /// Asked of the model, and so far no part of it.
    pub question: Statement,
}

impl Grouped {
    pub fn new(maker: &mut Maker) -> Self {
        let plain = Spec { ignored: Vec::new(), ..maker.spec(4, 6) };
        let assignments: Vec<_> = (0..maker.below(3)).map(|_| maker.statement(1)).collect();
        let question = maker.statement(2);
        let skipped = plain.rules.iter().flat_map(|rule| match rule {
            Rule::Skip(_, params) => &params[..],
            _ => &[],
        });
        let skipped: Vec<usize> = skipped.copied().collect();
        let all: Vec<String> =
            assignments.iter().chain([&question]).map(Statement::to_string).collect();
        let all = format!("{plain}{}", all.join("\n"));

        let (mut widths, mut styles) = (Vec::new(), Vec::new());
        for (param, values) in plain.invalid.iter().enumerate() {
            let is_term = pieces(&all).contains(&Piece::Term(param));
            let style = match maker.below(4) {
                _ if values.contains(&true) || (is_term && skipped.contains(&param)) => {
                    Style::Whole
                }
                0 => Style::Money,
                1 => Style::Date,
                2 if !is_term && values.len() > 1 => Style::Ordered,
                _ => Style::Whole,
            };
            let is_listed = values.contains(&true) || style == Style::Ordered;
            widths.push(if is_listed { 1 } else { 1 + maker.below(3) });
            styles.push(style);
        }
        let groups = plain
            .invalid
            .iter()
            .zip(&widths)
            .map(|(values, &width)| values.iter().copied().step_by(width).collect());
        let named = Spec {
            invalid: groups.collect(),
            rules: Vec::new(),
            forced: Vec::new(),
            ..plain.clone()
        };
        Self { plain, named, widths, styles, assignments, question }
    }

    pub fn texts(&self, param: usize) -> [&'static str; 6] {
        match self.styles[param] {
            Style::Whole => NUMBERS,
            Style::Money => MONEY,
            Style::Date => DATES,
            Style::Ordered => NAMES,
        }
    }

    pub fn numbers(&self, model: &Model, test: &Test) -> Cells {
        let number = |param: tcsat_model::ParamId| {
            let text = test.text(model, param)?;
            Some(self.texts(param.index()).iter().position(|own| *own == text).unwrap())
        };
        model.param_ids().map(number).collect()
    }

    fn term(&self, param: usize) -> String {
        match self.styles[param] {
            Style::Money => format!("((P{param} - {}) * 100)", MONEY[0]),
            Style::Date => format!("(P{param} - {})", DATES[0]),
            _ => format!("P{param}"),
        }
    }

    pub fn rewritten(&self, text: &str) -> String {
        let piece = |piece: Piece| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Term(param) => self.term(param),
            Piece::List(param, values) => {
                let test = |&value: &usize| match (self.texts(param)[value], self.styles[param]) {
                    (text, Style::Ordered) => format!("{text} <= P{param} and P{param} <= {text}"),
                    (text, _) if self.widths[param] > 1 => format!("P{param} = {text}"),
                    (text, _) => format!("P{param}[{text}]"),
                };
                format!("({})", values.iter().map(test).collect::<Vec<_>>().join(" or "))
            }
        };
        pieces(text).into_iter().map(piece).collect()
    }

    /// The numbers that a rule or an assignment holds a range against.
    pub fn thresholds(&self) -> Vec<(usize, usize)> {
        let rules = Spec { forced: Vec::new(), ..self.plain.clone() }.to_string();
        let text = self.assignments.iter().fold(rules, |text, own| format!("{text}\n{own}"));
        let of = |piece| match piece {
            Piece::List(param, values) if self.widths[param] > 1 => {
                values.into_iter().map(|value| (param, value)).collect()
            }
            _ => Vec::new(),
        };
        pieces(&text).into_iter().flat_map(of).collect()
    }

    pub fn outcome(&self, test: &Cells) -> usize {
        self.assignments.iter().rposition(|own| own.is_true(test)).map_or(0, |at| at + 1)
    }

    pub fn text(&self) -> String {
        let mut lines: Vec<String> =
            self.rewritten(&self.plain.to_string()).lines().map(str::to_owned).collect();
        for (param, &width) in self.widths.iter().enumerate() {
            let texts = &self.texts(param)[..self.plain.invalid[param].len()];
            let range = |(at, part): (usize, &[&str])| {
                format!("r{at} {{{}..{}}}", part[0], part[part.len() - 1])
            };
            let values = match self.styles[param] {
                _ if width > 1 => {
                    texts.chunks(width).enumerate().map(range).collect::<Vec<_>>().join(", ")
                }
                Style::Whole => continue,
                Style::Ordered => texts.join(" < "),
                _ => texts.join(", "),
            };
            lines[param] = format!("P{param}: {values}");
        }
        let rules = lines.iter_mut().skip(self.widths.len() + 1).take(self.plain.rules.len());
        for (at, rule) in rules.enumerate().step_by(2) {
            *rule = format!("rule Number {at}: {}", rule.replace(" -> ", " => "));
        }
        lines.push("[outputs]\nR: r0".to_owned());
        for (number, condition) in (1..).zip(&self.assignments) {
            lines.push(format!("if {} then R = r{number}", self.rewritten(&condition.to_string())));
        }
        lines.join("\n")
    }

    pub fn demands(&self) -> Demands<'_> {
        let named = |test: Cells| {
            test.iter()
                .zip(&self.widths)
                .map(|(cell, width)| cell.map(|number| number / width))
                .collect()
        };
        let valid: BTreeSet<Cells> = self.plain.valid_tests().into_iter().map(named).collect();
        Demands::of_tests(&self.named, valid.into_iter().collect())
    }
}

#[derive(PartialEq)]
enum Piece<'t> {
    Text(&'t str),
    /// A parameter that is compared or computed with.
    Term(usize),
    List(usize, Vec<usize>),
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, _) in text.match_indices('P') {
        let (line, rest) = (text[..at].rsplit('\n').next().unwrap(), &text[at + 2..]);
        if rest.starts_with(':')
            || line.ends_with("skipped(")
            || line.contains(">>")
            || line.starts_with("strength")
        {
            continue;
        }
        let param = text[at + 1..at + 2].parse().unwrap();
        pieces.push(Piece::Text(&text[done..at]));
        done = at + 2;
        pieces.push(match rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((values, _)) => {
                done += values.len() + 2;
                Piece::List(param, values.split(", ").map(|value| value.parse().unwrap()).collect())
            }
            None => Piece::Term(param),
        });
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}
