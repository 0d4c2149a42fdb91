//! Positions as people and other programs write them.

use gridrules::notation::{self, Cells};
use gridrules::{Result, Spec};
use pyo3::prelude::*;

use crate::classes::wrap;
use crate::convert;
use crate::errors::error;
use crate::game::Game;
use crate::output::{self, BoardArray};

/// Reads a position as people write one: the board, with any pieces, hold and scoring that it names.
///
/// `game` is a name or a spec, whose options beat the text's. `cells` says what numbers mean, where
/// that is not their likely meaning: "tiles", "exponents" or "reversed" in 2048, and "from-0" or
/// "from-1" for colours. `page` chooses one of a fumen's, from 1.
///
/// >>> game = gridrules.read_game("XXXX..XXXX\nNext: O, T\nHold: I", "tetris")
/// >>> "queue=ot,hold=i" in game.spec
/// True
#[pyfunction]
#[pyo3(signature = (text, game, cells = None, page = None))]
pub fn read_game<'py>(
    text: &Bound<'py, PyAny>,
    game: &Bound<'py, PyAny>,
    cells: Option<&Bound<'py, PyAny>>,
    page: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, Game>> {
    let game = read(text, game, cells, page, notation::read_game)?;
    wrap(text.py(), game.into())
}

/// Like `read_game`, but gives only the board, for the option `board` of that name or spec.
///
/// >>> gridrules.read_board("0 4\n2 2048", "2048").tolist()
/// [[0, 2], [1, 11]]
/// >>> gridrules.read_board("2 4\n8 16", "2048", cells="exponents").tolist()
/// [[2, 4], [8, 16]]
#[pyfunction]
#[pyo3(signature = (text, game, cells = None, page = None))]
pub fn read_board<'py>(
    text: &Bound<'py, PyAny>,
    game: &Bound<'py, PyAny>,
    cells: Option<&Bound<'py, PyAny>>,
    page: Option<&Bound<'py, PyAny>>,
) -> PyResult<BoardArray<'py>> {
    let board = read(text, game, cells, page, notation::read_page)?;
    Ok(output::board(text.py(), &board))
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
    let readings = read(text, game, cells, None, |text, spec, cells, _| {
        notation::read_boards(text, spec, cells)
    })?;
    Ok(readings
        .iter()
        .map(|reading| output::board(text.py(), &reading.board))
        .collect())
}

fn read<T>(
    text: &Bound<PyAny>,
    game: &Bound<PyAny>,
    cells: Option<&Bound<PyAny>>,
    page: Option<&Bound<PyAny>>,
    read: impl FnOnce(&str, &Spec, Option<Cells>, Option<usize>) -> Result<T>,
) -> PyResult<T> {
    let spec = convert::spec(convert::text("a game's name", game)?, None)?;
    let cells = cells.map(|cells| convert::text("cells", cells)?.parse().map_err(error));
    let page = page
        .map(|page| convert::unsigned("page", page))
        .transpose()?;
    read(
        convert::text("text", text)?,
        &spec,
        cells.transpose()?,
        page,
    )
    .map_err(error)
}
