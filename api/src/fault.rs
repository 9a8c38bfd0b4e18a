//! An error as data, for a front end that lays it out and words its remedies by itself.

use serde::Serialize;
use tcsat_formats::Phrase;
use tcsat_syntax::Diagnostic;

use crate::Error;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Fault {
    pub message: Phrase,
    /// Further lines that belong below the message, such as the rules that clash.
    pub details: Vec<Phrase>,
    pub help: Option<Phrase>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// Where the fault lies in the text that is being edited, in UTF-16 units, as a browser counts.
    pub span: Option<[usize; 2]>,
}

impl From<&Diagnostic> for Fault {
    fn from(diagnostic: &Diagnostic) -> Self {
        let plain_help = diagnostic.help.as_deref().map(Phrase::from);
        Self {
            message: diagnostic.message.as_str().into(),
            help: diagnostic.advice.clone().or(plain_help),
            file: diagnostic.file.clone(),
            line: diagnostic.line,
            ..Self::default()
        }
    }
}

impl Error {
    pub fn faults(&self) -> Vec<Fault> {
        match self {
            Self::Input(error) => error.diagnostics().iter().map(Fault::from).collect(),
            Self::NoResult { lines, .. } | Self::Undecided { lines, .. } => {
                let mut lines = lines.iter().cloned();
                let message = lines.next().unwrap_or_default();
                vec![Fault { message, details: lines.collect(), ..Fault::default() }]
            }
        }
    }
}
