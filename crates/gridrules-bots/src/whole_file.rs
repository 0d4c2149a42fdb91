//! Writes a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use tempfile::NamedTempFile;

/// Windows bars a file for a moment while another writer or a virus scanner is at it.
const RETRIES: u32 = if cfg!(windows) { 10 } else { 0 };
const ERROR_SHARING_VIOLATION: i32 = 32;
/// No system follows more.
const MAX_LINKS: usize = 64;

/// Has `fill` write a new file, which then takes the place of `path` in one move.
///
/// As with writing in place, a link is followed, and an old file keeps its mode.
///
/// ```
/// use std::io::Write;
///
/// let folder = tempfile::tempdir()?;
/// gridrules_bots::whole_file::write(&folder.path().join("notes"), |file| file.write_all(b"all"))?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let (mut file, partial) = draft(path)?.into_parts();
    fill(&mut file)?;
    file.sync_all()?;
    drop(file);
    let mut waiting = Some(partial);
    while_barred(RETRIES, || {
        let partial = waiting.take().expect("a refusal hands it back");
        partial.persist(followed(path)).map_err(|refusal| {
            waiting = Some(refusal.path);
            refusal.error
        })
    })
}

/// Fails as [`write()`] would, but leaves `path` alone.
pub fn check(path: &Path) -> io::Result<()> {
    draft(path).map(drop)
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let permissions = while_barred(RETRIES, || old_permissions(path))?;
    // The target's name may be too long to add to. `tempfile_in` would hide the file from other users.
    let draft = tempfile::Builder::new()
        .prefix("gridrules-")
        .suffix(".partial")
        .make_in(followed(path).with_file_name(""), |name| {
            File::create_new(name)
        })?;
    if let Some(permissions) = permissions {
        // Some file systems have no modes.
        draft.as_file().set_permissions(permissions).ok();
    }
    Ok(draft)
}

/// Tries again, after pauses that double from a millisecond.
fn while_barred<T>(retries: u32, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for retry in 0..retries {
        match attempt() {
            Err(error) if is_barred(&error) => thread::sleep(Duration::from_millis(1 << retry)),
            result => return result,
        }
    }
    attempt()
}

fn is_barred(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
        || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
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

/// The file behind any links, which need not exist yet.
pub fn followed(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), target);
    chain.take(MAX_LINKS).last().unwrap_or_default()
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

    #[test]
    fn a_new_file_has_the_usual_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, whole] = ["plain", "whole"].map(|name| folder.path().join(name));
        fs::write(&plain, "").unwrap();
        write(&whole, |_| Ok(())).unwrap();
        let [plain, whole] = [plain, whole].map(|path| path.metadata().unwrap().permissions());
        assert_eq!(plain, whole);
    }

    #[test]
    fn only_a_barred_file_is_tried_again_and_not_for_ever() {
        let denied = || io::Error::from(io::ErrorKind::PermissionDenied);
        let shared = || io::Error::from_raw_os_error(ERROR_SHARING_VIOLATION);
        let passes_after = |errors: Vec<io::Error>| {
            let mut errors = errors.into_iter();
            while_barred(2, || errors.next().map_or(Ok(()), Err)).is_ok()
        };
        assert!(passes_after(vec![denied(), shared()]));
        assert!(!passes_after(vec![denied(), shared(), denied()]));
        assert!(!passes_after(vec![io::ErrorKind::StorageFull.into()]));
    }
}
