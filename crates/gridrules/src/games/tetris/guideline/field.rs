//! What the rules ask of the locked cells. One game keeps them in a matrix, and a batch packs them.

use crate::base::vector::{Simd, U16s};
use crate::games::tetris::GARBAGE;
use crate::games::tetris::matrix::Matrix;
use crate::games::tetris::piece::{Piece, Placed};

pub(super) const ROWS: u8 = 40;
pub(super) const COLS: u8 = 10;

pub(super) type GuidelineMatrix = Matrix<{ ROWS as usize }, { COLS as usize }>;

pub(super) trait Room {
    /// Whether all four cells are on the board and empty.
    fn has_room(&self, at: Placed) -> bool;
}

pub(super) trait Field: Room {
    /// How many rows a piece that fits can fall.
    fn depth_below(&self, at: Placed) -> i8;

    /// Whether a cell is filled or off the board.
    fn blocks(&self, row: i8, col: i8) -> bool;

    /// What a cell of the board holds.
    fn cell(&self, row: usize, col: usize) -> u8;

    /// Whether locking a piece here would clear a row that has garbage.
    #[inline(never)]
    fn clears_garbage(&self, at: Placed) -> bool {
        let own = at.cells();
        (at.top()..=at.bottom()).any(|row| {
            let cells =
                (0..COLS.into()).map(|col: i32| (col, self.cell(row as usize, col as usize)));
            cells
                .clone()
                .all(|(col, cell)| cell > 0 || own.contains(&(row, col)))
                && { cells }.any(|(_, cell)| cell == GARBAGE)
        })
    }

    /// Locks a piece that fits, clears the full rows, and counts them.
    fn add(&mut self, piece: Piece, at: Placed) -> u8;

    /// Whether no cell is filled.
    fn is_clear(&self) -> bool;
}

pub(super) trait Surroundings {
    /// The empty cells of the eight rows and columns from two above and left of a piece's box. A row
    /// is the low byte of a lane, and every block is the same.
    fn around<S: Simd>(&self, simd: S, row: i8, col: i8) -> U16s<S>;
}

impl Surroundings for GuidelineMatrix {
    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, row: i8, col: i8) -> U16s<S> {
        let top = i16::from(row) - 2;
        let rows = U16s::from_fn(simd, |lane| lane as u16 % 8) + top as u16;
        let on_board = rows.greater(!U16s::zero(simd)) & ((1 << COLS) - 1);
        let filled = U16s::repeat(simd, self.eight_masks(top.into()));
        (on_board.and_not(filled) << 4) >> (col + 2) as u32
    }
}

impl Room for GuidelineMatrix {
    #[inline(always)]
    fn has_room(&self, at: Placed) -> bool {
        (at.top() >= 0) & self.fits(at)
    }
}

impl Field for GuidelineMatrix {
    #[inline(always)]
    fn depth_below(&self, at: Placed) -> i8 {
        (self.landing(at).row - at.row) as i8
    }

    #[inline]
    fn blocks(&self, row: i8, col: i8) -> bool {
        row < 0 || !(0..COLS as i8).contains(&col) || self.window(row.into()) >> col & 1 != 0
    }

    #[inline]
    fn cell(&self, row: usize, col: usize) -> u8 {
        self.padded_cells()[row * usize::from(COLS) + col]
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece, at: Placed) -> u8 {
        self.lock(piece, at).count_ones() as u8
    }

    fn is_clear(&self) -> bool {
        self.stack_top() == self.rows()
    }
}
