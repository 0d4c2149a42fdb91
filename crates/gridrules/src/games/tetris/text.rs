//! The presets in words: what they share of their moves' names, their rules and their refusals.

use super::piece::Shape;
use super::queue::Given;
use super::{
    DROP, Falling, HALF_TURN, HOLD, LEFT, Piece, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP, TICK,
};
use crate::base::Words;
use crate::base::answer::NO_ACTION;
use crate::base::words::sides;

pub(super) const FALLING_TEXT: &str =
    "@ is the falling piece, and : is where a drop would lock it.";
pub(super) const RANDOM_TEXT: &str = "Each new piece is any of the seven, all equally likely.";

pub(super) fn key_name(key: usize) -> String {
    const NAMES: [&str; 9] = [
        "left",
        "right",
        "rotate anticlockwise",
        "drop",
        "tick",
        "rotate clockwise",
        "hold",
        "soft drop",
        "half turn",
    ];
    NAMES[key].to_owned()
}

/// Takes the key of any preset, so that "soft drop" is never "drop". A turn that says no direction is
/// `bare_turn`.
pub(super) fn read_key(words: &mut Words<'_>, bare_turn: usize) -> Option<usize> {
    let mut rest = *words;
    let is_rotation = rest.take(&["rotate"]);
    let is_turn = is_rotation || rest.take(&["turn"]);
    if is_turn {
        rest.name(&[("the piece", 0), ("piece", 0), ("it", 0)]);
    }
    let sides = [
        ("left", ROTATE),
        ("right", ROTATE_CLOCKWISE),
        ("180", HALF_TURN),
    ];
    let turn = rest
        .name(&DIRECTIONS)
        .or_else(|| is_turn.then(|| rest.name(&sides))?);
    if let Some(turn) = turn.or(is_rotation.then_some(bare_turn)) {
        *words = rest;
        return Some(turn);
    }
    words.name(&[
        ("left", LEFT),
        ("right", RIGHT),
        ("drop", DROP),
        ("hard drop", DROP),
        ("tick", TICK),
        ("hold", HOLD),
        ("soft drop", SOFT_DROP),
        ("half turn", HALF_TURN),
    ])
}

const DIRECTIONS: [(&str, usize); 7] = [
    ("clockwise", ROTATE_CLOCKWISE),
    ("cw", ROTATE_CLOCKWISE),
    ("anticlockwise", ROTATE),
    ("anti clockwise", ROTATE),
    ("counterclockwise", ROTATE),
    ("counter clockwise", ROTATE),
    ("ccw", ROTATE),
];

/// The names of so many quarter turns.
pub(super) const CLOCKWISE: [&str; 4] = [
    "no turn",
    "1 turn clockwise",
    "2 turns",
    "3 turns clockwise",
];
pub(super) const ANTICLOCKWISE: [&str; 4] = [
    "no turn",
    "1 turn anticlockwise",
    "2 turns",
    "3 turns anticlockwise",
];

/// Takes a count of turns either way, and gives it as turns in the direction of the `key`.
pub(super) fn read_turns(words: &mut Words<'_>, key: usize) -> Option<usize> {
    const TURNS: [&str; 4] = ["turn", "turns", "rotation", "rotations"];
    const COUNTS: [(&str, usize); 6] = [
        ("no", 0),
        ("zero", 0),
        ("one", 1),
        ("two", 2),
        ("half", 2),
        ("three", 3),
    ];
    let leads = words.take(&TURNS);
    let count = words.number().or_else(|| words.name(&COUNTS))?;
    if !leads && !words.take(&TURNS) {
        return None;
    }
    let sides = [("left", ROTATE), ("right", ROTATE_CLOCKWISE)];
    Some(
        match words.name(&DIRECTIONS).or_else(|| words.name(&sides)) {
            _ if count > 3 => NO_ACTION,
            Some(direction) if direction != key => (4 - count) % 4,
            _ => count,
        },
    )
}

