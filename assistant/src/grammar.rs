//! Which conditions of a sentence need, forbid or skip which.

use tcsat_model::{Model, ParamId};

use crate::conditions::Part;
use crate::lexicon::Cue;
use crate::statement::{Reading, Statement};

/// Conditions that `and`, `or` or commas join, with the positions of the first and the last.
#[derive(Clone, Debug)]
struct Group {
    start: usize,
    end: usize,
    members: Vec<Statement>,
    is_choice: bool,
}

impl Group {
    fn statement(&self) -> Statement {
        if self.is_choice && self.members.len() > 1 {
            Statement::Any(self.members.clone())
        } else {
            Statement::all(self.members.clone())
        }
    }

    /// The members as alternatives, because "Giants and wizards cannot" speaks of each.
    fn each(&self) -> Statement {
        Self { is_choice: true, ..self.clone() }.statement()
    }

    /// Adds a member. Values of one parameter are always a choice, so they merge.
    fn add(&mut self, statement: Statement) {
        match (self.members.last_mut(), statement) {
            (Some(Statement::Is(param, values)), Statement::Is(other, more)) if *param == other => {
                values.extend(more);
                values.sort_unstable();
                values.dedup();
            }
            (_, statement) => self.members.push(statement),
        }
    }
}

/// The position of the first of these cues.
fn position(parts: &[Part], cues: &[Cue]) -> Option<usize> {
    parts.iter().position(|part| matches!(part, Part::Cue(cue) if cues.contains(cue)))
}

fn condition(part: &Part) -> Option<&Statement> {
    match part {
        Part::Condition(statement) | Part::Parameter(_, Some(statement)) => Some(statement),
        _ => None,
    }
}

/// Whether the part shapes a rule, so that no list runs across it.
fn is_verb(part: &Part) -> bool {
    use Cue::{Applies, If, IsNeeded, Needs, Not, Only, Skip, Then};
    matches!(part, Part::Cue(Needs | IsNeeded | Only | Then | If | Not | Skip | Applies))
}

/// Gathers the conditions into groups. Each of the `denials` is said of the next group, or else of
/// the last.
fn groups(parts: &[Part], denials: &[Cue]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut denied: Vec<bool> = Vec::new();
    let mut last = 0;
    for (at, part) in parts.iter().enumerate() {
        let Some(statement) = condition(part) else { continue };
        let between = &parts[last..at];
        let has = |cues: &[Cue]| position(between, cues).is_some();
        let is_denied = has(denials);
        let is_choice = has(&[Cue::Or]);
        let is_same_parameter =
            match (groups.last().and_then(|group| group.members.last()), statement) {
                (Some(Statement::Is(earlier, _)), Statement::Is(param, _)) => earlier == param,
                _ => false,
            };
        let is_joined = is_choice || has(&[Cue::And]) || is_same_parameter && has(&[Cue::Comma]);
        // A denial reaches over a list, but not into the next clause.
        let ends_a_denial = denied.last() == Some(&true) && !is_same_parameter && !is_choice;
        let continues = is_joined && !is_denied && !ends_a_denial && !between.iter().any(is_verb);
        match groups.last_mut() {
            Some(group) if continues => {
                group.is_choice |= is_choice && !is_same_parameter;
                group.add(statement.clone());
                group.end = at;
            }
            _ => {
                let members = vec![statement.clone()];
                groups.push(Group { start: at, end: at, members, is_choice: false });
                denied.push(is_denied);
            }
        }
        last = at;
    }
    if let Some(is_denied) = denied.last_mut()
        && position(&parts[last..], denials).is_some()
    {
        *is_denied = !*is_denied;
    }
    for (group, is_denied) in groups.iter_mut().zip(denied) {
        if is_denied {
            group.members = vec![group.each().denied()];
        }
    }
    groups
}

fn statements(groups: &[Group]) -> Vec<Statement> {
    groups.iter().map(Group::statement).collect()
}

/// All that a clause says, as in "if Giants do not ride".
fn clause(parts: &[Part]) -> Option<Statement> {
    let groups = groups(parts, &[Cue::Not, Cue::Without]);
    let is_choice = groups
        .windows(2)
        .any(|pair| position(&parts[pair[0].end..pair[1].start], &[Cue::Or]).is_some());
    let join = if is_choice { Statement::Any } else { Statement::all };
    (!groups.is_empty()).then(|| join(statements(&groups)))
}

