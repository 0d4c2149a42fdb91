use std::ops::{Index, IndexMut};

/// A board of up to `CAPACITY` cells, indexed by `(row, col)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<const CAPACITY: usize> {
    rows: usize,
    cols: usize,
    cells: [u8; CAPACITY],
}

impl<const CAPACITY: usize> Grid<CAPACITY> {
    /// A board with no tiles.
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            cells: [0; CAPACITY],
        }
    }

    /// A board with these cells, in index order.
    pub fn from_cells(rows: usize, cols: usize, cells: &[u8]) -> Self {
        let mut grid = Self::empty(rows, cols);
        grid.cells_mut().copy_from_slice(cells);
        grid
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cells in index order.
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.rows * self.cols]
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells[..self.rows * self.cols]
    }

    pub(crate) fn row_and_col(&self, index: usize) -> (usize, usize) {
        (index / self.cols, index % self.cols)
    }
}

impl<const CAPACITY: usize> Index<(usize, usize)> for Grid<CAPACITY> {
    type Output = u8;

    fn index(&self, (row, col): (usize, usize)) -> &u8 {
        &self.cells[row * self.cols + col]
    }
}

impl<const CAPACITY: usize> IndexMut<(usize, usize)> for Grid<CAPACITY> {
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut u8 {
        &mut self.cells[row * self.cols + col]
    }
}
