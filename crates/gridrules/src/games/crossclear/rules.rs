//! The rules of Cross Clear.

use std::hint::select_unpredictable;

use super::position::{CrossClearPosition, MAX_CELLS, MAX_SIDE};
use crate::base::{ActionSet, Board, Generator, OptionReader, Options, Result};
use crate::games::clearable::{self, Clearable};
use crate::traits::{Clock, Effect, Rules};

pub(super) const MAX_COLORS: u8 = 16;
const MAX_LEVEL: u16 = 1000;

/// The checked options of Cross Clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrossClearRules {
    pub(super) rows: u8,
    pub(super) cols: u8,
    pub(super) colors: u8,
    pub(super) is_clearable: bool,
    pub(crate) level: u16,
    grow: u8,
}

impl CrossClearRules {
    pub(crate) fn time_limit_ms(&self) -> u32 {
        200_u32.saturating_sub(10 * u32::from(self.level)).max(10) * 1000
    }
}

#[inline]
pub(super) fn winning_score(tiles_at_start: u16) -> u16 {
    (9 * tiles_at_start).div_ceil(10)
}

impl CrossClearPosition {
    /// The score that wins the level: nine tenths of its tiles, rounded up.
    #[inline]
    pub fn winning_score(&self) -> u16 {
        winning_score(self.tiles_at_start)
    }

    /// The tiles that an empty cell sees, where another of them has the same colour. Any other ray
    /// gives the cell itself.
    #[inline(always)]
    pub(super) fn matches(&self, cell: usize) -> [usize; 4] {
        let [a, b, c, d] = self.ray_ends(cell);
        let color = |end: usize| self.cells[end % MAX_CELLS];
        let paired = |end: usize, [x, y, z]: [usize; 3]| {
            let own = color(end);
            let is_paired = (own == color(x)) | (own == color(y)) | (own == color(z));
            select_unpredictable(is_paired, end, cell)
        };
        [
            paired(a, [b, c, d]),
            paired(b, [a, c, d]),
            paired(c, [a, b, d]),
            paired(d, [a, b, c]),
        ]
    }

    /// Plays a legal click, and counts the tiles that it removes.
    fn click(&mut self, cell: usize) -> u16 {
        let mut removed = 0;
        for tile in self.matches(cell) {
            // Emptying the clicked cell again changes nothing, and saves a branch.
            self.cells[tile % MAX_CELLS] = 0;
            removed += u16::from(tile != cell);
        }
        self.tiles_removed += removed;
        self.find_legal();
        removed
    }

    /// Until the level is won, a click is legal if it has matches.
    #[inline(always)]
    pub(crate) fn find_legal(&mut self) {
        if CrossClearRules::is_won(self) {
            self.legal = ActionSet::EMPTY;
        } else {
            self.find_cells_with_matches();
        }
        self.is_over = self.legal.is_empty();
    }
}

impl Rules for CrossClearRules {
    const NAME: &'static str = "crossclear";

    type Position = CrossClearPosition;
    type Clock = TimeLeft;

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        let (rows, cols) = options.size((12, 21), 1..=MAX_SIDE, 1..=MAX_SIDE)?;
        let colors =
            options
                .about("How many colours are dealt.")
                .number("colors", 8, 1..=MAX_COLORS)?;
        let level = options
            .about("The level to start at.")
            .number("level", 1, 1..=MAX_LEVEL)?;
        let grow = options
            .about("How much each side of the board grows after a win.")
            .number("grow", 0, 0..=8)?;
        let is_clearable = clearable::read_option(options, (rows, cols), 3)?;
        Ok(Self {
            rows,
            cols,
            colors,
            is_clearable,
            level,
            grow,
        })
    }

    fn read_board(&self, board: &Board) -> Result<CrossClearPosition> {
        board.check_cells(MAX_COLORS, "colours")?;
        Ok(self.start(board.cells()))
    }

    fn deal(
        &self,
        given: Option<&CrossClearPosition>,
        rng: &mut impl Generator,
    ) -> CrossClearPosition {
        if let Some(given) = given {
            return *given;
        }
        CrossClearPosition::new(
            self.rows,
            self.cols,
            #[inline(always)]
            |cells| self.deal_cells(cells, rng),
        )
    }

    fn clearing_line(&self, rng: &mut impl Generator) -> Option<Vec<usize>> {
        clearable::line(self, rng)
    }

    #[inline]
    fn size(position: &CrossClearPosition) -> (usize, usize) {
        (position.rows(), position.cols())
    }

    #[inline]
    fn write_board(position: &CrossClearPosition, cells: &mut [u8]) {
        cells.copy_from_slice(position.cells());
    }

    #[inline]
    fn num_actions(position: &CrossClearPosition) -> usize {
        position.rows() * position.cols()
    }

    #[inline]
    fn legal_actions(position: &CrossClearPosition) -> ActionSet {
        position.legal
    }

    #[inline]
    fn is_legal(position: &CrossClearPosition, action: usize) -> bool {
        position.legal.contains(action)
    }

    #[inline]
    fn is_over(position: &CrossClearPosition) -> bool {
        position.is_over
    }

    #[inline]
    fn is_won(position: &CrossClearPosition) -> bool {
        position.tiles_removed >= position.winning_score()
    }

    #[inline]
    fn act(position: &mut CrossClearPosition, action: usize) -> Option<Effect> {
        Self::is_legal(position, action).then(|| Effect::on_board(position.click(action).into()))
    }

    fn next_level(&self, position: &CrossClearPosition) -> Option<Options> {
        let (up, grow) = if Self::is_won(position) {
            (1, self.grow)
        } else {
            (0, 0)
        };
        let grown = |side: u8| usize::from(MAX_SIDE.min(side + grow));
        let mut options = Options::new().rows(grown(self.rows)).cols(grown(self.cols));
        if self.is_clearable {
            options = options.set("clearable", true);
        }
        let level = MAX_LEVEL.min(self.level + up);
        Some(
            options
                .colors(self.colors.into())
                .level(level.into())
                .grow(self.grow.into()),
        )
    }
}

/// The milliseconds on the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLeft(pub(crate) u32);

impl TimeLeft {
    #[inline]
    pub(super) fn count_down(&mut self, ms: u64) {
        self.0 = self.0.saturating_sub(ms.try_into().unwrap_or(u32::MAX));
    }
}

impl Clock<CrossClearRules> for TimeLeft {
    fn start(rules: &CrossClearRules, _: &CrossClearPosition) -> Self {
        Self(rules.time_limit_ms())
    }

    #[inline]
    fn advance(
        &mut self,
        _: &mut CrossClearPosition,
        _: &mut impl Generator,
        ms: u64,
        _: impl FnMut(&CrossClearPosition, usize),
    ) -> Effect {
        self.count_down(ms);
        Effect::default()
    }

    #[inline]
    fn has_run_out(&self) -> bool {
        self.0 == 0
    }
}
