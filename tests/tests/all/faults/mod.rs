//! Inputs on which a wrong answer could pass for a right one.

#[cfg(target_os = "linux")]
mod access;
mod arithmetic;
mod demands;
mod evidence;
mod frozen;
mod imports;
#[cfg(unix)]
mod keeping;
#[cfg(unix)]
mod meanwhile;
mod names;
mod reading;
mod rules;
#[cfg(unix)]
mod signals;
mod spellings;
mod tables;
mod verdicts;
mod writing;
