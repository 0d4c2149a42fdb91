//! The pieces that a text draws in the well, or names beside it.

use super::named::{self, Topic};
use crate::base::Result;
use crate::base::notation::{Mark, Origin, Row, Table};
use crate::games::tetris::guideline::RuleSet;
use crate::games::tetris::shown::{FALLING_CELL, preview};
use crate::games::tetris::{GARBAGE, Piece};

/// As many as the option `queue` takes.
const MAX_QUEUE: usize = 21;
const FALLING: Mark = Mark::Symbol('@');
const GHOST: Mark = Mark::Symbol(':');

/// Takes the falling piece and full rows out of the table, and names the pieces as options.
pub(super) fn extract(table: &mut Table) -> Result<()> {
    let named = named::read(&table.notes)?;
    let said = |topic| named.get(&topic).map_or("", String::as_str);
    let coded = table.options.get("queue").unwrap_or("").to_uppercase();
    let is_stack_alone =
        table.origin == Origin::Program && !(coded.is_empty() && said(Topic::Queue).is_empty());
    let drawn = (!is_stack_alone).then(|| take_falling(table)).flatten();
    // Letters that start with a block are the stack, and not the whole well.
    let is_letter = |mark: &Mark| matches!(mark, Mark::Symbol(_));
    if table.rows[0].marks.iter().any(is_letter) && table.origin == Origin::Anyone {
        table.origin = Origin::Stack;
    }
    clear_full_rows(table);

    let place = table.place();
    let drawn = String::from_iter(drawn.map(Piece::letter)).to_uppercase();
    let falling = agreed(&drawn, said(Topic::Falling));
    // A text may give the next piece both by itself and in the queue.
    let (next, queue) = (said(Topic::Next), said(Topic::Queue));
    let next = if queue.starts_with(next) { "" } else { next };
    let queue = falling.map(|falling| [falling, next, queue].concat());
    let held = table.options.get("hold").unwrap_or("").to_uppercase();
    let queue = queue.as_deref().and_then(|queue| agreed(&coded, queue));
    let (Some(queue), Some(held)) = (queue, agreed(&held, said(Topic::Hold))) else {
        return Err(place.error("the board's pieces are not those that the text names: remove one"));
    };
    // Where no piece is said to fall, the first of the next ones is taken to.
    if falling == Some("") && !queue.is_empty() && !queue.starts_with(said(Topic::Mentioned)) {
        return Err(place.error("the falling piece is in doubt: name it, as in \"Current: T\""));
    }
    let mut queue = [queue, said(Topic::Added)].concat();
    queue.truncate(MAX_QUEUE);
    let modern = [Topic::Hold, Topic::Allowed, Topic::Combo];
    if !held.is_empty() || modern.iter().any(|topic| named.contains_key(topic)) {
        table.set("preset", "guideline");
    }
    // Our picture has a chain only under the rules that count it.
    if table.origin == Origin::Picture && named.contains_key(&Topic::Chain) {
        table.set("rules", RuleSet::League.name());
    }
    let chain = said(Topic::Chain).trim_start_matches('0');
    let back_to_back = if chain.is_empty() {
        said(Topic::BackToBack)
    } else {
        "true"
    };
    for (name, value) in [
        ("queue", queue.as_str()),
        ("hold", held),
        ("level", said(Topic::Level)),
        ("combo", said(Topic::Combo).trim_start_matches('0')),
        ("back_to_back", back_to_back),
        ("chain", chain),
    ] {
        if !value.is_empty() {
            table.set(name, value);
        }
    }
    Ok(())
}

/// The longer of two lists of pieces, if it starts with the other.
fn agreed<'a>(one: &'a str, other: &'a str) -> Option<&'a str> {
    let longer = one.max(other);
    longer.starts_with(one.min(other)).then_some(longer)
}

/// Empties the cells of the falling piece and its ghost.
fn take_falling(table: &mut Table) -> Option<Piece> {
    let cells = |table: &Table, rows: usize, is_wanted: &dyn Fn(Mark) -> bool| -> Vec<_> {
        let marks = table.marks().take(rows * table.cols()).enumerate();
        let wanted = marks.filter(|&(_, mark)| is_wanted(mark));
        wanted
            .map(|(at, _)| (at / table.cols(), at % table.cols()))
            .collect()
    };
    let height = table.rows.len();
    let ghost = cells(table, height, &|mark| mark == GHOST);
    let mut falling = cells(table, height, &|mark| {
        mark == FALLING || mark == Mark::Number(FALLING_CELL.into())
    });
    // In our own picture, the piece may be partly above the board.
    if piece_of(&falling).is_none() && table.origin != Origin::Picture && ghost.is_empty() {
        let is_empty = |row: usize| table.rows[row].marks.iter().all(|mark| mark.is_empty());
        let gap = (0..height)
            .skip_while(|&row| is_empty(row))
            .find(|&row| is_empty(row));
        falling = cells(table, gap?, &|mark| !mark.is_empty());
        let is_garbage = |&(row, col): &(usize, usize)| match table.rows[row].marks[col] {
            Mark::Symbol(letter) => "XxGg".contains(letter),
            mark => mark == Mark::Number(GARBAGE.into()),
        };
        piece_of(&falling).filter(|_| !falling.iter().any(is_garbage))?;
    }
    for &(row, col) in falling.iter().chain(&ghost) {
        table.rows[row].marks[col] = Mark::Empty;
    }
    piece_of(&falling).or(piece_of(&ghost))
}

fn piece_of(cells: &[(usize, usize)]) -> Option<Piece> {
    let cells = <[_; 4]>::try_from(cells).ok()?;
    let shape = preview(cells.map(|(row, col)| (row as i32, col as i32)));
    let widened = |(row, col): (i8, i8)| (row.into(), col.into());
    let has_shape = |piece: Piece, turns| preview(piece.pivoted(turns).cells.map(widened)) == shape;
    (Piece::ALL.into_iter()).find(|&piece| (0..4).any(|turns| has_shape(piece, turns)))
}

fn clear_full_rows(table: &mut Table) {
    let is_block = |mark: &Mark| matches!(mark, Mark::Symbol(_) | Mark::Number(1..=7 | 9));
    let is_full = |row: &Row| row.marks.iter().all(is_block);
    table.rows.sort_by_key(|row| !is_full(row));
    for row in table.rows.iter_mut().filter(|row| is_full(row)) {
        row.marks.fill(Mark::Empty);
    }
}

pub(super) fn pieces(word: &str) -> Option<Vec<Piece>> {
    let piece = |letter: char| {
        Piece::ALL
            .into_iter()
            .find(|piece| piece.letter().eq_ignore_ascii_case(&letter))
    };
    word.chars().map(piece).collect()
}
