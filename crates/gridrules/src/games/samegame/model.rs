//! Boards as the model takes them.

use super::lanes::SameGameSlots;
use super::position::SameGamePosition;
use super::rules::SameGameRules;
use super::scoring::Scoring;
use crate::base::generators::MAX_SLOTS;
use crate::base::{Options, Result};
use crate::traits::{Lanes, Moves, Plan, Slots, Stage};

impl Lanes for SameGameRules {
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(SameGameSlots::new(self, plan.kernel, plan.count)?))
    }

    fn options_of(position: &SameGamePosition) -> Options {
        let options = Options::new().rows(position.rows()).cols(position.cols());
        match position.scoring {
            Scoring::Basic => options.preset("basic"),
            Scoring::Standard => options.preset("standard"),
            Scoring::Tatham(subtract) => options.preset("tatham").set("subtract", subtract),
        }
    }

    #[inline]
    fn read_position(
        &self,
        cells: &[u8],
        _: &[u32],
        _: Stage,
        position: &mut SameGamePosition,
    ) -> Result<()> {
        self.read_cells(cells).map(|read| *position = read)
    }

    fn step_in_lanes(&self, mut moves: Moves<'_>) -> bool {
        let total = moves.actions.len();
        let Some(mut slots) = SameGameSlots::new(self, moves.kernel, total.min(MAX_SLOTS)) else {
            return false;
        };
        (0..total).step_by(MAX_SLOTS).all(|first| {
            let count = (total - first).min(MAX_SLOTS);
            let are_valid = slots.read(&moves.boards[first * self.num_cells()..], count);
            if are_valid {
                moves.play_in(&mut slots, (first, count));
            }
            are_valid
        })
    }
}
