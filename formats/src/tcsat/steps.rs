//! `[steps]` sections: the steps of a test, and the parameters that later steps cannot do without.

use rustc_hash::FxHashSet;
use tcsat_model::{Output, ParamId, Step};

use super::scope::Scope;
use super::sections::Document;
use super::statement::Parser;
use crate::ReadError;
use crate::names::NameIndex;

const HELP: &str = "write `Fill in: Name, Quantity` for a step, or `essential: Name`";

pub fn parse(
    document: &Document,
    scope: &mut Scope,
    outputs: &[Output],
) -> Result<(Vec<Step>, Vec<ParamId>), ReadError> {
    let output_names: NameIndex<usize> =
        outputs.iter().enumerate().map(|(at, output)| (output.name.as_str(), at)).collect();
    let (mut steps, mut essential) = (Vec::new(), Vec::new());
    let (mut names, mut params, mut shown) =
        (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
    for section in &document.steps {
        let mut parser = Parser::new(document.cursor(section), scope, "");
        while parser.next_line() {
            let (start, is_quoted) = (parser.cursor.mark(), parser.cursor.sees("\""));
            let (name, span) = parser.label(':')?;
            if name.is_empty() || !parser.cursor.eat(":") {
                return Err(parser.cursor.error(span, "expected a name and `:`").help(HELP));
            }
            if !is_quoted && name.eq_ignore_ascii_case("essential") {
                essential.extend(parser.params(parser.scope.parameters.len())?);
            } else {
                let step = parser.step(name, &output_names)?;
                let is_new = step.parameters.iter().all(|&param| params.insert(param))
                    && step.outputs.iter().all(|&output| shown.insert(output));
                if !names.insert(step.name.clone()) || !is_new {
                    let error = parser.cursor.error(
                        parser.cursor.since(start),
                        "this repeats a step, a parameter or an output",
                    );
                    return Err(error.help(
                        "give each step its own name, and list each parameter and output once",
                    ));
                }
                steps.push(step);
            }
            parser.end_of_rule()?;
        }
    }
    essential.sort_unstable();
    essential.dedup();
    Ok((steps, essential))
}

impl Parser<'_, '_, '_> {
    fn step(&mut self, name: String, output_names: &NameIndex<usize>) -> Result<Step, ReadError> {
        let mut step = Step { name, parameters: Vec::new(), outputs: Vec::new() };
        if self.cursor.at_line_end() {
            return Ok(step);
        }
        self.list(|parser| {
            let before = parser.cursor.clone();
            let (text, _) = parser.label(',')?;
            let is_parameter =
                parser.scope.parameters.iter().any(|parameter| parameter.name == text);
            match output_names.get(&text).filter(|_| !is_parameter) {
                Some(output) => step.outputs.push(output),
                None => {
                    parser.cursor = before;
                    step.parameters
                        .extend(parser.run(parser.scope.parameters.len())?.map(ParamId::new));
                }
            }
            Ok(())
        })?;
        Ok(step)
    }
}
