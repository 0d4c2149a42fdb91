//! Writes a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Has `fill` write a new file, which then takes the place of `path` in one move.
///
/// As with writing in place, a link is followed, and an old file keeps its permissions.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    static WRITES: AtomicUsize = AtomicUsize::new(0);

    let permissions = old_permissions(path)?;
    let target = followed(path);
    let number = WRITES.fetch_add(1, Ordering::Relaxed);
    // The target's own name may be too long to add to.
    let partial = target.with_file_name(format!("gridrules-{}-{number}.partial", process::id()));
    let written = File::create(&partial).and_then(|mut file| {
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        fill(&mut file)?;
        file.sync_all()?;
        fs::rename(&partial, target)
    });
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
