//! The new tile that each of many random words gives.

use super::boards::{Bytes, ZEROS, lanes, vectors};
use super::moves::ROLLS_FOR_A_CELL;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Level, Simd, U8s, U16s, U64s, dispatch};

/// A new tile for each board.
pub(super) struct Tiles {
    /// How many empty cells come before it, or more than there are if the board gets none.
    pub(super) ranks: Bytes,
    pub(super) exponents: Bytes,
}

/// A word for each board. Board `8 * i + j` has entry `[j][i]`, which is where multiplying wants it.
#[derive(Default)]
pub(super) struct Words(Aligned<[[u64; MAX_SLOTS / 8]; 8]>);

impl Words {
    /// Takes the words of eight boards at a time.
    #[inline(always)]
    pub(super) fn fill(&mut self, eights: impl Iterator<Item = [u32; 8]>) {
        for (index, eight) in (0..MAX_SLOTS / 8).zip(eights) {
            for (row, word) in self.0.iter_mut().zip(eight) {
                row[index] = word.into();
            }
        }
    }

    /// The tiles of the first boards, which have so many empty cells. Only those of the mask get one.
    pub(super) fn tiles(&self, level: Level, count: usize, empty: &Bytes, mask: &Bytes) -> Tiles {
        let (mut ranks, mut exponents) = (ZEROS, ZEROS);
        dispatch!(level, |simd| for first in vectors(simd, count) {
            let mask = lanes(simd, mask, first);
            let [rank, exponent] = self.roll(first, lanes(simd, empty, first) & mask);
            (rank | !mask).store(&mut ranks[first..]);
            exponent.store(&mut exponents[first..]);
        });
        Tiles { ranks, exponents }
    }

    #[inline(always)]
    fn roll<S: Simd>(&self, first: usize, empty: U8s<S>) -> [U8s<S>; 2] {
        let (simd, empty) = (empty.simd(), empty.cast::<u16>());
        let ten = U16s::splat(simd, ROLLS_FOR_A_CELL.into());
        let [mut tens, mut last_digits] = [U16s::zero(simd); 2];
        // A roll can pass 255, so the even and the odd boards take turns in lanes of 16 bits.
        for (odd, empty) in [empty & 0xff, empty >> 8].into_iter().enumerate() {
            let (bounds, mut rolls) = ((empty * ten).cast::<u64>(), U64s::zero(simd));
            for lane in 0..4 {
                let words = U64s::load(simd, &self.0[2 * lane as usize + odd][first / 8..]);
                rolls |= words.mul_wide(bounds >> (16 * lane) & 0xffff) >> 32 << (16 * lane);
            }
            // For these, 205 / 1024 is near enough to a fifth.
            let own = ((rolls.cast::<u16>() >> 1) * U16s::splat(simd, 205)) >> 10;
            tens |= own << (8 * odd as u32);
            last_digits |= (rolls.cast() - own * ten) << (8 * odd as u32);
        }
        let is_four = last_digits
            .cast()
            .equal(U8s::splat(simd, ROLLS_FOR_A_CELL - 1));
        [tens.cast(), U8s::splat(simd, 1) - is_four]
    }
}
