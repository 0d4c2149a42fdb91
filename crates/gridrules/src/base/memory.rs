//! Allocations that grow with a user's input, and so must fail as errors.

use std::collections::TryReserveError;
use std::fmt::Display;

use crate::base::{Error, ErrorKind, Result};

/// Below this, a failure is as fatal as that of any small allocation.
const SMALL: usize = 1 << 15;
/// The most bytes that serde allocates for a byte of JSON, as it does for nested lists.
pub(crate) const PARSED_JSON_BYTES: usize = 80;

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

/// Refuses `what` unless `bytes` can be had just now. It guards work that allocates in many small
/// pieces, of which any one would end the process if it failed.
///
/// ```
/// use gridrules::{Detail, ErrorKind, memory};
///
/// let error = memory::check_room(usize::MAX, ErrorKind::Game, "the tree").unwrap_err();
/// assert_eq!(error.detail(), Some(&Detail::OutOfMemory));
/// ```
pub fn check_room(bytes: usize, kind: ErrorKind, what: impl Display) -> Result<()> {
    // The optimiser would take an unused allocation to succeed.
    match bytes < SMALL || std::hint::black_box(with_capacity::<u8>(bytes)).is_ok() {
        true => Ok(()),
        false => Err(Error::out_of_memory(kind, what)),
    }
}
