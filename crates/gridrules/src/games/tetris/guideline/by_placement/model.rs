//! Boards and states as the model takes them, which is as in `guideline`.

use super::rules::{PlacementPosition, PlacementRules};
use crate::base::{Options, Outcome, Result};
use crate::games::tetris::features::Stack;
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::{FEATURE_NAMES, Piece, Placement};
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
        let (keyed, features) = (&position.keyed, into.features.as_chunks_mut().0);
        keyed.matrix.kernel().vectorise(
            #[inline(always)]
            || {
                let stack = Stack::new(&keyed.matrix);
                for action in Self::legal_actions(position) {
                    let placement = Placement::of_action(action, |hold| keyed.piece_to_place(hold));
                    let rows;
                    (rows, features[action]) = stack.evaluate(placement.placed());
                    // Only a clear or a spin scores.
                    let scores = rows > 0 || keyed.could_spin(&placement);
                    let effect = scores.then(|| Self::act(&mut { *position }, action));
                    into.legal[action] = true;
                    into.rewards[action] = effect.flatten().unwrap_or_default().points as f64;
                    into.rows_cleared[action] = rows.into();
                }
            },
        );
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
