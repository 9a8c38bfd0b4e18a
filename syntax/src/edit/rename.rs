//! Renaming, with every use.
//!
//! The declaration is changed first. Reading that text shows what each parameter and value is now
//! called, through structures and copies, and each use whose target has a new name is respelt.

use tcsat_model::{Expr, Model, Rule};

use super::{Declared, Document, Splice, child, span};
use crate::ReadError;
use crate::names::loose;
use crate::parse::outline::Target;
use crate::print::{name_text, plain_text, quoted};
use crate::tree::{Kind, Node, Positions};

impl Document {
    pub fn rename_parameter(&self, parameter: Declared, name: &str) -> Result<Self, ReadError> {
        let mut splices = vec![(name_span(&self.declaration(parameter)?), name_text(name))];
        splices.extend(
            self.copies_of(parameter).map(|copy| (span(&copy), format!("<{}>", name_text(name)))),
        );
        self.renamed(&splices)
    }

    pub fn rename_value(
        &self,
        parameter: Declared,
        value: &str,
        name: &str,
    ) -> Result<Self, ReadError> {
        self.renamed(&[(name_span(&self.value(parameter, value)?), plain_text(name))])
    }

    /// The output or the alias that this line declares.
    pub fn rename_on_line(&self, line: usize, name: &str) -> Result<Self, ReadError> {
        let declared = child(&self.line(line)?, Kind::Name)
            .ok_or_else(|| ReadError::new(format!("line {line} declares no name")))?;
        self.renamed(&[(span(&declared), name_text(name))])
    }

    /// Its copies keep their own names, so no statement changes.
    pub fn rename_structure(&self, structure: &str, name: &str) -> Result<Self, ReadError> {
        if name.trim().is_empty()
            || name.contains(['"', ']', '>', '\r', '\n'])
            || !self.sections(Kind::ParameterSection, Some(name)).is_empty()
        {
            return Err(ReadError::new(format!("a structure cannot be called `{name}` here"))
                .help("give it a name of its own, without quotes or brackets"));
        }
        let sections = [Kind::ParameterSection, Kind::RuleSection]
            .into_iter()
            .flat_map(|kind| self.sections(kind, Some(structure)));
        let headers = sections
            .filter_map(|own| child(&own, Kind::Header))
            .map(|header| (name_span(&header), name.to_owned()));
        let is_copy = |copy: &Node| {
            loose(copy.to_string().trim_matches(['<', '>']).trim().trim_matches('"'))
                == loose(structure)
        };
        let copies = self
            .nodes(Kind::Copy)
            .filter(is_copy)
            .map(|copy| (span(&copy), format!("<{}>", name_text(name))));
        let edited = self.edited(headers.chain(copies).collect(), 0)?;
        if edited.model.parameters != self.model.parameters {
            return Err(ReadError::new("this name would change what a copy stands for")
                .help("choose one that no parameter has"));
        }
        Ok(edited)
    }

    /// Each `<Name>` that stands for its values: a name is sought in its own structure first.
    fn copies_of(&self, parameter: Declared) -> impl Iterator<Item = Node> {
        let declared = self.declaration(parameter).ok().map(|own| span(&own));
        self.nodes(Kind::Copy).filter(move |copy| {
            let typed = copy.to_string();
            let target = typed.trim_matches(['<', '>']).trim().trim_matches('"');
            let section = copy.ancestors().find(|node| node.kind() == Kind::ParameterSection);
            let structure = section.and_then(|own| super::name_in(&child(&own, Kind::Header)?));
            let found = [structure.as_deref(), None].into_iter().find_map(|structure| {
                let all = self.declarations(structure);
                let find = |fold: fn(&str) -> String| {
                    all.iter().find(|own| {
                        super::name_in(own).is_some_and(|name| fold(&name) == fold(target))
                    })
                };
                find(str::to_owned).or_else(|| find(loose)).map(span)
            });
            found == declared && self.sections(Kind::ParameterSection, Some(target)).is_empty()
        })
    }

    fn renamed(&self, declared: &[Splice]) -> Result<Self, ReadError> {
        // A line that cannot be read may hold uses too.
        self.model()?;
        let halfway = self.spliced(declared.to_vec());
        let sizes =
            |own: &Self| own.resolutions.iter().map(|own| own.parameters.len()).collect::<Vec<_>>();
        if sizes(&halfway) != sizes(self) {
            halfway.model()?;
        }
        // Bare words can be read in another way than was meant, and then quotes settle it.
        let attempt = |is_quoted| {
            let edited =
                self.edited([declared, &self.respelt_uses(&halfway, is_quoted)].concat(), 0)?;
            if statements(&edited.model).eq(statements(&self.model))
                && expectations(&edited.model).eq(expectations(&self.model))
            {
                return Ok(edited);
            }
            let error = ReadError::new("this name would change what a statement means");
            Err(error.help("first rewrite the statements that compare or count with it"))
        };
        attempt(false).or_else(|_| attempt(true))
    }

    fn respelt_uses(&self, renamed: &Self, is_quoted: bool) -> Vec<Splice> {
        let (positions, mut splices) = (Positions::new(&self.source), Vec::new());
        for (old, new) in self.resolutions.iter().zip(&renamed.resolutions) {
            for used in &old.uses {
                let copy = old.copy_of(used);
                let spelling = new.spelling(&used.target, copy);
                let Some(text) = spelling.filter(|_| spelling != old.spelling(&used.target, copy))
                else {
                    continue;
                };
                let text = match used.target {
                    _ if is_quoted => quoted(text),
                    Target::Name(_) => name_text(text),
                    Target::Value(..) => plain_text(text),
                };
                splices.push((positions.typed(&used.span), text));
            }
        }
        splices
    }
}

fn name_span(node: &Node) -> std::ops::Range<usize> {
    span(&child(node, Kind::Name).unwrap_or_else(|| node.clone()))
}

fn statements(model: &Model) -> impl Iterator<Item = &Expr> {
    let conditions = model.assignments.iter().map(|assignment| &assignment.condition);
    let forced = model.cover.forced.iter().map(|forced| &forced.statement);
    let costs = model.cover.costs.iter().map(|cost| &cost.statement);
    model.rules.iter().map(Rule::expr).chain(conditions).chain(forced).chain(costs)
}

/// A new name can turn an output's text into arithmetic.
fn expectations(model: &Model) -> impl Iterator<Item = &tcsat_model::Expectation> {
    model.output_ids().flat_map(|output| model.possible_expectations(output))
}
