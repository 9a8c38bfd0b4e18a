//! Finding the program that a command names.

use std::ffi::OsStr;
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

#[cfg(windows)]
#[test]
fn a_script_is_found_without_its_ending() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("npm"), "#!/bin/sh\n").unwrap();
    std::fs::write(folder.path().join("npm.cmd"), "@echo %1\r\n").unwrap();
    let output = command_for(folder.path().join("npm").as_os_str()).arg("test").output().unwrap();
    assert_eq!(output.stdout.trim_ascii(), b"test");
}
