//! The preset `guideline`.

mod piece;
mod search;

pub use self::piece::{Piece, Spin};
pub use self::search::{for_each_placement, perft};
use super::{FALLING_CELL, clear_lines};
use crate::Game;
use crate::rng::Rng;

/// The board's height.
pub const ROWS: usize = 40;
/// The board's width.
pub const COLS: usize = 10;

/// The locked cells, in index order.
pub type Board = [u8; ROWS * COLS];

const LEFT: usize = 0;
const RIGHT: usize = 1;
const ANTICLOCKWISE: usize = 2;
const DROP: usize = 3;
const TICK: usize = 4;
const CLOCKWISE: usize = 5;
const HOLD: usize = 6;
const SOFT_DROP: usize = 7;

const VISIBLE_TOP: i32 = 20;
const LOCK_DELAY_MS: u64 = 500;
const MAX_RESETS: u64 = 15;
const GRAVITY_MS: [u64; 18] = [
    1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1,
];

/// What is chosen before a deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The level at the start.
    pub level: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { level: 1 }
    }
}

/// What kind of lock one was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    /// How many rows it cleared.
    pub rows: usize,
    /// Whether it was a T-spin.
    pub spin: Spin,
    /// Whether it was a difficult clear after another.
    pub back_to_back: bool,
    /// Whether it left the board empty.
    pub perfect: bool,
}

impl Lock {
    /// The points at level 1, after `combo` clearing locks in a row.
    fn points(self, combo: u64) -> i64 {
        let mut points = match self.spin {
            Spin::None => [0, 100, 300, 500, 800][self.rows],
            Spin::Mini => [100, 200, 400][self.rows],
            Spin::Full => [400, 800, 1200, 1600][self.rows],
        };
        if self.back_to_back {
            points += points / 2;
        }
        if self.rows > 0 {
            points += 50 * combo as i64;
        }
        if self.perfect {
            let four_rows = if self.back_to_back { 3200 } else { 2000 };
            points += [0, 800, 1200, 1800, four_rows][self.rows];
        }
        points
    }
}

/// A game of Tetris `guideline`.
#[derive(Clone, Debug)]
pub struct Tetris {
    /// The falling piece, until the game is over.
    pub falling: Option<Piece>,
    /// The numbers of the next pieces.
    pub queue: [u8; 5],
    /// The number of the piece put away.
    pub held: Option<u8>,
    /// Whether hold was used since the last lock.
    pub has_held: bool,
    /// The rows cleared so far.
    pub lines: u64,
    /// The clearing locks in the current unbroken run.
    pub combo: u64,
    /// Whether the last clear was difficult.
    pub was_difficult: bool,
    /// The last lock, once there is one.
    pub last_lock: Option<Lock>,
    board: Board,
    in_bag: [bool; 7],
    first_level: u64,
    timer_ms: u64,
    resets: u64,
    lowest_row: i32,
    rng: Rng,
    score: i64,
    moves: u64,
}

impl Tetris {
    /// The level now.
    pub fn level(&self) -> u64 {
        self.first_level + self.lines / 10
    }

    /// The locked cells.
    pub fn cells(&self) -> &Board {
        &self.board
    }

    fn draw(&mut self) -> u8 {
        if !self.in_bag.contains(&true) {
            self.in_bag = [true; 7];
        }
        let mut left = (0..7).filter(|&number| self.in_bag[number]);
        let pick = self.rng.below(left.clone().count());
        let number = left.nth(pick).expect("the pick is below the count");
        self.in_bag[number] = false;
        number as u8
    }

    fn take_next(&mut self) -> u8 {
        let next = self.queue[0];
        self.queue.rotate_left(1);
        self.queue[4] = self.draw();
        next
    }

    fn spawn(&mut self, number: u8) {
        self.falling = Piece::spawn(&self.board, number);
        self.lowest_row = self.falling.map_or(0, |piece| piece.row);
        (self.timer_ms, self.resets) = (0, 0);
    }

    /// The piece after a shift, a rotation or a soft drop, if it fits there.
    fn steered(&self, piece: Piece, action: usize) -> Option<Piece> {
        match action {
            LEFT => piece.moved(&self.board, 0, -1),
            RIGHT => piece.moved(&self.board, 0, 1),
            SOFT_DROP => piece.moved(&self.board, 1, 0),
            ANTICLOCKWISE => piece.rotated(&self.board, false),
            CLOCKWISE => piece.rotated(&self.board, true),
            _ => panic!("Tetris guideline has no action {action}"),
        }
    }

    fn move_to(&mut self, piece: Piece) {
        self.falling = Some(piece);
        if piece.row > self.lowest_row {
            (self.lowest_row, self.resets) = (piece.row, 0);
        }
    }

