//! Where a text's parts lie, and what its names stand for. Only a document asks for this.

use tcsat_model::{OutputId, ParamId, Parameter, Value, ValueId};

use crate::source::Span;
use crate::tree::{Kind, Mark};

#[derive(Default)]
pub struct Outline {
    pub marks: Vec<Mark>,
    /// Each value that a declaration lists, with the byte at which it begins.
    pub values: Vec<(usize, Value)>,
    /// The byte at which each fault begins, also one that is not shown because it echoes another.
    pub fault_starts: Vec<usize>,
    /// The first is the model's. Each structure that the model does not use has one too.
    pub resolutions: Vec<Resolution>,
}

/// The names of one model or structure, and their uses.
pub struct Resolution {
    pub parameters: Vec<Parameter>,
    pub copies: Vec<String>,
    pub aliases: Vec<String>,
    pub outputs: Vec<String>,
    /// Each structure's name, with the prefix of the names in one of its copies.
    pub structures: Vec<(String, String)>,
    pub uses: Vec<Use>,
}

/// A name or a value in a statement.
pub struct Use {
    pub span: Span,
    /// The prefix of the structure copy that the statement was read for.
    pub prefix: String,
    pub target: Target,
}

pub enum Target {
    Name(Meaning),
    Value(ParamId, ValueId),
}

impl Target {
    pub fn token_kind(&self) -> Kind {
        match self {
            Self::Value(..) => Kind::ValueName,
            Self::Name(Meaning::Param(_)) => Kind::ParameterName,
            Self::Name(Meaning::Alias(_)) => Kind::AliasName,
            Self::Name(Meaning::Output(_)) => Kind::OutputName,
            Self::Name(Meaning::Copy(_)) => Kind::StructureName,
        }
    }
}

impl Resolution {
    /// How a use must spell its target, if it was read for the copy at this position.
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

    /// The position of the copy that the use was read for.
    pub fn copy_of(&self, used: &Use) -> Option<usize> {
        self.copies.iter().position(|name| used.prefix.strip_suffix('.') == Some(name))
    }
}

/// What a declared name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Param(ParamId),
    Alias(usize),
    /// A copy of a structure.
    Copy(usize),
    Output(OutputId),
}
