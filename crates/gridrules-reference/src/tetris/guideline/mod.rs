//! The preset `guideline`.

mod league;
mod piece;
mod placing;
mod search;
mod versus;

pub use self::piece::{Piece, Rotation, Spin};
pub use self::placing::{Placing, Reward};
pub use self::search::{for_each_placement, perft};
pub use self::versus::Versus;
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
const HALF_TURN: usize = 8;

const GARBAGE: u8 = 9;
const LETTERS: &str = "ILJTZSO";
const VISIBLE_TOP: i32 = 20;
const LOCK_DELAY_MS: u64 = 500;
const MAX_RESETS: u64 = 15;
const GRAVITY_MS: [u64; 18] = [
    1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1,
];

/// What is chosen before a deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are the options in docs/rules.md")]
pub struct Options {
    pub level: u64,
    /// Capital letters, or none if it is not given, as in `bag`.
    pub queue: &'static str,
    pub bag: &'static str,
    pub hold: Option<u8>,
    pub combo: u64,
    /// 1 for `back_to_back` alone.
    pub chain: u64,
    pub rotation: Rotation,
    pub max_piece_ms: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: 1,
            queue: "",
            bag: "",
            hold: None,
            combo: 0,
            chain: 0,
            rotation: Rotation::default(),
            max_piece_ms: None,
        }
    }
}

/// The numbers of the pieces that these capitals name.
pub fn numbers(letters: &str) -> Vec<u8> {
    let number = |letter| LETTERS.find(letter).expect("it is a piece's letter") as u8;
    letters.chars().map(number).collect()
}

/// What kind of lock one was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    /// How many rows it cleared.
    pub rows: usize,
    /// Whether it was a spin.
    pub spin: Spin,
    /// Whether it was a difficult clear after another.
    pub back_to_back: bool,
    /// Whether it left the board empty.
    pub perfect: bool,
    /// The rows that it sends.
    pub attack: usize,
}

impl Lock {
    fn is_difficult(self) -> bool {
        self.rows == 4 || (self.rows > 0 && self.spin != Spin::None)
    }