/// The rules that the sentence could state, the likeliest first.
pub fn readings(model: &Model, parts: &[Part]) -> Vec<Reading> {
    let mut readings = sentence(parts, false);
    readings.retain(Reading::is_whole);
    // The same conditions are also offered in the other plain forms.
    let all = groups(parts, &[Cue::Without]);
    if let [first, .., last] = &all[..] {
        let others = statements(&all[..all.len() - 1]);
        let rest = statements(&all[1..]);
        let forward = Reading::Needs(others.clone(), last.statement());
        let backward = Reading::Needs(rest, first.statement());
        let never = Reading::Never(statements(&all));
        let mutual = Reading::Mutual(Statement::all(others), last.statement());
        let is_negative = position(parts, &[Cue::Not]).is_some();
        readings.extend(if is_negative {
            [never, forward, backward, mutual]
        } else {
            [forward, backward, mutual, never]
        });
    }
    let has_values = |reading: &Reading| !reading.text(model).contains("[]");
    readings.into_iter().filter(has_values).collect()
}

/// The readings of a sentence. `is_conditional` says that another clause gives its conditions.
fn sentence(parts: &[Part], is_conditional: bool) -> Vec<Reading> {
    if let Some(mutual) = mutual(parts) {
        return vec![mutual];
    }
    let Some(at) = position(parts, &[Cue::If, Cue::Unless]) else {
        return plain(parts, is_conditional);
    };
    let is_leading = groups(&parts[..at], &[]).is_empty()
        && !parts[..at].iter().any(|part| matches!(part, Part::Parameter(..)));
    let (main, subordinate) = if is_leading {
        let end = at + 1 + clause_length(&parts[at + 1..]);
        ([&parts[..at], &parts[end..]].concat(), &parts[at + 1..end])
    } else {
        (parts[..at].to_vec(), &parts[at + 1..])
    };
    let Some(subordinate) = clause(subordinate) else { return plain(&main, is_conditional) };
    let given = |condition: Statement| {
        sentence(&main, true).into_iter().map(move |reading| reading.given(condition.clone()))
    };
    if parts[at] == Part::Cue(Cue::Unless) {
        return given(subordinate.denied()).collect();
    }
    // "only" belongs to the "if", wherever it stands before it.
    let Some(only) = position(&parts[..at], &[Cue::Only]) else {
        return given(subordinate).collect();
    };
    let skipped = parameters(&main, position(&main, &[Cue::Applies]).is_some());
    let conditions = clause(&main).filter(|_| skipped.is_empty());
    let needs = conditions.map(|conditions| Reading::Needs(vec![conditions], subordinate.clone()));
    let has_object = !groups(&parts[only..at], &[]).is_empty();
    needs
        .into_iter()
        .chain([Reading::Skips(vec![subordinate.clone().denied()], skipped)])
        .chain(given(subordinate).filter(|_| has_object))
        .collect()
}

/// How many of these parts belong to the clause after a leading "if".
fn clause_length(parts: &[Part]) -> usize {
    let all = groups(parts, &[]);
    let is_break = |&at: &usize| {
        parts[at] == Part::Cue(Cue::Comma)
            && !all.iter().any(|group| (group.start..group.end).contains(&at))
            && all.first().is_some_and(|first| first.end < at)
    };
    let is_joined = |pair: &[Group]| {
        position(&parts[pair[0].end..pair[1].start], &[Cue::And, Cue::Or]).is_some()
    };
    let first = || {
        all.get(all.windows(2).take_while(|pair| is_joined(pair)).count())
            .map(|group| group.end + 1)
    };
    position(parts, &[Cue::Then])
        .or_else(|| (0..parts.len()).find(is_break))
        .or_else(first)
        .unwrap_or(parts.len())
}

