//! The user's own command, which sees each anomaly and may rule on it.

use std::ffi::OsString;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde_json::{Value as Json, json};
use tcsat_model::{OutputId, Step};
use tcsat_review::{Anomaly, Ending, Fact, Finished, Observation, Ruling, Trouble, protocol};

use super::{Runner, cannot_run, command};
use crate::process;

/// The reviewer sees this many of the earlier anomalies, the latest ones.
const MOST_SHOWN: usize = 200;

pub struct Reviewer<'a> {
    runner: &'a Runner<'a>,
    words: &'a [OsString],
    /// This is locked during a review, so that the reviewer has one anomaly at a time.
    memory: Mutex<Memory>,
    has_stopped: AtomicBool,
}

struct Memory {
    earlier: Vec<Anomaly>,
    notes: Vec<String>,
}

impl<'a> Reviewer<'a> {
    pub fn new(
        runner: &'a Runner,
        words: &'a [OsString],
        observations: &[Option<Observation>],
    ) -> Self {
        let tests = runner.plan.ids.iter().zip(&runner.plan.tests).zip(observations);
        let judged = tests.filter_map(|((id, test), observation)| {
            Some(runner.judge.judge(id, test, observation.as_ref()?))
        });
        let earlier =
            judged.flat_map(|judged| judged.anomalies().cloned().collect::<Vec<_>>()).collect();
        Self {
            runner,
            words,
            memory: Mutex::new(Memory { earlier, notes: Vec::new() }),
            has_stopped: AtomicBool::new(false),
        }
    }

    pub fn has_stopped_the_run(&self) -> bool {
        self.has_stopped.load(Ordering::Relaxed)
    }

    pub fn into_notes(self) -> Vec<String> {
        let has_stopped = self.has_stopped_the_run();
        let mut notes = self.memory.into_inner().unwrap_or_else(PoisonError::into_inner).notes;
        if has_stopped {
            notes.push("the reviewer stopped the run".to_owned());
        }
        notes
    }

    /// Asks about each anomaly of the last step, which was given `request`. The result is false
    /// where the review was interrupted.
    pub fn review_last_step(
        &self,
        test: usize,
        request: &Json,
        observation: &mut Observation,
    ) -> io::Result<bool> {
        let Runner { judge, plan, limit, stop, .. } = *self.runner;
        let position = observation.steps.len() - 1;
        let anomalies = |observation: &Observation| {
            let mut judged = judge.judge(&plan.ids[test], &plan.tests[test], observation);
            judged.steps.swap_remove(position).anomalies
        };
        for anomaly in anomalies(observation) {
            let Memory { earlier, notes } =
                &mut *self.memory.lock().unwrap_or_else(PoisonError::into_inner);
            let output = self.output_in_question(&judge.steps[position], &anomaly.fact);
            let mut question = request.clone();
            question["anomaly"] = anomaly.json();
            let behaviours = output.map(|output| judge.model.known_behaviours(output));
            question["behaviours"] = json!(behaviours.unwrap_or_default());
            let latest = &earlier[earlier.len().saturating_sub(MOST_SHOWN)..];
            question["earlier"] = latest.iter().map(Anomaly::json).collect();
            let input = protocol::line(&question);
            let must_stop = || stop.was_requested();
            let finished = process::run(command(self.words), input.as_bytes(), limit, must_stop)
                .map_err(|error| cannot_run(self.words, &error))?;
            if finished.ending == Ending::Stopped {
                return Ok(false);
            }
            match self.ruling(&finished, output, earlier) {
                Ok(ruling) => {
                    self.has_stopped.fetch_or(ruling.stop, Ordering::Relaxed);
                    observation.steps[position]
                        .rulings
                        .insert(anomaly.fact.subject().to_owned(), ruling);
                }
                Err(fault) => notes
                    .push(format!("the reviewer's answer on {} is ignored: {fault}", anomaly.id)),
            }
            let stands = |ruled: &Anomaly| ruled.id == anomaly.id && ruled.consequence_of.is_none();
            earlier.extend(anomalies(observation).into_iter().filter(stands));
        }
        Ok(true)
    }

    /// The output whose behaviour is undefined, and may be named.
    fn output_in_question(&self, step: &Step, fact: &Fact) -> Option<OutputId> {
        match (fact, &step.outputs[..]) {
            (Fact::Output { output, is_known: false, .. }, _) => {
                self.runner.judge.model.output_named(output)
            }
            (Fact::Trouble(Trouble::Unreadable(_)), &[only]) => Some(only),
            _ => None,
        }
    }

    fn ruling(
        &self,
        finished: &Finished,
        output: Option<OutputId>,
        earlier: &[Anomaly],
    ) -> Result<Ruling, String> {
        if finished.ending != Ending::Exited(0) {
            return Err(finished.describe());
        } else if finished.stdout.trim().is_empty() {
            return Ok(Ruling::default());
        }
        let mut ruling: Ruling =
            protocol::json_object(&finished.stdout).map_err(|error| error.to_string())?;
        if let Some(behaviour) = &mut ruling.behaviour {
            let output = output.ok_or("only an undefined behaviour can be given another name")?;
            let known = self.runner.judge.known_behaviour(output, behaviour);
            *behaviour =
                known.ok_or_else(|| format!("the model does not know `{behaviour}`"))?.to_owned();
        }
        match &ruling.consequence_of {
            Some(id) if !earlier.iter().any(|anomaly| anomaly.id == *id) => {
                Err(format!("no earlier anomaly is `{id}`"))
            }
            _ => Ok(ruling),
        }
    }
}
