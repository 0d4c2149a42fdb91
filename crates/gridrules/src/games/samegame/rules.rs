//! The rules of SameGame.

use super::MAX_COLORS;
use super::plane::Spot;
use super::position::SameGamePosition;
use super::scoring::Scoring;
use crate::base::board::check_cells;
use crate::base::error::bail;
use crate::base::vector::Kernel;
use crate::base::{ActionSet, Board, Generator, OptionReader, Result};
use crate::games::clearable::{self, Clearable};
use crate::traits::{Effect, Rules};

/// The checked options of SameGame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SameGameRules {
    pub(super) rows: u8,
    pub(super) cols: u8,
    pub(super) colors: u8,
    pub(super) is_clearable: bool,
    pub(super) scoring: Scoring,
    pub(super) kernel: Kernel,
}

impl SameGameRules {
    #[inline]
    pub(super) fn num_cells(&self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// The rows and columns.
    #[inline(always)]
    pub(super) fn sides(&self) -> (usize, usize) {
        (self.rows.into(), self.cols.into())
    }

    /// Whether a column fits 16 bits, and a row 16 bytes.
    #[inline(always)]
    pub(super) fn is_small(&self) -> bool {
        self.rows <= 16 && self.cols <= 16
    }

    /// Checks the cells of a board of the right size.
    pub(super) fn check_cells(&self, cells: &[u8]) -> Result<()> {
        let cols = usize::from(self.cols);
        check_cells(cells, cols, MAX_COLORS, "colours")?;
        if let Some(cell) = first_before_gap(cells, &cells[cols..]) {
            let (row, col) = (cell / cols + 1, cell % cols + 1);
            bail!(
                Board,
                "the board is not settled: the tile at row {row}, column {col} is above a gap, counting from 1"
            );
        }
        let floor = &cells[cells.len() - cols..];
        if let Some(col) = first_before_gap(&floor[1..], floor) {
            bail!(
                Board,
                "the board is not settled: column {} is empty, left of a filled one, counting from 1",
                col + 1
            );
        }
        Ok(())
    }
}

/// The first tile whose support, at the same index, is empty.
fn first_before_gap(tiles: &[u8], supports: &[u8]) -> Option<usize> {
    let unsupported = || {
        tiles
            .iter()
            .zip(supports)
            .map(|(&tile, &support)| (tile != 0) & (support == 0))
    };
    // Unlike the search, the fold is vectorised.
    let has_any = unsupported().fold(false, |any, one| any | one);
    has_any.then(|| unsupported().take_while(|&one| !one).count())
}

impl Rules for SameGameRules {
    const NAME: &'static str = "samegame";
    const PRESETS: &'static [&'static str] = &["basic", "standard", "tatham"];

    type Position = SameGamePosition;
    type Clock = ();

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        let (scoring, side, colors) = match options.preset(Self::PRESETS)? {
            "basic" => (Scoring::Basic, 10, 3),
            "standard" => (Scoring::Standard, 15, 5),
            _ => {
                options.about("What is taken from a group's size before it is squared.");
                (Scoring::Tatham(options.number("subtract", 2, 1..=2)?), 5, 3)
            }
        };
        let (rows, cols) = options.size((side, side), 1..=32, 1..=32)?;
        let colors = options.about("How many colours are dealt.").number(
            "colors",
            colors,
            1..=MAX_COLORS,
        )?;
        let is_clearable = clearable::read_option(options, (rows, cols), 2)?;
        Ok(Self {
            rows,
            cols,
            colors,
            is_clearable,
            scoring,
            kernel: Kernel::chosen(),
        })
    }

    fn read_board(&self, board: &Board) -> Result<SameGamePosition> {
        self.check_cells(board.cells())?;
        Ok(self.start(board.cells()))
    }

    fn deal(&self, given: Option<&SameGamePosition>, rng: &mut impl Generator) -> SameGamePosition {
        given.copied().unwrap_or_else(|| {
            let cells = &mut [0; 1024][..self.num_cells()];
            self.kernel.vectorise(
                #[inline(always)]
                || self.deal_cells(cells, rng),
            );
            SameGamePosition::new(self, cells)
        })
    }

    fn clearing_line(&self, rng: &mut impl Generator) -> Option<Vec<usize>> {
        clearable::line(self, rng)
    }

    #[inline]
    fn size(position: &SameGamePosition) -> (usize, usize) {
        (position.rows(), position.cols())
    }

    fn write_board(position: &SameGamePosition, cells: &mut [u8]) {
        position.write_cells(cells);
    }

    #[inline]
    fn num_actions(position: &SameGamePosition) -> usize {
        position.rows() * position.cols()
    }

    #[inline]
    fn legal_actions(position: &SameGamePosition) -> ActionSet {
        position.cells_in_groups()
    }

    #[inline]
    fn distinct_actions(position: &SameGamePosition) -> ActionSet {
        position.first_cells_of_groups()
    }

    #[inline]
    fn is_legal(position: &SameGamePosition, action: usize) -> bool {
        let spot = position.spot(action);
        spot.is_some_and(|spot| position.is_in_group(spot))
    }

    #[inline]
    fn is_over(position: &SameGamePosition) -> bool {
        position.is_over
    }

    fn is_won(position: &SameGamePosition) -> bool {
        position.planes.color(Spot { col: 0, height: 0 }) == 0
    }

    #[inline]
    fn act(position: &mut SameGamePosition, action: usize) -> Option<Effect> {
        let size = position.remove_group(position.spot(action)?)?;
        let mut points = position.scoring.of_group(size);
        if position.is_over {
            points += position.scoring.at_end(position.color_counts());
        }
        Some(Effect::on_board(points))
    }
}
