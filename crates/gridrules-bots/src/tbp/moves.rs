//! Moves, and what they mean on our boards.

use std::fmt;

use gridrules::tetris::{GuidelinePosition, Piece, Placement, Spin};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ROWS;
use super::json::{self, attribute, field, read_piece};
use crate::Result;

/// Where a piece locks, and how. The piece tells whether hold is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Move {
    /// Where.
    pub location: Location,
    /// What the lock counts as.
    pub spin: Spin,
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    /// The piece.
    #[serde(rename = "type", serialize_with = "json::piece")]
    pub piece: Piece,
    /// Which way it faces.
    pub orientation: Orientation,
    /// The column of its centre.
    pub x: i32,
    /// The row of its centre, from the floor.
    pub y: i32,
}

/// A piece spawns facing north, and a clockwise turn makes that east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "they are the points of the compass")]
pub enum Orientation {
    North,
    East,
    South,
    West,
}

impl Orientation {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
}

impl Location {
    /// Its cells as in [`Placement::cells`]: (row, column) from the top left, in ascending order.
    pub fn cells(&self) -> [(i32, i32); 4] {
        // As (right, up) from the centre, facing north.
        let shape = match self.piece {
            Piece::I => [(-1, 0), (0, 0), (1, 0), (2, 0)],
            Piece::L => [(-1, 0), (0, 0), (1, 0), (1, 1)],
            Piece::J => [(-1, 1), (-1, 0), (0, 0), (1, 0)],
            Piece::T => [(-1, 0), (0, 0), (0, 1), (1, 0)],
            Piece::Z => [(-1, 1), (0, 1), (0, 0), (1, 0)],
            Piece::S => [(-1, 0), (0, 0), (0, 1), (1, 1)],
            Piece::O => [(0, 0), (0, 1), (1, 0), (1, 1)],
        };
        let mut cells = shape.map(|offset: (i32, i32)| {
            let turns = 0..self.orientation as u8;
            let (right, up) = turns.fold(offset, |(right, up), _| (up, -right));
            let row = (ROWS as i32 - 1 - up).saturating_sub(self.y);
            (row, self.x.saturating_add(right))
        });
        cells.sort_unstable();
        cells
    }

    /// The first one that has a placement's cells.
    pub(super) fn covering(piece: Piece, cells: [(i32, i32); 4]) -> Self {
        let aligned = Orientation::ALL.map(|orientation| {
            let at = |x, y| Self {
                piece,
                orientation,
                x,
                y,
            };
            let (row, col) = at(0, 0).cells()[0];
            at(cells[0].1 - col, row - cells[0].0)
        });
        (aligned.into_iter().find(|own| own.cells() == cells)).expect("the cells are the piece's")
    }
}

impl Move {
    pub(super) fn read(value: &Value) -> Result<Self> {
        let location = attribute(value, "location")?;
        Ok(Self {
            location: Location {
                piece: read_piece(attribute(location, "type")?)?,
                orientation: field(location, "orientation")?,
                x: field(location, "x")?,
                y: field(location, "y")?,
            },
            spin: field(value, "spin")?,
        })
    }

    /// Its placement, if the position has it. Games differ in what they call a mini, so only a spin
    /// where there can be none is refused.
    pub fn find(&self, position: &GuidelinePosition) -> Option<Placement> {
        let (piece, cells) = (self.location.piece, self.location.cells());
        let placements = match position.falling()?.piece == piece {
            true => position.placements(),
            false => position.hold_placements(),
        };
        (placements.iter())
            .filter(|own| own.piece() == piece && own.cells() == cells)
            .filter(|own| self.spin == Spin::None || own.spin() != Spin::None)
            .min_by_key(|own| own.spin() != self.spin)
    }
}

impl From<Placement> for Move {
    fn from(placement: Placement) -> Self {
        Self {
            location: Location::covering(placement.piece(), placement.cells()),
            spin: placement.spin(),
        }
    }
}

/// Such as `T north none [4, 0]`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { piece, x, y, .. } = self.location;
        let facing = ["north", "east", "south", "west"][self.location.orientation as usize];
        let (piece, spin) = (piece.letter(), self.spin.name());
        write!(f, "{piece} {facing} {spin} [{x}, {y}]")
    }
}