fn mutual(parts: &[Part]) -> Option<Reading> {
    // The sentence may say the same thing both ways.
    let named: Vec<&Statement> = parts.iter().filter_map(condition).collect();
    if let ([first, second, third, fourth], None) = (&named[..], position(parts, &[Cue::Not]))
        && first == fourth
        && second == third
    {
        return Some(Reading::Mutual((*first).clone(), (*second).clone()));
    }
    let at = position(parts, &[Cue::Mutual])?;
    if let Some((left, right)) = clause(&parts[..at]).zip(clause(&parts[at..])) {
        return Some(Reading::Mutual(left, right));
    }
    let all = groups(parts, &[Cue::Without]);
    match (&all[..], position(&parts[..at], &[Cue::Not])) {
        ([only], None) if only.members.len() == 2 => {
            Some(Reading::Mutual(only.members[0].clone(), only.members[1].clone()))
        }
        ([first, rest @ ..], None) if !rest.is_empty() => {
            Some(Reading::Mutual(first.statement(), Statement::all(statements(rest))))
        }
        _ => None,
    }
}

/// The parameters that are named without a value. Switches count only if they are wanted.
fn parameters(parts: &[Part], with_switches: bool) -> Vec<ParamId> {
    let named = |part: &Part| match part {
        Part::Parameter(param, is_there) if with_switches || is_there.is_none() => Some(*param),
        _ => None,
    };
    parts.iter().filter_map(named).collect()
}

/// The parameters nearest to the word that skips them, and the parts without those.
fn skipped(parts: &[Part], cue: usize) -> (Vec<ParamId>, Vec<Part>) {
    let is_parameter = |at: &usize| matches!(parts[*at], Part::Parameter(..));
    let bare: Vec<usize> =
        (0..parts.len()).filter(|&at| matches!(parts[at], Part::Parameter(_, None))).collect();
    let nearest = bare
        .iter()
        .copied()
        .min_by_key(|at| at.abs_diff(cue))
        .or_else(|| (0..parts.len()).filter(is_parameter).min_by_key(|at| at.abs_diff(cue)));
    let is_listed = |at: &usize| {
        matches!(
            parts[*at],
            Part::Parameter(..)
                | Part::Filler
                | Part::Unknown
                | Part::Cue(Cue::And | Cue::Or | Cue::Comma)
        )
    };
    let run = nearest.into_iter().flat_map(|at| {
        (0..at).rev().take_while(is_listed).chain((at..parts.len()).take_while(is_listed))
    });
    let mut chosen: Vec<usize> = run.filter(is_parameter).collect();
    chosen.sort_unstable();
    let rest = parts
        .iter()
        .enumerate()
        .filter(|(at, _)| !chosen.contains(at) && *at != cue)
        .map(|(_, part)| part.clone());
    (chosen.iter().flat_map(|&at| parameters(&parts[at..=at], true)).collect(), rest.collect())
}

fn skipping(parts: &[Part], cue: usize, is_inverse: bool) -> Reading {
    let (params, rest) = skipped(parts, cue);
    let conditions =
        clause(&rest).map(|statement| if is_inverse { statement.denied() } else { statement });
    Reading::Skips(conditions.into_iter().collect(), params)
}

/// The readings of a sentence that has one clause.
fn plain(parts: &[Part], is_conditional: bool) -> Vec<Reading> {
    let all = groups(parts, &[Cue::Without]);
    let only = position(parts, &[Cue::Only]);
    let not = position(parts, &[Cue::Not]);
    let has_parameter = !parameters(parts, true).is_empty();
    let mut readings = Vec::new();
    match (position(parts, &[Cue::Skip]), position(parts, &[Cue::Applies])) {
        (Some(cue), _) if has_parameter => readings.push(skipping(parts, cue, false)),
        (_, Some(cue)) if has_parameter && only.is_some() => {
            readings.push(skipping(parts, cue, true))
        }
        _ => {}
    }
    // With one condition, an unknown word is likely the other.
    let is_comparison =
        |group: &Group| matches!(group.statement(), Statement::Compare(..) | Statement::All(_));
    let is_enough = is_conditional
        || all.len() > 1
        || all.first().is_some_and(|group| {
            group.members.len() > 1 || is_comparison(group) || !parts.contains(&Part::Unknown)
        });
    let is_bare =
        !parameters(parts, false).is_empty() && all.len() < 2 - usize::from(is_conditional);
    let denial = not.or(position(parts, &[Cue::Skip]).filter(|_| !has_parameter));
    match (denial, only) {
        (Some(cue), _) if is_bare => readings.push(skipping(parts, cue, false)),
        (None, Some(cue)) if is_bare => readings.push(skipping(parts, cue, true)),
        _ => {}
    }
    if all.is_empty() || !is_enough {
        return readings;
    }
    let needs = position(parts, &[Cue::Needs, Cue::IsNeeded, Cue::Then]);
    // In "who is not a member must pay" the denial is the subject's.
    let is_local = |not: usize| {
        needs
            .or(only)
            .is_some_and(|verb| all.iter().any(|group| not < group.start && group.end < verb))
    };
    match denial.filter(|&not| !is_local(not)) {
        Some(not) => readings.extend(denying(parts, &all, not)),
        None => readings.extend(requiring(
            parts,
            &groups(parts, &[Cue::Not, Cue::Without]),
            only,
            needs,
        )),
    }
    readings
}

