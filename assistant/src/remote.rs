//! Asking a language model that the user has named for drafts.

use tcsat_model::Model;
use tcsat_syntax::print::{Printer, value_list};

const MOST_DRAFTS: usize = 6;
const INSTRUCTIONS: &str = "You turn one sentence into a rule for a test model. Answer with up to three alternative rules, the likeliest \
first, one on each line, and nothing else. Use only the parameters and values that are listed, spelt as they are.
P[a, b] is true when parameter P has value a or b. Join such statements with not, and, or. Compare numbers with = != < <= > >=.
never S: S holds in no test. S -> T: where S holds, so does T. S <-> T: both or neither. S >> P, Q: where S holds, P and Q do not apply.";

/// Whatever carries a question to a language model, and brings its answer back.
pub trait LanguageModel: Send + Sync {
    /// The error completes the sentence "the endpoint …".
    fn answer(&self, instructions: &str, question: &str) -> Result<String, String>;
}

/// Sends the sentence, and the model's parameters and values. The likeliest draft comes first.
pub fn remote(
    endpoint: &dyn LanguageModel,
    model: &Model,
    sentence: &str,
) -> Result<Vec<String>, String> {
    let printer = Printer::new(model);
    let declaration = |param| {
        format!("{}: {}\n", printer.name(param), value_list(&model.parameter(param).values))
    };
    let parameters: String = model.param_ids().map(declaration).collect();
    let question = format!("Parameters:\n{parameters}\nSentence: {sentence}");
    let answer = endpoint.answer(INSTRUCTIONS, &question)?;
    let lines = answer.lines().filter(|line| !line.trim_start().starts_with("```"));
    let drafts = lines.map(bare).filter(|line| !line.is_empty());
    Ok(drafts.take(MOST_DRAFTS).map(str::to_owned).collect())
}

/// The line without a bullet, a number or backticks.
fn bare(line: &str) -> &str {
    let line = line.trim();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let unmarked = [". ", ") ", "- ", "* "].iter().find_map(|mark| unnumbered.strip_prefix(mark));
    unmarked.unwrap_or(line).trim().trim_matches('`')
}
