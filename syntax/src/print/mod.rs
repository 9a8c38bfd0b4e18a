//! Model → text. This is the only code that quotes a name or prints a rule.

mod quoting;
mod tabulate;

use tcsat_model::{
    Arithmetic, Comparison, Expectation, Expr, Group, Model, OutputId, ParamId, Rule, RuleKind,
    Term, Unit, ValueId,
};

use self::quoting::{behaviour_text, listed, swallows};
pub use self::quoting::{
    expansion_text, name_text, ordered_list, plain_text, quoted, value_list, value_text,
};
pub use self::tabulate::{by_cases, tabulate};
use crate::names::loose;

/// The lines below `[rules]`, `[outputs]`, `[cover]` and `[steps]`.
pub struct Sections {
    pub rules: Vec<String>,
    pub outputs: Vec<String>,
    pub cover: Vec<String>,
    pub steps: Vec<String>,
}

/// Such as `OS[macOS] and Name["a, b"]`, which can be pasted into a model.
pub fn tuple_text(model: &Model, tuple: &[(ParamId, ValueId)]) -> String {
    let printer = Printer::new(model);
    tuple
        .iter()
        .map(|&(param, value)| printer.test(param, &[value]))
        .collect::<Vec<_>>()
        .join(" and ")
}

pub struct Printer<'m> {
    model: &'m Model,
    /// Only such a name can swallow another.
    phrases: Vec<&'m str>,
}