    /// The attack after `combo` clearing locks in a row.
    fn rows_sent(self, combo: u64) -> usize {
        if self.rows == 0 {
            return 0;
        }
        if self.perfect {
            return 10;
        }
        let table = match self.spin {
            Spin::None => [0, 1, 2, 4][self.rows - 1],
            Spin::Mini => [0, 1][self.rows - 1],
            Spin::Full => [2, 4, 6][self.rows - 1],
        };
        let for_combo = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4].get(combo as usize);
        table + usize::from(self.back_to_back) + for_combo.unwrap_or(&5)
    }

    /// The points at level 1, after `combo` clearing locks in a row.
    fn points(self, combo: u64, is_t: bool) -> i64 {
        let mut points = match self.spin {
            Spin::Mini if is_t && self.rows <= 2 => [100, 200, 400][self.rows],
            Spin::None | Spin::Mini => [0, 100, 300, 500, 800][self.rows],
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
    /// The difficult clears in a row, and under the league's rules the perfect ones too.
    pub chain: u64,
    /// The last lock, once there is one.
    pub last_lock: Option<Lock>,
    /// The attacks that the last lock made, in order.
    pub last_attacks: Vec<usize>,
    /// The sum of all attacks.
    pub attack: usize,
    board: Board,
    given: Vec<u8>,
    in_bag: [bool; 7],
    options: Options,
    piece_ms: u64,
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
        self.options.level + self.lines / 10
    }

    /// The locked cells.
    pub fn cells(&self) -> &Board {
        &self.board
    }

    /// Where the falling piece can lock, or else the one that hold would bring.
    pub fn placements(&self, hold: bool) -> Vec<Piece> {
        let (mut game, mut found) = (self.clone(), Vec::new());
        if (!hold || game.step(HOLD).is_some())
            && let Some(piece) = game.falling
        {
            for_each_placement(&game.board, piece, |placed| found.push(placed));
        }
        found
    }

    /// Those with and without hold that a match or the preset `placements` has an action for.
    pub fn low_placements(&self) -> Vec<(Piece, bool)> {
        let mut found = Vec::new();
        for hold in [false, true] {
            for piece in self.placements(hold) {
                if piece.cells().iter().all(|&(row, _)| row >= 16) {
                    found.push((piece, hold));
                }
            }
        }
        found
    }

    /// Whether the rules are the league's.
    pub fn is_league(&self) -> bool {
        self.options.rotation.league
    }

    fn draw(&mut self) -> u8 {
        if !self.given.is_empty() {
            return self.given.remove(0);
        }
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
        let may_be_higher = self.is_league() && self.combo > 0;
        self.falling = Piece::spawn(&self.board, number, self.options.rotation, may_be_higher);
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
            HALF_TURN => piece.half_turned(&self.board),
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
        let spin = piece.locking_spin(&self.board);
        piece.paint(&mut self.board, piece.number + 1);
        let mut full_rows = self.board.chunks(COLS).filter(|row| !row.contains(&0));
        let cleared_garbage = full_rows.any(|row| row.contains(&GARBAGE));
        let rows = clear_lines(&mut self.board, COLS);
        let mut lock = Lock {
            rows,
            spin,
            back_to_back: false,
            perfect: self.board.iter().all(|&cell| cell == 0),
            attack: 0,
        };
        let chain_before = self.chain;
        if lock.is_difficult() || (self.is_league() && lock.perfect) {
            self.chain = (self.chain + 1).min(u32::MAX.into());
            lock.back_to_back = self.chain > 1;
        } else if rows > 0 {
            self.chain = 0;
        }
        self.last_attacks = if self.is_league() {
            league::attacks(lock, self.combo, chain_before, cleared_garbage)
        } else {
            vec![lock.rows_sent(self.combo)]
        };
        lock.attack = self.last_attacks.iter().sum();
        self.attack += lock.attack;
        self.piece_ms = 0;
        self.score += lock.points(self.combo, piece.is_t()) * self.level() as i64;
        self.last_lock = Some(lock);
        self.lines += rows as u64;
        if rows > 0 {
            self.combo += 1;
        } else {
            self.combo = 0;
        }
        self.has_held = false;
        if !self.is_league() && piece.cells().iter().all(|&(row, _)| row < VISIBLE_TOP) {
            self.falling = None;
        } else {
            let next = self.take_next();
            self.spawn(next);
        }
    }

    fn drop(&mut self, piece: Piece) {
        let landed = piece.landed(&self.board);
        self.score += 2 * i64::from(landed.row - piece.row);
        self.lock(landed);
    }

    fn pass_one_ms(&mut self, piece: Piece) {
        self.piece_ms += 1;
        if self.options.max_piece_ms == Some(self.piece_ms) {
            return self.drop(piece);
        }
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
        let mut board = [0; ROWS * COLS];
        board[ROWS * COLS - cells.len()..].copy_from_slice(cells);
        let mut game = Self {
            falling: None,
            queue: [0; 5],
            held: options.hold,
            has_held: false,
            lines: 0,
            combo: options.combo,
            chain: options.chain,
            last_lock: None,
            last_attacks: Vec::new(),
            attack: 0,
            board,
            given: numbers(options.queue),
            in_bag: std::array::from_fn(|number| numbers(options.bag).contains(&(number as u8))),
            options,
            piece_ms: 0,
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
        8 + usize::from(self.options.rotation.half_turns)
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
            DROP => self.drop(piece),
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

    fn place(&mut self, placement: [usize; 6]) -> Option<i64> {
        let (hold, score, moves) = (placement[5] == 1, self.score, self.moves);
        let piece = self
            .placements(hold)
            .into_iter()
            .find(|piece| piece.numbers(hold) == placement)?;
        if hold {
            self.step(HOLD);
        }
        self.lock(piece);
        self.moves = moves + 1;
        Some(self.score - score)
    }

    fn add_garbage(&mut self, rows: usize, hole: usize) {
        let piece = self.falling.expect("the game is not over");
        let overflows = self.board[..rows * COLS].iter().any(|&cell| cell != 0);
        self.board.rotate_left(rows * COLS);
        for cell in (ROWS - rows) * COLS..ROWS * COLS {
            self.board[cell] = if cell % COLS == hole { 0 } else { GARBAGE };
        }
        let lifted = (0..=rows as i32).find_map(|lift| piece.moved(&self.board, -lift, 0));
        self.falling = lifted.filter(|_| !overflows);
    }

    fn rise(&mut self, rows: usize, hole: usize) {
        self.add_garbage(rows, hole);
        if let Some(piece) = self.falling.filter(|_| rows > 0) {
            self.spawn(piece.number);
        }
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
