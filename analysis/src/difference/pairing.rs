//! Two models as one, in which parameters of one name take the same value.
//!
//! The first model's rules hold there, and the second's are only statements. So a test of it that
//! breaks one of those is a test that the first allows and the second may not.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{
    Comparison, Expr, Model, Origin, ParamId, Parameter, Rule, RuleKind, Term, Test, ValueId,
};

/// A parameter that both models have.
pub struct Link {
    /// The parameter in the first model and in the second.
    pub params: [ParamId; 2],
    /// Each value that both have, in the first model and in the second.
    pub values: Vec<[ValueId; 2]>,
}

pub struct Pairing {
    /// The two models, with idle skips added so that a linked parameter can be empty in both or in
    /// neither.
    pub models: [Arc<Model>; 2],
    /// Parameters of one name that share a value.
    pub links: Vec<Link>,
    /// The model whose variables are the first model's, and then the second's.
    pub joint: Arc<Model>,
    /// For each variable of the second model, the first model's that has the same name and the same
    /// values.
    twins: Vec<Option<ParamId>>,
}

/// A skip that never fires. It only gives these parameters a choice for being empty.
fn idle_skip(parameters: Vec<ParamId>) -> Option<Rule> {
    let rule = |parameters| Rule {
        kind: RuleKind::Skip { condition: Expr::constant(false), parameters },
        origin: Origin::default(),
    };
    (!parameters.is_empty()).then(|| rule(parameters))
}

fn variables(model: &Model) -> impl Iterator<Item = (ParamId, &Parameter)> {
    model
        .parameters
        .iter()
        .chain(&model.helpers)
        .enumerate()
        .map(|(index, variable)| (ParamId::new(index), variable))
}

/// The parameters whose numbers a rule, an output or a forced interaction reads.
fn numbers_that_matter(model: &Model) -> FxHashSet<ParamId> {
    let rules = model.rules.iter().map(Rule::expr);
    let forced = model.cover.forced.iter().map(|forced| &forced.statement);
    let in_statements = rules.chain(forced).flat_map(|statement| model.numbers_read(statement));
    in_statements.chain(model.numbers_in_outputs()).collect()
}

impl Pairing {
    pub fn new(first: &Model, second: &Model) -> Self {
        let by_name: FxHashMap<&str, ParamId> =
            variables(first).map(|(param, variable)| (variable.name.as_str(), param)).collect();
        let mut links = Vec::new();
        let mut twins = Vec::new();
        for (param, parameter) in variables(second) {
            let namesake = by_name.get(parameter.name.as_str()).copied();
            twins.push(
                namesake.filter(|&namesake| first.parameter(namesake).values == parameter.values),
            );
            let Some(namesake) = namesake else { continue };
            let positions: FxHashMap<&str, ValueId> = first
                .parameter(namesake)
                .value_ids()
                .map(|id| (first.value(namesake, id).name(), id))
                .collect();
            let values: Vec<_> = parameter
                .value_ids()
                .filter_map(|id| Some([*positions.get(parameter.value(id).name())?, id]))
                .collect();
            if !values.is_empty() {
                links.push(Link { params: [namesake, param], values });
            }
        }

        let skip_rules = [first, second].map(Model::skip_rules);
        let models = [0, 1].map(|side| {
            let mut model = [first, second][side].clone();
            let is_skippable =
                |link: &Link, side: usize| !skip_rules[side][link.params[side].index()].is_empty();
            let lacking = links
                .iter()
                .filter(|link| is_skippable(link, 1 - side) && !is_skippable(link, side));
            model.rules.extend(idle_skip(lacking.map(|link| link.params[side]).collect()));
            Arc::new(model)
        });
        let mut pairing = Self { models, links, twins, joint: Arc::default() };
        pairing.joint = Arc::new(pairing.joint_model());
        // Helpers are linked only as a first guess at their values.
        pairing.links.retain(|link| {
            link.params[0].index() < first.parameters.len()
                && link.params[1].index() < second.parameters.len()
        });
        pairing
    }

    /// Where a variable of the second model lies in the joint model.
    pub fn shifted(&self, param: ParamId) -> ParamId {
        ParamId::new(self.models[0].variable_count() + param.index())
    }

