//! A move that waits for its grade.

use gridrules::tetris::{Defence, GuidelinePosition, Placement, Seat, Versus};
use gridrules::{AnyGame, Game, Hint};

use super::{Moment, Reviewed, Skipped};
use crate::{Bot, Result};

/// Goes through a record. It is never interrupted, so that it loses no move.
pub(super) type Walk = Box<dyn Iterator<Item = Result<Found>> + Send + Sync>;

#[allow(clippy::large_enum_variant, reason = "nearly all are turns")]
pub(super) enum Found {
    Turn(Turn),
    Skipped(Skipped),
}

impl Found {
    pub(super) fn skipped(at: Moment, reason: impl ToString) -> Self {
        let reason = reason.to_string();
        Self::Skipped(Skipped { at, reason })
    }
}

pub(super) struct Turn {
    pub(super) at: Moment,
    /// Before the move.
    pub(super) game: AnyGame,
    pub(super) played: Played,
}

pub(super) enum Played {
    Action(usize),
    /// With the number of pieces that the player knew, if that is not all which the game shows.
    Piece(Placement, Option<usize>),
    InMatch(Placement, Box<Chair>),
}

/// A [`Seat`] that outlives its turn.
pub(super) struct Chair {
    player: usize,
    positions: [GuidelinePosition; 2],
    defences: [Defence; 2],
}

impl Chair {
    pub(super) fn new(versus: &Versus, player: usize) -> Self {
        let seat = versus.seat(player);
        Self {
            player,
            positions: seat.positions.map(|own| *own),
            defences: seat.defences.map(Defence::clone),
        }
    }

    fn seat(&self) -> Seat<'_> {
        Seat {
            positions: self.positions.each_ref(),
            defences: self.defences.each_ref(),
        }
    }
}

impl Turn {
    pub(super) fn player(&self) -> usize {
        match &self.played {
            Played::InMatch(_, chair) => chair.player,
            _ => 0,
        }
    }

    pub(super) fn graded(&self, bot: &mut Bot) -> Result<Reviewed> {
        let (game, position) = (&self.game, self.game.any_position());
        let placed = |placement: Placement| {
            let actions = position.tetris()?.actions(&placement).unwrap_or_default();
            Ok(Hint::of_placement(game, placement, actions))
        };
        let (grade, played) = match &self.played {
            &Played::Action(action) => (bot.grade(game, action), Hint::of_action(game, action)),
            Played::Piece(own, known) => {
                (bot.grade_placement(&position, own, *known), placed(*own))
            }
            Played::InMatch(own, chair) => (bot.grade_in(chair.seat(), own), placed(*own)),
        };
        let grade = grade?;
        let best = grade.best_placement;
        Ok(Reviewed {
            at: self.at,
            played: played?,
            best: best.map_or_else(|| Hint::of_action(game, grade.best), placed)?,
            grade,
        })
    }
}
