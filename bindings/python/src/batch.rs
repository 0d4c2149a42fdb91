//! The native half of `gridrules.vector.VectorEnv`.

use gridrules::batch::Settings;
use gridrules::model::{Positions, Shape};
use gridrules::{AnyGame, ErrorKind, Model, Rng, Spec, memory};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyType};

use crate::batch_runner::{Autoreset, Runner, Seeds};
use crate::classes::wrap;
use crate::convert::{flag, optional, text, unsigned};
use crate::detached::interruptible;
use crate::episode_stats::EpisodeStats;
use crate::errors::{bad_argument, error, out_of_memory};
use crate::game::Game;
use crate::integers::{Integer, Integers};
use crate::turns::Turns;
use crate::{model_records, options, output, types};

/// The board's shape, its highest value, those of the state, and the number of actions.
type Layout = ((usize, usize), u8, &'static [u8], usize);

/// The arguments of [`Batch::restore`].
type Pickled<'py> = (
    Bound<'py, PyString>,
    &'static str,
    bool,
    bool,
    bool,
    (u64, u64, u64),
    Option<Bound<'py, PyList>>,
);

/// A batch of games that answers in Gymnasium's terms.
#[pyclass(module = "gridrules._native", name = "_Batch", frozen)]
pub struct Batch(Turns<Runner>);

