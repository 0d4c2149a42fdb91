//! Positions as people and other programs write them.
//!
//! The layout is settled first, into [`Table`]s, and then what their cells mean. A game supplies its
//! [`Notation`]. Nothing is guessed with a warning: a text has one likely reading, or is refused.

mod blocks;
mod edges;
pub(crate) mod labelled;
mod lines;
mod meaning;
mod printed;
mod table;

use std::cmp::Reverse;
use std::str::FromStr;

pub use self::meaning::Cells;
pub(crate) use self::meaning::undecided;
pub(crate) use self::printed::notes;
pub(crate) use self::table::{Mark, Note, Origin, Place, Row, Table};
use crate::base::error::{bail, ensure};
use crate::base::{Board, Error, ErrorKind, Result};

pub(crate) const MAX_BYTES: usize = 1 << 20;
const SECOND: &str = "expected one board, but another starts here: remove it, or what parts them";

/// A table in another program's code and the number of lines that it takes, if there is one.
pub(crate) type Coded = Option<Result<(Table, usize)>>;
/// Whether the game accepts the tables under a meaning.
pub(crate) type Fits<'a> = &'a dyn Fn(Cells) -> bool;

/// What is particular to one game's positions.
pub(crate) struct Notation {
    /// What a cell may be, for errors.
    pub(crate) expected: &'static str,
    /// Whether a character is a cell, beside numbers and the signs for an empty one.
    pub(crate) is_symbol: fn(char) -> bool,
    /// Whether the lowest rows can stand for the board.
    pub(crate) has_floor: bool,
    /// The width of the board that one row of this length is, given the usual width.
    pub(crate) fold: fn(usize, usize) -> Option<usize>,
    /// Reads a code that starts in the first line of a text, at the page that was asked for.
    pub(crate) code: fn(&str, Place, Option<usize>) -> Coded,
    /// The table in another program's JSON, if it is such a value.
    pub(crate) state: fn(&serde_json::Value) -> Option<Result<Table>>,
    /// Moves all that is not the board, such as a falling piece, into the table's options.
    pub(crate) extract: fn(&mut Table) -> Result<()>,
    /// What numbers can mean.
    pub(crate) meanings: &'static [Cells],
    /// The one of those that is likely.
    pub(crate) likely: fn(&[&Table], Fits) -> Result<Cells>,
    /// The cells, row after row.
    pub(crate) decode: fn(&Table, Cells) -> Result<Vec<u8>>,
}

impl Notation {
    /// Rows of the numbers that a [`Board`] holds.
    pub(crate) const PLAIN: Self = Self {
        expected: "a whole number from 0 to 255",
        is_symbol: |_| false,
        has_floor: false,
        fold: |_, _| None,
        code: |_, _, _| None,
        state: |_| None,
        extract: |_| Ok(()),
        meanings: &[],
        likely: |_, _| Ok(Cells::FromOne),
        decode: |table, _| {
            table.decode(Self::PLAIN.expected, |mark| match mark {
                Mark::Number(cell) => cell.try_into().ok(),
                _ => Some(0),
            })
        },
    };
}

/// Reads the positions of one game with its options.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) notation: &'a Notation,
    /// The game's name, which is a likely title.
    pub(crate) name: &'a str,
    /// The least width of a cell in the game's picture.
    pub(crate) cell_width: usize,
    /// The rows and columns of a dealt board, or zeros where there is no game.
    pub(crate) size: (usize, usize),
    /// Whether the options give the rows.
    pub(crate) has_rows: bool,
    /// Whether the text may hold several boards.
    pub(crate) takes_several: bool,
    /// The page of a fumen, from 1.
    pub(crate) page: Option<usize>,
    /// The board of the game that starts from this one, or its refusal.
    pub(crate) start: &'a dyn Fn(Board) -> Result<Board>,
}

