//! Boards as people and other programs write them.
//!
//! The layout is settled first, into [`Table`]s, and then what their cells mean. A game supplies its
//! [`Notation`].

mod frame;
mod headings;
mod layout;
mod lines;
mod lists;
mod meaning;
mod table;

pub use self::meaning::{Cells, Reading};
pub(crate) use self::table::{Mark, Place, Row, Table};
use crate::base::board_text::checked_text;
use crate::base::error::bail;
use crate::base::{Board, Result};

/// What is particular to one game's boards.
pub(crate) struct Notation {
    /// What a cell may be, for errors.
    pub(crate) expected: &'static str,
    /// Whether a character other than a digit or `.` is a cell.
    pub(crate) is_symbol: fn(char) -> bool,
    /// The first number that, counting from 0, is no cell.
    pub(crate) numbers: usize,
    /// What numbers can mean. The first is that of the option `board`.
    pub(crate) meanings: &'static [Cells],
    /// The cells, row after row, under one of those meanings if there are any.
    pub(crate) decode: fn(&Table, Option<Cells>) -> Result<Vec<u8>>,
    /// Whether a table that both meanings fit may be meant in the second.
    pub(crate) is_doubtful: fn(&Table) -> bool,
    /// The board of a word in another program's code, if it is such a word.
    pub(crate) code: fn(&str, Place) -> Option<Result<Table>>,
    /// The same for another program's JSON.
    pub(crate) state: fn(&serde_json::Value) -> Option<Result<Table>>,
    /// What the numbers in the game's picture mean.
    pub(crate) picture: Option<Cells>,
    /// Whether one long row can be a whole board.
    pub(crate) may_be_flat: bool,
    /// Whether the lowest rows can stand for the board.
    pub(crate) has_floor: bool,
}

/// Reads the boards of one game with its options.
pub(crate) struct Reader<'a> {
    pub(crate) notation: &'a Notation,
    /// The game's name, which is a likely title.
    pub(crate) name: &'a str,
    /// The least width of a cell in the game's picture.
    pub(crate) cell_width: usize,
    /// The rows and columns of a dealt board.
    pub(crate) size: (usize, usize),
    /// Whether the options give the rows.
    pub(crate) has_rows: bool,
    /// The board of the game that starts from this one, or its refusal.
    pub(crate) start: &'a dyn Fn(Board) -> Result<Board>,
}

/// How many boards a text is to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    One,
    Any,
}

impl Reader<'_> {
    pub(crate) fn board(&self, text: &str, cells: Option<Cells>) -> Result<Reading> {
        let table = only(self.tables(checked_text(text)?, Count::One)?)?;
        Ok(self.settle(&[table], cells)?.swap_remove(0))
    }

    pub(crate) fn boards(&self, text: &str, cells: Option<Cells>) -> Result<Vec<Reading>> {
        self.settle(&self.tables(checked_text(text)?, Count::Any)?, cells)
    }

    /// At least one.
    fn tables(&self, text: &str, count: Count) -> Result<Vec<Table>> {
        let tables = match self.listed(text, count) {
            Some(tables) => tables?,
            None => self.laid_out(text, count)?,
        };
        let unfolded = tables.into_iter().flat_map(|table| self.unfolded(table));
        Ok(unfolded.collect())
    }

    /// Makes a board of each row, if they are flat lists.
    fn unfolded(&self, table: Table) -> Vec<Table> {
        let (length, (rows, cols)) = (table.cols(), self.size);
        let side = length.isqrt();
        let width = match length {
            _ if !self.notation.may_be_flat => return vec![table],
            _ if length == rows * cols => cols,
            16.. if length == side * side => side,
            _ => return vec![table],
        };
        let board = |row: &Row| {
            let rows = row.marks.chunks(width).map(|marks| Row {
                place: row.place,
                marks: marks.to_vec(),
            });
            Table::new(rows.collect())
        };
        table.rows.iter().map(board).collect()
    }

    /// Whether a board of this size is likelier than one with a row or a column more or less.
    fn is_usual(&self, rows: usize, cols: usize) -> bool {
        (rows, cols) == self.size || rows == cols && !self.has_rows && !self.notation.has_floor
    }
}

fn only(mut tables: Vec<Table>) -> Result<Table> {
    if let Some(second) = tables.get(1) {
        let place = second.place();
        bail!(
            Board,
            "{place}: expected one board, but another starts here"
        );
    }
    Ok(tables.swap_remove(0))
}
