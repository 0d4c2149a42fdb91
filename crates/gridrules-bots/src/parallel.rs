//! Shares work among threads so that their number changes no result.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use gridrules::{Batch, Threads, ensure, interrupt};

use crate::Result;

pub(crate) const MAX_THREADS: usize = Batch::MAX_THREADS;

pub(crate) fn checked(threads: usize) -> Result<usize> {
    let is_in_range = (1..=MAX_THREADS).contains(&threads);
    ensure!(
        is_in_range,
        Spec,
        "there can be 1 to {MAX_THREADS} threads, not {threads}"
    );
    Ok(threads)
}

/// The results of `work` for `0..count`, in order. Any failure, such as an interruption of the
/// calling thread, stops it on all.
pub(crate) fn map<T: Send + Sync>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    let note = |done: Result<()>| _ = done.map_err(|error| failure.set(error));
    // Some jobs take far longer than others, so each thread takes the next one that is left.
    let drain = || {
        while let index = next.fetch_add(1, Relaxed)
            && index < count
            && failure.get().is_none()
        {
            note(
                interrupt::check()
                    .and_then(|()| work(index))
                    .map(|done| _ = results[index].set(done)),
            );
        }
    };
    Threads::new(threads.min(count)).together(
        |_| interrupt::during(|| failure.get().is_none(), drain),
        |helpers_are_busy| {
            drain();
            while helpers_are_busy() {
                thread::sleep(Duration::from_millis(1));
                note(interrupt::check());
            }
        },
    );
    match failure.into_inner() {
        Some(error) => Err(error),
        None => Ok(results
            .into_iter()
            .filter_map(OnceLock::into_inner)
            .collect()),
    }
}

/// [`map`], for work that needs a tool to itself, such as a bot. With one thread, none is copied.
pub(crate) fn map_with<S: Clone + Send, T: Send + Sync>(
    tool: &mut S,
    count: usize,
    threads: usize,
    work: impl Fn(&mut S, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut copies = Vec::from_iter((1..threads.min(count)).map(|_| tool.clone()));
    let idle = Mutex::new(Vec::from_iter(copies.iter_mut().chain([tool])));
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    map(count, threads, |index| {
        let tool = idle().pop().expect("each thread has one");
        let done = work(tool, index);
        idle().push(tool);
        done
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn a_helper_is_stopped_after_the_caller_has_run_out_of_work() {
        let (caller, both_at_work) = (thread::current().id(), Barrier::new(2));
        let caller_is_done = AtomicBool::new(false);
        let work = |_| {
            both_at_work.wait();
            if thread::current().id() == caller {
                caller_is_done.store(true, Relaxed);
                return Ok(());
            }
            loop {
                interrupt::check()?;
                thread::yield_now();
            }
        };
        let keep_going = || !caller_is_done.load(Relaxed);
        assert_eq!(
            interrupt::unless_stopped(keep_going, || map(2, 2, work)),
            Ok(None)
        );
    }

    #[test]
    #[should_panic = "a helper's fault"]
    fn a_helper_that_panics_is_not_waited_for() {
        let (caller, both_at_work) = (thread::current().id(), Barrier::new(2));
        _ = map(2, 2, |_| {
            both_at_work.wait();
            assert!(thread::current().id() == caller, "a helper's fault");
            Ok(())
        });
    }
}
