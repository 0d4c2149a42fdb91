//! Settles what the cells mean, by what the game accepts.

use std::fmt;
use std::str::FromStr;

use super::{Mark, Reader, Table};
use crate::base::error::{bail, ensure};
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
}

impl Cells {
    const ALL: [Self; 4] = [Self::Exponents, Self::Tiles, Self::FromZero, Self::FromOne];

    fn words(self) -> &'static str {
        ["exponents", "tiles", "colours from 0", "colours from 1"][self as usize]
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["exponents", "tiles", "from-0", "from-1"][*self as usize])
    }
}

impl FromStr for Cells {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |cells: &Self| cells.to_string().eq_ignore_ascii_case(text.trim());
        match Self::ALL.into_iter().find(is_named) {
            Some(cells) => Ok(cells),
            None => bail!(
                Spec,
                "cells must be exponents, tiles, from-0 or from-1, not {}",
                quoted(text)
            ),
        }
    }
}

/// A board that was read from text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board, as a game that starts from it has it.
    pub board: Board,
    /// What had to be guessed, and how to decide it. Show these to whoever gave the text.
    pub warnings: Vec<String>,
}

impl Reader<'_> {
    /// One meaning serves all the boards of a text.
    pub(super) fn settle(&self, tables: &[Table], wanted: Option<Cells>) -> Result<Vec<Reading>> {
        let under = |meaning| self.readings(tables, meaning);
        if let Some(cells) = wanted {
            let (name, words) = (self.name, cells.words());
            let is_possible = self.notation.meanings.contains(&cells);
            ensure!(
                is_possible,
                Spec,
                "{name} has no {words}, so cells cannot be {cells}"
            );
            return under(wanted);
        }
        let &[usual, other] = self.notation.meanings else {
            return under(None);
        };
        let is_doubtful =
            |table: &Table| table.meaning.is_none() && (self.notation.is_doubtful)(table);
        let (words, other_words) = (usual.words(), other.words());
        match (under(Some(usual)), under(Some(other))) {
            (Ok(mut readings), Ok(_)) if tables.iter().any(is_doubtful) => {
                readings[0].warnings.push(format!(
                    "read the cells as {words}, but they may be {other_words}: decide with \
                     --cells {other} or --cells {usual} (in code, the argument cells)"
                ));
                Ok(readings)
            }
            (Ok(readings), _) => Ok(readings),
            (Err(error), _) if !tables.iter().any(is_doubtful) => Err(error),
            (_, Ok(readings)) => Ok(readings),
            (Err(error), Err(other_error)) if error == other_error => Err(error),
            (Err(error), Err(other_error)) => {
                bail!(
                    Board,
                    "as {words}, {error}; as {other_words}, {other_error}"
                )
            }
        }
    }

    fn readings(&self, tables: &[Table], meaning: Option<Cells>) -> Result<Vec<Reading>> {
        let reading = |(table, number): (&Table, usize)| match self.fitted(table, meaning) {
            Ok(board) => Ok(Reading {
                board,
                warnings: table.warnings.clone(),
            }),
            Err(error) if tables.len() == 1 => Err(error),
            Err(error) => Err(error.within(ErrorKind::Board, format_args!("position {number}"))),
        };
        tables.iter().zip(1..).map(reading).collect()
    }

    /// The board, at the height that it is meant for.
    fn fitted(&self, table: &Table, meaning: Option<Cells>) -> Result<Board> {
        let cells = (self.notation.decode)(table, table.meaning.or(meaning))?;
        let board = Board::new(table.rows.len(), table.cols(), &cells)
            .map_err(|error| error.within(ErrorKind::Board, table.place()))?;
        if !self.notation.has_floor {
            return self.checked(board, table);
        }
        // Digits are the option `board`, whose size is the game's if that is free.
        let starts_at_stack =
            (table.rows[0].marks.iter()).any(|mark| matches!(mark, Mark::Symbol(_)));
        let is_part = table.is_lowest_part.unwrap_or(starts_at_stack);
        let emptied = Board::written(board.rows(), board.cols(), |_| ());
        let is_whole = !is_part && (self.start)(emptied).is_ok();
        let standing = (!is_whole).then(|| standing(&board, self.size.0)).flatten();
        self.checked(standing.unwrap_or(board), table)
    }

    /// A refusal names the lowest row that the game refuses with those below it.
    fn checked(&self, board: Board, table: &Table) -> Result<Board> {
        (self.start)(board.clone()).map_err(|error| {
            let lowest = |rows: usize| {
                let first = board.cells().len() - rows.min(board.rows()) * board.cols();
                Board::written(board.rows(), board.cols(), |cells| {
                    cells[first..].copy_from_slice(&board.cells()[first..]);
                })
            };
            let height = table.rows.len();
            let refused = |rows| Some((rows, (self.start)(lowest(rows)).err()?));
            let (row, error) = match (0..=height).find_map(refused) {
                Some((rows @ 1.., error)) => (height - rows, error),
                _ => (0, error),
            };
            error.within(ErrorKind::Board, table.rows[row].place)
        })
    }
}

/// The board with empty rows added or removed at its top, if that can make so many.
fn standing(board: &Board, rows: usize) -> Option<Board> {
    let Some(excess) = board.rows().checked_sub(rows) else {
        return Some(board.padded(rows));
    };
    let (top, rest) = board.cells().split_at(excess * board.cols());
    let is_empty = top.iter().all(|&cell| cell == 0);
    is_empty.then(|| Board::written(rows, board.cols(), |cells| cells.copy_from_slice(rest)))
}
