//! Declarations → the model's flat list of parameters, with copies and structures written out.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tcsat_model::{ParamId, Parameter, Value};

use super::declarations::{Declaration, Item, QUOTE_HELP};
use super::expansions::shared_text;
use super::faults::Faults;
use super::sections::{Block, Sections};
use crate::ReadError;
use crate::names::{self, NameIndex};
use crate::quota::{self, Quota};
use crate::source::Span;

/// A place where a block's rules apply.
pub struct Instance {
    /// The structure that this copies, or `None` for the whole model.
    pub structure: Option<usize>,
    /// What its names begin with, such as `Lead.`. The whole model has no prefix.
    pub prefix: String,
    pub params: Range<usize>,
}

#[derive(Default)]
pub struct Instances {
    pub parameters: Vec<Parameter>,
    /// An inner copy comes before the one that holds it.
    pub copies: Vec<Instance>,
    pub ordered: Vec<ParamId>,
}

impl Instances {
    pub fn of(
        sections: &Sections,
        root: Option<usize>,
        quota: &mut Quota,
        faults: &mut Faults,
    ) -> Self {
        let mut builder = Builder {
            sections,
            quota,
            faults,
            top_names: declared_names(&sections.top),
            instances: Self::default(),
            columns: FxHashSet::default(),
            open_structures: Vec::new(),
        };
        builder.instantiate(root, String::new());
        builder.instances
    }

    pub fn used_structures(&self) -> FxHashSet<usize> {
        self.copies.iter().filter_map(|copy| copy.structure).collect()
    }
}

fn declared_twice(sections: &Sections, declaration: &Declaration, name: &str) -> ReadError {
    let help = if declaration.bracketed {
        "if this is a rule, put it below a `[rules]` line"
    } else {
        "rename one of them"
    };
    sections
        .source
        .error(declaration.name_span.clone(), format!("`{name}` is declared twice"))
        .help(help)
}

/// Of two declarations with one name, the first counts.
fn declared_names(block: &Block) -> NameIndex<usize> {
    let names = block.declarations.iter().map(|declaration| declaration.name.as_str());
    names.zip(0..).collect()
}

struct Builder<'d, 'a> {
    sections: &'d Sections<'a>,
    quota: &'d mut Quota,
    faults: &'d mut Faults,
    top_names: NameIndex<usize>,
    instances: Instances,
    columns: FxHashSet<String>,
    open_structures: Vec<usize>,
}

/// A block whose declarations can be referred to by name.
type Named<'d> = (&'d Block, &'d NameIndex<usize>);

impl Builder<'_, '_> {
    fn error(&self, span: &Span, message: impl Into<String>) -> ReadError {
        self.sections.source.error(span.clone(), message)
    }

    fn instantiate(&mut self, structure: Option<usize>, prefix: String) {
        let block = self.sections.block(structure);
        let names = declared_names(block);
        let first = self.instances.parameters.len();
        self.open_structures.extend(structure);
        for (position, declaration) in block.declarations.iter().enumerate() {
            if self.faults.is_full() || self.quota.is_spent() {
                break;
            }
            if names.exact(&declaration.name) != Some(position) {
                self.faults.add(declared_twice(self.sections, declaration, &declaration.name));
            } else if let Err(error) = self.declare((block, &names), declaration, &prefix) {
                self.faults.add(error);
                self.faults.add_unread(&declaration.name);
            }
        }
        self.open_structures.pop();
        let params = first..self.instances.parameters.len();
        self.instances.copies.push(Instance { structure, prefix, params });
    }

    fn declare(
        &mut self,
        home: Named,
        declaration: &Declaration,
        prefix: &str,
    ) -> Result<(), ReadError> {
        let name = format!("{prefix}{}", declaration.name);
        if let [(Item::Reference(target), span)] = &declaration.items[..]
            && let Some(inner) = self.structure_named(home, target)
        {
            self.refuse_bad_copy(inner, span)?;
            self.instantiate(Some(inner), name + ".");
            return Ok(());
        }
        let values = self.values(home, declaration, 0)?;
        let over_quota = self.quota.add_parameter(values.len()).and_then(|()| {
            self.quota.add_nodes(values.iter().map(|value| value.expansions.len()).sum())
        });
        over_quota.map_err(|message| self.error(&declaration.name_span, message))?;
        if !self.columns.insert(name.clone()) {
            return Err(declared_twice(self.sections, declaration, &name));
        }
        let parameter = Parameter { name, values };
        if let Some(misfit) = parameter.misfit() {
            let message = format!(
                "`{}` mixes dates with numbers, or needs more than 18 digits",
                parameter.value(misfit).name()
            );
            let error = self.error(&declaration.span, message);
            return Err(error.help("give dates and numbers parameters of their own"));
        }
        if self.is_ordered(home, declaration) {
            self.instances.ordered.push(ParamId::new(self.instances.parameters.len()));
        }
        self.instances.parameters.push(parameter);
        Ok(())
    }

