//! The class `Model`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gridrules::Spec;
use gridrules::model::{Boards, Call, Shape};
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{self, unsigned};
use crate::detached::interruptible;
use crate::errors::{bad_argument, error};
use crate::integers::Integers;
use crate::model_records::{self as records, array};
use crate::search::Position;
use crate::{options, output, types};

type Object<'py> = Bound<'py, PyAny>;

/// A game's rules as pure functions over arrays of boards. It takes the arguments of `make`.
///
/// It holds no game, knows no time, and releases the GIL. `boards` are integers of the shape
/// (n, rows, cols). Tetris needs their `states` too, and Cross Clear may have them. A board that no
/// game can hold is a ValueError that names its index.
///
/// >>> model = gridrules.Model("2048", rows=2, cols=2)
/// >>> after = model.afterstates([[[1, 1], [2, 3]]])
/// >>> after.legal.tolist(), after.rewards.tolist()
/// ([[True, False, True, False]], [[4.0, 0.0, 4.0, 0.0]])
/// >>> model.chances(after.boards[:, 0]).tolist()
/// [[0.0, 0.0, 0.9, 0.1, 0.0, 0.0, 0.0, 0.0]]
/// >>> model.apply(after.boards[:, 0], [3]).boards.tolist()
/// [[[2, 2], [2, 3]]]
#[pyclass(module = "gridrules", frozen, eq)]
pub struct Model {
    rules: gridrules::Model,
    /// With the board that `deal` starts from, if one was given.
    spec: Spec,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec
    }
}

/// The arguments `boards` and `states`.
struct Given<'py> {
    count: usize,
    cells: PyReadonlyArrayDyn<'py, u8>,
    states: Option<PyReadonlyArrayDyn<'py, u32>>,
}

impl Given<'_> {
    fn boards(&self) -> PyResult<Boards<'_>> {
        let states = entries(self.states.as_ref())?;
        Ok(Boards::with_states(self.cells.as_slice()?, states))
    }
}

/// An argument that is left out has none.
fn entries<'a>(array: Option<&'a PyReadonlyArrayDyn<u32>>) -> PyResult<&'a [u32]> {
    array.map_or(Ok(&[]), |array| Ok(array.as_slice()?))
}

impl Model {
    fn shape(&self) -> &Shape {
        self.rules.shape()
    }

