//! `tcsat verify`, `check` and `explain`, which only ask and answer.

use tcsat_api::request::{Check, Explain, Verify};

use crate::args::{CheckArgs, ExplainArgs, VerifyArgs};
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::progress::ProgressLine;

pub fn verify(args: &VerifyArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, args.strength)?;
    let request = Verify {
        settings: args.reading.settings(args.strength),
        suite: args.reading.suite(&args.suite, &args.changes)?,
        r#where: args.statements.clone(),
        min_coverage: args.min_coverage,
        limit: args.listing.limit,
    };
    let verification = console::opened(ProgressLine::ask(&design, &request))?;
    console::tell(&verification, args.listing.json)
}

pub fn check(args: &CheckArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let request = Check {
        settings: args.reading.settings(args.strength),
        sentences: args.sentences,
        limit: args.listing.limit,
    };
    let report = console::opened(ProgressLine::ask(&design, &request))?;
    console::tell(&report, args.listing.json)
}

pub fn explain(args: &ExplainArgs) -> Result<Outcome, Failure> {
    let design = args.reading.read(&args.model, None)?;
    let request =
        Explain { settings: args.reading.settings(None), statement: args.statement.clone() };
    let explanation = console::opened(ProgressLine::ask(&design, &request))?;
    console::tell(&explanation, args.json)
}
