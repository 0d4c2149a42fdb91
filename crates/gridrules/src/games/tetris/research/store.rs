//! What a save holds, and what loading checks.

use super::position::ResearchPosition;
use super::rules::{ResearchRules, SHOWN};
use crate::base::error::ensure;
use crate::base::{Board, Fields, Result, Value};
use crate::games::tetris::Piece;
use crate::traits::{Rules, Store};

impl Store for ResearchRules {
    fn save(position: &ResearchPosition) -> Fields {
        let piece = [("piece", Value::number(position.piece))];
        piece.into_iter().chain(position.given.field()).collect()
    }

    fn load(&self, board: &Board, fields: &mut Fields) -> Result<ResearchPosition> {
        let mut position = self.read_board(board)?;
        position.give(Piece::ALL[fields.number("piece", 0..=6)?]);
        position.given = self.queue.load(SHOWN, fields)?;
        position.had_given = self.queue.outlasts(SHOWN);
        Ok(position)
    }

    fn check_totals(_: &ResearchPosition, score: i64, moves: u64) -> Result<()> {
        ensure!(
            u64::try_from(score).is_ok_and(|rows| rows <= moves.saturating_mul(4)),
            Save,
            "{moves} pieces cannot clear {score} rows"
        );
        Ok(())
    }
}
