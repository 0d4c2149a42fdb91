//! The native half of `gridrules.vector.VectorEnv`.

use gridrules::batch::{Progress, Settings};
use gridrules::{AnyGame, Rng};
use numpy::{Element, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};

use crate::batch_frame::Frames;
use crate::batch_pool::Pool;
use crate::classes::wrap;
use crate::convert::{error, flag, spec, text, unsigned};
use crate::game::Game;
use crate::{afterstates, batch_actions};

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// Gymnasium's `AutoresetMode`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Autoreset {
    NextStep,
    SameStep,
    Disabled,
}

impl Autoreset {
    fn name(self) -> &'static str {
        match self {
            Self::NextStep => "NextStep",
            Self::SameStep => "SameStep",
            Self::Disabled => "Disabled",
        }
    }

    fn named(name: &str) -> PyResult<Self> {
        let mut modes = [Self::NextStep, Self::SameStep, Self::Disabled].into_iter();
        modes.find(|mode| mode.name() == name).ok_or_else(|| {
            PyValueError::new_err(format!(
                "autoreset_mode must be NextStep, SameStep or Disabled, not {name:?}"
            ))
        })
    }
}

/// The arguments of [`Batch::restore`].
type Pickled = (String, &'static str, bool, bool, bool, (u64, u64, u64));

/// A batch of games that answers in Gymnasium's terms.
#[pyclass(module = "gridrules._native", name = "_Batch")]
pub struct Batch {
    batch: gridrules::Batch,
    autoreset: Autoreset,
    copy: bool,
    one_hot: bool,
    frames: Frames,
    /// Whether there has been a reset.
    #[pyo3(get)]
    started: bool,
    /// The slots that wait for a reset. Not kept in next-step mode, where the core sees to them.
    ended: Vec<bool>,
    actions: Vec<i64>,
    rng: Rng,
    drawn: Vec<u32>,
    random_actions: Pool<i64>,
}

#[pymethods]
impl Batch {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Python keywords")]
    #[pyo3(signature = (
        game, options, *, num_envs, num_threads, step_ms, max_episode_steps, max_idle_steps,
        autoreset_mode, copy, one_hot
    ))]
    fn new(
        game: &str,
        options: &Bound<'_, PyDict>,
        num_envs: &Bound<'_, PyAny>,
        num_threads: &Bound<'_, PyAny>,
        step_ms: &Bound<'_, PyAny>,
        max_episode_steps: Option<&Bound<'_, PyAny>>,
        max_idle_steps: Option<&Bound<'_, PyAny>>,
        autoreset_mode: &Bound<'_, PyAny>,
        copy: &Bound<'_, PyAny>,
        one_hot: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let py = options.py();
        let spec = spec(game, Some(options))?;
        if ["seed", "episode"]
            .iter()
            .any(|name| spec.options.get(name).is_some())
        {
            let message = "an environment has no option seed or episode: call reset(seed=...)";
            return Err(PyValueError::new_err(message));
        }
        let autoreset = Autoreset::named(text("autoreset_mode", autoreset_mode)?)?;
        let (copy, one_hot) = (flag("copy", copy)?, flag("one_hot", one_hot)?);
        let size = unsigned("num_envs", num_envs)?;
        let mut settings = Settings::default();
        settings.threads = unsigned("num_threads", num_threads)?;
        settings.step_ms = unsigned("step_ms", step_ms)?;
        settings.max_episode_steps = max_episode_steps
            .map(|limit| unsigned("max_episode_steps", limit))
            .transpose()?;
        settings.max_idle_steps = max_idle_steps
            .map(|limit| unsigned("max_idle_steps", limit))
            .transpose()?;
        let batch = py
            .detach(|| gridrules::Batch::new(&spec, size, &settings))
            .map_err(error)?;
        Ok(Self::around(py, batch, autoreset, copy, one_hot))
    }

    /// Rebuilds a pickled batch. Pickles name this method and its arguments.
    #[classmethod]
    fn restore(
        class: &Bound<'_, PyType>,
        save: &str,
        autoreset_mode: &str,
        copy: bool,
        one_hot: bool,
        started: bool,
        rng: (u64, u64, u64),
    ) -> PyResult<Self> {
        let py = class.py();
        let autoreset = Autoreset::named(autoreset_mode)?;
        let batch = py.detach(|| gridrules::Batch::load(save)).map_err(error)?;
        let (seed, stream, drawn) = rng;
        Ok(Self {
            started,
            rng: Rng::resume(seed, stream, drawn),
            ..Self::around(py, batch, autoreset, copy, one_hot)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let pickled = (
            py.detach(|| self.batch.save()).map_err(error)?,
            self.autoreset.name(),
            self.copy,
            self.one_hot,
            self.started,
            self.rng.position(),
        );
        Ok((py.get_type::<Self>().getattr("restore")?, pickled))
    }

    /// Each game's name in a spec, with its name in a Gymnasium id.
    #[staticmethod]
    fn titles() -> Vec<(&'static str, &'static str)> {
        AnyGame::names().collect()
    }

    #[getter]
    fn size(&self) -> usize {
        self.batch.size()
    }

    /// The board's shape, its highest value, those of the state, and the number of actions.
    #[getter]
    fn layout(&self) -> ((usize, usize), u8, &'static [u8], usize) {
        let layout = self.batch.layout();
        (
            (layout.rows, layout.cols),
            layout.max_cell,
            layout.state_max,
            layout.num_actions,
        )
    }

    /// Starts the chosen slots again. `seed` is the batch's seed, a list of the slots' own, or none.
    fn reset<'py>(
        &mut self,
        seed: &Bound<'py, PyAny>,
        mut chosen: Vec<bool>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let py = seed.py();
        let starts = self.starts(seed)?;
        if !self.started && chosen.contains(&false) {
            return Err(ResetNeeded::new_err(
                "the first reset must reset every slot",
            ));
        }
        let mut frame = self.frames.lend(py)?;
        let output = frame.output();
        py.detach(|| {
            for (slot, (chosen, start)) in chosen.iter_mut().zip(starts).enumerate() {
                self.ended[slot] &= !*chosen;
                if let (true, Some((seed, episode))) = (*chosen, start) {
                    self.batch.seed_slot(slot, seed, episode)?;
                    *chosen = false;
                    if slot == 0 {
                        self.rng = Rng::new(seed, 0);
                    }
                }
            }
            self.batch.reset(&chosen, output)
        })
        .map_err(error)?;
        self.started = true;
        let output = frame.output();
        py.detach(|| self.batch.observe(output)).map_err(error)?;
        let [observations, .., info] = frame.finish()?;
        Ok((observations, info))
    }

    /// Whether each slot's actions are legal.
    fn action_masks<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.check_started()?;
        let mut masks = self.frames.lend_masks(py)?;
        let entries = masks.entries();
        py.detach(|| self.batch.write_masks(entries))
            .map_err(error)?;
        Ok(masks.finish())
    }

    /// Plays one action in each slot.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        self.check_started()?;
        if self.autoreset == Autoreset::Disabled {
            self.check_none_ended()?;
        }
        batch_actions::read(actions, &mut self.actions)?;
        let mut frame = self.frames.lend(py)?;
        let output = frame.output();
        py.detach(|| self.batch.step(&self.actions, output))
            .map_err(error)?;
        let any_ended = self.autoreset != Autoreset::NextStep && frame.find_ended(&mut self.ended);
        if any_ended && self.autoreset == Autoreset::SameStep {
            frame.keep_final(&self.ended)?;
            let output = frame.output();
            py.detach(|| self.batch.reset(&self.ended, output))
                .map_err(error)?;
        }
        PyTuple::new(py, frame.finish()?)
    }

    /// Draws a legal action for each slot.
    fn random_actions<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.check_started()?;
        if let Some(seed) = seed {
            self.rng = Rng::new(unsigned("seed", seed)?, 0);
        }
        py.detach(|| self.batch.random_actions(&mut self.rng, &mut self.drawn))
            .map_err(error)?;
        let mut actions = self.random_actions.lend(py)?;
        for (action, &drawn) in actions.entries().iter_mut().zip(&self.drawn) {
            *action = drawn.into();
        }
        Ok(actions.finish())
    }

    /// A copy of a slot's game.
    fn game<'py>(&self, slot: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Game>> {
        self.check_started()?;
        let game = self.batch.game(unsigned("slot", slot)?).map_err(error)?;
        wrap(slot.py(), game.into())
    }

    /// Every placement of each slot of `research` Tetris.
    fn afterstates<'py>(&self, py: Python<'py>, boards: bool) -> PyResult<Bound<'py, PyAny>> {
        self.check_started()?;
        afterstates::of_batch(py, &self.batch, boards)
    }

    #[getter]
    fn seeds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.gather(py, |slot| slot.seed)
    }

    #[getter]
    fn episodes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        self.gather(py, |slot| slot.episode)
    }

    #[getter]
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.gather(py, |slot| slot.score)
    }
}