/// The start of a preset's rules.
pub(super) fn board_text(size: (usize, usize), given: Given) -> String {
    let shape = |piece: Piece| {
        let rows = rows_of(piece.pivoted(0), "#", "").join("/");
        format!("{} {rows}", piece.letter())
    };
    format!(
        "The game is Tetris, on a board of {}. Rows count from 1 at the floor, and columns from 1 at the left. \
        A dot is an empty cell, and a letter is a filled one. A full row is cleared, and the rows above it \
        move down.\n\
        The pieces, with a slash between their rows, are {}.{}",
        sides(size),
        Piece::ALL.map(shape).join(", "),
        if given == Given::NONE {
            ""
        } else {
            " The first pieces are set in advance."
        }
    )
}

fn rows_of(shape: &Shape, filled: &str, between: &str) -> Vec<String> {
    let row = |row| {
        let cell = |col| {
            if shape.cells.contains(&(row, col)) {
                filled
            } else {
                "."
            }
        };
        Vec::from_iter((shape.left..=shape.right).map(cell)).join(between)
    };
    (shape.top..=shape.bottom).map(row).collect()
}

/// How many different shapes turning gives.
fn count_shapes(piece: Piece) -> usize {
    match piece {
        Piece::O => 1,
        Piece::I | Piece::Z | Piece::S => 2,
        Piece::L | Piece::J | Piece::T => 4,
    }
}

/// Draws each different shape of a piece, under the start of the names that play it.
pub(super) fn write_shapes(
    text: &mut String,
    piece: Piece,
    prefix: &str,
    names: [&str; 4],
    shape: impl Fn(usize) -> &'static Shape,
) {
    for (turns, name) in names.into_iter().enumerate().take(count_shapes(piece)) {
        text.push(piece.letter());
        text.extend([" after \"", prefix, name, "\":\n"]);
        for row in rows_of(shape(turns), "@", " ") {
            text.extend(["  ", &row, "\n"]);
        }
    }
}

/// Why a shape cannot be played from a column, whatever the board holds.
pub(super) fn why_misshapen(
    piece: Piece,
    (turns, names): (usize, [&str; 4]),
    shape: &Shape,
    (col, cols): (usize, usize),
) -> Option<String> {
    let (letter, name, fewest) = (piece.letter(), names[turns], turns % count_shapes(piece));
    let width = (shape.right - shape.left) as usize + 1;
    if fewest < turns {
        let same = names[fewest];
        return Some(format!(
            "The {letter} has the same shape after \"{name}\" as after \"{same}\", so say \"{same}\"."
        ));
    }
    (col + width > cols).then(|| {
        format!(
            "The {letter} is {width} columns wide after \"{name}\", so its leftmost cell must be in column {} or less.",
            cols + 1 - width
        )
    })
}

/// Why a key does not move the falling piece.
pub(super) fn why_blocked(
    falling: Option<Falling>,
    (rows, cols): (usize, usize),
    key: usize,
) -> String {
    let cells = || falling.into_iter().flat_map(|falling| falling.cells);
    let is_in = |wall: usize| cells().any(|(_, col)| col == wall as i32);
    let is_on_floor = cells().any(|(row, _)| row + 1 == rows as i32);
    let reason = match key {
        LEFT if is_in(0) => "The piece cannot move left: it is at the wall.",
        LEFT => "The piece cannot move left: a filled cell is in the way.",
        RIGHT if is_in(cols - 1) => "The piece cannot move right: it is at the wall.",
        RIGHT => "The piece cannot move right: a filled cell is in the way.",
        SOFT_DROP if is_on_floor => "The piece cannot move down: it is on the floor.",
        SOFT_DROP => "The piece cannot move down: it rests on a filled cell.",
        HOLD => "Hold has been used, and cannot be used again until the piece locks.",
        _ => "The piece has no room to turn that way here.",
    };
    reason.into()
}
