//! What a review finds.

use std::fmt;

use gridrules::words::grouped;
use gridrules::{AnyGame, Game, Hint, Spec};

use crate::{Bot, Grade};

/// A bot's grades for the moves of a record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game at the start.
    pub game: Spec,
    /// The bot that graded.
    pub bot: Spec,
    /// The moves of each player. Only a match has two.
    pub players: Vec<Side>,
    /// What could not be graded, or does not follow from the move before.
    pub skipped: Vec<Skipped>,
}

/// One player's part of a review.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Side {
    /// In the order of play.
    pub moves: Vec<Reviewed>,
}

/// A move with its grade. In Tetris it is all that was done with one piece.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reviewed {
    /// Where it is in the record.
    pub at: Moment,
    /// What was played. In Tetris with keys, its actions are the fewest that do the same.
    pub played: Hint,
    /// What the bot would have played.
    pub best: Hint,
    /// That of the move which was played.
    pub grade: Grade,
}

/// A place in a record that has no grade, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Where it is.
    pub at: Moment,
    /// A sentence with no capital or full stop.
    pub reason: String,
}

/// A place in a record. `Display` gives it in words, such as "move 40 (piece 7)" or "page 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The turn of a match or the page of a fumen, from 1. In a replay, it is one more than the
    /// game's [moves](Game::moves) in the position, where each key of Tetris counts.
    pub number: u64,
    /// How many inputs, turns or pages come before the position.
    pub input: usize,
    /// How much of the next input's time comes before it too, where gravity locked the piece before.
    pub wait_ms: u64,
    pub(super) counting: Counting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counting {
    /// With the number of the deal, since the count starts again at each level.
    Moves {
        round: u64,
    },
    Keys {
        piece: u64,
    },
    Turns,
    Pages,
}

impl Moment {
    /// The turn or page with this index.
    pub(super) fn of(counting: Counting, index: usize) -> Self {
        Self {
            number: index as u64 + 1,
            input: index,
            wait_ms: 0,
            counting,
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = grouped(self.number);
        match self.counting {
            Counting::Moves { round: 1 } => write!(f, "move {number}"),
            Counting::Moves { round } => write!(f, "move {number} (board {})", grouped(round)),
            Counting::Keys { piece } => write!(f, "move {number} (piece {})", grouped(piece)),
            Counting::Turns => write!(f, "turn {number}"),
            Counting::Pages => write!(f, "page {number}"),
        }
    }
}

impl Review {
    pub(super) fn new(game: &AnyGame, bot: &Bot, players: usize) -> Self {
        Self {
            game: game.spec(),
            bot: bot.spec().clone(),
            players: vec![Side::default(); players],
            skipped: Vec::new(),
        }
    }
}

impl Side {
    /// From 0 to 1, if there are any moves.
    pub fn mean_quality(&self) -> Option<f64> {
        self.mean(|grade| grade.quality)
    }

    /// The share of its moves that have rank 1, if there are any.
    pub fn best_share(&self) -> Option<f64> {
        self.mean(|grade| f64::from(grade.rank == 1))
    }

    /// Up to `count` of the moves that have any regret, the lowest quality first.
    pub fn worst(&self, count: usize) -> Vec<&Reviewed> {
        let mut worst = Vec::from_iter(self.moves.iter().filter(|own| own.grade.regret > 0.0));
        worst.sort_by(|Reviewed { grade: a, .. }, Reviewed { grade: b, .. }| {
            (a.quality.total_cmp(&b.quality)).then(b.regret.total_cmp(&a.regret))
        });
        worst.truncate(count);
        worst
    }

    fn mean(&self, of: impl Fn(&Grade) -> f64) -> Option<f64> {
        let sum: f64 = self.moves.iter().map(|own| of(&own.grade)).sum();
        (!self.moves.is_empty()).then(|| sum / self.moves.len() as f64)
    }
}
