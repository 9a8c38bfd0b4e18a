//! The model and its frozen tests at one moment, and what they say.

use tcsat_formats::suite::{LikelyRename, Renames, parse_suite};
use tcsat_formats::{ReadError, Source};
use tcsat_syntax::Document;

use super::Setup;
use crate::{Design, Frozen, Stop};

/// The content of the two files. Each is `None` where there is no such file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    pub model: Option<Vec<u8>>,
    pub frozen: Option<Vec<u8>>,
}

impl Files {
    pub(super) fn frozen_source(&self, setup: &Setup) -> Result<Option<Source>, ReadError> {
        let decode = |bytes| Source::decode(setup.frozen_name.clone(), bytes, setup.encoding);
        self.frozen.as_deref().map(decode).transpose()
    }
}

pub struct Version {
    /// The number rises with each change.
    pub number: u64,
    pub files: Files,
    /// This is an error only where the bytes are no text.
    document: Result<Document, ReadError>,
    design: Result<Design, ReadError>,
    frozen: Result<Option<Frozen>, ReadError>,
    /// The stop is requested once there is a later version.
    pub stop: Stop,
}

impl Version {
    pub fn new(number: u64, files: Files, setup: &Setup) -> Self {
        let bytes = files.model.as_deref().unwrap_or_default();
        let document =
            Source::decode(setup.model_name.clone(), bytes, setup.encoding).map(Document::parse);
        let design = document.as_ref().map_err(ReadError::clone).and_then(Design::of_document);
        // Nothing is written over the frozen tests unasked, so a name that looks changed need not stop them.
        let read = |source: Source| {
            let model = design.as_ref().map_err(ReadError::clone)?.model();
            let suite = parse_suite(&source, model, &Renames::default())?;
            let mut frozen = Frozen::new(source.name().to_owned(), suite);
            frozen.is_rewritten = true;
            Ok(frozen)
        };
        let frozen = files.frozen_source(setup).and_then(|source| source.map(read).transpose());
        Self { number, files, document, design, frozen, stop: Stop::default() }
    }

    pub fn document(&self) -> Result<&Document, ReadError> {
        self.document.as_ref().map_err(ReadError::clone)
    }

    pub fn design(&self) -> Result<&Design, ReadError> {
        self.design.as_ref().map_err(ReadError::clone)
    }

    pub fn frozen(&self) -> Result<Option<&Frozen>, ReadError> {
        self.frozen.as_ref().map(Option::as_ref).map_err(ReadError::clone)
    }

    pub fn likely_renames(&self) -> Vec<LikelyRename> {
        let (Ok(design), Ok(Some(frozen))) = (&self.design, &self.frozen) else {
            return Vec::new();
        };
        frozen.suite.likely_renames(design.model(), &Renames::default())
    }
}
