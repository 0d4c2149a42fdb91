//! Each slot's return, length and time, as Gymnasium's `RecordEpisodeStatistics` reports them.

use std::time::Instant;

use gridrules::memory;
use numpy::Element;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{bad_argument, out_of_memory};
use crate::output;

#[derive(Clone, Copy)]
struct Episode {
    points: f64,
    steps: i64,
    start: Instant,
    has_ended: bool,
}

impl Episode {
    fn starting(start: Instant) -> Self {
        Self {
            points: 0.0,
            steps: 0,
            start,
            has_ended: false,
        }
    }

    fn seconds(&self, now: Instant) -> f64 {
        (now - self.start).as_micros() as f64 / 1e6
    }
}

/// A slot's points, steps and whether it has ended, in a pickle. Times start again.
pub type Pickled = (f64, i64, bool);

pub struct EpisodeStats(Vec<Episode>);

impl EpisodeStats {
    pub fn new(size: usize) -> PyResult<Self> {
        let episodes = memory::filled(Episode::starting(Instant::now()), size);
        episodes.map(Self).map_err(out_of_memory)
    }

    pub fn restore(size: usize, pickled: &Bound<PyAny>) -> PyResult<Self> {
        if pickled.len()? != size {
            return Err(bad_argument("the statistics are of another batch"));
        }
        let mut stats = Self::new(size)?;
        for (own, pickled) in stats.0.iter_mut().zip(pickled.try_iter()?) {
            (own.points, own.steps, own.has_ended) = pickled?.extract::<Pickled>()?;
        }
        Ok(stats)
    }

    pub fn pickled(&self) -> impl Iterator<Item = Pickled> {
        self.0
            .iter()
            .map(|own| (own.points, own.steps, own.has_ended))
    }

    pub fn restart(&mut self, slots: impl Iterator<Item = usize>) {
        let episode = Episode::starting(Instant::now());
        slots.for_each(|slot| self.0[slot] = episode);
    }

    pub fn set_ended(&mut self, slot: usize, has_ended: bool) {
        self.0[slot].has_ended = has_ended;
    }

    pub fn copy(&mut self, sources: &[usize], targets: &[usize]) -> PyResult<()> {
        let copies = memory::collect(sources.iter().map(|&slot| self.0[slot]));
        for (copy, &slot) in copies.map_err(out_of_memory)?.into_iter().zip(targets) {
            self.0[slot] = copy;
        }
        Ok(())
    }

    /// Counts a step, and of a pair of rewards the first. The slots that had ended spent it on their deal.
    pub fn count(&mut self, rewards: &[f64], ended: &[bool]) {
        let (mut now, rewards) = (None, rewards.iter().step_by(rewards.len() / ended.len()));
        for ((own, &reward), &has_ended) in self.0.iter_mut().zip(rewards).zip(ended) {
            if own.has_ended {
                *own = Episode::starting(*now.get_or_insert_with(Instant::now));
            } else {
                (own.points, own.steps, own.has_ended) =
                    (own.points + reward, own.steps + 1, has_ended);
            }
        }
    }

    /// Adds arrays with the episodes that have ended to `info`. In a pair, one's win is the other's loss.
    pub fn report(&self, info: &Bound<PyDict>, has_pairs: bool) -> PyResult<()> {
        let (py, now, episodes) = (info.py(), Instant::now(), output::dict(info.py())?);
        let mut returns = self.of_ended(py, |own| own.points)?;
        if has_pairs {
            let pair = (returns, self.of_ended(py, |own| 0.0 - own.points)?);
            returns = py.import("numpy")?.call_method1("stack", (pair, 1))?;
        }
        episodes.set_item("r", returns)?;
        episodes.set_item("l", self.of_ended(py, |own| own.steps)?)?;
        episodes.set_item("t", self.of_ended(py, |own| own.seconds(now))?)?;
        info.set_item("episode", episodes)?;
        info.set_item("_episode", self.of_ended(py, |_| true)?)
    }

    /// Adds the first slot's episode to `info`, as plain numbers.
    pub fn report_alone(&self, info: &Bound<PyDict>) -> PyResult<()> {
        let (own, episode) = (&self.0[0], output::dict(info.py())?);
        episode.set_item("r", own.points)?;
        episode.set_item("l", own.steps)?;
        episode.set_item("t", own.seconds(Instant::now()))?;
        info.set_item("episode", episode)
    }

    fn of_ended<'py, T: Element + Default>(
        &self,
        py: Python<'py>,
        field: impl Fn(&Episode) -> T,
    ) -> PyResult<Bound<'py, PyAny>> {
        let entries = self.0.iter().map(|own| {
            if own.has_ended {
                field(own)
            } else {
                T::default()
            }
        });
        Ok(output::array(py, entries)?.into_any())
    }
}
