//! The search's inner operations by themselves, for micro-benchmarks. They are not part of the API.

use std::sync::Arc;

use tcsat_encoder::Row;
use tcsat_model::Model;
use tcsat_verify::coverage::Meter;
use tcsat_verify::feasibility::analyse;
use tcsat_verify::random::Random;
use tcsat_verify::required::Required;

use crate::build::{choice, first_suite};
use crate::error::Error;
use crate::improve::shrink::{Search, State, Style};
use crate::options::Options;
use crate::plan::Tracking;
use crate::problem::tally::Tally;
use crate::problem::{Part, split};
use crate::run::Run;

/// A model with its first suite.
pub struct Kernels {
    part: Part,
    rows: Vec<Row>,
}

impl Kernels {
    pub fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let run = Run::from(options);
        let encoding = run.context.encode(&Arc::new(model.clone()), &[])?;
        let Meter { required, ignored, .. } =
            Meter::new(&encoding, Required::new(model, options.strength)?);
        let mut part =
            split(&mut analyse(&encoding, &run.context)?, &required, &ignored, &run.thresholds)?
                .remove(0);
        let plan = &mut choice::measure(&part.problem);
        let rows = first_suite(plan, &part.problem, &mut part.oracle, &run, &mut Random::new(0))?;
        Ok(Self { part, rows })
    }

    pub fn test_count(&self) -> usize {
        self.rows.len()
    }

    /// Each call takes one cell out and puts it back, and returns how many rare tuples it met.
    pub fn cell_change(&self, by_fold: bool) -> Result<impl FnMut() -> usize, Error> {
        let layer = &self.part.problem.layers[0];
        let tracking = if by_fold { Tracking::Fold } else { Tracking::Counters };
        let mut tally = Tally::new(
            &self.part.problem,
            tracking,
            layer,
            &self.rows,
            self.part.oracle.stop(),
            |_, _| {},
        )?;
        let mut random = Random::new(0);
        Ok(move || {
            let test = random.below(self.rows.len());
            let mut rare = 0;
            let param = layer.params()[random.below(layer.column_count())];
            if let Some(slot) = layer.slot(self.rows[test][param.index()]) {
                tally.change::<false>(test, slot, |_| rare += 1);
                tally.change::<true>(test, slot, |_| rare += 1);
            }
            rare
        })
    }

    /// Each call makes one step of a search that has had `head_start` work, and returns its best size.
    pub fn search_step(&self, head_start: u64) -> Result<impl FnMut() -> usize, Error> {
        let Part { problem, oracle } = &self.part;
        let state = State::new(problem, self.rows.clone(), Tracking::for_shrinking, oracle.stop())?;
        let mut search =
            Search::new(problem, state, Style::of_worker(0), oracle.fork(), Random::new(0));
        search.run(head_start, 0)?;
        Ok(move || search.advance().map_or(0, |()| search.state.best_size()))
    }
}
