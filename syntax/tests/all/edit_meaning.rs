//! An edit changes what it names and nothing else.
//!
//! A random model is kept as plain data. Each change is made both to that data and, as an edit, to
//! an untidy text of it. The edited text must then mean what a fresh text of the data means.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tcsat_model::{Parameter, Value};
use tcsat_syntax::print::{name_text, plain_text};
use tcsat_syntax::{Document, ReadError, Removal, Role};

use crate::{Random, document, seeded};

const PARAMETER_NAMES: [&str; 10] =
    ["OS", "OS version", "Größe", "if", "a, b", "x: y", "2FA", "13\"", "Pay-day", "A"];
const VALUE_NAMES: [&str; 11] =
    ["on", "off", "on hold", "c, d", "~", "1..3", "<e>", "# f", "g[0]", "é", "7"];

#[derive(Debug)]
struct Column {
    /// Rules go by this, so that they follow a rename or a move.
    id: usize,
    name: &'static str,
    values: Vec<Choice>,
    is_ordered: bool,
}

#[derive(Debug)]
struct Choice {
    id: usize,
    name: &'static str,
    is_invalid: bool,
}

/// A parameter, and the values that a rule lists for it.
type Listing = (usize, Vec<usize>);

#[derive(Debug, Default)]
struct Sketch {
    columns: Vec<Column>,
    /// Each rule says that its first listing implies its second.
    rules: Vec<[Listing; 2]>,
    ids: usize,
}

