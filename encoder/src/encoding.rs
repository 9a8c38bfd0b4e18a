//! A model in the forms that the solvers and the search need.

use std::sync::{Arc, OnceLock};

use tcsat_model::{Cause, Expr, Model, ModelError, ParamId, index_type};
use thiserror::Error;

use crate::circuit::{Circuit, Wire};
use crate::clauses::{GateLiterals, choice_literals};
use crate::cubes::{self, Cube};
use crate::lean::lean_cubes;
use crate::lower::{COMBINATION_LIMIT, Lowering, Refusal};
use crate::{Choice, Cnf, Layout, Lit, Nogoods, Numbers, Spellings, Theory};

index_type! {
    /// A position in [`Model::constraints`]. A rule's constraint has the rule's own position.
    ConstraintId(u32)
}

index_type! {
    /// A position among the statements that were encoded beside the model.
    StatementId(u32)
}

#[derive(Clone, Debug, Error)]
pub enum EncodeError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(
        "arithmetic and comparisons combine at least {count} pairs of values, \
         and the limit is {COMBINATION_LIMIT}"
    )]
    TooManyCombinations { cause: Option<Cause>, count: usize },
    #[error("with ranges this wide, this arithmetic needs z3: {reason}")]
    RangesTooLarge { cause: Option<Cause>, reason: String },
}

impl EncodeError {
    /// The constraint that could not be encoded, unless it was another statement.
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Model(error) => error.rule().map(Cause::Rule),
            Self::TooManyCombinations { cause, .. } | Self::RangesTooLarge { cause, .. } => *cause,
        }
    }

    fn new(Refusal(count): Refusal, cause: Option<Cause>) -> Self {
        Self::TooManyCombinations { cause, count }
    }
}

/// A constraint too large for nogoods. The search evaluates it instead.
#[derive(Clone, Debug)]
pub struct Formula {
    pub cause: Cause,
    pub expr: Expr,
    pub scope: Vec<ParamId>,
    pub size: usize,
}

#[derive(Debug)]
pub struct Encoding {
    pub model: Arc<Model>,
    pub layout: Layout,
    pub cnf: Cnf,
    lean_cnf: Option<Cnf>,
    /// Together, nogoods and formulas say what the CNF says.
    pub nogoods: Nogoods,
    pub formulas: Vec<Formula>,
    /// What the CNF leaves out.
    pub numbers: Numbers,
    /// Empty but in a spelled-out encoding.
    pub spellings: Spellings,
    /// Empty but in an abstract one.
    pub theory: Theory,
    /// Of either, the columns after the model's own.
    pub hidden_columns: usize,
    pub(crate) abstracted: OnceLock<Option<Arc<Self>>>,
    pub(crate) statements: Vec<Expr>,
    pub(crate) spelled: OnceLock<Result<Arc<Self>, EncodeError>>,
    causes: Vec<Cause>,
    invalid: Vec<Choice>,
    choice_lits: Vec<Lit>,
    statement_lits: Vec<Lit>,
    /// The first parameter of each one's component; `None` where no constraint reads it.
    components: Vec<Option<ParamId>>,
}

impl Encoding {
    /// Encodes the model, with a literal for the truth of each of `statements`.
    pub fn new(model: Arc<Model>, statements: &[Expr]) -> Result<Self, EncodeError> {
        model.validate()?;
        let numbers = Numbers::new(&model, statements);
        Self::build(model, statements, numbers, Spellings::new())
    }

