//! Placements in words. Players count rows from 1 at the floor, where the stack stands.

use crate::base::Words;
use crate::base::answer::NO_ACTION;
use crate::base::words::either;
use crate::games::tetris::ROTATE_CLOCKWISE;
use crate::games::tetris::guideline::text::write_state;
use crate::games::tetris::guideline::{GuidelinePosition, field};
use crate::games::tetris::piece::{Placed, SHAPES};
use crate::games::tetris::placement::{ACTION_ROWS, parts_of_action};
use crate::games::tetris::text::{CLOCKWISE, read_turns, why_misshapen, write_shapes};

const ROWS: usize = field::ROWS as usize;
const COLS: usize = field::COLS as usize;

fn prefix(hold: bool) -> &'static str {
    if hold { "hold, " } else { "" }
}

pub(super) fn name(action: usize) -> String {
    let (hold, turns, (row, col)) = parts_of_action(action);
    let [row, col] = [ROWS - row, col + 1].map(|number| number.to_string());
    [
        prefix(hold),
        CLOCKWISE[turns],
        ", row ",
        &row,
        ", column ",
        &col,
    ]
    .concat()
}

/// The action with these parts, as its name counts them.
fn action(hold: usize, turns: usize, row: usize, col: usize) -> usize {
    match (hold, turns, row, col) {
        (..2, ..4, 1..=ACTION_ROWS, 1..=COLS) => {
            ((hold * 4 + turns) * ACTION_ROWS + ACTION_ROWS - row) * COLS + col - 1
        }
        _ => NO_ACTION,
    }
}

pub(super) fn form() -> (String, usize) {
    let form = format!(
        "\"TURNS, row R, column C\" or \"hold, TURNS, row R, column C\", with R from 1 to {ACTION_ROWS} and C \
        from 1 to {COLS}, where TURNS is {}",
        either(CLOCKWISE.map(String::from))
    );
    (form, action(0, 0, 2, 4))
}

/// Takes words on whether hold comes first, and gives 1 if it does.
fn read_hold(words: &mut Words<'_>) -> Option<usize> {
    const REFUSALS: [(&str, usize); 8] = [
        ("no hold", 0),
        ("not hold", 0),
        ("not use hold", 0),
        ("don t hold", 0),
        ("don t use hold", 0),
        ("without hold", 0),
        ("without using hold", 0),
        ("hold false", 0),
    ];
    words.name(&REFUSALS).or_else(|| {
        let is_said =
            words.take(&["hold"]) && !words.take(&["is", "isn", "was", "would", "can", "not"]);
        // In "hold: no, no turn" the first "no" is the hold's.
        let is_refused =
            read_turns(&mut { *words }, ROTATE_CLOCKWISE).is_none() && words.take(&["no"]);
        words.take(&["true", "yes"]);
        is_said.then_some(usize::from(!is_refused))
    })
}

pub(super) fn read(words: &mut Words<'_>) -> Option<usize> {
    let turns = |words: &mut Words<'_>| read_turns(words, ROTATE_CLOCKWISE);
    match words.parts([read_hold, turns, Words::row, Words::column]) {
        [hold, Some(turns), Some(row), Some(col)] => {
            Some(action(hold.unwrap_or(0), turns, row, col))
        }
        // To pass over it would place the other piece.
        [Some(1), ..] if words.is_marked => Some(NO_ACTION),
        _ => None,
    }
}

pub(super) fn why_illegal(position: &GuidelinePosition, action: usize) -> String {
    let (hold, turns, (row, col)) = parts_of_action(action);
    let (piece, matrix) = (position.piece_to_place(hold), &position.matrix);
    let (letter, shape) = (piece.letter(), &SHAPES[piece as usize][turns]);
    if hold && position.play.spawned(piece, matrix).is_none() {
        return format!("The {letter} that hold would bring has no room to appear.");
    }
    if let Some(reason) = why_misshapen(piece, (turns, CLOCKWISE), shape, (col, COLS)) {
        return reason;
    }
    let at = Placed {
        shape,
        row: row as i32 - i32::from(shape.top),
        col: col as i32 - i32::from(shape.left),
    };
    if at.bottom() >= ROWS as i32 {
        let (height, name) = (shape.bottom - shape.top + 1, CLOCKWISE[turns]);
        return format!(
            "The {letter} is {height} rows tall after \"{name}\", so its highest cell must be in row {height} or above."
        );
    }
    if let Some(cell) = matrix
        .indices(at)
        .find(|&cell| matrix.padded_cells()[cell] != 0)
    {
        let (row, col) = (ROWS - cell / COLS, cell % COLS + 1);
        return format!("The {letter} would overlap the filled cell at row {row}, column {col}.");
    }
    match matrix.landing(at).top() as usize {
        top if top == row => {
            format!("The {letter} fits there, but no shifts and turns can bring it there.")
        }
        top => format!(
            "The {letter} would not rest there: it would fall until its highest cell is in row {}.",
            ROWS - top
        ),
    }
}

pub(super) fn write_legend(position: &GuidelinePosition, lines: &mut String) {
    for hold in [false, true].into_iter().filter(|_| !position.play.is_over) {
        let piece = position.piece_to_place(hold);
        write_shapes(lines, piece, prefix(hold), CLOCKWISE, |turns| {
            &SHAPES[piece as usize][turns]
        });
    }
    write_state(position, lines);
}
