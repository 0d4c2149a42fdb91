//! One row or column of each lane's board, as it slides towards its first cell.

use crate::base::vector::{Simd, U8s};

/// A line whose gaps are closed, and whose merges are found. A shorter one is padded with empty cells.
pub(super) struct Line<S: Simd, const N: usize> {
    cells: [U8s<S>; N],
    /// The masks of the tiles that take the next.
    takes: [U8s<S>; N],
    /// How many cells are empty after the slide.
    pub(super) empty: U8s<S>,
}

impl<S: Simd, const N: usize> Line<S, N> {
    /// Leaves alone the lanes of the mask `staying`. Each of `merges` gets the exponent of two tiles
    /// that meet, or 0.
    #[inline(always)]
    pub(super) fn new(mut cells: [U8s<S>; N], staying: U8s<S>, merges: &mut [U8s<S>]) -> Self {
        // No cell equals or exceeds this in a lane that is to stay.
        let (gap, none) = (staying & 0x7f, U8s::zero(staying.simd()));
        // Taking a mask away adds one.
        let mut empty = none - cells[N - 1].equal(gap);
        for place in (0..N - 1).rev() {
            let is_gap = cells[place].equal(gap);
            remove(&mut cells, place, is_gap);
            empty -= is_gap;
        }
        let (mut takes, mut is_taken) = ([none; N], none);
        for place in 0..N - 1 {
            let tile = cells[place];
            is_taken = (tile.equal(cells[place + 1]) & tile.greater(gap)).and_not(is_taken);
            takes[place] = is_taken;
            empty -= is_taken;
            // Of two neighbours, at most one takes a tile.
            let (merge, met) = (&mut merges[place / 2], tile & is_taken);
            *merge = if place % 2 == 0 { met } else { *merge | met };
        }
        Self {
            cells,
            takes,
            empty,
        }
    }

    #[inline(always)]
    pub(super) fn merged(self) -> [U8s<S>; N] {
        let mut cells = self.cells;
        for place in (0..N - 1).rev() {
            cells[place] -= self.takes[place];
            remove(&mut cells, place + 1, self.takes[place]);
        }
        cells
    }
}

/// In the lanes of the mask, moves the later cells onto this place.
#[inline(always)]
fn remove<S: Simd, const N: usize>(cells: &mut [U8s<S>; N], place: usize, mask: U8s<S>) {
    for later in 0..N - 1 {
        if later >= place {
            cells[later] = mask.select(cells[later + 1], cells[later]);
        }
    }
    cells[N - 1] = cells[N - 1].and_not(mask);
}
