//! How people and other programs write a board of colours, as SameGame and Cross Clear have.

use percent_encoding::percent_decode_str;

use crate::base::board::highest;
use crate::base::error::{bail, ensure};
use crate::base::notation::{Cells, Mark, Notation, Place, Row, Table};
use crate::base::quote::quoted;
use crate::base::{Board, Result};

/// The notation of a game with so many colours. Only in one that can be played on a full board is 0
/// in doubt, unless something else marks the empty cells.
pub(super) const fn notation<const COLORS: u8, const PLAYS_FULL: bool>() -> Notation {
    Notation {
        expected: "a colour's number or letter",
        is_symbol: |letter| letter.is_ascii_alphabetic(),
        numbers: COLORS as usize + 1,
        meanings: &[Cells::FromOne, Cells::FromZero],
        decode: |table, meaning| decode(table, meaning, COLORS),
        is_doubtful: |table| {
            let has = |wanted| table.marks().any(|mark| mark == wanted);
            let has_letters = table.marks().any(|mark| matches!(mark, Mark::Symbol(_)));
            let has_zero = has(Mark::Number(0)) && (PLAYS_FULL || has(Mark::Empty));
            !has_letters && (has(Mark::Number(-1)) || has_zero)
        },
        code: |word, place| read_game_id(word, place),
        state: |_| None,
        picture: None,
        may_be_flat: false,
        has_floor: false,
    }
}

fn decode(table: &Table, meaning: Option<Cells>, colors: u8) -> Result<Vec<u8>> {
    let letters = table.marks().filter_map(|mark| match mark {
        Mark::Symbol(letter) => Some(letter),
        _ => None,
    });
    let mut letters: Vec<char> = letters.collect();
    if let Some(&first) = letters.first() {
        letters.retain(|letter| letter.is_lowercase() == first.is_lowercase());
        letters.sort_unstable();
        letters.dedup();
        return decode_letters(table, &letters, colors);
    }
    let first = i64::from(meaning != Some(Cells::FromZero));
    let (empty, last) = (first - 1, first + i64::from(colors) - 1);
    let expected = format_args!("a colour from {first} to {last}, or {empty} for none");
    table.decode(expected, |mark| match mark {
        Mark::Number(color) => (empty..=last)
            .contains(&color)
            .then(|| (color - empty) as u8),
        _ => Some(0),
    })
}

/// A is 1, as in the picture. Letters beyond the colours are initials, such as R, G and B, and are
/// numbered in their order.
fn decode_letters(table: &Table, letters: &[char], colors: u8) -> Result<Vec<u8>> {
    let in_alphabet = |letter: char| letter.to_ascii_uppercase() as u8 - b'A' + 1;
    let are_initials = letters.iter().any(|&letter| in_alphabet(letter) > colors);
    let expected = format_args!("one of up to {colors} letters in one case");
    table.decode(expected, |mark| match mark {
        Mark::Empty | Mark::Number(0) => Some(0),
        Mark::Number(_) => None,
        Mark::Symbol(letter) => {
            let rank = letters.binary_search(&letter).ok()? as u8 + 1;
            let color = if are_initials {
                rank
            } else {
                in_alphabet(letter)
            };
            (color <= colors).then_some(color)
        }
    })
}

/// A game ID of Simon Tatham's Same Game, such as `4x3c3s2:1,1,3,…`, alone or at the end of a link.
fn read_game_id(word: &str, place: Place) -> Option<Result<Table>> {
    let word = word.trim_matches(['"', '\'']);
    let id = word.split_once(".html#").map_or(word, |(_, id)| id);
    let id = percent_decode_str(id).decode_utf8_lossy();
    let (settings, rest) = id.split_at(id.find([':', '#'])?);
    let size = settings.split(['c', 's', 'r']).next()?;
    let (cols, rows) = size.split_once('x')?;
    let size = (rows.parse().ok()?, cols.parse().ok()?);
    Some(match rest.strip_prefix(':') {
        Some("") => return None,
        Some(cells) => game_id_table(size, cells, place),
        None => Err(place.expected("a game ID with a colon and its cells", "a random seed")),
    })
}

fn game_id_table((rows, cols): (u8, u8), cells: &str, place: Place) -> Result<Table> {
    let color = |cell: &str| match cell.parse::<u8>() {
        Ok(color) => Ok(Mark::Number(color.into())),
        Err(_) => Err(place.expected("a colour's number in the game ID", quoted(cell))),
    };
    let marks = cells.trim_end_matches(',').split(',').map(color);
    let marks: Vec<_> = marks.collect::<Result<_>>()?;
    let (wanted, given) = (usize::from(rows) * usize::from(cols), marks.len());
    if given != wanted {
        bail!(
            Board,
            "{place}: expected {wanted} cells in a game ID of {cols}x{rows}, not {given}"
        );
    }
    let row = |marks: &[Mark]| Row {
        place,
        marks: marks.to_vec(),
    };
    Ok(Table {
        meaning: Some(Cells::FromOne),
        ..Table::new(marks.chunks(cols.into()).map(row).collect())
    })
}

/// That program wants three colours or more, and `s2` has it score (n − 2)².
pub(crate) fn game_id(board: &Board) -> Result<String> {
    ensure!(
        board.cells().len() > 1,
        Board,
        "a game ID needs two cells or more"
    );
    let (rows, cols, colors) = (board.rows(), board.cols(), highest(board.cells()).max(3));
    let cells: Vec<_> = board.cells().iter().map(u8::to_string).collect();
    Ok(format!("{cols}x{rows}c{colors}s2:{}", cells.join(",")))
}

/// The name of the action that clicks a cell.
pub(super) fn cell_name(cell: usize, cols: usize) -> String {
    format!("row {}, column {}", cell / cols + 1, cell % cols + 1)
}
