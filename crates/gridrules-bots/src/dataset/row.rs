//! One position, with its labels.

use gridrules::{AnyGame, Game};
use serde::Serialize;

use crate::{Bot, Result, text};

/// A line of a dataset. Each field has one type in every row, and none is null.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The rules and the position. It shows nothing of the future.
    pub prompt: String,
    /// The bot's move, in the form that the prompt asks for.
    pub completion: String,
    /// The name of that move.
    pub best: String,
    /// Each distinct legal move, the least regret first.
    pub moves: Vec<GradedMove>,
    /// What the regrets count.
    pub unit: String,
    /// The bot whose opinion the labels are.
    pub labelled_by: String,
    /// The spec of the game that it is from. As text, no reader rounds its seed.
    pub game: String,
    /// The cells, from the top.
    pub board: Vec<Vec<u8>>,
    /// The game's save, which knows the future.
    pub save: String,
}

/// A move with its [`Grade`](crate::Grade).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GradedMove {
    /// What [`Game::parse_action`] reads.
    pub name: String,
    /// Its number.
    pub action: usize,
    /// From 1.
    pub rank: usize,
    /// In the row's unit.
    pub regret: f64,
    /// From 0 to 1.
    pub quality: f64,
}

impl Row {
    pub(super) fn new(
        game: &AnyGame,
        bot: &mut Bot,
        labeller: &str,
        legal_moves: bool,
    ) -> Result<Self> {
        let mut grades = bot.grade_all(game)?;
        let (_, first) = grades[0];
        grades.sort_by(|(a, one), (b, other)| {
            let by_regret = one.regret.total_cmp(&other.regret);
            by_regret.then((*a != first.best).cmp(&(*b != first.best)))
        });
        let mut moves = Vec::new();
        for (action, grade) in grades {
            moves.push(GradedMove {
                name: game.action_name(action)?,
                action,
                rank: grade.rank,
                regret: grade.regret,
                quality: grade.quality,
            });
        }
        let best = moves[0].name.clone();
        Ok(Self {
            prompt: text::prompt(game, legal_moves),
            completion: format!("<move>{best}</move>"),
            best,
            moves,
            unit: first.unit.to_string(),
            labelled_by: labeller.into(),
            game: game.spec().to_string(),
            board: game.board().iter_rows().map(Into::into).collect(),
            save: game.save(),
        })
    }

    /// One line of JSON, with no line ending.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a row has only text keys")
    }
}
