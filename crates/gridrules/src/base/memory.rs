//! Allocations that grow with a user's input, and so must fail as errors.

use std::collections::TryReserveError;
use std::fmt::Display;

use bytemuck::Zeroable;

use crate::base::{Error, ErrorKind, Result};

/// Left over for the small allocations around the work, and for reporting a failure.
const HEADROOM: usize = 48 << 10;

/// An empty vector with room for exactly `count` items.
pub fn with_capacity<T>(count: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    Ok(items)
}

/// A vector of these items.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, TryReserveError> {
    let mut collected = with_capacity(items.len())?;
    collected.extend(items);
    Ok(collected)
}

/// `vec![item; count]`.
pub fn filled<T: Clone>(item: T, count: usize) -> Result<Vec<T>, TryReserveError> {
    collect(std::iter::repeat_n(item, count))
}

/// `count` zeros for `what`. The system gives their pages only as they are touched.
pub(crate) fn zeros<T: Zeroable>(count: usize, what: &str) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| Error::out_of_memory(ErrorKind::Batch, what))
}

/// Refuses `what` unless `bytes`, and a little more, can be had just now. It guards the next step of
/// work whose allocations cannot fail as errors, such as those of `Box` and serde.
///
/// ```
/// use gridrules::{Detail, ErrorKind, memory};
///
/// let error = memory::check_room(usize::MAX, ErrorKind::Game, "the tree").unwrap_err();
/// assert_eq!(error.detail(), Some(&Detail::OutOfMemory));
/// ```
pub fn check_room(bytes: usize, kind: ErrorKind, what: impl Display) -> Result<()> {
    // The optimiser would take an unused allocation to succeed.
    std::hint::black_box(with_capacity::<u8>(bytes.saturating_add(HEADROOM)))
        .map(drop)
        .map_err(|_| Error::out_of_memory(kind, what))
}
