//! Building a suite, and writing it.

mod breaking;
mod changes;
mod grouping;
mod ids;
mod plan;
mod proof;
mod steady;
pub(crate) mod summary;

use std::borrow::Cow;
use std::io;

use tcsat_formats::ReadError;
use tcsat_formats::suite::{ExtraColumn, Frame, SuiteFormat};
use tcsat_generator::{Error as EngineError, Solution};
use tcsat_model::{Forcing, ParamId, Test};
use tcsat_syntax::names::{NameIndex, help_with};

pub use self::breaking::Breaches;
pub use self::proof::Proof;
pub use self::summary::Stats;
use crate::frozen::Fate;
use crate::settings::chosen;
use crate::wording::{counted, unexamined_warning, warning_line};
use crate::{Design, Error, Frozen, Options, Table};

#[derive(Clone)]
pub struct Solved {
    pub(crate) design: Design,
    frozen: Option<Frozen>,
    pub(crate) fate: Fate,
    seed: u64,
    grouped_by: Vec<ParamId>,
    /// Whether its table gets IDs even if the frozen tests have none.
    pub has_ids: bool,
    pub solution: Solution,
}

/// By its name in `--format`.
pub fn suite_format(name: &str) -> Result<SuiteFormat, ReadError> {
    let formats = [
        ("table", SuiteFormat::Table),
        ("csv", SuiteFormat::CSV),
        ("tsv", SuiteFormat::TSV),
        ("json", SuiteFormat::Json),
        ("jsonl", SuiteFormat::JsonLines),
        ("markdown", SuiteFormat::Markdown),
        ("xlsx", SuiteFormat::Xlsx),
        ("plan", SuiteFormat::Plan),
        ("gherkin", SuiteFormat::Gherkin),
        ("github-matrix", SuiteFormat::GithubMatrix),
    ];
    chosen("format", name, &formats)
}

impl Design {
    /// A small, verified suite that begins with the frozen tests.
    pub fn solve(&self, frozen: Option<Frozen>, options: &Options) -> Result<Solved, Error> {
        let written = frozen.as_ref().map_or(&[][..], |frozen| &frozen.suite.tests);
        let wishes = frozen.as_ref().map(|frozen| frozen.wishes(self.model())).unwrap_or_default();
        let solution =
            tcsat_generator::solve_with_wishes(&self.prepared, written, &wishes, options).map_err(
                |error| self.stopped_before("there was a complete suite", error, options),
            )?;
        let fate =
            frozen.as_ref().map(|frozen| frozen.fate(self.model(), &solution)).unwrap_or_default();
        Ok(Solved {
            design: self.clone(),
            frozen,
            fate,
            seed: options.seed,
            grouped_by: Vec::new(),
            has_ids: false,
            solution,
        })
    }

    /// Every valid test, as a stream, and what [`Frame::forcing`] needs to write them.
    pub fn all_tests<'a>(
        &'a self,
        options: &'a Options,
    ) -> Result<(impl Iterator<Item = Result<Test, Error>> + use<'a>, Forcing), Error> {
        let failure = move |error| self.stopped_before("every test was listed", error, options);
        let tests = self.prepared.all_tests(options).map_err(failure)?;
        let forcing = tcsat_verify::forcing_of(&self.prepared, options).map_err(failure)?;
        Ok((tests.map(move |test| test.map_err(failure)), forcing))
    }

    /// Each text is a name, or several with commas between them.
    pub fn parameters_named(&self, texts: &[String]) -> Result<Vec<ParamId>, ReadError> {
        let names = || self.model().parameters.iter().map(|own| own.name.as_str());
        let index: NameIndex<ParamId> = names().zip(self.model().param_ids()).collect();
        let find = |name: &str| {
            let unknown = || {
                ReadError::new(format!("unknown parameter `{name}`")).help(help_with(name, names()))
            };
            index.get(name).ok_or_else(unknown)
        };
        let split = texts.iter().flat_map(|text| {
            if index.get(text).is_some() {
                vec![text.as_str()]
            } else {
                text.split(',').map(str::trim).collect()
            }
        });
        split.map(find).collect()
    }

    fn stopped_before(&self, awaited: &str, error: EngineError, options: &Options) -> Error {
        if !matches!(error, EngineError::Stopped(_)) || options.stop.check().is_ok() {
            return self.failure(error);
        }
        let cause =
            if options.stop.was_requested() { "Interrupted" } else { "The time limit passed" };
        Error::undecided(format!("{cause} before {awaited}."))
    }
}

fn add_own_columns(table: &mut Table, frozen: Option<&Frozen>, has_ids: bool, is_plan: bool) {
    let ids = ids::give(table, frozen, has_ids || is_plan);
    if is_plan {
        plan::lay_out(table, frozen, &ids);
    }
    if let Some(frozen) = frozen {
        changes::note(table, frozen, is_plan);
    }
}

impl Solved {
    /// The IDs of its tests, if they have any.
    pub(crate) fn ids(&self) -> Vec<String> {
        let mut table = self.carried_table();
        ids::give(&mut table, self.frozen.as_ref(), self.has_ids)
    }