impl Batch {
    fn around(
        py: Python<'_>,
        batch: gridrules::Batch,
        autoreset: Autoreset,
        copy: bool,
        one_hot: bool,
    ) -> Self {
        let size = batch.size();
        Self {
            frames: Frames::new(py, *batch.layout(), size, copy, one_hot),
            ended: batch.progress().map(|slot| slot.ended).collect(),
            batch,
            autoreset,
            copy,
            one_hot,
            started: false,
            actions: Vec::with_capacity(size),
            rng: Rng::new(0, 0),
            drawn: vec![0; size],
            random_actions: Pool::new(py, &[size]),
        }
    }

    /// The seed and episode that each slot starts from, or none where it deals its next game.
    fn starts(&self, seed: &Bound<'_, PyAny>) -> PyResult<Vec<Option<(u64, u64)>>> {
        let size = self.batch.size();
        let optional = |seed: &Bound<'_, PyAny>| {
            (!seed.is_none())
                .then(|| unsigned::<u64>("seed", seed))
                .transpose()
        };
        let Ok(seeds) = seed.cast::<PyList>() else {
            let seed = optional(seed)?;
            let start = |slot| Some((seed?, gridrules::Batch::first_episode(slot)));
            return Ok((0..size).map(start).collect());
        };
        seeds
            .iter()
            .map(|seed| Ok(optional(&seed)?.map(|seed| (seed, 0))))
            .collect()
    }

    fn check_started(&self) -> PyResult<()> {
        if self.started {
            Ok(())
        } else {
            Err(ResetNeeded::new_err("call reset() first"))
        }
    }

    fn check_none_ended(&self) -> PyResult<()> {
        match self.ended.iter().position(|&ended| ended) {
            None => Ok(()),
            Some(slot) => Err(ResetNeeded::new_err(format!(
                "slot {slot} has ended and autoreset is disabled: \
                 call reset(options={{\"reset_mask\": terminated | truncated}})"
            ))),
        }
    }

    fn gather<'py, T: Element>(
        &self,
        py: Python<'py>,
        field: impl Fn(Progress) -> T,
    ) -> PyResult<Bound<'py, PyArray1<T>>> {
        self.check_started()?;
        Ok(PyArray1::from_iter(py, self.batch.progress().map(field)))
    }
}