    pub(crate) fn build(
        model: Arc<Model>,
        statements: &[Expr],
        numbers: Numbers,
        spellings: Spellings,
    ) -> Result<Self, EncodeError> {
        let layout = Layout::new(&model);
        let constraints = model.constraints();
        let mut lowering = Lowering::new(&model, &spellings, Circuit::new(&layout));

        // Each constraint forbids some cubes of inputs and, if it is large, some whole gates.
        let mut forbidden_cubes: Vec<(ConstraintId, Cube)> = Vec::new();
        let mut forbidden_gates: Vec<(ConstraintId, Cube)> = Vec::new();
        let (mut formulas, mut lemmas) = (Vec::new(), Vec::new());
        for (index, constraint) in constraints.iter().enumerate() {
            let id = ConstraintId::new(index);
            if numbers.has_constraint(id) {
                continue;
            }
            let refused = |refusal| EncodeError::new(refusal, Some(constraint.cause));
            let broken = lowering.statement(&constraint.expr).map_err(refused)?.no;
            let (gates_before, mut steps) = (forbidden_gates.len(), 0);
            for way in lowering.circuit.alternatives(broken) {
                match cubes::expand(&mut lowering.circuit, way, &mut steps) {
                    Some(cubes) => forbidden_cubes.extend(cubes.into_iter().map(|cube| (id, cube))),
                    None => forbidden_gates.push((id, Cube::from_slice(&[way]))),
                }
            }
            let own_lemmas = std::mem::take(&mut lowering.lemmas);
            if forbidden_gates.len() > gates_before {
                lemmas.extend(own_lemmas);
                let expr = constraint.expr.as_ref();
                let size = expr.size_and_depth().0;
                formulas.push(Formula {
                    cause: constraint.cause,
                    expr: expr.clone(),
                    scope: expr.scope(),
                    size,
                });
            }
        }
        let statement_wires: Vec<Wire> = statements
            .iter()
            .enumerate()
            .map(|(position, statement)| match numbers.has_statement(StatementId::new(position)) {
                true => Ok(Wire::TRUE),
                false => lowering.statement(statement).map(|truth| truth.yes),
            })
            .collect::<Result<_, _>>()
            .map_err(|refusal| EncodeError::new(refusal, None))?;

        let all_cubes: Vec<&Cube> = forbidden_cubes.iter().map(|(_, cube)| cube).collect();
        let lean = lean_cubes(&mut lowering.circuit, &all_cubes);

        let circuit = &lowering.circuit;
        let mut cnf = Cnf::default();
        let choice_lits = choice_literals(&layout, &mut cnf);
        let forbidden = || forbidden_cubes.iter().chain(&forbidden_gates);
        let roots = forbidden()
            .map(|(_, cube)| cube)
            .chain(&lemmas)
            .flatten()
            .chain(&statement_wires)
            .copied();
        let gates = GateLiterals::define(circuit, roots, &choice_lits, &mut cnf);
        let clause = |cube: &Cube| cube.iter().map(|&wire| !gates.of(wire)).collect::<Vec<_>>();
        let lean_cnf = lean.as_ref().map(|lean| {
            let mut cnf = cnf.clone();
            let cubes = lean.iter().chain(forbidden_gates.iter().map(|(_, gate)| gate));
            cubes.chain(&lemmas).for_each(|cube| cnf.push(&clause(cube), None));
            cnf
        });
        forbidden().for_each(|(id, cube)| cnf.push(&clause(cube), Some(*id)));
        lemmas.iter().for_each(|lemma| cnf.push(&clause(lemma), None));
        let nogoods = lean.as_ref().map_or(all_cubes, |lean| lean.iter().collect());

        let cube_scope = |(_, cube): &(_, Cube)| cube.iter().map(|&i| circuit.set(i).0).collect();
        let scopes = forbidden_cubes.iter().map(cube_scope);
        let scopes = scopes.chain(formulas.iter().map(|formula| formula.scope.clone()));
        let scopes = scopes.chain(numbers.groups.iter().cloned());
        let invalid = model.values().filter(|(.., value)| value.invalid);
        Ok(Self {
            invalid: invalid.map(|(param, value, _)| layout.choice(param, value)).collect(),
            components: components(layout.param_count(), scopes),
            nogoods: Nogoods::new(circuit, nogoods.into_iter().map(|cube| &cube[..])),
            causes: constraints.iter().map(|constraint| constraint.cause).collect(),
            statement_lits: statement_wires.iter().map(|&wire| gates.of(wire)).collect(),
            model: Arc::clone(&model),
            layout,
            cnf,
            lean_cnf,
            formulas,
            numbers,
            hidden_columns: spellings.len(),
            spellings,
            theory: Theory::default(),
            abstracted: OnceLock::new(),
            statements: statements.to_vec(),
            spelled: OnceLock::new(),
            choice_lits,
        })
    }

    /// The same formula over the same variables, for when no clause need be traced to its rule.
    pub fn lean_cnf(&self) -> &Cnf {
        self.lean_cnf.as_ref().unwrap_or(&self.cnf)
    }

    #[inline]
    pub fn lit(&self, choice: Choice) -> Lit {
        self.choice_lits[choice.index()]
    }

    /// True exactly where the statement at this position is true, unless it reads numbers.
    pub fn statement_lit(&self, statement: StatementId) -> Lit {
        self.statement_lits[statement.index()]
    }

    pub fn cause(&self, constraint: ConstraintId) -> Cause {
        self.causes[constraint.index()]
    }

    pub fn constraint_ids(&self) -> impl Iterator<Item = ConstraintId> + use<> {
        (0..self.causes.len()).map(ConstraintId::new)
    }

    /// Parameters in different components take their values independently.
    #[inline]
    pub fn component(&self, param: ParamId) -> Option<ParamId> {
        self.components[param.index()]
    }

    #[inline]
    pub fn is_constrained(&self, choice: Choice) -> bool {
        self.component(self.layout.param(choice)).is_some()
    }

    #[inline]
    pub fn is_invalid(&self, choice: Choice) -> bool {
        self.invalid.binary_search(&choice).is_ok()
    }

    /// The choices that are invalid values, in order.
    pub fn invalid_choices(&self) -> &[Choice] {
        &self.invalid
    }

    pub fn invalid_in(&self, row: &[Choice]) -> Option<Choice> {
        self.invalid.iter().copied().find(|&choice| self.layout.row_holds(row, &[choice]))
    }

    /// The row that an assignment of the CNF's variables stands for.
    pub fn decode(&self, is_true: impl Fn(Lit) -> bool) -> Vec<Choice> {
        let chosen = |param| self.layout.choices(param).find(|&choice| is_true(self.lit(choice)));
        self.layout.params().map(|param| chosen(param).expect("one choice is true")).collect()
    }
}

pub(crate) fn components(
    params: usize,
    scopes: impl Iterator<Item = Vec<ParamId>>,
) -> Vec<Option<ParamId>> {
    fn root(parents: &mut [usize], mut member: usize) -> usize {
        while parents[member] != member {
            parents[member] = parents[parents[member]];
            member = parents[member];
        }
        member
    }
    let mut parents: Vec<usize> = (0..params).collect();
    let mut constrained = vec![false; params];
    for scope in scopes {
        for param in &scope {
            constrained[param.index()] = true;
            let (a, b) = (root(&mut parents, scope[0].index()), root(&mut parents, param.index()));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..params).map(|p| constrained[p].then(|| ParamId::new(root(&mut parents, p)))).collect()
}
