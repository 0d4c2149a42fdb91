//! Boards and states as the model takes them, which is as in `guideline`.

use super::rules::{PlacementPosition, PlacementRules};
use crate::base::{Options, Outcome, Result};
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::guideline::field::{Field, GuidelineMatrix, Room};
use crate::games::tetris::guideline::srs::Pose;
use crate::games::tetris::piece::Placed;
use crate::games::tetris::placement::rate;
use crate::games::tetris::{FEATURE_NAMES, Piece, Placement, Spin};
use crate::traits::{Lanes, Ratings, Rules, Stage, Successors, write_acted};

const PIECES: usize = Piece::ALL.len();
/// The lowest that a new piece covers, after its first fall.
const LAST_SPAWN_ROW: i32 = 20;

/// A matrix, for a lock that clears no row and is out of the next piece's way.
struct Unchanged<'a>(&'a GuidelineMatrix);

impl Room for Unchanged<'_> {
    #[inline(always)]
    fn has_room(&self, at: Placed) -> bool {
        self.0.has_room(at)
    }
}

impl Field for Unchanged<'_> {
    fn depth_below(&self, at: Placed) -> i8 {
        self.0.depth_below(at)
    }

    fn blocks(&self, row: i8, col: i8) -> bool {
        self.0.blocks(row, col)
    }

    fn cell(&self, row: usize, col: usize) -> u8 {
        self.0.cell(row, col)
    }

    fn add(&mut self, _: Piece, _: Placed) -> u8 {
        0
    }

    fn is_clear(&self) -> bool {
        false
    }
}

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

    /// Most pieces only add their cells, which needs no copy of the position.
    #[inline(always)]
    fn write_afterstates(position: &PlacementPosition, into: Successors<'_>) {
        into.fill(
            #[inline(always)]
            |action, cells, state| {
                let (keyed, matrix) = (&position.keyed, &position.keyed.matrix);
                let placement = Placement::of_action(action, |hold| keyed.piece_to_place(hold));
                let at = placement.placed();
                if cells.is_empty()
                    || at.top() <= LAST_SPAWN_ROW
                    || matrix.fills_a_row(at)
                    || keyed.could_spin(&placement)
                {
                    return write_acted::<Self>(position, action, cells, state);
                }
                matrix.write(cells);
                for index in matrix.indices(at) {
                    cells[index] = placement.piece.cell();
                }
                let mut play = keyed.play;
                if placement.hold {
                    play.hold(matrix);
                }
                play.lock(&mut Unchanged(matrix), Pose::of(&placement), Spin::None);
                play.write_entries(keyed.given, state);
                0
            },
        );
    }

    fn rate(position: &PlacementPosition, into: Ratings<'_>) {
        let (keyed, features) = (&position.keyed, into.features.as_chunks_mut().0);
        let legal = Self::legal_actions(position);
        let mut placements = Vec::with_capacity(legal.len());
        let placement = |action| Placement::of_action(action, |hold| keyed.piece_to_place(hold));
        placements.extend(legal.iter().map(placement));
        for (action, rating) in legal.iter().zip(rate(&keyed.matrix, &placements)) {
            // Only a clear or a spin scores.
            let scores = rating.rows_cleared > 0
                || rating.placement.piece == Piece::T && keyed.could_spin(&rating.placement);
            let effect = scores.then(|| Self::act(&mut { *position }, action));
            into.legal[action] = true;
            into.rewards[action] = effect.flatten().unwrap_or_default().points as f64;
            into.rows_cleared[action] = rating.rows_cleared.into();
            features[action] = rating.features;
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
