//! What ends an episode before its game does.

use std::fmt;

use gridrules::{AnyGame, Game, Result, ensure};

#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    Tile(u64),
    Rows(u64),
    Score(u64),
    /// By the game's own rules.
    Win,
}

impl Goal {
    /// So much of what the game's players count, or without a number, a win.
    pub(super) fn of(game: &AnyGame, number: Option<u64>) -> Result<Self> {
        let is_tetris = game.rows_cleared().is_some();
        let Some(number) = number else {
            ensure!(
                !is_tetris,
                Spec,
                "Tetris is never won, so the reward \"goal\" needs a goal: the rows to clear"
            );
            return Ok(Self::Win);
        };
        if matches!(game, AnyGame::Game2048(_)) {
            // A deal can hold a 4.
            ensure!(
                number >= 8 && number.is_power_of_two(),
                Spec,
                "the goal of 2048 is a tile from 8 up, such as 128, not {number}"
            );
            return Ok(Self::Tile(number));
        }
        ensure!(number > 0, Spec, "goal must be at least 1, not 0");
        Ok(if is_tetris {
            Self::Rows(number)
        } else {
            Self::Score(number)
        })
    }

    pub(super) fn is_reached(self, game: &AnyGame) -> bool {
        match self {
            Self::Tile(tile) => {
                (game.board().cells().iter()).any(|&exponent| u32::from(exponent) >= tile.ilog2())
            }
            Self::Rows(rows) => game.rows_cleared() >= Some(rows),
            Self::Score(score) => i128::from(game.score()) >= score.into(),
            Self::Win => game.is_won(),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tile(tile) => write!(f, "make a tile of {tile}"),
            Self::Rows(1) => f.write_str("clear a row"),
            Self::Rows(rows) => write!(f, "clear {rows} rows"),
            Self::Score(score) => write!(f, "reach a score of {score}"),
            Self::Win => f.write_str("win the game"),
        }
    }
}
