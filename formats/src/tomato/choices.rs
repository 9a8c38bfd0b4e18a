//! Nested choices → the values of one parameter.

use rustc_hash::{FxHashMap, FxHashSet};
use tcsat_model::{Expansion, Value};

use super::selection::Kind;
use super::yaml::Node;
use super::{Item, Reader};
use crate::{ReadError, quota};

#[derive(Clone, Default)]
pub struct Leaf {
    /// The names from the outermost choice inwards, as they are typed.
    typed: Vec<String>,
    /// The same names, as tomato converts them.
    converted: Vec<String>,
    value: String,
    /// What `EQUAL TO` compares.
    pub converted_value: String,
    pub labels: Vec<String>,
}

impl Leaf {
    pub fn root(labels: Vec<String>) -> Self {
        Self { labels, ..Self::default() }
    }

    fn child(&self, name: &Node, value: &Node, labels: Vec<String>) -> Self {
        let text = |node: &Node| node.text().unwrap_or_default().to_owned();
        Self {
            typed: [&self.typed[..], &[text(name)]].concat(),
            converted: [&self.converted[..], &[name.converted()]].concat(),
            value: text(value),
            converted_value: value.converted(),
            labels,
        }
    }

    pub fn path(&self) -> String {
        self.typed.join("::")
    }

    /// Whether this is the choice that `path` names, or lies below it.
    pub fn is_within(&self, path: &str, as_typed: bool) -> bool {
        let names = if as_typed { &self.typed } else { &self.converted };
        path.split("::")
            .enumerate()
            .all(|(depth, name)| names.get(depth).is_some_and(|part| part == name))
    }
}

impl<'y> Reader<'y> {
    pub fn add_leaves(
        &mut self,
        owner: &Item<'y>,
        above: &Leaf,
        leaves: &mut Vec<Leaf>,
    ) -> Result<(), ReadError> {
        quota::nesting(above.typed.len() + 1).map_err(|message| self.error(owner.name, message))?;
        let mut seen = FxHashSet::default();
        for node in self.list(owner.node, "choices")? {
            let over_quota = self
                .quota
                .add_nodes(4)
                .and_then(|()| quota::values_in_parameter(leaves.len() as u128 + 1));
            over_quota.map_err(|message| self.error(node, message))?;
            let item =
                if node.text().is_some() { None } else { Some(self.item(node, &["choice"])?) };
            let name = item.map_or(node, |item| item.name);
            if !seen.insert((name.text(), name.converted())) {
                return Err(self.error(name, "this choice is listed twice").help("remove one"));
            }
            // A bare scalar escapes every filter, as it does in tomato.
            let Some(item) = item else {
                leaves.push(above.child(node, node, above.labels.clone()));
                continue;
            };
            let labels = self.labels(&item, &above.labels)?;
            match (item.node.get("choices"), item.node.get("value")) {
                _ if !self.keeps(Kind::Choice, &item, &labels) => {}
                (Some(_), None) => {
                    self.add_leaves(&item, &above.child(name, name, labels), leaves)?
                }
                (None, Some(_)) => {
                    leaves.push(above.child(name, self.scalar(&item, "value")?, labels))
                }
                (None, None) => leaves.push(above.child(name, name, labels)),
                (Some(_), Some(value)) => {
                    let error = self.error(value, "a choice has a value or choices, not both");
                    return Err(error.help("remove one"));
                }
            }
        }
        Ok(())
    }
}

/// A value goes by its text. Where choices share one, each goes by its path and shows the text.
pub fn values(leaves: &[Leaf], use_names: bool) -> Vec<Value> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for leaf in leaves {
        *uses.entry(&leaf.value).or_default() += 1;
    }
    let value = |leaf: &Leaf| {
        let is_shared = uses[leaf.value.as_str()] > 1;
        let mut value =
            Value::new(if use_names || is_shared { leaf.path() } else { leaf.value.clone() });
        if !use_names && value.name() != leaf.value {
            value.expansions.push(Expansion::Text(leaf.value.clone()));
        }
        value
    };
    leaves.iter().map(value).collect()
}
