//! Ranks the moves that a person can make, by what that person knows.

use gridrules::tetris::{Piece, Placement, Spin};
use gridrules::{Game, Hint, Spec};

use crate::strategy::{AnyStrategy, Knowledge};
use crate::{Result, Unit, grade};

/// What [`Bot::advise`](crate::Bot::advise) gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The bot that judged. For `hint`, it is the one chosen for this game.
    pub bot: Spec,
    /// Each distinct move, the best first. A game that is over has none.
    pub moves: Vec<Move>,
}

impl Advice {
    /// The best move, unless the game is over.
    pub fn best(&self) -> Option<&Move> {
        self.moves.first()
    }

    /// The others, in their order.
    pub fn alternatives(&self) -> &[Move] {
        self.moves.get(1..).unwrap_or_default()
    }
}

/// An action, or in Tetris all that is done with one piece.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// The action that it starts with.
    pub action: usize,
    /// Higher is better, as in [`Bot::values`](crate::Bot::values).
    pub value: f64,
    /// What people call it.
    pub words: String,
    /// The cells to mark, as in a [`Hint`].
    pub cells: Vec<usize>,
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

impl Move {
    fn new(hint: Hint, value: f64) -> Self {
        Self {
            action: hint.actions[0],
            value,
            words: hint.words,
            cells: hint.cells,
            landing: hint.placement.map(|placement| Landing {
                piece: placement.piece(),
                cells: placement.cells(),
                keys: hint.actions,
                spin: placement.spin(),
                hold: placement.holds(),
            }),
        }
    }

    /// All the actions that make it, as [`Session::suggest`](gridrules::Session::suggest) takes them.
    pub fn actions(&self) -> &[usize] {
        (self.landing.as_ref()).map_or(std::slice::from_ref(&self.action), |landing| &landing.keys)
    }
}

/// The moves of a game that the strategy plays, the best first.
pub(crate) fn ranked(
    strategy: &mut dyn AnyStrategy,
    game: &impl Game,
    known_pieces: Option<usize>,
) -> Result<Vec<Move>> {
    let position = &game.any_position();
    let tetris = position.tetris().ok();
    // This comes first, since a piece that does not fit can be why the game is over.
    let Knowledge { previews, .. } =
        Knowledge::of_pieces(known_pieces.filter(|_| tetris.is_some()))?;
    if game.is_over() {
        return Ok(Vec::new());
    }
    if let Some(tetris) = tetris
        && let Some(rated) = strategy.rate_placements(position, previews)?
    {
        let routes = tetris.routes(true);
        let played = |(placement, value): (Placement, f32)| {
            let placement = grade::as_played(position, placement)?;
            let (_, keys) = routes.iter().find(|(own, _)| *own == placement)?;
            Some(Move::new(
                Hint::of_placement(game, placement, keys.clone()),
                value.into(),
            ))
        };
        return Ok(best_first(rated.into_iter().filter_map(played).collect()));
    }
    let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
    strategy.evaluate(position, &mut values)?;
    Ok(best_first(match tetris {
        Some(tetris) => (tetris.routes(false).into_iter())
            .map(|(placement, keys)| (values[keys[0]], Hint::of_placement(game, placement, keys)))
            .map(|(value, hint)| Move::new(hint, value))
            .collect(),
        None => (position.distinct_actions().iter())
            .map(|action| Ok(Move::new(Hint::of_action(game, action)?, values[action])))
            .collect::<Result<_>>()?,
    }))
}

/// The regret of each of the moves that [`ranked`] gave, beside the first, and their unit.
pub(crate) fn regrets(
    strategy: &mut dyn AnyStrategy,
    game: &impl Game,
    known_pieces: Option<usize>,
    moves: &[Move],
) -> Result<(Vec<f64>, Unit)> {
    let position = &game.any_position();
    let scale = grade::scale(strategy, position)?;
    let placements = moves.iter().filter_map(|own| own.landing.as_ref());
    let placements = placements.map(|own| {
        position
            .tetris()?
            .find_placement(own.cells, own.spin, own.hold)
    });
    let placements = placements.collect::<Result<Vec<_>>>()?;
    let shortfalls: Vec<f64> = if placements.is_empty() {
        (moves.iter().map(|own| -strategy.worth(position, own.value))).collect()
    } else {
        let knowledge = Knowledge::of_pieces(known_pieces)?;
        let grades = grade::of_placements(strategy, position, knowledge, &placements)?;
        grades.iter().map(|grade| grade.regret).collect()
    };
    let regret = |shortfall: &f64| scale.regret(shortfall - shortfalls[0]);
    Ok((shortfalls.iter().map(regret).collect(), scale.unit))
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
