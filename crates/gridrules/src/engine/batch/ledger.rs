//! What a batch counts for each slot of a shard, whatever the game.
//!
//! A step touches only a byte of each count. Those bytes are added to the full counts before they
//! can overflow.

use super::shard::SHARD_SLOTS;
use super::{Progress, Settings};
use crate::base::slot_set::SlotSet;
use crate::base::vector::{Aligned, Kernel, Simd, U8s, dispatch_narrow};
use crate::base::{Bookmark, Generators, Output};
use crate::traits::Turn;

/// No recent count gets this far.
const OUT_OF_REACH: u8 = u8::MAX;

/// One slot's episode so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub(super) moves: u64,
    pub(super) steps: u32,
    pub(super) idle_steps: u32,
}

/// The counts since each slot was last settled, and those at which it is truncated.
#[derive(Clone)]
struct Recent {
    moves: [u8; SHARD_SLOTS],
    steps: [u8; SHARD_SLOTS],
    /// While this equals `steps`, the settled run of idle steps is unbroken.
    idle_steps: [u8; SHARD_SLOTS],
    step_limits: [u8; SHARD_SLOTS],
    /// For an unbroken run.
    idle_limits: [u8; SHARD_SLOTS],
}

/// What a step did to each slot, with room for whole vectors.
#[derive(Clone)]
struct Flags {
    moved: [bool; SHARD_SLOTS],
    changed: [bool; SHARD_SLOTS],
    terminated: [bool; SHARD_SLOTS],
    truncated: [bool; SHARD_SLOTS],
}

#[derive(Clone)]
pub(super) struct Ledger {
    pub(super) kernel: Kernel,
    max_episode_steps: Option<u32>,
    max_idle_steps: Option<u32>,
    pub(super) generators: Generators,
    pub(super) scores: Vec<i64>,
    pub(super) ended: SlotSet,
    /// The seed and episode of each slot's last deal, where its game has come from elsewhere since.
    /// It is empty until one has.
    last_deals: Vec<Option<(u64, u64)>>,
    settled: Vec<Counts>,
    steps_since_settled: u8,
    recent: Box<Aligned<Recent>>,
    flags: Box<Aligned<Flags>>,
}

