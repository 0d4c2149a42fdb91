//! The seven pieces, and their shapes as row masks.

use super::shown::NO_PIECE;
use crate::base::{Generator, Outcome};

/// A tetromino. Its number is its place in this list.
///
/// ```
/// use gridrules::tetris::Piece;
///
/// assert_eq!(Piece::ALL[3], Piece::T);
/// assert_eq!((Piece::T as u8, Piece::T.letter()), (3, 'T'));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
#[allow(missing_docs, reason = "each is named for its shape")]
pub enum Piece {
    I,
    L,
    J,
    T,
    Z,
    S,
    O,
}

impl Piece {
    /// Every piece, in number order.
    pub const ALL: [Self; 7] = [
        Self::I,
        Self::L,
        Self::J,
        Self::T,
        Self::Z,
        Self::S,
        Self::O,
    ];

    /// Its name.
    pub fn letter(self) -> char {
        b"ILJTZSO"[self as usize].into()
    }

    /// What its locked cells hold.
    #[inline(always)]
    pub(super) const fn cell(self) -> u8 {
        self as u8 + 1
    }

    /// A piece's number in a state.
    #[inline(always)]
    pub(super) fn number_or_none<T: From<u8>>(piece: Option<Self>) -> T {
        piece.map_or(NO_PIECE, |piece| piece as u8).into()
    }

    /// The piece with a number. Unlike a look into [`Self::ALL`], this compiles to nothing.
    #[inline(always)]
    pub(super) fn numbered(number: u32) -> Option<Self> {
        Some(match number {
            0 => Self::I,
            1 => Self::L,
            2 => Self::J,
            3 => Self::T,
            4 => Self::Z,
            5 => Self::S,
            6 => Self::O,
            _ => return None,
        })
    }

    /// Any piece, all equally likely.
    #[inline]
    pub(super) fn random(rng: &mut impl Generator) -> Self {
        Self::ALL[rng.below(7) as usize]
    }

    /// This piece, drawn among `choices` equally likely ones.
    pub(super) fn outcome(self, choices: u32) -> Outcome {
        Outcome {
            cell: None,
            value: Some(self as u8),
            probability: 1.0 / f64::from(choices),
        }
    }

    pub(super) fn of_outcome(outcome: Outcome) -> Option<Self> {
        Self::ALL
            .get(usize::from(outcome.value?))
            .copied()
            .filter(|_| outcome.cell.is_none())
    }

    /// The piece after `turns` quarter turns anticlockwise about its pivot.
    #[inline(always)]
    pub(super) const fn pivoted(self, turns: u8) -> &'static Shape {
        &PIVOTED[self as usize][turns as usize % 4]
    }
}

impl From<Piece> for i64 {
    fn from(piece: Piece) -> Self {
        piece as Self
    }
}

/// Four cells, relative to an origin such as a pivot.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Shape {
    /// Sixteen bits for each row from the top one, with the leftmost column in bit 0.
    pub(super) mask: u64,
    /// As (row, column).
    pub(super) cells: [(i8, i8); 4],
    pub(super) top: i8,
    pub(super) bottom: i8,
    pub(super) left: i8,
    pub(super) right: i8,
}

impl Shape {
    pub(super) const fn new(cells: [(i8, i8); 4]) -> Self {
        let mut shape = Self {
            mask: 0,
            cells,
            top: i8::MAX,
            bottom: i8::MIN,
            left: i8::MAX,
            right: i8::MIN,
        };
        let mut index = 0;
        while index < 4 {
            let (row, col) = cells[index];
            shape.top = if row < shape.top { row } else { shape.top };
            shape.bottom = if row > shape.bottom {
                row
            } else {
                shape.bottom
            };
            shape.left = if col < shape.left { col } else { shape.left };
            shape.right = if col > shape.right { col } else { shape.right };
            index += 1;
        }
        while index > 0 {
            index -= 1;
            let (row, col) = cells[index];
            shape.mask |= 1 << (16 * (row - shape.top) + col - shape.left);
        }
        shape
    }
}

/// Each piece's cells around its pivot, which comes first.
const OFFSETS: [[(i8, i8); 4]; 7] = [
    [(0, 0), (0, 1), (0, -1), (0, 2)],
    [(0, 0), (0, 1), (0, -1), (-1, 1)],
    [(0, 0), (0, 1), (0, -1), (-1, -1)],
    [(0, 0), (0, 1), (0, -1), (-1, 0)],
    [(0, 0), (0, 1), (-1, -1), (-1, 0)],
    [(0, 0), (0, -1), (-1, 1), (-1, 0)],
    [(0, 0), (-1, 0), (-1, -1), (0, -1)],
];

static PIVOTED: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::new(OFFSETS[0]); 4]; 7];
    let mut piece = 0;
    while piece < 7 {
        let (mut cells, mut turns) = (OFFSETS[piece], 0);
        while turns < 4 {
            shapes[piece][turns] = Shape::new(cells);
            let [a, b, c, d] = cells;
            cells = [(-a.1, a.0), (-b.1, b.0), (-c.1, c.0), (-d.1, d.0)];
            turns += 1;
        }
        piece += 1;
    }
    shapes
};

/// Each piece's cells in its box of the Super Rotation System, and the box's side.
const BOXES: [([(i8, i8); 4], i8); 7] = [
    ([(1, 0), (1, 1), (1, 2), (1, 3)], 4),
    ([(0, 2), (1, 0), (1, 1), (1, 2)], 3),
    ([(0, 0), (1, 0), (1, 1), (1, 2)], 3),
    ([(0, 1), (1, 0), (1, 1), (1, 2)], 3),
    ([(0, 0), (0, 1), (1, 1), (1, 2)], 3),
    ([(0, 1), (0, 2), (1, 0), (1, 1)], 3),
    ([(0, 0), (0, 1), (1, 0), (1, 1)], 2),
];

/// By piece and clockwise turns, from the box's top left.
pub(super) static SHAPES: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::new(BOXES[0].0); 4]; 7];
    let mut piece = 0;
    while piece < 7 {
        let (mut cells, last, mut turns) = (BOXES[piece].0, BOXES[piece].1 - 1, 0);
        while turns < 4 {
            shapes[piece][turns] = Shape::new(cells);
            let [a, b, c, d] = cells;
            cells = [
                (a.1, last - a.0),
                (b.1, last - b.0),
                (c.1, last - c.0),
                (d.1, last - d.0),
            ];
            turns += 1;
        }
        piece += 1;
    }
    shapes
};

/// A shape with its origin on the board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub(super) shape: &'static Shape,
    pub(super) row: i32,
    pub(super) col: i32,
}

impl Placed {
    #[inline(always)]
    pub(super) fn cells(self) -> [(i32, i32); 4] {
        self.shape
            .cells
            .map(|(row, col)| (self.row + i32::from(row), self.col + i32::from(col)))
    }

    #[inline(always)]
    pub(super) fn top(self) -> i32 {
        self.row + i32::from(self.shape.top)
    }

    #[inline(always)]
    pub(super) fn bottom(self) -> i32 {
        self.row + i32::from(self.shape.bottom)
    }

    #[inline(always)]
    pub(super) fn left(self) -> i32 {
        self.col + i32::from(self.shape.left)
    }

    #[inline(always)]
    pub(super) fn right(self) -> i32 {
        self.col + i32::from(self.shape.right)
    }
}

/// Sorts a piece's cells, in far less code than a general sort links.
pub(crate) fn ascending(mut cells: [(i32, i32); 4]) -> [(i32, i32); 4] {
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        if cells[low] > cells[high] {
            cells.swap(low, high);
        }
    }
    cells
}
