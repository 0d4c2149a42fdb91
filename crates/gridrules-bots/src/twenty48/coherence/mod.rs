//! Afterstate TD(λ) in which each weight finds its own rate, by the temporal coherence of Beal and
//! Smith (1999) that Jaśkowski (2018) brought to 2048.
//!
//! Sixteen games move in step, so that their cache misses overlap. The result is an average of the
//! weights over time (Polyak, 1990), which takes out the noise of the last updates.

mod drill;
mod exchange;
mod lane;
mod training;
mod worker;

use std::sync::Mutex;
use std::thread::available_parallelism;

use gridrules::Rng;
use gridrules::Threads;

use self::drill::Drill;
pub use self::drill::train_endgame;
use self::exchange::Exchange;
pub(crate) use self::lane::Lane;
pub(crate) use self::training::ByGames;
use self::worker::{Course, Share, Worker};
use super::network::{Network, TUPLE_SIZE, TUPLES, place};
use super::zeroed::Zeroed;
use super::{Compact, Spawns, Trained};
use crate::{CurvePoint, Result};
use gridrules::bail;

const LANES: usize = 16;
/// At first all games meet the same weights, and would overshoot together at the full rate.
const GENERATIONS_TO_FULL_RATE: f32 = 24.0;

/// What is kept beside a weight: the fading sums of its errors and of their sizes, and the sum of its
/// changes, each times its [`lateness`].
type Record = [f32; 3];

/// The options of a training.
#[derive(Clone, Copy)]
struct Settings {
    decay: f32,
    forgetting: f32,
    retry: f32,
    restart: f32,
    spawns: Spawns,
}

pub(crate) struct Coherence {
    seed: u64,
    settings: Settings,
    /// Where it trains on an endgame, and not on whole games.
    drill: Option<Drill>,
    network: Network,
    /// One for each weight.
    records: Zeroed<Record>,
    lanes: [Lane; LANES],
    generations: u64,
}

impl Coherence {
    fn with(seed: u64, settings: Settings, drill: Option<Drill>) -> Result<Self> {
        let rng = &mut Rng::new(seed, u64::MAX);
        Ok(Self {
            seed,
            settings,
            network: Network::new()?,
            records: Zeroed::new(Network::SIZE, "the training of an n-tuple network")?,
            lanes: std::array::from_fn(|_| Lane::new(settings.spawns, drill.as_ref(), rng)),
            drill,
            generations: 0,
        })
    }

    /// Plays and learns until a generation's games have ended, and gives each of them.
    fn learn(&mut self, threads: usize) -> Vec<CurvePoint> {
        let generation = self.generations;
        self.generations += 1;
        let course = Course {
            rate: ((generation + 1) as f32 / GENERATIONS_TO_FULL_RATE).min(1.0),
            lateness: lateness(generation),
            settings: self.settings,
            drill: self.drill.as_ref(),
        };
        let weights = self.network.weights_mut().chunks_exact_mut(TUPLE_SIZE);
        let records = self.records.chunks_exact_mut(TUPLE_SIZE);
        let shares = (weights.zip(records).enumerate()).map(|(tuple, (weights, records))| {
            Mutex::new(Some(Share::new(tuple, weights, records)))
        });
        let shares: Vec<_> = shares.collect();

        // The threads wait for one another by spinning, so each needs a core.
        let cores = available_parallelism().map_or(1, usize::from);
        let threads = 1 << threads.min(cores).min(TUPLES).ilog2();
        let (exchange, lanes) = (Exchange::new(), self.lanes);
        let work = |thread: usize, threads: usize| {
            let own = shares.iter().skip(thread).step_by(threads);
            let own = own.filter_map(|share| share.lock().ok()?.take()).collect();
            let rng = Rng::new(self.seed, generation);
            Worker::new(own, lanes, rng, course).run(&exchange)
        };
        let mut ended = Vec::new();
        Threads::new(threads).together(
            |thread| _ = work(thread, threads),
            |has_helpers| (self.lanes, ended) = work(0, if has_helpers() { threads } else { 1 }),
        );
        ended
    }

    /// The weights to play by.
    fn averaged(&self) -> Result<Trained> {
        let mut averaged = Network::new()?;
        let (weights, now) = (averaged.weights_mut(), lateness(self.generations.max(1)));
        for (place, &[_, size, changes]) in self.records.iter().enumerate() {
            if size > 0.0 {
                weights[place] = self.network.weights()[place] - changes / now;
            }
        }
        let Settings { spawns, retry, .. } = self.settings;
        Ok(Trained::new(averaged, spawns, retry))
    }

    /// The file of a [`Compact`] network. A weight's use shows in how much it has had to learn.
    pub(crate) fn compact(&self, count: usize) -> Result<Vec<u8>> {
        let usage = self.records.iter().map(|&[_, size, _]| size);
        Ok(Compact::pack(&self.averaged()?.network, usage, count))
    }

    /// Each weight that has learnt, with its record, in the order of their indices.
    fn entries(&self) -> impl Iterator<Item = (u32, [f32; 4])> {
        let (weights, records) = (self.network.weights(), &self.records);
        (0..Network::SIZE as u32).filter_map(|index| {
            let place = place(index) as usize;
            let [errors, size, changes] = records[place];
            (size > 0.0).then(|| (index, [weights[place], errors, size, changes]))
        })
    }

    /// Takes back one of the [`Self::entries`].
    fn set(&mut self, index: u32, entry: [f32; 4]) -> Result<()> {
        let [weight, record @ ..] = entry;
        if !(record.iter().all(|sum| sum.is_finite()) && record[1] > 0.0) {
            bail!(Weights, "no training gives the file's `records`");
        }
        crate::weights::check(weight)?;
        self.network.set(index, weight);
        self.records[place(index) as usize] = record;
        Ok(())
    }

    /// Starts from weights that were learnt in another way. Each is new to the records, and so has
    /// the full rate.
    fn adopt(&mut self, network: &Network) -> Result<()> {
        let mut entries = network.entries();
        entries
            .try_for_each(|(index, weight)| self.set(index, [weight, 0.0, f32::MIN_POSITIVE, 0.0]))
    }
}

/// The average lacks each change by the ratio of its lateness to that of the end. So it is mostly of
/// the last fifth of the training.
fn lateness(generation: u64) -> f32 {
    let time = generation as f32 / 1024.0;
    let cube = time * time * time;
    cube * cube
}
