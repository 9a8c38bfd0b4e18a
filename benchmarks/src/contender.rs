//! What is compared: tcsat with some settings, or another tool.

use std::time::Duration;

use tcsat_formats::ReadError;

/// The tools that are known by name, each with its command.
const READY_MADE: [(&str, &str); 3] = [
    ("pict", "pict {pict} /o:{t} /r:{seed}"),
    ("pypict", "python3 -m pypict {pict} /o:{t} /r:{seed}"),
    ("coverwise", "coverwise generate {coverwise}"),
];
const MODEL_PLACEHOLDERS: [&str; 4] = ["{model}", "{pict}", "{acts}", "{coverwise}"];

/// The values of the options of `tcsat solve` that have these names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub algorithm: String,
    pub constraints: String,
    pub solver: String,
    pub effort: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contender {
    pub name: String,
    /// The settings of tcsat, or `None` for another tool.
    pub settings: Option<Settings>,
    /// The words of the command, with placeholders.
    pub(crate) template: Vec<String>,
}

impl Settings {
    /// `tcsat`, followed by each of these settings in which some of the others differ.
    fn name_among(&self, all: &[Self]) -> String {
        let mut name = "tcsat".to_owned();
        let mut add_if_differs = |field: fn(&Self) -> &str| {
            if all.iter().any(|other| field(other) != field(self)) {
                name += &format!(" {}", field(self));
            }
        };
        add_if_differs(|settings| &settings.algorithm);
        // Only the greedy algorithm has a choice of how to handle constraints.
        if self.algorithm == "greedy" {
            add_if_differs(|settings| &settings.constraints);
        }
        add_if_differs(|settings| &settings.solver);
        add_if_differs(|settings| &settings.effort);
        name
    }
}

impl Contender {
    /// Makes a contender of tcsat with each of the settings. Each is named by what sets it apart
    /// from the others.
    pub fn own(all: &[Settings], limit: Duration, threads: usize) -> Vec<Self> {
        let contender = |settings: &Settings| {
            let Settings { algorithm, constraints, solver, effort } = settings;
            let command = format!(
                "{{tcsat}} solve -t {{t}} --seed {{seed}} --stats {{stats}} --format csv --threads {threads} \
                 --time-limit {} --algorithm {algorithm} --constraints {constraints} --solver {solver} \
                 --effort {effort} -- {{model}}",
                limit.as_secs_f64()
            );
            Self {
                name: settings.name_among(all),
                settings: Some(settings.clone()),
                template: command.split(' ').map(str::to_owned).collect(),
            }
        };
        all.iter().map(contender).collect()
    }

    /// Reads the name of a ready-made tool, or `NAME=COMMAND`. The command is split as a shell
    /// would split it, but no shell runs it.
    pub fn other(text: &str) -> Result<Self, ReadError> {
        let refused = |message: String| {
            ReadError::new(message)
                .help("write pict, pypict, coverwise, or such as 'mine=./generate {model} {t}'")
        };
        let ready_made = || READY_MADE.into_iter().find(|(name, _)| *name == text);
        let (name, command) = text
            .split_once('=')
            .or_else(ready_made)
            .ok_or_else(|| refused(format!("`{text}` is not a known tool")))?;
        let template = tcsat_host::process::split_command(command).filter(|_| !name.is_empty());
        let template =
            template.ok_or_else(|| refused(format!("`{text}` is not a name and a command")))?;
        if !MODEL_PLACEHOLDERS.iter().any(|placeholder| command.contains(placeholder)) {
            return Err(refused(format!(
                "the command of `{name}` has no placeholder for the model"
            )));
        }
        Ok(Self { name: name.to_owned(), settings: None, template })
    }

    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.template.iter().any(|word| word.contains(&format!("{{{placeholder}}}")))
    }
}
