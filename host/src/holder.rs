//! Finding out whether a file may be written, and whether another program is using it.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Obstacle;

/// A file that does not exist has nothing in its way.
pub fn check_is_writable(path: &Path) -> Result<(), Obstacle> {
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        found => found?,
    };
    // The superuser could open it all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only").into());
    }
    if let Some(lock_file) = lock_file_of(path) {
        return Err(Obstacle::Held { lock_file: Some(lock_file) });
    }
    let file = File::options().read(true).write(true).open(path).map_err(classify)?;
    match file.try_lock_shared() {
        Err(TryLockError::WouldBlock) => Err(Obstacle::Held { lock_file: None }),
        // Some file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// Windows refuses to open a file that a program such as Excel holds.
pub fn classify(error: io::Error) -> Obstacle {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    match error.raw_os_error() {
        Some(SHARING_VIOLATION | LOCK_VIOLATION) if cfg!(windows) => {
            Obstacle::Held { lock_file: None }
        }
        _ => Obstacle::Io(error),
    }
}

/// LibreOffice and Excel each put a file beside the one that they have open.
fn lock_file_of(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?;
    let named = |(before, after): (&str, &str)| {
        let parts = [before.as_ref(), name, after.as_ref()];
        path.with_file_name(parts.into_iter().collect::<OsString>())
    };
    [(".~lock.", "#"), ("~$", "")].into_iter().map(named).find(|lock_file| lock_file.exists())
}
