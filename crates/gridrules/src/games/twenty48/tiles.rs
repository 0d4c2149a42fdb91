//! The new tiles of many boards, each from a random word.

use super::boards::{Boards, Bytes, Size, ZEROS, dispatch_sized, lanes, vectors};
use super::legal::one_if_empty;
use super::odds::{Odds, ROLLS_FOR_A_CELL};
use super::slide::Slid;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Simd, U8s, U16s, U64s, dispatch};

impl Boards {
    /// Adds the tile of its word to each board that has slid, and finds the legal actions.
    pub(super) fn answer(&mut self, slid: &Slid, words: &Words) {
        self.add_tiles(words, &slid.empty, &slid.moved);
        self.find_legal();
    }

    /// Adds the tile of its word to each board of the mask, which has so many empty cells.
    pub(super) fn add_tiles(&mut self, words: &Words, empty: &Bytes, mask: &Bytes) {
        let (count, cells, tiles) = (self.count, &mut self.cells[..], &mut [ZEROS; 2]);
        let odds = self.odds;
        dispatch!(self.level, |simd| for first in vectors(simd, count) {
            let mask = lanes(simd, mask, first);
            let [rank, exponent] = words.roll(first, lanes(simd, empty, first) & mask, odds);
            (rank | !mask).store(&mut tiles[0][first..]);
            exponent.store(&mut tiles[1][first..]);
        });
        dispatch_sized!(self, |simd, size| place(
            simd,
            &mut cells[..size.cells()],
            count,
            tiles
        ));
    }
}

/// Puts each board's exponent in the empty cell that has so many before it, if there is one.
#[inline(always)]
fn place<S: Simd>(simd: S, cells: &mut [Bytes], count: usize, [ranks, exponents]: &[Bytes; 2]) {
    for first in vectors(simd, count) {
        let (mut to_pass, exponent) = (lanes(simd, ranks, first), lanes(simd, exponents, first));
        for bytes in &mut *cells {
            let cell = lanes(simd, bytes, first);
            let is_chosen = (cell | to_pass).zeros();
            is_chosen.select(exponent, cell).store(&mut bytes[first..]);
            to_pass -= one_if_empty(cell);
        }
    }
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

    /// For each board from `first` on, how many empty cells come before its tile, and the exponent.
    #[inline(always)]
    fn roll<S: Simd>(&self, first: usize, empty: U8s<S>, odds: Odds) -> [U8s<S>; 2] {
        let (simd, empty) = (empty.simd(), empty.cast::<u16>());
        let hundred = U16s::splat(simd, ROLLS_FOR_A_CELL.into());
        let [mut hundreds, mut rests] = [U16s::zero(simd); 2];
        // A roll can pass 255, so the even and the odd boards take turns in lanes of 16 bits.
        for (odd, empty) in [empty & 0xff, empty >> 8].into_iter().enumerate() {
            let (bounds, mut rolls) = ((empty * hundred).cast::<u64>(), U64s::zero(simd));
            for lane in 0..4 {
                let words = U64s::load(simd, &self.0[2 * lane as usize + odd][first / 8..]);
                rolls |= words.mul_wide(bounds >> (16 * lane) & 0xffff) >> 32 << (16 * lane);
            }
            // For these, (41 - 1 / 32) / 1024 is near enough to 1 / 25.
            let quarters = rolls.cast::<u16>() >> 2;
            let own = (quarters * U16s::splat(simd, 41) - (quarters >> 5)) >> 10;
            hundreds |= own << (8 * odd as u32);
            rests |= (rolls.cast() - own * hundred) << (8 * odd as u32);
        }
        let is_two = U8s::splat(simd, odds.twos).greater(rests.cast());
        [hundreds.cast(), is_two + 2]
    }
}
