//! What a change to the rules would do, before it is made.

use serde::Serialize;
use tcsat_analysis::check::{Possibility, explain};

use crate::diff::CombinationChange;
use crate::wording::{Cited, quoted};
use crate::{Design, Error, Options};

const MOST_LISTED: usize = 40;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Effects {
    /// Combinations of several values that would become impossible, and those that would become possible.
    pub excludes: Vec<String>,
    pub allows: Vec<String>,
    /// Whether there may be more than those.
    pub has_more: bool,
    /// Values, `force` lines or "every test" that would become impossible.
    pub kills: Vec<Loss>,
    /// Each with an example.
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    pub subject: String,
    /// Whether no valid test at all would be left.
    pub is_every_test: bool,
    /// The rules that clash over it, the new one included.
    pub rules: Vec<Cited>,
}

impl Design {
    pub fn effects(&self, new: &Self, options: &Options) -> Result<Effects, Error> {
        let difference = self.diff(new, MOST_LISTED, options)?;
        let subject = |change: &CombinationChange| change.lines[0].clone();
        let is_kill = |change: &&CombinationChange| {
            let numbers = |name: &String| {
                self.model().parameters.iter().any(|own| {
                    own.name == *name && own.has_ranges() && !subject(change).ends_with(']')
                })
            };
            change.combination.len() < 2
                && !change.combination.iter().any(|(name, value)| value.is_null() || numbers(name))
        };
        let (kills, excludes): (Vec<_>, Vec<_>) =
            difference.forbidden.items.iter().partition(is_kill);
        let mut kills: Vec<Loss> = kills
            .into_iter()
            .map(|change| Loss {
                subject: subject(change),
                is_every_test: change.combination.is_empty(),
                rules: change.reasons.rules.clone(),
            })
            .collect();
        let has_tests = difference.forbidden.items.iter().all(|own| !own.combination.is_empty());
        for forced in new.model().cover.forced.iter().filter(|_| has_tests) {
            if let Possibility::Forbidden(why) = explain(&new.prepared, &forced.statement, options)
                .map_err(|error| new.failure(error))?
            {
                kills.push(Loss {
                    subject: quoted(&forced.origin, &forced.origin.text),
                    is_every_test: false,
                    rules: new.wording().reasons_data(&why).rules,
                });
            }
        }
        let output = |own: &crate::diff::OutputChange| {
            format!(
                "{} becomes `{}` instead of `{}`, as in: {}",
                own.output, own.new, own.old, own.shown
            )
        };
        Ok(Effects {
            excludes: excludes.into_iter().map(subject).collect(),
            allows: difference.allowed.items.iter().map(subject).collect(),
            has_more: !difference.forbidden.is_whole || !difference.allowed.is_whole,
            kills,
            outputs: difference.outputs_changed.iter().map(output).collect(),
        })
    }
}

impl Effects {
    pub fn lines(&self) -> Vec<String> {
        let kill = |loss: &Loss| {
            let others: Vec<String> = loss
                .rules
                .iter()
                .filter(|rule| rule.line > 0)
                .map(|rule| format!("line {}", rule.line))
                .collect();
            format!(
                "warning: kills {}{}{}",
                loss.subject,
                if others.is_empty() { "" } else { ", with " },
                others.join(", ")
            )
        };
        let mut lines: Vec<String> = self.kills.iter().map(kill).collect();
        lines.extend(self.excludes.iter().map(|combination| format!("excludes {combination}")));
        lines.extend(self.has_more.then(|| "and perhaps more".to_owned()));
        lines.extend(
            lines.is_empty().then(|| "excludes nothing that the rules allow now".to_owned()),
        );
        lines
    }
}
