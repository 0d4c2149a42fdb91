//! Cross Clear, also known as Color Tiles: click an empty cell, and the nearest tiles up, down, left
//! and right go if their colours match.
//!
//! An action is a cell. The options are `rows` and `cols` (1 to 32, by default 12 × 21), `colors`
//! (1 to 16, by default 8), `level` (1 to 1000) and `grow` (0 to 8). The [values](crate::Game::values)
//! are `level`, `time_left_ms`, `time_limit_ms` and `winning_score`.
//!
//! ```
//! use gridrules::{Board, CrossClear, Game, Options};
//!
//! let mut game = CrossClear::new(&Options::new().board(Board::from_rows([[5, 0, 0, 5]])?))?;
//! assert_eq!(game.would_remove(1)?, [0, 3]);
//! game.step(1)?;
//! assert!(game.is_won());
//! game.next_level()?;
//! assert_eq!((game.level(), game.time_left_ms()), (2, 180_000));
//! # Ok::<(), gridrules::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use crate::error::ensure;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::state::State;
use crate::{
    ActionSet, Board, GameOf, LastStep, Options, Position, Result, Rng, Tile, Value, kernel,
};

const MAX_SIDE: u8 = 32;
const MAX_COLORS: u8 = 16;
const MAX_LEVEL: u16 = 1000;

/// A game of Cross Clear.
pub type CrossClear = GameOf<CrossClearPosition>;

impl CrossClear {
    /// The level, from 1.
    pub fn level(&self) -> u16 {
        self.config.level
    }

    /// The time on the clock.
    pub fn time_left_ms(&self) -> u32 {
        self.state.clock
    }

    /// The time that the clock started at.
    pub fn time_limit_ms(&self) -> u32 {
        self.config.time_limit_ms()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Config {
    rows: u8,
    cols: u8,
    colors: u8,
    level: u16,
    grow: u8,
}

impl Config {
    fn time_limit_ms(&self) -> u32 {
        200_u32.saturating_sub(10 * u32::from(self.level)).max(10) * 1000
    }
}

/// A [`Position`] of Cross Clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct CrossClearPosition {
    rows: u8,
    cols: u8,
    is_over: bool,
    tiles_at_start: u16,
    tiles_removed: u16,
    legal: ActionSet,
    cells: [u8; 1024],
}

impl CrossClearPosition {
    /// A position at the start of a level, whose cells `fill` writes.
    #[inline]
    fn new(config: &Config, fill: impl FnOnce(&mut [u8])) -> Self {
        let Config { rows, cols, .. } = *config;
        let mut position = Self {
            rows,
            cols,
            is_over: false,
            tiles_at_start: 0,
            tiles_removed: 0,
            legal: ActionSet::EMPTY,
            cells: [0; 1024],
        };
        let cells = &mut position.cells[..usize::from(rows) * usize::from(cols)];
        fill(cells);
        position.tiles_at_start = cells.iter().map(|&cell| u16::from(cell != 0)).sum();
        position.find_legal();
        position
    }

    /// The colours, row after row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.num_actions()]
    }

    /// The score that wins the level: nine tenths of its tiles, rounded up.
    #[inline]
    pub fn winning_score(&self) -> u16 {
        (9 * self.tiles_at_start).div_ceil(10)
    }

    #[inline(always)]
    pub(crate) fn find_legal(&mut self) {
        if self.is_won() {
            self.legal = ActionSet::EMPTY;
        } else {
            self.scan();
        }
        self.is_over = self.legal.is_empty();
    }

    #[inline]
    fn scan(&mut self) {
        let (rows, cols) = (self.rows(), self.cols());
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = kernel::Avx2::detect() {
            return avx2::scan(avx2, &self.cells, rows, cols, &mut self.legal);
        }
        portable::scan(&self.cells, rows, cols, &mut self.legal);
    }

    /// Plays a legal click, but leaves the legal clicks to be found again.
    #[inline(always)]
    fn remove_matches(&mut self, action: usize) -> Option<Effect> {
        if !self.is_legal(action) {
            return None;
        }
        let mut removed = 0;
        for tile in self.matches(action) {
            // Emptying the clicked cell again changes nothing, and saves a branch.
            self.cells[tile % 1024] = 0;
            removed += u16::from(tile != action);
        }
        self.tiles_removed += removed;
        Some(Effect::on_board(removed.into()))
    }