impl Reader<'_> {
    /// At least one, and only one unless the reader takes several.
    pub(crate) fn tables(&self, text: &str) -> Result<Vec<Table>> {
        ensure!(text.len() <= MAX_BYTES, Board, "a text has at most 1 MiB");
        ensure!(self.page != Some(0), Spec, "pages count from 1, not 0");
        let found = self.find(text.trim_start_matches('\u{feff}'))?.into_iter();
        let mut tables = Vec::from_iter(found.flat_map(|table| self.unfolded(table)));
        let first = tables.first().ok_or_else(|| self.refusal(text))?;
        if let Some(second) = tables.get(1).filter(|_| !self.takes_several) {
            return Err(second.place().error(SECOND));
        }
        let ((rows, cols), height) = (self.size, first.rows.len());
        let is_typed = first.origin == Origin::Anyone && matches!(first.place(), Place::Line(_));
        let is_multiple = first.cols() == cols && height > rows && height % rows == 0;
        match self.page {
            _ if tables.len() > 1 => {}
            Some(page @ 2..) if !first.is_page => bail!(Board, "there is no page {page}"),
            _ if is_typed && is_multiple && !self.notation.has_floor => {
                let choice = format!("part them by blank lines, or give rows={height}");
                bail!(Board, "these may be boards of {rows} rows: {choice}");
            }
            _ => {}
        }
        tables.iter_mut().try_for_each(self.notation.extract)?;
        Ok(tables)
    }

    /// Why a text has no table: a sign that is no cell, in the line that has the most cells.
    fn refusal(&self, text: &str) -> Error {
        let slip = |(line, number)| {
            let cells = match self.is_drawn(line) {
                true => lines::characters(line),
                false => self.cells(line, true).1,
            };
            let error = Row::read(Place::Line(number), &cells, self.notation).err()?;
            let known = self.known(&cells);
            (2 * known >= cells.len() && self.label(line).is_none()).then_some((known, error))
        };
        let slips = text.lines().zip(1..).filter_map(slip);
        let none = Error::new(ErrorKind::Board, "the text has no row of a board");
        (slips.min_by_key(|&(known, _)| Reverse(known))).map_or(none, |(_, error)| error)
    }

    /// The width of the board that a row of this length is, if it is a whole one.
    fn folded_width(&self, length: usize) -> Option<usize> {
        let (rows, cols) = self.size;
        let usual = (rows > 1 && length == rows * cols).then_some(cols);
        usual.or((self.notation.fold)(length, cols))
    }

    /// Makes a board of each row, if they are flat lists.
    fn unfolded(&self, mut table: Table) -> Vec<Table> {
        let width = self.folded_width(table.cols());
        let Some(width) = width.filter(|_| table.origin != Origin::Picture) else {
            return vec![table];
        };
        if self.notation.has_floor && !self.is_usual(table.cols() / width, width) {
            table.origin = Origin::Stack;
        }
        let rows = std::mem::take(&mut table.rows);
        let board = |row: Row| Table {
            rows: Table::folded(&row.marks, width, row.place).rows,
            ..table.clone()
        };
        rows.into_iter().map(board).collect()
    }

    /// Whether a board of this size is likelier than one with a row or a column more or less.
    fn is_usual(&self, rows: usize, cols: usize) -> bool {
        let is_common = match self.notation.has_floor {
            true => (rows, cols) == (20, 10),
            false => rows == cols && !self.has_rows,
        };
        is_common || self.size == (rows, cols) || self.size == (0, 0)
    }
}

/// Reads the numbers that a board holds, in any layout that [`notation`](crate::notation) reads.
///
/// A board has a line for each row, from the top. Spaces, tabs, commas or semicolons part the cells,
/// and without any each character is a cell. `.` is an empty cell, as is 0.
///
/// ```
/// use gridrules::Board;
///
/// assert_eq!("1.2\n340".parse::<Board>()?, Board::from_rows([[1, 0, 2], [3, 4, 0]])?);
/// assert_eq!("11, 0\r\n1, 2".parse::<Board>()?, Board::from_rows([[11, 0], [1, 2]])?);
/// # Ok::<(), gridrules::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let reader = Reader {
            notation: &Notation::PLAIN,
            name: "",
            cell_width: 2,
            size: (0, 0),
            has_rows: false,
            takes_several: false,
            page: None,
            start: &Ok,
        };
        Ok(reader.boards(&reader.tables(text)?, None)?.swap_remove(0))
    }
}
