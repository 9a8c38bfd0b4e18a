//! Following paths to the files and folders that they lead to.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// This many symbolic links are followed, as in Linux.
const MOST_LINKS: usize = 40;

/// The path, and each one that symbolic links lead on to. The last need not exist.
pub fn link_chain(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut chain = vec![path.to_owned()];
    while chain.len() <= MOST_LINKS {
        let last = &chain[chain.len() - 1];
        let Ok(next) = fs::read_link(last) else { return Ok(chain) };
        chain.push(last.parent().unwrap_or(Path::new("")).join(next));
    }
    Err(io::Error::other("its links go round in a circle"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn is_same_folder(first: &Path, second: &Path) -> bool {
    first
        .canonicalize()
        .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

/// Whether writing to one path would replace the file at the other, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    if first.exists() || second.exists() {
        // Comparing by identity opens both, which would block on a pipe.
        let are_files = first.is_file() && second.is_file();
        return are_files && same_file::is_same_file(first, second).unwrap_or(false);
    }
    let end_of = |path| link_chain(path).ok()?.pop();
    let (Some(first), Some(second)) = (end_of(first), end_of(second)) else { return false };
    first.file_name() == second.file_name() && is_same_folder(folder_of(&first), folder_of(&second))
}
