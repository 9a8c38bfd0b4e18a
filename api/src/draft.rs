//! Rules drafted from a sentence. Whoever wrote a draft, it is read and checked in the same way.

use serde::Serialize;
use tcsat_analysis::check::first_difference;
pub use tcsat_assistant::LanguageModel;
use tcsat_formats::{ReadError, Source};
use tcsat_model::{Model, Origin, Rule};
use tcsat_syntax::parse::parse_rules;
use tcsat_syntax::print::Sections;

use crate::effects::Effects;
use crate::wording::indented;
use crate::{Answer, Design, Error, Options};

const MOST_DRAFTS: usize = 3;
/// In characters.
const LONGEST_SENTENCE: usize = 500;

#[derive(Clone, Debug, Serialize)]
pub struct Drafts {
    pub drafts: Vec<Draft>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Draft {
    pub rule: String,
    pub name: String,
    pub sentence: String,
    /// "offline" or "endpoint".
    pub source: &'static str,
    #[serde(flatten)]
    pub effects: Effects,
}

impl Design {
    /// Up to three that differ in meaning, the likeliest first. Only with an endpoint does anything leave the machine.
    pub fn draft(
        &self,
        sentence: &str,
        endpoint: Option<&dyn LanguageModel>,
        options: &Options,
    ) -> Result<Drafts, Error> {
        if sentence.chars().count() > LONGEST_SENTENCE {
            return Err(ReadError::new(format!(
                "a sentence may have {LONGEST_SENTENCE} characters"
            ))
            .help("say one rule at a time")
            .into());
        }
        let model = self.model();
        let read = |texts: Vec<String>, source| {
            texts
                .into_iter()
                .filter_map(|text| Some((self.rule(&text)?, source)))
                .collect::<Vec<_>>()
        };
        let (mut candidates, mut notes) = (Vec::new(), Vec::new());
        let answer = endpoint.map(|endpoint| tcsat_assistant::remote(endpoint, model, sentence));
        match answer.map(|answer| answer.map(|texts| read(texts, "endpoint"))) {
            Some(Ok(rules)) if rules.is_empty() => {
                notes.push("the endpoint gave no rule that fits the model".to_owned())
            }
            Some(Ok(rules)) => candidates = rules,
            Some(Err(failure)) => notes.push(format!("the endpoint {failure}")),
            None => {}
        }
        // The best offline draft always has a place.
        candidates.splice(
            candidates.len().min(MOST_DRAFTS - 1)..candidates.len().min(MOST_DRAFTS - 1),
            read(tcsat_assistant::offline(model, sentence), "offline"),
        );

        let (mut drafts, mut chosen): (Vec<Draft>, Vec<Rule>) = (Vec::new(), Vec::new());
        for (rule, source) in candidates {
            let effect = |rule: &Rule| {
                if rule.skips().is_empty() { !rule.expr().clone() } else { rule.expr().clone() }
            };
            let is_same = |other: &Rule| {
                other.skips() == rule.skips()
                    && matches!(
                        first_difference(model, &[(effect(other), effect(&rule))], options),
                        Ok(None)
                    )
            };
            if drafts.len() == MOST_DRAFTS || chosen.iter().any(is_same) {
                continue;
            }
            let mut file = self.file().clone();
            file.model.rules.push(rule.clone());
            let effects = match self.effects(&file.into(), options) {
                Err(Error::Input(_)) => continue,
                effects => effects?,
            };
            let (name, sentence) =
                (tcsat_assistant::suggest_name(model, &rule), model.sentence(&rule));
            drafts.push(Draft { rule: rule.origin.text.clone(), name, sentence, source, effects });
            chosen.push(rule);
        }
        notes.extend(drafts.is_empty().then(|| "no rule matches: name two values or parameters of the model, with a word such as only, never, needs or unless".to_owned()));
        Ok(Drafts { drafts, notes })
    }

    /// One more rule, if the text is that. The skips and orders bear on what may be said.
    fn rule(&self, text: &str) -> Option<Rule> {
        let model = self.model();
        let rules = model.rules.iter().filter(|rule| !rule.skips().is_empty()).cloned().collect();
        let context = Model {
            parameters: model.parameters.clone(),
            ordered: model.ordered.clone(),
            rules,
            ..Model::default()
        };
        let lines = [Sections::of(&context).rules, vec![text.to_owned()]].concat().join("\n");
        let mut read = parse_rules(context.parameters, &Source::new("draft", &lines)).ok()?;
        let rule = read.rules.pop().filter(|_| read.rules.len() == context.rules.len())?;
        Some(Rule { origin: Origin { text: rule.origin.text, ..Origin::default() }, ..rule })
    }
}

impl Answer for Drafts {
    type Data = Self;

    fn data(&self) -> Self {
        self.clone()
    }

    fn lines(&self) -> Vec<String> {
        let lines = |(number, draft): (usize, &Draft)| {
            let details = [draft.sentence.clone(), format!("could be named: {}", draft.name)]
                .into_iter()
                .chain(draft.effects.lines());
            [format!("{number}. {}", draft.rule)]
                .into_iter()
                .chain(indented(details).map(|line| format!(" {line}")))
                .collect::<Vec<_>>()
        };
        (1..)
            .zip(&self.drafts)
            .flat_map(lines)
            .chain(self.notes.iter().map(|note| format!("note: {note}")))
            .collect()
    }

    fn passes(&self) -> bool {
        !self.drafts.is_empty()
    }
}
