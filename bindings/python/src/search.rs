//! The immutable values that a search works on.

use std::hash::{Hash, Hasher};

use gridrules::model::Boards;
use gridrules::{AnyAfterstate, AnyPosition, Error, ErrorKind, Model};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::unsigned;
use crate::errors::{error, wrong_type};
use crate::output::{self, BoardArray};
use crate::placements::{self, Placement};
use crate::types;

/// All that decides legality, reward and chance, except time. It is immutable and hashable.
///
/// >>> position = gridrules.Game2048(board=[[1, 1], [2, 3]]).position
/// >>> after = position.afterstate(gridrules.Game2048.LEFT)
/// >>> after.reward, after.board.tolist()
/// (4, [[2, 0], [2, 3]])
/// >>> [after.apply(outcome).board.tolist() for outcome in after.outcomes()]
/// [[[2, 1], [2, 3]], [[2, 2], [2, 3]]]
#[pyclass(module = "gridrules", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Position(pub Box<AnyPosition>);

impl From<AnyPosition> for Position {
    fn from(position: AnyPosition) -> Self {
        Self(position.into())
    }
}

impl Position {
    fn action(&self, action: &Bound<PyAny>) -> PyResult<usize> {
        let action = unsigned("action", action)?;
        Error::check_action(action, self.0.num_actions()).map_err(error)?;
        Ok(action)
    }
}

#[pymethods]
impl Position {
    /// A copy of the board: uint8, (rows, cols).
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> BoardArray<'py> {
        output::board(py, &self.0.board())
    }

    /// What `Model` takes beside the board: uint32, (entries,). None in 2048 and SameGame.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u32>>> {
        output::state(py, self.0.state())
    }

    /// The actions are `range(num_actions)`.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.num_actions()
    }

    /// Whether no action is legal.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    #[getter]
    fn is_won(&self) -> bool {
        self.0.is_won()
    }

    /// The legal actions, in ascending order.
    fn legal_actions(&self) -> Vec<usize> {
        output::actions(self.0.legal_actions())
    }

    /// The legal actions that a search needs to try: in SameGame, one for each group.
    fn distinct_actions(&self) -> Vec<usize> {
        output::actions(self.0.distinct_actions())
    }

    /// Every group of a SameGame position, in the order of their actions.
    pub fn groups<'py>(&self, py: Python<'py>) -> PyResult<Vec<types::Group<'py>>> {
        let AnyPosition::SameGame(position) = &*self.0 else {
            return Err(error(Error::new(
                ErrorKind::State,
                "groups() needs SameGame",
            )));
        };
        position
            .groups()
            .map(|group| output::group(py, group))
            .collect()
    }

    /// `Tetris.placements`. Another game's position raises ValueError.
    #[pyo3(signature = (*, hold = false))]
    fn placements(&self, hold: bool) -> PyResult<Vec<Placement>> {
        placements::of_position(*self.0, hold)
    }

    /// The cells that an action would remove, in ascending order; none if it is not legal.
    fn would_remove(&self, action: &types::Index) -> PyResult<Vec<usize>> {
        Ok(self.0.would_remove(self.action(action)?))
    }

    /// What an action leads to before any chance, or None if it is not legal.
    fn afterstate(&self, action: &types::Index) -> PyResult<Option<Afterstate>> {
        let after = self.0.afterstate(self.action(action)?);
        Ok(after.map(|after| Afterstate(after.into())))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    /// Rebuilds a pickled position. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(spec: &str, cells: &[u8], state: Vec<u32>) -> PyResult<Self> {
        let model: Model = spec.parse().map_err(error)?;
        let position = model.position(Boards::with_states(cells, &state));
        position.map(Self::from).map_err(error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (spec, board) = (self.0.model_spec().to_string(), self.0.board());
        let arguments = (spec, board.cells(), self.0.state());
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("<gridrules.Position {:?}>", Vec::from(self.0.board()))
    }
}

/// The state between an action and its draw. It is immutable and hashable.
#[pyclass(module = "gridrules", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Afterstate(Box<AnyAfterstate>);

#[pymethods]
impl Afterstate {
    /// The points of the action.
    #[getter]
    fn reward(&self) -> i64 {
        self.0.reward()
    }

    /// A copy of the board: uint8, (rows, cols).
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> BoardArray<'py> {
        output::board(py, &self.0.board())
    }

    /// What `Model` takes beside the board: uint32, (entries,). None in 2048 and SameGame.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u32>>> {
        output::state(py, self.0.state())
    }

    /// The ways in which chance can answer, whose probabilities sum to 1. With no draw there is one.
    fn outcomes(&self) -> Vec<Outcome> {
        self.0.outcomes().into_iter().map(Outcome).collect()
    }

    /// The position after one of the outcomes. Any other is a ValueError.
    fn apply(&self, outcome: &types::Outcome) -> PyResult<Position> {
        let Ok(outcome) = outcome.cast::<Outcome>() else {
            return Err(wrong_type("outcome", "an Outcome", outcome));
        };
        let position = self.0.apply(outcome.get().0);
        position.map(Position::from).map_err(error)
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    /// Rebuilds a pickled afterstate. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(spec: &str, cells: &[u8], state: Vec<u32>, reward: i64) -> PyResult<Self> {
        let model: Model = spec.parse().map_err(error)?;
        let after = model.afterstate(Boards::with_states(cells, &state), reward);
        Ok(Self(after.map_err(error)?.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (spec, board) = (self.0.model_spec().to_string(), self.0.board());
        let arguments = (spec, board.cells(), self.0.state(), self.reward());
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        let (board, reward) = (Vec::from(self.0.board()), self.reward());
        format!("<gridrules.Afterstate {board:?}, reward {reward}>")
    }
}

/// One way in which chance can answer an action. It is immutable and hashable.
///
/// >>> gridrules.Game2048(board=[[1, 1], [2, 3]]).position.afterstate(0).outcomes()[0]
/// Outcome(cell=1, value=1, probability=0.9)
#[pyclass(module = "gridrules", frozen, eq, hash)]
#[derive(PartialEq)]
pub struct Outcome(gridrules::Outcome);

impl Hash for Outcome {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.cell, self.0.value).hash(state);
    }
}

#[pymethods]
impl Outcome {
    /// The cell of 2048's new tile. None in the other games.
    #[getter]
    fn cell(&self) -> Option<usize> {
        self.0.cell
    }

    /// That tile's exponent, or the number of the piece that Tetris draws. With no draw, None.
    #[getter]
    fn value(&self) -> Option<u8> {
        self.0.value
    }

    /// How likely it is.
    #[getter]
    fn probability(&self) -> f64 {
        self.0.probability
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    /// Rebuilds a pickled outcome. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(cell: Option<usize>, value: Option<u8>, probability: f64) -> Self {
        Self(gridrules::Outcome::new(cell, value, probability))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (self.cell(), self.value(), self.probability());
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let cell = self.cell().into_pyobject(py)?;
        let value = self.value().into_pyobject(py)?;
        let probability = self.probability();
        Ok(format!(
            "Outcome(cell={cell}, value={value}, probability={probability:?})"
        ))
    }
}
