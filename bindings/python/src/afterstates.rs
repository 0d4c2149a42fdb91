//! What each action leads to in a game of `research` Tetris.

use gridrules::tetris::FEATURE_NAMES;
use gridrules::{AnyGame, AnyPosition, Error, ErrorKind, Game as _, Position as _};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::error;
use crate::model_records;
use crate::output::RECORDS;

const FEATURES: usize = FEATURE_NAMES.len();

/// An `Afterstates`, with an entry for each legal action.
pub fn of_game<'py>(py: Python<'py>, game: &AnyGame) -> PyResult<Bound<'py, PyAny>> {
    let AnyPosition::ResearchTetris(position) = game.any_position() else {
        let message = "afterstates() needs Tetris with preset=\"research\"";
        return Err(error(Error::new(ErrorKind::State, message)));
    };
    let (placements, (rows, cols)) = (position.placements(), (position.rows(), position.cols()));
    let mut boards = vec![0; placements.len() * rows * cols];
    for (placement, board) in placements.iter().zip(boards.chunks_exact_mut(rows * cols)) {
        placement.afterstate().write_board(board);
    }
    let features = placements.iter().flat_map(|placement| placement.features);
    let actions = placements.iter().map(|own| own.action as i64);
    let cleared = placements.iter().map(|own| i64::from(own.rows_cleared));
    let fields = (
        PyArray1::from_iter(py, actions),
        model_records::array(py, boards, &[placements.len(), rows, cols]),
        PyArray1::from_iter(py, cleared),
        model_records::array(py, features.collect(), &[placements.len(), FEATURES]),
    );
    py.import(RECORDS)?.call_method1("Afterstates", fields)
}
