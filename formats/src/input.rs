//! What a reader gets in place of a path, so that no reader touches the file system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{ReadError, Source, TextEncoding};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Messages call the input by this name, and its extension may choose the format.
    pub name: PathBuf,
    #[serde(flatten)]
    pub body: Body,
    /// The second file of a CASA model, which holds its rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Box<Input>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// The content of a file, in any format and encoding.
    Bytes(Vec<u8>),
    /// Text that a program wrote. It needs no decoding, and no row of a suite in it is doubted.
    Text(String),
    /// The files of a folder of FeatureIDE configurations.
    Files(Vec<Input>),
}

impl Input {
    pub fn of_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), body: Body::Bytes(bytes), rules: None }
    }

    pub fn of_text(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { name: name.into(), body: Body::Text(text.into()), rules: None }
    }

    pub fn of_files(name: impl Into<PathBuf>, files: Vec<Self>) -> Self {
        Self { name: name.into(), body: Body::Files(files), rules: None }
    }

    /// The name as messages show it.
    pub fn label(&self) -> String {
        self.name.display().to_string()
    }

    pub fn bytes(&self) -> Result<&[u8], ReadError> {
        match &self.body {
            Body::Bytes(bytes) => Ok(bytes),
            Body::Text(text) => Ok(text.as_bytes()),
            Body::Files(_) => Err(ReadError::new(format!("{} is a folder", self.label()))),
        }
    }

    /// Decodes the input. `encoding` is that of a file that is not UTF-8.
    pub fn source(&self, encoding: Option<TextEncoding>) -> Result<Source, ReadError> {
        match &self.body {
            Body::Text(text) => Ok(Source::new(self.label(), text)),
            _ => Source::decode(self.label(), self.bytes()?, encoding),
        }
    }
}
