//! Testomaton's expressions. `AND` and `OR` share one level, from left to right.

use tcsat_model::{Comparison, Expr, Model, OutputId, ParamId, Term, ValueId};

use super::choices::Leaf;
use super::{Element, Reader};
use crate::cursor::Cursor;
use crate::infix::{self, Dialect, Operand, Operator};
use crate::{ReadError, Source, names, quota};

const HELP: &str = "an expression looks like `'size' IS 'small' => 'box' IN ['A', 'B']`";

pub struct Parser<'p, 'y> {
    reader: &'p Reader<'y>,
    cursor: Cursor<'p>,
    prefix: &'p str,
    nodes: usize,
    /// Whether some test lists today's values for a label, a group of choices or an equality.
    pub is_approximate: bool,
}

impl Dialect for Parser<'_, '_> {
    const OPERATORS: &'static [(&'static str, Operator, u8)] =
        &[("AND", Operator::And, 1), ("OR", Operator::Or, 1)];
    const NEGATIONS: &'static [&'static str] = &["NOT"];

    fn model(&self) -> &Model {
        &self.reader.model
    }

    fn takes(&mut self, cursor: &mut Cursor) -> bool {
        !cursor.sees("(")
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Result<Operand, ReadError> {
        self.cursor.at = cursor.at;
        let test = self.test().map_err(|error| error.or_help(HELP))?;
        self.spend(test.size_and_depth().0)?;
        cursor.at = self.cursor.at;
        Ok(Operand::Statement(test))
    }
}

impl<'p, 'y> Parser<'p, 'y> {
    pub fn new(reader: &'p Reader<'y>, text: &'p Source, prefix: &'p str) -> Self {
        let cursor =
            Cursor { open_brackets: 1, ..Cursor::new(text, text.text(), 0..text.text().len()) };
        Self { reader, cursor, prefix, nodes: 0, is_approximate: false }
    }

    pub fn constraint(&mut self) -> Result<Expr, ReadError> {
        let (first, implies) = self.condition()?;
        let expr = if implies { first.implies(self.statement()?) } else { first };
        self.end()?;
        Ok(expr)
    }

    /// The condition, and each output with its value.
    pub fn assignment(&mut self) -> Result<(Expr, Vec<(OutputId, String)>), ReadError> {
        let (condition, implies) = self.condition()?;
        if !implies {
            let error = self.cursor.expected("`=>`");
            return Err(error.help("write `condition => 'output' = 'value'`"));
        }
        let mut values = Vec::new();
        while values.is_empty() || self.cursor.eat(",") {
            let name = self.name()?;
            let Some(Element::Output(output)) = self.reader.elements.get(&name) else {
                let outputs = self.reader.model.outputs.iter().map(|output| output.name.as_str());
                return Err(ReadError::new(format!("`{name}` is not an output parameter"))
                    .help(names::help_with(&name, outputs)));
            };
            self.cursor.expect("=")?;
            let is_quoted = self.cursor.rest().starts_with(['\'', '"']);
            let value = if is_quoted {
                self.name()?
            } else {
                self.cursor.take_while(|c| c != ',').0.to_owned()
            };
            values.push((*output, value));
        }
        self.end()?;
        Ok((condition, values))
    }

    /// The first statement, and whether an implication follows it.
    fn condition(&mut self) -> Result<(Expr, bool), ReadError> {
        let has_if = self.cursor.eat("IF");
        let first = self.statement()?;
        if has_if {
            self.cursor.expect("THEN").map_err(|error| error.help(HELP))?;
        }
        Ok((first, has_if || self.cursor.eat("=>")))
    }

    fn end(&mut self) -> Result<(), ReadError> {
        if self.cursor.at_end() {
            Ok(())
        } else {
            let error = self.cursor.expected("the end of the expression");
            Err(error.help("one implication is allowed, outermost"))
        }
    }

    fn statement(&mut self) -> Result<Expr, ReadError> {
        let mut cursor = self.cursor.clone();
        let expr = infix::constraint(self, &mut cursor)
            .map_err(|error| error.or_help("one implication is allowed, outermost"))?;
        self.cursor.at = cursor.at;
        Ok(expr)
    }

    fn spend(&mut self, nodes: usize) -> Result<(), ReadError> {
        let total = (self.nodes + nodes) as u128;
        self.nodes =
            quota::within(total, tcsat_model::limits::EXPRESSION_NODES, "terms in one rule")
                .map_err(ReadError::new)?;
        Ok(())
    }

    fn name(&mut self) -> Result<String, ReadError> {
        let mut characters = self.cursor.rest().char_indices();
        let Some((_, quote @ ('\'' | '"'))) = characters.next() else {
            return Err(self.cursor.expected("a name in quotes").help(HELP));
        };
        let mut name = String::new();
        while let Some((offset, character)) = characters.next() {
            if character == quote {
                self.cursor.at += offset + 1;
                return Ok(name);
            }
            if character != '\\' {
                name.push(character);
            } else if let Some((_, escaped)) = characters.next() {
                name.push(escaped);
            }
        }
        Err(ReadError::new("a quote in this expression is never closed").help(HELP))
    }

    fn names(&mut self, is_list: bool) -> Result<Vec<String>, ReadError> {
        if !is_list {
            return Ok(vec![self.name()?]);
        }
        self.cursor.expect("[")?;
        let mut names = vec![self.name()?];
        while self.cursor.eat(",") {
            names.push(self.name()?);
        }
        self.cursor.expect("]")?;
        Ok(names)
    }

