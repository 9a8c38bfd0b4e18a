//! What a path leads to: a file that can be replaced, or a stream that can only be written to.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::Target;
use crate::paths::link_chain;

pub enum Destination {
    File(Target),
    Stream(Stream),
}

/// A device, a pipe or an open descriptor.
pub enum Stream {
    /// A duplicate of a descriptor of this process. It shares its position with the shell's.
    Open(File),
    /// It is opened only for writing, as opening a pipe waits for its reader.
    Named(PathBuf),
}

impl Stream {
    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::Open(file) => file.try_clone(),
            Self::Named(path) => File::options().append(true).open(path),
        }
    }
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let chain = link_chain(path)?;
        if path.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        if let Some(stream) = special_stream(&chain)? {
            return Ok(Self::Stream(stream));
        }
        if path.exists() && !path.is_file() {
            return Ok(Self::Stream(Stream::Named(path.to_owned())));
        }
        Ok(Self::File(Target::new(path, &chain[chain.len() - 1])))
    }

    /// Fails for a stream, which some callers cannot do with.
    pub fn into_file(self) -> io::Result<Target> {
        match self {
            Self::File(target) => Ok(target),
            Self::Stream(_) => Err(io::Error::other("it is a device, a pipe or an open stream")),
        }
    }
}

/// `/dev/stdout` and its kin look like files where the shell has redirected them to one.
#[cfg(unix)]
fn special_stream(chain: &[PathBuf]) -> io::Result<Option<Stream>> {
    use std::fs;
    use std::io::Write;
    use std::os::fd::RawFd;
    use std::os::unix::fs::MetadataExt;

    use crate::paths::{folder_of, is_same_folder};

    let path = &chain[0];
    let duplicate = |descriptor: RawFd| {
        let duplicate = filedescriptor::FileDescriptor::dup(&descriptor);
        duplicate.and_then(|duplicate| duplicate.as_file()).map_err(io::Error::other)
    };
    for link in chain {
        let folder = folder_of(link).canonicalize().unwrap_or_default();
        let lists_descriptors =
            folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"));
        let number = link.file_name().and_then(|name| name.to_str()?.parse::<RawFd>().ok());
        let Some(descriptor) = number.filter(|_| lists_descriptors) else { continue };

        let is_of_this_process = is_same_folder(&folder, Path::new("/dev/fd"));
        // A higher descriptor that is no file may be one of tcsat's own sockets.
        if !is_of_this_process || (descriptor > 2 && !fs::metadata(path)?.is_file()) {
            return Ok(Some(Stream::Named(path.clone())));
        }
        let mut file = duplicate(descriptor)?;
        // Writing nothing shows whether it is open for writing.
        let _ = file.write(&[])?;
        return Ok(Some(Stream::Open(file)));
    }

    // A file that stdout or stderr goes to would lose their later output if it were replaced.
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    let Some(wanted) = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(identity) else {
        return Ok(None);
    };
    let mut standard = [1, 2].into_iter().filter_map(|descriptor| duplicate(descriptor).ok());
    Ok(standard.find(|file| file.metadata().ok().map(identity) == Some(wanted)).map(Stream::Open))
}

/// `NUL`, `CON` and named pipes.
#[cfg(windows)]
fn special_stream(chain: &[PathBuf]) -> io::Result<Option<Stream>> {
    use std::path::{Component, Prefix};

    let path = std::path::absolute(&chain[0])?;
    let is_device = match path.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    };
    Ok(is_device.then_some(Stream::Named(path)))
}
