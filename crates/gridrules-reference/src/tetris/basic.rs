//! The preset `basic`.

use super::{FALLING_CELL, SHAPES, clear_lines, draw_piece};
use crate::Game;
use crate::rng::Rng;

/// The board's height.
pub const ROWS: usize = 20;
/// The board's width.
pub const COLS: usize = 10;

const LEFT: usize = 0;
const RIGHT: usize = 1;
const ROTATE: usize = 2;
const DROP: usize = 3;
const TICK: usize = 4;

const TICK_MS: u64 = 500;
const POINTS_PER_ROW: i64 = 100;
/// A locked cell in this many top rows ends the game.
const FATAL_ROWS: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Piece {
    number: u8,
    row: i32,
    col: i32,
    offsets: [(i32, i32); 4],
}

impl Piece {
    fn spawn(number: u8) -> Self {
        Self {
            number,
            row: 1,
            col: 4,
            offsets: SHAPES[usize::from(number)],
        }
    }

    fn cells(self) -> [(i32, i32); 4] {
        self.offsets
            .map(|(row, col)| (self.row + row, self.col + col))
    }

    fn moved(self, down: i32, right: i32) -> Self {
        Self {
            row: self.row + down,
            col: self.col + right,
            ..self
        }
    }

    fn rotated(self) -> Self {
        let offsets = self.offsets.map(|(row, col)| (-col, row));
        let mut col = self.col;
        for (_, offset) in offsets {
            col = col.clamp(-offset, COLS as i32 - 1 - offset);
        }
        Self {
            col,
            offsets,
            ..self
        }
    }

    fn paint(self, cells: &mut [u8], value: u8) {
        for (row, col) in self.cells() {
            if row >= 0 {
                cells[row as usize * COLS + col as usize] = value;
            }
        }
    }
}

/// A game of Tetris `basic`.
#[derive(Clone, Debug)]
pub struct Tetris {
    board: [u8; ROWS * COLS],
    /// `None` once the game is over.
    falling: Option<Piece>,
    next: u8,
    gathered_ms: u64,
    rng: Rng,
    score: i64,
    moves: u64,
}

impl Tetris {
    /// The falling piece's number, until the game is over.
    pub fn falling_piece(&self) -> Option<u8> {
        self.falling.map(|piece| piece.number)
    }

    /// The falling piece's `(row, col)` cells, in the order of its offsets. A row may be negative.
    pub fn falling_cells(&self) -> Option<[(i32, i32); 4]> {
        self.falling.map(Piece::cells)
    }

    /// The cells on which a drop would lock the falling piece.
    pub fn landing_cells(&self) -> Option<[(i32, i32); 4]> {
        self.falling.map(|piece| self.landed(piece).cells())
    }

    /// The number of the piece that spawns next.
    pub fn next_piece(&self) -> u8 {
        self.next
    }

    fn fits(&self, piece: Piece) -> bool {
        piece.cells().into_iter().all(|(row, col)| {
            (0..COLS as i32).contains(&col)
                && row < ROWS as i32
                && (row < 0 || self.board[row as usize * COLS + col as usize] == 0)
        })
    }

    fn landed(&self, mut piece: Piece) -> Piece {
        while self.fits(piece.moved(1, 0)) {
            piece = piece.moved(1, 0);
        }
        piece
    }

    /// The piece after left, right or rotate, if it fits there.
    fn steered(&self, piece: Piece, action: usize) -> Option<Piece> {
        let steered = match action {
            LEFT => piece.moved(0, -1),
            RIGHT => piece.moved(0, 1),
            ROTATE => piece.rotated(),
            _ => panic!("Tetris basic has no action {action}"),
        };
        self.fits(steered).then_some(steered)
    }

    fn tick(&mut self, piece: Piece) {
        let lower = piece.moved(1, 0);
        if self.fits(lower) {
            self.falling = Some(lower);
        } else {
            self.lock(piece);
        }
    }

    fn lock(&mut self, piece: Piece) {
        piece.paint(&mut self.board, piece.number + 1);
        self.score += POINTS_PER_ROW * clear_lines(&mut self.board, COLS) as i64;
        if is_topped_out(&self.board) {
            self.falling = None;
        } else {
            self.falling = Some(Piece::spawn(self.next));
            self.next = draw_piece(&mut self.rng);
        }
    }
}

impl Game for Tetris {
    type Options = ();

    fn deal((): (), seed: u64, episode: u64) -> Self {
        Self::from_board((), &[0; ROWS * COLS], seed, episode)
    }

    fn from_board((): (), cells: &[u8], seed: u64, episode: u64) -> Self {
        let mut rng = Rng::new(seed, episode);
        let first = Piece::spawn(draw_piece(&mut rng));
        let next = draw_piece(&mut rng);
        Self {
            board: cells.try_into().expect("the board is 20 × 10"),
            falling: (!is_topped_out(cells)).then_some(first),
            next,
            gathered_ms: 0,
            rng,
            score: 0,
            moves: 0,
        }
    }

    fn num_actions(&self) -> usize {
        5
    }

    fn is_legal(&self, action: usize) -> bool {
        self.falling.is_some_and(|piece| {
            matches!(action, DROP | TICK) || self.steered(piece, action).is_some()
        })
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        let piece = self.falling?;
        let score_before = self.score;
        match action {
            DROP => {
                self.gathered_ms = 0;
                self.lock(self.landed(piece));
            }
            TICK => {
                self.gathered_ms = 0;
                self.tick(piece);
            }
            _ => self.falling = Some(self.steered(piece, action)?),
        }
        self.moves += 1;
        Some(self.score - score_before)
    }

    fn advance(&mut self, ms: u64) -> i64 {
        let score_before = self.score;
        // Left alone, the pieces top out long before a saturated count runs down.
        self.gathered_ms = self.gathered_ms.saturating_add(ms);
        while self.gathered_ms >= TICK_MS
            && let Some(piece) = self.falling
        {
            self.gathered_ms -= TICK_MS;
            self.tick(piece);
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

fn is_topped_out(cells: &[u8]) -> bool {
    cells[..FATAL_ROWS * COLS].iter().any(|&cell| cell != 0)
}
