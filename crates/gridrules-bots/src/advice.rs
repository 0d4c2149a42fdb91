//! Ranks the moves that a person can make, by what that person knows.

use gridrules::tetris::{GuidelinePlacement, GuidelinePosition, Piece, Spin};
use gridrules::{AnyPosition, Game, Spec};

use crate::error::ensure;
use crate::method::Method;
use crate::{KeepGoing, Result};

/// What [`Bot::advise`](crate::Bot::advise) gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The bot that judged. For `hint`, it is the one chosen for this game.
    pub bot: Spec,
    /// Each distinct move, the best first. A game that is over has none.
    pub moves: Vec<Move>,
}

/// An action, or in Tetris all that is done with one piece.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// The action that it starts with.
    pub action: usize,
    /// Higher is better, as in [`Bot::values`](crate::Bot::values).
    pub value: f64,
    /// In Tetris, where the piece goes.
    pub landing: Option<Landing>,
}

/// Where a Tetris piece locks, in any preset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landing {
    /// The piece that locks.
    pub piece: Piece,
    /// Its cells as (row, column), in ascending order and before any row clears. A row above the
    /// board is negative.
    pub cells: [(i32, i32); 4],
    /// The game's actions that put it there, if no time passes between them.
    pub keys: Vec<usize>,
    /// What the lock counts as.
    pub spin: Spin,
    /// Whether it is the piece that hold brings.
    pub hold: bool,
}

impl Landing {
    fn plain(piece: Piece, cells: [(i32, i32); 4], keys: Vec<usize>) -> Self {
        Self {
            piece,
            cells,
            keys,
            spin: Spin::None,
            hold: false,
        }
    }

    fn modern(placement: &GuidelinePlacement, keys: Vec<usize>) -> Self {
        Self {
            spin: placement.spin(),
            hold: placement.holds(),
            ..Self::plain(placement.piece(), placement.cells(), keys)
        }
    }

    fn worth(self, value: impl Into<f64>) -> Move {
        Move {
            action: self.keys[0],
            value: value.into(),
            landing: Some(self),
        }
    }
}

/// The moves of a game that the method plays, the best first, unless it is stopped.
pub(crate) fn ranked(
    method: &mut Method,
    game: &impl Game,
    known_pieces: Option<usize>,
    keep_going: KeepGoing,
) -> Result<Option<Vec<Move>>> {
    // This comes first, since a piece that does not fit can be why the game is over.
    ensure!(
        known_pieces != Some(0) || game.name() != "tetris",
        Game,
        "Tetris advice needs the pieces: give a queue, with the falling piece first"
    );
    if game.is_over() {
        return Ok(Some(Vec::new()));
    }
    let previews = known_pieces.map_or(usize::MAX, |known| known.saturating_sub(1));
    let moves = match game.any_position() {
        AnyPosition::Tetris(own) => own.falling().map(|falling| {
            let rated = method.rate_basic(&own, previews).into_iter();
            rated
                .map(|(it, value)| Landing::plain(falling.piece, it.cells, it.keys).worth(value))
                .collect()
        }),
        AnyPosition::GuidelineTetris(own) => {
            let play = |placement| Some(Landing::modern(&placement, own.keys(&placement)?));
            modern_moves(method, &own, previews, play, keep_going)
        }
        AnyPosition::PlacementTetris(own) => {
            let play = |placement: GuidelinePlacement| {
                let action = placement.action()?;
                Some(Landing::modern(&own.placement(action)?, vec![action]))
            };
            modern_moves(method, own.guideline(), previews, play, keep_going)
        }
        position => single_actions(method, game, &position, keep_going)?,
    };
    Ok(moves.map(best_first))
}

fn modern_moves(
    method: &Method,
    position: &GuidelinePosition,
    previews: usize,
    play: impl Fn(GuidelinePlacement) -> Option<Landing>,
    keep_going: KeepGoing,
) -> Option<Vec<Move>> {
    let rated = method.rate_modern(position, previews, keep_going)?;
    let played = |(placement, value)| Some(play(placement)?.worth(value));
    Some(rated.into_iter().filter_map(played).collect())
}

fn single_actions(
    method: &mut Method,
    game: &impl Game,
    position: &AnyPosition,
    keep_going: KeepGoing,
) -> Result<Option<Vec<Move>>> {
    let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
    if method
        .evaluate(position, &mut values, keep_going)?
        .is_none()
    {
        return Ok(None);
    }
    let one = |action| Move {
        action,
        value: values[action],
        landing: match position {
            AnyPosition::ResearchTetris(own) => dropped(game, own.piece(), action),
            _ => None,
        },
    };
    Ok(Some(position.distinct_actions().iter().map(one).collect()))
}

fn dropped(game: &impl Game, piece: Piece, action: usize) -> Option<Landing> {
    let mut after = game.clone();
    after.step(action).ok()?;
    let locked: [usize; 4] = after.last_step()?.locked.try_into().ok()?;
    let cell = |index| ((index / game.cols()) as i32, (index % game.cols()) as i32);
    Some(Landing::plain(piece, locked.map(cell), vec![action]))
}

/// Ties keep their order, as they do when a bot acts. In `placements` the spins of one place are one
/// move, which is worth the best of them.
fn best_first(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by(|a, b| b.value.total_cmp(&a.value));
    let mut distinct: Vec<Move> = Vec::new();
    for next in moves {
        let is_same = |kept: &Move| kept.action == next.action && kept.landing == next.landing;
        if !distinct.iter().any(is_same) {
            distinct.push(next);
        }
    }
    distinct
}
