//! PICT's flags: `/o:3` or `-o:3`, in any letter case, each at most once.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use tcsat_api::pict::Syntax;
use tcsat_api::{ReadError, TextEncoding};

pub const USAGE: &str = "\
Usage: tcsat pict MODEL [flags]

  /o:N|max      order of combinations (default: 2)
  /d:C          separator between values (default: ,)
  /a:C          separator between aliases (default: |)
  /n:C          prefix of negative values (default: ~)
  /e:FILE       file of seed rows
  /r[:N]        another suite, from seed N or a random one
  /c            letter case matters
  /f:text|json  format of the output (default: text)
  /s            statistics instead of the suite
  --encoding L  of files that are not UTF-8, such as windows-1252";

#[derive(Default)]
pub struct Flags {
    pub syntax: Syntax,
    pub seed_file: Option<PathBuf>,
    pub random_seed: Option<u16>,
    pub encoding: Option<TextEncoding>,
    pub json: bool,
    pub statistics: bool,
}

fn character(text: &str) -> Option<char> {
    match text.to_lowercase().as_str() {
        "space" => Some(' '),
        "tab" => Some('\t'),
        _ => text.parse().ok(),
    }
}

impl Flags {
    pub fn parse(words: &[OsString]) -> Result<Self, ReadError> {
        let mut flags = Self::default();
        let mut seen = Vec::new();
        let mut words = words.iter().map(|word| word.to_string_lossy());
        while let Some(word) = words.next() {
            if let Some(rest) = word.strip_prefix("--encoding") {
                let label = rest.strip_prefix('=').map(Into::into).or_else(|| words.next());
                flags.encoding = Some(label.unwrap_or_default().parse().map_err(ReadError::new)?);
                continue;
            }
            let (letter, value) = word
                .split_once(':')
                .map_or((&*word, None), |(letter, value)| (letter, Some(value)));
            let letter = letter.strip_prefix(['/', '-']).unwrap_or_default().to_lowercase();
            let help = "`tcsat pict` without arguments lists the flags";
            if seen.contains(&letter) {
                return Err(ReadError::new(format!("`/{letter}` is given twice")).help(help));
            }
            flags.set(&letter, value).ok_or_else(|| {
                ReadError::new(format!("`{word}` is not a flag that tcsat knows")).help(help)
            })?;
            seen.push(letter);
        }
        Ok(flags)
    }

    /// Gives `None` for a flag or a value that PICT does not have.
    fn set(&mut self, letter: &str, value: Option<&str>) -> Option<()> {
        match (letter, value) {
            ("o", Some(order)) if order.eq_ignore_ascii_case("max") => {
                self.syntax.order = Some(usize::MAX)
            }
            ("o", Some(order)) => {
                let order = order.parse::<f64>().ok().filter(|order| (1.0..1e9).contains(order))?;
                self.syntax.order = Some(order as usize);
            }
            ("d", Some(text)) => self.syntax.value_separator = character(text)?,
            ("a", Some(text)) => self.syntax.alias_separator = character(text)?,
            ("n", Some(text)) => self.syntax.negative_prefix = character(text)?,
            ("e", Some(path)) if !path.is_empty() => self.seed_file = Some(path.into()),
            ("r", Some(seed)) => self.random_seed = Some(seed.parse::<i64>().unwrap_or(0) as u16),
            ("r", None) => {
                let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
                self.random_seed = Some(now.as_micros() as u16);
            }
            ("c", None) => self.syntax.case_sensitive = true,
            ("s", None) => self.statistics = true,
            ("f", Some(format)) if format.eq_ignore_ascii_case("text") => self.json = false,
            ("f", Some(format)) if format.eq_ignore_ascii_case("json") => self.json = true,
            _ => return None,
        }
        Some(())
    }
}
