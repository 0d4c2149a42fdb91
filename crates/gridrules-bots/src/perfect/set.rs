//! Sets of queues, or of orders, as bits.

use std::array::from_fn;
use std::ops::{BitAndAssign, BitOrAssign};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub(super) const NONE: Self = Self([0; WORDS]);
    pub(super) const CAPACITY: usize = 64 * WORDS;

    #[inline]
    pub(super) fn of(has: impl Fn(usize) -> bool) -> Self {
        Self(from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(has(64 * word + bit)) << bit)
        }))
    }

    /// The members below a count.
    pub(super) fn first(count: usize) -> Self {
        Self(from_fn(|word| {
            !u64::MAX.unbounded_shl(count.saturating_sub(64 * word).min(64) as u32)
        }))
    }

    #[inline]
    pub(super) fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    pub(super) fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn without(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl<const WORDS: usize> BitAndAssign<&Self> for Set<WORDS> {
    #[inline]
    fn bitand_assign(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, other)| *own &= other);
    }
}

impl<const WORDS: usize> BitOrAssign<&Self> for Set<WORDS> {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, other)| *own |= other);
    }
}
