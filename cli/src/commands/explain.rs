//! `tcsat explain`.

use serde_json::json;
use tcsat_formats::{Source, parse_statement};
use tcsat_generator::check::{Possibility, explain};

use crate::args::ExplainArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::wording::{Wording, indented};

pub fn run(args: &ExplainArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, None)?;
    let wording = Wording(&file.model);
    let statement = parse_statement(&file.model, &Source::new("statement", &args.statement))?;
    let possibility = explain(&file.model, &statement, &args.reading.engine(None))
        .map_err(|error| Failure::of_engine(error, &file))?;

    if args.json {
        console::answer_json(&match &possibility {
            Possibility::Example(test) => {
                json!({ "possible": true, "test": wording.test_json(test) })
            }
            Possibility::Forbidden(why) => {
                wording.explained_json(json!({ "possible": false }), why)
            }
        })?;
    } else {
        let (heading, details) = match &possibility {
            Possibility::Example(test) => {
                let cells =
                    wording.cells(test).into_iter().map(|(name, cell)| format!("{name}: {cell}"));
                ("Possible, as in this test:", cells.collect())
            }
            Possibility::Forbidden(why) => ("Impossible, because of:", wording.reasons(why)),
        };
        console::answer(
            &[heading.to_owned()].into_iter().chain(indented(details)).collect::<Vec<_>>(),
        )?;
    }
    Ok(Outcome::passed_if(matches!(possibility, Possibility::Example(_))))
}
