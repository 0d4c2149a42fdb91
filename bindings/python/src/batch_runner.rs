//! What one call on a vector environment has to itself, and the calls that change it.

use gridrules::batch::{Output, Progress};
use gridrules::{AnyGame, Rng};
use gridrules::{memory, quote};
use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::batch_actions::Actions;
use crate::batch_finals::Finals;
use crate::batch_frame::{Frames, Views};
use crate::batch_infos::Infos;
use crate::batch_pool::Pool;
use crate::batch_slots::{Pace, Slots};
use crate::convert::unsigned;
use crate::detached::{detach_if, interruptible};
use crate::episode_stats::EpisodeStats;
use crate::errors::{bad_argument, error, out_of_memory};
use crate::output;
use crate::pictures::Canvases;
use crate::turns::Turns;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// Gymnasium's `AutoresetMode`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Autoreset {
    NextStep,
    SameStep,
    Disabled,
}

impl Autoreset {
    pub fn name(self) -> &'static str {
        match self {
            Self::NextStep => "NextStep",
            Self::SameStep => "SameStep",
            Self::Disabled => "Disabled",
        }
    }

    pub fn named(name: &str) -> PyResult<Self> {
        let mut modes = [Self::NextStep, Self::SameStep, Self::Disabled].into_iter();
        modes.find(|mode| mode.name() == name).ok_or_else(|| {
            bad_argument(format!(
                "autoreset_mode must be NextStep, SameStep or Disabled, not {}",
                quote::quoted(name)
            ))
        })
    }
}

/// The seeds of a reset. A slot with none deals its next game.
pub enum Seeds {
    Shared(Option<u64>),
    Own(Vec<Option<u64>>),
}

impl Seeds {
    /// The seed and episode that a slot starts from.
    fn start(&self, slot: usize) -> Option<(u64, u64)> {
        match self {
            Self::Shared(seed) => Some(((*seed)?, gridrules::Batch::first_episode(slot))),
            Self::Own(seeds) => Some(((*seeds.get(slot)?)?, 0)),
        }
    }
}

type Object<'py> = Bound<'py, PyAny>;

pub struct Runner<B = gridrules::Batch> {
    pub batch: B,
    pub autoreset: Autoreset,
    pub copy: bool,
    pub one_hot: bool,
    pub frames: Frames,
    /// For a single environment, whose arrays have no axis of slots.
    alone: Views,
    finals: Finals,
    pub infos: Infos,
    pub canvases: Canvases,
    pace: Pace,
    /// Whether each slot has two players' actions and rewards.
    has_pairs: bool,
    /// Whether there has been a reset.
    pub started: bool,
    /// The slots that the last step ended. In next-step mode it is kept only for the statistics.
    ended: Vec<bool>,
    actions: Actions,
    pub stats: Option<EpisodeStats>,
    pub rng: Rng,
    drawn: Vec<u32>,
    random_actions: Pool<i64>,
}

impl<B: Slots> Turns<Runner<B>> {
    pub fn once_started<R>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Runner<B>) -> PyResult<R>,
    ) -> PyResult<R> {
        self.take(py, |runner| {
            if !runner.started {
                return Err(ResetNeeded::new_err("call reset() first"));
            }
            work(runner)
        })
    }

    pub fn gather<'py, T: Element>(
        &self,
        py: Python<'py>,
        field: impl Fn(Progress) -> T,
    ) -> PyResult<Bound<'py, PyArray1<T>>> {
        self.once_started(py, |runner| {
            output::array(py, runner.batch.progress().map(field))
        })
    }
}

impl Pace {
    #[inline]
    fn run(self, py: Python, work: impl FnOnce() -> gridrules::Result<()> + Send) -> PyResult<()> {
        match self {
            Self::Thinking => interruptible(py, work),
            _ => detach_if(py, self == Self::Long, work).map_err(error),
        }
    }
}

