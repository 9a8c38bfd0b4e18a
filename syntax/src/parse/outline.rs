//! Where a text's parts lie, and what its names stand for. Only a document asks for this.

use tcsat_model::{ParamId, Parameter, ValueId};

use super::scope::Meaning;
use crate::source::Span;
use crate::tree::Kind;

#[derive(Default)]
pub struct Outline {
    pub marks: Vec<(Kind, Span)>,
    /// For the model, and then for each structure that it does not use.
    pub resolutions: Vec<Resolution>,
}

pub struct Resolution {
    pub parameters: Vec<Parameter>,
    pub copies: Vec<String>,
    pub aliases: Vec<String>,
    pub outputs: Vec<String>,
    pub uses: Vec<Use>,
}

/// A name or a value in a statement.
pub struct Use {
    pub span: Span,
    /// Of the structure copy that it was read for.
    pub prefix: String,
    pub target: Target,
}

pub enum Target {
    Name(Meaning),
    Value(ParamId, ValueId),
}

impl Resolution {
    /// What a use has to say, if it was read for the copy at this position.
    pub fn spelling(&self, target: &Target, copy: Option<usize>) -> Option<&str> {
        let whole = match *target {
            Target::Value(param, value) => {
                return Some(self.parameters.get(param.index())?.values.get(value.index())?.name());
            }
            Target::Name(Meaning::Param(param)) => &self.parameters.get(param.index())?.name,
            Target::Name(Meaning::Alias(alias)) => self.aliases.get(alias)?,
            Target::Name(Meaning::Output(output)) => self.outputs.get(output.index())?,
            Target::Name(Meaning::Copy(copy)) => self.copies.get(copy)?,
        };
        match copy {
            Some(copy) => whole.strip_prefix(self.copies.get(copy)?)?.strip_prefix('.'),
            None => Some(whole),
        }
    }

    pub fn copy_of(&self, used: &Use) -> Option<usize> {
        self.copies.iter().position(|name| used.prefix.strip_suffix('.') == Some(name))
    }
}
