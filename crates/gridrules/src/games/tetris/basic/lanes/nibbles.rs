//! A board's cells in two cache lines.

use std::hint::select_unpredictable;

use crate::base::vector::{Simd, U8s};
use crate::games::tetris::basic::rules::{CELLS, COLS, ROWS};
use crate::games::tetris::row_vectors;

const BYTES: usize = 128;
/// The cells before this one fill whole vectors at every level.
const TAIL: usize = CELLS - 8;

/// Cell `i` is the low half of byte `i`, or the high half of byte `i - 128`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Nibbles([u8; BYTES]);

impl Nibbles {
    #[inline(always)]
    pub(super) fn new(cells: &[u8]) -> Self {
        let (low, high) = cells[..CELLS]
            .split_first_chunk()
            .expect("there are more cells");
        let mut bytes = *low;
        for (byte, cell) in bytes.iter_mut().zip(high) {
            *byte |= cell << 4;
        }
        Self(bytes)
    }

    /// Fills an empty cell. An index past the board's is never shown.
    #[inline(always)]
    pub(super) fn fill(&mut self, index: u8, cell: u8) {
        let index = usize::from(index);
        self.0[index % BYTES] |= select_unpredictable(index < BYTES, cell, cell << 4);
    }

    /// Moves the rows above `row` down onto it, and empties the top one.
    #[inline(always)]
    pub(super) fn remove_row<S: Simd>(&mut self, simd: S, row: u32) {
        let mut rows = self.rows(simd);
        row_vectors::remove_row(simd, &mut rows, row as usize);
        *self = Self::new(rows.as_flattened());
    }

    #[inline(always)]
    pub(super) fn rows<S: Simd>(&self, simd: S) -> [[u8; COLS as usize]; ROWS as usize] {
        let mut rows = [[0; COLS as usize]; ROWS as usize];
        self.widen(simd, rows.as_flattened_mut());
        rows
    }

    #[inline(always)]
    pub(super) fn widen<S: Simd>(&self, simd: S, cells: &mut [u8]) {
        let cells = &mut cells[..CELLS];
        for at in (0..BYTES).step_by(S::BYTES) {
            (U8s::load(simd, &self.0[at..]) & 15).store(&mut cells[at..]);
        }
        for at in (BYTES..TAIL).step_by(S::BYTES) {
            let pairs = U8s::load(simd, &self.0[at - BYTES..]).cast::<u16>();
            ((pairs >> 4).cast::<u8>() & 15).store(&mut cells[at..]);
        }
        let last = self.0[TAIL - BYTES..]
            .first_chunk()
            .expect("eight are left");
        let last = u64::from_le_bytes(*last) >> 4 & 0x0f0f_0f0f_0f0f_0f0f;
        cells[TAIL..].copy_from_slice(&last.to_le_bytes());
    }
}
