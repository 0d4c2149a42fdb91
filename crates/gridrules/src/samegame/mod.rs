//! SameGame: remove groups of one colour, and the rest fall and close up.
//!
//! An action is a cell. The options are `preset` (`basic` or `standard`), `rows` and `cols` (1 to
//! 32) and `colors` (1 to 9).
//!
//! ```
//! use gridrules::{Board, Options, SameGame};
//!
//! let board = Board::from_rows([[1, 2, 2], [1, 1, 3]])?;
//! let game = SameGame::new(&Options::new().board(board))?;
//! let groups: Vec<_> = game.position().groups().map(|group| (group.color, group.size)).collect();
//! assert_eq!(groups, [(2, 2), (1, 3)]);
//! # Ok::<(), gridrules::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod plane;
mod successors;
mod tiles;

use self::plane::{Plane, Spot};
pub use self::successors::{Census, Successor};
use self::tiles::{Layout, with_tiles};
use crate::error::ensure;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::{ActionSet, Board, GameOf, LastStep, Position, Result, Rng, Tile, kernel};

const MAX_COLORS: u8 = 9;
const CLEARING_BONUS: i64 = 1000;

/// A game of SameGame.
pub type SameGame = GameOf<SameGamePosition>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scoring {
    Basic,
    Standard,
}

impl Scoring {
    #[inline(always)]
    fn of_group(self, size: u32) -> i64 {
        let size = i64::from(size);
        match self {
            Self::Basic => size * size / 2,
            Self::Standard => (size - 2) * (size - 2),
        }
    }

    fn at_end(self, counts: [u16; MAX_COLORS as usize]) -> i64 {
        match self {
            Self::Basic => 0,
            Self::Standard if counts == [0; MAX_COLORS as usize] => CLEARING_BONUS,
            Self::Standard => -counts
                .iter()
                .map(|&left| i64::from(left.saturating_sub(2)).pow(2))
                .sum::<i64>(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Config {
    rows: u8,
    cols: u8,
    colors: u8,
    scoring: Scoring,
}

/// Two or more connected tiles of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group {
    /// An action that removes it: the lowest cell of its leftmost column.
    pub action: usize,
    /// Its colour, from 1.
    pub color: u8,
    /// Its number of tiles.
    pub size: usize,
}

/// A [`Position`] of SameGame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SameGamePosition {
    rows: u8,
    cols: u8,
    scoring: Scoring,
    is_over: bool,
    layout: Layout,
}

impl SameGamePosition {
    fn with_cells(config: &Config, cells: &[u8]) -> Self {
        let Config {
            rows,
            cols,
            scoring,
            ..
        } = *config;
        let layout = Layout::new(cells, cols.into());
        let is_over = with_tiles!(&layout, |tiles, _| tiles.links().is_empty());
        Self {
            rows,
            cols,
            scoring,
            is_over,
            layout,
        }
    }

    #[inline(always)]
    fn spot(&self, cell: usize) -> Option<Spot> {
        let cell = u16::try_from(cell).ok()?;
        let (row, col) = (cell / u16::from(self.cols), cell % u16::from(self.cols));
        let height = u16::from(self.rows).checked_sub(row)?.checked_sub(1)?;
        Some(Spot {
            col: col.into(),
            height: height.into(),
        })
    }

    #[inline(always)]
    fn cell(&self, spot: Spot) -> usize {
        (self.rows() - 1 - spot.height) * self.cols() + spot.col
    }

    #[inline(always)]
    fn cells_of(&self, plane: impl Plane) -> ActionSet {
        let mut cells = ActionSet::EMPTY;
        self.set_cells(&mut cells, plane);
        cells
    }

    #[inline(always)]
    fn set_cells(&self, cells: &mut ActionSet, plane: impl Plane) {
        let rows = self.rows();
        cells.set_rows(
            rows,
            self.cols(),
            #[inline(always)]
            |row| plane.row(rows - 1 - row),
        );
    }

    #[inline(always)]
    fn summary(&self, first: Spot, cells: impl Plane) -> Group {
        Group {
            action: self.cell(first),
            color: self.layout.color(first),
            size: cells.count() as usize,
        }
    }

    /// The group that an action removes, if it is legal.
    pub fn group(&self, action: usize) -> Option<Group> {
        let spot = self.spot(action)?;
        with_tiles!(&self.layout, |tiles, _| {
            let cells = tiles.links().group(spot)?;
            Some(self.summary(cells.first()?, cells))
        })
    }

    /// Every group, in the order of their actions, with no allocation.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        self.distinct_actions()
            .into_iter()
            .filter_map(|action| self.group(action))
    }

    /// How many tiles are left of each colour, from colour 1.
    pub fn color_counts(&self) -> [u16; MAX_COLORS as usize] {
        with_tiles!(&self.layout, |tiles, _| tiles.color_counts())
    }
}

impl Position for SameGamePosition {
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

    fn write_board(&self, cells: &mut [u8]) {
        assert_eq!(cells.len(), self.num_actions());
        kernel::vectorised(
            #[inline(always)]
            || self.layout.write(cells, self.rows(), self.cols()),
        );
    }

    #[inline]
    fn legal_actions(&self) -> ActionSet {
        with_tiles!(&self.layout, |tiles, _| self
            .cells_of(tiles.links().cells()))
    }

    fn distinct_actions(&self) -> ActionSet {
        let mut actions = ActionSet::EMPTY;
        with_tiles!(&self.layout, |tiles, _| {
            let links = tiles.links();
            let mut rest = links.cells();
            while let Some(spot) = rest.first() {
                actions.insert(self.cell(spot));
                rest = rest.and_not(links.flood(rest.only(spot)));
            }
        });
        actions
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        self.spot(action).is_some_and(|spot| {
            with_tiles!(&self.layout, |tiles, _| tiles
                .links()
                .cells()
                .contains(spot))
        })
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.is_over
    }

