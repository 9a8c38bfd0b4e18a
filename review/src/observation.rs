//! What is known of one test that was to be run. Parameters and outputs go by their names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// From the first step on. With none, the test has no result.
    pub steps: Vec<StepReport>,
    /// The tester says that the steps without a report could not be run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_blocked: bool,
    /// Nobody says that the test was run.
    #[serde(skip)]
    pub is_not_run: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepReport {
    /// The inputs that the system took differently from how this step got them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub changed: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<Trouble>,
    /// The tester's mark stands in for the outputs that are not here.
    #[serde(skip)]
    pub is_vouched_for: bool,
    /// By the subject of the anomaly.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rulings: BTreeMap<String, Ruling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

/// Each with its description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// The step itself says so, by its exit status or the tester's mark.
    Failed(String),
    /// It ran, but crashed, hung or said nothing that can be read.
    Unreadable(String),
}

/// A reviewer's answer about one anomaly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ruling {
    /// The known behaviour that the undefined one really is.
    #[serde(skip_serializing_if = "Option::is_none", alias = "behavior")]
    pub behaviour: Option<String>,
    /// The ID of the earlier anomaly that this one follows from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consequence_of: Option<String>,
    /// Whether the later steps of the test run.
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    pub go_on: Option<bool>,
    /// No more tests start.
    #[serde(skip_serializing)]
    pub stop: bool,
}
