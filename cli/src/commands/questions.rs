//! `tcsat verify`, `check` and `explain`, which only ask and answer.

use tcsat_host::read_suite;

use crate::args::{CheckArgs, ExplainArgs, VerifyArgs};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::progress::ProgressLine;

pub fn verify(args: &VerifyArgs) -> Result<Outcome, Failure> {
    let (design, options) =
        (args.reading.read(&args.model, args.strength)?, args.reading.engine(args.strength)?);
    let design = console::noting(|notes| design.narrowed(&args.statements, &options, notes))?;
    let reading = args.reading.for_suites(&args.changes)?;
    let suite = read_suite(&args.suite)?;
    let mut verification = ProgressLine::during(options, |options| {
        design.verify(&suite, &reading, args.listing.limit, options)
    })?;
    verification.min_coverage = args.min_coverage;
    console::note(&verification.notes);
    console::tell(&verification, args.listing.json)
}

pub fn check(args: &CheckArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let mut check = ProgressLine::during(args.reading.engine(args.strength)?, |options| {
        design.check(args.listing.limit, options)
    })?;
    check.has_sentences = args.sentences;
    console::tell(&check, args.listing.json)
}

pub fn explain(args: &ExplainArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    console::tell(&design.explain(&args.statement, &args.reading.engine(None)?)?, args.json)
}