impl<B: Slots> Runner<B> {
    pub fn new(
        py: Python<'_>,
        batch: B,
        autoreset: Autoreset,
        copy: bool,
        one_hot: bool,
    ) -> PyResult<Self> {
        let (size, shapes) = (batch.progress().len(), &batch.shapes());
        let seats = [&[size], shapes.players].concat();
        let ended = memory::collect(batch.progress().map(|slot| slot.ended));
        Ok(Self {
            frames: Frames::new(py, shapes, size, copy, one_hot),
            alone: Views::new(py, shapes, &[], copy, one_hot),
            finals: Finals::new(py, shapes, size, one_hot),
            infos: Infos::default(),
            canvases: Canvases::default(),
            pace: batch.pace(),
            has_pairs: !shapes.players.is_empty(),
            ended: ended.map_err(out_of_memory)?,
            batch,
            autoreset,
            copy,
            one_hot,
            started: false,
            actions: Actions::default(),
            stats: None,
            rng: Rng::new(0, 0),
            drawn: memory::filled(0, seats.iter().product()).map_err(out_of_memory)?,
            random_actions: Pool::new(py, &seats),
        })
    }

    pub fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: &Seeds,
        chosen: &[bool],
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let (is_long, start) = (self.pace != Pace::Short, &|slot| seeds.start(slot));
        self.reset_by(py, seeds, chosen, |batch, output| {
            detach_if(py, is_long, || batch.restart(chosen, start, output))
        })
    }

    fn reset_by<'py>(
        &mut self,
        py: Python<'py>,
        seeds: &Seeds,
        chosen: &[bool],
        deal: impl FnOnce(&mut B, Output<'_>) -> gridrules::Result<()>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        if !self.started && chosen.contains(&false) {
            return Err(ResetNeeded::new_err(
                "the first reset must reset every slot",
            ));
        }
        let slots = || (0..chosen.len()).filter(|&slot| chosen[slot]);
        let mut frame = self.frames.lend(py)?;
        deal(&mut self.batch, frame.output()).map_err(error)?;
        if let ([true, ..], Some((seed, _))) = (chosen, seeds.start(0)) {
            self.rng = Rng::new(seed, 0);
        }
        self.started = true;
        for (ended, &chosen) in self.ended.iter_mut().zip(chosen) {
            *ended &= !chosen;
        }
        if let Some(stats) = &mut self.stats {
            stats.restart(slots());
        }
        let [observations, .., info] = frame.finish()?;
        Ok((observations, info))
    }

    pub fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
        let mut frame = self.frames.lend(py)?;
        let output = frame.output();
        py.detach(|| self.batch.observe(output)).map_err(error)?;
        let [observations, .., info] = frame.finish()?;
        Ok((observations, info))
    }

    pub fn action_masks<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut masks = self.frames.views.masks.lend(py)?;
        let entries = masks.entries();
        py.detach(|| self.batch.write_masks(entries))
            .map_err(error)?;
        Ok(masks.finish())
    }

    pub fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        let batch = &self.batch;
        output::text(py, &interruptible(py, || batch.save())?)
    }

    pub fn pickled_stats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        let list = |stats: &EpisodeStats| {
            output::list(py, stats.pickled().map(|own| own.into_bound_py_any(py)))
        };
        self.stats.as_ref().map(list).transpose()
    }

    /// Takes note of an episode that has been put in a slot.
    pub fn follow_new_episode(&mut self, slot: usize, has_ended: bool) {
        self.ended[slot] = has_ended;
        if let Some(stats) = &mut self.stats {
            stats.restart([slot].into_iter());
            stats.set_ended(slot, has_ended);
        }
    }

    pub fn step<'py>(&mut self, actions: &Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        if self.autoreset == Autoreset::Disabled {
            self.check_none_ended()?;
        }
        match self.has_pairs {
            true => self.actions.read_pairs(actions, self.ended.len())?,
            false => self.actions.read(actions)?,
        }
        let mut frame = self.frames.lend(py)?;
        let deals_at_once = self.autoreset == Autoreset::SameStep;
        let mut kept = deals_at_once.then(|| self.finals.lend(py)).transpose()?;
        let (output, finals) = (frame.output(), kept.as_mut().map(|kept| kept.finals()));
        let play = || self.actions.play(&mut self.batch, output, finals);
        self.pace.run(py, play)?;
        let is_watched = self.autoreset != Autoreset::NextStep || self.stats.is_some();
        let any_ended = is_watched && frame.find_ended(&mut self.ended);
        if let Some(stats) = &mut self.stats {
            stats.count(frame.rewards.entries(), &self.ended);
            if any_ended {
                let reported = stats.report(&frame.view.info, self.has_pairs);
                if deals_at_once {
                    stats.restart((0..self.ended.len()).filter(|&slot| self.ended[slot]));
                }
                reported?;
            }
        }
        if let (true, Some(kept)) = (any_ended, kept) {
            self.finals.report(kept, &self.ended, &frame.view.info)?;
        }
        PyTuple::new(py, frame.finish()?)
    }

    /// The step of a single environment, which is a batch of one slot with no autoreset.
    pub fn step_alone<'py>(&mut self, action: &Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        if !self.started || self.ended[0] {
            return Err(ResetNeeded::new_err(
                "no episode is in play: call reset() first",
            ));
        }
        let (py, action) = (action.py(), unsigned::<i64>("action", action)?);
        let mut view = self.alone.lend(py)?;
        let (mut reward, [mut terminated, mut truncated]) = ([0.0], [[false]; 2]);
        let output = view.output(&mut reward, [&mut terminated, &mut truncated]);
        (self.pace).run(py, || self.batch.step(&[action], output, None))?;
        self.ended[0] = terminated[0] | truncated[0];
        if let Some(stats) = &mut self.stats {
            stats.count(&reward, &self.ended);
            if self.ended[0] {
                stats.report_alone(&view.info)?;
            }
        }
        let (observation, info) = view.finish()?;
        (observation, reward[0], terminated[0], truncated[0], info).into_pyobject(py)
    }

    pub fn random_actions<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut actions = self.random_actions.lend(py)?;
        if let Some(seed) = seed {
            self.rng = Rng::new(seed, 0);
        }
        let draw = || self.batch.random_actions(&mut self.rng, &mut self.drawn);
        detach_if(py, self.pace != Pace::Short, draw).map_err(error)?;
        for (action, &drawn) in actions.entries().iter_mut().zip(&self.drawn) {
            *action = drawn.into();
        }
        Ok(actions.finish())
    }

    fn check_none_ended(&self) -> PyResult<()> {
        // With no early exit, the usual pass is vectorised.
        let any = self.ended.iter().fold(false, |any, &ended| any | ended);
        match any
            .then(|| self.ended.iter().position(|&ended| ended))
            .flatten()
        {
            None => Ok(()),
            Some(slot) => Err(ResetNeeded::new_err(format!(
                "slot {slot} has ended and autoreset is disabled: \
                 call reset(options={{\"reset_mask\": terminated | truncated}})"
            ))),
        }
    }
}

