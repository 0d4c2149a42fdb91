//! Many 4 × 4 games in arrays, one for each cell. Other sizes take the plain loop.

use super::boards::{Boards, Words, join_points};
use super::position::Position2048;
use super::rules::Rules2048;
use crate::base::actions::{ones, write_bits};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Level, Simd, U8s, U32s, dispatch};
use crate::base::{ActionSet, Rng};
use crate::traits::{Plan, Slots, Turn};

/// Fewer games than this are quicker one at a time.
const FEWEST_SLOTS: usize = 8;
/// Each action's bit, in that action's byte.
pub(super) const ACTION_BITS: u32 = 0x0804_0201;

/// A byte for each slot. Past the last slot, the boards are empty.
type Bytes = [u8; MAX_SLOTS];

#[derive(Clone)]
pub(super) struct Slots2048 {
    cells: Aligned<[Bytes; 16]>,
    /// One bit for each legal action, with room to read a block from any slot.
    legal: Aligned<[u8; MAX_SLOTS + 16]>,
    level: Level,
    empty: Position2048,
}

impl Slots2048 {
    pub(super) fn new(rules: &Rules2048, plan: &Plan<'_, Rules2048>) -> Option<Self> {
        let level = plan.kernel.level()?;
        if rules.size != (4, 4) || plan.count < FEWEST_SLOTS {
            return None;
        }
        Some(Self {
            cells: Aligned([[0; MAX_SLOTS]; 16]),
            legal: Aligned([0; MAX_SLOTS + 16]),
            level,
            empty: Position2048::empty(rules.size),
        })
    }

    #[inline]
    fn board(&self, slot: usize) -> [u8; 16] {
        std::array::from_fn(|cell| self.cells[cell][slot])
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        let count = turn.actions.len().min(MAX_SLOTS);
        let [actions, low, high] = &mut *Aligned([[0; MAX_SLOTS]; 3]);
        for (byte, &action) in actions.iter_mut().zip(turn.actions) {
            *byte = action as u8;
        }
        let mut words = Words::default();
        for run in 0..count.div_ceil(8) {
            for (words, word) in words.iter_mut().zip(turn.generators.peek_eight(run)) {
                words[run] = word.into();
            }
        }
        let mut large_points = None;
        for first in (0..count.div_ceil(S::BYTES)).map(|vector| vector * S::BYTES) {
            // The low byte of `Turn::REST` is an index that gives no bit.
            let actions = U8s::load(simd, &actions[first..]);
            let bits = U8s::repeat(simd, u128::from(ACTION_BITS).to_le_bytes()).shuffle(actions);
            let moving = !(bits & U8s::load(simd, &self.legal[first..])).zeros();
            moving.store_first_flags(&mut turn.moved[first..]);
            turn.generators.skip(first, moving);

            let mut boards = Boards::load(simd, &self.cells, first);
            let merges = boards.slide(actions, moving);
            let ([low_part, high_part], is_large) = merges.small_points();
            low_part.and_not(is_large).store(&mut low[first..]);
            high_part.and_not(is_large).store(&mut high[first..]);
            for lane in ones(is_large.high_bits()) {
                large_points.get_or_insert([0; MAX_SLOTS])[first + lane] = merges.points(lane);
            }
            boards.add_tiles(&words, first, moving);
            boards.store(&mut self.cells, first);
            let legal = boards.legal();
            legal.store(&mut self.legal[first..]);
            legal
                .zeros()
                .store_first_flags(&mut turn.output.terminated[first..]);
            boards.write(&mut turn.output.observations.as_chunks_mut().0[first..]);
        }
        let small_points = low
            .iter()
            .zip(high)
            .map(|(&low, &mut high)| join_points(low, high));
        turn.score(small_points);
        if let Some(large_points) = &large_points {
            add_points(turn, large_points);
        }
        turn.changed.copy_from_slice(turn.moved);
        write_masks(simd, &self.legal, true, turn.output.masks);
    }
}

/// Writes each slot's mask, from the bits of its legal actions. A game with none has all its flags
/// set to `once_over`.
#[inline(always)]
pub(super) fn write_masks<S: Simd>(
    simd: S,
    legal: &[u8; MAX_SLOTS + 16],
    once_over: bool,
    masks: &mut [bool],
) {
    let slot_of_lane = U8s::from_fn(simd, |lane| lane as u8 / 4);
    let bits = U32s::splat(simd, ACTION_BITS).cast();
    for (vector, masks) in masks.chunks_mut(S::BYTES).enumerate() {
        let sixteen = legal[vector * S::BYTES / 4..].as_chunks().0[0];
        let legal = U8s::repeat(simd, sixteen).shuffle(slot_of_lane);
        let flagged = if once_over {
            legal | legal.zeros()
        } else {
            legal
        };
        (flagged & bits).store_first_flags(masks);
    }
}

#[cold]
fn add_points(turn: &mut Turn<'_>, points: &[i64]) {
    let totals = turn.scores.iter_mut().zip(&mut *turn.output.rewards);
    for ((score, reward), &points) in totals.zip(points) {
        *score = score.saturating_add(points);
        *reward += points as f64;
    }
}

impl Slots<Rules2048> for Slots2048 {
    fn get(&self, slot: usize) -> (Position2048, ()) {
        let mut position = self.empty;
        position.cells[..16].copy_from_slice(&self.board(slot));
        position.legal = self.legal[slot];
        (position, ())
    }

    #[inline]
    fn set(&mut self, slot: usize, position: &Position2048, _: &()) {
        for (cell, &exponent) in self.cells.iter_mut().zip(&position.cells) {
            cell[slot] = exponent;
        }
        self.legal[slot] = position.legal;
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch!(self.level, |simd| self.play(simd, &mut turn));
    }

    fn boxed_clone(&self) -> Box<dyn Slots<Rules2048>> {
        Box::new(self.clone())
    }

    fn observe(&self, slot: usize, cells: &mut [u8], _: &mut [u8]) {
        cells.copy_from_slice(&self.board(slot));
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        let legal = self.legal[slot];
        write_bits(if legal == 0 { !0 } else { legal.into() }, mask);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        for (action, &legal) in actions.iter_mut().zip(&*self.legal) {
            *action = ActionSet::from_bits(legal.into()).pick(rng).unwrap_or(0) as u32;
        }
    }
}
