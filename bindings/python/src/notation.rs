//! Boards as people and other programs write them.

use std::ffi::CString;

use gridrules::notation::{self, Cells, Reading};
use gridrules::{Result, Spec};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::convert;
use crate::errors::error;
use crate::output::{self, BoardArray};

/// Reads a board as people write one, for the option `board` of the game with this name or spec.
///
/// `cells` says what numbers mean: "exponents" or "tiles" in 2048, and "from-0" or "from-1" for
/// colours. Without it they get the meaning that is valid, with a UserWarning if both are.
///
/// >>> gridrules.read_board("0 4\n2 2048", "2048").tolist()
/// [[0, 2], [1, 11]]
/// >>> gridrules.read_board("2 4\n8 16", "2048", cells="tiles").tolist()
/// [[1, 2], [3, 4]]
#[pyfunction]
#[pyo3(signature = (text, game, cells = None))]
pub fn read_board<'py>(
    text: &Bound<'py, PyAny>,
    game: &Bound<'py, PyAny>,
    cells: Option<&Bound<'py, PyAny>>,
) -> PyResult<BoardArray<'py>> {
    board(text.py(), read(text, game, cells, notation::read_board)?)
}

/// Like `read_board`, for a text with one board or more.
///
/// >>> [board.tolist() for board in gridrules.read_boards("AB\nAB\n\nC.\nCC", "samegame")]
/// [[[1, 2], [1, 2]], [[3, 0], [3, 3]]]
#[pyfunction]
#[pyo3(signature = (text, game, cells = None))]
pub fn read_boards<'py>(
    text: &Bound<'py, PyAny>,
    game: &Bound<'py, PyAny>,
    cells: Option<&Bound<'py, PyAny>>,
) -> PyResult<Vec<BoardArray<'py>>> {
    let readings = read(text, game, cells, notation::read_boards)?.into_iter();
    readings.map(|reading| board(text.py(), reading)).collect()
}

fn read<T>(
    text: &Bound<PyAny>,
    game: &Bound<PyAny>,
    cells: Option<&Bound<PyAny>>,
    read: fn(&str, &Spec, Option<Cells>) -> Result<T>,
) -> PyResult<T> {
    let spec = convert::spec(convert::text("a game's name", game)?, None)?;
    let cells = cells.map(|cells| convert::text("cells", cells)?.parse().map_err(error));
    read(convert::text("text", text)?, &spec, cells.transpose()?).map_err(error)
}

fn board(py: Python<'_>, reading: Reading) -> PyResult<BoardArray<'_>> {
    for warning in reading.warnings {
        PyErr::warn(
            py,
            &py.get_type::<PyUserWarning>(),
            &CString::new(warning)?,
            1,
        )?;
    }
    Ok(output::board(py, &reading.board))
}
