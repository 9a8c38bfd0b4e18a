//! What one run gave.

use crate::Contender;

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// The suite was verified as valid and complete.
    Solved,
    Invalid,
    Incomplete,
    Timeout,
    /// The tool, or the format that it reads, cannot take the model.
    Refused,
    #[default]
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Invalid => "invalid",
            Self::Incomplete => "incomplete",
            Self::Timeout => "timeout",
            Self::Refused => "refused",
            Self::Failed => "failed",
        }
    }
}

/// One run of one contender on one model.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub model: String,
    pub strength: usize,
    /// The size of the smallest known suite.
    pub reference: Option<usize>,
    /// A position among the contenders.
    pub contender: usize,
    pub seed: u64,
    pub status: Status,
    pub tests: Option<usize>,
    pub lower_bound: Option<u64>,
    pub seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    pub solver_calls: Option<u64>,
    /// The seconds at which each smaller suite was found, with its size. The last is the final
    /// suite.
    pub history: Vec<(f64, usize)>,
    pub message: String,
}

/// The size of a verified suite, and the time that it took.
#[derive(Clone, Copy)]
pub struct Figures {
    pub tests: usize,
    pub seconds: f64,
}

impl Record {
    /// The run's figures, if its suite was verified.
    pub fn result(&self) -> Option<Figures> {
        if self.status != Status::Solved {
            return None;
        }
        Some(Figures { tests: self.tests?, seconds: self.seconds? })
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Writes a header, and a row for each record.
pub fn to_csv(
    records: &[Record],
    contenders: &[Contender],
    out: impl std::io::Write,
) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let header = "model,strength,contender,algorithm,constraints,solver,effort,seed,status,tests,\
                  lower_bound,reference,seconds,peak_mb,solver_calls,message";
    writer.write_record(header.split(','))?;
    for record in records {
        let contender = &contenders[record.contender];
        let settings = contender.settings.clone().unwrap_or_default();
        writer.write_record([
            record.model.clone(),
            record.strength.to_string(),
            contender.name.clone(),
            settings.algorithm,
            settings.constraints,
            settings.solver,
            settings.effort,
            record.seed.to_string(),
            record.status.name().to_owned(),
            cell(record.tests),
            cell(record.lower_bound),
            cell(record.reference),
            cell(record.seconds.map(|seconds| format!("{seconds:.4}"))),
            cell(record.peak_bytes.map(|bytes| format!("{:.1}", bytes as f64 / 1e6))),
            cell(record.solver_calls),
            record.message.clone(),
        ])?;
    }
    writer.flush()
}