fn unused(names: &[&'static str], used: &[&str], random: &mut Random) -> Option<&'static str> {
    let free: Vec<_> = names.iter().copied().filter(|name| !used.contains(name)).collect();
    free.choose(random).copied()
}

/// Moves an item to before the one at `before`, or to the end.
fn move_within<T>(items: &mut Vec<T>, from: usize, before: usize) {
    let item = items.remove(from);
    items.insert(if from < before { before - 1 } else { before }, item);
}

impl Sketch {
    fn random(random: &mut Random) -> Self {
        let mut sketch = Self::default();
        for _ in 0..3 {
            let name = sketch.unused_name(random).unwrap();
            sketch.add_column(name, random);
            let column = sketch.columns.last_mut().unwrap();
            column.is_ordered = random.random();
            column.values[3].is_invalid = random.random();
        }
        sketch.rules = (0..3).map(|_| sketch.random_rule(random)).collect();
        sketch
    }

    fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    fn unused_name(&self, random: &mut Random) -> Option<&'static str> {
        let used: Vec<_> = self.columns.iter().map(|column| column.name).collect();
        unused(&PARAMETER_NAMES, &used, random)
    }

    fn add_column(&mut self, name: &'static str, random: &mut Random) {
        let mut names = VALUE_NAMES;
        names.shuffle(random);
        let values = names[..4]
            .iter()
            .map(|name| Choice { id: self.new_id(), name, is_invalid: false })
            .collect();
        let id = self.new_id();
        self.columns.push(Column { id, name, values, is_ordered: false });
    }

    fn random_rule(&self, random: &mut Random) -> [Listing; 2] {
        [(); 2].map(|()| {
            let column = self.columns.choose(random).unwrap();
            let mut ids: Vec<_> = column.values.iter().map(|value| value.id).collect();
            ids.shuffle(random);
            ids.truncate(random.random_range(1..=3));
            (column.id, ids)
        })
    }

    fn rule_text(&self, rule: &[Listing; 2], arrow: &str) -> String {
        let listing_text = |(id, listed): &Listing| {
            let column = self.columns.iter().find(|column| column.id == *id).unwrap();
            let values = column.values.iter().filter(|value| listed.contains(&value.id));
            let texts: Vec<_> = values.map(|value| plain_text(value.name)).collect();
            format!("{}[{}]", name_text(column.name), texts.join(", "))
        };
        rule.each_ref().map(listing_text).join(arrow)
    }

    /// `gap` gives the blanks that follow a separator.
    fn text(&self, mut gap: impl FnMut() -> &'static str) -> String {
        let mut text = "# The head\n\n".to_owned();
        for column in &self.columns {
            text += &format!("# Above\n{}: ", name_text(column.name));
            for (position, value) in column.values.iter().enumerate() {
                if position > 0 {
                    text += if column.is_ordered && !value.is_invalid { " <" } else { "," };
                    text += gap();
                }
                text += if value.is_invalid { "~" } else { "" };
                text += &plain_text(value.name);
            }
            text += "\n";
        }
        text += "[rules]\n";
        for rule in &self.rules {
            text += &self.rule_text(rule, &format!(" ->{}", gap()));
            text += "\n";
        }
        text
    }

    /// Makes one change to both. There is no edit where the change drawn does not fit the model.
    fn change(
        &mut self,
        before: &Document,
        random: &mut Random,
    ) -> Option<Result<Document, ReadError>> {
        match random.random_range(0..4) {
            0 => self.change_columns(before, random),
            1 => self.change_rules(before, random),
            _ => self.change_values(before, random),
        }
    }

    fn change_columns(
        &mut self,
        before: &Document,
        random: &mut Random,
    ) -> Option<Result<Document, ReadError>> {
        let position = random.random_range(0..self.columns.len());
        let declared = self.columns[position].name.into();
        let new_name = self.unused_name(random)?;
        Some(match random.random_range(0..4) {
            0 => {
                self.add_column(new_name, random);
                let values = self.columns.last()?.values.iter().map(|value| value.name);
                before.add_parameter(None, &Parameter::new(new_name, values))
            }
            1 => {
                self.columns[position].name = new_name;
                before.rename_parameter(declared, new_name)
            }
            2 => {
                let target = random.random_range(0..=self.columns.len());
                let next = self.columns.get(target).map(|column| column.name);
                move_within(&mut self.columns, position, target);
                before.move_parameter(declared, next)
            }
            _ if self.columns.len() > 1 => {
                let removed = self.columns.remove(position).id;
                self.rules.retain(|rule| rule.iter().all(|(id, _)| *id != removed));
                before.remove_with_uses(Removal::Line(before.lines()[position].number))
            }
            _ => return None,
        })
    }

    fn change_values(
        &mut self,
        before: &Document,
        random: &mut Random,
    ) -> Option<Result<Document, ReadError>> {
        let id = self.new_id();
        let column = random.random_range(0..self.columns.len());
        let column = &mut self.columns[column];
        let declared = column.name.into();
        let used: Vec<_> = column.values.iter().map(|value| value.name).collect();
        let new_name = unused(&VALUE_NAMES, &used, random)?;
        // The invalid values stay at the end.
        let valid = column.values.iter().filter(|value| !value.is_invalid).count();
        let position = random.random_range(0..valid);
        Some(match random.random_range(0..5) {
            0 => {
                let is_invalid = random.random() || (valid < used.len() && !column.is_ordered);
                let place = if is_invalid { used.len() } else { valid };
                column.values.insert(place, Choice { id, name: new_name, is_invalid });
                before.add_items(
                    declared,
                    &tcsat_syntax::print::value_text(&Value::new(new_name).invalid_if(is_invalid)),
                )
            }
            1 => {
                column.values[position].name = new_name;
                before.rename_value(declared, used[position], new_name)
            }
            2 => {
                let target = random.random_range(0..=valid);
                move_within(&mut column.values, position, target);
                before.move_value(declared, used[position], used.get(target).copied())
            }
            3 => {
                column.is_ordered = !column.is_ordered;
                before.set_ordered(declared, column.is_ordered)
            }
            _ if valid > 2 => {
                let position = random.random_range(0..used.len());
                let removed = column.values.remove(position).id;
                for (_, listed) in self.rules.iter_mut().flatten() {
                    listed.retain(|&id| id != removed);
                }
                self.rules.retain(|rule| rule.iter().all(|(_, listed)| !listed.is_empty()));
                before.remove_with_uses(Removal::Value(declared, used[position]))
            }
            _ => return None,
        })
    }

    fn change_rules(
        &mut self,
        before: &Document,
        random: &mut Random,
    ) -> Option<Result<Document, ReadError>> {
        let rule = self.random_rule(random);
        let text = self.rule_text(&rule, " -> ");
        let lines: Vec<_> = before
            .lines()
            .iter()
            .filter(|line| matches!(line.role, Role::Rule | Role::Alias))
            .map(|line| line.number)
            .collect();
        let position = random.random_range(0..=lines.len());
        let Some(&line) = lines.get(position) else {
            self.rules.push(rule);
            return Some(before.add_rule(None, &text));
        };
        Some(match random.random_range(0..5) {
            0 => {
                self.rules[position] = rule;
                before.change_rule(line, &text)
            }
            1 => {
                self.rules.remove(position);
                before.remove_with_uses(Removal::Line(line))
            }
            2 => {
                let target = random.random_range(0..=lines.len());
                move_within(&mut self.rules, position, target);
                before.move_rule(line, lines.get(target).copied())
            }
            3 => before.name_rule(line, PARAMETER_NAMES.choose(random)?),
            _ => before.set_note(line, ["", "see [1], \"then\" # this"].choose(random)?),
        })
    }
}

fn assert_same_meaning(edited: &Document, fresh: &Document, context: &str) {
    let [edited, fresh] = [edited, fresh].map(|document| {
        let model = document.model().unwrap_or_else(|error| panic!("{document}\n{error}"));
        let rules: Vec<_> = model.rules.iter().map(|rule| &rule.kind).collect();
        (&model.parameters, &model.ordered, rules)
    });
    assert_eq!(edited, fresh, "{context}");
}

#[test]
fn an_edit_means_what_the_same_change_to_the_data_means() {
    let mut edits = 0;
    for mut random in seeded(150) {
        let mut sketch = Sketch::random(&mut random);
        let gaps = [" ", "   ", "\t", "\n    ", "  # Beside\n  "];
        let text = sketch.text(|| gaps.choose(&mut random).unwrap());
        let line_end = if random.random() { "\r\n" } else { "\n" };
        let mut before = document(&text.replace('\n', line_end));
        for _ in 0..8 {
            let Some(result) = sketch.change(&before, &mut random) else { continue };
            let fresh = document(&sketch.text(|| " "));
            let context = format!("from\n{before}\nto\n{fresh}");
            let edited = result.unwrap_or_else(|error| panic!("{context}\n{error}"));
            assert_same_meaning(&edited, &fresh, &format!("{context}\ngot\n{edited}"));
            let text = edited.to_string();
            assert!(text.starts_with("# The head"), "{context}");
            assert!(!text.replace(line_end, "").contains(['\r', '\n']), "{context}");
            before = edited;
            edits += 1;
        }
    }
    assert!(edits > 1000, "only {edits} edits were made");
}
