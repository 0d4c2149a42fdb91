//! Some of a run's slots.

use super::generators::MAX_SLOTS;

/// A bit for each slot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SlotSet([u64; MAX_SLOTS / 64]);

impl SlotSet {
    /// The slots `0..count`.
    pub(crate) fn below(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32)
        }))
    }

    pub(crate) fn flagged(flags: &[bool]) -> Self {
        let (eights, rest) = bytemuck::cast_slice(flags).as_chunks();
        let mut set: Self = (flags.len() - rest.len()..flags.len())
            .filter(|&slot| flags[slot])
            .collect();
        for (index, &eight) in eights.iter().enumerate() {
            // The product gathers the low bit of each byte in its highest one.
            let bits = u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            set.add_bits_from(8 * index, bits);
        }
        set
    }

    #[inline]
    pub(crate) fn contains(&self, slot: usize) -> bool {
        self.bits_from(slot) & 1 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, is_in: bool) {
        self.0[slot / 64] &= !(1 << (slot % 64));
        self.add_bits_from(slot, is_in.into());
    }

    /// The bits from a slot's up to the next multiple of 64.
    #[inline(always)]
    pub(crate) fn bits_from(&self, slot: usize) -> u64 {
        self.0[slot / 64] >> (slot % 64)
    }

    #[inline(always)]
    pub(crate) fn add_bits_from(&mut self, slot: usize, bits: u64) {
        self.0[slot / 64] |= bits << (slot % 64);
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, bits| any | bits) == 0
    }

    /// The slots, in ascending order.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut first, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                first += 64;
                bits = *self.0.get(first / 64)?;
            }
            let slot = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            // The remainder spares the callers' arrays a bounds check.
            Some(slot % MAX_SLOTS)
        })
    }
}

impl FromIterator<usize> for SlotSet {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        let mut set = Self::default();
        for slot in slots {
            set.add_bits_from(slot, 1);
        }
        set
    }
}
