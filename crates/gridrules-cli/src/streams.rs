//! Writes to stdout and stderr, either of which may be closed, full or gone.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::signals;

/// A failure of a file or a stream, in the system's words.
#[derive(Debug)]
pub struct Failure(pub io::Error);

impl Failure {
    pub fn kind(&self) -> io::ErrorKind {
        self.0.kind()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.raw_os_error() {
            Some(code) => errno::Errno(code).fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

/// Refuses a closed stdout, and keeps any file from taking the place of a closed stdin or stderr.
/// Rust's own start-up leaves none closed, but Python's does.
pub fn prepare() -> Result<()> {
    stdout()
        .ok()
        .context("cannot write to stdout: it is closed")?;
    #[cfg(unix)]
    while let Ok(nothing) = std::fs::File::options()
        .read(true)
        .write(true)
        .open("/dev/null")
        && std::os::fd::AsRawFd::as_raw_fd(&nothing) <= libc::STDERR_FILENO
    {
        std::mem::forget(nothing);
    }
    Ok(())
}

/// The standard library's would hide the failure of one that is not open for writing.
#[cfg(unix)]
fn stdout() -> io::Result<std::fs::File> {
    std::os::fd::AsFd::as_fd(&io::stdout())
        .try_clone_to_owned()
        .map(Into::into)
}

#[cfg(not(unix))]
fn stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}

/// Writes to stdout, at once.
pub fn write(bytes: &[u8]) -> Result<()> {
    let Err(error) = stdout().and_then(|mut out| out.write_all(bytes).and_then(|()| out.flush()))
    else {
        return Ok(());
    };
    // The signal is the cause, if it took the terminal or the reader with it.
    signals::check()?;
    Err(Failure(error)).context("cannot write to stdout")
}

/// Writes a line to stdout.
pub fn say(text: impl Display) -> Result<()> {
    write(format!("{text}\n").as_bytes())
}

/// Writes a line of JSON to stdout.
pub fn say_json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string(value)?)
}

/// Writes one line to stderr, if it can.
pub fn complain(message: impl Display) {
    let line = format!("gridrules: {}\n", message.to_string().replace('\n', " "));
    _ = io::stderr().write_all(line.as_bytes());
}