impl Runner {
    /// A reset with a board for each chosen slot.
    pub fn reset_on<'py>(
        &mut self,
        py: Python<'py>,
        seeds: &Seeds,
        chosen: &[bool],
        boards: &[u8],
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let mut listed = memory::with_capacity(chosen.len()).map_err(out_of_memory)?;
        listed.extend((0..chosen.len()).filter(|&slot| chosen[slot]));
        self.reset_by(py, seeds, chosen, |batch, output| {
            py.detach(|| {
                batch.start_seeded_on(&listed, boards, &|slot| seeds.start(slot))?;
                batch.observe(output)
            })
        })
    }

    pub fn set_game(&mut self, slot: usize, game: &AnyGame) -> PyResult<()> {
        self.batch.set_game(slot, game).map_err(error)?;
        self.follow_new_episode(slot, false);
        Ok(())
    }

    pub fn copy_slots(
        &mut self,
        py: Python,
        sources: &[usize],
        targets: &[usize],
        seeds: Option<&[u64]>,
    ) -> PyResult<()> {
        py.detach(|| self.batch.copy_slots(sources, targets, seeds))
            .map_err(error)?;
        if self.autoreset == Autoreset::Disabled {
            for (ended, slot) in self.ended.iter_mut().zip(self.batch.progress()) {
                *ended = slot.ended;
            }
        }
        self.stats
            .as_mut()
            .map_or(Ok(()), |stats| stats.copy(sources, targets))
    }
}
