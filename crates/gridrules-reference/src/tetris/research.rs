//! The preset `research`, and the features of its placements.

use super::{DISTINCT_SHAPES, SHAPES, clear_lines, draw_piece};
use crate::rng::Rng;
use crate::{Game, Grid};

/// A board of up to 32 × 16 cells, or the 40 × 10 of `guideline`.
pub type Board = Grid<{ 32 * 16 }>;

/// The board's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { rows: 20, cols: 10 }
    }
}

/// What a legal action leads to.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The board once its full rows are gone.
    pub board: Board,
    /// How many rows those were.
    pub rows_cleared: usize,
    /// Landing height, eroded cells, row transitions, column transitions, holes, cumulative wells,
    /// hole depth and rows with holes.
    pub features: [f32; 8],
}

/// Drops `piece` by `action` and measures the result, if that is legal.
pub fn placement(board: &Board, piece: u8, action: usize) -> Option<Placement> {
    lock(board, piece, landing(board, piece, action)?)
}

/// Locks `piece` on these `(row, col)` cells and measures the result.
pub fn lock(board: &Board, piece: u8, cells: [(usize, usize); 4]) -> Option<Placement> {
    let mut board = board.clone();
    paint(&mut board, piece, cells);

    let (rows, cols) = (board.rows(), board.cols());
    let heights = cells.map(|(row, _)| rows - 1 - row);
    let (lowest, highest) = (heights.iter().min()?, heights.iter().max()?);
    let landing_height = (lowest + highest) as f32 / 2.0;
    let in_full_row = |&&(row, _): &&(usize, usize)| (0..cols).all(|col| board[(row, col)] != 0);
    let cleared_cells = cells.iter().filter(in_full_row).count();
    let rows_cleared = clear_lines(board.cells_mut(), cols);

    let holes = Holes::of(&board);
    let features = [
        landing_height,
        (rows_cleared * cleared_cells) as f32,
        row_transitions(&board) as f32,
        column_transitions(&board) as f32,
        holes.count as f32,
        cumulative_wells(&board) as f32,
        holes.depth as f32,
        holes.rows as f32,
    ];
    Some(Placement {
        board,
        rows_cleared,
        features,
    })
}

/// The `(row, col)` cells on which `action` brings `piece` to rest, if that is legal.
fn landing(board: &Board, piece: u8, action: usize) -> Option<[(usize, usize); 4]> {
    let (turns, left) = (action / board.cols(), action % board.cols());
    if turns >= DISTINCT_SHAPES[usize::from(piece)] {
        return None;
    }
    let mut shape = SHAPES[usize::from(piece)];
    for _ in 0..turns {
        shape = shape.map(|(row, col)| (-col, row));
    }
    let bottom = shape.iter().map(|&(row, _)| row).max()?;
    let leftmost = shape.iter().map(|&(_, col)| col).min()?;
    let mut cells = shape.map(|(row, col)| (row - bottom - 1, (col - leftmost) as usize + left));
    if cells.iter().any(|&(_, col)| col >= board.cols()) {
        return None;
    }
    let is_free = |row: i32, col| {
        row < 0 || ((row as usize) < board.rows() && board[(row as usize, col)] == 0)
    };
    while cells.iter().all(|&(row, col)| is_free(row + 1, col)) {
        cells = cells.map(|(row, col)| (row + 1, col));
    }
    let is_inside = cells.iter().all(|&(row, _)| row >= 0);
    is_inside.then(|| cells.map(|(row, col)| (row as usize, col)))
}

fn paint(board: &mut Board, piece: u8, cells: [(usize, usize); 4]) {
    for cell in cells {
        board[cell] = piece + 1;
    }
}

/// Counts the changes between filled and empty along a line that has a filled cell at its end.
fn transitions(mut before: bool, line: impl Iterator<Item = bool>) -> usize {
    let mut count = 0;
    for filled in line {
        count += usize::from(filled != before);
        before = filled;
    }
    count + usize::from(!before)
}

fn row_transitions(board: &Board) -> usize {
    (0..board.rows())
        .map(|row| transitions(true, (0..board.cols()).map(|col| board[(row, col)] != 0)))
        .sum()
}

fn column_transitions(board: &Board) -> usize {
    (0..board.cols())
        .map(|col| transitions(false, (0..board.rows()).map(|row| board[(row, col)] != 0)))
        .sum()
}

fn cumulative_wells(board: &Board) -> usize {
    let mut sum = 0;
    for row in 0..board.rows() {
        for col in 0..board.cols() {
            if board[(row, col)] == 0
                && (col == 0 || board[(row, col - 1)] != 0)
                && (col + 1 == board.cols() || board[(row, col + 1)] != 0)
            {
                sum += (row..board.rows())
                    .take_while(|&below| board[(below, col)] == 0)
                    .count();
            }
        }
    }
    sum
}

struct Holes {
    count: usize,
    depth: usize,
    rows: usize,
}

impl Holes {
    fn of(board: &Board) -> Self {
        let (mut count, mut depth, mut has_hole) = (0, 0, [false; 40]);
        for col in 0..board.cols() {
            let (mut is_covered, mut filled_run) = (false, 0);
            for row in 0..board.rows() {
                if board[(row, col)] != 0 {
                    is_covered = true;
                    filled_run += 1;
                } else if is_covered {
                    count += 1;
                    depth += filled_run;
                    has_hole[row] = true;
                    filled_run = 0;
                }
            }
        }
        let rows = has_hole.iter().filter(|&&has| has).count();
        Self { count, depth, rows }
    }
}

/// A game of Tetris `research`.
#[derive(Clone, Debug)]
pub struct Tetris {
    board: Board,
    piece: u8,
    rng: Rng,
    score: i64,
    moves: u64,
}

impl Tetris {
    /// The number of the piece to place.
    pub fn piece(&self) -> u8 {
        self.piece
    }

    /// Each legal action, in order, with what it leads to.
    pub fn placements(&self) -> impl Iterator<Item = (usize, Placement)> {
        (0..self.num_actions())
            .filter_map(|action| Some((action, placement(&self.board, self.piece, action)?)))
    }

    fn start(board: Board, seed: u64, episode: u64) -> Self {
        let mut rng = Rng::new(seed, episode);
        Self {
            board,
            piece: draw_piece(&mut rng),
            rng,
            score: 0,
            moves: 0,
        }
    }
}

impl Game for Tetris {
    type Options = Options;

    fn deal(Options { rows, cols }: Options, seed: u64, episode: u64) -> Self {
        Self::start(Board::empty(rows, cols), seed, episode)
    }

    fn from_board(Options { rows, cols }: Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        Self::start(Board::from_cells(rows, cols, cells), seed, episode)
    }

    fn num_actions(&self) -> usize {
        4 * self.board.cols()
    }

    fn is_legal(&self, action: usize) -> bool {
        landing(&self.board, self.piece, action).is_some()
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        let cells = landing(&self.board, self.piece, action)?;
        paint(&mut self.board, self.piece, cells);
        let cols = self.board.cols();
        let points = clear_lines(self.board.cells_mut(), cols) as i64;
        self.piece = draw_piece(&mut self.rng);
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
        false
    }
}
