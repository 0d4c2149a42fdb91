//! Runs the parts of a step side by side.

use crate::Result;

/// The caller's thread and, once they are needed, helpers for it.
pub(crate) struct Threads {
    count: usize,
    /// The helpers, with the process that they live in.
    #[cfg(feature = "threads")]
    pool: Option<(u32, rayon::ThreadPool)>,
}

#[cfg(not(feature = "threads"))]
impl Threads {
    pub(super) fn new(count: usize) -> Self {
        Self { count }
    }

    pub(super) fn run<T>(
        &mut self,
        _threads: usize,
        parts: impl Iterator<Item = T>,
        work: impl Fn(T) -> Result<()>,
    ) -> Result<()> {
        parts.map(work).fold(Ok(()), Result::and)
    }
}

impl Threads {
    pub(super) fn count(&self) -> usize {
        self.count
    }
}

#[cfg(feature = "threads")]
impl Threads {
    pub(super) fn new(count: usize) -> Self {
        Self { count, pool: None }
    }

    /// Does `work` on every part, on up to `threads` threads, and returns the first part's error.
    pub(super) fn run<T>(
        &mut self,
        threads: usize,
        parts: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        use std::sync::atomic::{AtomicUsize, Ordering};
        use std::sync::{Mutex, PoisonError};

        if threads == 1 {
            return parts.map(work).fold(Ok(()), Result::and);
        }
        // Parts are taken as threads come free, so a helper that wakes late does fewer.
        let queue = Mutex::new(parts.enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let errors = Mutex::new(Vec::new());
        let drain = || {
            while let Some((index, part)) = next() {
                if let Err(error) = work(part) {
                    errors
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((index, error));
                }
            }
        };
        let busy_helpers = AtomicUsize::new(threads - 1);
        self.pool()?.in_place_scope(|scope| {
            for _ in 1..threads {
                scope.spawn(|_| {
                    drain();
                    busy_helpers.fetch_sub(1, Ordering::Relaxed);
                });
            }
            drain();
            // The scope would sleep until the last part is done, and waking costs more than a part.
            for _ in (0..1000).take_while(|_| busy_helpers.load(Ordering::Relaxed) > 0) {
                std::thread::yield_now();
            }
        });
        let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
        errors
            .into_iter()
            .min_by_key(|&(index, _)| index)
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    fn pool(&mut self) -> Result<&rayon::ThreadPool> {
        self.forget_if_forked();
        let pool = match self.pool.take() {
            Some(pool) => pool,
            None => match rayon::ThreadPoolBuilder::new()
                .num_threads(self.count - 1)
                .build()
            {
                Ok(pool) => (std::process::id(), pool),
                Err(error) => {
                    crate::error::bail!(Batch, "cannot start {} threads: {error}", self.count)
                }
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

#[cfg(feature = "threads")]
impl Drop for Threads {
    fn drop(&mut self) {
        self.forget_if_forked();
    }
}
