//! The part of a game that depends on time.

use std::fmt::Debug;

use super::{Effect, Rules};
use crate::base::{Generator, OwnInput};

/// The clock of the game `R`. A game without one has `()`.
#[allow(
    unused_variables,
    reason = "the names document the defaults' arguments"
)]
pub trait Clock<R: Rules>: Copy + Eq + Debug + Send + Sync + 'static {
    /// The clock of a game that has just been dealt.
    fn start(rules: &R, position: &R::Position) -> Self;

    /// Passes time in a game that is not over. Before that changes the board, `on_step` gets the
    /// position and the action that does the same.
    fn advance(
        &mut self,
        position: &mut R::Position,
        rng: &mut impl Generator,
        ms: u64,
        on_step: impl FnMut(&R::Position, usize),
    ) -> Effect;

    /// Whether time has ended the game.
    #[inline(always)]
    fn has_run_out(&self) -> bool {
        false
    }

    /// Follows an input of the game's own that was no move, and has led to this position.
    fn follow_input(&mut self, position: &R::Position, input: OwnInput) {}

    /// Has `play` make a move, and keeps the clock up with it.
    #[inline(always)]
    fn follow(
        &mut self,
        position: &mut R::Position,
        action: usize,
        play: impl FnOnce(&mut R::Position) -> Option<Effect>,
    ) -> Option<Effect> {
        play(position)
    }
}

impl<R: Rules> Clock<R> for () {
    fn start(_: &R, _: &R::Position) {}

    #[inline(always)]
    fn advance(
        &mut self,
        _: &mut R::Position,
        _: &mut impl Generator,
        _: u64,
        _: impl FnMut(&R::Position, usize),
    ) -> Effect {
        Effect::default()
    }
}
