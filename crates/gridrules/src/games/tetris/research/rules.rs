//! The rules of the preset `research`.

use super::position::{ResearchMatrix, ResearchPosition};
use crate::base::{
    ActionSet, Board, Generator, InputKind, OptionReader, Outcome, OwnInput, Result,
};
use crate::games::tetris::input;
use crate::games::tetris::queue::Given;
use crate::games::tetris::{self, TetrisPosition};
use crate::traits::{Effect, Rules};

/// There is no preview.
pub(super) const SHOWN: usize = 1;

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResearchRules {
    pub(super) rows: u8,
    pub(super) cols: u8,
    pub(super) queue: Given,
}

impl ResearchRules {
    /// The heights that a board can have.
    pub const ROWS: std::ops::RangeInclusive<u8> = 4..=32;
    /// The widths.
    pub const COLS: std::ops::RangeInclusive<u8> = 4..=16;

    pub(super) fn empty(&self) -> ResearchPosition {
        ResearchPosition::new(ResearchMatrix::empty(self.rows, self.cols))
    }
}

/// Whether a move can leave the board as it was, by clearing as many cells as it brings.
#[inline(always)]
pub(super) fn can_restore_board(cols: usize) -> bool {
    cols == 4
}

impl Rules for ResearchRules {
    const NAME: &'static str = tetris::NAME;
    const PRESETS: &'static [&'static str] = &["research"];
    const HAS_CHANCE: bool = true;
    const OWN_INPUTS: &'static [&'static InputKind] = &[input::PLACE];
    const MOVES_ARE_ACTIONS: bool = true;

    type Position = ResearchPosition;
    type Clock = ();

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        options.preset(Self::PRESETS)?;
        let (rows, cols) = options.size((20, 10), Self::ROWS, Self::COLS)?;
        let queue = Given::read(options)?;
        Ok(Self { rows, cols, queue })
    }

    fn read_board(&self, board: &Board) -> Result<ResearchPosition> {
        ResearchMatrix::from_board(board).map(ResearchPosition::new)
    }

    #[inline(always)]
    fn deal(&self, given: Option<&ResearchPosition>, rng: &mut impl Generator) -> ResearchPosition {
        let mut position = given.copied().unwrap_or_else(|| self.empty());
        (position.given, position.had_given) = (self.queue, self.queue.outlasts(SHOWN));
        Self::sample(&mut position, rng);
        position
    }

    #[inline]
    fn size(position: &ResearchPosition) -> (usize, usize) {
        (position.matrix.rows(), position.matrix.cols())
    }

    #[inline]
    fn write_board(position: &ResearchPosition, cells: &mut [u8]) {
        position.matrix.write(cells);
    }

    #[inline]
    fn num_actions(position: &ResearchPosition) -> usize {
        4 * position.matrix.cols()
    }

    #[inline(always)]
    fn legal_actions(position: &ResearchPosition) -> ActionSet {
        ActionSet::from_bits(position.legal)
    }

    #[inline]
    fn is_legal(position: &ResearchPosition, action: usize) -> bool {
        action < 64 && position.legal >> action & 1 != 0
    }

    #[inline]
    fn is_over(position: &ResearchPosition) -> bool {
        position.legal == 0
    }

    #[inline(always)]
    fn act(position: &mut ResearchPosition, action: usize) -> Option<Effect> {
        if !Self::is_legal(position, action) {
            return None;
        }
        let mut before = None;
        if can_restore_board(position.matrix.cols()) {
            before = Some(position.matrix);
        }
        Some(Effect {
            points: position.place(action).into(),
            changed_board: before.is_none_or(|before| before != position.matrix),
        })
    }

    #[inline]
    fn awaits_chance(position: &ResearchPosition) -> bool {
        position.awaits_piece
    }

    fn outcomes(position: &ResearchPosition) -> impl Iterator<Item = Outcome> {
        position.given.outcomes()
    }

    #[inline(always)]
    fn sample(position: &mut ResearchPosition, rng: &mut impl Generator) {
        let piece = position.given.draw(rng);
        position.give(piece);
    }

    fn take_input(
        position: &mut Self::Position,
        _: &mut impl Generator,
        input: OwnInput,
    ) -> Result<Option<usize>> {
        Ok(position.action(&input::placement(position, input)?))
    }

    fn resolve(position: &mut ResearchPosition, outcome: Outcome) -> bool {
        (position.given.resolve(outcome))
            .map(|piece| position.give(piece))
            .is_some()
    }
}
