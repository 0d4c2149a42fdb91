//! What lets one batch and one model serve both a game's own rules and a game named at run time.

use super::Game;
use crate::base::{Afterstate, Spec};
use crate::traits::Rules;

/// What a [`Batch`](super::Batch) or a [`Model`](super::Model) is of: any [`Rules`], or
/// [`AnyGame`](crate::AnyGame).
pub trait Kind: 'static {
    /// The games that it gives and takes.
    type Game;
    /// Their positions.
    type Position;
    /// Their afterstates.
    type Afterstate;
}

impl<R: Rules> Kind for R {
    type Game = Game<R>;
    type Position = R::Position;
    type Afterstate = Afterstate<R::Position>;
}

/// A kind that includes the rules `R`.
pub(crate) trait Includes<R: Rules>:
    Kind<Game: From<Game<R>>, Position: From<R::Position>, Afterstate: From<Afterstate<R::Position>>>
{
    /// A game of those rules, or else the spec of the other game.
    fn narrow(game: &Self::Game) -> Result<&Game<R>, Spec>;
}

impl<R: Rules> Includes<R> for R {
    fn narrow(game: &Game<R>) -> Result<&Game<R>, Spec> {
        Ok(game)
    }
}
