//! A game whose cells lie in an array of boards, as in a batch and in the model's step.

use super::profile::Profile;
use super::skyline::{Skyline, turns_and_column};
use crate::base::vector::{Simd, U8s};
use crate::games::tetris::Piece;

/// Room to read four rows of 16 cells from any cell. The bytes after a board must hold no full row.
pub(super) const SLACK: usize = 80;

/// All of a game but its cells.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Outline {
    pub(super) skyline: Skyline,
    pub(super) piece: Piece,
    /// Out of date from each move until [`Self::find_legal`].
    pub(super) legal: u64,
}

impl Outline {
    /// Drops the piece of a legal action, and counts the rows that it clears.
    #[inline(always)]
    pub(super) fn place<S: Simd>(
        &mut self,
        simd: S,
        cells: &mut [u8],
        (rows, cols): (usize, usize),
        action: usize,
    ) -> u32 {
        const ONES: u64 = 0x0001_0001_0001_0001;
        let (cols, (turns, left)) = (cols.min(16), turns_and_column(action, cols));
        let profile = Profile::of(self.piece, turns);
        let top = self.skyline.land(profile, left);
        let window = &mut cells[top * cols..][..SLACK];
        let mut gaps = 0;
        for pair in [0, 2] {
            let row = |row: usize| window[(pair + row) * cols..][..16].as_chunks().0[0];
            gaps |= U8s::from_blocks(simd.x32(), row).zeros().high_bits() << (16 * pair);
        }
        gaps &= (ONES << cols).wrapping_sub(ONES);
        gaps ^= profile.mask << left;
        for (row, own) in profile.cells.into_iter().enumerate() {
            let four = &mut window[row * cols + left..][..4].as_chunks_mut().0[0];
            *four = (u32::from_ne_bytes(*four) | u32::from_ne_bytes(own)).to_ne_bytes();
        }
        // Only a row with no gaps borrows.
        if gaps.wrapping_sub(ONES) & !gaps & ONES << 15 == 0 {
            return 0;
        }
        let mut cleared = 0;
        for row in (0..4).filter(|row| (gaps >> (16 * row)) as u16 == 0) {
            cells.copy_within(..(top + row) * cols, cols);
            cells[..cols].fill(0);
            cleared += 1;
        }
        self.skyline = Skyline::of_cells(simd, cells, (rows, cols));
        cleared
    }

    #[inline(always)]
    pub(super) fn find_legal<S: Simd>(&mut self, simd: S, cols: usize) {
        self.legal = self.skyline.legal_actions(simd, self.piece, cols);
    }
}
