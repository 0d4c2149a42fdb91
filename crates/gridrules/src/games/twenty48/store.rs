//! What a save holds, and what loading checks.

use super::position::Position2048;
use super::rules::{EXPONENTS, MAX_EXPONENT, MAX_GIVEN_EXPONENT, Rules2048};
use crate::base::error::ensure;
use crate::base::{Board, Fields, Result};
use crate::traits::Store;

impl Store for Rules2048 {
    fn load(&self, board: &Board, _fields: &mut Fields) -> Result<Position2048> {
        board.check_cells(MAX_EXPONENT, EXPONENTS)?;
        Ok(Position2048::with_cells(self, board.cells()))
    }

    fn check_totals(position: &Position2048, score: i64, moves: u64) -> Result<()> {
        ensure!(
            score >= 0 && score % 4 == 0 || score == i64::MAX,
            Save,
            "merges cannot give a score of {score}"
        );
        let largest_new = if position.four_percent() == 0 { 2 } else { 4 };
        let given = (position.cells().len() as u128) << MAX_GIVEN_EXPONENT;
        let most = given + largest_new * u128::from(moves);
        ensure!(
            position.sum_of_tiles() <= most.min(1 << MAX_EXPONENT),
            Save,
            "no game has tiles this large after {moves} moves"
        );
        Ok(())
    }
}
