//! Boards and states as the model takes them, which is as in `guideline`.

use super::rules::{PlacementPosition, PlacementRules};
use crate::base::{Options, Outcome, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::guideline::GuidelineRules;
use crate::traits::{Modelled, Stage};

const PIECES: usize = Piece::ALL.len();

impl Modelled for PlacementRules {
    fn state_names(&self) -> &'static [&'static str] {
        self.keyed.state_names()
    }

    fn options_of(position: &PlacementPosition) -> Options {
        GuidelineRules::options_of(&position.keyed)
            .preset("placements")
            .set("reward", position.reward)
    }

    fn read(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut PlacementPosition,
    ) -> Result<()> {
        self.keyed
            .read_awaiting(2, cells, state, &mut position.keyed)?;
        position.keyed.check_unsteered()?;
        position.find_legal();
        Ok(())
    }

    #[inline(always)]
    fn write_state(position: &PlacementPosition, state: &mut [u32]) {
        GuidelineRules::write_state(&position.keyed, state);
    }

    /// One piece has its own number, and two have `7 * (1 + first) + second`.
    fn num_outcomes(&self) -> usize {
        PIECES * (1 + PIECES)
    }

    fn number_of(outcome: Outcome) -> usize {
        PIECES * outcome.cell.map_or(0, |first| 1 + first) + usize::from(outcome.value.unwrap_or(0))
    }

    fn outcome(number: usize) -> Outcome {
        let first = (number / PIECES).checked_sub(1);
        Outcome::new(first, Some((number % PIECES) as u8), 0.0)
    }
}
