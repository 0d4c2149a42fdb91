//! Positions as people and other programs write them, and documents of any kind.

use gridrules::notation::{self, Cells};
use gridrules::{Document, Result, Spec};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::classes::wrap;
use crate::detached::interruptible;
use crate::errors::error;
use crate::game::Game;
use crate::output::{self, BoardArray};
use crate::replay::Replay;
use crate::versus::Versus;
use crate::{convert, types};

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
    text: &types::Str<'py>,
    game: &types::Str<'py>,
    cells: Option<&types::Str<'py>>,
    page: Option<&types::Index<'py>>,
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
    text: &types::Str<'py>,
    game: &types::Str<'py>,
    cells: Option<&types::Str<'py>>,
    page: Option<&types::Index<'py>>,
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
    text: &types::Str<'py>,
    game: &types::Str<'py>,
    cells: Option<&types::Str<'py>>,
) -> PyResult<Vec<BoardArray<'py>>> {
    let readings = read(text, game, cells, None, |text, spec, cells, _| {
        notation::read_boards(text, spec, cells)
    })?;
    Ok(readings
        .iter()
        .map(|reading| output::board(text.py(), &reading.board))
        .collect())
}

/// Opens a save, a replay or a match, as a `Game`, a `Replay` or a `Versus`. Ctrl-C stops it.
///
/// Any other text is read as `read_game` would, and then needs `game`.
///
/// >>> replay = gridrules.Replay("2048", seed=7)
/// >>> gridrules.open_document(replay.save()) == replay
/// True
/// >>> gridrules.open_document("2 4\n0 8", "2048").board.tolist()
/// [[1, 2], [0, 3]]
#[pyfunction]
#[pyo3(signature = (text, game = None, cells = None, page = None))]
pub fn open_document<'py>(
    text: &types::Str<'py>,
    game: Option<&types::Str>,
    cells: Option<&types::Str>,
    page: Option<&types::Index>,
) -> PyResult<types::Document<'py>> {
    let (spec, (cells, page)) = (game.map(spec).transpose()?, cells_and_page(cells, page)?);
    let (py, text) = (text.py(), convert::text("text", text)?);
    match interruptible(py, || Document::open_as(text, spec.as_ref(), cells, page))? {
        Document::Game(game) => wrap(py, game.into()).map(Bound::into_any),
        Document::Replay(replay) => Replay::from(replay).into_bound_py_any(py),
        Document::Match(versus) => Versus::from(versus).into_bound_py_any(py),
    }
}

fn read<T>(
    text: &Bound<PyAny>,
    game: &Bound<PyAny>,
    cells: Option<&Bound<PyAny>>,
    page: Option<&Bound<PyAny>>,
    read: impl FnOnce(&str, &Spec, Option<Cells>, Option<usize>) -> Result<T>,
) -> PyResult<T> {
    let (spec, (cells, page)) = (spec(game)?, cells_and_page(cells, page)?);
    read(convert::text("text", text)?, &spec, cells, page).map_err(error)
}

fn spec(game: &Bound<PyAny>) -> PyResult<Spec> {
    convert::text("a game's name", game)?.parse().map_err(error)
}

fn cells_and_page(
    cells: Option<&Bound<PyAny>>,
    page: Option<&Bound<PyAny>>,
) -> PyResult<(Option<Cells>, Option<usize>)> {
    let cells = cells.map(|cells| convert::text("cells", cells)?.parse().map_err(error));
    Ok((cells.transpose()?, convert::optional("page", page)?))
}
