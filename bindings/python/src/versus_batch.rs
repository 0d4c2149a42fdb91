//! The native half of `gridrules.vector.VersusVectorEnv`.

use gridrules::batch::Settings;
use gridrules::{Rng, tetris};
use gridrules_bots::Opponent;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::batch::{reset_arguments, unseeded_spec};
use crate::batch_runner::{Autoreset, Runner};
use crate::batch_slots::Slots;
use crate::bot::Bot;
use crate::convert::{flag, optional, text, unsigned};
use crate::detached::interruptible;
use crate::episode_stats::EpisodeStats;
use crate::errors::error;
use crate::turns::Turns;
use crate::versus::Versus;
use crate::{model_records, output, types};

/// The shapes of a slot's boards and states, a cell's highest value, those of both states, and the number of actions.
type MatchLayout = (Vec<usize>, Vec<usize>, u8, &'static [u8], usize);

/// A batch of matches that answers in Gymnasium's terms.
#[pyclass(module = "gridrules._native", name = "_VersusBatch", frozen)]
pub struct VersusBatch {
    runner: Turns<Runner<tetris::VersusBatch>>,
    /// A copy that only pickles read.
    opponent: Option<Py<Bot>>,
}

impl VersusBatch {
    fn of(
        py: Python,
        mut batch: tetris::VersusBatch,
        opponent: Option<&Bound<Bot>>,
        make: impl FnOnce(tetris::VersusBatch) -> PyResult<Runner<tetris::VersusBatch>>,
    ) -> PyResult<Self> {
        let bot = opponent.map(|bot| bot.get().snapshot()).transpose()?;
        if let Some(bot) = &bot {
            batch = Opponent::join(batch, bot).map_err(error)?;
        }
        Ok(Self {
            runner: Turns::new(make(batch)?),
            opponent: bot.map(|bot| Py::new(py, Bot::from(bot))).transpose()?,
        })
    }
}

#[pymethods]
impl VersusBatch {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Python keywords")]
    #[pyo3(signature = (
        options, *, opponent, num_envs, num_threads, max_episode_steps, autoreset_mode, copy,
        episode_stats
    ))]
    fn new(
        options: &Bound<'_, PyDict>,
        opponent: Option<&Bound<'_, Bot>>,
        num_envs: &types::Index,
        num_threads: &types::Index,
        max_episode_steps: Option<&types::Index>,
        autoreset_mode: &types::Str,
        copy: &types::Flag,
        episode_stats: &types::Flag,
    ) -> PyResult<Self> {
        let (py, spec) = (options.py(), unseeded_spec("versus", options)?);
        let autoreset = Autoreset::named(text("autoreset_mode", autoreset_mode)?)?;
        let (copy, has_stats) = (flag("copy", copy)?, flag("episode_stats", episode_stats)?);
        let size = unsigned("num_envs", num_envs)?;
        let mut settings = Settings::default();
        settings.threads = unsigned("num_threads", num_threads)?;
        settings.max_episode_steps = optional("max_episode_steps", max_episode_steps)?;
        let batch = interruptible(py, || {
            tetris::VersusBatch::new(&spec.options, size, &settings)
        })?;
        Self::of(py, batch, opponent, |batch| {
            let mut runner = Runner::new(py, batch, autoreset, copy, false)?;
            runner.stats = has_stats.then(|| EpisodeStats::new(size)).transpose()?;
            Ok(runner)
        })
    }

    /// Rebuilds a pickled batch. Pickles name this method and its arguments.
    #[classmethod]
    #[allow(clippy::too_many_arguments, reason = "pickles fix them")]
    fn restore(
        class: &Bound<'_, PyType>,
        save: &str,
        opponent: Option<&Bound<'_, Bot>>,
        autoreset_mode: &str,
        copy: bool,
        started: bool,
        rng: (u64, u64, u64),
        stats: Option<&types::Stats>,
    ) -> PyResult<Self> {
        let (py, autoreset) = (class.py(), Autoreset::named(autoreset_mode)?);
        let batch = interruptible(py, || tetris::VersusBatch::load(save))?;
        let stats = stats
            .map(|stats| EpisodeStats::restore(batch.size(), stats))
            .transpose()?;
        Self::of(py, batch, opponent, |batch| {
            let mut runner = Runner::new(py, batch, autoreset, copy, false)?;
            (runner.started, runner.rng, runner.stats) =
                (started, Rng::resume(rng.0, rng.1, rng.2), stats);
            Ok(runner)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let pickled = self.runner.take(py, |runner| {
            Ok((
                runner.save(py)?,
                self.opponent.as_ref(),
                runner.autoreset.name(),
                runner.copy,
                runner.started,
                runner.rng.position(),
                runner.pickled_stats(py)?,
            ))
        })?;
        (py.get_type::<Self>().getattr("restore")?, pickled).into_pyobject(py)
    }

    #[getter]
    fn size(&self, py: Python) -> PyResult<usize> {
        self.runner.take(py, |runner| Ok(runner.batch.size()))
    }

    /// Whether there has been a reset.
    #[getter]
    fn started(&self, py: Python) -> PyResult<bool> {
        self.runner.take(py, |runner| Ok(runner.started))
    }

    #[getter]
    fn layout(&self, py: Python) -> PyResult<MatchLayout> {
        let shapes = self.runner.take(py, |runner| Ok(runner.batch.shapes()))?;
        let layout = shapes.layout;
        Ok((
            shapes.board,
            shapes.state,
            layout.max_cell,
            layout.state_max,
            layout.num_actions,
        ))
    }

    /// Starts the chosen slots again, or all. `seed` is the batch's seed, a list of the slots' own, or none.
    fn reset<'py>(
        &self,
        seed: &types::Seeds<'py>,
        chosen: Option<PyReadonlyArray1<bool>>,
    ) -> PyResult<types::Observed<'py>> {
        let py = seed.py();
        let (seeds, chosen) = reset_arguments(seed, chosen, self.size(py)?)?;
        (self.runner).take(py, |runner| runner.reset(py, &seeds, &chosen))
    }

    /// What a reset that changed nothing would return.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<types::Observed<'py>> {
        self.runner.once_started(py, |runner| runner.observe(py))
    }

    /// Whether each seat's actions are legal.
    fn action_masks<'py>(&self, py: Python<'py>) -> PyResult<types::Bools<'py>> {
        (self.runner).once_started(py, |runner| runner.action_masks(py))
    }

    /// Plays a turn in each slot.
    fn step<'py>(&self, actions: &Bound<'py, PyAny>) -> PyResult<types::Stepped<'py>> {
        (self.runner).once_started(actions.py(), |runner| runner.step(actions))
    }

    /// Plays the action of a batch of one seat, and answers as a single environment does.
    fn step_alone<'py>(&self, action: &types::Index<'py>) -> PyResult<types::SteppedAlone<'py>> {
        (self.runner).take(action.py(), |runner| runner.step_alone(action))
    }

    /// For each slot, the info that Stable-Baselines3 has for an episode that goes on.
    fn running_infos<'py>(&self, py: Python<'py>) -> PyResult<types::Infos<'py>> {
        (self.runner).take(py, |runner| runner.infos.running(py, runner.batch.size()))
    }

    /// Draws a legal action for each seat.
    fn random_actions<'py>(
        &self,
        py: Python<'py>,
        seed: Option<&types::Index<'py>>,
    ) -> PyResult<types::Integers<'py>> {
        let seed = optional("seed", seed)?;
        (self.runner).once_started(py, |runner| runner.random_actions(py, seed))
    }

    /// A copy of a slot's match.
    fn versus(&self, slot: &types::Index) -> PyResult<Versus> {
        let (py, slot) = (slot.py(), unsigned("slot", slot)?);
        self.runner.once_started(py, |Runner { batch, .. }| {
            interruptible(py, || batch.versus(slot)).map(Versus::from)
        })
    }

    /// Puts a copy of a match in a slot.
    fn set_versus(&self, slot: &types::Index, versus: &Bound<'_, Versus>) -> PyResult<()> {
        let (py, slot) = (slot.py(), unsigned("slot", slot)?);
        let versus = versus.get().snapshot();
        self.runner.once_started(py, |runner| {
            interruptible(py, || runner.batch.set_versus(slot, &versus))?;
            let has_ended = runner
                .batch
                .progress()
                .nth(slot)
                .is_some_and(|own| own.ended);
            runner.follow_new_episode(slot, has_ended);
            Ok(())
        })
    }

    /// What each seat's legal actions do.
    fn children<'py>(&self, py: Python<'py>, boards: bool) -> PyResult<types::VersusChildren<'py>> {
        let (layout, children) = self.runner.once_started(py, |Runner { batch, .. }| {
            Ok((
                *batch.layout(),
                interruptible(py, || batch.children(boards))?,
            ))
        })?;
        let board = boards.then_some([layout.rows / 2, layout.cols]);
        model_records::versus_children(py, children, board)
    }

    #[getter]
    fn seeds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.runner.gather(py, |slot| slot.seed)
    }

    #[getter]
    fn episodes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.runner.gather(py, |slot| slot.episode)
    }

    #[getter]
    fn turns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.runner.gather(py, |slot| slot.moves.cast_signed())
    }

    /// The rows that each player of each slot has sent.
    #[getter]
    fn sent<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.runner.once_started(py, |Runner { batch, .. }| {
            let sent = |index: usize| {
                let seat = batch.seat(index / 2, index % 2);
                seat.map_or(0, |seat| seat.defences[0].sent.into())
            };
            output::array(py, (0..2 * batch.size()).map(sent))
        })
    }
}
