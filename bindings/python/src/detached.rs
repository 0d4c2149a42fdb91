//! Long work without the GIL: how Ctrl-C stops it, and how other threads are kept out.

use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use gridrules::interrupt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::error;

const CHECK_EVERY: Duration = Duration::from_millis(50);

/// Does work without the GIL, and lets Ctrl-C stop it.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce() -> gridrules::Result<T> + Send,
) -> PyResult<T> {
    let (result, raised) = watched(py, work);
    raised?;
    result.map_err(error)
}

/// [`interruptible`], which gives what the work came to beside any exception that stopped it.
pub fn watched<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> (T, PyResult<()>) {
    let ask = |py: Python| py.check_signals().map(|()| true);
    let (mut going, mut next_check) = (Ok(true), Instant::now() + CHECK_EVERY);
    let keep_going = || {
        if Instant::now() >= next_check {
            // A daemon thread can outlive the interpreter.
            going = Python::try_attach(ask).unwrap_or(Ok(false));
            next_check = Instant::now() + CHECK_EVERY;
        }
        matches!(going, Ok(true))
    };
    let result = py.detach(|| interrupt::during(keep_going, work));
    (result, going.map(drop))
}

/// Does work without the GIL if it is long.
#[inline]
pub fn detach_if<T: Send>(py: Python, is_long: bool, work: impl FnOnce() -> T + Send) -> T {
    if is_long { py.detach(work) } else { work() }
}

/// Takes a value for this thread alone. It never waits, since the wait could take hours.
pub fn exclusive<'a, T>(name: &str, value: &'a Mutex<T>) -> PyResult<MutexGuard<'a, T>> {
    match value.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(format!(
            "this {name} is in use by another thread: give each thread its own"
        ))),
    }
}
