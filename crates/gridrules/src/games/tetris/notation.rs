//! How people and other programs write a position.

mod named;
mod pieces;

use serde_json::Value;

use self::pieces::pieces;
use super::{GARBAGE, fumen};
use crate::base::notation::{Coded, Mark, Notation, Origin, Place, Table, notes};
use crate::base::{Board, Result};

const EXPECTED: &str =
    "a piece's letter or number from 1 to 7, one of X, G, # and 9, or an empty cell";
const MAP_PIECES: &str = "a map's queue and hold after ?";
/// The size of a board in TETR.IO and in the Tetris Bot Protocol.
const ROWS: usize = 40;
const COLS: usize = 10;

pub(crate) const NOTATION: Notation = Notation {
    expected: EXPECTED,
    is_symbol: |letter| cell_of(letter).is_some(),
    has_floor: true,
    fold: |length, cols| (length > 2 * cols.max(COLS) && length % cols == 0).then_some(cols),
    code: |text, place, page| fumen::read(text, place, page).or_else(|| map(text, place)),
    state: bot_protocol,
    extract: pieces::extract,
    decode: |table, _| {
        table.decode(EXPECTED, |mark| match mark {
            Mark::Empty => Some(0),
            Mark::Number(cell @ (0..=7 | 9)) => Some(cell as u8),
            Mark::Number(_) => None,
            Mark::Symbol(letter) => cell_of(letter),
        })
    },
    ..Notation::PLAIN
};

fn cell_of(letter: char) -> Option<u8> {
    match letter.to_ascii_uppercase() {
        // The landing place in our picture.
        ':' => Some(0),
        'X' | 'G' | '#' | '@' | '█' | '■' => Some(GARBAGE),
        _ => Some(pieces(letter.encode_utf8(&mut [0; 4]))?[0].cell()),
    }
}

/// A TETR.IO map with its pieces, as `cells?queue?hold`. The cells may be broken into lines.
fn map(text: &str, place: Place) -> Coded {
    let mut marks = Vec::new();
    for (line, count) in text.lines().take(Board::MAX_SIDE).zip(1..) {
        let mut parts = line.trim().trim_matches(['"', '\'', '`']).split('?');
        let cells = parts
            .next()
            .filter(|cells| cells.len().is_multiple_of(COLS) && !cells.is_empty())?;
        for cell in cells.chars() {
            let cell = if cell == '_' { 0 } else { cell_of(cell)? };
            marks.push(Mark::Number(cell.into()));
        }
        let Some(queue) = parts.next() else { continue };
        let mut table = Table::folded(&marks, COLS, place);
        for (name, letters) in [("queue", queue), ("hold", parts.next().unwrap_or(""))] {
            let letters = letters.replace([',', ' '], "");
            match pieces(&letters).map(|pieces| pieces.len()) {
                Some(0) => {}
                Some(count) if count == 1 || name == "queue" => table.set(name, letters),
                _ => return Some(Err(place.expected(MAP_PIECES, "other signs"))),
            }
        }
        return Some(Ok((table, count)));
    }
    None
}

/// A `start` message of the Tetris Bot Protocol, or its board, which has the lowest row first.
fn bot_protocol(value: &Value) -> Option<Result<Table>> {
    let is_start = value["type"] == "start";
    let rows = if is_start { &value["board"] } else { value }.as_array()?;
    // A stack that is written from the top ends with blocks.
    let cells = rows.iter().filter_map(Value::as_array).flatten();
    let is_stack = rows.len() == ROWS || cells.filter(|cell| !cell.is_null()).count() > 4;
    let is_upside_down = is_stack && rows.last()?.as_array()?.iter().all(Value::is_null);
    (is_start || is_upside_down).then(|| {
        let mut table = Table::listed(rows, &NOTATION)?;
        table.rows.reverse();
        table.origin = Origin::Program;
        table.notes = value.as_object().map(notes).unwrap_or_default().into();
        Ok(table)
    })
}
