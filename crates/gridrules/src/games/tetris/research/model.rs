//! Boards and states as the model takes them.

use super::position::ResearchPosition;
use super::rules::{ResearchRules, SHOWN};
use crate::base::{Options, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::NO_PIECE;
use crate::traits::{Modelled, Stage, check_state};

const NAMES: &[&str] = &["piece", "given_1", "given_2"];

impl Modelled for ResearchRules {
    fn state_names(&self) -> &'static [&'static str] {
        match self.queue.count() {
            ..=SHOWN => &NAMES[..1],
            _ => NAMES,
        }
    }

    fn options_of(ResearchPosition { matrix, given, .. }: &ResearchPosition) -> Options {
        given
            .as_option(SHOWN, Options::new())
            .preset("research")
            .rows(matrix.rows())
            .cols(matrix.cols())
    }

    #[inline(always)]
    fn read(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut ResearchPosition,
    ) -> Result<()> {
        let [piece] = check_state(NAMES, &state[..1], [NO_PIECE.into()])?;
        position.given = Given::from_entries(&state[1..], Given::most_after(SHOWN))?;
        position.read(cells)?;
        if let Some(&piece) = Piece::ALL.get(piece as usize) {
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

    fn num_outcomes(&self) -> usize {
        Piece::ALL.len()
    }
}
