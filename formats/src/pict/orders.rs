//! Orders and sub-models → groups of parameters with a strength each.
//!
//! PICT makes each sub-model's rows the values of one parameter. What that guarantees, whichever
//! rows it picks, is that each of the sub-model's tuples meets those of the other parameters and
//! sub-models. Requiring just that loses no valid tuple where constraints span the groups.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use tcsat_model::{Group, ParamId};

use super::Reader;
use crate::{ReadError, quota};

const MOST_GROUPS: usize = 5_000;

fn subsets<T: Clone>(items: &[T], size: usize) -> Result<Vec<Vec<T>>, String> {
    let mut subsets: Vec<(Vec<T>, usize)> = vec![(Vec::new(), 0)];
    for taken in 0..size {
        let end = (items.len() + taken + 1).saturating_sub(size);
        within_limit(subsets.iter().map(|(_, next)| end.saturating_sub(*next)).sum())?;
        let grown = |(subset, next): &(Vec<T>, usize)| {
            (*next..end)
                .map(|item| ([&subset[..], &items[item..=item]].concat(), item + 1))
                .collect::<Vec<_>>()
        };
        subsets = subsets.iter().flat_map(grown).collect();
    }
    Ok(subsets.into_iter().map(|(subset, _)| subset).collect())
}

fn within_limit(groups: usize) -> Result<usize, String> {
    quota::within(
        groups as u128,
        MOST_GROUPS,
        "or more sets of parameters to combine with sub-models",
    )
}

fn adding(strength: usize, parameters: Vec<ParamId>) -> Group {
    Group { strength, parameters, only_adds: true }
}

fn lowering(strength: usize, parameters: Vec<ParamId>) -> Group {
    Group { strength, parameters, only_adds: false }
}

impl Reader<'_> {
    /// Reads a line such as `{ A, B, C } @ 2`. Without an order, it has 0 until the overall one is
    /// known.
    pub fn sub_model(&mut self, line: &str) -> Result<(), ReadError> {
        let malformed =
            |message: &str| self.source.error_at(line, message).help("write `{ A, B, C } @ 2`");
        let (inside, after) = line[1..].rsplit_once('}').unwrap_or_default();
        let named = |separator| -> Result<Vec<ParamId>, ReadError> {
            let names = inside
                .split(separator)
                .map(str::trim)
                .filter(|name| separator == ',' || !name.is_empty());
            names.map(|name| self.param(name, self.source.span_of(name))).collect()
        };
        let mut members =
            named(',').or_else(|error| named(self.syntax.value_separator).map_err(|_| error))?;
        members.sort_unstable();
        members.dedup();
        let order = match after.trim().strip_prefix('@').map(|order| order.trim().parse::<usize>())
        {
            _ if members.is_empty() => return Err(malformed("this sub-model is empty")),
            None if after.trim().is_empty() => 0,
            Some(Ok(order)) if (1..=members.len()).contains(&order) => order,
            _ => {
                return Err(malformed(&format!(
                    "the order of this sub-model must be from 1 to {}",
                    members.len()
                )));
            }
        };
        self.read.sub_models.push((members, order));
        Ok(())
    }

    pub fn set_orders(&mut self) -> Result<(), ReadError> {
        let read = &mut self.read;
        let inputs = read.model.parameters.len() - read.results.len();
        if inputs == 0 {
            let error = self.source.file_error("the model has no input parameters");
            return Err(error.help("declare one, such as `Size: S, M, L`"));
        }
        let mut members: Vec<ParamId> =
            read.sub_models.iter().flat_map(|(members, _)| members.clone()).collect();
        members.sort_unstable();
        members.dedup();
        let is_free = |param: &ParamId| {
            members.binary_search(param).is_err() && !read.results.contains(param)
        };
        let free: Vec<ParamId> = read.model.param_ids().filter(is_free).collect();
        let units = free.len() + read.sub_models.len();
        let order = match self.syntax.order {
            None => inputs.min(2),
            Some(usize::MAX) => units.min(inputs),
            Some(order) if (1..=units.min(inputs)).contains(&order) => order,
            Some(order) => {
                let most = units.min(inputs);
                let message = format!(
                    "the order is {order}, and must be from 1 to {most}, the number of inputs with \
                     each sub-model as one"
                );
                return Err(self.source.file_error(message));
            }
        };
        for (members, sub_order) in
            read.sub_models.iter_mut().filter(|(_, sub_order)| *sub_order == 0)
        {
            *sub_order = order.min(members.len());
        }

        let mut groups;
        if read.sub_models.is_empty() {
            groups = stated_groups(&self.orders, order);
        } else {
            let help = "lower the order, or the orders of the sub-models";
            let combined = combined_groups(&read.sub_models, &free, order.min(units));
            groups = combined.map_err(|message| self.source.file_error(message).help(help))?;
            groups.push(lowering(1, members));
        }
        if !read.results.is_empty() {
            groups.push(lowering(1, read.results.clone()));
        }
        read.model.cover.strength = Some(order);
        read.model.cover.groups = groups;
        Ok(())
    }
}

/// The groups of the parameters that state another order than the `overall` one, as `Size @ 3` does.
fn stated_groups(orders: &[Option<usize>], overall: usize) -> Vec<Group> {
    let stating = |wanted: RangeInclusive<usize>| -> Vec<ParamId> {
        let fits = |&param: &usize| orders[param].is_some_and(|order| wanted.contains(&order));
        (0..orders.len()).filter(fits).map(ParamId::new).collect()
    };
    let levels: BTreeSet<usize> = orders.iter().flatten().copied().collect();
    let mut groups = Vec::new();
    for level in levels {
        let from_level = stating(level..=usize::MAX);
        if level < overall {
            groups.push(lowering(level, stating(level..=level)));
        } else if level > overall && from_level.len() >= level {
            groups.push(adding(level, from_level));
        }
    }
    groups
}

/// For every `order` sub-models and free parameters, at least one of them a sub-model: each way to
/// take a tuple's worth of parameters from each.
fn combined_groups(
    sub_models: &[(Vec<ParamId>, usize)],
    free: &[ParamId],
    order: usize,
) -> Result<Vec<Group>, String> {
    if order == 1 {
        return Ok(sub_models
            .iter()
            .map(|(members, sub_order)| adding(*sub_order, members.clone()))
            .collect());
    }
    let mut sets: Vec<Vec<ParamId>> = Vec::new();
    for taken in order.saturating_sub(free.len()).max(1)..=order.min(sub_models.len()) {
        for chosen in subsets(sub_models, taken)? {
            let mut unions = subsets(free, order - taken)?;
            for (members, sub_order) in chosen {
                let parts = subsets(&members, sub_order)?;
                within_limit(sets.len() + unions.len() * parts.len())?;
                unions = unions
                    .iter()
                    .flat_map(|union| parts.iter().map(|part| [&union[..], part].concat()))
                    .collect();
            }
            sets.extend(unions);
        }
    }
    for set in &mut sets {
        set.sort_unstable();
        set.dedup();
    }
    sets.sort_unstable();
    sets.dedup();
    let mut groups: Vec<Group> = sets.into_iter().map(|set| adding(set.len(), set)).collect();
    if !free.is_empty() {
        groups.push(adding(order.min(free.len()), free.to_vec()));
    }
    Ok(groups)
}
