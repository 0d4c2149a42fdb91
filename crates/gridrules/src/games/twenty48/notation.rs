//! How people and other programs write a board.

use serde_json::Value;

use super::rules::MAX_GIVEN_EXPONENT;
use crate::base::Result;
use crate::base::error::bail;
use crate::base::notation::{Cells, Mark, Notation, Place, Row, Table};

pub(crate) const NOTATION: Notation = Notation {
    expected: "a tile or its exponent",
    is_symbol: |letter| letter.is_ascii_hexdigit() && letter.is_alphabetic(),
    numbers: MAX_GIVEN_EXPONENT as usize + 1,
    meanings: &[Cells::Exponents, Cells::Tiles],
    decode,
    is_doubtful: |table| table.marks().any(|mark| matches!(mark, Mark::Number(1..))),
    code: |_, _| None,
    state: |state| state.pointer("/grid/cells").map(web_game),
    picture: Some(Cells::Tiles),
    may_be_flat: true,
    has_floor: false,
};

fn decode(table: &Table, meaning: Option<Cells>) -> Result<Vec<u8>> {
    let are_tiles = meaning == Some(Cells::Tiles);
    let exponent = |mark| match mark {
        Mark::Empty | Mark::Number(0) => Some(0),
        Mark::Number(tile @ 2..) if are_tiles && tile.count_ones() == 1 => Some(tile.ilog2()),
        _ if are_tiles => None,
        Mark::Number(exponent) => exponent.try_into().ok(),
        Mark::Symbol(digit) => digit.to_digit(16),
    };
    let expected = match are_tiles {
        true => format!("0 or a power of 2 from 2 to 2^{MAX_GIVEN_EXPONENT}"),
        false => format!("an exponent from 0 to {MAX_GIVEN_EXPONENT}"),
    };
    table.decode(expected, |mark| {
        let exponent = u8::try_from(exponent(mark)?).ok();
        exponent.filter(|&exponent| exponent <= MAX_GIVEN_EXPONENT)
    })
}

/// The cells that Gabriele Cirulli's game keeps in `localStorage`: a list for each column.
fn web_game(cells: &Value) -> Result<Table> {
    let tile = |cell: &Value| match cell {
        Value::Null => Some(Mark::Empty),
        _ => cell.get("value")?.as_i64().map(Mark::Number),
    };
    let column = |column: &Value| column.as_array()?.iter().map(tile).collect();
    let columns: Option<Vec<Vec<Mark>>> =
        (cells.as_array()).and_then(|columns| columns.iter().map(column).collect());
    let columns = columns.unwrap_or_default();
    let height = columns.first().map_or(0, Vec::len);
    if height == 0 || columns.iter().any(|column| column.len() != height) {
        bail!(
            Board,
            "expected the web game's \"cells\": lists of one length, of null or a tile's \"value\""
        );
    }
    let row = |row: usize| Row {
        place: Place::Row(row + 1),
        marks: columns.iter().map(|column| column[row]).collect(),
    };
    Ok(Table {
        meaning: Some(Cells::Tiles),
        ..Table::new((0..height).map(row).collect())
    })
}