    /// A name is looked for in its own structure first, then further out.
    fn find<T>(&self, name: &str, table: &'p rustc_hash::FxHashMap<String, T>) -> Option<&'p T> {
        let prefixes = self
            .prefix
            .rmatch_indices("::")
            .map(|(separator, _)| &self.prefix[..separator + 2])
            .chain([""]);
        prefixes.into_iter().find_map(|prefix| table.get(&format!("{prefix}{name}")))
    }

    fn params(&self, name: &str) -> Result<&'p [ParamId], ReadError> {
        match self.find(name, &self.reader.elements) {
            Some(Element::Params(params)) => Ok(params),
            Some(Element::Output(_)) => {
                Err(ReadError::new(format!("`{name}` is an output, which cannot be tested"))
                    .help("test the inputs that set it"))
            }
            None => {
                let known = self
                    .reader
                    .model
                    .parameters
                    .iter()
                    .filter_map(|parameter| parameter.name.strip_prefix(self.prefix));
                Err(ReadError::new(format!("`{name}` is no parameter, or is filtered out"))
                    .help(names::help_with(name, known)))
            }
        }
    }

    fn test(&mut self) -> Result<Expr, ReadError> {
        let name = self.name()?;
        let by_label = self.cursor.eat("LABEL");
        let is_single = self.cursor.eat("IS");
        let is_negated = self.cursor.eat("NOT");
        let test = if is_single || self.cursor.eat("IN") {
            let wanted = self.names(!is_single)?;
            let test = self.membership(&name, &wanted, by_label)?;
            let names_a_group = matches!(&test, Expr::Is(_, values) if values.len() > wanted.len());
            self.is_approximate |= by_label || names_a_group;
            test
        } else if !by_label && self.cursor.eat("EQUAL") {
            self.cursor.expect("TO")?;
            let is_any = self.cursor.eat("ANY");
            let others = self.names(is_any)?;
            let equalities = others.iter().map(|other| self.equality(&name, other));
            Expr::Any(equalities.collect::<Result<_, _>>()?)
        } else if by_label || is_negated {
            return Err(self.cursor.expected("`IS`, `IN` or `EQUAL TO`").help(HELP));
        } else {
            let unknown = || ReadError::new(format!("`{name}` is no earlier alias")).help(HELP);
            self.find(&name, &self.reader.aliases).ok_or_else(unknown)?.clone()
        };
        Ok(if is_negated { !test } else { test })
    }

    fn leaves_where(&self, param: ParamId, test: impl Fn(&Leaf) -> bool) -> Vec<ValueId> {
        let leaves = self.reader.leaves[param.index()].iter().enumerate();
        leaves.filter(|(_, leaf)| test(leaf)).map(|(position, _)| ValueId::new(position)).collect()
    }

    fn membership(&self, name: &str, wanted: &[String], by_label: bool) -> Result<Expr, ReadError> {
        let &[param] = self.params(name)? else {
            return Err(ReadError::new(format!("`{name}` is a structure, which has no choices"))
                .help(format!("name a parameter in it: `{name}::…`")));
        };
        let leaves = &self.reader.leaves[param.index()];
        let mut values = Vec::new();
        for word in wanted {
            let matches = |leaf: &Leaf, as_typed| {
                if by_label { leaf.labels.contains(word) } else { leaf.is_within(word, as_typed) }
            };
            let found = [false, true]
                .into_iter()
                .map(|as_typed| self.leaves_where(param, |leaf| matches(leaf, as_typed)))
                .find(|found| !found.is_empty());
            values.extend(found.ok_or_else(|| {
                let known: Vec<String> = if by_label {
                    leaves.iter().flat_map(|leaf| leaf.labels.clone()).collect()
                } else {
                    leaves.iter().map(Leaf::path).collect()
                };
                let message = format!(
                    "`{name}` has no {} `{word}`, or it is filtered out",
                    if by_label { "label" } else { "choice" }
                );
                ReadError::new(message)
                    .help(names::help_with(word, known.iter().map(String::as_str)))
            })?);
        }
        values.sort_unstable();
        values.dedup();
        Ok(Expr::Is(param, values))
    }

    /// Compares two parameters by their values, or two structures parameter by parameter.
    fn equality(&mut self, name: &str, other: &str) -> Result<Expr, ReadError> {
        let lefts = self.params(name)?;
        let rights = self.params(other)?;
        if lefts.len() != rights.len() {
            return Err(ReadError::new(format!("`{name}` and `{other}` differ in shape"))
                .help("compare their parameters one by one"));
        }
        let mut cases = Vec::new();
        for (&left, &right) in lefts.iter().zip(rights) {
            let leaves = &self.reader.leaves;
            self.spend(leaves[left.index()].len() * leaves[right.index()].len() / 16)?;
            cases.extend(self.equal_values(left, right));
        }
        Ok(Expr::All(cases))
    }

    /// A comparison also takes values that are added later. Where it would not pair today's
    /// values as tomato does, each value is given its partners instead.
    fn equal_values(&mut self, left: ParamId, right: ParamId) -> Vec<Expr> {
        let model = &self.reader.model;
        let mut cases = Vec::new();
        let mut is_plain = true;
        for (value, leaf) in
            model.parameter(left).value_ids().zip(&self.reader.leaves[left.index()])
        {
            let partners =
                self.leaves_where(right, |other| other.converted_value == leaf.converted_value);
            let scalar = model.value(left, value).scalar();
            is_plain &=
                partners == model.parameter(right).values_where(|other| other.scalar() == scalar);
            cases.push(Expr::is(left, value).implies(Expr::Is(right, partners)));
        }
        self.is_approximate |= !is_plain;
        if is_plain {
            vec![Expr::compare(Term::Param(left), Comparison::Equal, Term::Param(right))]
        } else {
            cases
        }
    }
}
