//! The locked cells of a batch's slot, two to a byte.

use crate::base::vector::{Kernel, Simd, U8s, U16s};
use crate::games::tetris::guideline::field::{
    COLS, Field, GuidelineMatrix, ROWS, Room, Surroundings,
};
use crate::games::tetris::piece::{Piece, Placed};

const WIDTH: usize = COLS as usize;
pub(super) const CELLS: usize = ROWS as usize * WIDTH;
/// Half of the cells, rounded up to whole blocks.
const BYTES: usize = (CELLS / 2).next_multiple_of(16);
/// How far outside the board a kick can try to put a box.
const BORDER: usize = 4;
const EMPTY_ROW: u16 = ((1 << COLS) - 1) << BORDER;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Packed {
    /// Cell `i` in the low half of byte `i`, and cell `BYTES + i` in its high half.
    cells: [u8; BYTES],
    /// Bit `BORDER + col` of entry `BORDER + row` for each empty cell, so that all around is 0.
    open: [u16; ROWS as usize + 2 * BORDER],
}

impl Packed {
    pub(super) fn new(matrix: &GuidelineMatrix) -> Self {
        let mut packed = Self {
            cells: [0; _],
            open: [0; _],
        };
        for row in 0..ROWS.into() {
            packed.open[BORDER + row] = EMPTY_ROW ^ (matrix.mask(row) << BORDER);
        }
        let mut cells = [0; 2 * BYTES];
        matrix.write(&mut cells[..CELLS]);
        packed.pack(&cells);
        packed
    }

    pub(super) fn matrix(&self, kernel: Kernel) -> GuidelineMatrix {
        GuidelineMatrix::from_cells(kernel, (ROWS, COLS), &self.unpacked())
    }

    fn pack(&mut self, cells: &[u8; 2 * BYTES]) {
        for (index, byte) in self.cells.iter_mut().enumerate() {
            *byte = cells[index] | cells[BYTES + index] << 4;
        }
    }

    fn unpacked(&self) -> [u8; 2 * BYTES] {
        let mut cells = [0; 2 * BYTES];
        for (index, byte) in self.cells.iter().enumerate() {
            (cells[index], cells[BYTES + index]) = (byte & 15, byte >> 4);
        }
        cells
    }

    #[inline(always)]
    pub(super) fn write<S: Simd>(&self, simd: S, cells: &mut [u8; CELLS]) {
        const SHARED: usize = CELLS - BYTES;
        for vector in 0..SHARED / S::BYTES {
            let start = vector * S::BYTES;
            (U8s::load(simd, &self.cells[start..]) & 15).store(&mut cells[start..]);
        }
        // These bytes have no second cell.
        cells[SHARED..BYTES].copy_from_slice(&self.cells[SHARED..]);
        for vector in 0..SHARED / S::BYTES {
            let start = vector * S::BYTES;
            let pairs: U16s<S> = U8s::load(simd, &self.cells[start..]).cast();
            ((pairs >> 4).cast::<u8>() & 15).store(&mut cells[BYTES + start..]);
        }
    }

    /// The four rows from `top` down, laid out as a shape's mask is.
    #[inline(always)]
    fn window(&self, top: i32) -> u64 {
        let rows = self.open[(top + BORDER as i32) as usize..].first_chunk::<4>();
        bytemuck::cast(*rows.expect("the piece is within the border"))
    }

    #[inline(never)]
    fn clear_full_rows(&mut self, top: usize) -> u8 {
        let (mut cells, mut count) = (self.unpacked(), 0);
        for row in top..(top + 4).min(ROWS.into()) {
            if self.open[BORDER + row] == 0 {
                self.open.copy_within(BORDER..BORDER + row, BORDER + 1);
                self.open[BORDER] = EMPTY_ROW;
                cells.copy_within(..row * WIDTH, WIDTH);
                cells[..WIDTH].fill(0);
                count += 1;
            }
        }
        self.pack(&cells);
        count
    }
}

/// A piece's cells in the window at its top.
#[inline(always)]
fn mask(at: Placed) -> u64 {
    at.shape.mask << (at.left() + BORDER as i32)
}

impl Surroundings for Packed {
    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, row: i8, col: i8) -> U16s<S> {
        let skipped = |place: i8| usize::from((place + BORDER as i8 - 2) as u8);
        let rows = self.open[skipped(row)..].first_chunk::<8>();
        let rows = bytemuck::cast(*rows.expect("the box is on the board"));
        U16s::repeat(simd, rows) >> skipped(col) as u32
    }
}

impl Room for Packed {
    #[inline(always)]
    fn has_room(&self, at: Placed) -> bool {
        mask(at) & !self.window(at.top()) == 0
    }
}

impl Field for Packed {
    #[inline(always)]
    fn depth_below(&self, at: Placed) -> i8 {
        let is_open = |&top: &i32| mask(at) & !self.window(top) == 0;
        (at.top() + 1..).take_while(is_open).count() as i8
    }

    #[inline(always)]
    fn blocks(&self, row: i8, col: i8) -> bool {
        self.open[(row + BORDER as i8) as usize] >> (col + BORDER as i8) & 1 == 0
    }

    #[inline]
    fn cell(&self, row: usize, col: usize) -> u8 {
        let index = row * WIDTH + col;
        self.cells[index % BYTES] >> (4 * (index / BYTES)) & 15
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece, at: Placed) -> u8 {
        let mut fills_a_row = false;
        for (row, col) in at.cells() {
            let (row, col) = (row as usize, col as usize);
            let index = row * WIDTH + col;
            let half = usize::from(index >= BYTES);
            self.cells[index - half * BYTES] |= piece.cell() << (4 * half);
            self.open[BORDER + row] ^= 1 << (BORDER + col);
            fills_a_row |= self.open[BORDER + row] == 0;
        }
        if fills_a_row {
            self.clear_full_rows(at.top() as usize)
        } else {
            0
        }
    }

    fn is_clear(&self) -> bool {
        self.cells == [0; BYTES]
    }
}
