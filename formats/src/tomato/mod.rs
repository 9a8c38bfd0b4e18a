//! Testomaton's YAML models. Where tomato contradicts its own documentation, this follows the latter.

mod choices;
mod expression;
mod selection;
mod yaml;

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{
    Assignment, Expr, Model, Origin, Output, OutputId, ParamId, Parameter, Rule, RuleKind,
};

use self::choices::Leaf;
use self::expression::Parser;
pub use self::selection::{Filter, Selection};
use self::selection::{Kind, Sieve};
use self::yaml::{Content, Node};
use crate::quota::{self, Quota};
use crate::source::one_line;
use crate::{ReadError, Source, names};

/// Each kind of item, with the keys that it may have besides `metadata` and `labels`.
const KINDS: [(&str, &[&str]); 8] = [
    ("function", &["parameters", "logic"]),
    ("parameter", &["choices", "parameters", "logic"]),
    ("linked parameter", &["linked to", "constraints whitelist", "constraints blacklist"]),
    ("output parameter", &["default value"]),
    ("choice", &["value", "choices"]),
    ("constraint", &["expression"]),
    ("alias", &["expression"]),
    ("assignment", &["expression"]),
];

/// A list item, whose first key gives its kind and its name.
#[derive(Clone, Copy)]
struct Item<'y> {
    kind: &'y str,
    name: &'y Node,
    node: &'y Node,
}

impl<'y> Item<'y> {
    fn name(&self) -> &'y str {
        self.name.text().unwrap_or_default()
    }
}

/// What a path such as `outer::inner` names.
#[derive(Clone)]
enum Element {
    /// A parameter, or all those within a structure.
    Params(Vec<ParamId>),
    Output(OutputId),
}

/// Where an item stands.
#[derive(Clone, Default)]
struct Context {
    /// What the names here begin with, such as `outer::`.
    prefix: String,
    labels: Vec<String>,
    /// The filters of the links that lead here.
    constraint_filters: Vec<Filter>,
    /// How many of the global parameters may be linked to.
    globals: usize,
    depth: usize,
}

struct Reader<'y> {
    source: &'y Source,
    selection: &'y Selection,
    sieve: Sieve,
    globals: Vec<Item<'y>>,
    model: Model,
    /// For each parameter, the choice behind each of its values.
    leaves: Vec<Vec<Leaf>>,
    elements: FxHashMap<String, Element>,
    aliases: FxHashMap<String, Expr>,
    quota: Quota,
}

pub fn parse(
    source: &Source,
    selection: &Selection,
    warnings: &mut Vec<String>,
) -> Result<Model, ReadError> {
    let root = yaml::parse(source)?;
    let mut reader = Reader {
        source,
        selection,
        sieve: Sieve::default(),
        globals: Vec::new(),
        model: Model::default(),
        leaves: Vec::new(),
        elements: FxHashMap::default(),
        aliases: FxHashMap::default(),
        quota: Quota::default(),
    };
    if root.get("functions").is_none() {
        let error = source.file_error("this YAML is no model that tcsat reads");
        return Err(error.help(
            "tcsat reads YAML only from Testomaton, with `functions` at the top; to make a \
             workflow's matrix, list its keys as parameters in a `.tcsat` file",
        ));
    }
    reader.globals =
        reader.items(&root, "global parameters", &["parameter", "linked parameter"])?;
    let mut functions = reader.items(&root, "functions", &["function"])?;
    functions.retain(|function| {
        reader.keeps(Kind::Function, function, &reader.labels(function, &[]).unwrap_or_default())
    });
    let is_wanted =
        |function: &&Item| selection.function.as_ref().is_none_or(|name| name == function.name());
    let Some(function) = functions.iter().find(is_wanted) else {
        let wanted = selection.function.as_deref().unwrap_or_default();
        let error = source.file_error(format!("there is no function {wanted}").trim_end());
        return Err(error.help(names::help_with(wanted, functions.iter().map(Item::name))));
    };
    reader.structure(function, &Context { globals: reader.globals.len(), ..Context::default() })?;
    *warnings = reader.sieve.warnings(&selection.filters);
    reader.model.aliases = reader.aliases.into_iter().collect();
    reader.model.aliases.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(reader.model)
}

impl<'y> Reader<'y> {
    fn error(&self, node: &Node, message: impl Into<String>) -> ReadError {
        self.source.error(node.span.clone(), message)
    }

