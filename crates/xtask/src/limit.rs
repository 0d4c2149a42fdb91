//! A time limit for the stages that run tests, so that one that hangs fails.

use std::process::{self, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::stage::stage;

/// Several times what the longest takes from cold on two cores.
const LIMIT: Duration = Duration::from_secs(30 * 60);

/// A [`stage`] that ends the whole run, with all that the run started, if it overruns.
pub fn limited_stage<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The stage beside this one is stopped too, and its error may be the one that is returned.
    stage(name, || within(LIMIT, work)).inspect_err(|error| eprintln!("== {error:#}"))
}

fn within<T>(limit: Duration, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (working, finished) = mpsc::channel::<()>();
    let watchdog = thread::spawn(move || {
        let overran = finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
        if overran {
            // The work then returns, and prints what the test had written so far.
            kill_descendants(&process::id().to_string());
        }
        overran
    });
    let output = work();
    drop(working);
    let overran = watchdog.join().expect("the watchdog does not panic");
    ensure!(!overran, "it took over {} s", limit.as_secs());
    output
}

/// A process group would be simpler, but Ctrl-C would not reach it.
fn kill_descendants(parent: &str) {
    let children = match Command::new("pgrep").args(["-P", parent]).output() {
        Ok(listed) => listed.stdout,
        Err(error) => {
            eprintln!("a stage overran, and its programs are left running: pgrep: {error}");
            process::exit(1);
        }
    };
    for child in String::from_utf8_lossy(&children).lines() {
        // Stopped first, so that it starts no more. It may have ended by itself.
        let signal = |name| _ = Command::new("kill").args([name, child]).output();
        signal("-STOP");
        kill_descendants(child);
        signal("-KILL");
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn work_that_hangs_is_stopped_with_its_programs() {
        assert_eq!(within(LIMIT, || Ok(7)).unwrap(), 7);
        let error = within(Duration::from_secs(1), || {
            // The output ends only once the grandchild has let go of the pipe.
            let script = "(sleep 60; echo survived) & wait";
            let output = Command::new("sh").args(["-c", script]).output()?;
            assert!(output.stdout.is_empty());
            Ok(())
        });
        assert_eq!(error.unwrap_err().to_string(), "it took over 1 s");
    }
}
