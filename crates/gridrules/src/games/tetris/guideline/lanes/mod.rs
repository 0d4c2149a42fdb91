//! Many games in arrays. The vector lanes hold one game's [candidate moves](super::probe).
//!
//! Every slot is moved and shown with no branch on its action. In between, the few that lock or
//! hold do so by the rules.

mod packed;
mod slot;

use std::ops::Range;

use self::packed::{CELLS, Packed};
use self::slot::Slot;
use super::GuidelineRules;
use super::clock::Clocks;
use super::field::{COLS, GuidelineMatrix, ROWS};
use super::position::GuidelinePosition;
use super::probe::{Candidate, Moves, Probes};
use super::rules::{NUM_ACTIONS, Play, effect_of_move};
use crate::base::bits::ones;
use crate::base::output::parts;
use crate::base::vector::{Kernel, Simd, U8s, dispatch_narrow, prefetch};
use crate::base::{ActionSet, Generators, Rng};
use crate::games::tetris::queue::Given;
use crate::traits::{Effect, Plan, Show, Slots, Turn};

/// Few enough slots that they and their outputs fit the first-level cache.
const GROUP: usize = 32;
/// How many slots ahead a large batch asks for the observations.
const AHEAD: usize = 16;

#[derive(Clone)]
pub(super) struct GuidelineSlots {
    slots: Vec<Slot>,
    fields: Vec<Packed>,
    /// What each game starts on.
    first_field: Packed,
    state_length: usize,
    step_ms: u64,
    exceeds_cache: bool,
    kernel: Kernel,
    probes: Probes,
}

impl GuidelineSlots {
    pub(super) fn new(rules: &GuidelineRules, plan: &Plan<'_, GuidelineRules>) -> Option<Self> {
        plan.kernel.level()?;
        let empty = GuidelineMatrix::empty(ROWS, COLS);
        let first_field = Packed::new(plan.given.map_or(&empty, |given| &given.matrix));
        let play = Play::undealt(rules);
        let undealt = Slot {
            play,
            given: Given::NONE,
            clock: Clocks::new(rules, play.pose),
            moves: Moves::NONE,
        };
        Some(Self {
            slots: vec![undealt; plan.count],
            fields: vec![first_field; plan.count],
            first_field,
            state_length: rules.state_max().len(),
            step_ms: plan.step_ms,
            exceeds_cache: plan.exceeds_cache,
            kernel: plan.kernel,
            probes: Probes::of(rules.rotation),
        })
    }

    #[inline(always)]
    fn step_group<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>, group: Range<usize>) {
        let (first, count) = (group.start, group.len().min(GROUP));
        let (slots, fields) = (
            &mut self.slots[first..][..count],
            &mut self.fields[first..][..count],
        );
        let (actions, moved) = (
            &turn.actions[first..][..count],
            &mut turn.moved[first..][..count],
        );
        let (probes, output) = (self.probes, &mut turn.output);

        let (mut taken, mut effects) = ([Candidate::STAY; GROUP], [Effect::default(); GROUP]);
        for index in 0..count {
            let (slot, action) = (&mut slots[index], actions[index].into());
            taken[index] = slot.moves.first(action);
            probes.apply(taken[index], &mut slot.play.pose);
            moved[index] = taken[index] != Candidate::STAY;
            effects[index].points = effect_of_move(action).points * i64::from(moved[index]);
        }
        for index in ones(took(simd, &taken, Candidate::LOCK)) {
            let rng = &mut turn.generators.of(first + index);
            effects[index] = slots[index].hard_drop(&mut fields[index], rng);
        }
        for index in ones(took(simd, &taken, Candidate::HOLD)) {
            slots[index].hold(&fields[index], &mut turn.generators.of(first + index));
        }
        for index in 0..count {
            slots[index].follow(simd, probes, &fields[index], taken[index]);
            if self.exceeds_cache {
                let later = first + GROUP + index;
                turn.generators.prefetch(later..later + 1);
                prefetch(slots, index + GROUP, 1);
                prefetch(fields, index + GROUP, 1);
            }
        }
        if self.step_ms > 0 {
            for index in (0..count).filter(|&index| actions[index] != Turn::REST) {
                let (field, rng) = (&mut fields[index], &mut turn.generators.of(first + index));
                effects[index].add(slots[index].advance(simd, probes, field, rng, self.step_ms));
            }
        }

        let keys = NUM_ACTIONS + usize::from(probes.rotation.half_turns);
        let cells = &mut output.observations.as_chunks_mut::<CELLS>().0[first..];
        let length = self.state_length;
        let states = &mut output.states[first * length..][..count * length];
        for (index, mask) in (0..count).zip(output.masks[first * keys..].chunks_exact_mut(keys)) {
            if self.exceeds_cache {
                prefetch(cells, index + AHEAD, 1);
            }
            slots[index].observe(
                simd,
                &fields[index],
                &mut cells[index],
                &mut states[index * length..][..length],
            );
            slots[index].write_mask(simd, mask);
        }

        let (scores, changed) = (
            &mut turn.scores[first..][..count],
            &mut turn.changed[first..][..count],
        );
        let rewards = &mut output.rewards[first..][..count];
        let terminated = &mut output.terminated[first..][..count];
        for index in 0..count {
            let effect = effects[index];
            scores[index] = scores[index].saturating_add(effect.points);
            (rewards[index], changed[index]) = (effect.points as f64, effect.changed_board);
            terminated[index] = slots[index].play.is_over;
        }
    }

    #[inline(never)]
    fn start(&mut self, slot: usize, play: Play, given: Given, clock: Clocks) {
        let (probes, field) = (self.probes, &self.fields[slot]);
        let moves = dispatch_narrow!(self.kernel, |simd| probes.moves(simd, field, &play), else unreachable!());
        self.slots[slot] = Slot {
            play,
            given,
            clock,
            moves,
        };
    }
}

