//! How people and other programs write a board.

use serde_json::Value;

use super::rules::MAX_GIVEN_EXPONENT;
use crate::base::Result;
use crate::base::error::{bail, ensure};
use crate::base::notation::{Cells, Coded, Mark, Notation, Origin, Place, Row, Table, undecided};

pub(crate) const NOTATION: Notation = Notation {
    expected: "a tile or its exponent",
    is_symbol: |letter| letter.is_ascii_hexdigit() && letter.is_alphabetic(),
    fold: |length, _| Some(length.isqrt()).filter(|side| *side > 2 && side * side == length),
    code: |text, place, _| hexadecimal(text, place),
    state: |state| state.pointer("/grid/cells").map(web_game),
    extract: |table| {
        if table.origin == Origin::Picture {
            table.meaning.get_or_insert(Cells::Tiles);
        }
        Ok(())
    },
    meanings: &[Cells::Tiles, Cells::Exponents, Cells::Reversed],
    likely: |tables, _| likely(tables),
    decode,
    ..Notation::PLAIN
};

/// Numbers that can be tiles are. Others are exponents if play could reach them.
fn likely(tables: &[&Table]) -> Result<Cells> {
    let is_tile = |mark| exponent(mark, Cells::Tiles).is_some();
    let is_typed = |table: &&Table| table.origin != Origin::Program;
    if (tables.iter()).all(|table| is_typed(table) && table.marks().all(is_tile)) {
        return Ok(Cells::Tiles);
    }
    for table in tables.iter().copied().filter(is_typed) {
        let level = |mark| exponent(mark, Cells::Exponents).unwrap_or(u8::MAX);
        let mut levels: Vec<_> = table.marks().map(level).collect();
        levels.sort_unstable();
        // A tile is built in the cells that larger ones leave free, from tiles of 4 at best.
        let can_be_built = (levels.iter().zip(2..)).all(|(&level, most)| u32::from(level) <= most);
        let slips = table.marks().filter(|&mark| !is_tile(mark)).count();
        // One slip among tiles is far likelier than a tile of 65536 with no others near it.
        if !can_be_built || slips == 1 && levels.contains(&16) {
            let (place, mark) = (table.placed())
                .max_by_key(|&(_, mark)| (!is_tile(mark), level(mark)))
                .expect("a table has a cell");
            let doubt = place.expected("a tile, or exponents that play could reach", mark);
            let doubt = format_args!("{doubt}. If it is no slip");
            return Err(undecided(doubt, "exponents"));
        }
    }
    Ok(Cells::Exponents)
}

fn exponent(mark: Mark, meaning: Cells) -> Option<u8> {
    let exponent = match (mark, meaning) {
        (Mark::Empty | Mark::Number(0), _) => 0,
        (Mark::Number(tile @ 2..), Cells::Tiles) if tile.count_ones() == 1 => tile.ilog2(),
        (_, Cells::Tiles) => return None,
        (Mark::Number(exponent), _) => exponent.try_into().ok()?,
        (Mark::Symbol(digit), _) => digit.to_digit(16)?,
    };
    (exponent <= MAX_GIVEN_EXPONENT.into()).then_some(exponent as u8)
}

fn decode(table: &Table, meaning: Cells) -> Result<Vec<u8>> {
    let expected = match meaning {
        Cells::Tiles => format!("0 or a power of 2 from 2 to 2^{MAX_GIVEN_EXPONENT}"),
        _ => format!("an exponent from 0 to {MAX_GIVEN_EXPONENT}"),
    };
    let mut cells = table.decode(expected, |mark| exponent(mark, meaning))?;
    if meaning == Cells::Reversed {
        let is_number = table.origin == Origin::Program;
        ensure!(
            is_number,
            Board,
            "only a hexadecimal number of 16 digits can be reversed"
        );
        cells.reverse();
    }
    Ok(cells)
}

/// A line that ends with a board of 4 by 4 as one number. After `0x`, it may lack its first zeros.
fn hexadecimal(text: &str, place: Place) -> Coded {
    let line = text.split(['\n', '#']).next()?.trim();
    let line = line.trim_matches(['"', '\'', '`', ',']);
    let word = line.rsplit([':', '=']).next()?.trim();
    let digits = word
        .strip_prefix("0x")
        .or(word.strip_prefix("0X"))
        .or((word.len() == 16).then_some(word))?;
    let number = u64::from_str_radix(digits, 16).ok()?;
    if line.matches("0x").count() > 1 {
        return Some(Err(place.error("expected one hexadecimal number in a line")));
    }
    let digit = |at: u64| Mark::Number((number >> (4 * at) & 15) as i64);
    let marks = Vec::from_iter((0..16).rev().map(digit));
    Some(Ok((Table::folded(&marks, 4, place), 1)))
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
        ..Table::new((0..height).map(row).collect())?
    })
}
