//! The class `Replay`.

use gridrules::{Allow, AnyGame, Game as _, Input, notation};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::classes::wrap;
use crate::convert::{self, unsigned};
use crate::detached::interruptible;
use crate::errors::error;
use crate::game::Game;
use crate::output;
use crate::placements::{self, Wanted};
use crate::shared::Shared;

/// A game that records its inputs, and is stored as them. It takes the arguments of `make`.
///
/// >>> replay = gridrules.Replay("tetris", seed=7)
/// >>> _ = replay.step(gridrules.Tetris.LEFT), replay.advance(12_000)
/// >>> replay.inputs
/// [('step', 0), ('advance', 12000)]
/// >>> gridrules.Replay.load(replay.save()).game == replay.game
/// True
#[pyclass(module = "gridrules", frozen, eq)]
#[derive(PartialEq)]
pub struct Replay(Shared<gridrules::Replay>);

impl Replay {
    fn read(
        py: Python,
        strict: bool,
        read: impl FnOnce() -> gridrules::Result<gridrules::Replay> + Send,
    ) -> PyResult<Self> {
        let replay = interruptible(py, read)?;
        if strict {
            interruptible(py, || replay.check_legal())?;
        }
        Ok(Self(Shared::new(replay)))
    }

    fn play(&self, input: Input) -> PyResult<i64> {
        self.0.with(|replay| replay.play(input)).map_err(error)
    }
}

