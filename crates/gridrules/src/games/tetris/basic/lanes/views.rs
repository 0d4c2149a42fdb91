//! The observations, states and masks of a step.

use super::{BasicSlots, Bytes, ZEROS};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Simd, U8s, prefetch};
use crate::games::tetris::basic::rules::CELLS;
use crate::games::tetris::basic::show;
use crate::games::tetris::shown::{FALLING_CELL, NO_PIECE};
use crate::traits::Slots;

/// The length of a state, and of a mask.
const ENTRIES: usize = 5;
/// How many slots ahead the boards and observations are asked for.
pub(super) const AHEAD: usize = 24;

/// For each entry, the shuffles that take it from sixteen slots to its places in their five blocks.
const SPREADS: [[[u8; 16]; ENTRIES]; ENTRIES] = {
    let (mut spreads, mut place) = ([[[0x80; 16]; ENTRIES]; ENTRIES], 0);
    while place < 16 * ENTRIES {
        spreads[place % ENTRIES][place / 16][place % 16] = (place / ENTRIES) as u8;
        place += 1;
    }
    spreads
};

impl BasicSlots {
    #[inline(always)]
    pub(super) fn state(&self, slot: usize) -> [u8; ENTRIES] {
        show::state(self.pose(slot), self.next[slot], self.is_over(slot))
    }

    #[inline(always)]
    pub(super) fn write_states<S: Simd>(&self, simd: S, states: &mut [u8]) {
        let (runs, last) = states.as_chunks_mut();
        for (run, states) in (0..MAX_SLOTS / 16).zip(&mut *runs) {
            self.write_sixteen_states(simd.x16(), 16 * run, states);
        }
        for (slot, state) in (16 * runs.len()..).zip(last.as_chunks_mut().0) {
            *state = self.state(slot);
        }
    }

    #[inline(always)]
    pub(super) fn write_masks<S: Simd>(&self, simd: S, masks: &mut [bool]) {
        let (runs, last) = masks.as_chunks_mut();
        for (run, masks) in (0..MAX_SLOTS / 16).zip(&mut *runs) {
            self.write_sixteen_masks(simd.x16(), 16 * run, masks);
        }
        for (slot, mask) in (16 * runs.len()..).zip(last.as_chunks_mut::<ENTRIES>().0) {
            self.write_mask(slot, mask);
        }
    }

    #[inline(always)]
    pub(super) fn write_observations<S: Simd>(&self, simd: S, observations: &mut [u8]) {
        let last = (self.cells.len() - 1) % MAX_SLOTS;
        if last > 0 {
            let falling = self.falling_cells(simd);
            for (slot, board) in self.cells[..last].iter().enumerate() {
                let rest = &mut observations[slot * CELLS..];
                prefetch(&self.cells, slot + AHEAD, 1);
                prefetch(rest, AHEAD * CELLS, 3 * 64);
                // A cell that is not shown lands in the next observation, which overwrites it.
                let cells: &mut [u8; 256] = rest.first_chunk_mut().expect("another follows");
                board.widen(simd, cells);
                for indices in &falling {
                    cells[usize::from(indices[slot])] = FALLING_CELL;
                }
            }
        }
        self.write_observation(simd, last, &mut observations[last * CELLS..]);
    }

    #[inline(always)]
    pub(super) fn write_observation<S: Simd>(&self, simd: S, slot: usize, cells: &mut [u8]) {
        self.cells[slot].widen(simd, cells);
        if !self.is_over(slot) {
            self.pose(slot).show(cells);
        }
    }

    /// The indices of each falling piece's cells. One that is not shown is past the board.
    #[inline(always)]
    fn falling_cells<S: Simd>(&self, simd: S) -> [Bytes; 4] {
        let mut falling = [ZEROS; 4];
        for first in self.runs::<S>() {
            let over = !self.live(simd, first);
            for (indices, cells) in falling.iter_mut().zip(self.poses(simd, first).cells()) {
                (cells | over).store(&mut indices[first..]);
            }
        }
        falling
    }

    #[inline(always)]
    fn write_sixteen_states<S: Simd>(
        &self,
        simd: S,
        first: usize,
        states: &mut [u8; 16 * ENTRIES],
    ) {
        let shapes = U8s::load(simd, &self.shapes[first..]);
        let pieces = (shapes.cast::<u16>() >> 2).cast::<u8>() & 7;
        let entries = [
            (self.live(simd, first)).select(pieces, U8s::splat(simd, NO_PIECE)),
            shapes & 3,
            U8s::load(simd, &self.rows[first..]),
            U8s::load(simd, &self.cols[first..]),
            U8s::load(simd, &self.next[first..]),
        ];
        for block in 0..ENTRIES {
            let mut woven = U8s::zero(simd);
            for (entry, spreads) in entries.iter().zip(&SPREADS) {
                woven |= entry.shuffle(U8s::repeat(simd, spreads[block]));
            }
            woven.store(&mut states[16 * block..]);
        }
    }

    #[inline(always)]
    fn write_sixteen_masks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        masks: &mut [bool; 16 * ENTRIES],
    ) {
        let legal = self.legal(simd, first) | !self.live(simd, first);
        for first in (0..16 * ENTRIES).step_by(16) {
            let slots = U8s::from_fn(simd, |lane| ((first + lane) / ENTRIES) as u8);
            let actions = U8s::from_fn(simd, |lane| 1 << ((first + lane) % ENTRIES));
            (legal.shuffle(slots) & actions).store_flags(&mut masks[first..]);
        }
    }
}