    /// Whether freezing this suite would drop what someone wrote beside a test that it replaces.
    pub fn leaves_entries_behind(&self) -> bool {
        let mut columns = self.frozen.iter().flat_map(Frozen::peoples_columns);
        columns.any(|column| {
            column
                .cells
                .iter()
                .enumerate()
                .any(|(at, cell)| !cell.trim().is_empty() && !self.fate.kept.contains(&at))
        })
    }

    /// Orders the tests after the frozen ones so that these parameters change seldom, the first least.
    pub fn group_by(&mut self, params: Vec<ParamId>) {
        let fixed = self.frozen.as_ref().map_or(0, |frozen| frozen.suite.tests.len());
        grouping::group(&mut self.solution.tests, fixed, &params);
        self.grouped_by = params;
    }
    /// What became of the frozen tests.
    pub fn changes(&self) -> &[String] {
        &self.fate.notes
    }

    /// What is probably not as the model's author meant it.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        // Narrowing leaves values out on purpose.
        if !self.design.is_narrowed() {
            warnings = summary::dead_value_warnings(self.design.wording(), &self.solution);
        }
        warnings.extend(unexamined_warning(&self.solution.unexamined_goals));
        warnings
    }

    /// Warnings, what drives the size, and last the summary.
    pub fn notes(&self) -> Vec<String> {
        let (wording, solution) = (self.design.wording(), &self.solution);
        let dead: Vec<_> = solution.dead_values.iter().map(|own| (own.param, own.value)).collect();
        let mut notes: Vec<String> = self.warnings().into_iter().map(warning_line).collect();
        if self.design.is_narrowed() {
            notes.extend(summary::values_note("no valid test has", wording, &dead));
        }
        notes.extend(summary::values_note("the budget leaves out", wording, &solution.left_out));
        notes.extend(self.grouped_by.iter().map(|&param| {
            format!(
                "note: {} changes {}",
                wording.name(param),
                counted(grouping::changes(&solution.tests, param), "time")
            )
        }));
        notes.extend(summary::expansion_notes(wording, solution));
        notes.extend(summary::goal_notes(solution));
        notes.extend(self.reason().map(|reason| format!("size: {reason}")));
        notes.push(summary::size_and_coverage(
            solution,
            self.frozen.as_ref().map(|_| self.fate.kept.len()),
        ));
        notes
    }

    /// What drives the size.
    pub fn reason(&self) -> Option<String> {
        proof::reason(self.design.wording(), &self.solution).filter(|_| self.solution.is_complete())
    }

    pub fn stats(&self) -> Stats {
        Stats::new(&self.solution, self.fate.kept.len(), self.seed, self.reason())
    }

    /// The evidence for the lower bound. It names its other files after `stem`.
    pub fn proof(&self, stem: &str) -> Proof<'_> {
        proof::gather(self.design.wording(), &self.solution, stem)
    }

    /// With the frozen suite's own columns, and with those of a plan if that is the format.
    pub fn table(&self, format: SuiteFormat) -> Table<'_> {
        let mut table = self.carried_table();
        add_own_columns(
            &mut table,
            self.frozen.as_ref(),
            self.has_ids,
            format == SuiteFormat::Plan,
        );
        table
    }

    fn carried_table(&self) -> Table<'_> {
        let mut table =
            Table::new(Cow::Borrowed(self.design.model()), Cow::Borrowed(&self.solution.tests));
        (table.kept, table.forcing) = (self.fate.kept.clone(), self.solution.forcing.clone());
        if let Some(frozen) = &self.frozen {
            table.spellings = frozen.spellings(self.design.model(), &self.solution.tests);
        }
        // Only a test that was kept has its ID, status and notes.
        let carried = |column: &ExtraColumn| {
            let cell = |at: usize| {
                if self.fate.kept.contains(&at) { column.cells[at].clone() } else { String::new() }
            };
            ExtraColumn {
                name: column.name.clone(),
                leads: column.leads,
                cells: (0..self.solution.tests.len()).map(cell).collect(),
            }
        };
        table.extra =
            self.frozen.iter().flat_map(|frozen| &frozen.suite.extra).map(carried).collect();
        table
    }

    /// What is to replace the frozen file, in its format and with its title rows, encoding and line
    /// ends. It is refused where something would be lost.
    pub fn rewritten<E: From<ReadError> + From<io::Error>>(
        &self,
        asked: Option<SuiteFormat>,
        frame: Frame,
    ) -> Result<Vec<u8>, E> {
        let frozen = self.frozen.as_ref().ok_or_else(|| ReadError::new("no suite is frozen"))?;
        frozen.refuse_changes(&self.fate)?;
        let (format, style, mut bytes) =
            (frozen.own_format(asked)?, frozen.suite.style, Vec::new());
        self.table(format).write(
            &mut bytes,
            format,
            Frame {
                title: &frozen.suite.title,
                headings: &frozen.suite.headings,
                has_crlf: style.has_crlf,
                ..frame
            },
        )?;
        let mut text = String::from_utf8_lossy(&bytes);
        if style.has_crlf && !matches!(format, SuiteFormat::Delimited(_)) {
            text = text.replace('\n', "\r\n").into();
        }
        let lack = || {
            frozen.left_alone(&format!(
                "{} lacks a character of the new suite",
                style.encoding_name()
            ))
        };
        Ok(style.encode(&text).ok_or_else(lack)?)
    }
}