impl Slots<GuidelineRules> for GuidelineSlots {
    fn get(&self, slot: usize) -> (GuidelinePosition, Clocks) {
        let own = &self.slots[slot];
        let position = GuidelinePosition {
            play: own.play,
            given: own.given,
            rotation: self.probes.rotation,
            matrix: self.fields[slot].matrix(self.kernel),
        };
        (position, own.clock)
    }

    fn set(&mut self, slot: usize, position: &GuidelinePosition, clock: &Clocks) {
        self.fields[slot] = Packed::new(&position.matrix);
        self.start(slot, position.play, position.given, *clock);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        let count = self.slots.len();
        if self.exceeds_cache {
            // Each group asks only for the next.
            turn.generators.prefetch(0..count.min(GROUP));
            prefetch(&self.slots, 0, GROUP);
            prefetch(&self.fields, 0, GROUP);
        }
        for first in (0..count).step_by(GROUP) {
            let group = first..count.min(first + GROUP);
            dispatch_narrow!(self.kernel, |simd| self.step_group(simd, &mut turn, group), else unreachable!());
        }
    }

    fn boxed_clone(&self) -> Box<dyn Slots<GuidelineRules>> {
        Box::new(self.clone())
    }

    fn deal(
        &mut self,
        slot: usize,
        rules: &GuidelineRules,
        _: Option<&GuidelinePosition>,
        generators: &mut Generators,
    ) -> bool {
        let (play, given) = Play::deal(rules, &self.first_field, &mut generators.of(slot));
        if !play.is_over {
            self.fields[slot] = self.first_field;
            self.start(slot, play, given, Clocks::new(rules, play.pose));
        }
        !play.is_over
    }

    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        let cells = &mut cells.as_chunks_mut().0[0];
        let (field, slot) = (&self.fields[slot], &self.slots[slot]);
        dispatch_narrow!(self.kernel, |simd| slot.observe(simd, field, cells, state), else unreachable!());
    }

    fn observe_all(&self, _: usize, observations: &mut [u8], states: &mut [u8]) {
        let views = (observations.as_chunks_mut().0.iter_mut())
            .zip(states.chunks_exact_mut(self.state_length));
        let games = self.fields.iter().zip(&self.slots);
        dispatch_narrow!(self.kernel, |simd| for ((field, slot), (cells, state)) in games.zip(views) {
            slot.observe(simd, field, cells, state);
        }, else unreachable!());
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        dispatch_narrow!(self.kernel, |simd| self.slots[slot].write_mask(simd, mask), else unreachable!());
    }

    fn write_positions(&self, count: usize, boards: &mut [u8], states: &mut [u32]) {
        let entries = boards
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(parts(states, count));
        let games = self.fields.iter().zip(&self.slots);
        dispatch_narrow!(self.kernel, |simd| for ((field, slot), (cells, state)) in games.zip(entries) {
            field.write(simd.x32(), cells);
            slot.play.write_entries(slot.given, state);
        }, else unreachable!());
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        dispatch_narrow!(self.kernel, |simd| {
            // The sets are worked out here and may pass a byte, so drawing in bulk is slower.
            for (slot, action) in self.slots.iter().zip(actions) {
                let legal = ActionSet::from_bits(slot.moves.actions(simd).into());
                *action = legal.pick(rng).unwrap_or(0) as u32;
            }
        }, else unreachable!());
    }
}

/// One bit for each slot of a group that took this candidate.
#[inline(always)]
fn took<S: Simd>(simd: S, taken: &[Candidate; GROUP], candidate: Candidate) -> u64 {
    let lanes = U8s::from_fn(simd.x32(), |index| taken[index].lane());
    lanes
        .equal(U8s::splat(simd.x32(), candidate.lane()))
        .high_bits()
}
