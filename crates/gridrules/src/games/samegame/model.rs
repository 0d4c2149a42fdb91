//! Boards as the model takes them.

use super::flat_slots::{FlatSlots, RUN};
use super::lanes::SmallSlots;
use super::position::SameGamePosition;
use super::rules::SameGameRules;
use super::scoring::Scoring;
use crate::base::generators::MAX_SLOTS;
use crate::base::{Options, Result};
use crate::traits::{Given, Lanes, Moves, Plan, Slots, Stage, Successors, write_acted};

impl Lanes for SameGameRules {
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(match self.is_small() {
            // One small game is quicker in a position, with no run to set up.
            true if plan.count == 1 => return None,
            true => Box::new(SmallSlots::new(self, plan.kernel, plan.count)?),
            false => Box::new(FlatSlots::new(self, plan.kernel, plan.count)?),
        })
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
        self.check_cells(cells).map(|()| position.set_cells(cells))
    }

    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        let (kernel, count) = (moves.kernel, moves.actions.len().min(MAX_SLOTS));
        match self.is_small() {
            true => SmallSlots::new(self, kernel, count)
                .is_some_and(|slots| self.step_in(slots, SmallSlots::read, moves)),
            false => FlatSlots::new(self, kernel, count)
                .is_some_and(|slots| self.step_in(slots, FlatSlots::read, moves)),
        }
    }

    fn mask_in_lanes(&self, given: Given<'_>, masks: &mut [bool]) -> bool {
        let run = masks.len().min(RUN * self.num_cells());
        let Some(mut slots) = FlatSlots::new(self, given.kernel, run / self.num_cells()) else {
            return false;
        };
        let mut runs = (0..).step_by(run).zip(given.boards.chunks(run));
        runs.all(|(start, boards)| slots.read_with_masks(boards, &mut masks[start..]))
    }

    #[inline(always)]
    fn write_afterstates(position: &SameGamePosition, into: Successors<'_>) {
        // A lone action is quicker with no lanes to set up.
        if into.actions.len() < 2
            || !position.write_children(into.actions, into.boards, into.rewards)
        {
            into.fill(|action, cells, state| write_acted::<Self>(position, action, cells, state));
        }
    }
}

impl SameGameRules {
    fn step_in<S: Slots<Self>>(
        &self,
        mut slots: S,
        read: fn(&mut S, &[u8]) -> bool,
        mut moves: Moves<'_>,
    ) -> bool {
        let runs = moves.boards.chunks(MAX_SLOTS * self.num_cells());
        (0..).step_by(MAX_SLOTS).zip(runs).all(|(first, boards)| {
            let are_valid = read(&mut slots, boards);
            if are_valid {
                moves.play_in(&mut slots, (first, boards.len() / self.num_cells()));
            }
            are_valid
        })
    }
}
