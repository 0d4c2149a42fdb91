//! How the presets show a falling piece.

use super::GARBAGE;
use super::matrix::Matrix;
use super::piece::{Piece, Placed};
use crate::base::{Tile, Value};

/// What an observation holds in the cells of the falling piece.
pub(super) const FALLING_CELL: u8 = 8;
/// What an observation's state holds where there is no piece.
pub(super) const NO_PIECE: u8 = 7;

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
        let (mut cells, mut landing) = (at.cells(), matrix.landing(at).cells());
        cells.sort_unstable();
        landing.sort_unstable();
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
pub(super) fn preview(mut cells: [(i32, i32); 4]) -> Value {
    cells.sort_unstable();
    let (top, left) = (
        cells[0].0,
        cells.iter().fold(i32::MAX, |left, cell| left.min(cell.1)),
    );
    Value::Cells(cells.map(|(row, col)| (row - top, col - left)).into())
}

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

/// Pieces go by their letters.
pub(super) fn word(name: &str, number: i64) -> Option<String> {
    Some(if name.contains("piece") {
        Piece::ALL[number as usize].letter().into()
    } else {
        number.to_string()
    })
}

/// Locked cells carry their piece's letter, garbage `X`, the falling piece `@`, and its landing place `:`.
pub(super) fn tiles(board: &crate::base::Board, falling: Option<Falling>) -> Vec<Tile> {
    let locked = |&cell: &u8| match usize::from(cell).checked_sub(1) {
        Some(_) if cell == GARBAGE => Tile::new('X', GARBAGE_FILL),
        Some(number) => Tile::new(Piece::ALL[number].letter(), FILLS[number]),
        None => Tile::empty(),
    };
    let mut tiles: Vec<Tile> = board.cells().iter().map(locked).collect();
    if let Some(Falling {
        piece,
        cells,
        landing,
    }) = falling
    {
        for (cells, label, fill) in [
            (landing, ':', LANDING_FILL),
            (cells, '@', FILLS[piece as usize]),
        ] {
            for (row, col) in cells.into_iter().filter(|&(row, _)| row >= 0) {
                tiles[row as usize * board.cols() + col as usize] = Tile::new(label, fill);
            }
        }
    }
    tiles
}
