//! The rules of 2048. [`moves`](super::moves) spells out the slide and the new tile.

use super::odds::{Odds, ROLLS_FOR_A_CELL, USUAL_FOUR_PERCENT};
use super::position::Position2048;
use crate::base::{ActionSet, Board, Generator, OptionReader, Outcome, Result};
use crate::traits::{Effect, Rules};

/// The action that slides the tiles left.
pub const LEFT: usize = 0;
/// The action that slides the tiles up.
pub const UP: usize = 1;
/// The action that slides the tiles right.
pub const RIGHT: usize = 2;
/// The action that slides the tiles down.
pub const DOWN: usize = 3;

const WINNING_EXPONENT: u8 = 11;
pub(super) const MAX_GIVEN_EXPONENT: u8 = 40;
/// Keeps every sum of tiles within an `i64`. Play from any given board needs 2^54 moves to pass it.
pub(super) const MAX_EXPONENT: u8 = 56;
/// What errors call the cells.
pub(super) const EXPONENTS: &str = "the exponents of tiles (1 is the tile 2, 11 is 2048)";

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules2048 {
    /// Rows and columns.
    pub(super) size: (u8, u8),
    pub(super) odds: Odds,
}

impl Rules for Rules2048 {
    const NAME: &'static str = "2048";
    const HAS_CHANCE: bool = true;

    type Position = Position2048;
    type Clock = ();

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        let size = options.size((4, 4), 2..=8, 2..=8)?;
        let four_percent = options
            .about("How many new tiles in a hundred are a 4.")
            .unnoted()
            .number("four_percent", USUAL_FOUR_PERCENT, 0..=100)?;
        // Scores are stored by spec, so the usual game has one spec, whether or not it names its odds.
        if four_percent != USUAL_FOUR_PERCENT {
            options.respell("four_percent", four_percent);
        }
        let odds = Odds::new(four_percent);
        Ok(Self { size, odds })
    }

    fn read_board(&self, board: &Board) -> Result<Position2048> {
        board.check_cells(MAX_GIVEN_EXPONENT, EXPONENTS)?;
        Ok(Position2048::with_cells(self, board.cells()))
    }

    fn deal(&self, given: Option<&Position2048>, rng: &mut impl Generator) -> Position2048 {
        given.copied().unwrap_or_else(|| {
            let mut position = Position2048::empty(self.size, self.odds);
            position.add_random_tile(rng);
            position.add_random_tile(rng);
            position
        })
    }

    #[inline]
    fn size(position: &Position2048) -> (usize, usize) {
        (position.rows.into(), position.cols.into())
    }

    #[inline]
    fn write_board(position: &Position2048, cells: &mut [u8]) {
        cells.copy_from_slice(position.cells());
    }

    #[inline]
    fn num_actions(_: &Position2048) -> usize {
        4
    }

    #[inline]
    fn legal_actions(position: &Position2048) -> ActionSet {
        ActionSet::from_bits(position.legal.into())
    }

    #[inline]
    fn is_legal(position: &Position2048, action: usize) -> bool {
        action < 4 && position.legal >> action & 1 != 0
    }

    #[inline]
    fn is_over(position: &Position2048) -> bool {
        position.legal == 0
    }

    fn is_won(position: &Position2048) -> bool {
        position
            .cells()
            .iter()
            .any(|&cell| cell >= WINNING_EXPONENT)
    }

    #[inline(always)]
    fn act(position: &mut Position2048, action: usize) -> Option<Effect> {
        if !Self::is_legal(position, action) {
            return None;
        }
        Some(Effect::on_board(position.slide(action)))
    }

    #[inline]
    fn awaits_chance(position: &Position2048) -> bool {
        position.awaits_tile
    }

    #[inline]
    fn outcomes(position: &Position2048) -> impl Iterator<Item = Outcome> {
        let share = 1.0 / position.empty_cells().count() as f64;
        let tiles = [1, 2].map(|exponent| {
            let rolls = f64::from(position.odds.rolls_for(exponent));
            (exponent, rolls / f64::from(ROLLS_FOR_A_CELL) * share)
        });
        position.empty_cells().flat_map(move |cell| {
            let possible = tiles.into_iter().filter(|tile| tile.1 > 0.0);
            possible.map(move |(exponent, probability)| Outcome {
                cell: Some(cell),
                value: Some(exponent),
                probability,
            })
        })
    }

    #[inline]
    fn sample(position: &mut Position2048, rng: &mut impl Generator) {
        position.add_random_tile(rng);
    }

    #[inline]
    fn resolve(position: &mut Position2048, outcome: Outcome) -> bool {
        let (Some(cell), Some(exponent)) = (outcome.cell, outcome.value) else {
            return false;
        };
        let is_possible =
            position.cells().get(cell) == Some(&0) && position.odds.rolls_for(exponent) > 0;
        if is_possible {
            position.add_tile(cell, exponent);
        }
        is_possible
    }
}