    fn joint_model(&self) -> Model {
        let [first, second] = &self.models;
        let numbered = |(index, (_, variable)): (usize, (ParamId, &Parameter))| {
            Parameter::of_values(index.to_string(), variable.values.clone())
        };
        let parameters =
            variables(first).chain(variables(second)).enumerate().map(numbered).collect();
        let skippable = first
            .skip_rules()
            .into_iter()
            .chain(second.skip_rules())
            .enumerate()
            .filter(|(_, rules)| !rules.is_empty());
        let skippable: Vec<ParamId> = skippable.map(|(index, _)| ParamId::new(index)).collect();
        let mut statements: Vec<Expr> = first
            .constraints()
            .into_iter()
            .map(|constraint| constraint.expr.into_owned())
            .collect();

        let read = [first, second].map(|model| numbers_that_matter(model));
        for Link { params, values } in &self.links {
            let in_first = params[0];
            let in_second = self.shifted(params[1]);
            let is_read = read.iter().zip(params).any(|(read, param)| read.contains(param));
            let shared: BTreeSet<ValueId> = values.iter().map(|pair| pair[0]).collect();
            statements.push(Expr::Is(in_first, shared.into_iter().collect()));
            if skippable.contains(&in_first) {
                statements.push(Expr::Skipped(in_first).iff(Expr::Skipped(in_second)));
            }
            for &[first_value, second_value] in values {
                let is_taken = Expr::is(in_first, first_value);
                statements.push(is_taken.clone().implies(Expr::is(in_second, second_value)));
                if is_read
                    && first.parameter(in_first).holds_number(first_value)
                    && second.parameter(params[1]).holds_number(second_value)
                {
                    let same_number = Expr::compare(
                        Term::Param(in_first),
                        Comparison::Equal,
                        Term::Param(in_second),
                    );
                    statements.push(is_taken.implies(same_number));
                }
            }
        }
        let rules = statements
            .into_iter()
            .map(|expr| Rule { kind: RuleKind::Require(expr), origin: Origin::default() });
        Model {
            parameters,
            rules: rules.chain(idle_skip(skippable)).collect(),
            is_lawless: true,
            ..Model::default()
        }
    }

    /// The second model's statement as the first would make it, where that is sure to mean the same.
    pub fn twin(&self, statement: &Expr) -> Option<Expr> {
        statement.scope().iter().all(|param| self.twins[param.index()].is_some()).then(|| {
            let mut twin = statement.clone();
            twin.renumber_params(&|param| self.twins[param.index()].unwrap_or(param));
            twin
        })
    }

    /// The second model's constraints that the first lacks. Each comes with the joint statement
    /// that it is broken.
    pub fn new_constraints(&self) -> Vec<(Expr, Expr)> {
        let known: FxHashSet<Expr> = self.models[0]
            .constraints()
            .into_iter()
            .map(|constraint| constraint.expr.into_owned())
            .collect();
        let all =
            self.models[1].constraints().into_iter().map(|constraint| constraint.expr.into_owned());
        let with_breach = |expr: Expr| {
            let mut shifted = expr.clone();
            shifted.renumber_params(&|param| self.shifted(param));
            (expr, (!shifted).holds())
        };
        all.filter(|expr| !self.twin(expr).is_some_and(|twin| known.contains(&twin)))
            .map(with_breach)
            .collect()
    }

    /// The statement that the second model forbids a joint test.
    pub fn second_is_broken(&self) -> Expr {
        Expr::Any(self.new_constraints().into_iter().map(|(_, breach)| breach).collect())
    }

    /// One model's part of a joint test.
    pub fn part(&self, joint: &Test, side: usize) -> Test {
        let start = if side == 0 { 0 } else { self.models[0].variable_count() };
        let part = start..start + self.models[side].parameters.len();
        let texts = joint.texts.iter().filter(|(param, _)| part.contains(&param.index()));
        Test {
            texts: texts
                .map(|(param, text)| (ParamId::new(param.index() - start), text.clone()))
                .collect(),
            cells: joint.cells[part].to_vec(),
        }
    }
}
