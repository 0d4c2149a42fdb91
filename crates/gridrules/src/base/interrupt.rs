//! Stops long work, such as a search, a training or a load, as Ctrl-C should.
//!
//! ```
//! use gridrules::{Batch, ErrorKind, interrupt};
//!
//! let deal = || Batch::new(&"2048".parse()?, 100_000, &Default::default());
//! assert_eq!(interrupt::during(|| false, deal).unwrap_err().kind(), ErrorKind::Interrupted);
//! ```

// The question is kept with the thread, since some of the loops that ask it run inside serde.

use crate::base::error::ensure;
use crate::base::{ErrorKind, Result};

const ITEMS_BETWEEN_POLLS: usize = 1024;

scoped_tls_hkt::scoped_thread_local!(static mut KEEP_GOING: for<'a> &'a mut (dyn FnMut() -> bool + 'a));

/// Does `work`, whose long calls ask `keep_going` now and then, on this thread. Once it says no, they
/// fail with [`ErrorKind::Interrupted`]. Where calls nest, the innermost one's is asked.
pub fn during<T>(mut keep_going: impl FnMut() -> bool, work: impl FnOnce() -> T) -> T {
    let mut is_going = true;
    let mut ask = || {
        is_going = is_going && keep_going();
        is_going
    };
    KEEP_GOING.set(&mut ask, work)
}

/// [`during`], with `None` for work that was stopped.
pub fn unless_stopped<T>(
    keep_going: impl FnMut() -> bool,
    work: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    match during(keep_going, work) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        done => done.map(Some),
    }
}

/// Fails if the work should stop. Long work of your own calls it now and then.
pub fn check() -> Result<()> {
    let is_going = !KEEP_GOING.is_set() || KEEP_GOING.with(|keep_going| keep_going());
    ensure!(is_going, Interrupted, "interrupted");
    Ok(())
}

/// Called with the number of each item of a long loop.
#[inline(always)]
pub(crate) fn poll(item: usize) -> Result<()> {
    match (item + 1) % ITEMS_BETWEEN_POLLS {
        0 => check(),
        _ => Ok(()),
    }
}
