//! A board as plain bytes.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::base::error::{bail, ensure};
use crate::base::{Error, Result};

/// `rows × cols` bytes, row 0 on top, with 0 for an empty cell.
///
/// ```
/// use gridrules::Board;
///
/// let board = Board::from_rows([[0, 1, 2], [3, 4, 5]])?;
/// assert_eq!((board.rows(), board.cols()), (2, 3));
/// assert_eq!(board, Board::new(2, 3, &[0, 1, 2, 3, 4, 5])?);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<i64>>", into = "Vec<Vec<u8>>")]
pub struct Board {
    cols: usize,
    cells: Vec<u8>,
}

impl Board {
    /// No board has more rows or columns than this. Each game has its own, lower limits.
    pub const MAX_SIDE: usize = 64;

    /// A board from its cells, row after row.
    pub fn new(rows: usize, cols: usize, cells: &[u8]) -> Result<Self> {
        check_side("rows", rows)?;
        check_side("columns", cols)?;
        let (wanted, given) = (rows * cols, cells.len());
        ensure!(
            given == wanted,
            Board,
            "a {rows} x {cols} board has {wanted} cells, not {given}"
        );
        Ok(Self {
            cols,
            cells: cells.to_vec(),
        })
    }

    /// A board from rows of any integer type.
    pub fn from_rows<T>(rows: impl IntoIterator<Item: AsRef<[T]>>) -> Result<Self>
    where
        T: Copy + Display + TryInto<u8>,
    {
        let (max, mut cols, mut cells) = (Self::MAX_SIDE, 0, Vec::new());
        for (number, row) in rows.into_iter().enumerate() {
            ensure!(number < max, Board, "a board has at most {max} rows");
            let row = row.as_ref();
            let length = row.len();
            if number == 0 {
                cols = length;
                check_side("columns", cols)?;
            }
            ensure!(
                length == cols,
                Board,
                "the board's row {number} has {length} cells, but row 0 has {cols}"
            );
            for (col, &value) in row.iter().enumerate() {
                let Ok(cell) = value.try_into() else {
                    bail!(
                        Board,
                        "the board holds {value} at row {number}, column {col}, which is no cell's value"
                    );
                };
                cells.push(cell);
            }
        }
        check_side("rows", cells.len() / cols.max(1))?;
        Ok(Self { cols, cells })
    }

    pub(crate) fn written(rows: usize, cols: usize, write: impl FnOnce(&mut [u8])) -> Self {
        let mut cells = vec![0; rows * cols];
        write(&mut cells);
        Self { cols, cells }
    }

    /// This board under enough empty rows to make so many, which is at least its own number.
    pub(crate) fn padded(&self, rows: usize) -> Self {
        let first = rows * self.cols - self.cells.len();
        Self::written(rows, self.cols, |cells| {
            cells[first..].copy_from_slice(&self.cells)
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cells.len() / self.cols
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cells, at index `row * cols + col`.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The rows, from the top.
    pub fn iter_rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.cells.chunks_exact(self.cols)
    }

    /// Refuses a cell above `max`. `what` names the values, in the plural.
    pub fn check_cells(&self, max: u8, what: &str) -> Result<()> {
        check_cells(&self.cells, self.cols, max, what)
    }
}

/// [`Board::check_cells`] for plain cells.
#[inline(always)]
pub(crate) fn check_cells(cells: &[u8], cols: usize, max: u8, what: &str) -> Result<()> {
    if highest(cells) <= max {
        return Ok(());
    }
    let index = cells.iter().take_while(|&&cell| cell <= max).count();
    let (value, row, col) = (cells[index], index / cols, index % cols);
    bail!(
        Board,
        "the board holds {value} at row {row}, column {col}, but {what} go up to {max}"
    )
}

/// Unlike `Iterator::max`, this is vectorised.
#[inline(always)]
pub(crate) fn highest(cells: &[u8]) -> u8 {
    cells.iter().fold(0, |highest, &cell| cell.max(highest))
}

fn check_side(what: &str, length: usize) -> Result<()> {
    let max = Board::MAX_SIDE;
    ensure!(
        (1..=max).contains(&length),
        Board,
        "a board has 1 to {max} {what}, not {length}"
    );
    Ok(())
}

impl TryFrom<Vec<Vec<i64>>> for Board {
    type Error = Error;

    fn try_from(rows: Vec<Vec<i64>>) -> Result<Self> {
        Self::from_rows(rows)
    }
}

impl From<Board> for Vec<Vec<u8>> {
    fn from(board: Board) -> Self {
        board.iter_rows().map(<[u8]>::to_vec).collect()
    }
}
