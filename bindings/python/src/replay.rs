//! The class `Replay`.

use gridrules::{AnyGame, Game as _, Input};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::classes::wrap;
use crate::convert::{self, error, unsigned};
use crate::game::Game;
use crate::output;

/// A game that records its inputs, and is stored as them. It takes the arguments of `make`.
///
/// >>> replay = gridrules.Replay("tetris", seed=7)
/// >>> _ = replay.step(gridrules.Tetris.LEFT), replay.advance(12_000)
/// >>> replay.inputs
/// [('step', 0), ('advance', 12000)]
/// >>> gridrules.Replay.load(replay.save()).game == replay.game
/// True
#[pyclass(module = "gridrules", eq)]
#[derive(Clone, PartialEq)]
pub struct Replay(Box<gridrules::Replay>);

impl Replay {
    fn play(&mut self, input: Input) -> PyResult<i64> {
        self.0.play(input).map_err(error)
    }
}

#[pymethods]
impl Replay {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let spec = convert::spec(convert::text("a game's name", name)?, options)?;
        Ok(Self(gridrules::Replay::new(&spec).map_err(error)?.into()))
    }

    /// Reads what `save` wrote and plays it through, to the score that it states.
    #[staticmethod]
    fn load(text: &Bound<PyAny>) -> PyResult<Self> {
        let replay = gridrules::Replay::load(convert::text("a replay", text)?);
        Ok(Self(replay.map_err(error)?.into()))
    }

    /// A copy of the game before the first input.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        wrap(py, AnyGame::new(self.0.spec()).map_err(error)?.into())
    }

    /// A copy of the game after the last input. What is done to the copy is not recorded.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        wrap(py, self.0.game().clone().into())
    }

    /// The inputs so far. Each is the name of a method of `Game`, followed by its arguments.
    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let call = |&input| match input {
            Input::Step(action) => (intern!(py, "step"), action).into_pyobject(py),
            Input::Advance(ms) => (intern!(py, "advance"), ms).into_pyobject(py),
            Input::Reseed { seed, episode } => ("reseed", seed, episode).into_pyobject(py),
            Input::NextLevel => ("next_level",).into_pyobject(py),
            other => Err(output::no_python_form(other)),
        };
        self.0.inputs().iter().map(call).collect()
    }

    /// Does and records `Game.step`.
    fn step(&mut self, action: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let moves = self.0.game().moves();
        let reward = self.play(Input::Step(unsigned("action", action)?))?;
        let game = self.0.game();
        output::step(action.py(), reward, game.moves() != moves, game.is_over())
    }

    /// Does and records `Game.advance`.
    fn advance(&mut self, ms: &Bound<PyAny>) -> PyResult<i64> {
        self.play(Input::Advance(unsigned("ms", ms)?))
    }

    /// Does and records `Game.reseed`.
    #[pyo3(signature = (seed, episode = 0))]
    fn reseed(
        &mut self,
        seed: &Bound<PyAny>,
        #[pyo3(from_py_with = convert::episode)] episode: u64,
    ) -> PyResult<()> {
        let seed = unsigned("seed", seed)?;
        self.play(Input::Reseed { seed, episode }).map(drop)
    }

    /// Does and records `Game.next_level`.
    fn next_level(&mut self) -> PyResult<()> {
        self.play(Input::NextLevel).map(drop)
    }

    /// The replay as versioned JSON, for `Replay.load`.
    fn save(&self) -> PyResult<String> {
        self.0.save().map_err(error)
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("load")?, (self.save()?,)))
    }

    fn __repr__(&self) -> String {
        let (spec, inputs) = (self.0.spec(), self.0.inputs().len());
        format!("<gridrules.Replay of {spec}: inputs {inputs}>")
    }
}