impl Ledger {
    pub(super) fn new(kernel: Kernel, settings: &Settings, count: usize) -> Self {
        Self {
            kernel,
            max_episode_steps: settings.max_episode_steps,
            max_idle_steps: settings.max_idle_steps,
            generators: Generators::new(kernel, count),
            scores: vec![0; count],
            ended: SlotSet::default(),
            last_deals: Vec::new(),
            settled: vec![Counts::default(); count],
            steps_since_settled: 0,
            recent: Box::new(Aligned(Recent {
                moves: [0; SHARD_SLOTS],
                steps: [0; SHARD_SLOTS],
                idle_steps: [0; SHARD_SLOTS],
                step_limits: [OUT_OF_REACH; SHARD_SLOTS],
                idle_limits: [OUT_OF_REACH; SHARD_SLOTS],
            })),
            flags: Box::new(Aligned(Flags {
                moved: [false; SHARD_SLOTS],
                changed: [false; SHARD_SLOTS],
                terminated: [false; SHARD_SLOTS],
                truncated: [false; SHARD_SLOTS],
            })),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.scores.len()
    }

    #[inline]
    pub(super) fn start_episode(&mut self, slot: usize) {
        self.scores[slot] = 0;
        self.ended.set(slot, false);
        self.set_counts(slot, Counts::default());
        if let Some(deal) = self.last_deals.get_mut(slot) {
            *deal = None;
        }
    }

    /// [`Self::start_episode`] in every slot.
    pub(super) fn start_all(&mut self) {
        self.scores.fill(0);
        self.ended = SlotSet::default();
        self.last_deals.clear();
        self.settled.fill(Counts::default());
        let (count, recent) = (self.len(), &mut **self.recent);
        [recent.moves, recent.steps, recent.idle_steps] = [[0; SHARD_SLOTS]; 3];
        recent.step_limits[..count].fill(steps_left(self.max_episode_steps, 0));
        recent.idle_limits[..count].fill(steps_left(self.max_idle_steps, 0));
    }

    /// The seed and episode that the slot's next deal follows.
    #[inline]
    pub(super) fn last_deal(&self, slot: usize) -> (u64, u64) {
        let kept = self.last_deals.get(slot).copied().flatten();
        kept.unwrap_or_else(|| self.generators.bookmark(slot).deal())
    }

    #[inline]
    pub(super) fn next_deal(&self, slot: usize) -> (u64, u64) {
        let (seed, episode) = self.last_deal(slot);
        (seed, episode.wrapping_add(1))
    }

    /// Moves a slot's generator, and has its next deal follow `last_deal` wherever that is.
    pub(super) fn resume(&mut self, slot: usize, bookmark: Bookmark, last_deal: (u64, u64)) {
        self.generators.resume(slot, bookmark);
        if self.last_deal(slot) != last_deal {
            self.last_deals.resize(self.len(), None);
            self.last_deals[slot] = Some(last_deal);
        }
    }

    #[inline]
    pub(super) fn counts(&self, slot: usize) -> Counts {
        let (settled, recent) = (self.settled[slot], &self.recent);
        let (steps, idle_steps) = (recent.steps[slot], recent.idle_steps[slot]);
        let idle_before = settled.idle_steps * u32::from(idle_steps == steps);
        Counts {
            moves: settled.moves.saturating_add(recent.moves[slot].into()),
            steps: settled.steps.saturating_add(steps.into()),
            idle_steps: idle_before.saturating_add(idle_steps.into()),
        }
    }

    #[inline]
    pub(super) fn set_counts(&mut self, slot: usize, counts: Counts) {
        self.settled[slot] = counts;
        let recent = &mut **self.recent;
        (recent.moves[slot], recent.steps[slot]) = (0, 0);
        recent.idle_steps[slot] = 0;
        recent.step_limits[slot] = steps_left(self.max_episode_steps, counts.steps);
        recent.idle_limits[slot] = steps_left(self.max_idle_steps, counts.idle_steps);
    }

    pub(super) fn progress(&self, slot: usize) -> Progress {
        let (seed, episode) = self.generators.bookmark(slot).deal();
        Progress {
            seed,
            episode,
            score: self.scores[slot],
            moves: self.counts(slot).moves,
            ended: self.ended.contains(slot),
        }
    }

    #[inline]
    pub(super) fn turn<'a>(&'a mut self, actions: &'a [u16], output: Output<'a>) -> Turn<'a> {
        let Flags { moved, changed, .. } = &mut **self.flags;
        Turn {
            actions,
            generators: &mut self.generators,
            scores: &mut self.scores,
            moved: &mut moved[..actions.len()],
            changed: &mut changed[..actions.len()],
            output,
        }
    }

    /// Counts the [turn](Self::turn) in each slot that did not rest, and writes the truncations.
    /// A slot that had ended stays so.
    pub(super) fn count_step(&mut self, rested: &SlotSet, output: &mut Output<'_>) {
        let count = self.len();
        self.flags.terminated[..count].copy_from_slice(output.terminated);
        dispatch_narrow!(self.kernel, |simd| self.count_in_lanes(simd, rested));
        output
            .truncated
            .copy_from_slice(&self.flags.truncated[..count]);
        self.steps_since_settled += 1;
        if self.steps_since_settled == OUT_OF_REACH - 1 {
            (0..count).for_each(|slot| self.set_counts(slot, self.counts(slot)));
            self.steps_since_settled = 0;
        }
    }

    #[inline(always)]
    fn count_in_lanes<S: Simd>(&mut self, simd: S, rested: &SlotSet) {
        let count = self.len().min(SHARD_SLOTS);
        let (recent, flags) = (&mut **self.recent, &mut **self.flags);
        let new_idle_limit = U8s::splat(simd, steps_left(self.max_idle_steps, 0));
        for first in (0..count.div_ceil(S::BYTES)).map(|vector| vector * S::BYTES) {
            let load = |bytes: &[u8; SHARD_SLOTS]| U8s::load(simd, &bytes[first..]);
            let ones = |flags: &[bool]| U8s::load(simd, bytemuck::cast_slice(&flags[first..]));
            let slots = u64::MAX >> (64 - S::BYTES.min(count - first));
            // Taking a mask away adds one.
            let played = U8s::from_bits(simd, slots & !rested.bits_from(first));
            let steps = load(&recent.steps) - played;
            let idle_steps = (load(&recent.idle_steps) - played) & ones(&flags.changed).zeros();
            (load(&recent.moves) + ones(&flags.moved)).store(&mut recent.moves[first..]);
            steps.store(&mut recent.steps[first..]);
            idle_steps.store(&mut recent.idle_steps[first..]);

            let is_unbroken = idle_steps.equal(steps);
            let idle_limits = is_unbroken.select(load(&recent.idle_limits), new_idle_limit);
            let left = load(&recent.step_limits).saturating_sub(steps);
            let truncated = left.min(idle_limits.saturating_sub(idle_steps)).zeros();
            truncated.store_flags(&mut flags.truncated[first..]);
            let ended = truncated | !ones(&flags.terminated).zeros();
            self.ended.add_bits_from(first, ended.high_bits());
        }
    }
}

