//! The suite or the model as a file to download.

use tcsat_api::solve::{Solved, suite_format};
use tcsat_api::{Design, Error, Options};
use tcsat_formats::ModelFormat;
use tcsat_formats::suite::Frame;
use tcsat_formats::suite::formula::Formulas;

/// The format is one of `solve`, or `report`.
pub fn suite(
    solved: &Solved,
    format: &str,
    title: &str,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    if format == "report" {
        return Ok(solved.report(title, options)?.into_bytes());
    }
    let (format, mut bytes) = (suite_format(format)?, Vec::new());
    // A download is likely to be opened in a spreadsheet.
    let written = solved.table(format).write(
        &mut bytes,
        format,
        Frame { formulas: Formulas::Refuse, ..Frame::default() },
    );
    written.map(|()| bytes).map_err(|error| Error::usage(error.to_string()))
}

/// `part` is 1 for the constraints of a CASA model.
pub fn model(
    design: &Design,
    format: &str,
    part: usize,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let format = ModelFormat::named(format).ok_or_else(|| Error::usage("unknown format"))?;
    design
        .convert(format, false, options)?
        .files
        .into_iter()
        .nth(part)
        .ok_or_else(|| Error::usage("this format has no such file"))
}
