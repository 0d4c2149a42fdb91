//! A turned piece, as one that is dropped straight down needs it.

use crate::games::tetris::piece::Piece;

/// How many of each piece's turns differ in shape.
pub(super) const DISTINCT_TURNS: [usize; 7] = [2, 4, 4, 4, 2, 2, 1];

/// Rows count from the piece's top one, and columns from its leftmost. Each array is 0 past the piece.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Profile {
    /// Its cells as they are on the board, by row and column.
    pub(super) cells: [[u8; 4]; 4],
    /// Sixteen bits for each row.
    pub(super) mask: u64,
    /// For each column, the row of its highest cell.
    pub(super) tops: [u8; 4],
    /// For each column, the row below its lowest cell.
    pub(super) depths: [u8; 4],
    /// All ones for each column that has a cell. Testing the depth would be a branch.
    pub(super) covers: [u8; 4],
    /// For each row, the column of its first cell.
    pub(super) starts: [u8; 4],
    /// For each row, how many cells it has.
    pub(super) lengths: [u8; 4],
    pub(super) width: u8,
    pub(super) height: u8,
}

impl Profile {
    #[inline(always)]
    pub(super) fn of(piece: Piece, turns: usize) -> &'static Self {
        static ALL: [[Profile; 4]; 7] = {
            let (mut all, mut index) = ([[Profile::new(Piece::I, 0); 4]; 7], 0);
            while index < 7 * 4 {
                all[index / 4][index % 4] = Profile::new(Piece::ALL[index / 4], index % 4);
                index += 1;
            }
            all
        };
        &ALL[piece as usize][turns % 4]
    }

    pub(super) const fn new(piece: Piece, turns: usize) -> Self {
        let shape = piece.pivoted(turns as u8);
        let mut profile = Self {
            cells: [[0; 4]; 4],
            mask: shape.mask,
            tops: [0; 4],
            depths: [0; 4],
            covers: [0; 4],
            starts: [0; 4],
            lengths: [0; 4],
            width: (shape.right - shape.left + 1) as u8,
            height: 0,
        };
        // The mask has the cells in reading order.
        let mut mask = shape.mask;
        while mask != 0 {
            let place = mask.trailing_zeros() as u8;
            let (row, col) = (place / 16, place % 16);
            profile.cells[row as usize][col as usize] = piece.cell();
            if profile.covers[col as usize] == 0 {
                profile.tops[col as usize] = row;
            }
            if profile.lengths[row as usize] == 0 {
                profile.starts[row as usize] = col;
            }
            profile.lengths[row as usize] += 1;
            (profile.covers[col as usize], profile.depths[col as usize]) = (!0, row + 1);
            profile.height = row + 1;
            mask &= mask - 1;
        }
        profile
    }
}
