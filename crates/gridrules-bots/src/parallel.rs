//! Shares work among threads so that their number changes no result.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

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
    let (next, going) = (AtomicUsize::new(0), AtomicBool::new(true));
    let drain = |keep_going: KeepGoing| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices
            .take_while(|&index| index < count)
            .map_while(|index| Some((index, keep_going().then(|| work(index, keep_going))??)))
            .collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A helper that cannot start only leaves more for the others.
        let start = |_| {
            thread::Builder::new()
                .spawn_scoped(scope, || drain(&mut || going.load(Relaxed)))
                .ok()
        };
        let helpers: Vec<_> = (1..threads.min(count)).filter_map(start).collect();
        let mut results = drain(&mut || {
            going.fetch_and(keep_going(), Relaxed);
            going.load(Relaxed)
        });
        for helper in helpers {
            results.extend(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    going
        .into_inner()
        .then(|| results.into_iter().map(|(_, result)| result).collect())
}
