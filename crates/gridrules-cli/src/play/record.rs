//! What is saved of the game or the match in play.

use gridrules::tetris::{Placement, Versus};
use gridrules::{Board, Game, Result, Session, Spec};

/// What a spec calls a match.
pub const MATCH: &str = "versus";

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Game(&'a Session),
    /// Its save is also its replay.
    Match(&'a Versus),
}

impl<'a> Record<'a> {
    pub fn of(session: &'a Session, versus: Option<&'a Versus>) -> Self {
        versus.map_or(Self::Game(session), Self::Match)
    }

    pub fn spec(self) -> Spec {
        match self {
            Self::Game(session) => session.game().spec(),
            Self::Match(versus) => Spec::new(MATCH, versus.options().clone().without("preset")),
        }
    }

    pub fn seed(self) -> u64 {
        match self {
            Self::Game(session) => session.game().seed(),
            Self::Match(versus) => versus.games()[0].seed(),
        }
    }

    pub fn save(self) -> Result<String> {
        match self {
            Self::Game(session) => Ok(session.game().save()),
            Self::Match(versus) => versus.save(),
        }
    }

    pub fn replay(self) -> Result<String> {
        match self {
            Self::Game(session) => session.replay()?.save(),
            Self::Match(versus) => versus.save(),
        }
    }

    /// Changes with every move, but not with time alone.
    pub fn progress(self) -> Progress {
        match self {
            Self::Game(session) => {
                let game = session.game();
                Progress::Game(game.moves(), game.score(), game.board())
            }
            Self::Match(versus) => Progress::Match(versus.turns().into(), versus.losers()),
        }
    }
}

#[derive(PartialEq)]
pub enum Progress {
    Game(u64, i64, Board),
    Match(Vec<[Placement; 2]>, [bool; 2]),
}