    /// The first tile up, left, right and down from an empty cell, where another of them has its
    /// colour. Any other ray gives the cell itself.
    #[inline(always)]
    fn matches(&self, cell: usize) -> [usize; 4] {
        let [a, b, c, d] = self.ray_ends(cell);
        let color = |end: usize| self.cells[end % 1024];
        let paired = |end: usize, [x, y, z]: [usize; 3]| {
            let own = color(end);
            select_unpredictable(
                (own == color(x)) | (own == color(y)) | (own == color(z)),
                end,
                cell,
            )
        };
        [
            paired(a, [b, c, d]),
            paired(b, [a, c, d]),
            paired(c, [a, b, d]),
            paired(d, [a, b, c]),
        ]
    }

    /// A ray that meets no tile ends in the cell that it starts from.
    #[inline(always)]
    fn ray_ends(&self, cell: usize) -> [usize; 4] {
        let cols = self.cols();
        let (row, col) = (
            usize::from(cell as u16 / cols as u16),
            usize::from(cell as u16 % cols as u16),
        );
        // Gathering whole lines costs less than mispredicting where each ray stops.
        let line: &[[u8; 16]] = self.cells[row * cols..][..32].as_chunks().0;
        let empty =
            u32::from(kernel::at_most(line[0], 0)) | u32::from(kernel::at_most(line[1], 0)) << 16;
        let (in_row, mut in_column) = (!empty & u32::MAX >> (32 - cols), 0_u32);
        let mut at = self.num_actions() + col;
        for _ in 0..self.rows {
            at -= cols;
            in_column = 2 * in_column + u32::from(self.cells[at % 1024] != 0);
        }
        // Shifted so that the cell is at one end, a line with no tile beyond counts 32 zeros.
        let before = |line: u32, place: usize| (line << (31 - place)).leading_zeros() as usize % 32;
        let after = |line: u32, place: usize| (line >> place).trailing_zeros() as usize % 32;
        [
            cell - before(in_column, row) * cols,
            cell - before(in_row, col),
            cell + after(in_row, col),
            cell + after(in_column, row) * cols,
        ]
    }
}

impl Hash for CrossClearPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.cols, self.tiles_at_start, self.cells()).hash(hasher);
    }
}

impl Position for CrossClearPosition {
    #[inline]
    fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    fn cols(&self) -> usize {
        self.cols.into()
    }

    #[inline]
    fn num_actions(&self) -> usize {
        self.rows() * self.cols()
    }

    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        cells.copy_from_slice(self.cells());
    }

    #[inline]
    fn legal_actions(&self) -> ActionSet {
        self.legal
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        self.legal.contains(action)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.is_over
    }

    #[inline]
    fn is_won(&self) -> bool {
        self.tiles_removed >= self.winning_score()
    }
}

impl Rules for CrossClearPosition {
    const NAME: &'static str = "crossclear";
    const TITLE: &'static str = "CrossClear";
    const DRAWS_IN_PLAY: bool = false;

    type Config = Config;
    /// The milliseconds left.
    type Clock = u32;

    fn configure(options: &mut Reader<'_>) -> Result<Config> {
        let (rows, cols) = options.size((12, 21), 1..=MAX_SIDE, 1..=MAX_SIDE)?;
        let colors = options.number("colors", 8, 1..=MAX_COLORS)?;
        let level = options.number("level", 1, 1..=MAX_LEVEL)?;
        let grow = options.number("grow", 0, 0..=8)?;
        Ok(Config {
            rows,
            cols,
            colors,
            level,
            grow,
        })
    }

    fn from_board(config: &Config, board: &Board) -> Result<Self> {
        board.check_cells(MAX_COLORS, "colours")?;
        Ok(Self::new(config, |cells| {
            cells.copy_from_slice(board.cells())
        }))
    }

