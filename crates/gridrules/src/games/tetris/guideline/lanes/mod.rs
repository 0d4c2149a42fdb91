//! Many games in arrays. The vector lanes hold one game's [candidate moves](probe).
//!
//! Every slot is moved and shown with no branch on its action. The few that lock or hold then do
//! so by the rules, and are shown again while they are still in the cache.

mod packed;
mod probe;
mod slot;

use std::ops::Range;

use self::packed::{CELLS, Packed};
use self::probe::Candidate;
use self::slot::Slot;
use super::GuidelineRules;
use super::clock::{Clocks, Timer};
use super::field::{COLS, GuidelineMatrix, ROWS};
use super::kicks::Rotation;
use super::position::GuidelinePosition;
use super::rules::{NUM_ACTIONS, PREVIEWS, Play, effect_of_move};
use super::show::STATE_LENGTH;
use crate::base::actions::ones;
use crate::base::vector::{Kernel, Level, Simd, U8s, dispatch};
use crate::base::{ActionSet, Generators, Rng};
use crate::games::tetris::queue::Given;
use crate::traits::{Effect, Plan, Slots, Turn};

/// Few enough slots that they and their outputs fit the first-level cache.
const GROUP: usize = 32;

#[derive(Clone)]
pub(super) struct GuidelineSlots {
    slots: Vec<Slot>,
    fields: Vec<Packed>,
    /// What each game starts on.
    first_field: Packed,
    step_ms: u64,
    kernel: Kernel,
    level: Level,
}

impl GuidelineSlots {
    pub(super) fn new(rules: &GuidelineRules, plan: &Plan<'_, GuidelineRules>) -> Option<Self> {
        let level = plan.kernel.level()?;
        // A slot fills its cache line, and has no room for what these options need.
        let shows_its_queue = rules.queue.count() <= 1 + PREVIEWS;
        if !shows_its_queue || rules.rotation != Rotation::default() || rules.max_piece_ms.is_some()
        {
            return None;
        }
        let empty = GuidelineMatrix::empty(ROWS, COLS);
        let first_field = Packed::new(plan.given.map_or(&empty, |given| &given.matrix));
        let undealt = Slot::new(Play::undealt(rules), Timer::default());
        Some(Self {
            slots: vec![undealt; plan.count],
            fields: vec![first_field; plan.count],
            first_field,
            step_ms: plan.step_ms,
            kernel: plan.kernel,
            level,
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
        let output = &mut turn.output;
        let mut views = Views {
            cells: &mut output.observations.as_chunks_mut().0[first..][..count],
            states: &mut output.states.as_chunks_mut().0[first..][..count],
            masks: &mut output.masks.as_chunks_mut().0[first..][..count],
        };

        let (mut taken, mut effects) = ([Candidate::STAY; GROUP], [Effect::default(); GROUP]);
        for index in 0..count {
            let (slot, action) = (&mut slots[index], actions[index].into());
            taken[index] = slot.moves.first(action);
            taken[index].apply(&mut slot.play.pose);
            moved[index] = taken[index] != Candidate::STAY;
            effects[index].points = effect_of_move(action).points * i64::from(moved[index]);
        }
        for index in 0..count {
            slots[index].follow(simd, &fields[index], taken[index]);
            views.write(simd, index, &slots[index], &fields[index]);
        }

        let (locks, holds) = (
            took(simd, &taken, Candidate::LOCK),
            took(simd, &taken, Candidate::HOLD),
        );
        for index in ones(locks) {
            let rng = &mut turn.generators.of(first + index);
            effects[index] = slots[index].hard_drop(&mut fields[index], rng);
        }
        for index in ones(holds) {
            slots[index].hold(&fields[index], &mut turn.generators.of(first + index));
        }
        let mut outdated = locks | holds;
        for index in ones(outdated) {
            slots[index].find_moves(simd, &fields[index]);
        }
        if self.step_ms > 0 {
            for index in (0..count).filter(|&index| actions[index] != Turn::REST) {
                let rng = &mut turn.generators.of(first + index);
                if let Some(effect) =
                    slots[index].advance(simd, &mut fields[index], rng, self.step_ms)
                {
                    effects[index].add(effect);
                    outdated |= 1 << index;
                }
            }
        }
        for index in ones(outdated) {
            views.write(simd, index, &slots[index], &fields[index]);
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
    fn start(&mut self, slot: usize, play: Play, timer: Timer) {
        let (field, slot) = (&self.fields[slot], &mut self.slots[slot]);
        *slot = Slot::new(play, timer);
        dispatch!(self.level, |simd| slot.find_moves(simd, field));
    }
}

impl Slots<GuidelineRules> for GuidelineSlots {
    fn get(&self, slot: usize) -> (GuidelinePosition, Clocks) {
        let Slot { play, timer, .. } = self.slots[slot];
        let position = GuidelinePosition {
            play,
            given: Given::NONE,
            rotation: Rotation::default(),
            matrix: self.fields[slot].matrix(self.kernel),
        };
        (position, Clocks::of(timer))
    }

    fn set(&mut self, slot: usize, position: &GuidelinePosition, clock: &Clocks) {
        self.fields[slot] = Packed::new(&position.matrix);
        self.start(slot, position.play, clock.timer);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        let count = self.slots.len();
        for first in (0..count).step_by(GROUP) {
            dispatch!(self.level, |simd| self.step_group(
                simd,
                &mut turn,
                first..count.min(first + GROUP)
            ));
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
        let (play, _) = Play::deal(rules, &self.first_field, &mut generators.of(slot));
        if !play.is_over {
            self.fields[slot] = self.first_field;
            self.start(slot, play, Timer::at_spawn(play.pose));
        }
        !play.is_over
    }

    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        let (cells, state) = (
            &mut cells.as_chunks_mut().0[0],
            &mut state.as_chunks_mut().0[0],
        );
        let (field, slot) = (&self.fields[slot], &self.slots[slot]);
        dispatch!(self.level, |simd| slot.observe(simd, field, cells, state));
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        mask.copy_from_slice(&dispatch!(self.level, |simd| self.slots[slot].mask(simd)));
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        dispatch!(self.level, |simd| {
            for (slot, action) in self.slots.iter().zip(actions) {
                let legal = ActionSet::from_bits(slot.moves.actions(simd).into());
                *action = legal.pick(rng).unwrap_or(0) as u32;
            }
        });
    }
}

/// Where a group's slots are shown.
struct Views<'a> {
    cells: &'a mut [[u8; CELLS]],
    states: &'a mut [[u8; STATE_LENGTH]],
    masks: &'a mut [[bool; NUM_ACTIONS]],
}

impl Views<'_> {
    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S, index: usize, slot: &Slot, field: &Packed) {
        slot.observe(simd, field, &mut self.cells[index], &mut self.states[index]);
        self.masks[index] = slot.mask(simd);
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
