//! A model, ready for questions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tcsat_formats::suite::{SuiteFile, SuiteOptions, parse_suite, read_suite};
use tcsat_formats::{
    ModelFile, ModelFormat, ReadError, ReadOptions, Source, model_of_bytes, parse_model_as,
    read_model,
};
use tcsat_generator::Prepared;
use tcsat_model::Model;

use crate::Error;
use crate::wording::Wording;

/// Statements are walked recursively, and Windows gives the main thread only one megabyte.
const STACK_SIZE: usize = 16 << 20;

/// The model is encoded on first need, and clones share that. A question that brings statements of
/// its own, as `explain` does, encodes it again beside them.
#[derive(Clone, Debug)]
pub struct Design {
    file: Arc<ModelFile>,
    pub(crate) prepared: Prepared,
}

/// A result, for programs and for people.
pub trait Answer {
    /// What `--json` prints.
    type Data: Serialize;

    fn data(&self) -> Self::Data;

    fn lines(&self) -> Vec<String>;

    /// False for a negative verdict.
    fn passes(&self) -> bool;
}

/// The content of a file that may be a pipe, and so can be read only once.
#[derive(Clone, Debug)]
pub struct Input {
    /// What messages call it. Its extension may choose the format.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Ok(Self { name: path.to_owned(), bytes: tcsat_syntax::source::read_bytes(path)? })
    }
}

#[derive(Clone, Copy, Debug)]
pub enum SuiteInput<'a> {
    File(&'a Path),
    /// CSV or JSON.
    Text(&'a Source),
}

impl SuiteInput<'_> {
    pub(crate) fn name(self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Text(source) => source.name().to_owned(),
        }
    }
}

impl From<ModelFile> for Design {
    fn from(file: ModelFile) -> Self {
        Self { prepared: Prepared::from(&file.model), file: Arc::new(file) }
    }
}

impl Design {
    /// In any format.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        read_model(path, options).map(Self::from)
    }

    /// The extension of `name` may choose the format.
    pub fn of_bytes(name: &Path, bytes: Vec<u8>, options: &ReadOptions) -> Result<Self, ReadError> {
        model_of_bytes(name, bytes, options).map(Self::from)
    }

    /// From the model language. `name` is what messages call the text.
    pub fn parse(name: &str, text: &str) -> Result<Self, ReadError> {
        parse_model_as(Source::new(name, text), ModelFormat::Tcsat, &ReadOptions::default())
            .map(Self::from)
    }

    pub fn file(&self) -> &ModelFile {
        &self.file
    }

    pub fn model(&self) -> &Model {
        &self.file.model
    }

    pub(crate) fn wording(&self) -> Wording<'_> {
        Wording(self.model())
    }

    pub(crate) fn failure(&self, error: tcsat_generator::Error) -> Error {
        Error::of_engine(error, &self.file)
    }

    pub(crate) fn read_suite(
        &self,
        input: SuiteInput,
        options: &SuiteOptions,
    ) -> Result<SuiteFile, ReadError> {
        match input {
            SuiteInput::File(path) => read_suite(path, self.model(), options),
            SuiteInput::Text(source) => parse_suite(source, self.model(), &options.renames),
        }
    }
}

/// Threads on which any model within the limits can be read and solved. With 0, one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    pool.map_err(|error| Error::usage(format!("cannot start threads: {error}")))
}