    fn is_won(&self) -> bool {
        self.layout.color(Spot { col: 0, height: 0 }) == 0
    }
}

impl Rules for SameGamePosition {
    const NAME: &'static str = "samegame";
    const TITLE: &'static str = "SameGame";
    const DRAWS_IN_PLAY: bool = false;
    const PRESETS: &'static [&'static str] = &["basic", "standard"];

    type Config = Config;
    type Clock = ();

    fn configure(options: &mut Reader<'_>) -> Result<Config> {
        let (scoring, side, colors) = match options.preset(Self::PRESETS)? {
            "basic" => (Scoring::Basic, 10, 3),
            _ => (Scoring::Standard, 15, 5),
        };
        let (rows, cols) = options.size((side, side), 1..=32, 1..=32)?;
        let colors = options.number("colors", colors, 1..=MAX_COLORS)?;
        Ok(Config {
            rows,
            cols,
            colors,
            scoring,
        })
    }

    fn from_board(config: &Config, board: &Board) -> Result<Self> {
        board.check_cells(MAX_COLORS, "colours")?;
        let (cells, cols) = (board.cells(), board.cols());
        for (cell, (&upper, &lower)) in cells.iter().zip(&cells[cols..]).enumerate() {
            let (row, col) = (cell / cols, cell % cols);
            ensure!(
                upper == 0 || lower != 0,
                Board,
                "the board is not settled: the tile at row {row}, column {col} is above a gap"
            );
        }
        for (col, pair) in cells[cells.len() - cols..].windows(2).enumerate() {
            ensure!(
                pair[0] != 0 || pair[1] == 0,
                Board,
                "the board is not settled: column {col} is empty, left of a filled one"
            );
        }
        Ok(Self::with_cells(config, cells))
    }

    fn deal(config: &Config, given: Option<&Self>, rng: &mut Rng) -> Self {
        given.copied().unwrap_or_else(|| {
            let cells = &mut [0; 1024][..usize::from(config.rows) * usize::from(config.cols)];
            kernel::vectorised(
                #[inline(always)]
                || rng.fill(cells, config.colors, |draw| draw + 1),
            );
            Self::with_cells(config, cells)
        })
    }

    #[inline]
    fn act(&mut self, action: usize) -> Option<Effect> {
        let spot = self.spot(action)?;
        let (size, is_over) = with_tiles!(&mut self.layout, |tiles, stored| {
            let group = tiles.links().group(spot)?;
            let rest = tiles.remove(group);
            rest.store(stored);
            Some((group.count(), rest.links().is_empty()))
        })?;
        self.is_over = is_over;
        let at_end = if is_over {
            self.scoring.at_end(self.color_counts())
        } else {
            0
        };
        Some(Effect::on_board(self.scoring.of_group(size) + at_end))
    }

    fn describe(&self, _after: Option<&Self>, step: &mut LastStep) {
        let Some(spot) = self.spot(step.action) else {
            return;
        };
        let Some(removed) = with_tiles!(&self.layout, |tiles, _| Some(
            self.cells_of(tiles.links().group(spot)?)
        )) else {
            return;
        };
        step.cleared_cells.extend(removed);
        // The tiles that stay keep their order, within a column and across columns.
        let mut to = Spot { col: 0, height: 0 };
        for col in 0..self.cols() {
            let column = (0..self.rows()).map(|height| Spot { col, height });
            for from in column
                .filter(|&from| self.layout.color(from) != 0 && !removed.contains(self.cell(from)))
            {
                step.moved
                    .extend((from != to).then(|| (self.cell(from), self.cell(to))));
                to.height += 1;
            }
            to = Spot {
                col: to.col + usize::from(to.height > 0),
                height: 0,
            };
        }
        step.moved.sort_unstable();
    }

    fn tiles(&self) -> Vec<Tile> {
        self.board()
            .cells()
            .iter()
            .copied()
            .map(Tile::of_color)
            .collect()
    }

    fn max_cell(config: &Config, highest_given: u8) -> u8 {
        config.colors.max(highest_given)
    }

    #[inline]
    fn observe(&self, cells: &mut [u8], _state: &mut [u8]) {
        self.write_board(cells);
    }

    #[inline]
    fn write_mask(&self, mask: &mut [bool]) {
        with_tiles!(&self.layout, |tiles, _| {
            let (mut legal, grouped) = (ActionSet::EMPTY, tiles.links().cells());
            self.set_cells(&mut legal, grouped);
            legal.write_mask(mask);
        });
    }

    fn load(config: &Config, board: &Board, _fields: &mut Fields) -> Result<Self> {
        Self::from_board(config, board)
    }

    fn check_totals(&self, score: i64, moves: u64) -> Result<()> {
        let counts = self.color_counts();
        let gone = self.num_actions() as u32 - u32::from(counts.iter().sum::<u16>());
        ensure!(
            moves <= u64::from(gone / 2),
            Save,
            "{moves} moves would have removed more tiles than are gone"
        );
        let at_end = if self.is_over && moves > 0 {
            self.scoring.at_end(counts)
        } else {
            0
        };
        let most = if moves > 0 {
            self.scoring.of_group(gone)
        } else {
            0
        };
        ensure!(
            (at_end..=at_end + most).contains(&score),
            Save,
            "{moves} moves to this board cannot score {score}"
        );
        Ok(())
    }
}
