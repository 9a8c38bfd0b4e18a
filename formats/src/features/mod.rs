//! Feature models: a tree of Boolean parameters, each of which implies its parent.

mod featureide;
mod uvl;

use tcsat_model::{
    Comparison, Expr, Group, Model, ParamId, Parameter, Rule, RuleKind, Term, ValueId,
};

pub use self::featureide::parse as parse_featureide;
pub use self::uvl::{parse as parse_uvl, string_length as uvl_string_length};
use crate::names::{self, NameIndex};
use crate::quota::Quota;
use crate::source::Span;
use crate::{ReadError, Source};

/// Up to this many statements, "at most one" is a rule for each pair, which the search can repair.
const MOST_PAIRWISE: usize = 100;

struct Tree<'s> {
    source: &'s Source,
    model: Model,
    features: NameIndex<ParamId>,
    abstract_features: Vec<ParamId>,
    quota: Quota,
}

fn selected(feature: ParamId) -> Expr {
    Expr::is(feature, ValueId::new(1))
}

fn counted(parts: Vec<Expr>, comparison: Comparison, bound: usize) -> Expr {
    let bound = bound.min(i32::MAX as usize) as i64;
    Expr::compare(Term::Count(parts), comparison, Term::Number(bound.into()))
}

fn at_most(bound: usize, parts: Vec<Expr>) -> Expr {
    let is_small =
        parts.len() <= MOST_PAIRWISE && parts.iter().all(|part| matches!(part, Expr::Is(..)));
    if bound != 1 || !is_small {
        return counted(parts, Comparison::LessOrEqual, bound);
    }
    let excludes_earlier =
        |later: usize| parts[later].clone().implies(!Expr::Any(parts[..later].to_vec()));
    Expr::All((1..parts.len()).map(excludes_earlier).collect())
}

impl<'s> Tree<'s> {
    fn new(source: &'s Source) -> Self {
        Self {
            source,
            model: Model::default(),
            features: NameIndex::default(),
            abstract_features: Vec::new(),
            quota: Quota::default(),
        }
    }

    /// Abstract features only group others, so they need no coverage unless there are no others.
    fn finish(mut self) -> Model {
        self.abstract_features.dedup();
        if (1..self.model.parameters.len()).contains(&self.abstract_features.len()) {
            self.model.cover.groups.push(Group {
                strength: 0,
                parameters: self.abstract_features,
                only_adds: false,
            });
        }
        Model { is_feature_model: true, ..self.model }
    }

    /// A feature without a parent is always selected.
    fn add_feature(
        &mut self,
        name: &str,
        parent: Option<ParamId>,
        span: Span,
    ) -> Result<ParamId, ReadError> {
        let feature = ParamId::new(self.model.parameters.len());
        self.quota.add_parameter(2).map_err(|message| self.source.error(span.clone(), message))?;
        if !self.features.insert(name, feature) {
            let error = self.source.error(span, format!("`{name}` is declared twice"));
            return Err(error.help("rename one"));
        }
        self.model.parameters.push(Parameter::new(name, ["false", "true"]));
        let rule = match parent {
            Some(parent) => selected(feature).implies(selected(parent)),
            None => selected(feature),
        };
        self.require(rule, span)?;
        Ok(feature)
    }

    /// Where the parent is selected, so are from `least` to `most` of the children.
    fn add_group(
        &mut self,
        parent: ParamId,
        children: &[ParamId],
        least: usize,
        most: usize,
        span: Span,
    ) -> Result<(), ReadError> {
        let parts = || children.iter().copied().map(selected).collect::<Vec<_>>();
        if least > 0 {
            let enough = match parts() {
                mut only if least == 1 && only.len() == 1 => only.remove(0),
                parts if least == 1 => Expr::Any(parts),
                parts => counted(parts, Comparison::GreaterOrEqual, least),
            };
            self.require(selected(parent).implies(enough), span.clone())?;
        }
        if most < children.len() {
            self.require(at_most(most, parts()), span)?;
        }
        Ok(())
    }

    /// The rule has no text of its own, so messages say it as a sentence.
    fn require(&mut self, expr: Expr, span: Span) -> Result<(), ReadError> {
        self.quota
            .add_statement(&expr)
            .map_err(|message| self.source.error(span.clone(), message))?;
        self.model.rules.push(Rule {
            kind: RuleKind::Require(expr),
            origin: self.source.unquoted_origin(span),
        });
        Ok(())
    }

    fn feature(&self, name: &str, span: Span) -> Result<Expr, ReadError> {
        self.features.exact(name).map(selected).ok_or_else(|| {
            let known = self.model.parameters.iter().map(|parameter| parameter.name.as_str());
            self.source
                .error(span, format!("unknown feature `{name}`"))
                .help(names::help_with(name, known))
        })
    }
}
