//! Finding the program that a command names.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// A command for the program that a shell would start under this name.
pub fn command_for(program: &OsStr) -> Command {
    // By itself, Windows tries only the ending `.exe`, and so misses `npm.cmd`.
    #[cfg(windows)]
    if let Ok(found) = which::which(program) {
        return Command::new(found);
    }
    Command::new(program)
}

/// Says why no program can be started under this name, if that is plain before trying.
pub fn why_missing(program: &OsStr) -> Option<String> {
    // Without a PATH the system searches folders of its own, which `which` does not know.
    std::env::var_os("PATH")?;
    which::which(program).err()?;
    let path = Path::new(program);
    let here = Path::new(".").join(path);
    let why = if which::which(&here).is_ok() {
        format!("it is not on the PATH; write {}", here.display())
    } else if path.is_file() {
        "it is not executable".to_owned()
    } else {
        "there is no such program".to_owned()
    };
    Some(format!("cannot run {}: {why}", path.display()))
}

#[cfg(windows)]
#[test]
fn a_script_is_found_without_its_ending() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("npm"), "#!/bin/sh\n").unwrap();
    std::fs::write(folder.path().join("npm.cmd"), "@echo %1\r\n").unwrap();
    let output = command_for(folder.path().join("npm").as_os_str()).arg("test").output().unwrap();
    assert_eq!(output.stdout.trim_ascii(), b"test");
}
