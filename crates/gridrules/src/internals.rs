//! Single kernels, for the benchmarks. Nothing here is stable.

use crate::Board;
use crate::crossclear::CrossClearPosition;
use crate::tetris::matrix::Matrix;

/// Works out the legal clicks again.
#[inline]
pub fn cross_scan(position: &mut CrossClearPosition) {
    position.find_legal();
}

/// A 20 × 10 Tetris board that may have full rows.
#[derive(Clone, Copy)]
pub struct TetrisMatrix(Matrix<20, 10>);

impl TetrisMatrix {
    /// Takes the cells as they are.
    pub fn new(board: &Board) -> Self {
        Self(Matrix::with_cells(board))
    }

    /// Finds and removes the full rows, and returns one bit for each.
    #[inline]
    pub fn clear_full_rows(&mut self) -> u64 {
        self.0.clear_full_rows()
    }

    /// A copy of the cells.
    pub fn board(&self) -> Board {
        Board::written(20, 10, |cells| self.0.write(cells))
    }
}
