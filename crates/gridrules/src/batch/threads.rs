//! Runs the parts of a step side by side.

#[cfg(feature = "threads")]
pub(crate) use self::pooled::Threads;

/// Without the feature `threads`, the caller does every part.
#[cfg(not(feature = "threads"))]
pub(crate) struct Threads;

#[cfg(not(feature = "threads"))]
impl Threads {
    pub(super) fn new(_most: usize, _slots: usize) -> Self {
        Self
    }

    pub(super) fn run<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        work: impl Fn(T) -> crate::Result<()>,
    ) -> crate::Result<()> {
        parts.map(work).fold(Ok(()), Result::and)
    }
}

#[cfg(feature = "threads")]
mod pooled {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use crate::Result;
    use crate::error::bail;

    /// Waking a thread costs about as much as stepping this many slots.
    const LEAST_SLOTS_FOR_A_THREAD: usize = 2048;

    /// The caller's thread and, once they are needed, helpers for it.
    pub(crate) struct Threads {
        count: usize,
        /// The helpers, with the process that they live in.
        pool: Option<(u32, ThreadPool)>,
    }

    impl Threads {
        pub(in crate::batch) fn new(most: usize, slots: usize) -> Self {
            Self {
                count: most.min(slots / LEAST_SLOTS_FOR_A_THREAD).max(1),
                pool: None,
            }
        }

        /// Does `work` on every part, and returns the first part's error.
        pub(in crate::batch) fn run<T: Send>(
            &mut self,
            parts: impl Iterator<Item = T>,
            work: impl Fn(T) -> Result<()> + Sync,
        ) -> Result<()> {
            if self.count == 1 {
                return parts.map(work).fold(Ok(()), Result::and);
            }
            let parts: Vec<_> = parts.map(|part| Mutex::new(Some(part))).collect();
            let errors = Mutex::new(Vec::new());
            self.share_out(parts.len(), &|index| {
                let Some(part) = lock(&parts[index]).take() else {
                    return false;
                };
                if let Err(error) = work(part) {
                    lock(&errors).push((index, error));
                }
                true
            })?;
            let first = lock(&errors).drain(..).min_by_key(|&(index, _)| index);
            first.map_or(Ok(()), |(_, error)| Err(error))
        }

        /// Calls `take` until every part is taken. It returns false for one that another thread took.
        fn share_out(&mut self, parts: usize, take: &(dyn Fn(usize) -> bool + Sync)) -> Result<()> {
            let threads = self.count;
            // A thread has the same parts at every step, which keeps them in its cache. It then works
            // back through those before its own, so a thread that wakes late does fewer.
            let take_share = |thread: usize| {
                let (start, end) = (parts * thread / threads, parts * (thread + 1) / threads);
                (start..end).all(take);
                (0..start).rev().chain((end..parts).rev()).all(take);
            };
            let busy_helpers = AtomicUsize::new(threads - 1);
            self.pool()?.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, helper| {
                    take_share(helper.index() + 1);
                    busy_helpers.fetch_sub(1, Ordering::Relaxed);
                });
                take_share(0);
                // The scope would sleep until the last part is done, and waking costs more than a part.
                for _ in (0..1000).take_while(|_| busy_helpers.load(Ordering::Relaxed) > 0) {
                    std::thread::yield_now();
                }
            });
            Ok(())
        }

        fn pool(&mut self) -> Result<&ThreadPool> {
            self.forget_if_forked();
            let pool = match self.pool.take() {
                Some(pool) => pool,
                None => match ThreadPoolBuilder::new().num_threads(self.count - 1).build() {
                    Ok(pool) => (std::process::id(), pool),
                    Err(error) => bail!(Batch, "cannot start {} threads: {error}", self.count),
                },
            };
            Ok(&self.pool.insert(pool).1)
        }

        /// A forked child has the pool's memory but not its threads, and would wait for them for ever.
        fn forget_if_forked(&mut self) {
            std::mem::forget(
                self.pool
                    .take_if(|(process, _)| *process != std::process::id()),
            );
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
