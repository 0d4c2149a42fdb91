//! The inputs that Tetris adds to those of every game.

use serde::Deserialize;
use serde_json::json;

use super::placement::{Placement, TetrisPosition};
use super::spin::Spin;
use crate::base::error::bail;
use crate::base::{InputKind, OwnInput, Result};
use crate::engine::Input;

/// What only Tetris takes. It converts to an [`Input`], and so does a [`Placement`].
///
/// ```
/// use gridrules::Replay;
/// use gridrules::tetris::TetrisInput;
///
/// let mut replay = Replay::new(&"tetris(preset=guideline)".parse()?)?;
/// let garbage = TetrisInput::Garbage { rows: 2, hole: 3 };
/// replay.play(garbage.into())?;
/// assert_eq!(TetrisInput::of(replay.inputs()[0]), Some(garbage));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TetrisInput {
    /// A whole placement as one move, with no points for its drop.
    Place {
        /// As (row, column), in any order.
        cells: [(i8, i8); 4],
        /// What the lock counts as.
        spin: Spin,
        /// Whether hold comes first.
        hold: bool,
    },
    /// Garbage, in the presets `guideline` and `placements`.
    Garbage {
        /// How many rows rise.
        rows: usize,
        /// The column that they leave empty.
        hole: usize,
    },
    /// Garbage after which the falling piece spawns again, as in a match.
    Rise {
        /// How many rows rise.
        rows: usize,
        /// The column that they leave empty.
        hole: usize,
    },
}

pub(super) const PLACE: &InputKind = &InputKind {
    name: "place",
    what: "a whole placement",
    form: r#"{"cells": four [row, col], "spin": "none", "hold": false}"#,
    is_move: true,
    write: |words| {
        let (cells, spin, hold) = unpack(words);
        vec![
            ("cells", json!(cells)),
            ("spin", json!(spin)),
            ("hold", json!(hold)),
        ]
    },
    read: |fields| {
        let SavedPlace { cells, spin, hold } = SavedPlace::deserialize(fields).ok()?;
        Some(pack(cells, spin, hold))
    },
};

pub(super) const GARBAGE: &InputKind = &InputKind {
    name: "garbage",
    what: "garbage",
    form: r#"{"rows": r, "hole": h}"#,
    is_move: false,
    write: |[rows, hole]| vec![("rows", json!(rows)), ("hole", json!(hole))],
    read: |fields| {
        let SavedGarbage { rows, hole } = SavedGarbage::deserialize(fields).ok()?;
        Some([rows as u64, hole as u64])
    },
};

pub(super) const RISE: &InputKind = &InputKind {
    name: "rise",
    ..*GARBAGE
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlace {
    cells: [(i8, i8); 4],
    spin: Spin,
    hold: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGarbage {
    rows: usize,
    hole: usize,
}

fn pack(cells: [(i8, i8); 4], spin: Spin, hold: bool) -> [u64; 2] {
    let cells = bytemuck::cast(cells.map(<[i8; 2]>::from));
    [cells, (spin as u64) << 1 | u64::from(hold)]
}

fn unpack([cells, flags]: [u64; 2]) -> ([(i8, i8); 4], Spin, bool) {
    let cells: [[i8; 2]; 4] = bytemuck::cast(cells);
    let spin = Spin::ALL[(flags >> 1) as usize % Spin::ALL.len()];
    (cells.map(Into::into), spin, flags & 1 != 0)
}

impl TetrisInput {
    /// The placement that it names in this position. One that the position lacks is an error, as is garbage.
    pub fn find(self, position: &dyn TetrisPosition) -> Result<Placement> {
        let Self::Place { cells, spin, hold } = self else {
            bail!(Action, "garbage is no placement");
        };
        position.find_placement(cells.map(|(row, col)| (row.into(), col.into())), spin, hold)
    }

    /// What an input means, if it is one of these.
    pub fn of(input: Input) -> Option<Self> {
        match input {
            Input::Own(OwnInput { kind, words }) if kind == PLACE => {
                let (cells, spin, hold) = unpack(words);
                Some(Self::Place { cells, spin, hold })
            }
            Input::Own(input) if input.kind == RISE => {
                garbage(input).map(|(rows, hole)| Self::Rise { rows, hole })
            }
            Input::Own(input) => garbage(input).map(|(rows, hole)| Self::Garbage { rows, hole }),
            _ => None,
        }
    }
}

/// The rows and the hole, if the input is either kind of garbage.
pub(super) fn garbage(
    OwnInput {
        kind,
        words: [rows, hole],
    }: OwnInput,
) -> Option<(usize, usize)> {
    (kind == GARBAGE || kind == RISE).then_some((rows as usize, hole as usize))
}

/// Whether the input has the falling piece spawn again in `guideline`.
pub(super) fn respawns(input: OwnInput) -> bool {
    input.kind == RISE && input.words[0] > 0
}

/// The position's placement that an input of the kind [`PLACE`] names.
pub(super) fn placement(position: &impl TetrisPosition, input: OwnInput) -> Result<Placement> {
    let (cells, spin, hold) = unpack(input.words);
    TetrisInput::Place { cells, spin, hold }.find(position)
}

impl From<TetrisInput> for Input {
    fn from(input: TetrisInput) -> Self {
        let (kind, words) = match input {
            TetrisInput::Place { cells, spin, hold } => (PLACE, pack(cells, spin, hold)),
            TetrisInput::Garbage { rows, hole } => (GARBAGE, [rows as u64, hole as u64]),
            TetrisInput::Rise { rows, hole } => (RISE, [rows as u64, hole as u64]),
        };
        Self::Own(OwnInput { kind, words })
    }
}

impl From<Placement> for TetrisInput {
    fn from(placement: Placement) -> Self {
        Self::Place {
            cells: placement.cells().map(|(row, col)| (row as i8, col as i8)),
            spin: placement.spin,
            hold: placement.hold,
        }
    }
}

impl From<Placement> for Input {
    fn from(placement: Placement) -> Self {
        TetrisInput::from(placement).into()
    }
}
