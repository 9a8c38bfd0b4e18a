//! What the page asks, and the answers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tcsat_api::edit::{Edit, outline, preview};
use tcsat_api::report::Depth;
use tcsat_api::{Answer, Effort, Error, Options};
use tcsat_formats::ReadError;
use tcsat_formats::suite::formula::Formulas;
use tcsat_formats::suite::{Frame, Renames, SuiteFormat, with_names_changed};
use tcsat_model::Model;

use crate::assets::EXAMPLES;
use crate::export;
use crate::files::{Files, Proposal, file_name, is_frozen_file_untouched};
use crate::search::Search;
use crate::session::{Change, Session, Setup};
use crate::version::Version;

/// For a question that someone is waiting on.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_FINDINGS: usize = 100;

#[derive(Deserialize)]
pub struct Request {
    /// The one that the page shows.
    version: Option<u64>,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Question {
    State,
    Change { action: Action },
    Search { is_optimised: bool },
    Stop,
    Preview { edit: Edit, with_effects: bool },
    Findings,
    Draft { sentence: String },
    Suite { with_analysis: bool },
    ExportSuite { format: String },
    ExportModel { format: String, part: usize },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Undo,
    Redo,
    Edit(Edit),
    Example(String),
    Freeze,
    Unfreeze,
    /// As `--rename` takes it.
    RenameFrozen(String),
}

pub enum Reply {
    Json(Json),
    File(Vec<u8>),
}

pub enum Refusal {
    /// The page was looking at an earlier version.
    Stale,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Request {
    pub fn answer(self, session: &Arc<Session>) -> Result<Reply, Refusal> {
        let (version, _) = session.current()?;
        if self.version != Some(version.number)
            && !matches!(self.question, Question::State | Question::Stop)
        {
            return Err(Refusal::Stale);
        }
        let mut copy = None;
        match self.question {
            Question::State => {}
            Question::Change { action: Action::Undo } => {
                session.change(version.number, Change::<fn(&Version) -> _>::Undo)?;
            }
            Question::Change { action: Action::Redo } => {
                session.change(version.number, Change::<fn(&Version) -> _>::Redo)?;
            }
            Question::Change { action } => {
                let make = |version: &Version| action.proposal(session, version);
                copy = session.change(version.number, Change::Make(make))?;
            }
            Question::Search { is_optimised } => Search::start(
                session,
                version,
                Some(if is_optimised { Effort::Best } else { Effort::Normal }),
            ),
            Question::Stop => session.search.stop(),
            question => {
                let options = Options {
                    stop: version.stop.clone().with_deadline(Instant::now() + PATIENCE),
                    ..session.setup.options.clone()
                };
                let reply = session.pools.run(0, || question.solve(session, &version, &options))?;
                return reply.map_err(|error| {
                    if version.stop.was_requested() { Refusal::Stale } else { error.into() }
                });
            }
        }
        let mut state = state(session, self.version)?;
        if let Some(copy) = copy {
            state["copy"] = file_name(&copy).into();
        }
        Ok(Reply::Json(state))
    }
}

/// The outline comes only if the page has not `seen` it.
fn state(session: &Arc<Session>, seen: Option<u64>) -> Result<Json, Error> {
    let (version, [can_undo, can_redo]) = session.current()?;
    let mut state = json!({ "version": version.number, "can_undo": can_undo, "can_redo": can_redo, "search": session.search.status(&version) });
    if seen != Some(version.number) {
        let renames = version.likely_renames().into_iter().map(
            |own| json!({ "sentence": own.sentence, "rename": format!("{}={}", own.old, own.new) }),
        );
        state["model"] = json!({
            "name": file_name(&session.setup.model),
            "is_saved": version.files.model.is_some(),
            "outline": outline(version.document()?),
            "frozen": version.files.frozen.as_ref().map(|_| file_name(&session.setup.frozen_path())),
            "likely_renames": renames.collect::<Json>(),
            "examples": EXAMPLES.map(|(name, _)| name),
            "has_endpoint": session.setup.endpoint.is_some(),
        });
    }
    Ok(state)
}

impl Question {
    /// Those that change nothing.
    fn solve(
        self,
        session: &Session,
        version: &Version,
        options: &Options,
    ) -> Result<Reply, Error> {
        Ok(Reply::Json(match self {
            Self::Preview { edit, with_effects } => {
                json!(preview(version.document()?, &edit, Some(options).filter(|_| with_effects))?)
            }
            Self::Findings => json!(version.design()?.check(MOST_FINDINGS, options)?.topics()),
            Self::Draft { sentence } => json!(
                version
                    .design()?
                    .draft(&sentence, session.setup.endpoint.as_deref(), options)?
                    .data()
            ),
            Self::Suite { with_analysis } => {
                let solved = session.search.suite(version)?;
                let data = solved.page_data(
                    if with_analysis { Depth::Analysis } else { Depth::Suite },
                    options,
                )?;
                json!({ "data": data, "changes": solved.changes(), "notes": solved.notes(), "reason": solved.reason() })
            }
            Self::ExportSuite { format } => {
                let title = session.setup.model.file_stem().unwrap_or_default().to_string_lossy();
                return export::suite(&*session.search.suite(version)?, &format, &title, options)
                    .map(Reply::File);
            }
            Self::ExportModel { format, part } => {
                return export::model(version.design()?, &format, part, options).map(Reply::File);
            }
            Self::State | Self::Change { .. } | Self::Search { .. } | Self::Stop => Json::Null,
        }))
    }
}

fn renamed(
    files: Files,
    model: &Model,
    renames: &Renames,
    setup: &Setup,
) -> Result<Files, ReadError> {
    let frozen = files
        .frozen_source(setup)?
        .map(|source| with_names_changed(&source, model, renames)?.to_bytes())
        .transpose()?;
    Ok(Files { frozen, ..files })
}

impl Action {
    fn proposal(self, session: &Session, version: &Version) -> Result<Proposal, Refusal> {
        let (mut files, setup) = (version.files.clone(), &session.setup);
        let mut drops_frozen_tests = false;
        let in_the_way = |what: &str| {
            let error = ReadError::new(format!(
                "{} holds {what}, and is left as it is",
                file_name(&setup.frozen_path())
            ));
            error.help("move or edit that file yourself, or export a plan, which keeps them")
        };
        match self {
            Self::Edit(edit) => {
                let mut document =
                    tcsat_syntax::Document::parse(version.document()?.source().clone());
                for step in edit.steps() {
                    let edited = step.apply(&document)?;
                    if let Some(renames) = step.renames(&document, &edited) {
                        files = renamed(files, edited.readable_model(), &renames, setup)?;
                    }
                    document = edited;
                }
                files.model = Some(document.source().to_bytes()?);
            }
            Self::Example(name) => {
                let example = EXAMPLES
                    .iter()
                    .find(|(own, _)| *own == name)
                    .ok_or_else(|| Error::usage("there is no such example"))?;
                // Its comments stay.
                files.model = Some(
                    version
                        .document()?
                        .with_text(&format!("{}{}", version.document()?.source().text(), example.1))
                        .source()
                        .to_bytes()?,
                );
            }
            Self::Freeze => {
                let mut solved = tcsat_api::solve::Solved::clone(&*session.search.suite(version)?);
                if solved.leaves_entries_behind() {
                    return Err(in_the_way("entries beside tests that would be replaced").into());
                }
                let (source, mut bytes) = (files.frozen_source(setup)?, Vec::new());
                let frozen = version.frozen.clone()?;
                let frozen_count = frozen.as_ref().map_or(0, |frozen| frozen.suite.tests.len());
                drops_frozen_tests = solved.stats().frozen < frozen_count;
                let format =
                    frozen.as_ref().and_then(|own| own.suite.format).unwrap_or(SuiteFormat::CSV);
                let title = frozen.as_ref().map_or(&[][..], |own| &own.suite.title);
                solved.has_ids = true;
                let frame = Frame {
                    formulas: Formulas::Escape,
                    title,
                    has_crlf: source.as_ref().is_some_and(|own| own.style().has_crlf),
                    ..Frame::default()
                };
                solved
                    .table(format)
                    .write(&mut bytes, format, frame)
                    .map_err(|error| Error::usage(error.to_string()))?;
                files.frozen = Some(source.map_or(Ok(bytes.clone()), |own| {
                    own.with_text(&String::from_utf8_lossy(&bytes)).to_bytes()
                })?);
            }
            Self::Unfreeze => {
                let names = |frozen: &tcsat_api::Frozen| {
                    frozen
                        .peoples_columns()
                        .map(|column| format!("`{}`", column.name))
                        .collect::<Vec<_>>()
                };
                let columns = version.frozen.clone()?.as_ref().map(names).unwrap_or_default();
                // In an untouched file, such a column is that of a parameter which was removed.
                if !columns.is_empty() && !is_frozen_file_untouched(setup) {
                    return Err(in_the_way(&format!("entries under {}", columns.join(", "))).into());
                }
                files.frozen = None;
                drops_frozen_tests = true;
            }
            Self::RenameFrozen(rename) => {
                files = renamed(
                    files,
                    version.design()?.model(),
                    &Renames { renamed: vec![rename], removed: Vec::new() },
                    setup,
                )?
            }
            Self::Undo | Self::Redo => {}
        }
        Ok(Proposal { files, drops_frozen_tests })
    }
}
