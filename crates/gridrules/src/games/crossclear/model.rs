//! Boards and states as the model takes them.

use super::lanes::CrossClearSlots;
use super::position::CrossClearPosition;
use super::rules::{CrossClearRules, MAX_COLORS};
use super::sweeps::GROUP;
use crate::base::board::check_cells;
use crate::base::{Options, Result};
use crate::traits::{Given, Lanes, Moves, Plan, Slots, Stage, Successors, Turn, check_entry};

impl Lanes for CrossClearRules {
    const BOARD_IS_ENOUGH: bool = true;

    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        let slots = CrossClearSlots::new(self, plan.kernel, plan.count, plan.step_ms)?;
        Some(Box::new(slots))
    }

    fn state_names(&self) -> &'static [&'static str] {
        &["tiles_at_start"]
    }

    fn options_of(position: &CrossClearPosition) -> Options {
        Options::new().rows(position.rows()).cols(position.cols())
    }

    #[inline]
    fn read_position(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut CrossClearPosition,
    ) -> Result<()> {
        *position = CrossClearPosition::new(self.rows, self.cols, |own| {
            own.copy_from_slice(cells);
        });
        check_cells(position.cells(), self.cols.into(), MAX_COLORS, "colours")?;
        if let &[tiles] = state {
            let possible = position.tiles_at_start.into()..=cells.len() as u32;
            check_entry(self.state_names()[0], tiles, possible)?;
            position.set_tiles_at_start(tiles as u16);
        }
        Ok(())
    }

    #[inline(always)]
    fn write_state(position: &CrossClearPosition, state: &mut [u32]) {
        state[0] = position.tiles_at_start.into();
    }

    /// This spares an afterstate the search for its legal clicks.
    #[inline(always)]
    fn write_afterstates(position: &CrossClearPosition, into: Successors<'_>) {
        into.fill(|action, cells, state| {
            let tiles = position.matches(action);
            if !cells.is_empty() {
                cells.copy_from_slice(position.cells());
                Self::write_state(position, state);
                tiles.iter().for_each(|&tile| cells[tile] = 0);
            }
            tiles.iter().map(|&tile| i64::from(tile != action)).sum()
        });
    }

    fn step_in_lanes(&self, mut moves: Moves<'_>) -> bool {
        let total = moves.actions.len();
        let Some(mut slots) = CrossClearSlots::new(self, moves.kernel, total.min(GROUP), 0) else {
            return false;
        };
        let length = moves.boards.len() / total;
        (0..total).step_by(GROUP).all(|first| {
            let count = (total - first).min(GROUP);
            let boards = &moves.boards[first * length..][..count * length];
            let given = moves.states.get(first..first + count);
            let are_valid = slots.read(boards, given, &mut moves.next_states[first..][..count]);
            if are_valid {
                moves.play_in(&mut slots, (first, count));
            }
            are_valid
        })
    }

    fn mask_in_lanes(&self, given: Given<'_>, masks: &mut [bool]) -> bool {
        const RUN: usize = 4 * GROUP;
        let length = usize::from(self.rows) * usize::from(self.cols);
        let mut unmoved = vec![0; masks.len().min(RUN * length)];
        let runs = given
            .boards
            .chunks(RUN * length)
            .zip(masks.chunks_mut(RUN * length));
        runs.enumerate().all(|(run, (boards, masks))| {
            let count = boards.len() / length;
            self.step_in_lanes(Moves {
                boards,
                states: given.states.get(run * RUN..).unwrap_or_default(),
                actions: &[Turn::REST; RUN][..count],
                words: &[],
                next_boards: &mut unmoved[..boards.len()],
                next_states: &mut [0; RUN][..count],
                masks,
                rewards: &mut [0.0; RUN][..count],
                terminated: &mut [false; RUN][..count],
                kernel: given.kernel,
            })
        })
    }
}
