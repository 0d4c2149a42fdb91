//! What one call on a vector environment has to itself, and the calls that change it.

use gridrules::{AnyGame, Rng};
use gridrules::{memory, quote};
use pyo3::prelude::*;

use crate::batch_actions;
use crate::batch_frame::{Ended, Frames};
use crate::batch_pool::Pool;
use crate::detached::detach_if;
use crate::episode_stats::EpisodeStats;
use crate::errors::{bad_argument, error, out_of_memory};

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

/// The seed and episode that a slot starts from, or none where it deals its next game.
pub type Start = Option<(u64, u64)>;

type Object<'py> = Bound<'py, PyAny>;

pub struct Runner {
    pub batch: gridrules::Batch,
    pub autoreset: Autoreset,
    pub copy: bool,
    pub one_hot: bool,
    pub frames: Frames,
    /// In same-step mode, where the games that end are kept. Python gets only copies from them.
    finals: Frames,
    /// Whether there has been a reset.
    pub started: bool,
    /// The slots that the last step ended. In next-step mode it is kept only for the statistics.
    ended: Vec<bool>,
    actions: Vec<i64>,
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
        let size = batch.size();
        let ended = memory::collect(batch.progress().map(|slot| slot.ended));
        Ok(Self {
            frames: Frames::new(py, *batch.layout(), size, copy, one_hot),
            finals: Frames::new(py, *batch.layout(), size, true, one_hot),
            ended: ended.map_err(out_of_memory)?,
            batch,
            autoreset,
            copy,
            one_hot,
            started: false,
            actions: Vec::new(),
            stats: None,
            rng: Rng::new(0, 0),
            drawn: memory::filled(0, size).map_err(out_of_memory)?,
            random_actions: Pool::new(py, &[size]),
        })
    }

    pub fn reset<'py>(
        &mut self,
        py: Python<'py>,
        starts: &[Start],
        chosen: &[bool],
        boards: Option<&[u8]>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        if !self.started && chosen.contains(&false) {
            return Err(ResetNeeded::new_err(
                "the first reset must reset every slot",
            ));
        }
        let mut slots = memory::with_capacity(chosen.len()).map_err(out_of_memory)?;
        slots.extend((0..chosen.len()).filter(|&slot| chosen[slot]));
        let unseeded = chosen
            .iter()
            .zip(starts)
            .map(|(&chosen, start)| chosen && start.is_none());
        let unseeded = memory::collect(unseeded).map_err(out_of_memory)?;
        let mut frame = self.frames.lend(py)?;
        let (batch, output) = (&mut self.batch, frame.output());
        py.detach(|| match boards {
            Some(boards) => batch.start_seeded_on(&slots, boards, &|slot| starts[slot]),
            None => {
                for &slot in &slots {
                    if let Some((seed, episode)) = starts[slot] {
                        batch.seed_slot(slot, seed, episode)?;
                    }
                }
                batch.reset(&unseeded, output)
            }
        })
        .map_err(error)?;
        drop(frame);
        if let (Some(0), Some(Some((seed, _)))) = (slots.first(), starts.first()) {
            self.rng = Rng::new(*seed, 0);
        }
        self.started = true;
        self.restart(&slots);
        self.observe(py)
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
        self.restart(&[slot]);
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

    /// Notes that these slots have new episodes.
    fn restart(&mut self, slots: &[usize]) {
        slots.iter().for_each(|&slot| self.ended[slot] = false);
        if let Some(stats) = &mut self.stats {
            stats.restart(slots.iter().copied());
        }
    }

    pub fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<([Bound<'py, PyAny>; 5], Option<Ended<'py>>)> {
        let py = actions.py();
        if self.autoreset == Autoreset::Disabled {
            self.check_none_ended()?;
        }
        batch_actions::read(actions, &mut self.actions)?;
        let layout = self.batch.layout();
        let is_long = self.actions.len() * layout.rows * layout.cols >= LEAST_CELLS_TO_DETACH;
        let (mut frame, mut ended) = (self.frames.lend(py)?, None);
        let deals_at_once = self.autoreset == Autoreset::SameStep;
        if deals_at_once {
            let mut finals = self.finals.lend(py)?;
            let (output, kept) = (frame.output(), finals.finals());
            detach_if(py, is_long, || {
                self.batch.step_and_reset(&self.actions, output, kept)
            })
            .map_err(error)?;
            if frame.find_ended(&mut self.ended) {
                ended = Some(finals.into_ended(&self.ended)?);
            }
        } else {
            let output = frame.output();
            detach_if(py, is_long, || self.batch.step(&self.actions, output)).map_err(error)?;
            if self.autoreset == Autoreset::Disabled || self.stats.is_some() {
                frame.find_ended(&mut self.ended);
            }
        }
        if let Some(stats) = &mut self.stats {
            let (rewards, info) = frame.rewards_and_info();
            stats.count(rewards, &self.ended, deals_at_once, info)?;
        }
        Ok((frame.finish()?, ended))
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
        py.detach(|| self.batch.random_actions(&mut self.rng, &mut self.drawn))
            .map_err(error)?;
        for (action, &drawn) in actions.entries().iter_mut().zip(&self.drawn) {
            *action = drawn.into();
        }
        Ok(actions.finish())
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
}
