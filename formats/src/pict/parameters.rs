//! Lines such as `Size: small (10), medium | M, ~none`.

use rustc_hash::FxHashMap;
use tcsat_model::{Expansion, ParamId, Parameter, Value};

use super::Reader;
use crate::{ReadError, quota, slips};

/// Splits `Cup (1.5)` into its names and its weight. Any final number from 1 up is a weight.
pub fn split_weight(item: &str) -> Option<(&str, u32)> {
    let (names, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    Some((names, super::c_number(weight.trim()).filter(|&weight| weight >= 1.0)? as u32))
}

impl Reader<'_> {
    pub fn parameter(&mut self, line: &str) -> Result<(), ReadError> {
        let failed = |message: String| self.source.error_at(line, message);
        if !self.read.sub_models.is_empty() {
            return Err(failed("expected a sub-model or a constraint".to_owned())
                .help("declare parameters first"));
        }
        let Some((head, list)) =
            line.split_once(':').or_else(|| line.split_once(self.syntax.value_separator))
        else {
            let help = "write `Size: S, M, L`; a constraint begins with `IF`, `NOT`, `(` or `[`";
            return Err(failed("this is not a parameter".to_owned()).help(help));
        };
        let ordered = head
            .rsplit_once('@')
            .and_then(|(name, order)| Some((name, order.trim().parse::<usize>().ok()?)));
        let name = ordered.map_or(head, |(name, _)| name).trim();
        let order = ordered.map(|(_, order)| order).filter(|&order| order > 0);

        if let Some(number) =
            slips::split_number(list).filter(|_| self.syntax.value_separator == ',')
        {
            self.read.warnings.push(format!(
                "line {}: as in PICT, `{}` is several values; for one, leave out the commas",
                self.source.line_of(self.source.span_of(line).start),
                &list[number]
            ));
        }
        let mut values: Vec<Value> = Vec::new();
        // Equal values cannot be told apart in a constraint or in a suite, so they are one.
        let mut positions = FxHashMap::default();
        for item in list.split(self.syntax.value_separator).map(str::trim) {
            if let Some(text) = slips::near_comment(item) {
                self.read.warnings.push(format!(
                    "line {}: `{text}` is part of a value; in PICT, a comment needs a line of its own",
                    self.source.line_of(self.source.span_of(line).start)
                ));
            }
            for value in self.values(item) {
                let key = (value.name().to_owned(), value.invalid, value.expansions.clone());
                match *positions.entry(key).or_insert(values.len()) {
                    known if known < values.len() => {
                        values[known].weight = values[known].weight.max(value.weight)
                    }
                    _ => values.push(value),
                }
            }
            quota::values_in_parameter(values.len() as u128).map_err(failed)?;
        }
        if values.iter().all(|value| value.invalid) {
            return Err(
                failed(format!("`{name}` has only negative values")).help("add one that is valid")
            );
        }
        let param = ParamId::new(self.read.model.parameters.len());
        self.quota.add_parameter(values.len()).map_err(failed)?;
        if !self.params.insert(&self.folded(name), param) {
            return Err(failed(format!("`{name}` is declared twice")).help("rename one"));
        }
        if name.starts_with('$') {
            self.read.results.push(param);
        }
        self.orders.push(order);
        self.read.model.parameters.push(Parameter { name: name.to_owned(), values });
        Ok(())
    }

    fn values(&self, item: &str) -> Vec<Value> {
        let copied = item.strip_prefix('<').and_then(|rest| self.find(rest.strip_suffix('>')?));
        if let Some(param) = copied {
            return self.read.model.parameter(param).values.clone();
        }
        let (names, weight) = split_weight(item).unwrap_or((item, 1));
        let mut names: Vec<&str> =
            names.trim().split(self.syntax.alias_separator).map(str::trim).collect();
        let unmarked = names[0].strip_prefix(self.syntax.negative_prefix).map(str::trim);
        names[0] = unmarked.unwrap_or(names[0]);

        let mut value = Value::new(names[0]).invalid_if(unmarked.is_some());
        value.weight = weight;
        if names.len() > 1 {
            value.expansions =
                names.into_iter().map(|name| Expansion::Text(name.to_owned())).collect();
        }
        vec![value]
    }
}
