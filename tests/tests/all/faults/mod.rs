//! Inputs on which a wrong answer could pass for a right one.

#[cfg(target_os = "linux")]
mod access;
mod evidence;
mod frozen;
#[cfg(unix)]
mod keeping;
#[cfg(unix)]
mod meanwhile;
mod reading;
mod rules;
#[cfg(unix)]
mod signals;
mod spellings;
mod tables;
mod verdicts;
mod writing;