    fn list(&self, owner: &'y Node, key: &str) -> Result<Vec<&'y Node>, ReadError> {
        match owner.get(key) {
            Some(Node { content: Content::List(nodes), .. }) => {
                Ok(nodes.iter().map(AsRef::as_ref).collect())
            }
            Some(other) if other.text() != Some("") && other.converted() != "None" => Err(self
                .error(other, format!("`{key}` must be a list"))
                .help("write `[a, b]`, or lines that begin with `-`")),
            _ => Ok(Vec::new()),
        }
    }

    fn scalar(&self, item: &Item<'y>, key: &str) -> Result<&'y Node, ReadError> {
        let missing = || {
            self.error(item.name, format!("this {} needs text for `{key}`", item.kind))
                .help(format!("add `{key}: …`"))
        };
        item.node.get(key).filter(|node| node.text().is_some()).ok_or_else(missing)
    }

    fn item(&self, node: &'y Node, kinds: &[&str]) -> Result<Item<'y>, ReadError> {
        let first =
            node.entries().first().and_then(|(key, name)| Some((key.text()?, name.as_ref())));
        let Some((kind, name)) = first.filter(|(kind, _)| kinds.contains(kind)) else {
            let help = names::help_with(first.map_or("", |(kind, _)| kind), kinds.iter().copied());
            return Err(self.error(node, "the first key of an item must give its kind").help(help));
        };
        let text = name.text().unwrap_or_default();
        if text.is_empty()
            || text.contains("::")
            || text.contains('\n')
            || text.trim().trim_matches(':') != text
        {
            let error = self.error(name, "this is not a valid name");
            return Err(error.help("a name is one line without `::`, outer blanks or outer colons"));
        }
        let keys_of_kind = KINDS
            .iter()
            .filter(|(known_kind, _)| *known_kind == kind)
            .flat_map(|(_, keys)| keys.iter().copied());
        let allowed = keys_of_kind.chain(["metadata", "labels", kind]);
        for (key, _) in node.entries() {
            let key_text = key.text().unwrap_or_default();
            if !allowed.clone().any(|allowed_key| allowed_key == key_text) {
                let error = self.error(key, format!("a {kind} has no `{key_text}`"));
                return Err(error.help(names::help_with(key_text, allowed)));
            }
        }
        Ok(Item { kind, name, node })
    }

    fn items(
        &self,
        owner: &'y Node,
        key: &str,
        kinds: &[&str],
    ) -> Result<Vec<Item<'y>>, ReadError> {
        let items: Vec<Item> = self
            .list(owner, key)?
            .into_iter()
            .map(|node| self.item(node, kinds))
            .collect::<Result<_, _>>()?;
        let mut seen = FxHashSet::default();
        match items.iter().find(|item| !seen.insert((item.kind.rsplit(' ').next(), item.name()))) {
            Some(repeat) => Err(self
                .error(repeat.name, format!("`{}` is declared twice", repeat.name()))
                .help("rename one")),
            None => Ok(items),
        }
    }

    fn labels(&self, item: &Item<'y>, inherited: &[String]) -> Result<Vec<String>, ReadError> {
        let stated =
            self.list(item.node, "labels")?.into_iter().filter_map(Node::text).map(str::to_owned);
        Ok(inherited.iter().cloned().chain(stated).collect())
    }

    fn keeps(&self, kind: Kind, item: &Item, labels: &[String]) -> bool {
        self.sieve.keeps(&self.selection.filters, kind, item.name(), labels)
    }

    /// The parameters and logic of a function or a structure.
    fn structure(&mut self, owner: &Item<'y>, context: &Context) -> Result<(), ReadError> {
        let kinds = ["parameter", "linked parameter", "output parameter"];
        // Only a function has the last kind of each list, which are outputs and assignments.
        let allowed_kinds = if owner.kind == "function" { 3 } else { 2 };
        for item in self.items(owner.node, "parameters", &kinds[..allowed_kinds])? {
            self.quota.add_nodes(8).map_err(|message| self.error(item.name, message))?;
            let labels = self.labels(&item, &context.labels)?;
            if !self.keeps(Kind::Parameter, &item, &labels) {
                continue;
            }
            let path = format!("{}{}", context.prefix, item.name());
            let first = self.model.parameters.len();
            let element = if item.kind == "output parameter" {
                let default =
                    self.scalar(&item, "default value")?.text().unwrap_or_default().to_owned();
                self.model.outputs.push(Output { name: path.clone(), default: default.into() });
                Element::Output(OutputId::new(self.model.outputs.len() - 1))
            } else {
                self.parameter(&item, &path, context.clone())?;
                Element::Params((first..self.model.parameters.len()).map(ParamId::new).collect())
            };
            self.elements.insert(path, element);
        }
        let kinds = ["constraint", "alias", "assignment"];
        for item in self.items(owner.node, "logic", &kinds[..allowed_kinds])? {
            self.logic(&item, context)?;
        }
        Ok(())
    }

    fn parameter(
        &mut self,
        item: &Item<'y>,
        path: &str,
        mut context: Context,
    ) -> Result<(), ReadError> {
        context.depth =
            quota::nesting(context.depth + 1).map_err(|message| self.error(item.name, message))?;
        context.labels = self.labels(item, &context.labels)?;
        if item.kind == "linked parameter" {
            let target = self.scalar(item, "linked to")?;
            let name = target.text().unwrap_or_default();
            let earlier = &self.globals[..context.globals];
            let Some(position) = earlier.iter().position(|global| global.name() == name) else {
                let error =
                    self.error(target, format!("no earlier global parameter is named `{name}`"));
                return Err(error.help(names::help_with(name, earlier.iter().map(Item::name))));
            };
            for (key, is_whitelist) in
                [("constraints whitelist", true), ("constraints blacklist", false)]
            {
                if item.node.get(key).is_some() {
                    let words = self.scalar(item, key)?.text().unwrap_or_default();
                    context
                        .constraint_filters
                        .push(Filter::new(&format!("constraints={words}"), is_whitelist));
                }
            }
            // A link's own labels do not reach what it links to.
            let global = self.globals[position];
            let context = Context { globals: position, labels: Vec::new(), ..context };
            return self.parameter(&global, path, context);
        }
        match (item.node.get("choices"), item.node.get("parameters"), item.node.get("logic")) {
            (None, Some(_), _) => {
                self.structure(item, &Context { prefix: format!("{path}::"), ..context })
            }
            (Some(_), None, None) => {
                let mut leaves = Vec::new();
                self.add_leaves(item, &Leaf::root(context.labels), &mut leaves)?;
                if leaves.is_empty() {
                    let error = self.error(item.name, format!("`{path}` has no choices left"));
                    return Err(error.help("list some, or filter out the parameter too"));
                }
                self.quota
                    .add_parameter(leaves.len())
                    .map_err(|message| self.error(item.name, message))?;
                let values = choices::values(&leaves, self.selection.use_choice_names);
                self.model.parameters.push(Parameter { name: path.to_owned(), values });
                self.leaves.push(leaves);
                Ok(())
            }
            _ => Err(self
                .error(item.name, "a parameter has either `choices`, or `parameters` and `logic`")
                .help("keep one of the two")),
        }
    }

    fn logic(&mut self, item: &Item<'y>, context: &Context) -> Result<(), ReadError> {
        let labels = self.labels(item, &context.labels)?;
        let is_kept = match item.kind {
            "constraint" => {
                self.keeps(Kind::Constraint, item, &labels)
                    && Sieve::default().keeps(
                        &context.constraint_filters,
                        Kind::Constraint,
                        item.name(),
                        &labels,
                    )
            }
            "assignment" => self.keeps(Kind::Assignment, item, &labels),
            _ => true,
        };
        if !is_kept {
            return Ok(());
        }
        let node = self.scalar(item, "expression")?;
        let text = Source::new("expression", node.text().unwrap_or_default());
        let mut parser = Parser::new(self, &text, &context.prefix);
        let parsed = if item.kind == "assignment" {
            parser.assignment()
        } else {
            parser.constraint().map(|expr| (expr, Vec::new()))
        };
        let is_approximate = parser.is_approximate;
        let (expr, values) = parsed.map_err(|error| self.source.place(error, node.span.clone()))?;
        self.quota.add_statement(&expr).map_err(|message| self.error(node, message))?;

        let copy = context.prefix.strip_suffix("::").map(str::to_owned);
        let origin = Origin {
            text: one_line(text.text()),
            copy,
            is_approximate,
            name: Some(item.name().to_owned())
                .filter(|name| !name.is_empty() && item.kind == "constraint"),
            ..self.source.unquoted_origin(node.span.clone())
        };
        match item.kind {
            "constraint" => self.model.rules.push(Rule { kind: RuleKind::Require(expr), origin }),
            "assignment" => {
                let values =
                    values.into_iter().map(|(output, value)| (output, value.into())).collect();
                self.model.assignments.push(Assignment { condition: expr, values, origin })
            }
            _ => {
                self.aliases.insert(format!("{}{}", context.prefix, item.name()), expr);
            }
        }
        Ok(())
    }
}
