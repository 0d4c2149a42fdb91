//! How people and other programs write a board of colours, as SameGame and Cross Clear have.

use percent_encoding::percent_decode_str;

use crate::base::board::highest;
use crate::base::error::ensure;
use crate::base::notation::{Cells, Coded, Fits, Mark, Notation, Origin, Place, Table, undecided};
use crate::base::quote::quoted;
use crate::base::words::sides;
use crate::base::{Board, Result};

/// The notation of a game with so many colours, which may or may not have a move on a full board.
pub(super) const fn notation<const COLORS: u8, const PLAYS_FULL: bool>() -> Notation {
    Notation {
        expected: "a colour's number or letter",
        is_symbol: |letter| letter.is_ascii_alphabetic(),
        code: |text, place, _| read_game_id(text, place),
        extract: |table| {
            let notes = table.notes.clone();
            let level = (notes.last())
                .and_then(|(_, status)| status.rsplit_once(", level "))
                .and_then(|(_, rest)| rest.split(',').next());
            if let Some(level) = level.filter(|_| table.origin == Origin::Picture) {
                table.set("level", level);
            }
            Ok(())
        },
        meanings: &[Cells::FromOne, Cells::FromZero],
        likely: |tables, fits| likely(tables, fits, PLAYS_FULL),
        decode: |table, meaning| decode(table, meaning, COLORS),
        ..Notation::PLAIN
    }
}

/// Zeros are empty cells where they can be: a colour's cells seldom lie only where gaps could.
fn likely(tables: &[&Table], fits: Fits, plays_full: bool) -> Result<Cells> {
    let marks = tables.iter().flat_map(|table| table.marks());
    let has = |wanted| marks.clone().any(|mark| mark == wanted);
    let has_letters = marks.clone().any(|mark| matches!(mark, Mark::Symbol(_)));
    let may_be_color = has(Mark::Number(0)) && !has_letters && (plays_full || has(Mark::Empty));
    if has(Mark::Number(-1)) {
        return Ok(Cells::FromZero);
    }
    match (may_be_color && fits(Cells::FromZero), fits(Cells::FromOne)) {
        (true, true) if has(Mark::Empty) => Err(undecided(
            "beside other empty cells, 0 may be a colour",
            "from-0 or from-1",
        )),
        (true, false) => Ok(Cells::FromZero),
        _ => Ok(Cells::FromOne),
    }
}

fn decode(table: &Table, meaning: Cells, colors: u8) -> Result<Vec<u8>> {
    let mut letters = Vec::from_iter(table.marks().filter_map(|mark| match mark {
        Mark::Symbol(letter) => Some(letter),
        _ => None,
    }));
    if let Some(&first) = letters.first() {
        letters.retain(|letter| letter.is_lowercase() == first.is_lowercase());
        letters.sort_unstable();
        letters.dedup();
        return decode_letters(table, &letters, colors);
    }
    let first = i64::from(meaning != Cells::FromZero);
    let (empty, last) = (first - 1, first + i64::from(colors) - 1);
    let expected = format_args!("a colour from {first} to {last}, or {empty} for none");
    table.decode(expected, |mark| match mark {
        Mark::Number(color) => u8::try_from(color - empty).ok().filter(|&it| it <= colors),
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
        Mark::Symbol(letter) => match letters.binary_search(&letter).ok()? as u8 {
            rank if are_initials => (rank < colors).then_some(rank + 1),
            _ => Some(in_alphabet(letter)),
        },
    })
}

/// A game ID of Simon Tatham's Same Game, such as `4x3c3s2:1,1,3,…`, alone or at the end of a link.
fn read_game_id(text: &str, place: Place) -> Coded {
    let words = text.lines().next()?.split_whitespace();
    let words = words.take_while(|word| !word.starts_with('#'));
    let mut ids = words.filter_map(|word| game_id_in(word, place));
    Some(match (ids.next()?, ids.next()) {
        (id, None) => id.map(|table| (table, 1)),
        _ => Err(place.error("expected one game ID in a line")),
    })
}

fn game_id_in(word: &str, place: Place) -> Option<Result<Table>> {
    let id = word.split_once(".html#").map_or(word, |(_, id)| id);
    let id = percent_decode_str(id.trim_matches(['"', '\'', '`', '>', ')'])).decode_utf8_lossy();
    let (settings, rest) = id.split_at(id.find([':', '#'])?);
    let (cols, rows) = settings.split(['c', 's', 'r']).next()?.split_once('x')?;
    let size = (rows.parse().ok()?, cols.parse().ok()?);
    let subtract = settings.split_once('s').map_or("2", |(_, rest)| rest);
    Some(match rest.strip_prefix(':') {
        Some("") => return None,
        Some(cells) => game_id_table(size, subtract.trim_end_matches('r'), cells, place),
        None => Err(place.expected("a game ID with a colon and its cells", "a random seed")),
    })
}

fn game_id_table((rows, cols): (u8, u8), subtract: &str, cells: &str, at: Place) -> Result<Table> {
    let color = |cell: &str| match cell.parse::<u8>() {
        Ok(color) => Ok(Mark::Number(color.into())),
        Err(_) => Err(at.expected("a colour's number in the game ID", quoted(cell))),
    };
    let marks = cells.trim_end_matches(',').split(',').map(color);
    let marks: Vec<_> = marks.collect::<Result<_>>()?;
    let count = usize::from(rows) * usize::from(cols);
    if marks.len() != count {
        let wanted = format_args!("{count} cells in a game ID of {cols}x{rows}");
        return Err(at.expected(wanted, marks.len()));
    }
    if !["1", "2"].contains(&subtract) {
        return Err(at.error("a game ID scores by s1 or s2"));
    }
    let mut table = Table::folded(&marks, cols.into(), at);
    table.meaning = Some(Cells::FromOne);
    table.set("preset", "tatham");
    table.set("subtract", subtract);
    Ok(table)
}

/// That program wants three colours or more. It scores (n − `subtract`)².
pub(crate) fn game_id(board: &Board, subtract: &str) -> Result<String> {
    let (rows, cols, colors) = (board.rows(), board.cols(), highest(board.cells()).max(3));
    ensure!(rows * cols > 1, Board, "a game ID needs two cells or more");
    let cells = Vec::from_iter(board.cells().iter().map(u8::to_string)).join(",");
    Ok(format!("{cols}x{rows}c{colors}s{subtract}:{cells}"))
}

/// The name of the action that clicks a cell.
pub(super) fn cell_name(cell: usize, cols: usize) -> String {
    format!("row {}, column {}", cell / cols + 1, cell % cols + 1)
}

/// How such a name is written, and a cell whose row and column differ if the board has one.
pub(super) fn cell_form((rows, cols): (usize, usize)) -> (String, usize) {
    let form = format!("\"row R, column C\", with R from 1 to {rows} and C from 1 to {cols}");
    (form, (rows.min(2) - 1) * cols + cols.min(3) - 1)
}

/// The start of the rules of a game of colours.
pub(super) fn board_text(title: &str, size: (usize, usize), colors: u8) -> String {
    format!(
        "The game is {title}, on a board of {}. Rows count from 1 at the top, and columns from 1 at the left. \
        A letter is a tile of that colour, and a dot is an empty cell. A random deal has {colors} colour{}.",
        sides(size),
        if colors == 1 { "" } else { "s" }
    )
}
