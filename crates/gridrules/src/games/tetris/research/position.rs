//! What a position holds, and where its piece can go.

use super::profile::Profile;
use super::skyline::{Skyline, turns_and_column};
use crate::base::Result;
use crate::base::vector::dispatch_narrow;
use crate::games::tetris::matrix::Matrix;
use crate::games::tetris::piece::{Piece, Placed};
use crate::games::tetris::queue::Given;

pub(super) type ResearchMatrix = Matrix<32, 16>;

/// A [`Position`](crate::Position) of Tetris with the preset `research`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ResearchPosition {
    /// One bit for each legal action; none in an afterstate.
    pub(super) legal: u64,
    pub(super) skyline: Skyline,
    /// I, in an afterstate.
    pub(super) piece: Piece,
    pub(super) awaits_piece: bool,
    pub(super) matrix: ResearchMatrix,
    /// Those that are not yet shown.
    pub(super) given: Given,
    /// Whether the deal left any, so that a model's state has entries for them.
    pub(super) had_given: bool,
}

impl ResearchPosition {
    /// The afterstate with these cells.
    #[inline(always)]
    pub(super) fn new(matrix: ResearchMatrix) -> Self {
        Self {
            legal: 0,
            skyline: skyline(&matrix),
            piece: Piece::I,
            awaits_piece: true,
            matrix,
            given: Given::NONE,
            had_given: false,
        }
    }

    /// Becomes the afterstate with these cells, if a game can have them.
    #[inline(always)]
    pub(super) fn read(&mut self, cells: &[u8]) -> Result<()> {
        self.matrix.read(cells)?;
        self.skyline = skyline(&self.matrix);
        (self.piece, self.awaits_piece, self.legal) = (Piece::I, true, 0);
        Ok(())
    }

    /// The piece to place.
    #[inline]
    pub fn piece(&self) -> Piece {
        self.piece
    }

    #[inline(always)]
    pub(super) fn give(&mut self, piece: Piece) {
        let (skyline, cols) = (&self.skyline, self.matrix.cols());
        self.legal = dispatch_narrow!(self.matrix.kernel(), |simd| {
            skyline.legal_actions(simd, piece, cols)
        });
        (self.piece, self.awaits_piece) = (piece, false);
    }

    /// Where a legal action's piece comes to rest.
    #[inline(always)]
    pub(super) fn resting(&self, action: usize) -> Placed {
        self.land(&mut { self.skyline }, action)
    }

    /// Drops and locks the piece of a legal action, and counts the rows that it clears.
    #[inline(always)]
    pub(super) fn place(&mut self, action: usize) -> u32 {
        let mut raised = self.skyline;
        let at = self.land(&mut raised, action);
        let cleared = self.matrix.lock(self.piece, at);
        self.skyline = match cleared {
            0 => raised,
            _ => skyline(&self.matrix),
        };
        (self.piece, self.awaits_piece, self.legal) = (Piece::I, true, 0);
        cleared.count_ones()
    }

    #[inline(always)]
    pub(super) fn land(&self, skyline: &mut Skyline, action: usize) -> Placed {
        let (turns, left) = turns_and_column(action, self.matrix.cols());
        let shape = self.piece.pivoted(turns as u8);
        let top = skyline.land(Profile::of(self.piece, turns), left);
        Placed {
            shape,
            row: top as i32 - i32::from(shape.top),
            col: left as i32 - i32::from(shape.left),
        }
    }
}

#[inline]
fn skyline(matrix: &ResearchMatrix) -> Skyline {
    dispatch_narrow!(matrix.kernel(), |simd| {
        Skyline::of_cells(simd, matrix.padded_cells(), (matrix.rows(), matrix.cols()))
    })
}