#[pymethods]
impl Batch {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Python keywords")]
    #[pyo3(signature = (
        game, options, *, num_envs, num_threads, step_ms, max_episode_steps, max_idle_steps,
        autoreset_mode, copy, one_hot, max_cell, episode_stats
    ))]
    fn new(
        game: &str,
        options: &Bound<'_, PyDict>,
        num_envs: &types::Index,
        num_threads: &types::Index,
        step_ms: &types::Index,
        max_episode_steps: Option<&types::Index>,
        max_idle_steps: Option<&types::Index>,
        autoreset_mode: &types::Str,
        copy: &types::Flag,
        one_hot: &types::Flag,
        max_cell: Option<&types::Index>,
        episode_stats: &types::Flag,
    ) -> PyResult<Self> {
        let py = options.py();
        let spec = unseeded_spec(game, options)?;
        let autoreset = Autoreset::named(text("autoreset_mode", autoreset_mode)?)?;
        let (copy, one_hot) = (flag("copy", copy)?, flag("one_hot", one_hot)?);
        let size = unsigned("num_envs", num_envs)?;
        let mut settings = Settings::default();
        settings.threads = unsigned("num_threads", num_threads)?;
        settings.step_ms = unsigned("step_ms", step_ms)?;
        settings.max_episode_steps = optional("max_episode_steps", max_episode_steps)?;
        settings.max_idle_steps = optional("max_idle_steps", max_idle_steps)?;
        settings.max_cell = optional("max_cell", max_cell)?;
        let has_stats = flag("episode_stats", episode_stats)?;
        let batch = interruptible(py, || gridrules::Batch::new(&spec, size, &settings))?;
        let mut runner = Runner::new(py, batch, autoreset, copy, one_hot)?;
        runner.stats = has_stats.then(|| EpisodeStats::new(size)).transpose()?;
        Ok(Self(Turns::new(runner)))
    }

    /// Rebuilds a pickled batch. Pickles name this method and its arguments.
    #[classmethod]
    #[allow(clippy::too_many_arguments, reason = "pickles fix them")]
    #[pyo3(signature = (save, autoreset_mode, copy, one_hot, started, rng, stats = None))]
    fn restore(
        class: &Bound<'_, PyType>,
        save: &str,
        autoreset_mode: &str,
        copy: bool,
        one_hot: bool,
        started: bool,
        rng: (u64, u64, u64),
        stats: Option<&types::Stats>,
    ) -> PyResult<Self> {
        let py = class.py();
        let autoreset = Autoreset::named(autoreset_mode)?;
        let batch = interruptible(py, || gridrules::Batch::load(save))?;
        let (seed, stream, drawn) = rng;
        let stats = stats
            .map(|stats| EpisodeStats::restore(batch.size(), stats))
            .transpose()?;
        let mut runner = Runner::new(py, batch, autoreset, copy, one_hot)?;
        (runner.started, runner.rng, runner.stats) =
            (started, Rng::resume(seed, stream, drawn), stats);
        Ok(Self(Turns::new(runner)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled<'py>)> {
        let pickled = self.0.take(py, |runner| {
            Ok((
                runner.save(py)?,
                runner.autoreset.name(),
                runner.copy,
                runner.one_hot,
                runner.started,
                runner.rng.position(),
                runner.pickled_stats(py)?,
            ))
        })?;
        Ok((py.get_type::<Self>().getattr("restore")?, pickled))
    }

    /// Each game's name in a spec, with its name in a Gymnasium id.
    #[staticmethod]
    fn titles() -> Vec<(&'static str, &'static str)> {
        AnyGame::names().collect()
    }

    #[getter]
    fn size(&self, py: Python) -> PyResult<usize> {
        self.0.take(py, |runner| Ok(runner.batch.size()))
    }

    /// Whether there has been a reset.
    #[getter]
    fn started(&self, py: Python) -> PyResult<bool> {
        self.0.take(py, |runner| Ok(runner.started))
    }

    #[getter]
    fn layout(&self, py: Python) -> PyResult<Layout> {
        let layout = self.0.take(py, |runner| Ok(*runner.batch.layout()))?;
        Ok((
            (layout.rows, layout.cols),
            layout.max_cell,
            layout.state_max,
            layout.num_actions,
        ))
    }

    /// Starts the chosen slots again, or all, each on one of `boards` if those are given. `seed` is the
    /// batch's seed, a list of the slots' own, or none.
    fn reset<'py>(
        &self,
        seed: &types::Seeds<'py>,
        chosen: Option<PyReadonlyArray1<bool>>,
        boards: Option<&types::ArrayLike<'py>>,
    ) -> PyResult<types::Observed<'py>> {
        let py = seed.py();
        let (size, (shape, ..)) = (self.size(py)?, self.layout(py)?);
        let (seeds, chosen) = reset_arguments(seed, chosen, size)?;
        let count = || chosen.iter().filter(|&&chosen| chosen).count();
        let boards = boards
            .map(|boards| copied("boards", boards, &[count(), shape.0, shape.1]))
            .transpose()?;
        self.0.take(py, |runner| match &boards {
            Some(boards) => runner.reset_on(py, &seeds, &chosen, boards),
            None => runner.reset(py, &seeds, &chosen),
        })
    }

    /// What a reset that changed nothing would return.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<types::Observed<'py>> {
        self.0.once_started(py, |runner| runner.observe(py))
    }

    /// Starts an episode in a slot from a copy of a game.
    fn set_game(&self, slot: &types::Index, game: &types::Game) -> PyResult<()> {
        let (py, slot) = (slot.py(), unsigned("slot", slot)?);
        let game = Game::of(game)?.snapshot();
        self.0
            .once_started(py, |runner| runner.set_game(slot, &game))
    }

    /// Copies each source's episode over its target's.
    fn copy_slots(
        &self,
        sources: &types::ArrayLike,
        targets: &types::ArrayLike,
        seeds: Option<&types::ArrayLike>,
    ) -> PyResult<()> {
        let (py, count) = (sources.py(), Integers::new("sources", sources)?.count(&[])?);
        let size = self.size(py)?;
        if count > size {
            let message = format!("the batch has {size} slots, but there are {count} sources");
            return Err(bad_argument(message));
        }
        let sources = copied("sources", sources, &[count])?;
        let targets = copied("targets", targets, &[count])?;
        let seeds = seeds
            .map(|seeds| copied("seeds", seeds, &[count]))
            .transpose()?;
        self.0.once_started(py, |runner| {
            runner.copy_slots(py, &sources, &targets, seeds.as_deref())
        })
    }

    /// Whether each slot's actions are legal.
    fn action_masks<'py>(&self, py: Python<'py>) -> PyResult<types::Bools<'py>> {
        self.0.once_started(py, |runner| runner.action_masks(py))
    }

    /// Each slot's cells as pixels.
    fn draw<'py>(
        &self,
        cell_size: &types::Index<'py>,
        out: Option<&types::Pixels<'py>>,
    ) -> PyResult<types::Pixels<'py>> {
        let (py, cell_size) = (cell_size.py(), unsigned("cell_size", cell_size)?);
        self.0.once_started(py, |runner| {
            runner.canvases.draw(py, &mut runner.batch, cell_size, out)
        })
    }

    /// Plays one action in each slot.
    fn step<'py>(&self, actions: &Bound<'py, PyAny>) -> PyResult<types::Stepped<'py>> {
        self.0
            .once_started(actions.py(), |runner| runner.step(actions))
    }

    /// Plays the action of a batch of one slot, and answers as a single environment does.
    fn step_alone<'py>(&self, action: &types::Index<'py>) -> PyResult<types::SteppedAlone<'py>> {
        self.0.take(action.py(), |runner| runner.step_alone(action))
    }

    /// For each slot, the info that Stable-Baselines3 has for an episode that goes on.
    fn running_infos<'py>(&self, py: Python<'py>) -> PyResult<types::Infos<'py>> {
        self.0
            .take(py, |runner| runner.infos.running(py, runner.batch.size()))
    }

    /// Draws a legal action for each slot.
    fn random_actions<'py>(
        &self,
        py: Python<'py>,
        seed: Option<&types::Index<'py>>,
    ) -> PyResult<types::Integers<'py>> {
        let seed = optional("seed", seed)?;
        self.0
            .once_started(py, |runner| runner.random_actions(py, seed))
    }

    /// A copy of a slot's game.
    fn game<'py>(&self, slot: &types::Index<'py>) -> PyResult<Bound<'py, Game>> {
        let (py, slot) = (slot.py(), unsigned("slot", slot)?);
        let game = self
            .0
            .once_started(py, |runner| runner.batch.game(slot).map_err(error))?;
        wrap(py, game.into())
    }

    /// A copy of each slot's game, all from the same moment.
    fn games<'py>(&self, py: Python<'py>) -> PyResult<types::Games<'py>> {
        self.0.once_started(py, |Runner { batch, .. }| {
            let game = |slot| {
                memory::check_room(size_of::<AnyGame>(), ErrorKind::Batch, "the games")
                    .map_err(out_of_memory)?;
                Ok(wrap(py, batch.game(slot).map_err(error)?.into())?.into_any())
            };
            output::list(py, (0..batch.size()).map(game))
        })
    }

    /// What every action of each slot leads to.
    fn afterstates<'py>(
        &self,
        py: Python<'py>,
        boards: bool,
    ) -> PyResult<types::BatchAfterstates<'py>> {
        let (shape, after) = self.described(py, |batch| batch.rated_afterstates(boards))?;
        model_records::afterstates(py, &shape, after, boards)
    }

    /// What each slot's legal actions lead to.
    fn children<'py>(&self, py: Python<'py>, boards: bool) -> PyResult<types::Children<'py>> {
        let (shape, children) = self.described(py, |batch| batch.children(boards))?;
        model_records::children(py, &shape, children, boards)
    }

    /// Whether a board with too few rows stands on the floor.
    #[getter]
    fn pads_boards(&self, py: Python) -> PyResult<bool> {
        self.0.take(py, |Runner { batch, .. }| {
            let (mut spec, cols) = (batch.spec(), batch.layout().cols);
            let one_row = gridrules::Board::new(1, cols, &vec![0; cols]).map_err(error)?;
            spec.options = spec.options.board(one_row);
            Ok(AnyGame::new(&spec).is_ok())
        })
    }

    /// Each slot's board and state.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<types::Positions<'py>> {
        let (shape, positions) = self.described(py, |batch| batch.positions())?;
        model_records::positions(py, &shape, positions)
    }

    #[getter]
    fn seeds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.0.gather(py, |slot| slot.seed)
    }

    #[getter]
    fn episodes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.0.gather(py, |slot| slot.episode)
    }

    #[getter]
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.0.gather(py, |slot| slot.score)
    }
}

