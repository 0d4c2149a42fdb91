//! Settles what the cells mean, and the height that the board is meant for.

use std::fmt;
use std::str::FromStr;

use super::{Origin, Reader, Table};
use crate::base::error::bail;
use crate::base::quote::quoted;
use crate::base::{Board, Error, ErrorKind, Result};

/// What the numbers of a written board mean.
///
/// ```
/// use gridrules::notation::Cells;
///
/// assert_eq!("from-0".parse::<Cells>()?, Cells::FromZero);
/// assert_eq!(Cells::Tiles.to_string(), "tiles");
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cells {
    /// In 2048, 11 is the tile 2048.
    Exponents,
    /// In 2048, the numbers on the tiles.
    Tiles,
    /// Colours count from 0, and -1 is empty.
    FromZero,
    /// Colours count from 1, and 0 is empty.
    FromOne,
    /// In 2048, a hexadecimal number whose last digit is the exponent at the top left.
    Reversed,
}

impl Cells {
    const NAMED: [(Self, &str); 5] = [
        (Self::Exponents, "exponents"),
        (Self::Tiles, "tiles"),
        (Self::FromZero, "from-0"),
        (Self::FromOne, "from-1"),
        (Self::Reversed, "reversed"),
    ];

    /// The name of each, which parses to it.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMED.into_iter().map(|(_, name)| name)
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED[*self as usize].1)
    }
}

impl FromStr for Cells {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |(_, name): &(Self, &str)| name.eq_ignore_ascii_case(text.trim());
        let names = "reversed, exponents, tiles, from-0 or from-1";
        match Self::NAMED.into_iter().find(is_meant) {
            Some((cells, _)) => Ok(cells),
            None => bail!(Spec, "cells must be {names}, not {}", quoted(text)),
        }
    }
}

/// The refusal of numbers that may have another meaning, which names the choice.
pub(crate) fn undecided(doubt: impl fmt::Display, choice: &str) -> Error {
    let message =
        format_args!("{doubt}: decide with --cells {choice} (in code, the argument cells)");
    Error::new(ErrorKind::Board, message)
}

impl Reader<'_> {
    /// The boards that games start from. One meaning serves all that do not say their own.
    pub(crate) fn boards(&self, tables: &[Table], wanted: Option<Cells>) -> Result<Vec<Board>> {
        let open = Vec::from_iter(tables.iter().filter(|table| table.meaning.is_none()));
        let fits = |meaning| open.iter().all(|table| self.fitted(table, meaning).is_ok());
        let meaning = match wanted {
            Some(cells) if self.notation.meanings.contains(&cells) => cells,
            Some(cells) => bail!(Spec, "in {}, cells cannot be {cells}", self.name),
            None => (self.notation.likely)(&open, &fits)?,
        };
        let board = |(table, number): (&Table, usize)| match self.fitted(table, meaning) {
            Err(error) if tables.len() > 1 => {
                Err(error.within(ErrorKind::Board, format_args!("position {number}")))
            }
            board => board,
        };
        tables.iter().zip(1..).map(board).collect()
    }

    fn fitted(&self, table: &Table, meaning: Cells) -> Result<Board> {
        let at_table = |error: Error| error.within(ErrorKind::Board, table.place());
        let cells = (self.notation.decode)(table, table.meaning.unwrap_or(meaning))?;
        let mut board = Board::new(table.rows.len(), table.cols(), &cells).map_err(at_table)?;
        // Rows give the well its height, if the game leaves that free.
        let is_free = || (self.start)(Board::written(board.rows(), board.cols(), |_| ())).is_ok();
        let may_be_whole = matches!(table.origin, Origin::Anyone | Origin::Picture);
        if self.notation.has_floor && !(may_be_whole && is_free()) {
            board = standing(board, self.size.0);
        }
        (self.start)(board).map_err(at_table)
    }
}

/// The board with empty rows added or removed at its top, if that can make so many.
fn standing(board: Board, rows: usize) -> Board {
    let Some(excess) = board.rows().checked_sub(rows) else {
        return board.padded(rows);
    };
    match board.cells().split_at(excess * board.cols()) {
        (top, _) if top.iter().any(|&cell| cell > 0) => board,
        (_, rest) => Board::written(rows, board.cols(), |cells| cells.copy_from_slice(rest)),
    }
}
