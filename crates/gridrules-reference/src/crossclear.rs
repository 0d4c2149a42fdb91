//! Cross Clear, also known as Color Tiles.

use crate::clearable::{self, Puzzle};
use crate::rng::Rng;
use crate::{Game, Grid};

const MAX_SIDE: usize = 32;
const MAX_LEVEL: u64 = 1000;

/// A board of up to 32 × 32.
pub type Board = Grid<{ MAX_SIDE * MAX_SIDE }>;

/// The options of Cross Clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// How many colours are dealt.
    pub colors: usize,
    /// Whether every deal can be won.
    pub clearable: bool,
    /// The level, which sets the clock.
    pub level: u64,
    /// The cells that each side gains after a win.
    pub grow: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rows: 12,
            cols: 21,
            colors: 8,
            clearable: false,
            level: 1,
            grow: 0,
        }
    }
}

impl Options {
    /// The actions that win this seed's and episode's clearable deal.
    pub fn clearing_line(&self, seed: u64, episode: u64) -> Vec<usize> {
        clearable::deal(self, &mut Rng::new(seed, episode)).1
    }
}

impl Puzzle for Options {
    fn ordinary(&self, rng: &mut Rng) -> Board {
        let mut board = Board::empty(self.rows, self.cols);
        board
            .cells_mut()
            .fill_with(|| rng.below(self.colors + 5).saturating_sub(4) as u8);
        board
    }

    fn last_resort(&self) -> Board {
        let mut board = Board::empty(self.rows, self.cols);
        for cell in if self.cols == 2 { [1, 2] } else { [0, 2] } {
            board.cells_mut()[cell] = 1;
        }
        board
    }

    fn is_won(tiles_left: usize, tiles_at_start: usize) -> bool {
        10 * (tiles_at_start - tiles_left) >= 9 * tiles_at_start
    }

    fn is_legal(board: &Board, action: usize) -> bool {
        let (row, col) = board.row_and_col(action);
        clears_a_pair(board, row, col)
    }

    fn offers(board: &Board, action: usize) -> Vec<(usize, usize)> {
        if board.cells()[action] != 0 {
            return Vec::new();
        }
        let (row, col) = board.row_and_col(action);
        let seen = first_tiles(board, row, col).into_iter().flatten();
        let mut seen: Vec<usize> = seen.map(|(row, col)| row * board.cols() + col).collect();
        seen.sort_unstable();
        let pairs = seen.iter().flat_map(|&a| seen.iter().map(move |&b| (a, b)));
        pairs.filter(|(a, b)| a != b).collect()
    }

    // No tile moves.
    fn play(board: &mut Board, action: usize, _: &mut [usize]) -> Vec<(usize, usize)> {
        let (met, (row, col)) = (Self::offers(board, action), board.row_and_col(action));
        click(board, row, col);
        met
    }
}

/// A game of Cross Clear.
#[derive(Clone, Debug)]
pub struct CrossClear {
    options: Options,
    seed: u64,
    episode: u64,
    board: Board,
    starting_tiles: u64,
    time_left_ms: u64,
    score: i64,
    moves: u64,
}

impl CrossClear {
    fn new(options: Options, board: Board, seed: u64, episode: u64) -> Self {
        Self {
            options,
            seed,
            episode,
            starting_tiles: board.cells().iter().filter(|&&cell| cell != 0).count() as u64,
            board,
            time_left_ms: 1000 * 200_u64.saturating_sub(10 * options.level).max(10),
            score: 0,
            moves: 0,
        }
    }

    /// The options, with the present level and size.
    pub fn options(&self) -> Options {
        self.options
    }

    /// What the clock shows.
    pub fn time_left_ms(&self) -> u64 {
        self.time_left_ms
    }

    /// The least score that wins this level.
    pub fn winning_score(&self) -> i64 {
        (9 * self.starting_tiles).div_ceil(10) as i64
    }

