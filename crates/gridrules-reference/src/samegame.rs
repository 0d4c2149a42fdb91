//! SameGame, with each preset.

use crate::clearable::{self, Puzzle, neighbors};
use crate::rng::Rng;
use crate::{Game, Grid};

const MAX_COLORS: usize = 9;

/// A board of up to 32 × 32.
pub type Board = Grid<1024>;

/// A way of scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// `n² / 2` for a group of `n`.
    Basic,
    /// `(n − 2)²` for a group of `n`, and a bonus or a penalty at the end.
    Standard,
    /// `(n − s)²` for a group of `n`, with this `s`.
    Tatham(i64),
}

/// The options of SameGame.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How the game is scored.
    pub preset: Preset,
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// How many colours are dealt.
    pub colors: usize,
    /// Whether every deal can be won.
    pub clearable: bool,
}

impl Options {
    /// The defaults of the preset `basic`.
    pub const BASIC: Self = Self {
        preset: Preset::Basic,
        rows: 10,
        cols: 10,
        colors: 3,
        clearable: false,
    };
    /// The defaults of the preset `standard`.
    pub const STANDARD: Self = Self {
        preset: Preset::Standard,
        rows: 15,
        cols: 15,
        colors: 5,
        clearable: false,
    };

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
            .fill_with(|| 1 + rng.below(self.colors) as u8);
        board
    }

    fn last_resort(&self) -> Board {
        Board::from_cells(self.rows, self.cols, &vec![1; self.rows * self.cols])
    }

    fn is_won(tiles_left: usize, _: usize) -> bool {
        tiles_left == 0
    }

    fn is_legal(board: &Board, action: usize) -> bool {
        let (row, col) = board.row_and_col(action);
        is_in_group(board, row, col)
    }

    fn offers(board: &Board, cell: usize) -> Vec<(usize, usize)> {
        let pairs = neighbors(board, cell).into_iter().map(|next| (cell, next));
        pairs
            .filter(|&(a, b)| board.cells()[a] != 0 && board.cells()[b] != 0)
            .collect()
    }

    fn play(board: &mut Board, action: usize, tiles: &mut [usize]) -> Vec<(usize, usize)> {
        let (before, (row, col)) = (board.clone(), board.row_and_col(action));
        flood_fill(board, row, col);
        let mut met = Vec::new();
        for cell in (0..tiles.len()).filter(|&cell| before.cells()[cell] != board.cells()[cell]) {
            let pairs = Self::offers(&before, cell).into_iter();
            met.extend(pairs.map(|(a, b)| (tiles[a], tiles[b])));
        }
        // Settling keeps the tiles' order, column by column.
        let filled = |board: &Board| -> Vec<usize> {
            let cells =
                (0..board.cols()).flat_map(|col| (col..board.cells().len()).step_by(board.cols()));
            cells.filter(|&cell| board.cells()[cell] != 0).collect()
        };
        let left: Vec<usize> = filled(board).into_iter().map(|cell| tiles[cell]).collect();
        settle(board);
        for (cell, tile) in filled(board).into_iter().zip(left) {
            tiles[cell] = tile;
        }
        met
    }
}

/// A game of SameGame.
#[derive(Clone, Debug)]
pub struct SameGame {
    preset: Preset,
    board: Board,
    score: i64,
    moves: u64,
}

impl SameGame {
    fn new(preset: Preset, board: Board) -> Self {
        Self {
            preset,
            board,
            score: 0,
            moves: 0,
        }
    }

    fn standard_end_points(&self) -> i64 {
        if self.is_won() {
            return 1000;
        }
        let mut counts = [0_i64; MAX_COLORS + 1];
        for &cell in self.board() {
            counts[usize::from(cell)] += 1;
        }
        counts[1..]
            .iter()
            .filter(|&&left| left > 2)
            .map(|left| -(left - 2).pow(2))
            .sum()
    }
}

impl Game for SameGame {
    type Options = Options;

    fn deal(options: Options, seed: u64, episode: u64) -> Self {
        let rng = &mut Rng::new(seed, episode);
        let board = match options.clearable {
            true => clearable::deal(&options, rng).0,
            false => options.ordinary(rng),
        };
        Self::new(options.preset, board)
    }

    fn from_board(options: Options, cells: &[u8], _seed: u64, _episode: u64) -> Self {
        Self::new(
            options.preset,
            Board::from_cells(options.rows, options.cols, cells),
        )
    }

    fn num_actions(&self) -> usize {
        self.board().len()
    }

    fn is_legal(&self, action: usize) -> bool {
        let (row, col) = self.board.row_and_col(action);
        is_in_group(&self.board, row, col)
    }

    fn step(&mut self, action: usize) -> Option<i64> {
        if !self.is_legal(action) {
            return None;
        }
        let (row, col) = self.board.row_and_col(action);
        let tiles = flood_fill(&mut self.board, row, col) as i64;
        settle(&mut self.board);
        let points = match self.preset {
            Preset::Basic => tiles * tiles / 2,
            Preset::Standard if self.is_over() => (tiles - 2).pow(2) + self.standard_end_points(),
            Preset::Standard => (tiles - 2).pow(2),
            Preset::Tatham(subtract) => (tiles - subtract).pow(2),
        };
        self.score += points;
        self.moves += 1;
        Some(points)
    }

    // Nothing is drawn after the deal, so there is no generator to restart.
    fn reseed(&mut self, _seed: u64, _episode: u64) {}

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
        self.board().iter().all(|&cell| cell == 0)
    }

    fn is_over(&self) -> bool {
        let board = &self.board;
        // Tiles gather at the bottom, so a group is found soonest from there.
        !(0..board.rows())
            .rev()
            .any(|row| (0..board.cols()).any(|col| is_in_group(board, row, col)))
    }

    fn write_mask(&self, mask: &mut [bool]) {
        for (row, mask_row) in mask.chunks_exact_mut(self.board.cols()).enumerate() {
            for (col, legal) in mask_row.iter_mut().enumerate() {
                *legal = is_in_group(&self.board, row, col);
            }
        }
    }
}

fn is_in_group(board: &Board, row: usize, col: usize) -> bool {
    let color = board[(row, col)];
    color != 0
        && (row > 0 && board[(row - 1, col)] == color
            || row + 1 < board.rows() && board[(row + 1, col)] == color
            || col > 0 && board[(row, col - 1)] == color
            || col + 1 < board.cols() && board[(row, col + 1)] == color)
}

/// Empties the cell and all that its colour connects to it, and counts those tiles. Nothing falls.
pub fn flood_fill(board: &mut Board, row: usize, col: usize) -> usize {
    let color = std::mem::take(&mut board[(row, col)]);
    if color == 0 {
        return 0;
    }
    let mut tiles = 1;
    // A step off the top or the left wraps to a number that is past the board too.
    for (row, col) in [
        (row.wrapping_sub(1), col),
        (row + 1, col),
        (row, col.wrapping_sub(1)),
        (row, col + 1),
    ] {
        if row < board.rows() && col < board.cols() && board[(row, col)] == color {
            tiles += flood_fill(board, row, col);
        }
    }
    tiles
}

/// Lets the tiles fall, and closes up empty columns to the left.
pub fn settle(board: &mut Board) {
    let mut to_col = 0;
    for col in 0..board.cols() {
        let mut top = board.rows();
        for row in (0..board.rows()).rev() {
            let tile = std::mem::take(&mut board[(row, col)]);
            if tile != 0 {
                top -= 1;
                board[(top, to_col)] = tile;
            }
        }
        if top < board.rows() {
            to_col += 1;
        }
    }
}
