//! The locked cells and the line clear, which every preset shares.

use super::piece::{Piece, Placed, ascending};
use super::shown::FALLING_CELL;
use super::{GARBAGE, row_vectors};
use crate::base::bits::ones;
use crate::base::board::check_cells;
use crate::base::error::bail;
use crate::base::vector::{Kernel, dispatch_narrow};
use crate::base::{Board, LastStep, Result};

/// Empty masks above row 0, so that a piece may stand out of the board.
pub(super) const SKY: usize = 4;
/// Room for the sky, the tallest board and a floor four rows thick.
pub(super) const MASKS: usize = 48;

/// A board of up to `ROWS × COLS` cells, with a mask of each row for collisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub(crate) struct Matrix<const ROWS: usize, const COLS: usize> {
    rows: u8,
    cols: u8,
    masks: [[u8; 2]; MASKS],
    /// Row after row with no padding, as in an observation, and then zeros.
    cells: [[u8; COLS]; ROWS],
    kernel: Kernel,
}

impl<const ROWS: usize, const COLS: usize> Matrix<ROWS, COLS> {
    /// Only a matrix of the widest lines holds boards of several sizes.
    const HAS_ONE_SIZE: bool = COLS < 16;

    #[inline]
    pub(super) fn empty(rows: u8, cols: u8) -> Self {
        Self::empty_with(Kernel::chosen(), (rows, cols))
    }

    #[inline(always)]
    fn empty_with(kernel: Kernel, (rows, cols): (u8, u8)) -> Self {
        let floor = SKY as u8 + rows;
        Self {
            rows,
            cols,
            masks: std::array::from_fn(|index| [u8::from(index as u8 >= floor) * !0; 2]),
            cells: [[0; COLS]; ROWS],
            kernel,
        }
    }

    /// The matrix of a board that fits, with no check of its cells. More may follow them.
    #[inline]
    pub(crate) fn from_cells(kernel: Kernel, size: (u8, u8), cells: &[u8]) -> Self {
        let mut matrix = Self::empty_with(kernel, size);
        matrix.copy(cells);
        matrix
    }

    pub(super) fn from_board(board: &Board) -> Result<Self> {
        let mut matrix = Self::empty(board.rows() as u8, board.cols() as u8);
        matrix.read(board.cells()).map(|()| matrix)
    }

    /// Takes the cells of a board of its size. It refuses a value that no locked cell has, and a full row.
    #[inline(always)]
    pub(super) fn read(&mut self, cells: &[u8]) -> Result<()> {
        if self.copy(cells) {
            Ok(())
        } else {
            self.explain()
        }
    }

    /// Gives whether a game can have these cells.
    #[inline(always)]
    fn copy(&mut self, cells: &[u8]) -> bool {
        let size = (self.rows().min(ROWS), self.cols());
        let (lines, masks) = (&mut self.cells, &mut self.masks);
        dispatch_narrow!(self.kernel, |simd| {
            if const { COLS == 10 } {
                row_vectors::read_tens(simd, cells, lines, masks)
            } else {
                let length = size.0 * size.1;
                lines.as_flattened_mut()[..length].copy_from_slice(&cells[..length]);
                row_vectors::read_masks(simd, cells, size, masks)
            }
        })
    }

