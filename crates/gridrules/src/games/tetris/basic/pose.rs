//! Where the falling piece is, and a table of where each action takes it.

use super::rules::{BasicMatrix, COLS};
use crate::games::tetris::piece::{Piece, Placed};
use crate::games::tetris::shown::FALLING_CELL;
use crate::games::tetris::{LEFT, RIGHT, ROTATE, TICK};

/// Where a new piece has its pivot.
pub(super) const SPAWN_ROW: u8 = 1;
pub(super) const SPAWN_COL: u8 = 4;

/// How many [places](Pose::place) there are.
pub(super) const PLACES: usize = 64;

/// A piece with its turns and pivot, between the walls: the pivot's row above an index into
/// [`MOVES`]. One word is stored and loaded whole, with no stall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pose(u32);

/// All that depends on a piece, its turns and its column.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Moves {
    /// The piece's row masks after a shift left, a shift right and a rotation, and as it is.
    masks: [u64; 4],
    /// The index in the table after each action.
    next: [u16; 5],
    /// The cells' indices, less that of the first cell in the pivot's row.
    offsets: [i8; 4],
    /// The top row, from the pivot, as it is and after a rotation.
    tops: [i8; 2],
    /// One bit for each action that no wall stops.
    inside: u8,
}

const fn index(piece: usize, turns: usize, col: i8) -> usize {
    piece << 6 | turns << 4 | col as usize
}

static MOVES: [Moves; 512] = {
    let mut table = [Moves {
        masks: [0; 4],
        next: [0; 5],
        offsets: [0; 4],
        tops: [0; 2],
        inside: 0,
    }; 512];
    let mut entry = 0;
    while entry < index(7, 0, 0) {
        let (piece, turns, col) = (entry >> 6, entry >> 4 & 3, (entry & 15) as i8);
        let shape = Piece::ALL[piece].pivoted(turns as u8);
        let turned = Piece::ALL[piece].pivoted(turns as u8 + 1);
        let (room_left, room_right) = (col + shape.left, COLS as i8 - 1 - col - shape.right);
        if room_left >= 0 && room_right >= 0 {
            // A rotation shifts the pivot by the least that brings the piece between the walls.
            let turned_col = if col + turned.left < 0 {
                -turned.left
            } else if col + turned.right >= COLS as i8 {
                COLS as i8 - 1 - turned.right
            } else {
                col
            };
            let (mask, here) = (shape.mask << room_left, entry as u16);
            let [a, b, c, d] = shape.cells;
            const fn offset(cell: (i8, i8), col: i8) -> i8 {
                cell.0 * COLS as i8 + cell.1 + col
            }
            table[entry] = Moves {
                masks: [
                    mask >> 1,
                    mask << 1,
                    turned.mask << (turned_col + turned.left),
                    mask,
                ],
                next: [
                    here.wrapping_sub(1),
                    here + 1,
                    index(piece, (turns + 1) % 4, turned_col) as u16,
                    here,
                    here,
                ],
                offsets: [
                    offset(a, col),
                    offset(b, col),
                    offset(c, col),
                    offset(d, col),
                ],
                tops: [shape.top, turned.top],
                inside: !(((room_left == 0) as u8) << LEFT | ((room_right == 0) as u8) << RIGHT),
            };
        }
        entry += 1;
    }
    table
};

impl Pose {
    /// The column must be on the board, but the piece need not fit.
    #[inline(always)]
    pub(super) const fn new(piece: Piece, turns: u8, row: u8, col: u8) -> Self {
        Self((row as u32) << 16 | index(piece as usize, turns as usize, col as i8) as u32)
    }

    #[inline(always)]
    pub(super) const fn spawn(piece: Piece) -> Self {
        Self::new(piece, 0, SPAWN_ROW, SPAWN_COL)
    }

    /// Takes a [shape's number](Self::shape).
    #[inline(always)]
    pub(super) fn of_shape(shape: u8, row: u8, col: u8) -> Self {
        Self(u32::from(row) << 16 | u32::from(shape) << 4 | u32::from(col))
    }

    /// The number of the piece as it is turned: `4 * piece + turns`.
    #[inline(always)]
    pub(super) fn shape(self) -> u8 {
        (self.0 >> 4) as u8
    }

    #[inline(always)]
    pub(super) fn piece(self) -> Piece {
        Piece::numbered(self.0 >> 6 & 7).unwrap_or(Piece::O)
    }

    #[inline(always)]
    pub(super) fn turns(self) -> u8 {
        self.0 as u8 >> 4 & 3
    }

    #[inline(always)]
    pub(super) fn row(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub(super) fn col(self) -> u8 {
        self.0 as u8 & 15
    }

    /// `16 * turns + col`. A shift into a wall gives a column that is off the board.
    #[inline(always)]
    pub(super) fn place(self) -> usize {
        self.0 as usize % PLACES
    }

    #[inline(always)]
    fn moves(self) -> &'static Moves {
        &MOVES[self.0 as usize % MOVES.len()]
    }

    #[inline(always)]
    pub(super) fn placed(self) -> Placed {
        Placed {
            shape: self.piece().pivoted(self.turns()),
            row: self.row().into(),
            col: self.col().into(),
        }
    }

    /// Marks its cells in an observation, but for one above the board.
    #[inline(always)]
    pub(super) fn show(self, cells: &mut [u8]) {
        let start = usize::from(self.row()) * usize::from(COLS);
        for offset in self.moves().offsets {
            if let Some(cell) = cells.get_mut(start.wrapping_add_signed(offset.into())) {
                *cell = FALLING_CELL;
            }
        }
    }

    /// Whether it is between the walls, above the floor and on no locked cell.
    #[inline(always)]
    pub(super) fn fits(self, board: &BasicMatrix) -> bool {
        let Moves { masks, tops, .. } = self.moves();
        let window = board.window(i32::from(self.row()) + i32::from(tops[0]));
        // A pose in a wall has no mask.
        (masks[3] != 0) & (window & masks[3] == 0)
    }

    /// One bit for each action that moves the piece to where it fits: shifts, rotation and tick.
    #[inline(always)]
    pub(super) fn free_moves(self, board: &BasicMatrix) -> u8 {
        let Moves {
            masks,
            tops,
            inside,
            ..
        } = self.moves();
        let [top, turned_top] = tops.map(|top| i32::from(self.row()) + i32::from(top));
        let bit = |action: usize, top, mask: u64| u8::from(board.window(top) & mask == 0) << action;
        inside
            & (bit(LEFT, top, masks[0])
                | bit(RIGHT, top, masks[1])
                | bit(ROTATE, turned_top, masks[2])
                | bit(TICK, top + 1, masks[3]))
    }

    /// Where one of the [free moves](Self::free_moves) leads.
    #[inline(always)]
    pub(super) fn after(self, action: usize) -> Self {
        let row = u32::from(self.row()) + u32::from(action == TICK);
        Self(row << 16 | u32::from(self.moves().next[action]))
    }
}
