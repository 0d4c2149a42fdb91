//! How people and other programs write a board, and what the keys are called.

use super::shown::FALLING_CELL;
use super::{GARBAGE, Piece, fumen};
use crate::base::notation::{Mark, Notation};

const EXPECTED: &str =
    "a piece's letter or number from 1 to 7, one of X, G, # and 9, or an empty cell";

pub(crate) const NOTATION: Notation = Notation {
    expected: EXPECTED,
    is_symbol: |letter| cell_of(letter).is_some(),
    numbers: FALLING_CELL as usize,
    meanings: &[],
    decode: |table, _| {
        table.decode(EXPECTED, |mark| match mark {
            Mark::Empty => Some(0),
            Mark::Number(cell) => {
                (u8::try_from(cell).ok()).filter(|&cell| cell < FALLING_CELL || cell == GARBAGE)
            }
            Mark::Symbol(letter) => cell_of(letter),
        })
    },
    is_doubtful: |_| false,
    code: fumen::read,
    state: |_| None,
    picture: None,
    may_be_flat: false,
    has_floor: true,
};

fn cell_of(letter: char) -> Option<u8> {
    match letter.to_ascii_uppercase() {
        // The picture's falling piece and its landing place.
        '@' | ':' => Some(0),
        'X' | 'G' | '#' => Some(GARBAGE),
        letter => (Piece::ALL
            .into_iter()
            .find(|piece| piece.letter() == letter))
        .map(Piece::cell),
    }
}

pub(super) fn key_name(key: usize) -> String {
    const NAMES: [&str; 9] = [
        "left",
        "right",
        "rotate",
        "drop",
        "tick",
        "rotate clockwise",
        "hold",
        "soft drop",
        "half turn",
    ];
    NAMES[key].to_owned()
}

pub(super) fn turns_name(turns: usize) -> &'static str {
    ["no turn", "1 turn", "2 turns", "3 turns"][turns]
}
