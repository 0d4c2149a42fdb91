//! The processor's vector instructions, for fast code of your own and its tests.

use crate::base::vector::Kernel;

/// Calls `work` once for each kernel that this processor has, with its [name](crate::kernel_name). That
/// kernel serves whatever the call makes and steps on its thread.
///
/// ```
/// use gridrules::{AnyGame, Game, kernel};
///
/// let mut deals = Vec::new();
/// kernel::for_each(|_| deals.push("samegame".parse::<AnyGame>().unwrap().board()));
/// assert!(deals.iter().all(|deal| *deal == deals[0]));
/// ```
pub fn for_each(mut work: impl FnMut(&'static str)) {
    Kernel::available().for_each(|kernel| kernel.force(|| work(kernel.name())));
}

/// Runs plain code, compiled a second time for the processor's bit instructions. `work` and all that
/// it calls must be inlined.
///
/// ```
/// assert_eq!(gridrules::kernel::vectorise(#[inline(always)] || 7_u64.count_ones()), 3);
/// ```
#[inline(always)]
pub fn vectorise<T>(work: impl FnOnce() -> T) -> T {
    Kernel::chosen().vectorise(work)
}
