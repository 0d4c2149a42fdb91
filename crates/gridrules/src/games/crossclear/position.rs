//! What a position holds.

use std::hash::{Hash, Hasher};

use crate::base::ActionSet;
use crate::base::vector::Kernel;

pub(super) const MAX_SIDE: u8 = 32;
pub(super) const MAX_CELLS: usize = (MAX_SIDE as usize).pow(2);

/// A [`Position`](crate::Position) of Cross Clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct CrossClearPosition {
    rows: u8,
    cols: u8,
    pub(super) kernel: Kernel,
    pub(super) is_over: bool,
    pub(super) tiles_at_start: u16,
    pub(super) tiles_removed: u16,
    pub(super) legal: ActionSet,
    pub(super) cells: [u8; MAX_CELLS],
}

impl CrossClearPosition {
    /// A position at the start of a level, whose cells `fill` writes.
    #[inline]
    pub(super) fn new(rows: u8, cols: u8, fill: impl FnOnce(&mut [u8])) -> Self {
        let mut position = Self {
            rows,
            cols,
            kernel: Kernel::chosen(),
            is_over: false,
            tiles_at_start: 0,
            tiles_removed: 0,
            legal: ActionSet::EMPTY,
            cells: [0; MAX_CELLS],
        };
        let cells = &mut position.cells[..usize::from(rows) * usize::from(cols)];
        position.tiles_at_start = position.kernel.vectorise(
            #[inline(always)]
            || {
                fill(cells);
                cells.iter().map(|&cell| u16::from(cell != 0)).sum()
            },
        );
        position.find_legal();
        position
    }

    /// Makes the tiles on the board what is left of this many.
    pub(super) fn set_tiles_at_start(&mut self, tiles: u16) {
        let left = self.tiles_at_start - self.tiles_removed;
        (self.tiles_at_start, self.tiles_removed) = (tiles, tiles - left);
        if self.tiles_removed >= self.winning_score() {
            self.find_legal();
        }
    }

    /// The colours, row after row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.rows() * self.cols()]
    }

    #[inline]
    pub(super) fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub(super) fn cols(&self) -> usize {
        self.cols.into()
    }
}

impl Hash for CrossClearPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.cols, self.tiles_at_start, self.cells()).hash(hasher);
    }
}