    fn given<'py>(
        &self,
        call: Call,
        boards: &Object<'py>,
        states: Option<&Object<'py>>,
    ) -> PyResult<Given<'py>> {
        let (shape, boards) = (self.shape(), Integers::new("boards", boards)?);
        let count = boards.count(&[shape.rows, shape.cols])?;
        for call in [Call::Positions, call] {
            shape.check_room(call, count).map_err(error)?;
        }
        let states = states.map(|states| self.states("states", states, &[count]));
        Ok(Given {
            count,
            states: states.transpose()?,
            cells: boards.read()?,
        })
    }

    fn states<'py>(
        &self,
        name: &'static str,
        states: &Object<'py>,
        axes: &[usize],
    ) -> PyResult<PyReadonlyArrayDyn<'py, u32>> {
        let entries = self.shape().state_names.len();
        if entries == 0 {
            let message = format!(
                "a position of {} is its board, so {name} must be None",
                self.spec.name
            );
            return Err(bad_argument(message));
        }
        Integers::of_shape(name, states, &[axes, &[entries]].concat())
    }
}

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &types::Str, options: Option<&types::Options>) -> PyResult<Self> {
        let given = options::spec(convert::text("a game's name", name)?, options)?;
        let rules = gridrules::Model::new(&given).map_err(error)?;
        let mut spec = rules.spec();
        if let Some(board) = given.options.given_board() {
            spec.options = spec.options.board(board.clone());
        }
        Ok(Self { rules, spec })
    }

    /// The name and every option but the board, as text that `make` takes.
    #[getter]
    fn spec(&self) -> String {
        self.rules.spec().to_string()
    }

    /// A board's height.
    #[getter]
    fn rows(&self) -> usize {
        self.shape().rows
    }

    /// A board's width.
    #[getter]
    fn cols(&self) -> usize {
        self.shape().cols
    }

    /// The actions are `range(num_actions)`.
    #[getter]
    fn num_actions(&self) -> usize {
        self.shape().num_actions
    }

    /// The outcomes of chance are `range(num_outcomes)`.
    #[getter]
    fn num_outcomes(&self) -> usize {
        self.shape().num_outcomes
    }

    /// The name of each entry of a state. 2048 and SameGame have none.
    #[getter]
    fn state_names<'py>(&self, py: Python<'py>) -> PyResult<types::Names<'py>> {
        PyTuple::new(py, self.shape().state_names)
    }

    /// The start of episode 0 of each seed, as `make` deals it.
    fn deal<'py>(&self, seeds: &types::ArrayLike<'py>) -> PyResult<types::Transitions<'py>> {
        let (py, seeds) = (seeds.py(), Integers::new("seeds", seeds)?);
        self.shape()
            .check_room(Call::Transitions, seeds.count(&[])?)
            .map_err(error)?;
        let seeds = seeds.read()?;
        let seeds = seeds.as_slice()?;
        let dealt = interruptible(py, || self.rules.deal(seeds))?;
        records::transitions(py, self.shape(), dealt)
    }

    /// Whether each action is legal: bool, (n, num_actions). None is in a game that is over.
    #[pyo3(signature = (boards, *, states = None))]
    fn action_masks<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Bools<'py>> {
        let (py, given) = (boards.py(), self.given(Call::Masks, boards, states)?);
        let boards = given.boards()?;
        let masks = interruptible(py, || self.rules.action_masks(boards))?;
        Ok(array(py, masks, &[given.count, self.num_actions()]))
    }

    /// What every action of each board leads to, before any chance.
    #[pyo3(signature = (boards, *, states = None))]
    fn afterstates<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::BatchAfterstates<'py>> {
        let call = Call::Afterstates { with_boards: true };
        let (py, given) = (boards.py(), self.given(call, boards, states)?);
        let boards = given.boards()?;
        let after = interruptible(py, || self.rules.afterstates(boards))?;
        records::afterstates(py, self.shape(), after, true)
    }

    /// The afterstates as a flat list, with only the legal actions, and in SameGame one a group.
    ///
    /// In the Tetris presets "research" and "placements" it has their features too.
    #[pyo3(signature = (boards, *, states = None))]
    fn children<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Children<'py>> {
        let (py, given) = (boards.py(), self.given(Call::Positions, boards, states)?);
        let boards = given.boards()?;
        let children = interruptible(py, || self.rules.children(boards))?;
        records::children(py, self.shape(), children, true)
    }

    /// For each afterstate, the probability of each outcome: float64, (n, num_outcomes).
    ///
    /// In 2048 an outcome is twice the new tile's cell, plus 1 for a 4. In Tetris it is the number of
    /// the piece that is drawn. Where nothing is drawn, the one outcome is 0.
    #[pyo3(signature = (boards, *, states = None))]
    fn chances<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Floats<'py>> {
        let (py, given) = (boards.py(), self.given(Call::Chances, boards, states)?);
        let boards = given.boards()?;
        let chances = interruptible(py, || self.rules.chances(boards))?;
        Ok(array(py, chances, &[given.count, self.num_outcomes()]))
    }

    /// Gives each afterstate an outcome. One whose chance is 0 is a ValueError.
    #[pyo3(signature = (boards, outcomes, *, states = None))]
    fn apply<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        outcomes: &types::ArrayLike<'py>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Transitions<'py>> {
        let (py, given) = (boards.py(), self.given(Call::Transitions, boards, states)?);
        let outcomes = Integers::of_shape::<i64>("outcomes", outcomes, &[given.count])?;
        let (boards, outcomes) = (given.boards()?, outcomes.as_slice()?);
        let next = interruptible(py, || self.rules.apply(boards, outcomes))?;
        records::transitions(py, self.shape(), next)
    }

    /// Plays an action on each board, and has a random uint32 word answer its chance.
    ///
    /// SameGame and Cross Clear need no words. An action that is not legal does nothing.
    #[pyo3(signature = (boards, actions, words = None, *, states = None))]
    fn step<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        actions: &types::ArrayLike<'py>,
        words: Option<&types::ArrayLike<'py>>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Transitions<'py>> {
        let (py, given) = (boards.py(), self.given(Call::Transitions, boards, states)?);
        let actions = Integers::of_shape::<i64>("actions", actions, &[given.count])?;
        let words = words
            .map(|words| Integers::of_shape("words", words, &[given.count]))
            .transpose()?;
        let words = entries(words.as_ref())?;
        let (boards, actions) = (given.boards()?, actions.as_slice()?);
        let next = interruptible(py, || self.rules.step(boards, actions, words))?;
        records::transitions(py, self.shape(), next)
    }

    /// The points of `count` games of random play from each board: int64, (n, count).
    ///
    /// Each goes to its end, or for `max_moves`. 2048 on a large board can last for hours. Ctrl-C
    /// stops it.
    ///
    /// >>> gridrules.Model("samegame", rows=1, cols=4).rollouts([[[1, 2, 2, 1]]], 3).tolist()
    /// [[4, 4, 4]]
    #[pyo3(signature = (boards, count, seed = 0, *, max_moves = None, states = None))]
    fn rollouts<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        count: &types::Index<'py>,
        #[pyo3(from_py_with = convert::seed)] seed: u64,
        max_moves: Option<&types::Index<'py>>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Integers<'py>> {
        let count = unsigned::<u32>("count", count)? as usize;
        let max_moves = convert::optional("max_moves", max_moves)?;
        let given = self.given(Call::Rollouts(count), boards, states)?;
        let py = boards.py();
        let boards = given.boards()?;
        let points = interruptible(py, || self.rules.rollouts(boards, count, seed, max_moves))?;
        Ok(array(py, points, &[given.count, count]))
    }

    /// The share of the same games as in `rollouts` that are won: float64, (n,).
    ///
    /// >>> gridrules.Model("samegame", rows=1, cols=3).win_rates([[[1, 1, 1]], [[1, 1, 2]]], 9).tolist()
    /// [1.0, 0.0]
    #[pyo3(signature = (boards, count, seed = 0, *, max_moves = None, states = None))]
    fn win_rates<'py>(
        &self,
        boards: &types::ArrayLike<'py>,
        count: &types::Index<'py>,
        #[pyo3(from_py_with = convert::seed)] seed: u64,
        max_moves: Option<&types::Index<'py>>,
        states: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Floats<'py>> {
        let count = unsigned::<u32>("count", count)? as usize;
        let max_moves = convert::optional("max_moves", max_moves)?;
        let given = self.given(Call::Rollouts(1), boards, states)?;
        let py = boards.py();
        let boards = given.boards()?;
        let rates = interruptible(py, || self.rules.win_rates(boards, count, seed, max_moves))?;
        Ok(array(py, rates, &[given.count]))
    }

    /// The `Position` of one board, for a bot or a search of your own.
    #[pyo3(signature = (board, *, state = None))]
    fn position<'py>(
        &self,
        board: &types::ArrayLike<'py>,
        state: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<Position> {
        let given = Given {
            count: 1,
            cells: Integers::of_shape("board", board, &[self.rows(), self.cols()])?,
            states: state
                .map(|state| self.states("state", state, &[]))
                .transpose()?,
        };
        Ok(self.rules.position(given.boards()?).map_err(error)?.into())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let options = PyDict::new(py);
        if let Some(board) = self.spec.options.given_board() {
            options.set_item("board", output::board(py, board).call_method0("tolist")?)?;
        }
        let new = py.import("copyreg")?.getattr("__newobj_ex__")?;
        (new, (py.get_type::<Self>(), (self.spec(),), options)).into_pyobject(py)
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.spec())
    }

    fn __repr__(&self) -> String {
        format!("<gridrules.Model of {}>", self.spec())
    }
}
