//! A board's cells, before it is known what they mean.

use std::fmt;

use super::{Cells, Notation};
use crate::base::board_text::whole_number;
use crate::base::quote::quoted;
use crate::base::{Error, ErrorKind, Result};

/// Where a row was written, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Line(usize),
    /// Of a list, whose lines do not matter.
    Row(usize),
}

impl Place {
    pub(crate) fn expected(self, wanted: impl fmt::Display, found: impl fmt::Display) -> Error {
        let message = format_args!("{self}: expected {wanted}, not {found}");
        Error::new(ErrorKind::Board, message)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number} of the list"),
        }
    }
}

/// One cell as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A dot or a blank, which is empty whatever numbers mean.
    Empty,
    Number(i64),
    Symbol(char),
}

impl Mark {
    pub(super) fn read(cell: &str, notation: &Notation) -> Option<Self> {
        match (cell, cell.parse()) {
            ("" | "." | "_", _) => Some(Self::Empty),
            (_, Ok(letter)) if (notation.is_symbol)(letter) => Some(Self::Symbol(letter)),
            _ => whole_number(cell).map(Self::Number),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("an empty cell"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Symbol(letter) => write!(f, "\"{letter}\""),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) place: Place,
    pub(crate) marks: Vec<Mark>,
}

impl Row {
    pub(crate) fn read(
        place: Place,
        cells: impl IntoIterator<Item: AsRef<str>>,
        notation: &Notation,
    ) -> Result<Self> {
        let mark = |cell: &str| {
            Mark::read(cell, notation)
                .ok_or_else(|| place.expected(notation.expected, quoted(cell)))
        };
        let marks = cells.into_iter().map(|cell| mark(cell.as_ref()));
        let marks = marks.collect::<Result<_>>()?;
        Ok(Self { place, marks })
    }
}

/// One or more rows.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    /// What the numbers mean, if the notation says.
    pub(crate) meaning: Option<Cells>,
    /// Whether these are only the lowest rows, if the notation says.
    pub(crate) is_lowest_part: Option<bool>,
    /// What had to be guessed of the layout.
    pub(crate) warnings: Vec<String>,
}

impl Table {
    /// The rows must be of one length.
    pub(crate) fn new(rows: Vec<Row>) -> Self {
        Self {
            rows,
            meaning: None,
            is_lowest_part: None,
            warnings: Vec::new(),
        }
    }

    /// Refuses rows of different lengths, and blames one that differs from most.
    pub(crate) fn checked(rows: Vec<Row>) -> Result<Self> {
        let mut lengths: Vec<_> = rows.iter().map(|row| row.marks.len()).collect();
        lengths.sort_unstable();
        let usual = lengths[lengths.len() / 2];
        match rows.iter().find(|row| row.marks.len() != usual) {
            Some(row) => Err(row.place.expected(
                format_args!("{usual} cells as in other rows"),
                row.marks.len(),
            )),
            None => Ok(Self::new(rows)),
        }
    }

    pub(crate) fn place(&self) -> Place {
        self.rows[0].place
    }

    pub(crate) fn cols(&self) -> usize {
        self.rows[0].marks.len()
    }

    pub(crate) fn marks(&self) -> impl Iterator<Item = Mark> + Clone {
        self.rows.iter().flat_map(|row| &row.marks).copied()
    }

    /// What `cell` makes of each mark. Where that is `None`, an error says what was `expected`.
    pub(crate) fn decode(
        &self,
        expected: impl fmt::Display,
        cell: impl Fn(Mark) -> Option<u8>,
    ) -> Result<Vec<u8>> {
        let placed =
            (self.rows.iter()).flat_map(|row| row.marks.iter().map(move |&mark| (row.place, mark)));
        placed
            .map(|(place, mark)| cell(mark).ok_or_else(|| place.expected(&expected, mark)))
            .collect()
    }
}