    /// Deals the next episode, a level up after a win. Gives `false` and changes nothing unless the
    /// game is over.
    pub fn next_level(&mut self) -> bool {
        if !self.is_over() {
            return false;
        }
        let mut options = self.options;
        if self.is_won() {
            options.level = (options.level + 1).min(MAX_LEVEL);
            options.rows = (options.rows + options.grow).min(MAX_SIDE);
            options.cols = (options.cols + options.grow).min(MAX_SIDE);
        }
        *self = Self::deal(options, self.seed, self.episode.wrapping_add(1));
        true
    }

    fn takes_clicks(&self) -> bool {
        self.time_left_ms > 0 && !self.is_won()
    }
}

impl Game for CrossClear {
    type Options = Options;

    fn deal(options: Options, seed: u64, episode: u64) -> Self {
        let rng = &mut Rng::new(seed, episode);
        let board = match options.clearable {
            true => clearable::deal(&options, rng).0,
            false => options.ordinary(rng),
        };
        Self::new(options, board, seed, episode)
    }

    fn from_board(options: Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        Self::new(
            options,
            Board::from_cells(options.rows, options.cols, cells),
            seed,
            episode,
        )
    }

    fn num_actions(&self) -> usize {
        self.board().len()
    }

    fn is_legal(&self, action: usize) -> bool {
        let (row, col) = self.board.row_and_col(action);
        self.takes_clicks() && clears_a_pair(&self.board, row, col)
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        if !self.is_legal(action) {
            return None;
        }
        let (row, col) = self.board.row_and_col(action);
        let points = click(&mut self.board, row, col) as i64;
        self.score += points;
        self.moves += 1;
        Some(points)
    }

    fn advance(&mut self, ms: u64) -> i64 {
        if !self.is_over() {
            self.time_left_ms = self.time_left_ms.saturating_sub(ms);
        }
        0
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        self.seed = seed;
        self.episode = episode;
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
        10 * self.score >= 9 * self.starting_tiles as i64
    }

    fn write_mask(&self, mask: &mut [bool]) {
        if self.takes_clicks() {
            scan(&self.board, mask);
        } else {
            mask.fill(false);
        }
    }
}

/// Fills `mask`, which has an entry for each cell, with whether a click there clears anything.
pub fn scan(board: &Board, mask: &mut [bool]) {
    for (row, mask_row) in mask.chunks_exact_mut(board.cols()).enumerate() {
        for (col, legal) in mask_row.iter_mut().enumerate() {
            *legal = clears_a_pair(board, row, col);
        }
    }
}

/// Removes the matching tiles that are seen from an empty cell, and counts them.
pub fn click(board: &mut Board, row: usize, col: usize) -> usize {
    let seen = first_tiles(board, row, col);
    let colors = colors_of(board, seen);
    let mut removed = 0;
    for cell in seen.into_iter().flatten() {
        if colors.iter().filter(|&&color| color == board[cell]).count() >= 2 {
            board[cell] = 0;
            removed += 1;
        }
    }
    removed
}

fn clears_a_pair(board: &Board, row: usize, col: usize) -> bool {
    if board[(row, col)] != 0 {
        return false;
    }
    let [up, down, left, right] = colors_of(board, first_tiles(board, row, col));
    up != 0 && (up == down || up == left || up == right)
        || down != 0 && (down == left || down == right)
        || left != 0 && left == right
}

/// Where the first tile is when looking up, down, left and right.
type Seen = [Option<(usize, usize)>; 4];

fn first_tiles(board: &Board, row: usize, col: usize) -> Seen {
    let is_tile = |&cell: &(usize, usize)| board[cell] != 0;
    [
        (0..row).rev().map(|row| (row, col)).find(is_tile),
        (row + 1..board.rows()).map(|row| (row, col)).find(is_tile),
        (0..col).rev().map(|col| (row, col)).find(is_tile),
        (col + 1..board.cols()).map(|col| (row, col)).find(is_tile),
    ]
}

fn colors_of(board: &Board, seen: Seen) -> [u8; 4] {
    seen.map(|tile| tile.map_or(0, |cell| board[cell]))
}
