//! Writes a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

/// Has `fill` write a new file, which then takes the place of `path` in one move.
///
/// As with writing in place, a link is followed, and an old file keeps its mode.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let permissions = old_permissions(path)?;
    let target = followed(path);
    // The target's name may be too long to add to, and machines that share a folder share process ids.
    let unique = RandomState::new().hash_one(path);
    let partial = target.with_file_name(format!("gridrules-{unique:016x}.partial"));
    let mut file = File::create_new(&partial)?;
    if let Some(permissions) = permissions {
        // Some file systems have no modes.
        file.set_permissions(permissions).ok();
    }
    let written = fill(&mut file).and_then(|()| file.sync_all());
    drop(file);
    let written = written.and_then(|()| fs::rename(&partial, target));
    if written.is_err() {
        fs::remove_file(partial).ok();
    }
    written
}

/// Fails if there is something at `path` that must not be replaced.
fn old_permissions(path: &Path) -> io::Result<Option<Permissions>> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    if !old.is_file() {
        let kind = if old.is_dir() {
            io::ErrorKind::IsADirectory
        } else {
            io::ErrorKind::InvalidInput
        };
        let message = "only a regular file can be written, and this is not one";
        return Err(io::Error::new(kind, message));
    }
    File::options().write(true).open(path)?;
    Ok(Some(old.permissions()))
}

/// The file behind any links, which need not exist yet. `fs::metadata` has refused a loop of them.
fn followed(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(link) = fs::read_link(&path) {
        path.pop();
        path.push(link);
    }
    path
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_write_that_fails_halfway_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        fs::write(&path, "old").unwrap();
        let written = write(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(written.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
