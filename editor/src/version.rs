//! The two files at one moment, and what they say.

use tcsat_api::{Design, Frozen, Stop};
use tcsat_formats::suite::{LikelyRename, Renames, parse_suite};
use tcsat_formats::{ReadError, Source};
use tcsat_syntax::Document;

use crate::files::{Files, file_name};
use crate::session::Setup;

pub struct Version {
    /// It rises with each change.
    pub number: u64,
    pub files: Files,
    /// The error is that the bytes are no text.
    pub document: Result<Document, ReadError>,
    pub design: Result<Design, ReadError>,
    pub frozen: Result<Option<Frozen>, ReadError>,
    /// Requested once there is a later version.
    pub stop: Stop,
}

impl Version {
    pub fn new(number: u64, files: Files, setup: &Setup) -> Self {
        let document = Source::decode(
            file_name(&setup.model),
            files.model.as_deref().unwrap_or_default(),
            setup.encoding,
        )
        .map(Document::parse);
        let design = document.as_ref().map_err(ReadError::clone).and_then(Design::of_document);
        // Nothing is written over the frozen tests unasked, so a name that looks changed need not stop them.
        let read = |source: Source| {
            let suite = parse_suite(
                &source,
                design.as_ref().map_err(ReadError::clone)?.model(),
                &Renames::default(),
            )?;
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

    pub fn likely_renames(&self) -> Vec<LikelyRename> {
        let (Ok(design), Ok(Some(frozen))) = (&self.design, &self.frozen) else {
            return Vec::new();
        };
        frozen.suite.likely_renames(design.model(), &Renames::default())
    }
}
