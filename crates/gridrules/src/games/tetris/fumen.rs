//! Fumen, the text in which Tetris players share boards.
//!
//! A page is its field's difference from what the last page left, run-length coded, and then a
//! piece, flags and perhaps a comment. Numbers are little-endian, in the digits of base64. The crate
//! `fumen` panics on damaged text, so it is not used.

mod read;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub(super) use self::read::read;
pub use self::read::{FumenPage, fumen_pages};
use super::{GARBAGE, Piece};
use crate::base::board::highest;
use crate::base::error::ensure;
use crate::base::notation::MAX_BYTES;
use crate::base::{Board, Result};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const COLS: usize = 10;
const ROWS: usize = 23;
/// A field has one more row under its floor, for garbage that is yet to rise.
const CELLS: usize = (ROWS + 1) * COLS;
/// Our cell for each of its colours.
const COLORS: [u8; 9] = {
    use Piece::*;
    [
        0,
        I.cell(),
        L.cell(),
        O.cell(),
        Z.cell(),
        T.cell(),
        J.cell(),
        S.cell(),
        GARBAGE,
    ]
};
/// A difference is stored with this added.
const UNCHANGED: usize = 8;
const GUIDELINE_COLORS: usize = 4;
const HAS_COMMENT: usize = 8;

type Field = [u8; CELLS];

/// Writes a fumen, page by page.
pub(crate) struct Pages {
    digits: Vec<u8>,
    /// What the last page leaves.
    field: Field,
    /// Where the count is, if the last page changed nothing.
    repeats: Option<usize>,
}

impl Pages {
    pub(crate) fn new() -> Self {
        Self {
            digits: Vec::new(),
            field: [0; CELLS],
            repeats: None,
        }
    }

    /// The fumen of one position, all of which must fit.
    pub(crate) fn single(board: &Board, comment: &str) -> Result<String> {
        let fumen = Self::new().finish(board, comment)?;
        let above = &board.cells()[..board.rows().saturating_sub(ROWS) * COLS];
        ensure!(
            highest(above) == 0,
            Board,
            "a fumen has {ROWS} rows, and the stack is higher"
        );
        Ok(fumen)
    }

    /// A page on which a piece locks in these cells of `before`, which leaves `after`.
    pub(crate) fn add_lock(
        &mut self,
        before: &Board,
        locked: &[usize],
        after: &Board,
    ) -> Result<()> {
        let shift = (before.rows() as i32 - ROWS as i32) * COLS as i32;
        let cells: Vec<_> = locked.iter().map(|&cell| cell as i32 - shift).collect();
        let piece = piece_number(&cells);
        self.add(before, piece.unwrap_or(0), "")?;
        if piece.is_some() {
            self.field = field(after)?;
            // A viewer knows nothing of what falls in from above its field.
            let filled = |board: &Board| board.cells().iter().filter(|&&cell| cell > 0).count();
            let cleared = (filled(before) + locked.len()).saturating_sub(filled(after));
            self.field[..cleared.min(CELLS)].fill(0);
        }
        Ok(())
    }

    /// Ends with a page of this board and comment.
    pub(crate) fn finish(mut self, board: &Board, comment: &str) -> Result<String> {
        self.add(board, 0, comment)?;
        let digits = self
            .digits
            .iter()
            .map(|&digit| char::from(DIGITS[usize::from(digit)]));
        Ok("v115@".chars().chain(digits).collect())
    }

    fn add(&mut self, board: &Board, piece: usize, comment: &str) -> Result<()> {
        let flags = GUIDELINE_COLORS * usize::from(self.digits.is_empty())
            + HAS_COMMENT * usize::from(!comment.is_empty());
        self.add_field(field(board)?);
        self.push(piece + 32 * CELLS * flags, 3);
        if !comment.is_empty() {
            let escaped = utf8_percent_encode(comment, NON_ALPHANUMERIC).to_string();
            self.push(escaped.len(), 2);
            for four in escaped.as_bytes().chunks(4) {
                let add = |number, &letter: &u8| 96 * number + usize::from(letter - b' ');
                self.push(four.iter().rev().fold(0, add), 5);
            }
        }
        let fits = "v115@".len() + self.digits.len() <= MAX_BYTES;
        ensure!(fits, Board, "a fumen has at most {} MiB", MAX_BYTES >> 20);
        Ok(())
    }

    fn add_field(&mut self, field: Field) {
        let is_unchanged = field == self.field;
        if let Some(at) = self
            .repeats
            .filter(|&at| is_unchanged && self.digits[at] < 63)
        {
            self.digits[at] += 1;
            return;
        }
        let difference =
            |at: usize| UNCHANGED + usize::from(field[at]) - usize::from(self.field[at]);
        let differences: Vec<_> = (0..CELLS).map(difference).collect();
        for run in differences.chunk_by(|one, other| one == other) {
            self.push(run[0] * CELLS + run.len() - 1, 2);
        }
        (self.field, self.repeats) = (field, is_unchanged.then_some(self.digits.len()));
        if is_unchanged {
            self.push(0, 1);
        }
    }

    fn push(&mut self, number: usize, length: usize) {
        (self.digits).extend((0..length).map(|at| (number >> (6 * at)) as u8 % 64));
    }
}

/// Leaves out any rows above it.
fn field(board: &Board) -> Result<Field> {
    let cols = board.cols();
    ensure!(
        cols == COLS,
        Board,
        "a fumen has {COLS} columns, not {cols}"
    );
    let shown = &board.cells()[board.rows().saturating_sub(ROWS) * COLS..];
    let mut field = [0; CELLS];
    for (place, cell) in field[ROWS * COLS - shown.len()..].iter_mut().zip(shown) {
        *place = COLORS.iter().position(|own| own == cell).unwrap_or(0) as u8;
    }
    Ok(field)
}

/// The piece with these ascending cells of a field, with its turn and place. `None` if it is partly
/// above the field, or above the board.
fn piece_number(cells: &[i32]) -> Option<usize> {
    let index = |(row, col): (i8, i8)| i32::from(row) * COLS as i32 + i32::from(col);
    let first = cells.first().filter(|&&first| first >= 0)?;
    Piece::ALL.into_iter().find_map(|piece| {
        drawn_turns(piece).iter().find_map(|&turns| {
            let mut offsets = piece.pivoted(turns).cells.map(index);
            offsets.sort_unstable();
            let centre = first - offsets[0];
            let color = COLORS.iter().position(|&cell| cell == piece.cell())?;
            let number = || color + 8 * usize::from((turns + 2) % 4) + 32 * centre as usize;
            (offsets.map(|offset| centre + offset) == cells).then(number)
        })
    })
}

/// In these anticlockwise turns, a piece's centre is our pivot. They give each of its shapes once.
fn drawn_turns(piece: Piece) -> &'static [u8] {
    match piece {
        Piece::I => &[0, 3],
        Piece::O => &[2],
        Piece::S => &[2, 1],
        Piece::Z => &[2, 3],
        _ => &[0, 1, 2, 3],
    }
}
