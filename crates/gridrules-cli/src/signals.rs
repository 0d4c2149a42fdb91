//! Ctrl-C, SIGTERM, SIGHUP and SIGQUIT end the process, except during work that defers them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, io, process, thread};

use anyhow::Result;
use gridrules::{ErrorKind, interrupt};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

#[cfg(unix)]
const STOPPING: &[c_int] = &[SIGINT, SIGTERM, libc::SIGHUP, libc::SIGQUIT];
#[cfg(not(unix))]
const STOPPING: &[c_int] = &[SIGINT, SIGTERM];

/// The first signal, or 0. Later ones do nothing, so they break no clearing up.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
static DEFERRALS: Mutex<usize> = Mutex::new(0);

/// A signal asked the command to stop.
#[derive(Clone, Copy, Debug)]
pub struct Stopped(c_int);

impl Stopped {
    /// The signal behind an error, which may be that of work that it interrupted.
    pub fn behind(error: &anyhow::Error) -> Option<Self> {
        let is_interruption = |own: &gridrules::Error| own.kind() == ErrorKind::Interrupted;
        received()
            .filter(|_| error.is::<Self>() || error.downcast_ref().is_some_and(is_interruption))
    }

    /// Tells the user, and gives the status that a shell would report.
    pub fn announce(self) -> u8 {
        crate::streams::complain(self);
        128 + self.0 as u8
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match low_level::signal_name(self.0) {
            Some(name) if self.0 != SIGINT => write!(f, "stopped by {name}"),
            _ => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Stopped {}

/// Takes over the signals, but for those that were ignored on purpose, as under nohup.
pub fn watch() -> io::Result<()> {
    for &signal in STOPPING.iter().filter(|&&signal| !is_ignored(signal)) {
        // SAFETY: the handler only writes an atomic.
        unsafe { low_level::register(signal, move || receive(signal)) }?;
    }
    #[cfg(unix)]
    // SAFETY: the handler does nothing. A file that passes the size limit is then an error like any other.
    unsafe { low_level::register(libc::SIGXFSZ, || ()) }?;
    // The main thread may be blocked on a pipe, and Windows has nothing to wait on.
    thread::Builder::new().spawn(|| {
        loop {
            thread::sleep(Duration::from_millis(20));
            let deferrals = deferrals();
            if let Some(stop) = received().filter(|_| *deferrals == 0) {
                process::exit(stop.announce().into());
            }
        }
    })?;
    Ok(())
}

/// Acts as SIGINT would, for a terminal in raw mode, where Ctrl-C is only a key.
pub fn ctrl_c() {
    receive(SIGINT);
}

/// The signal that has come, if one has.
pub fn received() -> Option<Stopped> {
    Some(Stopped(RECEIVED.load(SeqCst))).filter(|stop| stop.0 != 0)
}

/// Fails if a signal has come.
pub fn check() -> Result<()> {
    received().map_or(Ok(()), |stop| Err(stop.into()))
}

/// Lets no signal end the process during this work. One that has come fails the outermost such call
/// afterwards, unless the work itself failed.
pub fn deferred<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    *deferrals() += 1;
    let done = work();
    let mut deferrals = deferrals();
    let done = done.and_then(|done| {
        if *deferrals == 1 {
            check().map(|()| done)
        } else {
            Ok(done)
        }
    });
    // A failure is to be reported, whatever signal has come.
    *deferrals -= usize::from(done.is_ok() || *deferrals > 1);
    done
}

/// For the last words, once the outcome is settled.
pub fn defer_to_the_end() {
    *deferrals() += 1;
}

/// Has the libraries' long calls in this work fail at a signal, where signals are deferred.
pub fn stoppable<T>(work: impl FnOnce() -> T) -> T {
    interrupt::during(|| received().is_none(), work)
}

fn receive(signal: c_int) {
    _ = RECEIVED.compare_exchange(0, signal, SeqCst, SeqCst);
}

fn deferrals() -> MutexGuard<'static, usize> {
    DEFERRALS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
