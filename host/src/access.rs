//! Who may read and write a file: its owner, group, mode and access control list (ACL).

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// Creates a file that nobody else may open. It fails if the name is taken.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

/// A temporary file that only this user can read. Dropping the path removes it.
pub fn private_file(suffix: &str, content: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("tcsat-").suffix(suffix).tempfile()?;
    file.write_all(content.as_bytes())?;
    Ok(file.into_temp_path())
}

/// Gives a private file the access of the original, and says whether all of it could be given.
/// Either way, nobody can open it who could not open the original.
#[cfg(unix)]
pub fn give(original: &Path, file: &File, path: &Path) -> bool {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (Ok(wanted), Ok(present)) = (original.metadata(), file.metadata()) else { return false };
    let has_group = present.gid() == wanted.gid() || fchown(file, None, Some(wanted.gid())).is_ok();
    // Under another group or ACL, the same mode would let other people in.
    if !has_group || give_attributes(original, path).is_err() {
        return false;
    }
    let mode = std::fs::Permissions::from_mode(wanted.mode() & 0o777);
    let has_mode = file.set_permissions(mode).is_ok();
    let has_owner = present.uid() == wanted.uid() || fchown(file, Some(wanted.uid()), None).is_ok();
    has_mode && has_owner
}

/// On Linux, the ACL and the security label are among the extended attributes.
#[cfg(unix)]
fn give_attributes(original: &Path, path: &Path) -> io::Result<()> {
    let mut names = Vec::new();
    for holder in [original, path] {
        match xattr::list_deref(holder) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {}
            listed => names.extend(listed?),
        }
    }
    for name in names.iter().filter(|name| *name != crate::stamp::attribute::NAME) {
        match (xattr::get_deref(original, name)?, xattr::get(path, name)?) {
            (wanted, present) if wanted == present => {}
            (Some(wanted), _) => xattr::set(path, name, &wanted)?,
            // A new file inherits its folder's ACL, which the original may lack.
            (None, _) => xattr::remove(path, name)?,
        }
    }
    #[cfg(target_os = "macos")]
    exacl::setfacl(&[path], &exacl::getfacl(original, None)?, None)?;
    Ok(())
}

/// Windows offers no safe call that copies an ACL, so its files are always written in place.
#[cfg(windows)]
pub fn give(_original: &Path, _file: &File, _path: &Path) -> bool {
    false
}

/// Whether the file has hard links, which a new file under its name would leave behind.
pub fn has_other_names(path: &Path) -> bool {
    #[cfg(unix)]
    let has_links = |metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 1;
    #[cfg(windows)]
    let has_links = |_| true;
    path.metadata().is_ok_and(has_links)
}
