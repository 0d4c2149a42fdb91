//! The answers that several modules give.

use gridrules::tetris::{Placement, TetrisPosition};
use gridrules::{OptionRow, OptionType};
use serde::Serialize;

use crate::Result;

pub fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record's keys are text")
}

/// `half_turns` as `halfTurns`.
pub fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for letter in name.chars() {
        if letter.is_ascii_alphabetic() && camel.ends_with('_') {
            camel.pop();
            camel.push(letter.to_ascii_uppercase());
        } else {
            camel.push(letter);
        }
    }
    camel
}

pub fn placement(
    position: &dyn TetrisPosition,
    placement: &Placement,
    actions: Vec<usize>,
) -> Result<records::Placement> {
    let rating = position.rating(placement)?;
    Ok(records::Placement {
        piece: placement.piece() as u8,
        cells: placement.cells(),
        spin: placement.spin().name(),
        hold: placement.holds(),
        actions,
        rows_cleared: rating.rows_cleared,
        features: rating.features.map(f64::from),
    })
}

/// [`placement`], with the actions that play it.
pub fn routed(position: &dyn TetrisPosition, placed: &Placement) -> Result<records::Placement> {
    placement(
        position,
        placed,
        position.actions(placed).unwrap_or_default(),
    )
}

pub fn options(rows: Vec<OptionRow>) -> String {
    let describe = |row: OptionRow| records::OptionRow {
        name: camel_case(row.name),
        values: row.values.to_string(),
        default: match (row.values, row.default) {
            (OptionType::Whole(..) | OptionType::Real(..), Some(text)) => {
                text.parse::<serde_json::Number>().ok().into()
            }
            (OptionType::Flag, Some(text)) => (text == "true").into(),
            (_, text) => text.into(),
        },
        help: row.help,
    };
    json(&Vec::from_iter(rows.into_iter().map(describe)))
}
