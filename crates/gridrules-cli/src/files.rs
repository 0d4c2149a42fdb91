//! Reads text within a limit, and checks, claims and writes the command's files.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridrules::{DocumentKind, quote};
use gridrules_bots::whole_file;
use same_file::Handle;

use crate::streams::Failure;
use crate::{signals, streams};

/// No larger file opens as a game.
pub const MAX_GAME_MIB: u64 = 64;
/// Of a name that may be too long to add to.
const KEPT_LETTERS: usize = 50;

/// What `open` makes of a file's text. Any error starts with the file's name.
pub fn read<T>(path: &Path, max_mib: u64, open: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let text = || read_stream(File::open(path).map_err(Failure)?, max_mib);
    text()
        .and_then(|text| open(&text))
        .with_context(|| quote::path(path))
}

/// [`read`], from stdin. A person at a terminal is asked for `what`.
pub fn read_stdin<T>(what: &str, max_mib: u64, open: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) {
            "Ctrl-Z and Enter"
        } else {
            "Ctrl-D"
        };
        streams::complain(format_args!(
            "type or paste {what}, and then press {end} on a new line"
        ));
    }
    open(&read_stream(io::stdin(), max_mib).context("stdin")?)
}

pub fn read_stream(stream: impl Read, max_mib: u64) -> Result<String> {
    let bytes = bounded(stream, max_mib).map_err(Failure)?;
    let bytes = bytes.with_context(|| format!("the file is larger than {max_mib} MiB"))?;
    String::from_utf8(bytes).map_err(|_| anyhow!("the file is not UTF-8 text"))
}

/// A pipe has no size to ask for, so the read itself is bounded.
fn bounded(stream: impl Read, max_mib: u64) -> io::Result<Option<Vec<u8>>> {
    let (limit, mut bytes) = (max_mib << 20, Vec::new());
    let length = stream.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

/// Finds out, before the work, that `path` can be written and is none of the other files.
pub fn check_writable(path: &Path, others: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    signals::deferred(|| writing(path, whole_file::check(path)))?;
    ensure!(
        !others
            .into_iter()
            .any(|other| is_same(path, other.as_ref())),
        "{}: the command already uses this file for something else",
        quote::path(path)
    );
    Ok(())
}

/// Names the file in a failure to write it.
pub fn writing<T>(path: &Path, done: io::Result<T>) -> Result<T> {
    done.map_err(Failure)
        .with_context(|| format!("{}: cannot write", quote::path(path)))
}

/// Whether two names are one file, which need not exist yet.
pub fn is_same(path: &Path, other: &Path) -> bool {
    // Opening a pipe would wait for its writer.
    if path.is_file() && other.is_file() {
        return same_file::is_same_file(path, other).unwrap_or(false);
    }
    let place = |path: &Path| {
        let path = std::path::absolute(whole_file::followed(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    place(path).is_some_and(|own| Some(own) == place(other))
}

/// The file's content, if that is a save, a replay or a match.
pub fn game_in(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = File::open(path).and_then(|file| bounded(file, MAX_GAME_MIB));
    let bytes = bytes.map_err(Failure).with_context(|| quote::path(path))?;
    Ok(bytes.filter(|bytes| DocumentKind::of(&String::from_utf8_lossy(bytes)).is_some()))
}

/// `{stem}.json` beside `path`, or else the first free name like it with a number.
pub fn unused_name(path: &Path, stem: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.json"));
    let mut names = [format!("{stem}.json")]
        .into_iter()
        .chain(numbered)
        .map(|name| path.with_file_name(name));
    names
        .find(|name| name.symlink_metadata().is_err())
        .expect("the numbers never end")
}

/// Writes a file. Another game that it holds is kept beside it, with a word on stderr.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    signals::deferred(|| replace(path, bytes, None).map(|kept| tell_kept(path, kept)))
}

/// Keeps a game as [`write`] does, before something else writes the file.
pub fn keep_game(path: &Path) -> Result<()> {
    signals::deferred(|| copy_game(path, &[]).map(|kept| tell_kept(path, kept)))
}

/// Writes a file, and gives the new place of any other game that it held, except `superseded`.
pub fn replace(path: &Path, bytes: &[u8], superseded: Option<&[u8]>) -> Result<Option<PathBuf>> {
    signals::deferred(|| {
        let kept = copy_game(path, &[Some(bytes), superseded])?;
        write_whole(path, bytes).map(|()| kept)
    })
}

/// Has `work` write a file, whole or not at all.
pub fn fill(path: &Path, work: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let mut failure = None;
    let written = whole_file::write(path, |file| {
        failure = work(file).err();
        (failure.as_ref()).map_or(Ok(()), |_| Err(io::ErrorKind::Other.into()))
    });
    failure.map_or_else(|| writing(path, written), Err)
}

fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    writing(path, whole_file::write(path, |file| file.write_all(bytes)))
}

fn copy_game(path: &Path, unwanted: &[Option<&[u8]>]) -> Result<Option<PathBuf>> {
    let Some(old) = game_in(path)?.filter(|old| !unwanted.contains(&Some(old))) else {
        return Ok(None);
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let kept = unused_name(path, &format!("{stem:.KEPT_LETTERS$}.old"));
    write_whole(&kept, &old).map(|()| Some(kept))
}

fn tell_kept(path: &Path, kept: Option<PathBuf>) {
    if let Some(kept) = kept {
        let (old, new) = (quote::path(path), quote::path(&kept));
        streams::complain(format_args!("the game that was in {old} is now {new}"));
    }
}

/// Keeps other trainers from a file while it lives. The system frees the lock of one that is killed.
pub struct Claim {
    path: PathBuf,
    _lock: Handle,
}

impl Claim {
    /// Each checkpoint is a new file, so the lock is on another beside it.
    pub fn new(target: &Path) -> Result<Self> {
        let followed = whole_file::followed(target);
        let name = followed.file_name().unwrap_or_default().to_string_lossy();
        // Its file system may ignore case.
        let checksum = crc32fast::hash(name.to_lowercase().as_bytes());
        let path = followed.with_file_name(format!("{name:.KEPT_LETTERS$}.{checksum:08x}.lock"));
        loop {
            let opened = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path);
            let lock = writing(&path, opened.and_then(Handle::from_file))?;
            match lock.as_file().try_lock() {
                Err(TryLockError::WouldBlock) => bail!(
                    "{}: another trainer is writing this file",
                    quote::path(target)
                ),
                Err(TryLockError::Error(error)) => return writing(&path, Err(error)),
                // The last holder may have deleted it since it was opened.
                Ok(()) if Handle::from_path(&path).is_ok_and(|now| now == lock) => {
                    return Ok(Self { path, _lock: lock });
                }
                Ok(()) => {}
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