    #[cold]
    fn explain(&self) -> Result<()> {
        let cells = self.cells.as_flattened();
        check_cells(cells, self.cols(), GARBAGE, "locked cells")?;
        if let Some(index) = cells.iter().position(|&cell| cell == FALLING_CELL) {
            let (row, col) = (index / self.cols(), index % self.cols());
            bail!(
                Board,
                "the board holds {FALLING_CELL} at row {row}, column {col}, which marks a falling \
                 piece: locked cells are 1 to 7, or {GARBAGE} for garbage"
            );
        }
        match (0..self.rows()).find(|&row| self.mask(row) == self.full_mask()) {
            Some(row) => bail!(Board, "the board's row {row} is full"),
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> usize {
        if Self::HAS_ONE_SIZE {
            ROWS
        } else {
            self.rows.into()
        }
    }

    #[inline(always)]
    pub(super) fn cols(&self) -> usize {
        if Self::HAS_ONE_SIZE {
            COLS
        } else {
            self.cols.into()
        }
    }

    /// The kernel that was chosen when it was made.
    #[inline(always)]
    pub(super) fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Bit `c` for each filled column `c` of a row.
    #[inline(always)]
    pub(super) fn mask(&self, row: usize) -> u16 {
        u16::from_le_bytes(self.masks[SKY + row])
    }

    /// The cells, and then enough zeros to read any row as `COLS` of them.
    #[inline(always)]
    pub(super) fn padded_cells(&self) -> &[u8] {
        self.cells.as_flattened()
    }

    /// The masks of four rows from `top` down.
    #[inline(always)]
    pub(super) fn window(&self, top: i32) -> u64 {
        let index = ((top + SKY as i32) as usize).min(MASKS - 4);
        u64::from_le_bytes(
            *self.masks.as_flattened()[2 * index..]
                .first_chunk()
                .expect("four masks are left"),
        )
    }

    /// The masks of eight rows from `top` down, as little-endian bytes.
    #[inline(always)]
    pub(super) fn eight_masks(&self, top: i32) -> [u8; 16] {
        let masks = self.masks.as_flattened()[2 * (top + SKY as i32) as usize..].first_chunk();
        *masks.expect("the rows are between the sky and the floor")
    }

    /// Whether the piece is between the walls, above the floor and on no locked cell.
    #[inline(always)]
    pub(super) fn fits(&self, piece: Placed) -> bool {
        let inside = (piece.left() >= 0) & (piece.right() < self.cols() as i32);
        inside
            & (self.window(piece.top()) & piece.shape.mask.wrapping_shl(piece.left() as u32) == 0)
    }

    /// Where a piece that fits comes to rest.
    #[inline(always)]
    pub(super) fn landing(&self, mut piece: Placed) -> Placed {
        let mask = piece.shape.mask << piece.left();
        let (masks, below) = (&self.masks, piece.top() + 1);
        piece.row += dispatch_narrow!(self.kernel, |simd| {
            let blocked = row_vectors::collisions::<_, ROWS>(simd, masks, mask);
            (blocked >> (below + SKY as i32)).trailing_zeros() as i32
        }, else {
            (below..).take_while(|&top| self.window(top) & mask == 0).count() as i32
        });
        piece
    }

    /// Locks a piece that fits, and clears the full rows. Returns one bit for each of those.
    #[inline(always)]
    pub(super) fn lock(&mut self, piece: Piece, at: Placed) -> u64 {
        let cols = self.cols() as i32;
        for (row, col) in at.cells() {
            if let Some(cell) = self
                .cells
                .as_flattened_mut()
                .get_mut((row * cols + col) as usize)
            {
                *cell = piece.cell();
            }
        }
        let fills_a_row = self.fills_a_row(at);
        let window = self.window(at.top()) | at.shape.mask << at.left();
        let index = (at.top() + SKY as i32) as usize;
        self.masks.as_flattened_mut()[2 * index..][..8].copy_from_slice(&window.to_le_bytes());
        // Cells above row 0 are dropped.
        if at.top() < 0 {
            self.masks[..SKY].fill([0; 2]);
        }

        if fills_a_row {
            self.clear_full_rows()
        } else {
            0
        }
    }

    /// Pushes `count` rows of garbage under the stack. Tells whether a cell was lost at the top.
    pub(super) fn raise(&mut self, count: usize, hole: usize) -> bool {
        let (rows, cols, overflows) = (self.rows(), self.cols(), self.stack_top() < count);
        let cells = &mut self.cells.as_flattened_mut()[..rows * cols];
        cells.copy_within(count * cols.., 0);
        for line in cells[(rows - count) * cols..].chunks_exact_mut(cols) {
            line.fill(GARBAGE);
            line[hole] = 0;
        }
        let mask = self.full_mask() ^ 1 << hole;
        let masks = &mut self.masks[SKY..][..rows];
        masks.copy_within(count.., 0);
        masks[rows - count..].fill(mask.to_le_bytes());
        overflows
    }

    /// Whether locking a piece here would fill a row.
    #[inline(always)]
    pub(super) fn fills_a_row(&self, at: Placed) -> bool {
        const ONES: u64 = 0x0001_0001_0001_0001;
        let cells = at.shape.mask << at.left();
        let missing = (self.window(at.top()) | cells) ^ (u64::from(self.full_mask()) * ONES);
        // The top bit of each row that is not all 0. Rows that the piece misses may be the floor.
        let any = |rows: u64| (((rows & (0x7fff * ONES)) + 0x7fff * ONES) | rows) & (0x8000 * ONES);
        any(cells) & !any(missing) != 0
    }

    /// The highest row with a filled cell, or else the floor's.
    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        let mut top = 0;
        while self.window(top) == 0 {
            top += 4;
        }
        top as usize + self.window(top).trailing_zeros() as usize / 16
    }

    /// The first `N` columns, with bit 0 at the floor.
    #[inline(always)]
    pub(super) fn columns<const N: usize>(&self) -> [u64; N] {
        let mut columns = [0; N];
        for row in self.stack_top()..self.rows() {
            let (mask, bit) = (u64::from(self.mask(row)), self.rows() - 1 - row);
            for (col, column) in columns.iter_mut().enumerate() {
                *column |= (mask >> col & 1) << bit;
            }
        }
        columns
    }

    /// The columns of a board of under 32 rows, with bit 0 for row 0, and with the floor filled.
    #[inline]
    pub(super) fn columns_from_top(&self) -> [u32; COLS] {
        dispatch_narrow!(self.kernel.settled(), |simd| row_vectors::columns(
            simd,
            &self.masks
        ))
    }

    #[inline(always)]
    fn full_mask(&self) -> u16 {
        u16::MAX >> (16 - self.cols())
    }

    /// Removes the full rows, and returns one bit for each.
    #[inline]
    pub(crate) fn clear_full_rows(&mut self) -> u64 {
        dispatch_narrow!(self.kernel, |simd| {
            let (full, rows) = (self.full_mask(), self.rows());
            let cleared = row_vectors::full_rows::<_, ROWS>(simd, &self.masks, full, rows);
            for row in ones(cleared) {
                let masks = self.masks[SKY..].first_chunk_mut::<ROWS>();
                row_vectors::remove_row(simd, masks.expect("each row has one"), row);
                match const { Self::HAS_ONE_SIZE } {
                    true => row_vectors::remove_row(simd, &mut self.cells, row),
                    false => self.remove_cells(row),
                }
            }
            cleared
        }, else self.clear_row_by_row())
    }

    fn clear_row_by_row(&mut self) -> u64 {
        let mut cleared = 0;
        for row in 0..self.rows() {
            if self.mask(row) == self.full_mask() {
                cleared |= 1 << row;
                self.masks.copy_within(..SKY + row, 1);
                self.remove_cells(row);
            }
        }
        cleared
    }

    #[inline(always)]
    fn remove_cells(&mut self, row: usize) {
        let (cols, cells) = (self.cols(), self.cells.as_flattened_mut());
        cells.copy_within(..row * cols, cols);
        cells[..cols].fill(0);
    }

    #[inline(always)]
    pub(crate) fn write(&self, cells: &mut [u8]) {
        cells.copy_from_slice(&self.padded_cells()[..self.rows() * self.cols()]);
    }

    /// The indices of a piece's cells, but for those above the board.
    #[inline(always)]
    pub(super) fn indices(&self, piece: Placed) -> impl Iterator<Item = usize> + use<ROWS, COLS> {
        let cols = self.cols() as i32;
        piece
            .cells()
            .into_iter()
            .filter_map(move |(row, col)| usize::try_from(row * cols + col).ok())
    }

    /// Fills in what locking a piece here does.
    pub(super) fn describe_lock(mut self, piece: Piece, at: Placed, step: &mut LastStep) {
        let index = |(row, col)| usize::try_from(row * self.cols() as i32 + col).ok();
        step.locked
            .extend(ascending(at.cells()).into_iter().filter_map(index));
        let (cleared, cols) = (self.lock(piece, at), self.cols());
        step.cleared_rows
            .extend((0..self.rows()).filter(|row| cleared >> row & 1 != 0));
        step.cleared_cells.extend(
            step.cleared_rows
                .iter()
                .flat_map(|row| row * cols..(row + 1) * cols),
        );
    }
}
