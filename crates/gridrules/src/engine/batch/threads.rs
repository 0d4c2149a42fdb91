//! Runs work side by side: the parts of a batch's step, and the bots' searches.

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
pub use self::pooled::Threads;

/// The least work that repays handing it to a thread that is awake: about 15 µs.
const SHARE: usize = 1 << 18;

impl Threads {
    /// As many threads as repay sharing this much work.
    pub(super) fn for_work(most: usize, work: usize) -> Self {
        Self::new(most.min(work / SHARE))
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

    pub(crate) fn run<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        _work: usize,
        task: impl Fn(T) -> crate::base::Result<()>,
    ) -> crate::base::Result<()> {
        parts.map(task).fold(Ok(()), Result::and)
    }
}

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
mod pooled {
    use std::cell::Cell;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Mutex, MutexGuard, PoisonError};
    use std::thread::JoinHandle;
    use std::time::{Duration, Instant};

    use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

    use super::SHARE;
    use crate::base::Result;
    use crate::base::vector::Aligned;

    /// How long a helper stays awake for the next step. Waking it can take a quarter of that.
    const LINGER: Duration = Duration::from_micros(200);
    /// The least work that repays waking the helpers.
    const WORTH_WAKING: usize = 8 * SHARE;

    /// The caller's thread and, once they are needed, helpers for it. Dropping it waits for them to end.
    pub struct Threads {
        count: usize,
        pool: Option<Pool>,
        /// When the last work that could be shared was done.
        last_run: Option<Instant>,
    }

    /// The fields drop in order: the helpers are told to end, and then waited for.
    struct Pool {
        jobs: ThreadPool,
        _helpers: Vec<Helper>,
        /// The process that they live in.
        process: u32,
    }

    impl Pool {
        fn new(count: usize) -> Option<Self> {
            let mut helpers = Vec::new();
            let builder = ThreadPoolBuilder::new()
                .num_threads(count)
                .spawn_handler(|helper| {
                    let thread = std::thread::Builder::new().spawn(|| helper.run())?;
                    helpers.push(Helper(Some(thread)));
                    Ok(())
                });
            Some(Self {
                jobs: builder.build().ok()?,
                _helpers: helpers,
                process: std::process::id(),
            })
        }
    }

    /// Is joined when dropped, since a host may unload the library as soon as it has freed a batch.
    struct Helper(Option<JoinHandle<()>>);

    impl Drop for Helper {
        fn drop(&mut self) {
            let _ = self.0.take().map(JoinHandle::join);
        }
    }

    impl Threads {
        /// At most this many threads, the caller's included.
        pub fn new(count: usize) -> Self {
            Self {
                count,
                pool: None,
                last_run: None,
            }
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

        /// Does `task` for every part, and returns the first part's error. `work` guesses the
        /// whole, in units of which about 16 take a nanosecond.
        ///
        /// Without the memory or the threads to share the parts, the caller does them all.
        #[inline]
        pub(crate) fn run<T: Send>(
            &mut self,
            parts: impl ExactSizeIterator<Item = T>,
            work: usize,
            task: impl Fn(T) -> Result<()> + Sync,
        ) -> Result<()> {
            let (mut shared, can_share) = (Vec::new(), self.count > 1 && work >= 2 * SHARE);
            let keeps_awake = |last: Instant| last.elapsed() < LINGER;
            let done = if can_share
                && (work >= WORTH_WAKING || self.last_run.is_some_and(keeps_awake))
                && shared.try_reserve_exact(parts.len()).is_ok()
            {
                shared.extend(parts.map(|part| Aligned(Mutex::new(Some(part)))));
                let take = |index: usize| lock(&shared[index]).take().map(&task);
                self.share_out(shared.len(), &take)
            } else {
                parts.map(task).fold(Ok(()), Result::and)
            };
            if can_share {
                self.last_run = Some(Instant::now());
            }
            done
        }

        /// Calls `take` until every part is done. It gives nothing for one that another thread took.
        fn share_out(
            &mut self,
            parts: usize,
            take: &(dyn Fn(usize) -> Option<Result<()>> + Sync),
        ) -> Result<()> {
            let threads = self.pool().map_or(1, |pool| pool.current_num_threads() + 1);
            let first_error = Mutex::new(None);
            let take = |index| {
                let Some(done) = take(index) else {
                    return false;
                };
                if let Err(error) = done {
                    let mut first = lock(&first_error);
                    if first.as_ref().is_none_or(|&(first, _)| index < first) {
                        *first = Some((index, error));
                    }
                }
                true
            };
            // A thread has the same parts at every step, which keeps them in its cache. It then works
            // back through those before its own, so a thread that wakes late does fewer.
            let take_share = |thread: usize| {
                let (start, end) = (parts * thread / threads, parts * (thread + 1) / threads);
                (start..end).all(take);
                (0..start).rev().chain((end..parts).rev()).all(take);
            };
            let help = |thread| {
                take_share(thread);
                if !LINGERS.get() {
                    rayon_core::spawn(linger);
                }
            };
            self.together(help, |helpers_are_busy| {
                take_share(0);
                // The scope would sleep until the last part is done, and waking costs more than a
                // part. The last yield lets that part's helper tell the scope.
                let start = Instant::now();
                while helpers_are_busy() && start.elapsed() < 5 * LINGER {
                    std::thread::yield_now();
                }
                std::thread::yield_now();
            });
            let first = lock(&first_error).take();
            first.map_or(Ok(()), |(_, error)| Err(error))
        }

        fn pool(&mut self) -> Option<&ThreadPool> {
            self.forget_if_forked();
            if self.pool.is_none() && self.count > 1 {
                self.pool = Pool::new(self.count - 1);
                if self.pool.is_none() {
                    // Trying again at every step would cost more than the step.
                    self.count = 1;
                }
            }
            self.pool.as_ref().map(|pool| &pool.jobs)
        }

        /// A forked child has the pool's memory but not its threads, and would wait for them for ever.
        fn forget_if_forked(&mut self) {
            std::mem::forget(self.pool.take_if(|pool| pool.process != std::process::id()));
        }
    }

    thread_local! {
        static LINGERS: Cell<bool> = const { Cell::new(false) };
    }

    /// Does the pool's jobs until none has come for a while. Left alone, a helper falls asleep in
    /// less time than a caller takes between two steps.
    fn linger() {
        if LINGERS.replace(true) {
            return;
        }
        let mut idle_since = Instant::now();
        while idle_since.elapsed() < LINGER {
            match rayon_core::yield_local() {
                Some(Yield::Executed) => idle_since = Instant::now(),
                _ => std::thread::yield_now(),
            }
        }
        LINGERS.set(false);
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

    #[test]
    fn no_helper_outlives_its_owner() {
        static ENDED: AtomicUsize = AtomicUsize::new(0);
        struct SlowToEnd;
        impl Drop for SlowToEnd {
            fn drop(&mut self) {
                std::thread::sleep(Duration::from_millis(20));
                ENDED.fetch_add(1, Ordering::SeqCst);
            }
        }
        thread_local!(static OWN: SlowToEnd = const { SlowToEnd });

        let mut threads = Threads::new(3);
        threads.together(|_| OWN.with(|_| ()), |_| ());
        threads.run(0..8, WORTH_WAKING, |_| Ok(())).unwrap();
        drop(threads);
        assert_eq!(ENDED.load(Ordering::SeqCst), 2);
    }
}
