//! The core's readers of text, which the command line needs and the package does not export.

use gridrules::{Board, Spec};
use pyo3::prelude::*;

use crate::convert::error;
use crate::output::{self, BoardArray};

/// A board as people type one.
#[pyfunction]
#[pyo3(name = "_parse_board")]
pub fn board<'py>(py: Python<'py>, text: &str) -> PyResult<BoardArray<'py>> {
    let board: Board = text.parse().map_err(error)?;
    Ok(output::board(py, &board))
}

/// A spec's name, and the options that it gives.
#[pyfunction]
#[pyo3(name = "_parse_spec")]
pub fn spec(text: &str) -> PyResult<(String, Vec<(String, String)>)> {
    let Spec { name, options, .. } = text.parse().map_err(error)?;
    let options = options
        .iter()
        .map(|(key, value)| (key.into(), value.into()));
    Ok((name, options.collect()))
}
