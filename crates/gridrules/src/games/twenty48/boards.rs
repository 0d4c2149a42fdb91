//! Many boards of any one size, as an array for each cell, and so with a game in each byte lane.
//!
//! Each method, here and in the files beside it, is a short pass over all of them. The batch and the
//! model combine those.

use super::odds::Odds;
use super::records::{BLOCK, read_records, write_records};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Level, Simd, U8s, dispatch};

/// A byte for each board.
pub(super) type Bytes = Aligned<[u8; MAX_SLOTS]>;
pub(super) const ZEROS: Bytes = Aligned([0; MAX_SLOTS]);

/// Rows and columns, at most `N` of each. With 4 they are constants, so that the loops unroll.
#[derive(Clone, Copy)]
pub(super) struct Size<const N: usize>(pub(super) (u8, u8));

impl<const N: usize> Size<N> {
    #[inline(always)]
    pub(super) fn get(self) -> (usize, usize) {
        let side = |side: u8| if N == 4 { N } else { N.min(side.into()) };
        (side(self.0.0), side(self.0.1))
    }

    #[inline(always)]
    pub(super) fn cells(self) -> usize {
        self.get().0 * self.get().1
    }
}

/// [`dispatch!`] with the boards' [`Size`] too.
macro_rules! dispatch_sized {
    ($boards:ident, |$simd:ident, $size:ident| $body:expr) => {
        if $boards.size == (4, 4) {
            let $size = Size::<4>($boards.size);
            dispatch!($boards.level, |$simd| $body)
        } else {
            let $size = Size::<8>($boards.size);
            dispatch!($boards.level, |$simd| $body)
        }
    };
}

pub(super) use dispatch_sized;

/// Up to [`MAX_SLOTS`] boards. The rest of the last one's vector is empty.
#[derive(Clone)]
pub(super) struct Boards {
    pub(super) level: Level,
    pub(super) size: (u8, u8),
    pub(super) odds: Odds,
    pub(super) count: usize,
    /// Whether they are out of the cache when a step starts.
    pub(super) are_cold: bool,
    /// There are at least [`BLOCK`] arrays. Those past the last cell mean nothing.
    pub(super) cells: Vec<Bytes>,
    /// A bit for each legal action, with room to read a block from any board.
    pub(super) legal: Aligned<[u8; MAX_SLOTS + BLOCK]>,
}

impl Boards {
    pub(super) fn new(level: Level, size: (u8, u8), odds: Odds, count: usize) -> Self {
        Self {
            level,
            size,
            odds,
            count,
            are_cold: false,
            cells: vec![ZEROS; BLOCK.max((size.0 * size.1).into())],
            legal: Aligned([0; _]),
        }
    }

    #[inline(always)]
    pub(super) fn num_cells(&self) -> usize {
        (self.size.0 * self.size.1).into()
    }

    /// Takes these boards in place of its own, and leaves their legal actions to be found.
    pub(super) fn read(&mut self, boards: &[u8]) {
        self.count = boards.len() / self.num_cells();
        let (count, cells) = (self.count, &mut self.cells[..]);
        dispatch_sized!(self, |simd, size| for first in vectors(simd, count) {
            read_records(
                simd,
                &boards[first * size.cells()..],
                size.cells(),
                #[inline(always)]
                |start, block| {
                    for (cell, lanes) in cells[start..][..BLOCK].iter_mut().zip(block) {
                        lanes.store(&mut cell[first..]);
                    }
                },
            );
        });
    }

    /// Writes each board, row after row.
    pub(super) fn write(&self, boards: &mut [u8]) {
        let (count, cells) = (self.count, &self.cells[..]);
        dispatch_sized!(self, |simd, size| write(simd, size, cells, boards, count));
    }
}

/// The first board of each vector.
#[inline(always)]
pub(super) fn vectors<S: Simd>(_: S, count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(MAX_SLOTS).div_ceil(S::BYTES)).map(|vector| vector * S::BYTES)
}

#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S, bytes: &Bytes, first: usize) -> U8s<S> {
    U8s::load(simd, &bytes[first..])
}

#[inline(always)]
fn write<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    cells: &[Bytes],
    boards: &mut [u8],
    count: usize,
) {
    for first in vectors(simd, count) {
        write_records(
            simd,
            &mut boards[first * size.cells()..],
            size.cells(),
            #[inline(always)]
            |start, byte| lanes(simd, &cells[start..][..BLOCK][byte], first),
        );
    }
}
