//! Sets of places for a piece, as a word for each column. A place is the row of the piece's lowest
//! cell and the column of its leftmost. Down is towards the high bits, so that one addition lets
//! every piece fall.

use std::ops::{BitAnd, BitOr};

use super::bitboard::Bitboard;
use super::sets::Sets;
use crate::games::tetris::guideline::field::{COLS, ROWS};
use crate::games::tetris::guideline::kicks::Offset;

const LANES: usize = COLS as usize;
/// The most columns that a kick moves a place by.
const REACH: usize = 4;

pub(super) trait Places: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn and_not(self, other: Self) -> Self;
    /// Moved by up to four rows and columns.
    fn moved(self, offset: Offset) -> Self;
    /// The places from which this offset leads to one of these, which must be all that are open to
    /// some shape.
    fn under(self, offset: Offset) -> Self;
    /// With all that they fall to. They must be among `fits`.
    fn fallen(self, fits: Self) -> Self;
    fn is_empty(self) -> bool;
    fn count(self) -> u32;
    /// Takes four sets for each spin, or four for no spin alone.
    fn stored<const N: usize>(sets: [Self; N]) -> Sets;

    /// Takes out the poses that this kick fits, and returns where they arrive.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn kick(&mut self, fits: Self, offset: Offset) -> Self {
        kick(self, fits, offset)
    }
}

#[inline(always)]
fn kick<P: Places>(left: &mut P, fits: P, offset: Offset) -> P {
    let arrived = left.moved(offset) & fits;
    *left = left.and_not(fits.under(offset));
    arrived
}

/// Places anywhere on the board: bit `row` of word `col`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tall(pub(super) [u64; LANES]);

/// Builds a [`Tall`] word by word. A closure here would not always be inlined.
macro_rules! tall {
    ($lane:ident => $word:expr) => {{
        let mut words = [0; LANES];
        for ($lane, word) in words.iter_mut().enumerate() {
            *word = $word;
        }
        Tall(words)
    }};
}

impl Tall {
    pub(super) fn empty_cells(board: &Bitboard) -> Self {
        tall!(col => (!board.columns[col]).reverse_bits() >> (64 - ROWS))
    }
}

impl BitAnd for Tall {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        tall!(lane => self.0[lane] & other.0[lane])
    }
}

impl BitOr for Tall {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        tall!(lane => self.0[lane] | other.0[lane])
    }
}

impl Places for Tall {
    #[inline]
    fn and_not(self, other: Self) -> Self {
        tall!(lane => self.0[lane] & !other.0[lane])
    }

    #[inline(never)]
    fn moved(self, (rows, cols): Offset) -> Self {
        let mut padded = [0; LANES + 2 * REACH];
        padded[REACH..][..LANES].copy_from_slice(&self.0);
        let words = &padded[(REACH as i8 - cols) as usize..][..LANES];
        tall!(lane => words[lane] << rows.max(0) >> (-rows).max(0))
    }

    #[inline]
    fn under(self, (rows, cols): Offset) -> Self {
        self.moved((-rows, -cols))
    }

    #[inline]
    fn fallen(self, fits: Self) -> Self {
        self | fits.and_not(tall!(lane => fits.0[lane] + self.0[lane]))
    }

    #[inline]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn stored<const N: usize>(sets: [Self; N]) -> Sets {
        let mut words = [[0; LANES]; 12];
        words[..N].copy_from_slice(&sets.map(|set| set.0));
        Sets::Tall(words)
    }

    // A search has some 200 kicks.
    #[inline(never)]
    fn kick(&mut self, fits: Self, offset: Offset) -> Self {
        kick(self, fits, offset)
    }
}
