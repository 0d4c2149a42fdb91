//! The places in the lowest 16 rows, in one vector. Most stacks are low enough for that.

use std::ops::{BitAnd, BitOr};

use super::bitboard::Bitboard;
use super::places::Places;
use super::sets::Sets;
use crate::base::vector::{Simd, U8s, U16s, U64s};
use crate::games::tetris::guideline::field::{COLS, ROWS};
use crate::games::tetris::guideline::kicks::Offset;

/// The row of bit 0.
pub(super) const FIRST_ROW: usize = ROWS as usize - 16;
/// A rotation in open air lowers a place by at most two rows, so none from above bit 0 can reach
/// into a stack of this height.
pub(super) const TALLEST_STACK: u32 = 14;

/// Lane `col` for each column, in a vector of 32 bytes.
#[derive(Clone, Copy)]
pub(super) struct Low<S: Simd>(U16s<S>);

impl<S: Simd> Low<S> {
    #[inline(always)]
    pub(super) fn empty_cells(simd: S, board: &Bitboard) -> Self {
        const REVERSED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
        // Whole words go into a vector sooner than sixteen lanes do.
        let four = |first: usize| {
            let lane = |col: usize| board.columns.get(col).map_or(0xffff, |&column| column);
            lane(first) | lane(first + 1) << 16 | lane(first + 2) << 32 | lane(first + 3) << 48
        };
        const { assert!(COLS <= 12) };
        let words = [four(0), four(4), four(8), u64::MAX];
        let empty = !U64s::load(simd, &words).cast::<u16>();
        let reverse = |nibbles: U16s<S>| {
            let nibbles = (nibbles & 0x0f0f).cast();
            U8s::repeat(simd, REVERSED).shuffle(nibbles).cast::<u16>()
        };
        let bytes = reverse(empty) << 4 | reverse(empty >> 4);
        Self(bytes << 8 | bytes >> 8)
    }

    /// The highest places, which are in open air.
    #[inline(always)]
    pub(super) fn air(simd: S) -> Self {
        Self(U16s::splat(simd, 1))
    }

    #[inline(always)]
    fn sideways(self, cols: i8) -> U16s<S> {
        match cols {
            ..0 => self.0.lanes_down(-cols as usize),
            0 => self.0,
            1.. => self.0.lanes_up(cols as usize),
        }
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        let mut words = [0; 4];
        self.0.cast().store(&mut words);
        words
    }
}

impl<S: Simd> BitAnd for Low<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Low<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Places for Low<S> {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(self.0.and_not(other.0))
    }

    #[inline(always)]
    fn moved(self, (rows, cols): Offset) -> Self {
        let words = self.sideways(cols);
        Self(if rows < 0 {
            words >> -rows as u32
        } else {
            words << rows as u32
        })
    }

    #[inline(always)]
    fn under(self, (rows, cols): Offset) -> Self {
        let words = self.sideways(-cols);
        Self(if rows < 0 {
            // All that is above bit 0 is as open as it is.
            let top = words & 1;
            (words << -rows as u32) + (top << -rows as u32) - top
        } else {
            words >> rows as u32
        })
    }

    #[inline(always)]
    fn fallen(self, fits: Self) -> Self {
        Self(self.0 | fits.0.and_not(fits.0 + self.0))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.is_zero()
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, _] = self.words();
        a.count_ones() + b.count_ones() + c.count_ones()
    }

    #[inline(always)]
    fn stored<const N: usize>(sets: [Self; N]) -> Sets {
        if N == 4 {
            Sets::Low([
                sets[0].words(),
                sets[1].words(),
                sets[2].words(),
                sets[3].words(),
            ])
        } else {
            let mut words = [[0; 4]; 12];
            for (words, set) in words.iter_mut().zip(&sets) {
                *words = set.words();
            }
            Sets::LowWithSpins(words)
        }
    }
}
