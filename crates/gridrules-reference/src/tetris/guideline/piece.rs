//! A piece on the board, and where each key takes it.

use super::{Board, COLS, ROWS};

const I: u8 = 0;
const T: u8 = 3;
const O: u8 = 6;

/// Each piece's box at spawn: its side, and the `(row, col)` of its cells.
const BOXES: [(i32, [(i32, i32); 4]); 7] = [
    (4, [(1, 0), (1, 1), (1, 2), (1, 3)]),
    (3, [(0, 2), (1, 0), (1, 1), (1, 2)]),
    (3, [(0, 0), (1, 0), (1, 1), (1, 2)]),
    (3, [(0, 1), (1, 0), (1, 1), (1, 2)]),
    (3, [(0, 0), (0, 1), (1, 1), (1, 2)]),
    (3, [(0, 1), (0, 2), (1, 0), (1, 1)]),
    (2, [(0, 0), (0, 1), (1, 0), (1, 1)]),
];

/// The `(x right, y up)` kicks of a clockwise turn, by the turns before it.
const KICKS: [[(i32, i32); 5]; 4] = [
    [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const I_KICKS: [[(i32, i32); 5]; 4] = [
    [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
];

/// Those of I under SRS+: clockwise, and then anticlockwise.
const I_PLUS_KICKS: [[[(i32, i32); 5]; 4]; 2] = [
    [
        [(0, 0), (1, 0), (-2, 0), (-2, -1), (1, 2)],
        [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
        [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
        [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
    ],
    [
        [(0, 0), (-1, 0), (2, 0), (2, -1), (-1, 2)],
        [(0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)],
        [(0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)],
        [(0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)],
    ],
];
const HALF_TURN_KICKS: [[(i32, i32); 6]; 4] = [
    [(0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)],
    [(0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)],
    [(0, 0), (0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)],
    [(0, 0), (-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)],
];

/// How pieces turn and spin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rotation {
    /// Whether the kicks are those of SRS+.
    pub srs_plus: bool,
    /// Whether there are half turns.
    pub half_turns: bool,
    /// Whether the rules are the league's.
    pub league: bool,
}

/// The corners of a T's box, clockwise. After `n` turns, `n` and `n + 1` are beside its point.
const CORNERS: [(i32, i32); 4] = [(0, 0), (0, 2), (2, 2), (2, 0)];

/// What kind of spin a lock is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spin {
    /// Not a spin.
    None,
    /// A mini spin.
    Mini,
    /// A full T-spin.
    Full,
}

/// A piece and where it is.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Which piece, from 0 for I to 6 for O.
    pub number: u8,
    /// What its last movement makes of a lock now. In a placement, what the lock counts as.
    pub spin: Spin,
    pub(super) turns: usize,
    /// The box's top left.
    pub(super) row: i32,
    pub(super) col: i32,
    offsets: [(i32, i32); 4],
    rotation: Rotation,
}

impl Piece {
    /// Spawns a piece if it fits, and lets it fall a row if it can. One that `may_be_higher` and does
    /// not fit takes the nearest place above.
    pub fn spawn(
        board: &Board,
        number: u8,
        rotation: Rotation,
        may_be_higher: bool,
    ) -> Option<Self> {
        let piece = Self {
            number,
            spin: Spin::None,
            turns: 0,
            row: 18,
            col: if number == O { 4 } else { 3 },
            offsets: BOXES[usize::from(number)].1,
            rotation,
        };
        if piece.fits(board) {
            Some(piece.moved(board, 1, 0).unwrap_or(piece))
        } else if may_be_higher {
            (1..ROWS as i32).find_map(|up| piece.moved(board, -up, 0))
        } else {
            None
        }
    }

    /// The `(row, col)` cells, in no set order.
    pub fn cells(self) -> [(i32, i32); 4] {
        self.offsets
            .map(|(row, col)| (self.row + row, self.col + col))
    }

    /// Its lock, as [`Game::place`](crate::Game::place) takes it.
    pub fn numbers(self, hold: bool) -> [usize; 6] {
        let mut cells = self
            .cells()
            .map(|(row, col)| row as usize * COLS + col as usize);
        cells.sort_unstable();
        let [a, b, c, d] = cells;
        [a, b, c, d, self.spin as usize, hold.into()]
    }

    /// The piece where a drop would lock it.
    pub fn landed(mut self, board: &Board) -> Self {
        while let Some(lower) = self.moved(board, 1, 0) {
            self = lower;
        }
        self
    }

    pub(super) fn is_t(self) -> bool {
        self.number == T
    }

    /// What a lock here counts as.
    pub(super) fn locking_spin(self, board: &Board) -> Spin {
        let is_stuck = || {
            let ways = [(0, -1), (0, 1), (-1, 0), (1, 0)];
            ways.iter()
                .all(|&(down, right)| self.moved(board, down, right).is_none())
        };
        if self.rotation.league && self.spin == Spin::None && is_stuck() {
            Spin::Mini
        } else {
            self.spin
        }
    }

    pub(super) fn paint(self, cells: &mut [u8], value: u8) {
        for (row, col) in self.cells() {
            cells[row as usize * COLS + col as usize] = value;
        }
    }

    pub(super) fn is_resting(self, board: &Board) -> bool {
        self.moved(board, 1, 0).is_none()
    }

    pub(super) fn moved(self, board: &Board, down: i32, right: i32) -> Option<Self> {
        let moved = Self {
            row: self.row + down,
            col: self.col + right,
            spin: Spin::None,
            ..self
        };
        moved.fits(board).then_some(moved)
    }

    pub(super) fn rotated(self, board: &Board, clockwise: bool) -> Option<Self> {
        let last = BOXES[usize::from(self.number)].0 - 1;
        let table = if self.number == I { &I_KICKS } else { &KICKS };
        let mut turned = self;
        let (kicks, sign) = if clockwise {
            turned.turns = (self.turns + 1) % 4;
            turned.offsets = self.offsets.map(|(row, col)| (col, last - row));
            (&table[self.turns], 1)
        } else {
            turned.turns = (self.turns + 3) % 4;
            turned.offsets = self.offsets.map(|(row, col)| (last - col, row));
            (&table[turned.turns], -1)
        };
        let (kicks, sign) = if self.number == I && self.rotation.srs_plus {
            (&I_PLUS_KICKS[usize::from(!clockwise)][self.turns], 1)
        } else {
            (kicks, sign)
        };
        for (kick, &(x, y)) in kicks.iter().enumerate() {
            if let Some(mut kicked) = turned.moved(board, -y * sign, x * sign) {
                let counts = !self.rotation.league || kicked.row == self.row + 2;
                kicked.spin = kicked.spin_after_kick(board, kick == 4 && counts);
                return Some(kicked);
            }
        }
        None
    }

    pub(super) fn half_turned(self, board: &Board) -> Option<Self> {
        if !self.rotation.half_turns {
            return None;
        }
        let last = BOXES[usize::from(self.number)].0 - 1;
        let turned = Self {
            turns: (self.turns + 2) % 4,
            offsets: self.offsets.map(|(row, col)| (last - row, last - col)),
            ..self
        };
        let kicks = &HALF_TURN_KICKS[self.turns][..if self.rotation.srs_plus { 6 } else { 2 }];
        let mut kicked = kicks
            .iter()
            .find_map(|&(x, y)| turned.moved(board, -y, x))?;
        kicked.spin = kicked.spin_after_kick(board, false);
        Some(kicked)
    }

    fn spin_after_kick(self, board: &Board, is_fifth: bool) -> Spin {
        if self.number != T {
            return Spin::None;
        }
        let blocked = CORNERS.map(|(row, col)| !is_free(board, self.row + row, self.col + col));
        if blocked.iter().filter(|&&corner| corner).count() < 3 {
            Spin::None
        } else if is_fifth || (blocked[self.turns] && blocked[(self.turns + 1) % 4]) {
            Spin::Full
        } else {
            Spin::Mini
        }
    }

    fn fits(self, board: &Board) -> bool {
        self.offsets
            .iter()
            .all(|&(row, col)| is_free(board, self.row + row, self.col + col))
    }
}

fn is_free(board: &Board, row: i32, col: i32) -> bool {
    (0..ROWS as i32).contains(&row)
        && (0..COLS as i32).contains(&col)
        && board[row as usize * COLS + col as usize] == 0
}
