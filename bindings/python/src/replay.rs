//! The class `Replay`.

use gridrules::tetris::TetrisInput;
use gridrules::{Allow, AnyGame, Game as _, Input, notation};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::classes::wrap;
use crate::convert::{self, unsigned};
use crate::detached::interruptible;
use crate::errors::error;
use crate::game::Game;
use crate::shared::Shared;
use crate::{options, output, placements, types};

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

impl From<gridrules::Replay> for Replay {
    fn from(replay: gridrules::Replay) -> Self {
        Self(Shared::new(replay))
    }
}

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
        Ok(replay.into())
    }

    /// A copy, which no other thread can change.
    pub fn snapshot(&self) -> PyResult<gridrules::Replay> {
        self.0.with(|replay| replay.try_clone()).map_err(error)
    }

    fn play(&self, input: Input) -> PyResult<i64> {
        self.0.with(|replay| replay.play(input)).map_err(error)
    }
}

#[pymethods]
impl Replay {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &types::Str, options: Option<&types::Options>) -> PyResult<Self> {
        let spec = options::spec(convert::text("a game's name", name)?, options)?;
        let replay = gridrules::Replay::new(&spec).map_err(error)?;
        Ok(replay.into())
    }

    /// Reads what `save` wrote and plays it through, to the score that it states. Ctrl-C stops it.
    ///
    /// An action that is not legal does nothing, or with `strict` is a ValueError with its index.
    #[staticmethod]
    #[pyo3(signature = (text, *, strict = false))]
    fn load(text: &types::Str, strict: bool) -> PyResult<Self> {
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
        text: &types::Str,
        spec: &types::Str,
        allow_place: bool,
        strict: bool,
        options: Option<&types::Options>,
    ) -> PyResult<Self> {
        let (py, text) = (text.py(), convert::text("a replay", text)?);
        let deal = options::spec(convert::text("spec", spec)?, options)?;
        let allow = if allow_place {
            Allow::WholeMoves
        } else {
            Allow::Steps
        };
        Self::read(py, strict, || gridrules::Replay::verify(text, &deal, allow))
    }

    /// Plays it again, and counts what bears on its score, as an `Audit`. Ctrl-C stops it.
    fn audit<'py>(&self, py: Python<'py>) -> PyResult<types::Audit<'py>> {
        let replay = self.snapshot()?;
        let own = interruptible(py, || replay.audit())?;
        py.import(output::RECORDS)?.getattr("Audit")?.call1((
            own.has_board,
            own.reseeds,
            own.outside_changes,
            own.whole_moves,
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
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<types::Inputs<'py>> {
        let call =
            |name, arguments: &[u64]| Ok(output::tuple(py, Some(name), arguments)?.into_any());
        // Inputs are only ever added, so these stay as they are whatever other threads do.
        let count = self.0.with(|replay| replay.inputs().len());
        let inputs = (0..count).map(|index| match self.0.with(|replay| replay.inputs()[index]) {
            Input::Step(action) => call(intern!(py, "step"), &[action as u64]),
            Input::Advance(ms) => call(intern!(py, "advance"), &[ms]),
            Input::Reseed { seed, episode } => call(intern!(py, "reseed"), &[seed, episode]),
            Input::NextLevel => call(intern!(py, "next_level"), &[]),
            other => match TetrisInput::of(other) {
                Some(TetrisInput::Garbage { rows, hole }) => {
                    call(intern!(py, "add_garbage"), &[rows as u64, hole as u64])
                }
                Some(TetrisInput::Rise { rows, hole }) => {
                    call(intern!(py, "rise"), &[rows as u64, hole as u64])
                }
                Some(placement) => {
                    let name = intern!(py, "place").clone().into_any();
                    output::tuple_of(py, [Ok(name), placements::to_tuple(py, placement)])
                }
                None => Err(output::no_python_form(other)),
            },
        });
        output::list(py, inputs)
    }

    /// A new replay of the first `count` inputs. Ctrl-C stops it.
    ///
    /// >>> replay = gridrules.Replay("tetris")
    /// >>> _ = replay.step(0), replay.step(1)
    /// >>> replay.up_to(1).inputs
    /// [('step', 0)]
    fn up_to(&self, count: &types::Index) -> PyResult<Self> {
        let (py, count) = (count.py(), unsigned("count", count)?);
        let replay = self.snapshot()?;
        Ok(interruptible(py, || replay.up_to(count))?.into())
    }

    /// Does and records `Game.step`.
    fn step(&self, action: &types::Index) -> PyResult<types::Step> {
        let (py, action) = (action.py(), unsigned("action", action)?);
        let step = self.0.with(|replay| replay.step(action)).map_err(error)?;
        output::step(py, step.reward, step.legal, step.is_over)
    }

    /// Does and records `Tetris.place`.
    fn place(&self, placement: &types::Placed) -> PyResult<types::Step> {
        let input = placements::read(placement)?.into();
        let step = self
            .0
            .with(|replay| Ok((replay.play(input)?, replay.game().is_over())));
        let (reward, is_over) = step.map_err(error)?;
        output::step(placement.py(), reward, true, is_over)
    }

    /// Does and records `Tetris.add_garbage`.
    fn add_garbage(&self, rows: &types::Index, hole: &types::Index) -> PyResult<()> {
        self.play(placements::garbage(rows, hole)?).map(drop)
    }

    /// Does and records `Tetris.rise`.
    fn rise(&self, rows: &types::Index, hole: &types::Index) -> PyResult<()> {
        self.play(placements::rise(rows, hole)?).map(drop)
    }

    /// Does and records `Game.advance`.
    fn advance(&self, ms: &types::Index) -> PyResult<i64> {
        self.play(Input::Advance(unsigned("ms", ms)?))
    }

    /// Does and records `Game.reseed`.
    #[pyo3(signature = (seed, episode = 0))]
    fn reseed(
        &self,
        seed: &types::Index,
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
        let replay = self.snapshot()?;
        interruptible(py, || notation::replay_fumen(&replay))
    }

    fn __copy__(&self) -> PyResult<Self> {
        self.snapshot().map(Self::from)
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
