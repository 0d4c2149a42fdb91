//! The preset `placements`.

use super::{COLS, Options, Piece, ROWS, Tetris};
use crate::Game;
use crate::tetris::DISTINCT_SHAPES;

/// What a step scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are the values of the option `reward`")]
pub enum Reward {
    Points,
    Rows,
    Attack,
}

/// A game of Tetris `placements`.
#[derive(Clone, Debug)]
pub struct Placing {
    /// The game that it plays by whole placements.
    pub game: Tetris,
    reward: Reward,
    score: i64,
    /// For each action, the piece with the best spin that locks there.
    moves: Vec<Option<Piece>>,
}

impl Placing {
    fn find_moves(&mut self) {
        self.moves = vec![None; self.num_actions()];
        for (piece, hold) in self.game.low_placements() {
            let cells = piece.cells();
            let top = cells.iter().map(|cell| cell.0).min().expect("it has cells") as usize;
            let left = cells.iter().map(|cell| cell.1).min().expect("it has cells") as usize;
            let turns = piece.turns % DISTINCT_SHAPES[usize::from(piece.number)];
            let action = ((usize::from(hold) * 4 + turns) * 24 + top - 16) * 10 + left;
            if self.moves[action].is_none_or(|other| other.spin < piece.spin) {
                self.moves[action] = Some(piece);
            }
        }
    }
}

impl Game for Placing {
    type Options = (Options, Reward);

    fn deal(options: Self::Options, seed: u64, episode: u64) -> Self {
        Self::from_board(options, &[0; ROWS * COLS], seed, episode)
    }

    fn from_board((options, reward): Self::Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        let mut placing = Self {
            game: Tetris::from_board(options, cells, seed, episode),
            reward,
            score: 0,
            moves: Vec::new(),
        };
        placing.find_moves();
        placing
    }

    fn num_actions(&self) -> usize {
        1920
    }

    fn is_legal(&self, action: usize) -> bool {
        self.moves[action].is_some()
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        let points = self
            .game
            .place(self.moves[action]?.numbers(action >= 960))?;
        let lock = self.game.last_lock?;
        let reward = match self.reward {
            Reward::Points => points,
            Reward::Rows => lock.rows as i64,
            Reward::Attack => lock.attack as i64,
        };
        self.score += reward;
        self.find_moves();
        Some(reward)
    }

    fn add_garbage(&mut self, rows: usize, hole: usize) {
        self.rise(rows, hole);
    }

    fn rise(&mut self, rows: usize, hole: usize) {
        self.game.rise(rows, hole);
        self.find_moves();
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        self.game.reseed(seed, episode);
    }

    fn board(&self) -> &[u8] {
        self.game.board()
    }

    fn score(&self) -> i64 {
        self.score
    }

    fn moves(&self) -> u64 {
        self.game.moves()
    }

    fn is_won(&self) -> bool {
        false
    }
}
