//! Edits of whole parameters.

use std::collections::BTreeSet;

use tcsat_model::{Model, ParamId, Parameter};

use super::{Declared, Document, within_a_line};
use crate::ReadError;
use crate::print::{name_text, value_list};
use crate::tree::Kind;

impl Document {
    /// Adds a parameter after the others of the model, or of a structure, which may be new.
    pub fn add_parameter(
        &self,
        structure: Option<&str>,
        parameter: &Parameter,
    ) -> Result<Self, ReadError> {
        self.declare(structure, &parameter.name, &value_list(&parameter.values))
    }

    /// Adds a parameter whose values are given as they are typed.
    pub fn declare(
        &self,
        structure: Option<&str>,
        name: &str,
        list: &str,
    ) -> Result<Self, ReadError> {
        let line = format!("{}: {}", name_text(name), within_a_line(list)?);
        let splice = match (self.sections(Kind::ParameterSection, structure).last(), structure) {
            (Some(section), _) => self.appended(section, &line),
            (None, Some(name)) => {
                self.new_section(&format!("[structure {}]", name_text(name)), &line)
            }
            (None, None) => self.insertion(0, &line),
        };
        self.edited(vec![splice], 1)
    }

    /// Moves a parameter to before another of its structure, or to the end.
    pub fn move_parameter(
        &self,
        parameter: Declared,
        before: Option<&str>,
    ) -> Result<Self, ReadError> {
        let before =
            before.map(|name| self.declaration(Declared { name, ..parameter })).transpose()?;
        let siblings = self.declarations(parameter.structure);
        let edited =
            self.edited(self.moved(&self.declaration(parameter)?, before.as_ref(), &siblings), 0)?;
        if listed_names(&edited.model) != listed_names(&self.model) {
            let error = ReadError::new(format!(
                "moving `{}` would change a run of parameters",
                parameter.name
            ));
            return Err(error.help("write out the parameters that `::` stands for"));
        }
        Ok(edited)
    }
}

/// The lists of parameters that a run can be part of.
fn listed_names(model: &Model) -> BTreeSet<BTreeSet<&str>> {
    let skips = model.rules.iter().map(|rule| rule.skips());
    let groups = model.cover.groups.iter().map(|group| &group.parameters[..]);
    let steps = model.steps.iter().map(|step| &step.parameters[..]);
    let names = |params: &[ParamId]| {
        params.iter().map(|&param| model.parameter(param).name.as_str()).collect()
    };
    skips.chain(groups).chain(steps).chain([&model.essential[..]]).map(names).collect()
}