    fn deal(config: &Config, given: Option<&Self>, rng: &mut Rng) -> Self {
        given.copied().unwrap_or_else(|| {
            Self::new(config, |cells| {
                kernel::vectorised(
                    #[inline(always)]
                    || rng.fill(cells, config.colors + 5, |draw| draw.saturating_sub(4)),
                );
            })
        })
    }

    #[inline(always)]
    fn act(&mut self, action: usize) -> Option<Effect> {
        let effect = self.remove_matches(action)?;
        self.find_legal();
        Some(effect)
    }

    fn start_clock(&self, config: &Config) -> u32 {
        config.time_limit_ms()
    }

    #[inline]
    fn is_out_of_time(&left: &u32) -> bool {
        left == 0
    }

    fn advance(
        &mut self,
        left: &mut u32,
        _rng: &mut Rng,
        ms: u64,
        _on_step: impl FnMut(&Self, usize),
    ) -> Effect {
        *left = u64::from(*left).saturating_sub(ms) as u32;
        Effect::default()
    }

    fn next_level(&self, config: &Config) -> Option<Options> {
        let (up, grow) = if self.is_won() {
            (1, config.grow)
        } else {
            (0, 0)
        };
        let grown = |side: u8| usize::from(MAX_SIDE.min(side + grow));
        let options = Options::new()
            .rows(grown(config.rows))
            .cols(grown(config.cols));
        let level = MAX_LEVEL.min(config.level + up);
        Some(
            options
                .colors(config.colors.into())
                .level(level.into())
                .grow(config.grow.into()),
        )
    }

    fn describe(&self, _after: Option<&Self>, step: &mut LastStep) {
        step.cleared_cells.extend(
            self.matches(step.action)
                .into_iter()
                .filter(|&tile| tile != step.action),
        );
    }

    fn values(state: &State<Self>, config: &Config) -> Vec<(&'static str, Value)> {
        vec![
            ("level", Value::number(config.level)),
            (
                "winning_score",
                Value::number(state.position.winning_score()),
            ),
            ("time_left_ms", Value::number(state.clock)),
            ("time_limit_ms", Value::number(config.time_limit_ms())),
        ]
    }

    fn tiles(&self) -> Vec<Tile> {
        self.cells().iter().copied().map(Tile::of_color).collect()
    }

    fn max_cell(config: &Config, highest_given: u8) -> u8 {
        config.colors.max(highest_given)
    }

    #[inline]
    fn observe(&self, cells: &mut [u8], _state: &mut [u8]) {
        self.write_board(cells);
    }

    #[inline(always)]
    fn write_mask(&self, mask: &mut [bool]) {
        self.legal.write_mask(mask);
    }

    #[inline(always)]
    fn begin_step(state: &mut State<Self>, action: usize) -> Option<Effect> {
        state.position.remove_matches(action)
    }

    #[inline(always)]
    fn finish_step(state: &mut State<Self>) {
        state.position.find_legal();
    }

    fn save(&self) -> Fields {
        [("tiles_at_start", Value::number(self.tiles_at_start))].into()
    }

    fn load(config: &Config, board: &Board, fields: &mut Fields) -> Result<Self> {
        let mut position = Self::from_board(config, board)?;
        let tiles = position.tiles_at_start;
        position.tiles_at_start =
            fields.number("tiles_at_start", tiles..=board.cells().len() as u16)?;
        position.tiles_removed = position.tiles_at_start - tiles;
        position.find_legal();
        Ok(position)
    }

    fn save_clock(&left: &u32) -> Fields {
        [("time_left_ms", Value::number(left))].into()
    }

    fn load_clock(&self, config: &Config, fields: &mut Fields) -> Result<u32> {
        fields.number("time_left_ms", 0..=config.time_limit_ms())
    }

    fn check_totals(&self, score: i64, moves: u64) -> Result<()> {
        let removed = self.tiles_removed;
        ensure!(
            score == i64::from(removed),
            Save,
            "the score is {score}, but {removed} tiles are gone"
        );
        let possible = u64::from(removed.div_ceil(4))..=u64::from(removed / 2);
        ensure!(
            possible.contains(&moves),
            Save,
            "{moves} moves cannot remove {removed} tiles"
        );
        Ok(())
    }
}