#[inline(always)]
fn steps_left(limit: Option<u32>, taken: u32) -> u8 {
    let left = limit.map_or(u32::MAX, |limit| limit.saturating_sub(taken));
    left.try_into().unwrap_or(OUT_OF_REACH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn counts_and_truncates_as_full_counts_would() {
        let limits = [None, Some(1), Some(254), Some(255), Some(256), Some(600)];
        for (kernel, limit) in Kernel::available().flat_map(|kernel| limits.map(|n| (kernel, n))) {
            check(kernel, limit, None);
            check(kernel, None, limit);
        }
    }

    fn check(kernel: Kernel, max_episode_steps: Option<u32>, max_idle_steps: Option<u32>) {
        const SLOTS: usize = 35;
        let settings = Settings {
            max_episode_steps,
            max_idle_steps,
            ..Settings::default()
        };
        let (mut ledger, rng) = (Ledger::new(kernel, &settings, SLOTS), &mut Rng::new(0, 0));
        let (mut expected, mut rested) = ([Counts::default(); SLOTS], SlotSet::below(SLOTS));
        for _ in 0..1000 {
            for (slot, counts) in expected.iter_mut().enumerate() {
                let plays = !rested.contains(slot);
                let moves = plays && rng.below(2) == 0;
                let changes = moves && rng.below(1 + 10 * slot as u32) == 0;
                (ledger.flags.moved[slot], ledger.flags.changed[slot]) = (moves, changes);
                counts.moves += u64::from(moves);
                counts.steps += 1;
                counts.idle_steps = if changes { 0 } else { counts.idle_steps + 1 };
                if !plays {
                    *counts = Counts::default();
                    ledger.start_episode(slot);
                }
            }
            let [terminated, truncated] = &mut [[false; SLOTS]; 2];
            let mut output = Output::new(&mut [], &mut [], &mut [], &mut [], terminated, truncated);
            ledger.count_step(&rested, &mut output);
            for (slot, counts) in expected.iter().enumerate() {
                let at_limit = max_episode_steps == Some(counts.steps)
                    || max_idle_steps == Some(counts.idle_steps);
                assert_eq!(ledger.counts(slot), *counts);
                assert_eq!(
                    [truncated[slot], ledger.ended.contains(slot)],
                    [at_limit; 2]
                );
            }
            rested = ledger.ended.clone();
        }
    }
}
