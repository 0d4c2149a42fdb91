//! How the presets show a falling piece.

use super::matrix::Matrix;
use super::piece::{Piece, Placed, SHAPES, ascending};
use super::{GARBAGE, Placement};
use crate::base::{Tile, Value};

/// What an observation holds in the cells of the falling piece.
pub(super) const FALLING_CELL: u8 = 8;
/// What an observation's state holds where there is no piece.
pub(super) const NO_PIECE: u8 = 7;

const LANDING_LOOK: u8 = 8;
/// That of a falling I, which the other pieces' follow.
const FALLING_LOOKS: u8 = 10;

const FILLS: [u32; 7] = [
    0x3fd4e0, 0xff8f3f, 0x3e6ff0, 0xa56eff, 0xe5484d, 0x3dbb6c, 0xf7ce46,
];
const LANDING_FILL: u32 = 0x444b5e;
const GARBAGE_FILL: u32 = 0x8c8c8c;

/// The piece in play. Cells are (row, column) in ascending order, and a row above the board is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Falling {
    /// Which piece it is.
    pub piece: Piece,
    /// Where it is.
    pub cells: [(i32, i32); 4],
    /// Where a drop would lock it.
    pub landing: [(i32, i32); 4],
}

impl Falling {
    pub(super) fn new<const ROWS: usize, const COLS: usize>(
        matrix: &Matrix<ROWS, COLS>,
        piece: Piece,
        at: Placed,
    ) -> Self {
        let [cells, landing] = [at, matrix.landing(at)].map(|at| ascending(at.cells()));
        Self {
            piece,
            cells,
            landing,
        }
    }
}

pub(super) fn values(falling: Option<Falling>) -> Vec<(&'static str, Value)> {
    let cells =
        |cells: Option<[(i32, i32); 4]>| Value::Cells(cells.into_iter().flatten().collect());
    vec![
        (
            "piece",
            Value::optional(falling.map(|falling| falling.piece)),
        ),
        ("piece_cells", cells(falling.map(|falling| falling.cells))),
        (
            "landing_cells",
            cells(falling.map(|falling| falling.landing)),
        ),
    ]
}

/// The highest value of an observation. Only a given board brings garbage into a batch.
pub(super) fn max_cell(highest_given: u8) -> u8 {
    FALLING_CELL.max(highest_given)
}

/// A shape moved to the top left corner.
pub(super) fn preview(cells: [(i32, i32); 4]) -> Value {
    let cells = ascending(cells);
    let (top, left) = (
        cells[0].0,
        cells.iter().fold(i32::MAX, |left, cell| left.min(cell.1)),
    );
    Value::Cells(cells.map(|(row, col)| (row - top, col - left)).into())
}

/// Pieces go by their letters.
pub(super) fn word(name: &str, number: i64) -> Option<String> {
    Some(if name.contains("piece") {
        Piece::ALL[number as usize].letter().into()
    } else {
        number.to_string()
    })
}

/// Locked cells carry their piece's letter, garbage `X`, the falling piece `@`, and its landing place `:`.
pub(super) fn tile(look: u8) -> Tile {
    match look {
        0 => Tile::empty(),
        LANDING_LOOK => Tile::new(':', LANDING_FILL),
        GARBAGE => Tile::new('X', GARBAGE_FILL),
        FALLING_LOOKS.. => Tile::new('@', FILLS[usize::from(look - FALLING_LOOKS)]),
        _ => Piece::ALL[usize::from(look - 1)].tile(),
    }
}

/// Puts the falling piece and its landing place over the looks of the locked cells.
#[inline]
pub(super) fn overlay(falling: Option<Falling>, cols: usize, looks: &mut [u8]) {
    let Some(falling) = falling else { return };
    let own_look = FALLING_LOOKS + falling.piece as u8;
    for (cells, look) in [(falling.landing, LANDING_LOOK), (falling.cells, own_look)] {
        for (row, col) in cells.into_iter().filter(|&(row, _)| row >= 0) {
            looks[row as usize * cols + col as usize] = look;
        }
    }
}

/// Paints each piece from its row of the panel.
#[inline]
pub(super) fn paint_pieces(
    pieces: impl IntoIterator<Item = (usize, Piece)>,
    mut paint: impl FnMut(usize, usize, u8),
) {
    for (top, piece) in pieces {
        for (row, col) in piece.shape() {
            paint(top + row, col, piece.cell());
        }
    }
}

impl Piece {
    /// How its locked cells look.
    pub fn tile(self) -> Tile {
        Tile::new(self.letter(), FILLS[self as usize])
    }

    /// Its cells as it spawns in `guideline`, as (row, column) from their top left.
    #[inline]
    pub fn shape(self) -> [(usize, usize); 4] {
        let shape = &SHAPES[self as usize][0];
        (shape.cells).map(|(row, col)| ((row - shape.top) as usize, (col - shape.left) as usize))
    }
}

impl Placement {
    /// What people call it on a board of so many rows, such as "hold, then I: column 10 in rows 1-4".
    /// Players count rows from the floor, where the stack stands.
    pub fn words(&self, rows: usize) -> String {
        let span = |what: &str, low: i32, high: i32| match low == high {
            true => format!("{what} {low}"),
            false => format!("{what}s {low}-{high}"),
        };
        let cells = self.cells();
        // Each row's height, and its first and last column.
        let strips = (cells.chunk_by(|a, b| a.0 == b.0).rev()).map(|row| {
            (
                rows as i32 - row[0].0,
                (row[0].1 + 1, row[row.len() - 1].1 + 1),
            )
        });
        let strips: Vec<_> = strips.collect();
        let parts = strips.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let ((low, (left, right)), (high, _)) = (alike[0], alike[alike.len() - 1]);
            format!(
                "{} in {}",
                span("column", left, right),
                span("row", low, high)
            )
        });
        let hold = if self.hold { "hold, then " } else { "" };
        let spin = ["", " with a mini spin", " with a spin"][self.spin as usize];
        let (piece, place) = (self.piece.letter(), Vec::from_iter(parts).join(", "));
        format!("{hold}{piece}{spin}: {place}")
    }
}
