//! The top of a stack, which alone decides where a piece can go and where it lands.

use super::profile::{DISTINCT_TURNS, Profile};
use crate::base::vector::{Aligned, Simd, U8s};
use crate::games::tetris::piece::Piece;

/// For each piece and each of its four columns, the room that it needs there: a block for each turn.
/// No column has room for a turn that repeats a shape.
static NEEDS: Aligned<[[[[u8; 16]; 4]; 4]; 7]> = {
    let (mut needs, mut index) = ([[[[u8::MAX; 16]; 4]; 4]; 7], 0);
    while index < 7 * 4 * 4 {
        let (piece, col, turns) = (index / 16, index / 4 % 4, index % 4);
        if turns < DISTINCT_TURNS[piece] {
            needs[piece][col][turns] = [Profile::new(Piece::ALL[piece], turns).depths[col]; 16];
        }
        index += 1;
    }
    Aligned(needs)
};

/// The empty rows above each column. Past the last column there are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Skyline(pub(super) [u8; 16 + 3]);

/// An action's turns, and the column of the piece's leftmost cell.
#[inline(always)]
pub(super) fn turns_and_column(action: usize, cols: usize) -> (usize, usize) {
    let past = |turns: usize| usize::from(action >= turns * cols);
    let turns = past(1) + past(2) + past(3);
    (turns, (action - turns * cols) % 16)
}

impl Skyline {
    /// There must be 16 cells to read from the start of each row.
    #[inline(always)]
    pub(super) fn of_cells<S: Simd>(simd: S, cells: &[u8], (rows, cols): (usize, usize)) -> Self {
        let simd = simd.x16();
        let mut is_open = U8s::from_bits(simd, (1 << cols) - 1);
        let (mut room, mut skyline) = (U8s::zero(simd), Self([0; _]));
        for row in 0..rows {
            is_open &= U8s::load(simd, &cells[row * cols..row * cols + 16]).zeros();
            room -= is_open;
        }
        room.store(&mut skyline.0);
        skyline
    }

    /// One bit for each action whose piece comes to rest wholly on the board.
    #[inline(always)]
    pub(super) fn legal_actions<S: Simd>(&self, simd: S, piece: Piece, cols: usize) -> u64 {
        let (room, mut fits) = (U8s::repeat(simd, self.0.as_chunks().0[0]), 0);
        for start in (0..64).step_by(S::BYTES) {
            let mut lacking = U8s::zero(simd);
            for (col, needs) in (0..4).zip(&NEEDS[piece as usize]) {
                let needs = U8s::load(simd, &needs.as_flattened()[start..]);
                lacking |= needs.saturating_sub(room.moved_in_blocks(-col));
            }
            fits |= lacking.zeros().high_bits() << start;
        }
        let turn = |turns: usize| u64::from((fits >> (16 * turns)) as u16) << (turns * cols);
        turn(0) | turn(1) | turn(2) | turn(3)
    }

    /// One of the bits of [`Self::legal_actions`], for an action in range.
    #[inline(always)]
    pub(super) fn has_room(&self, piece: Piece, action: usize, cols: usize) -> bool {
        const SIGNS: u32 = 0x8080_8080;
        let (turns, left) = turns_and_column(action, cols);
        let room = u32::from_le_bytes(self.0[left..][..4].as_chunks().0[0]);
        let spare = (room | SIGNS) - u32::from_le_bytes(Profile::of(piece, turns).depths);
        (turns < DISTINCT_TURNS[piece as usize]) & (spare & SIGNS == SIGNS)
    }

    /// Drops a piece that has room, and gives its top row.
    #[inline(always)]
    pub(super) fn land(&mut self, piece: &Profile, col: usize) -> usize {
        let word = u32::from_le_bytes;
        let under = self.0[col % 16..]
            .first_chunk_mut()
            .expect("three are spare");
        let (room, covers) = (word(*under), word(piece.covers));
        let [a, b, c, d] = ((room - word(piece.depths)) | !covers).to_le_bytes();
        let top = a.min(b).min(c.min(d));
        *under = ((word([top; 4]) + word(piece.tops)) & covers | room & !covers).to_le_bytes();
        top.into()
    }
}
