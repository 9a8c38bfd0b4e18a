//! Implied constraints: the minimal forbidden tuples that no single rule states.

use rustc_hash::FxHashSet;
use tcsat_encoder::{Choice, Encoding};
use tcsat_model::RuleId;
use tcsat_solver::{Assumption, Explainer, Explanation, Oracle};
use tcsat_verify::coverage::infeasible_tuples;
use tcsat_verify::required::Required;
use tcsat_verify::subsets::Subsets;
use tcsat_verify::{Error, Tuple};

use super::Excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Implied {
    /// No test holds all of it, and some test holds each smaller part.
    pub tuple: Tuple,
    pub explanation: Explanation,
}

/// Finds the implied constraints on two or more values. A single forbidden value is a dead value,
/// and is reported as one.
pub fn find(
    oracle: &Oracle,
    explainer: &mut Explainer,
    required: Required,
    most_listed: usize,
) -> Result<Excerpt<Implied>, Error> {
    let encoding = oracle.encoding();
    let forbidden = infeasible_tuples(oracle, required)?;
    let readers = Readers::new(encoding);

    let mut found = Excerpt { items: Vec::new(), total: 0 };
    let mut minimal: FxHashSet<&[Choice]> = FxHashSet::default();
    'tuples: for tuple in &forbidden {
        if has_part_among(tuple, &minimal) {
            continue;
        }
        minimal.insert(tuple);
        if tuple.len() == 1 {
            continue;
        }
        let facts: Vec<Assumption> =
            tuple.iter().map(|&choice| Assumption::Takes(choice)).collect();
        for rule in readers.of_all(encoding, tuple) {
            if explainer.forbids(&facts, &[rule])? {
                continue 'tuples;
            }
        }
        found.total += 1;
        if found.items.len() < most_listed
            && let Some(explanation) = explainer.explain(&facts)?.forbidden()
        {
            found.items.push(Implied { tuple: encoding.layout.values(tuple), explanation });
        }
    }
    Ok(found)
}

fn has_part_among(tuple: &[Choice], others: &FxHashSet<&[Choice]>) -> bool {
    // Dead values start no tuple, so only parts of two or more can be forbidden.
    (2..tuple.len()).any(|size| {
        let mut subsets = Subsets::new(size, tuple.len());
        let mut part = Vec::new();
        while let Some(subset) = subsets.advance() {
            part.clear();
            part.extend(subset.iter().map(|&position| tuple[position]));
            if others.contains(&part[..]) {
                return true;
            }
        }
        false
    })
}

/// For each parameter, the rules that mention it, in order.
struct Readers(Vec<Vec<RuleId>>);

impl Readers {
    fn new(encoding: &Encoding) -> Self {
        let model = &encoding.model;
        let mut readers = vec![Vec::new(); model.variable_count()];
        for rule_id in model.rule_ids() {
            let rule = model.rule(rule_id);
            for param in rule.expr().scope().iter().chain(rule.skips()) {
                readers[param.index()].push(rule_id);
            }
        }
        Self(readers)
    }

    /// Only a rule that mentions every parameter of a minimal forbidden tuple can state it.
    fn of_all(&self, encoding: &Encoding, tuple: &[Choice]) -> Vec<RuleId> {
        let lists = || tuple.iter().map(|&choice| &self.0[encoding.layout.param(choice).index()]);
        let shortest = lists().min_by_key(|list| list.len()).into_iter().flatten().copied();
        shortest.filter(|rule| lists().all(|list| list.binary_search(rule).is_ok())).collect()
    }
}