#[pymethods]
impl Replay {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let spec = convert::spec(convert::text("a game's name", name)?, options)?;
        let replay = gridrules::Replay::new(&spec).map_err(error)?;
        Ok(Self(Shared::new(replay)))
    }

    /// Reads what `save` wrote and plays it through, to the score that it states. Ctrl-C stops it.
    ///
    /// An action that is not legal does nothing, or with `strict` is a ValueError with its index.
    #[staticmethod]
    #[pyo3(signature = (text, *, strict = false))]
    fn load(text: &Bound<PyAny>, strict: bool) -> PyResult<Self> {
        let (py, text) = (text.py(), convert::text("a replay", text)?);
        Self::read(py, strict, || gridrules::Replay::load(text))
    }

    /// `load`, for a replay that a player could have made from a deal, which is named as for `make`.
    ///
    /// It must have that deal's options, seed, episode and board, and only `step`, `advance` and
    /// `next_level`; anything else is a ValueError. A `place` skips the clock, and passes only with
    /// `allow_place`.
    ///
    /// >>> replay = gridrules.Replay("2048", seed=7)
    /// >>> gridrules.Replay.verify(replay.save(), "2048(seed=7)") == replay
    /// True
    #[staticmethod]
    #[pyo3(signature = (text, spec, *, allow_place = false, strict = false, **options))]
    fn verify(
        text: &Bound<PyAny>,
        spec: &Bound<PyAny>,
        allow_place: bool,
        strict: bool,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        let (py, text) = (text.py(), convert::text("a replay", text)?);
        let deal = convert::spec(convert::text("spec", spec)?, options)?;
        let allow = if allow_place {
            Allow::Placements
        } else {
            Allow::Steps
        };
        Self::read(py, strict, || gridrules::Replay::verify(text, &deal, allow))
    }

    /// Plays it again, and counts what bears on its score, as an `Audit`. Ctrl-C stops it.
    fn audit<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let replay = self.0.with(|replay| replay.try_clone()).map_err(error)?;
        let own = interruptible(py, || replay.audit())?;
        py.import(output::RECORDS)?.getattr("Audit")?.call1((
            own.has_board,
            own.reseeds,
            own.garbage,
            own.placements,
            own.illegal_moves,
            own.time_ms,
        ))
    }

    /// A copy of the game before the first input.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        let start = self.0.with(|replay| AnyGame::new(replay.spec()));
        wrap(py, start.map_err(error)?.into())
    }

    /// A copy of the game after the last input. What is done to the copy is not recorded.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        wrap(py, self.0.with(|replay| replay.game().clone()).into())
    }

    /// The inputs so far. Each is the name of a method of the game, followed by its arguments.
    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let call =
            |name, arguments: &[u64]| Ok(output::tuple(py, Some(name), arguments)?.into_any());
        // Inputs are only ever added, so these stay as they are whatever other threads do.
        let count = self.0.with(|replay| replay.inputs().len());
        let inputs = (0..count).map(|index| match self.0.with(|replay| replay.inputs()[index]) {
            Input::Step(action) => call(intern!(py, "step"), &[action as u64]),
            Input::Advance(ms) => call(intern!(py, "advance"), &[ms]),
            Input::Reseed { seed, episode } => call(intern!(py, "reseed"), &[seed, episode]),
            Input::NextLevel => call(intern!(py, "next_level"), &[]),
            Input::Garbage { rows, hole } => {
                call(intern!(py, "add_garbage"), &[rows as u64, hole as u64])
            }
            Input::Place { cells, spin, hold } => {
                let name = intern!(py, "place").clone().into_any();
                output::tuple_of(py, [Ok(name), Wanted { cells, spin, hold }.to_tuple(py)])
            }
            other => Err(output::no_python_form(other)),
        });
        output::list(py, inputs)
    }

    /// Does and records `Game.step`.
    fn step(&self, action: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let input = Input::Step(unsigned("action", action)?);
        let step = self.0.with(|replay| {
            let moves = replay.game().moves();
            let reward = replay.play(input)?;
            Ok((
                reward,
                replay.game().moves() != moves,
                replay.game().is_over(),
            ))
        });
        let (reward, legal, is_over) = step.map_err(error)?;
        output::step(action.py(), reward, legal, is_over)
    }

    /// Does and records `Tetris.place`.
    fn place(&self, placement: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let wanted = Wanted::of(placement)?;
        let step = self.0.with(|replay| {
            let reward = replay.play(placements::input_for(replay.game(), wanted)?)?;
            Ok((reward, replay.game().is_over()))
        });
        let (reward, is_over) = step.map_err(error)?;
        output::step(placement.py(), reward, true, is_over)
    }

    /// Does and records `Tetris.add_garbage`.
    fn add_garbage(&self, rows: &Bound<PyAny>, hole: &Bound<PyAny>) -> PyResult<()> {
        self.play(placements::garbage(rows, hole)?).map(drop)
    }

    /// Does and records `Game.advance`.
    fn advance(&self, ms: &Bound<PyAny>) -> PyResult<i64> {
        self.play(Input::Advance(unsigned("ms", ms)?))
    }

    /// Does and records `Game.reseed`.
    #[pyo3(signature = (seed, episode = 0))]
    fn reseed(
        &self,
        seed: &Bound<PyAny>,
        #[pyo3(from_py_with = convert::episode)] episode: u64,
    ) -> PyResult<()> {
        let seed = unsigned("seed", seed)?;
        self.play(Input::Reseed { seed, episode }).map(drop)
    }

    /// Does and records `Game.next_level`.
    fn next_level(&self) -> PyResult<()> {
        self.play(Input::NextLevel).map(drop)
    }

    /// The replay as versioned JSON, for `Replay.load`.
    fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        output::text(py, &self.0.with(|replay| replay.save()).map_err(error)?)
    }

    /// A Tetris replay as a fumen, with a page for each lock and one for the end. Ctrl-C stops it.
    fn fumen(&self, py: Python) -> PyResult<String> {
        let replay = self.0.with(|replay| replay.try_clone()).map_err(error)?;
        interruptible(py, || notation::replay_fumen(&replay))
    }

    fn __copy__(&self) -> PyResult<Self> {
        let copy = self.0.with(|replay| replay.try_clone());
        Ok(Self(Shared::new(copy.map_err(error)?)))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.__copy__()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyString>,))> {
        Ok((py.get_type::<Self>().getattr("load")?, (self.save(py)?,)))
    }

    fn __repr__(&self) -> String {
        let (spec, inputs) = self
            .0
            .with(|replay| (replay.spec().to_string(), replay.inputs().len()));
        format!("<gridrules.Replay of {spec}: inputs {inputs}>")
    }
}
