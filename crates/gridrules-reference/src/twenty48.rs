//! 2048. A cell holds its tile's exponent.

use crate::rng::Rng;
use crate::{Game, Grid};

const WINNING_EXPONENT: u8 = 11;

/// A board of up to 8 × 8.
pub type Board = Grid<64>;

/// The options of 2048.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// How many new tiles in a hundred are a 4.
    pub four_percent: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rows: 4,
            cols: 4,
            four_percent: 10,
        }
    }
}

/// A game of 2048.
#[derive(Clone, Debug)]
pub struct Twenty48 {
    board: Board,
    four_percent: usize,
    rng: Rng,
    score: i64,
    moves: u64,
}

impl Twenty48 {
    fn new(board: Board, four_percent: usize, rng: Rng) -> Self {
        Self {
            board,
            four_percent,
            rng,
            score: 0,
            moves: 0,
        }
    }

    fn spawn(&mut self) {
        let empty_count = self.board.cells().iter().filter(|&&cell| cell == 0).count();
        let draw = self.rng.below(100 * empty_count);
        let mut empty_cells = self.board.cells_mut().iter_mut().filter(|cell| **cell == 0);
        let cell = empty_cells
            .nth(draw / 100)
            .expect("a legal move leaves an empty cell");
        *cell = if draw % 100 >= 100 - self.four_percent {
            2
        } else {
            1
        };
    }
}

impl Game for Twenty48 {
    type Options = Options;

    fn deal(options: Options, seed: u64, episode: u64) -> Self {
        let mut game = Self::new(
            Board::empty(options.rows, options.cols),
            options.four_percent,
            Rng::new(seed, episode),
        );
        game.spawn();
        game.spawn();
        game
    }

    fn from_board(options: Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        Self::new(
            Board::from_cells(options.rows, options.cols, cells),
            options.four_percent,
            Rng::new(seed, episode),
        )
    }

    fn num_actions(&self) -> usize {
        4
    }

    fn is_legal(&self, action: usize) -> bool {
        let lines = Lines::toward(action, &self.board);
        let cells = self.board.cells();
        (0..lines.count).any(|line| {
            (1..lines.len).any(|place| {
                let tile = cells[lines.index(line, place)];
                let ahead = cells[lines.index(line, place - 1)];
                tile != 0 && (ahead == 0 || ahead == tile)
            })
        })
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        let points = slide(&mut self.board, action)?;
        self.spawn();
        self.score += points;
        self.moves += 1;
        Some(points)
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        self.rng = Rng::new(seed, episode);
    }

    fn board(&self) -> &[u8] {
        self.board.cells()
    }

    fn score(&self) -> i64 {
        self.score
    }

    fn moves(&self) -> u64 {
        self.moves
    }

    fn is_won(&self) -> bool {
        self.board().iter().any(|&cell| cell >= WINNING_EXPONENT)
    }
}

/// Slides and merges the tiles toward a side (0 left, 1 up, 2 right, 3 down), with no spawn.
/// Gives the points, or `None` if nothing moved.
pub fn slide(board: &mut Board, side: usize) -> Option<i64> {
    let lines = Lines::toward(side, board);
    let cells = board.cells_mut();
    let mut points = 0;
    let mut changed = false;
    for line in 0..lines.count {
        let mut filled = 0;
        // The last tile placed, or 0 if it came from a merge and so may not merge again.
        let mut mergeable = 0;
        for place in 0..lines.len {
            let tile = std::mem::take(&mut cells[lines.index(line, place)]);
            if tile == 0 {
                continue;
            }
            if tile == mergeable {
                cells[lines.index(line, filled - 1)] = tile + 1;
                points += 1 << (tile + 1);
                mergeable = 0;
                changed = true;
            } else {
                cells[lines.index(line, filled)] = tile;
                changed |= filled != place;
                mergeable = tile;
                filled += 1;
            }
        }
    }
    changed.then_some(points)
}

/// The rows or the columns of a board, each read from the side that its tiles slide to.
struct Lines {
    count: usize,
    len: usize,
    first_cell: usize,
    line_stride: usize,
    place_stride: isize,
}

impl Lines {
    fn toward(side: usize, board: &Board) -> Self {
        let (rows, cols) = (board.rows(), board.cols());
        let (count, len, first_cell, line_stride, place_stride) = match side {
            0 => (rows, cols, 0, cols, 1),
            1 => (cols, rows, 0, 1, cols as isize),
            2 => (rows, cols, cols - 1, cols, -1),
            3 => (cols, rows, (rows - 1) * cols, 1, -(cols as isize)),
            _ => panic!("2048 has no action {side}"),
        };
        Self {
            count,
            len,
            first_cell,
            line_stride,
            place_stride,
        }
    }

    fn index(&self, line: usize, place: usize) -> usize {
        (self.first_cell + line * self.line_stride)
            .wrapping_add_signed(place as isize * self.place_stride)
    }
}
