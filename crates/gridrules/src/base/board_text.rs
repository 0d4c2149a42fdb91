//! A board as people type it, or as a spreadsheet saves it.

use std::ops::Range;
use std::str::FromStr;

use crate::base::error::{bail, ensure};
use crate::base::quote::quoted;
use crate::base::{Board, Error, Result};

pub(crate) const MAX_BYTES: usize = 1 << 20;
/// What follows the `#` in a spreadsheet's cell whose formula failed.
const FORMULA_ERRORS: [&str; 7] = ["N/A", "REF!", "DIV/0!", "VALUE!", "NAME?", "NUM!", "NULL!"];

/// Reads a board as people type one: a line for each row, from the top.
///
/// Cells are parted by spaces, tabs, commas or semicolons. Where no line has any, each character is
/// a cell. `.` is an empty cell, as is 0. Empty lines and all that follows a `#` are ignored.
///
/// As in a spreadsheet's CSV, a cell may be quoted, be written as `2.0` or `2e0`, or be blank, which
/// is empty. Blank rows and columns around the board are dropped if it writes its empty cells out.
/// Otherwise they may belong to it, and are an error.
///
/// [`read_board`](crate::notation::read_board) knows the game, and so reads far more.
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
        let lines = checked_text(text)?.split(['\n', '\r']);
        let lines = lines.map(uncommented);
        let is_parted = lines.clone().any(|line| line.trim().contains(parts_cells))
            || is_sparse_table(lines.clone());
        let split = if is_parted { fields } else { characters };
        let read_row = |(row, cells): (usize, Vec<&str>)| {
            let cells = cells.into_iter().enumerate();
            cells.map(|(col, cell)| number(cell, row, col)).collect()
        };
        let rows = lines.map(split).filter(|cells| !cells.is_empty());
        let rows: Vec<_> = rows.enumerate().map(read_row).collect::<Result<_>>()?;
        let filled = |row: &&[Option<i64>]| -> Vec<i64> {
            row.iter().map(|cell| cell.unwrap_or(0)).collect()
        };
        Self::from_rows(without_margins(&rows)?.iter().map(filled))
    }
}

/// The text without a byte-order mark, if it is within the limit.
pub(super) fn checked_text(text: &str) -> Result<&str> {
    ensure!(
        text.len() <= MAX_BYTES,
        Board,
        "a board's text has at most {} MiB",
        MAX_BYTES >> 20
    );
    Ok(text.trim_start_matches('\u{feff}'))
}

pub(super) fn parts_cells(letter: char) -> bool {
    letter.is_whitespace() || [',', ';'].contains(&letter)
}

pub(super) fn uncommented(line: &str) -> &str {
    match line.split_once('#') {
        Some((row, rest)) if !FORMULA_ERRORS.iter().any(|error| rest.starts_with(error)) => {
            row.trim_end()
        }
        _ => line,
    }
}

/// Whether tabs place the cells, and are more than an even indent or strays at the ends of lines.
pub(super) fn is_sparse_table<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let is_written = |line: &&str| !line.trim().is_empty();
    let indent = |line: &str| line.len() - line.trim_start_matches('\t').len();
    let tabs = |line: &str| line.matches('\t').count();
    let rows: Vec<_> = lines
        .filter(|row| is_written(row) || tabs(row) > 0)
        .collect();
    let written: Vec<_> = rows.iter().copied().filter(is_written).collect();
    let is_staggered = written
        .windows(2)
        .any(|two| indent(two[0]) != indent(two[1]));
    let is_grid = rows.windows(2).all(|two| tabs(two[0]) == tabs(two[1]));
    is_staggered || is_grid && rows.iter().any(|row| row.ends_with('\t') && tabs(row) > 1)
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('"').trim()
}

pub(super) fn characters(line: &str) -> Vec<&str> {
    unquoted(line).split_inclusive(|_| true).collect()
}

pub(super) fn fields(line: &str) -> Vec<&str> {
    let has_only_tabs = || line.split('\t').all(|cell| !cell.trim().contains(' '));
    let parts = |&delimiter: &char| {
        line.contains(delimiter) && (delimiter != '\t' || has_only_tabs() && !line.contains(",\t"))
    };
    // Beside a semicolon or a tab, a comma is a decimal point.
    match [';', '\t', ','].into_iter().find(parts) {
        Some(delimiter) => line.split(delimiter).map(unquoted).collect(),
        None => unquoted(line).split_whitespace().map(unquoted).collect(),
    }
}

pub(super) fn whole_number(cell: &str) -> Option<i64> {
    // NumPy's `savetxt` writes 1 as 1.000000000000000000e+00.
    let number: f64 = cell.replacen(',', ".", 1).parse().ok()?;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

/// A cell's value, or `None` for a blank.
fn number(cell: &str, row: usize, col: usize) -> Result<Option<i64>> {
    match (cell, whole_number(cell)) {
        ("", _) => Ok(None),
        (".", _) => Ok(Some(0)),
        (_, Some(number)) => Ok(Some(number)),
        _ => bail!(
            Board,
            "the board holds {} at row {row}, column {col}, which is not a whole number from 0 to 255",
            quoted(cell)
        ),
    }
}

/// The shortest range that holds all the `indices`.
pub(super) fn span(indices: impl Iterator<Item = usize> + Clone) -> Range<usize> {
    indices.clone().min().unwrap_or(0)..indices.max().map_or(0, |last| last + 1)
}

fn without_margins(rows: &[Vec<Option<i64>>]) -> Result<Vec<&[Option<i64>]>> {
    let written = rows.iter().enumerate().flat_map(|(row, cells)| {
        let cols = (0..cells.len()).filter(|&col| cells[col].is_some());
        cols.map(move |col| (row, col))
    });
    let cols = span(written.clone().map(|(_, col)| col));
    let inner: Vec<_> = rows[span(written.map(|(row, _)| row))]
        .iter()
        .map(|row| &row[cols.start.min(row.len())..cols.end.min(row.len())])
        .collect();
    let holds = |cell| inner.iter().any(|row| row.contains(&cell));
    ensure!(
        inner.iter().eq(rows) || holds(Some(0)) && !holds(None),
        Board,
        "a row or column at the board's edge is all blank: remove it with its delimiters or, \
         if it is part of the board, write 0 in the blank cells"
    );
    Ok(inner)
}
