//! Which cells of a board are filled, as a word for each column. A drop is then a count of zeros.

use super::footprint::{Footprint, SPAN};
use crate::base::vector::{Simd, U32s};
use crate::games::tetris::basic::rules::{BasicMatrix, COLS, ROWS};
use crate::games::tetris::{LEFT, RIGHT, ROTATE, TICK};

/// The bit of row 0. A piece may stand out of the board by a row.
const SKY: u32 = 1;
const FLOOR: u32 = u32::MAX << (SKY + ROWS as u32);
const WALL: u32 = u32::MAX;
/// Where the board's own columns are.
const BOARD: std::ops::Range<usize> = 1..1 + COLS as usize;

/// A wall, the columns, and enough wall for any piece's [`SPAN`].
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Columns([u32; 16]);

impl Columns {
    pub(super) fn new(matrix: &BasicMatrix) -> Self {
        let mut words = [WALL; 16];
        words[BOARD].copy_from_slice(&matrix.columns_from_top().map(|column| column << SKY));
        Self(words)
    }

    /// The highest row with a filled cell, or else the floor's.
    #[inline(always)]
    pub(super) fn top(&self) -> u8 {
        let filled = self.0[BOARD].iter().fold(0, |any, column| any | column);
        (filled >> SKY).trailing_zeros() as u8
    }

    /// One bit for each full row.
    #[inline(always)]
    pub(super) fn full_rows(&self) -> u32 {
        self.0[BOARD]
            .iter()
            .fold(!FLOOR, |all, column| all & column)
            >> SKY
    }

    /// Moves the rows above `row` down onto it.
    #[inline(always)]
    pub(super) fn remove_row(&mut self, row: u32) {
        let moved = (2 << (SKY + row)) - 1;
        for column in &mut self.0[BOARD] {
            *column = *column & !moved | *column << 1 & moved;
        }
    }

    /// Fills the cells where a piece that fits comes to rest, and gives its pivot's row there.
    #[inline(always)]
    pub(super) fn drop_and_fill<S: Simd>(
        &mut self,
        simd: S,
        piece: &Footprint,
        row: u8,
        col: u8,
    ) -> u8 {
        let under = &mut self.0[leftmost(piece, col)..][..SPAN];
        let blocked = (under.iter().zip(piece.levellers))
            .fold(0, |any, (column, factor)| any | column.wrapping_mul(factor));
        let row = row + (blocked >> (top_bit(piece, row) + SPAN as u32)).trailing_zeros() as u8;
        (U32s::load(simd.x16(), under) | cells(simd.x16(), piece, row)).store(under);
        row
    }

    /// As [`Pose::free_moves`](super::Pose::free_moves), for a piece that fits.
    #[inline(always)]
    pub(super) fn free_moves<S: Simd>(&self, simd: S, shape: u8, row: u8, col: u8) -> u8 {
        let (piece, turned) = (
            Footprint::of(shape),
            Footprint::of(shape & !3 | (shape + 1) & 3),
        );
        let (simd, left) = (simd.x16(), leftmost(piece, col));
        let turned_left = leftmost(turned, col.max(turned.first_col).min(turned.last_col));
        let here = cells(simd, piece, row);
        u8::from(self.fits(here, left - 1)) << LEFT
            | u8::from(self.fits(here, left + 1)) << RIGHT
            | u8::from(self.fits(cells(simd, turned, row), turned_left)) << ROTATE
            | u8::from(self.fits(here << 1, left)) << TICK
    }

    #[inline(always)]
    fn fits<S: Simd>(&self, cells: U32s<S>, left: usize) -> bool {
        (U32s::load(cells.simd(), &self.0[left..]) & cells).is_zero()
    }
}

/// The word of a piece's leftmost column.
#[inline(always)]
fn leftmost(piece: &Footprint, col: u8) -> usize {
    BOARD.start + usize::from(col - piece.first_col)
}

#[inline(always)]
fn top_bit(piece: &Footprint, row: u8) -> u32 {
    SKY + u32::from(row) - u32::from(piece.above)
}

/// A piece's columns, in a vector of four words.
#[inline(always)]
fn cells<S: Simd>(simd: S, piece: &Footprint, row: u8) -> U32s<S> {
    U32s::load(simd, &piece.columns) << top_bit(piece, row)
}
