//! Runs work side by side: the parts of a batch's step, and the bots' searches.

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
pub use self::pooled::Threads;

/// Waking a thread costs about as much as stepping this many slots.
const LEAST_SLOTS_FOR_A_THREAD: usize = 2048;

impl Threads {
    pub(super) fn for_slots(most: usize, slots: usize) -> Self {
        Self::new(most.min(slots / LEAST_SLOTS_FOR_A_THREAD))
    }
}

/// Without the feature `threads`, and in WebAssembly, the caller does all the work.
#[cfg(any(not(feature = "threads"), target_family = "wasm"))]
#[derive(Clone)]
pub struct Threads;

#[cfg(any(not(feature = "threads"), target_family = "wasm"))]
impl Threads {
    /// The caller's thread alone.
    pub fn new(_count: usize) -> Self {
        Self
    }

    /// Calls `lead`, which has no helpers to wait for.
    pub fn together(&mut self, _help: impl Fn(usize) + Sync, lead: impl FnOnce(&dyn Fn() -> bool)) {
        lead(&|| false);
    }

    pub(super) fn run<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        work: impl Fn(T) -> crate::base::Result<()>,
    ) -> crate::base::Result<()> {
        parts.map(work).fold(Ok(()), Result::and)
    }
}

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
mod pooled {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use crate::base::Result;

    /// The caller's thread and, once they are needed, helpers for it.
    pub struct Threads {
        count: usize,
        /// The helpers, with the process that they live in.
        pool: Option<(u32, ThreadPool)>,
    }

    impl Threads {
        /// At most this many threads, the caller's included.
        pub fn new(count: usize) -> Self {
            Self { count, pool: None }
        }

        /// Calls `help` on each helper with its number, from 1, and `lead` on the caller's thread,
        /// and returns once all have. `lead` can ask whether any helper is still busy.
        ///
        /// There may be no helpers to be had, so `lead` must be able to do all the work.
        pub fn together(
            &mut self,
            help: impl Fn(usize) + Sync,
            lead: impl FnOnce(&dyn Fn() -> bool),
        ) {
            let Some(pool) = self.pool() else {
                return lead(&|| false);
            };
            let busy_helpers = AtomicUsize::new(pool.current_num_threads());
            pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, helper| {
                    let _busy = Busy(&busy_helpers);
                    help(helper.index() + 1);
                });
                lead(&|| busy_helpers.load(Ordering::Relaxed) > 0);
            });
        }

        /// Does `work` on every part, and returns the first part's error.
        ///
        /// Without the memory or the threads to share the parts, the caller does them all.
        pub(crate) fn run<T: Send>(
            &mut self,
            parts: impl ExactSizeIterator<Item = T>,
            work: impl Fn(T) -> Result<()> + Sync,
        ) -> Result<()> {
            let mut shared = Vec::new();
            let helpers = self.pool().map(ThreadPool::current_num_threads);
            let Some(helpers) = helpers.filter(|_| shared.try_reserve_exact(parts.len()).is_ok())
            else {
                return parts.map(work).fold(Ok(()), Result::and);
            };
            shared.extend(parts.map(|part| Mutex::new(Some(part))));
            let first_error = Mutex::new(None);
            self.share_out(helpers + 1, shared.len(), &|index| {
                let Some(part) = lock(&shared[index]).take() else {
                    return false;
                };
                if let Err(error) = work(part) {
                    let mut first = lock(&first_error);
                    if first.as_ref().is_none_or(|&(first, _)| index < first) {
                        *first = Some((index, error));
                    }
                }
                true
            });
            let first = lock(&first_error).take();
            first.map_or(Ok(()), |(_, error)| Err(error))
        }

        /// Calls `take` until every part is taken. It returns false for one that another thread took.
        fn share_out(
            &mut self,
            threads: usize,
            parts: usize,
            take: &(dyn Fn(usize) -> bool + Sync),
        ) {
            // A thread has the same parts at every step, which keeps them in its cache. It then works
            // back through those before its own, so a thread that wakes late does fewer.
            let take_share = |thread: usize| {
                let (start, end) = (parts * thread / threads, parts * (thread + 1) / threads);
                (start..end).all(take);
                (0..start).rev().chain((end..parts).rev()).all(take);
            };
            self.together(take_share, |helpers_are_busy| {
                take_share(0);
                // The scope would sleep until the last part is done, and waking costs more than a part.
                for _ in (0..1000).take_while(|_| helpers_are_busy()) {
                    std::thread::yield_now();
                }
            });
        }

        fn pool(&mut self) -> Option<&ThreadPool> {
            self.forget_if_forked();
            if self.pool.is_none() && self.count > 1 {
                match ThreadPoolBuilder::new().num_threads(self.count - 1).build() {
                    Ok(pool) => self.pool = Some((std::process::id(), pool)),
                    // Trying again at every step would cost more than the step.
                    Err(_) => self.count = 1,
                }
            }
            self.pool.as_ref().map(|(_, pool)| pool)
        }

        /// A forked child has the pool's memory but not its threads, and would wait for them for ever.
        fn forget_if_forked(&mut self) {
            std::mem::forget(
                self.pool
                    .take_if(|(process, _)| *process != std::process::id()),
            );
        }
    }

    /// Counts a helper out when its work ends, even by a panic.
    struct Busy<'a>(&'a AtomicUsize);

    impl Drop for Busy<'_> {
        fn drop(&mut self) {
            self.0.fetch_sub(1, Ordering::Relaxed);
        }
    }

    /// A copy starts helpers of its own.
    impl Clone for Threads {
        fn clone(&self) -> Self {
            Self::new(self.count)
        }
    }

    impl Drop for Threads {
        fn drop(&mut self) {
            self.forget_if_forked();
        }
    }

    fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