    fn fall_to(&mut self, lower: Piece) {
        self.timer_ms = 0;
        self.move_to(lower);
    }

    fn lock(&mut self, piece: Piece) {
        piece.paint(&mut self.board, piece.number + 1);
        let rows = clear_lines(&mut self.board, COLS);
        let is_difficult = rows == 4 || (rows > 0 && piece.spin != Spin::None);
        let lock = Lock {
            rows,
            spin: piece.spin,
            back_to_back: is_difficult && self.was_difficult,
            perfect: self.board.iter().all(|&cell| cell == 0),
        };
        self.score += lock.points(self.combo) * self.level() as i64;
        self.last_lock = Some(lock);
        self.lines += rows as u64;
        if rows > 0 {
            self.combo += 1;
            self.was_difficult = is_difficult;
        } else {
            self.combo = 0;
        }
        self.has_held = false;
        if piece.cells().iter().all(|&(row, _)| row < VISIBLE_TOP) {
            self.falling = None;
        } else {
            let next = self.take_next();
            self.spawn(next);
        }
    }

    fn pass_one_ms(&mut self, piece: Piece) {
        self.timer_ms += 1;
        let gravity_ms = GRAVITY_MS[(self.level() as usize).min(GRAVITY_MS.len()) - 1];
        match piece.moved(&self.board, 1, 0) {
            Some(lower) if self.timer_ms >= gravity_ms => self.fall_to(lower),
            None if self.timer_ms >= LOCK_DELAY_MS || self.resets > MAX_RESETS => self.lock(piece),
            _ => {}
        }
    }
}

impl Game for Tetris {
    type Options = Options;

    fn deal(options: Options, seed: u64, episode: u64) -> Self {
        Self::from_board(options, &[0; ROWS * COLS], seed, episode)
    }

    fn from_board(options: Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        let mut game = Self {
            falling: None,
            queue: [0; 5],
            held: None,
            has_held: false,
            lines: 0,
            combo: 0,
            was_difficult: false,
            last_lock: None,
            board: cells.try_into().expect("the board is 40 × 10"),
            in_bag: [true; 7],
            first_level: options.level,
            timer_ms: 0,
            resets: 0,
            lowest_row: 0,
            rng: Rng::new(seed, episode),
            score: 0,
            moves: 0,
        };
        let first = game.draw();
        game.queue = std::array::from_fn(|_| game.draw());
        game.spawn(first);
        game
    }

    fn num_actions(&self) -> usize {
        8
    }

    fn is_legal(&self, action: usize) -> bool {
        self.falling.is_some_and(|piece| match action {
            DROP | TICK => true,
            HOLD => !self.has_held,
            _ => self.steered(piece, action).is_some(),
        })
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        let piece = self.falling?;
        let score_before = self.score;
        match action {
            DROP => {
                let landed = piece.landed(&self.board);
                self.score += 2 * i64::from(landed.row - piece.row);
                self.lock(landed);
            }
            TICK => match piece.moved(&self.board, 1, 0) {
                Some(lower) => self.fall_to(lower),
                None => self.lock(piece),
            },
            SOFT_DROP => {
                self.fall_to(self.steered(piece, action)?);
                self.score += 1;
            }
            HOLD if self.has_held => return None,
            HOLD => {
                self.has_held = true;
                let next = self.held.replace(piece.number);
                let next = next.unwrap_or_else(|| self.take_next());
                self.spawn(next);
            }
            _ => {
                let steered = self.steered(piece, action)?;
                if piece.is_resting(&self.board) || steered.is_resting(&self.board) {
                    self.timer_ms = 0;
                    self.resets += 1;
                }
                self.move_to(steered);
            }
        }
        self.moves += 1;
        Some(self.score - score_before)
    }

    fn advance(&mut self, ms: u64) -> i64 {
        let score_before = self.score;
        for _ in 0..ms {
            let Some(piece) = self.falling else { break };
            self.pass_one_ms(piece);
        }
        self.score - score_before
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        self.rng = Rng::new(seed, episode);
    }

    fn board(&self) -> &[u8] {
        &self.board
    }

    fn score(&self) -> i64 {
        self.score
    }

    fn moves(&self) -> u64 {
        self.moves
    }

    fn is_won(&self) -> bool {
        false
    }

    fn is_over(&self) -> bool {
        self.falling.is_none()
    }

    fn write_observation(&self, cells: &mut [u8]) {
        cells.copy_from_slice(&self.board);
        if let Some(piece) = self.falling {
            piece.paint(cells, FALLING_CELL);
        }
    }
}
