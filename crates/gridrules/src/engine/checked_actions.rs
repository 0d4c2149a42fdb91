//! Many actions of any integer type, checked and narrowed in one pass.

use std::fmt::Display;

use crate::base::Error;
use crate::base::vector::{Kernel, dispatch};

/// Copies the actions into `checked`. If one is out of range, it gives that one's index and error.
pub(crate) fn copy_checked<A>(
    kernel: Kernel,
    num_actions: usize,
    actions: &[A],
    checked: &mut [u16],
) -> Result<(), (usize, Error)>
where
    A: Copy + Display + TryInto<u16>,
{
    let highest = match kernel.level() {
        Some(level) => dispatch!(level, |_simd| copy(actions, checked)),
        None => copy(actions, checked),
    };
    let in_range = |&action: &u16| usize::from(action) < num_actions;
    if in_range(&highest) {
        return Ok(());
    }
    let index = checked.iter().copied().take_while(in_range).count();
    Err((
        index,
        Error::action_out_of_range(actions[index], num_actions),
    ))
}

/// Gives the highest action. One that no `u16` holds counts as the highest that does.
#[inline(always)]
fn copy<A: Copy + TryInto<u16>>(actions: &[A], copies: &mut [u16]) -> u16 {
    let mut highest = 0;
    for (copy, &action) in copies.iter_mut().zip(actions) {
        *copy = action.try_into().unwrap_or(u16::MAX);
        highest = highest.max(*copy);
    }
    highest
}
