//! Boards and states as the model takes them, which is as in `guideline`.

use super::rules::{PlacementPosition, PlacementRules};
use crate::base::{Options, Outcome, Result};
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::{FEATURE_NAMES, Piece, TetrisPosition};
use crate::traits::{Lanes, Ratings, Rules, Stage};

const PIECES: usize = Piece::ALL.len();

// A batch loops over whole games: a step is mostly its two searches, which fill the lanes.
impl Lanes for PlacementRules {
    const FEATURE_NAMES: &'static [&'static str] = &FEATURE_NAMES;

    fn state_names(&self) -> &'static [&'static str] {
        self.keyed.state_names()
    }

    fn options_of(position: &PlacementPosition) -> Options {
        GuidelineRules::options_of(&position.keyed)
            .preset("placements")
            .set("reward", position.reward)
    }

    fn read_position(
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

    fn rate(position: &PlacementPosition, into: Ratings<'_>) {
        for rating in position.keyed.ratings(true) {
            let Some(action) = rating.placement.action() else {
                continue;
            };
            // Only a clear or a spin scores, and the action plays the best spin.
            let scores = rating.rows_cleared > 0 || rating.placement.piece == Piece::T;
            let effect = scores
                .then(|| Self::act(&mut { *position }, action))
                .flatten();
            into.legal[action] = true;
            into.rewards[action] = effect.unwrap_or_default().points as f64;
            into.rows_cleared[action] = rating.rows_cleared.into();
            into.features.as_chunks_mut().0[action] = rating.features;
        }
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
