//! How the protocol spells our values, and errors that name the attribute at fault.

use gridrules::tetris::{GARBAGE, Piece};
use gridrules::{bail, ensure, quote};
use serde::{Deserialize, Serializer};
use serde_json::Value;

use super::{COLS, MAX_LINE_BYTES, ROWS, Row};
use crate::Result;

/// A line's JSON, unless it is blank.
pub(super) fn parse(line: &[u8]) -> Result<Option<Value>> {
    ensure!(
        line.len() <= MAX_LINE_BYTES,
        Action,
        "a message has at most {} MiB",
        MAX_LINE_BYTES >> 20
    );
    // .NET starts a stream with a byte order mark.
    let line = (line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let Ok(message) = serde_json::from_slice(line) else {
        let text = quote::quoted(&String::from_utf8_lossy(line));
        bail!(Action, "a message must be JSON, not {text}");
    };
    Ok(Some(message))
}

pub(super) fn attribute<'a>(object: &'a Value, name: &str) -> Result<&'a Value> {
    let Some(value) = object.get(name) else {
        bail!(Action, "there is no {name} in {}", excerpt(object));
    };
    Ok(value)
}

pub(super) fn field<'a, T: Deserialize<'a>>(object: &'a Value, name: &str) -> Result<T> {
    T::deserialize(attribute(object, name)?)
        .or_else(|error| bail!(Action, "{name}: {}", quote::message(&error)))
}

pub(super) fn list<'a>(object: &'a Value, name: &str) -> Result<&'a [Value]> {
    match attribute(object, name)? {
        Value::Array(items) => Ok(items),
        other => bail!(Action, "{name} must be a list, not {}", excerpt(other)),
    }
}

pub(super) fn excerpt(value: &Value) -> String {
    match value {
        Value::String(text) => format!("'{}'", quote::excerpt(text)),
        _ => quote::excerpt(&value.to_string()),
    }
}

fn piece_named(name: &str) -> Option<Piece> {
    (Piece::ALL.into_iter()).find(|piece| name.chars().eq([piece.letter()]))
}

pub(super) fn read_piece(name: &Value) -> Result<Piece> {
    let Some(piece) = name.as_str().and_then(piece_named) else {
        let name = excerpt(name);
        bail!(Action, "{name} is not one of I, L, J, T, Z, S, O");
    };
    Ok(piece)
}

pub(super) fn cell_of(piece: Piece) -> u8 {
    piece as u8 + 1
}

/// A name that is no piece's counts as garbage.
pub(super) fn read_board(message: &Value) -> Result<Box<[Row; ROWS]>> {
    let rows: Vec<Vec<Option<&str>>> = field(message, "board")?;
    ensure!(
        rows.len() == ROWS && rows.iter().all(|row| row.len() == COLS),
        Action,
        "board must be {ROWS} lists of {COLS} cells"
    );
    let filled = |name| piece_named(name).map_or(GARBAGE, cell_of);
    Ok(Box::new(std::array::from_fn(|y| {
        std::array::from_fn(|x| rows[y][x].map_or(0, filled))
    })))
}

pub(super) fn board<S: Serializer>(rows: &[Row; ROWS], to: S) -> Result<S::Ok, S::Error> {
    let name = |cell: u8| {
        let piece = Piece::ALL.get(usize::from(cell.checked_sub(1)?));
        Some(piece.map_or('G', |piece| piece.letter()))
    };
    to.collect_seq(rows.iter().map(|row| row.map(name)))
}

pub(super) fn piece<S: Serializer>(piece: &Piece, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_char(piece.letter())
}

pub(super) fn hold<S: Serializer>(held: &Option<Piece>, to: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&held.map(Piece::letter), to)
}

pub(super) fn pieces<S: Serializer>(pieces: &[Piece], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(pieces.iter().map(|piece| piece.letter()))
}
