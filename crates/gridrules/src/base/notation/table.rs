//! A board's cells, before it is known what they mean.

use std::fmt;
use std::rc::Rc;

use super::{Cells, Notation};
use crate::base::error::bail;
use crate::base::quote::quoted;
use crate::base::{Error, ErrorKind, Options, Result};

/// Where a row was written, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Line(usize),
    /// Of a list, whose lines do not matter.
    Row(usize),
    Keys,
}

/// A line beside the board, or a key of its dict with the value.
pub(crate) type Note = (Place, String);

impl Place {
    pub(crate) fn error(self, message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Board, format_args!("{self}: {message}"))
    }

    pub(crate) fn expected(self, wanted: impl fmt::Display, found: impl fmt::Display) -> Error {
        self.error(format_args!("expected {wanted}, not {found}"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number} of the list"),
            Self::Keys => f.write_str("the keys beside the board"),
        }
    }
}

/// One cell as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// Empty, whatever numbers mean.
    Empty,
    Number(i64),
    Symbol(char),
}

impl Mark {
    pub(crate) fn read(cell: &str, notation: &Notation) -> Option<Self> {
        if let &[digit @ b'0'..=b'9'] = cell.as_bytes() {
            return Some(Self::Number((digit - b'0').into()));
        }
        match (cell, cell.parse()) {
            ("" | " " | "." | "_" | "-" | "·" | "□", _) => Some(Self::Empty),
            ("None" | "null" | "nan" | "NaN" | "False" | "false", _) => Some(Self::Empty),
            ("True" | "true", _) if notation.has_floor => Some(Self::Symbol('#')),
            (_, Ok(letter)) if (notation.is_symbol)(letter) => Some(Self::Symbol(letter)),
            _ => whole_number(cell).map(Self::Number),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        matches!(self, Self::Empty | Self::Number(0))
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

pub(super) fn whole_number(cell: &str) -> Option<i64> {
    if let Ok(plain) = cell.parse::<i32>() {
        return Some(plain.into());
    }
    // NumPy's `savetxt` writes 1 as 1.000000000000000000e+00, and a spreadsheet may write 1,0.
    let number: f64 = cell.replacen(',', ".", 1).parse().ok()?;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) place: Place,
    pub(crate) marks: Vec<Mark>,
}

impl Row {
    pub(super) fn read(place: Place, cells: &[impl AsRef<str>], by: &Notation) -> Result<Self> {
        let refusal = |cell| place.expected(by.expected, quoted(cell));
        let mark = |cell| Mark::read(cell, by).ok_or_else(|| refusal(cell));
        let marks: Result<_> = cells.iter().map(AsRef::as_ref).map(mark).collect();
        marks.map(|marks| Self { place, marks })
    }
}

/// Who wrote a table, as far as its layout tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Anyone,
    /// It is our own picture, and so the whole board.
    Picture,
    /// It is only the lowest rows.
    Stack,
    /// It is in another program's code, whose rows say nothing of the well's height.
    Program,
}

/// One or more rows of one length, with what the text says beside them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    pub(crate) origin: Origin,
    /// What the numbers mean, if the notation says.
    pub(crate) meaning: Option<Cells>,
    /// Whether it is the page of a fumen that was asked for.
    pub(crate) is_page: bool,
    /// The lines around the board, in which a game may find more of the position.
    pub(crate) notes: Rc<[Note]>,
    /// The options that the text names.
    pub(crate) options: Options,
}

impl Table {
    /// Refuses rows of different lengths, and blames one that differs from most.
    pub(crate) fn new(rows: Vec<Row>) -> Result<Self> {
        let mut lengths: Vec<_> = rows.iter().map(|row| row.marks.len()).collect();
        lengths.sort_unstable();
        let Some(&usual @ 1..) = lengths.get(lengths.len() / 2) else {
            bail!(Board, "expected a board, but it has no cell");
        };
        if let Some(row) = rows.iter().find(|row| row.marks.len() != usual) {
            let wanted = format_args!("{usual} cells as in other rows");
            return Err(row.place.expected(wanted, row.marks.len()));
        }
        let plain = Self::default();
        Ok(Self { rows, ..plain })
    }

    /// The table of a program that writes whole rows one after another.
    pub(crate) fn folded(marks: &[Mark], cols: usize, place: Place) -> Self {
        let row = |marks: &[Mark]| Row {
            place,
            marks: marks.to_vec(),
        };
        Self {
            rows: marks.chunks(cols).map(row).collect(),
            origin: Origin::Program,
            ..Self::default()
        }
    }

    pub(crate) fn place(&self) -> Place {
        self.rows[0].place
    }

    pub(crate) fn cols(&self) -> usize {
        self.rows[0].marks.len()
    }

    pub(crate) fn marks(&self) -> impl Iterator<Item = Mark> + Clone {
        self.placed().map(|(_, mark)| mark)
    }

    pub(crate) fn placed(&self) -> impl Iterator<Item = (Place, Mark)> + Clone {
        (self.rows.iter()).flat_map(|row| row.marks.iter().map(|&mark| (row.place, mark)))
    }

    /// Names an option of the game.
    pub(crate) fn set(&mut self, name: &str, value: impl fmt::Display) {
        self.options = std::mem::take(&mut self.options).set(name, value);
    }

    /// What `cell` makes of each mark. Where that is `None`, an error says what was `expected`.
    pub(crate) fn decode(
        &self,
        expected: impl fmt::Display,
        cell: impl Fn(Mark) -> Option<u8>,
    ) -> Result<Vec<u8>> {
        let decode =
            |(place, mark): (Place, _)| cell(mark).ok_or_else(|| place.expected(&expected, mark));
        self.placed().map(decode).collect()
    }
}
