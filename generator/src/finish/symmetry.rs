//! Another suite of the same size for another seed: values that no statement tells apart trade places.

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{Expr, Node, ParamId, Rule, Term, ValueId};
use tcsat_verify::random::Random;

pub fn shuffle_values(encoding: &Encoding, rows: &mut [Row], random: &mut Random) {
    let model = &encoding.model;
    let layout = &encoding.layout;
    // Two values are alike if the same lists of values name them. This notes the lists of each
    // choice.
    let mut lists = vec![Vec::new(); layout.choice_count()];
    let mut count = 0;
    let mut note = |param: ParamId, values: &[ValueId]| {
        count += 1;
        for &value in values {
            lists[layout.choice(param, value).index()].push(count);
        }
    };
    let mut is_compared = vec![false; layout.param_count()];
    let forced = model.cover.forced.iter().map(|line| &line.statement);
    let costs = model.cover.costs.iter().map(|line| &line.statement);
    for statement in model.rules.iter().map(Rule::expr).chain(forced).chain(costs) {
        statement.walk(&mut |node, _| match node {
            Node::Expr(Expr::Is(param, values)) => note(*param, values),
            Node::Term(Term::Param(param) | Term::Rank(param)) => is_compared[param.index()] = true,
            _ => {}
        });
    }
    for (param, values) in model.cover.ignored.iter().flatten() {
        note(*param, values);
    }

    // Each class of values that are alike is shuffled as it grows, by the method of Fisher and Yates.
    let mut images: Vec<Choice> = layout.all_choices().collect();
    let mut classes = FxHashMap::default();
    for (param, id, value) in
        model.values().filter(|(param, _, value)| !is_compared[param.index()] && !value.invalid)
    {
        let choice = layout.choice(param, id);
        let alike: &mut Vec<Choice> =
            classes.entry((param, value.weight, &lists[choice.index()])).or_default();
        alike.push(choice);
        images.swap(choice.index(), alike[random.below(alike.len())].index());
    }
    for choice in rows.iter_mut().flatten() {
        *choice = images[choice.index()];
    }
}
