//! What a save holds, and what loading checks.

use super::clock::{Gathered, TICK_MS};
use super::pose::Pose;
use super::rules::{BasicPosition, BasicRules, COLS, ROW_POINTS, ROWS, SHOWN};
use crate::base::error::ensure;
use crate::base::{Board, Fields, Result, Value};
use crate::games::tetris::Piece;
use crate::games::tetris::matrix::Matrix;
use crate::traits::Store;

impl Store for BasicRules {
    fn save(position: &BasicPosition) -> Fields {
        let pose = (!position.is_over).then_some(position.pose);
        let fields = [
            ("piece", Value::optional(pose.map(Pose::piece))),
            ("turns", Value::optional(pose.map(Pose::turns))),
            ("row", Value::optional(pose.map(Pose::row))),
            ("col", Value::optional(pose.map(Pose::col))),
            ("next_piece", Value::number(position.next)),
        ];
        fields.into_iter().chain(position.given.field()).collect()
    }

    fn load(&self, board: &Board, fields: &mut Fields) -> Result<BasicPosition> {
        let next = Piece::ALL[fields.number("next_piece", 0..=6)?];
        let piece = fields
            .optional("piece", 0..=6)?
            .map(|number: usize| Piece::ALL[number]);
        let turns = fields.optional("turns", 0..=3)?;
        let row = fields.optional("row", 1..=ROWS - 1)?;
        let col = fields.optional("col", 0..=COLS - 1)?;
        let pose = (|| Some(Pose::new(piece?, turns?, row?, col?)))();
        let mut position = BasicPosition::new(
            Matrix::from_board(board)?,
            pose.unwrap_or(Pose::spawn(next)),
            next,
        );
        position.given = self.queue.load(SHOWN, fields)?;
        position.had_given = self.queue.outlasts(SHOWN);
        ensure!(
            pose.is_none() == position.is_over,
            Save,
            "there must be a falling piece exactly when rows 0 to 2 are empty"
        );
        ensure!(
            position.is_over || position.pose.fits(&position.matrix),
            Save,
            "the falling piece does not fit"
        );
        Ok(position)
    }

    fn save_clock(&Gathered(gathered): &Gathered) -> Fields {
        [("gathered_ms", Value::number(gathered))].into()
    }

    fn load_clock(&self, _: &BasicPosition, fields: &mut Fields) -> Result<Gathered> {
        fields.number("gathered_ms", 0..=TICK_MS - 1).map(Gathered)
    }

    fn check_totals(_: &BasicPosition, score: i64, _moves: u64) -> Result<()> {
        ensure!(
            score >= 0 && score % ROW_POINTS == 0 || score == i64::MAX,
            Save,
            "cleared rows cannot give a score of {score}"
        );
        Ok(())
    }
}
