//! Shares work among threads so that their number changes no result.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use gridrules::Batch;

use crate::KeepGoing;

pub(crate) const MAX_THREADS: usize = Batch::MAX_THREADS;

/// The results of `work` for `0..count`, in order, or `None` once it is stopped.
///
/// Only the calling thread asks `keep_going`. `work` gets a stand-in for it on every thread.
pub(crate) fn map<T: Send>(
    count: usize,
    threads: usize,
    keep_going: KeepGoing,
    work: impl Fn(usize, KeepGoing) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    let (next, going) = (AtomicUsize::new(0), &AtomicBool::new(true));
    let drain = |keep_going: KeepGoing| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices
            .take_while(|&index| index < count)
            .map_while(|index| Some((index, keep_going().then(|| work(index, keep_going))??)))
            .collect::<Vec<_>>()
    };
    let mut ask = || {
        going.fetch_and(keep_going(), Relaxed);
        going.load(Relaxed)
    };
    let mut results = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads.min(count) - 1) {
            let help = move || sender.send(drain(&mut || going.load(Relaxed)));
            // A helper that cannot start only leaves more for the others.
            thread::Builder::new().spawn_scoped(scope, help).ok();
        }
        let mut results = drain(&mut ask);
        loop {
            match receiver.recv_timeout(Duration::from_millis(10)) {
                Ok(more) => results.extend(more),
                Err(RecvTimeoutError::Timeout) => _ = ask(),
                Err(RecvTimeoutError::Disconnected) => return results,
            }
        }
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    going
        .load(Relaxed)
        .then(|| results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_helper_is_stopped_after_the_caller_has_run_out_of_work() {
        let (caller, both_at_work) = (thread::current().id(), Barrier::new(2));
        let caller_is_done = AtomicBool::new(false);
        let results = map(
            2,
            2,
            &mut || !caller_is_done.load(Relaxed),
            |_, keep_going| {
                both_at_work.wait();
                if thread::current().id() == caller {
                    caller_is_done.store(true, Relaxed);
                    return Some(());
                }
                while keep_going() {
                    thread::yield_now();
                }
                None
            },
        );
        assert_eq!(results, None);
    }
}