/// Each slot's position, with the model that reads them.
pub struct Snapshot {
    pub model: Model,
    pub positions: Positions,
    /// A position does not know when time has run out.
    pub is_over: Vec<bool>,
}

impl Batch {
    pub fn snapshot(&self, py: Python) -> PyResult<Snapshot> {
        self.0.once_started(py, |Runner { batch, .. }| {
            let mut is_over = memory::filled(false, batch.size()).map_err(out_of_memory)?;
            let positions = py.detach(|| {
                batch.finished_slots().for_each(|slot| is_over[slot] = true);
                batch.positions()
            });
            Ok(Snapshot {
                model: batch.model(),
                positions: positions.map_err(error)?,
                is_over,
            })
        })
    }

    /// What a record needs. That is made by Python code, and so once the turn is over.
    fn described<T: Send>(
        &self,
        py: Python,
        describe: impl FnOnce(&gridrules::Batch) -> gridrules::Result<T> + Send,
    ) -> PyResult<(Shape, T)> {
        self.0.once_started(py, |Runner { batch, .. }| {
            let described = py.detach(|| describe(batch)).map_err(error)?;
            Ok((*batch.model().shape(), described))
        })
    }
}

/// The spec of an environment, whose seeds go to its resets.
pub fn unseeded_spec(game: &str, options: &Bound<'_, PyDict>) -> PyResult<Spec> {
    let spec = options::spec(game, Some(options))?;
    if ["seed", "episode"]
        .iter()
        .any(|name| spec.options.get(name).is_some())
    {
        let message = "an environment has no option seed or episode: call reset(seed=...)";
        return Err(bad_argument(message));
    }
    Ok(spec)
}

/// A reset's seeds, and a flag for each slot.
pub fn reset_arguments(
    seed: &Bound<'_, PyAny>,
    chosen: Option<PyReadonlyArray1<bool>>,
    size: usize,
) -> PyResult<(Seeds, Vec<bool>)> {
    let chosen = match chosen {
        Some(chosen) => memory::collect(chosen.as_array().into_iter().copied()),
        None => memory::filled(true, size),
    };
    Ok((seeds(seed)?, chosen.map_err(out_of_memory)?))
}

/// An argument of this shape, which no other thread can then change.
fn copied<T: Integer>(
    name: &'static str,
    value: &Bound<PyAny>,
    shape: &[usize],
) -> PyResult<Vec<T>> {
    let integers = Integers::of_shape(name, value, shape)?;
    memory::collect(integers.as_slice()?.iter().copied()).map_err(out_of_memory)
}

fn seeds(seed: &Bound<'_, PyAny>) -> PyResult<Seeds> {
    let read = |seed: &Bound<PyAny>| optional("seed", (!seed.is_none()).then_some(seed));
    let Ok(list) = seed.cast::<PyList>() else {
        return read(seed).map(Seeds::Shared);
    };
    let mut seeds = memory::with_capacity(list.len()).map_err(out_of_memory)?;
    for seed in list {
        seeds.push(read(&seed)?);
    }
    Ok(Seeds::Own(seeds))
}
