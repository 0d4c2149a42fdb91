//! Boards and states as the model takes them.

use super::lanes::ResearchSlots;
use super::position::ResearchPosition;
use super::rules::{ResearchRules, SHOWN};
use super::stepping::step_boards;
use crate::base::vector::dispatch_narrow;
use crate::base::{Options, Result};
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::NO_PIECE;
use crate::games::tetris::stepping::FEWEST_BOARDS;
use crate::games::tetris::{FEATURE_NAMES, Piece};
use crate::traits::{
    Lanes, Moves, Plan, Ratings, Rules, Slots, Stage, Successors, check_state, write_acted,
};

const NAMES: &[&str] = &["piece", "given_1", "given_2"];

impl Lanes for ResearchRules {
    const FEATURE_NAMES: &'static [&'static str] = &FEATURE_NAMES;

    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(ResearchSlots::new(self, plan)?))
    }

    fn state_names(&self) -> &'static [&'static str] {
        match self.queue.outlasts(SHOWN) {
            false => &NAMES[..1],
            true => NAMES,
        }
    }

    fn options_of(
        ResearchPosition {
            matrix, had_given, ..
        }: &ResearchPosition,
    ) -> Options {
        Given::with_entries(*had_given, Options::new())
            .preset("research")
            .rows(matrix.rows())
            .cols(matrix.cols())
    }

    #[inline(always)]
    fn read_position(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut ResearchPosition,
    ) -> Result<()> {
        let [piece] = check_state(NAMES, &state[..1], [NO_PIECE.into()])?;
        position.given = Given::from_entries(&state[1..], Given::most_after(SHOWN))?;
        position.read(cells)?;
        if let Some(piece) = Piece::numbered(piece) {
            position.give(piece);
        }
        Ok(())
    }

    #[inline(always)]
    fn write_state(position: &ResearchPosition, state: &mut [u32]) {
        state[0] = Piece::number_or_none((!position.awaits_piece).then_some(position.piece));
        if let [_, low, high] = state {
            [*low, *high] = position.given.entries();
        }
    }

    /// A piece that fills no row only adds its cells, which needs no copy of the position.
    #[inline(always)]
    fn write_afterstates(position: &ResearchPosition, into: Successors<'_>) {
        into.fill(
            #[inline(always)]
            |action, cells, state| {
                let (matrix, at) = (&position.matrix, position.resting(action));
                if cells.is_empty() || matrix.fills_a_row(at) {
                    return write_acted::<Self>(position, action, cells, state);
                }
                matrix.write(cells);
                for index in matrix.indices(at) {
                    cells[index] = position.piece.cell();
                }
                Self::write_state(position, state);
                state[0] = NO_PIECE.into();
                0
            },
        );
    }

    fn rate(position: &ResearchPosition, into: Ratings<'_>) {
        Self::legal_actions(position).write_mask(into.legal);
        position.write_features(into.features.as_chunks_mut().0, into.rows_cleared);
        for (reward, &rows) in into.rewards.iter_mut().zip(&*into.rows_cleared) {
            *reward = (rows as i32).into();
        }
    }

    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        let size = (self.rows.into(), self.cols.into());
        moves.actions.len() >= FEWEST_BOARDS
            && !self.queue.outlasts(SHOWN)
            && dispatch_narrow!(moves.kernel, |simd| step_boards(simd, size, moves), else false)
    }

    fn num_outcomes(&self) -> usize {
        Piece::ALL.len()
    }
}
