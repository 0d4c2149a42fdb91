//! What one call on a vector environment has to itself, and the calls that change it.

use gridrules::{AnyGame, Rng};
use gridrules::{memory, quote};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::batch_actions::Actions;
use crate::batch_finals::Finals;
use crate::batch_frame::{Frames, Views};
use crate::batch_infos::Infos;
use crate::batch_pool::Pool;
use crate::convert::unsigned;
use crate::detached::detach_if;
use crate::episode_stats::EpisodeStats;
use crate::errors::{bad_argument, error, out_of_memory};
use crate::pictures::Canvases;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// A step of fewer cells takes a microsecond or two, which is not worth letting go of the GIL for.
const LEAST_CELLS_TO_DETACH: usize = 4096;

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

pub struct Runner {
    pub batch: gridrules::Batch,
    pub autoreset: Autoreset,
    pub copy: bool,
    pub one_hot: bool,
    pub frames: Frames,
    /// For a single environment, whose arrays have no axis of slots.
    alone: Views,
    finals: Finals,
    pub infos: Infos,
    pub canvases: Canvases,
    /// Whether a step is worth letting go of the GIL for.
    is_long: bool,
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

impl Runner {
    pub fn new(
        py: Python<'_>,
        batch: gridrules::Batch,
        autoreset: Autoreset,
        copy: bool,
        one_hot: bool,
    ) -> PyResult<Self> {
        let (size, layout) = (batch.size(), batch.layout());
        let ended = memory::collect(batch.progress().map(|slot| slot.ended));
        Ok(Self {
            frames: Frames::new(py, layout, size, copy, one_hot),
            alone: Views::new(py, layout, &[], copy, one_hot),
            finals: Finals::new(py, layout, size, one_hot),
            infos: Infos::default(),
            canvases: Canvases::default(),
            is_long: size * layout.rows * layout.cols >= LEAST_CELLS_TO_DETACH,
            ended: ended.map_err(out_of_memory)?,
            batch,
            autoreset,
            copy,
            one_hot,
            started: false,
            actions: Actions::default(),
            stats: None,
            rng: Rng::new(0, 0),
            drawn: memory::filled(0, size).map_err(out_of_memory)?,
            random_actions: Pool::new(py, &[size]),
        })
    }

    pub fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: &Seeds,
        chosen: &[bool],
        boards: Option<&[u8]>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        if !self.started && chosen.contains(&false) {
            return Err(ResetNeeded::new_err(
                "the first reset must reset every slot",
            ));
        }
        let slots = || (0..chosen.len()).filter(|&slot| chosen[slot]);
        let (mut frame, start) = (self.frames.lend(py)?, &|slot| seeds.start(slot));
        let (batch, output) = (&mut self.batch, frame.output());
        let dealt = if let Some(boards) = boards {
            let mut listed = memory::with_capacity(chosen.len()).map_err(out_of_memory)?;
            listed.extend(slots());
            py.detach(|| {
                batch.start_seeded_on(&listed, boards, start)?;
                batch.observe(output)
            })
        } else {
            detach_if(py, self.is_long, || batch.restart(chosen, start, output))
        };
        dealt.map_err(error)?;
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

    pub fn set_game(&mut self, slot: usize, game: &AnyGame) -> PyResult<()> {
        self.batch.set_game(slot, game).map_err(error)?;
        self.ended[slot] = false;
        if let Some(stats) = &mut self.stats {
            stats.restart([slot].into_iter());
        }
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

    pub fn step<'py>(&mut self, actions: &Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        if self.autoreset == Autoreset::Disabled {
            self.check_none_ended()?;
        }
        self.actions.read(actions)?;
        let mut frame = self.frames.lend(py)?;
        let deals_at_once = self.autoreset == Autoreset::SameStep;
        let mut kept = deals_at_once.then(|| self.finals.lend(py)).transpose()?;
        let (output, finals) = (frame.output(), kept.as_mut().map(|kept| kept.finals()));
        let play = || self.actions.play(&mut self.batch, output, finals);
        detach_if(py, self.is_long, play).map_err(error)?;
        let is_watched = self.autoreset != Autoreset::NextStep || self.stats.is_some();
        let any_ended = is_watched && frame.find_ended(&mut self.ended);
        if let Some(stats) = &mut self.stats {
            stats.count(frame.rewards.entries(), &self.ended);
            if any_ended {
                let reported = stats.report(&frame.view.info);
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
        self.batch.step(&[action], output).map_err(error)?;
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
        detach_if(py, self.is_long, draw).map_err(error)?;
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
