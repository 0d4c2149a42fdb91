//! Boards and states as the model takes them.

use super::lanes::BasicSlots;
use super::pose::Pose;
use super::rules::{BasicPosition, BasicRules, COLS, ROWS, SHOWN};
use crate::base::error::{bail, ensure};
use crate::base::{Options, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::NO_PIECE;
use crate::games::tetris::stepping::step_boards;
use crate::traits::{Lanes, Moves, Plan, Slots, Stage, check_entry, check_state};

const NAMES: &[&str] = &[
    "piece",
    "turns",
    "row",
    "col",
    "next_piece",
    "given_1",
    "given_2",
];
/// The entries before those of the given pieces.
const OWN: usize = 5;

impl Lanes for BasicRules {
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(BasicSlots::new(self, plan)?))
    }

    #[inline(always)]
    fn state_names(&self) -> &'static [&'static str] {
        match self.queue.outlasts(SHOWN) {
            false => &NAMES[..OWN],
            true => NAMES,
        }
    }

    fn options_of(position: &BasicPosition) -> Options {
        Given::with_entries(position.had_given, Options::new().preset("basic"))
    }

    #[inline(always)]
    fn read_position(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut BasicPosition,
    ) -> Result<()> {
        let (state, given) = state.split_at(OWN);
        position.given = Given::from_entries(given, Given::most_after(SHOWN))?;
        let highest = [
            NO_PIECE as u32,
            3,
            ROWS as u32 - 1,
            COLS as u32 - 1,
            NO_PIECE as u32,
        ];
        let [piece, turns, row, col, next] = check_state(NAMES, state, highest)?;
        check_entry("row", row, 1..=highest[2])?;
        let [piece, next] = [Piece::numbered(piece), Piece::numbered(next)];
        let Some(shown) = next.or(piece) else {
            bail!(Board, "it has neither a piece nor a next one");
        };
        let pose = Pose::new(piece.unwrap_or(shown), turns as u8, row as u8, col as u8);
        position.matrix.read(cells)?;
        position.next = shown;
        position.enter(pose);
        ensure!(
            piece.is_none() == position.is_over,
            Board,
            "there must be a falling piece exactly when rows 0 to 2 are empty"
        );
        ensure!(
            position.is_over || position.pose.fits(&position.matrix),
            Board,
            "the falling piece does not fit"
        );
        position.awaits_next = next.is_none();
        Ok(())
    }

    #[inline(always)]
    fn write_state(position: &BasicPosition, state: &mut [u32]) {
        let (pose, (state, given)) = (position.pose, state.split_at_mut(OWN));
        if let [low, high] = given {
            [*low, *high] = position.given.entries();
        }
        state.copy_from_slice(&[
            Piece::number_or_none((!position.is_over).then_some(pose.piece())),
            pose.turns().into(),
            pose.row().into(),
            pose.col().into(),
            Piece::number_or_none((!position.awaits_next).then_some(position.next)),
        ]);
    }

    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        step_boards(self, moves)
    }

    fn num_outcomes(&self) -> usize {
        Piece::ALL.len()
    }
}