    /// A copy has the order of its original. Its values have been read, so no copy goes in a circle.
    fn is_ordered(&self, home: Named, declaration: &Declaration) -> bool {
        let [(Item::Reference(target), _)] = &declaration.items[..] else {
            return declaration.is_ordered;
        };
        self.original(home, target).is_some_and(|(home, original)| self.is_ordered(home, original))
    }

    /// The structure that `<target>` copies. A parameter that is spelt exactly so comes before a
    /// structure that is not.
    fn structure_named(&self, home: Named, target: &str) -> Option<usize> {
        let structures = &self.sections.structure_names;
        let is_parameter = self.original(home, target).is_some_and(|(_, original)| {
            let copies_itself =
                matches!(&original.items[..], [(Item::Reference(name), _)] if name == target);
            original.name == target && !copies_itself
        });
        if is_parameter { structures.exact(target) } else { structures.get(target) }
    }

    /// The parameter that `<target>` copies. One that is spelt exactly so comes first, and then
    /// one in the same structure.
    fn original<'s>(
        &'s self,
        home: Named<'s>,
        target: &str,
    ) -> Option<(Named<'s>, &'s Declaration)> {
        let homes = [home, (&self.sections.top, &self.top_names)];
        let exact = homes.into_iter().find_map(|home| Some((home, home.1.exact(target)?)));
        let loose = || homes.into_iter().find_map(|home| Some((home, home.1.get(target)?)));
        exact.or_else(loose).map(|(home, position)| (home, &home.0.declarations[position]))
    }

    fn refuse_bad_copy(&self, structure: usize, span: &Span) -> Result<(), ReadError> {
        let Block { name, declarations, .. } = &self.sections.structures[structure];
        if self.open_structures.contains(&structure) {
            let error = self.error(span, format!("`{name}` would contain itself"));
            return Err(error.help("remove this copy"));
        }
        if declarations.is_empty() {
            let error = self.error(span, format!("`{name}` has no parameters"));
            return Err(error.help(format!("list them below `[structure {name}]`")).lacking(name));
        }
        quota::nesting(self.open_structures.len() + 1)
            .map(drop)
            .map_err(|message| self.error(span, message))
    }

    fn values(
        &self,
        home: Named,
        declaration: &Declaration,
        depth: usize,
    ) -> Result<Vec<Value>, ReadError> {
        let mut values = Vec::new();
        let mut spans = Vec::new();
        for (item, span) in &declaration.items {
            match item {
                Item::Value { value, .. } => values.push(value.clone()),
                Item::Range { range, invalid, .. } => {
                    values.extend(range.texts().map(|text| Value::new(text).invalid_if(*invalid)));
                }
                Item::Reference(target) => {
                    values.extend(self.copied_values(home, target, span, depth)?)
                }
            }
            quota::values_in_parameter(values.len() as u128)
                .map_err(|message| self.error(span, message))?;
            spans.resize(values.len(), span);
        }
        let expansions = values.iter().map(|value| value.expansions.len() as u128).sum();
        quota::within(
            expansions,
            tcsat_model::limits::VALUES_PER_PARAMETER,
            "expansions in one parameter",
        )
        .map_err(|message| self.error(&declaration.name_span, message))?;
        let Some((position, text, other)) = shared_text(&values) else { return Ok(values) };
        let name = values[position].name();
        let other = values[other].name();
        Err(if name == other {
            self.error(spans[position], format!("`{name}` is listed twice"))
                .help("remove one of them")
        } else {
            let error = self
                .error(spans[position], format!("`{text}` belongs to both `{other}` and `{name}`"));
            error.help("give each text or number to one value, so that a suite can be read back")
        })
    }

    fn copied_values(
        &self,
        home: Named,
        target: &str,
        span: &Span,
        depth: usize,
    ) -> Result<Vec<Value>, ReadError> {
        if quota::nesting(depth + 1).is_err() {
            let error =
                self.error(span, format!("copies of `{target}` go round in a circle, or too deep"));
            return Err(error.help("list the values in one place"));
        }
        if self.structure_named(home, target).is_some() {
            let error =
                self.error(span, format!("`{target}` is a structure, not a list of values"));
            return Err(error.help(format!("give the copy a line of its own: `Name: <{target}>`")));
        }
        if let Some((home, original)) = self.original(home, target) {
            return self.values(home, original, depth + 1);
        }
        let declared = home.0.declarations.iter().map(|declaration| declaration.name.as_str());
        let known =
            declared.chain(self.sections.structures.iter().map(|block| block.name.as_str()));
        let help = names::suggestion(target, known).unwrap_or_else(|| QUOTE_HELP.to_owned());
        let error = self.error(span, format!("no parameter or structure is named `{target}`"));
        Err(error.help(help).lacking(target))
    }
}