impl<'m> Printer<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, phrases: model.column_names().filter(|name| swallows(name, "")).collect() }
    }

    pub fn name(&self, param: ParamId) -> String {
        let name = &self.model.parameter(param).name;
        if self.phrases.iter().any(|phrase| swallows(phrase, name)) {
            quoted(name)
        } else {
            name_text(name)
        }
    }

    /// Such as `OS[linux, macOS]`.
    pub fn test(&self, param: ParamId, values: &[ValueId]) -> String {
        format!(
            "{}[{}]",
            self.name(param),
            listed(values.iter().map(|&value| plain_text(self.model.value(param, value).name())))
        )
    }

    pub fn rule(&self, rule: &Rule) -> String {
        let head = rule.origin.name.as_ref().map(|name| format!("rule {}: ", name_text(name)));
        head.unwrap_or_default() + &self.nameless_rule(&rule.kind)
    }

    fn expectation(&self, expectation: &Expectation) -> String {
        match expectation.formula() {
            Some(formula) => self.term(&formula.term),
            None => expectation
                .behaviours()
                .iter()
                .map(|text| behaviour_text(text))
                .collect::<Vec<_>>()
                .join(" | "),
        }
    }

    fn nameless_rule(&self, kind: &RuleKind) -> String {
        match kind {
            RuleKind::Skip { condition, parameters } => format!(
                "{} >> {}",
                self.expr(condition),
                listed(parameters.iter().map(|&p| self.name(p)))
            ),
            RuleKind::Require(Expr::Not(inner)) => format!("never {}", self.expr(inner)),
            RuleKind::Require(expr) => self.expr(expr),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        if let Some((condition, then, otherwise)) = expr.as_if_else() {
            return format!(
                "if {} then {} else {}",
                self.operand(condition),
                self.operand(then),
                self.operand(otherwise)
            );
        }
        let joined = |parts: &[Expr], word| {
            parts.iter().map(|part| self.operand(part)).collect::<Vec<_>>().join(word)
        };
        match expr {
            Expr::All(parts) if parts.is_empty() => "0 = 0".to_owned(),
            Expr::Any(parts) if parts.is_empty() => "0 = 1".to_owned(),
            // Unknown where the parameter is skipped, and otherwise false.
            Expr::Is(param, values) if values.is_empty() => {
                let any = self.test(*param, &[ValueId::new(0)]);
                format!("({any} and not {any})")
            }
            Expr::Is(param, values) => self.test(*param, values),
            Expr::Skipped(param) => format!("skipped({})", self.name(*param)),
            Expr::Compare(left, comparison, right) => {
                self.comparison(expr, left, *comparison, right)
            }
            Expr::Not(inner) => format!("not {}", self.operand(inner)),
            Expr::Holds(inner) => format!("count({}) = 1", self.expr(inner)),
            Expr::All(parts) => joined(parts, " and "),
            Expr::Any(parts) => joined(parts, " or "),
            Expr::Implies(left, right) => {
                format!("{} -> {}", self.operand(left), self.operand(right))
            }
            Expr::Iff(left, right) => format!("{} <-> {}", self.operand(left), self.operand(right)),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::All(parts) | Expr::Any(parts) if parts.len() == 1 => self.operand(&parts[0]),
            Expr::All(_) | Expr::Any(_) | Expr::Implies(..) | Expr::Iff(..) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }

    fn comparison(
        &self,
        whole: &Expr,
        left: &Term,
        comparison: Comparison,
        right: &Term,
    ) -> String {
        // Other formats allow forms that this language reads differently or refuses.
        let is_unusual = match (left, right) {
            (Term::Param(a), Term::Param(b)) => {
                let (a, b) = (self.model.parameter(*a), self.model.parameter(*b));
                let has_value = |p: &tcsat_model::Parameter, name: &str| {
                    p.values.iter().any(|v| v.name().to_lowercase() == name.to_lowercase())
                };
                has_value(a, &b.name)
                    || !a.values.iter().any(|x| b.values.iter().any(|y| x.scalar() == y.scalar()))
                        && !comparison.needs_order()
            }
            (Term::Param(_), Term::Number(_)) | (Term::Number(_), Term::Param(_)) => {
                !comparison.needs_order()
            }
            (Term::Text(_), other) | (other, Term::Text(_)) => !matches!(other, Term::Param(_)),
            _ => false,
        };
        let has_skips = || self.model.rules.iter().any(|rule| !rule.skips().is_empty());
        match (is_unusual && !has_skips() && !self.model.reads_numbers(whole))
            .then(|| tabulate(self.model, whole))
            .flatten()
        {
            Some(cases) => self.operand(&cases),
            None => format!(
                "{} {} {}",
                self.side(left, right),
                comparison.symbol(),
                self.side(right, left)
            ),
        }
    }

    /// In quotes, a name that is also a value of the other side would be read as that value.
    fn side(&self, term: &Term, other: &Term) -> String {
        if let (Term::Param(param), Term::Param(other)) = (term, other) {
            let name = &self.model.parameter(*param).name;
            if self
                .model
                .parameter(*other)
                .values
                .iter()
                .any(|value| loose(value.name()) == loose(name))
            {
                return name.clone();
            }
        }
        self.term(term)
    }

    fn term(&self, term: &Term) -> String {
        let operand = |term: &Term| {
            if matches!(term, Term::Chain(..)) {
                format!("({})", self.term(term))
            } else {
                self.term(term)
            }
        };
        match term {
            Term::Param(param) | Term::Rank(param) => self.name(*param),
            Term::Date(day) => Unit::Day.text(*day),
            Term::Number(number) => number.to_string(),
            Term::Text(text) => quoted(text),
            Term::Count(parts) if parts.is_empty() => "0".to_owned(),
            Term::Count(parts) => {
                format!("count({})", listed(parts.iter().map(|part| self.expr(part))))
            }
            Term::Chain(first, rest) => {
                let (mut text, mut is_sum) = (operand(first), false);
                for (operator, term) in rest {
                    let (right, adds) =
                        (operand(term), matches!(operator, Arithmetic::Add | Arithmetic::Subtract));
                    let left = if std::mem::replace(&mut is_sum, adds) && !adds {
                        format!("({text})")
                    } else {
                        text
                    };
                    text = match operator {
                        // Each of these doubles the text. One too long is refused when it is read back.
                        Arithmetic::DivideWhole if left.len() < 1 << 20 => {
                            format!("({left} - {left} % {right}) / {right}")
                        }
                        _ => format!("{left} {} {right}", operator.symbol()),
                    };
                }
                text
            }
        }
    }

    fn cover(&self) -> Vec<String> {
        let (model, cover) = (self.model, &self.model.cover);
        let overall = model.default_strength();
        // Here a group below the overall strength always lowers it, so one that only adds is
        // written above an overall strength of 1.
        let adds_below =
            cover.groups.iter().any(|group| group.only_adds && group.strength < overall);
        let (strength, groups) = if adds_below {
            let uncovered = cover.groups.iter().filter(|group| group.strength == 0).cloned();
            (
                Some(1),
                cover
                    .required_groups(model.parameters.len(), overall)
                    .into_iter()
                    .chain(uncovered)
                    .collect(),
            )
        } else {
            (cover.strength, cover.groups.clone())
        };
        let group = |group: &Group| {
            let strength = if group.strength < overall && !adds_below {
                group.strength
            } else {
                group.strength.min(group.parameters.len())
            };
            let lowers_by_mistake = strength < group.strength && strength < overall && !adds_below;
            let strength = if lowers_by_mistake { overall } else { strength };
            format!(
                "strength {strength}: {}",
                listed(group.parameters.iter().map(|&param| self.name(param)))
            )
        };
        let mut lines: Vec<String> = strength
            .iter()
            .map(|strength| format!("strength {strength}"))
            .chain(groups.iter().map(group))
            .collect();
        for forced in &cover.forced {
            lines.push(
                format!(
                    "force {}: {}",
                    quoted(forced.name.as_deref().unwrap_or_default()),
                    self.expr(&forced.statement)
                )
                .replace("force \"\": ", "force "),
            );
        }
        lines.extend(
            cover
                .costs
                .iter()
                .map(|cost| format!("cost {}: {}", cost.amount, self.expr(&cost.statement))),
        );
        for combination in &cover.ignored {
            lines.push(format!(
                "ignore {}",
                combination
                    .iter()
                    .map(|(param, values)| self.test(*param, values))
                    .collect::<Vec<_>>()
                    .join(" and ")
            ));
        }
        let weighted = model.values().filter(|(.., value)| value.weight != 1);
        lines.extend(weighted.map(|(param, id, value)| {
            format!("weight {}: {}", value.weight, self.test(param, &[id]))
        }));
        lines
    }
}

impl Sections {
    pub fn of(model: &Model) -> Self {
        let printer = Printer::new(model);
        let output_name = |output: OutputId| name_text(&model.output(output).name);
        let defaults = model.outputs.iter().map(|output| {
            format!("{}: {}", name_text(&output.name), printer.expectation(&output.default))
        });
        let assignments = model.assignments.iter().map(|assignment| {
            let values = assignment.values.iter().map(|(output, value)| {
                format!("{} = {}", output_name(*output), printer.expectation(value))
            });
            format!("if {} then {}", printer.operand(&assignment.condition), listed(values))
        });
        let orders = model.ordered.iter().map(|&param| format!("ordered {}", printer.name(param)));
        let rules = orders.chain(model.rules.iter().map(|rule| printer.rule(rule))).collect();
        let steps = model.steps.iter().map(|step| {
            let params = step.parameters.iter().map(|&param| printer.name(param));
            format!(
                "{}: {}",
                quoted(&step.name),
                listed(params.chain(step.outputs.iter().map(|&at| output_name(at))))
            )
        });
        let essential =
            model.essential.iter().map(|&param| format!("essential: {}", printer.name(param)));
        Self {
            rules,
            outputs: defaults.chain(assignments).collect(),
            cover: printer.cover(),
            steps: steps.chain(essential).collect(),
        }
    }

    /// With their headers.
    pub fn lines(self) -> Vec<String> {
        let sections = [
            ("[rules]", self.rules),
            ("[outputs]", self.outputs),
            ("[cover]", self.cover),
            ("[steps]", self.steps),
        ];
        let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled
            .flat_map(|(header, lines)| [String::new(), header.to_owned()].into_iter().chain(lines))
            .collect()
    }
}

pub fn model_text(model: &Model) -> String {
    let printer = Printer::new(model);
    let mut sections = Sections::of(model);
    let mut declaration = |param: ParamId| {
        let (name, values) = (printer.name(param), &model.parameter(param).values);
        let ordered = ordered_list(values).filter(|_| model.ordered.contains(&param));
        if ordered.is_some() {
            sections.rules.retain(|line| *line != format!("ordered {name}"));
        }
        format!("{name}: {}", ordered.unwrap_or_else(|| value_list(values)))
    };
    let declarations: Vec<String> = model.param_ids().map(&mut declaration).collect();
    declarations.into_iter().chain(sections.lines()).map(|line| line + "\n").collect()
}
