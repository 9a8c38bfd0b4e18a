//! What one run gave.

use crate::Contender;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Verified as valid and complete.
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

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub model: String,
    pub strength: usize,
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
    /// Seconds and sizes, ending with the final suite.
    pub history: Vec<(f64, usize)>,
    pub message: String,
}

impl Record {
    /// The size and the seconds, of a verified suite only.
    pub fn result(&self) -> Option<(usize, f64)> {
        self.tests.zip(self.seconds).filter(|_| self.status == Status::Solved)
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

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