/// The readings of a clause that is denied at the position `not`.
fn denying(parts: &[Part], all: &[Group], not: usize) -> Vec<Reading> {
    let as_said = Reading::Never(statements(all));
    // "No Giant is not armed" denies twice.
    let later = &parts[not + 1..];
    let denies_twice = position(later, &[Cue::Not]).is_some_and(|second| {
        let (subject, predicate) = later.split_at(second);
        position(subject, &[Cue::Or, Cue::And, Cue::Comma]).is_none()
            && !groups(subject, &[]).is_empty()
            && !groups(predicate, &[]).is_empty()
    });
    if all.len() > 1 && denies_twice {
        let mut both = statements(&groups(&parts[..not], &[Cue::Without]));
        both.extend(statements(&groups(later, &[Cue::Not, Cue::Without])));
        return vec![Reading::Never(both), as_said];
    }
    if all.len() > 1 {
        vec![Reading::Never(all.iter().map(Group::each).collect()), as_said]
    } else {
        vec![as_said]
    }
}

/// The readings of a clause in which some conditions need others. `only` and `needs` are the
/// positions of those cues.
fn requiring(
    parts: &[Part],
    all: &[Group],
    only: Option<usize>,
    needs: Option<usize>,
) -> Vec<Reading> {
    let needing = |conditions: &[Group], needed: &[Group]| {
        Reading::Needs(
            conditions.iter().map(Group::each).collect(),
            Statement::all(statements(needed)),
        )
    };
    let jointly = |conditions: &[Group], needed: &[Group]| {
        Reading::Needs(statements(conditions), Statement::all(statements(needed)))
    };
    let pivot = only.or(needs).unwrap_or(all[all.len() - 1].start);
    let (before, after) = all.split_at(all.partition_point(|group| group.start < pivot));
    let is_reversed =
        only.is_none() && needs.is_some_and(|at| parts[at] == Part::Cue(Cue::IsNeeded));
    match (before, after) {
        ([], [first, rest @ ..]) if only.is_some() => vec![
            Reading::Needs(rest.iter().map(Group::each).collect(), first.each()),
            jointly(rest, &all[..1]),
        ],
        // "Duplex must be off for envelopes"
        ([], [_, rest @ ..]) => vec![needing(rest, &all[..1]), jointly(rest, &all[..1])],
        ([rest @ .., last], []) => vec![
            jointly(rest, std::slice::from_ref(last)),
            needing(rest, std::slice::from_ref(last)),
        ],
        ([rest @ .., last], _) if is_reversed => {
            vec![needing(&[rest, after].concat(), std::slice::from_ref(last))]
        }
        // "On Sundays only adults may drive"
        (_, [first, rest @ ..]) if !rest.is_empty() => {
            let split = jointly(&[before, rest].concat(), std::slice::from_ref(first));
            let last = jointly(&all[..all.len() - 1], &all[all.len() - 1..]);
            let is_subject = only.is_some()
                && position(&parts[first.end..rest[0].start], &[Cue::Can, Cue::Is]).is_some();
            match (is_subject, only) {
                (true, _) => vec![split, last, needing(before, after)],
                (_, Some(_)) => vec![last, split, needing(before, after)],
                _ => vec![split, needing(before, after), last],
            }
        }
        _ => vec![needing(before, after), jointly(before, after)],
    }
}
