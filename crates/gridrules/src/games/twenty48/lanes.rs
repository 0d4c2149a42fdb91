//! A batch's games, as [`Boards`].

use std::ops::Range;

use super::boards::{Boards, ZEROS, lanes, vectors};
use super::moves::Bits;
use super::position::Position2048;
use super::rules::Rules2048;
use super::slide::Slid;
use super::tiles::Words;
use crate::base::bits::pick_few;
use crate::base::masks::write_bits;
use crate::base::vector::{Aligned, Simd, dispatch, prefetch};
use crate::base::{Generator, Generators, Rng};
use crate::traits::{Expansion, Slots, Turn};

impl Boards {
    #[inline(always)]
    fn count_step<S: Simd>(&self, simd: S, slid: &Slid, turn: &mut Turn<'_>) {
        for first in vectors(simd, self.count) {
            let moved = lanes(simd, &slid.moved, first);
            turn.generators.skip(first, moved);
            moved.store_first_flags(&mut turn.moved[first..]);
        }
        turn.changed.copy_from_slice(turn.moved);
        self.write_over(turn.output.terminated);
        slid.points.score(turn);
    }
}

impl Slots<Rules2048> for Boards {
    fn get(&self, slot: usize) -> (Position2048, ()) {
        let mut position = Position2048::empty(self.size, self.odds);
        self.observe(slot, &mut position.cells[..self.num_cells()], &mut []);
        position.legal = self.legal[slot];
        (position, ())
    }

    fn set(&mut self, slot: usize, position: &Position2048, _: &()) {
        for (cell, &exponent) in self.cells.iter_mut().zip(position.cells()) {
            cell[slot] = exponent;
        }
        self.legal[slot] = position.legal;
    }

    fn deal(
        &mut self,
        slot: usize,
        _: &Rules2048,
        given: Option<&Position2048>,
        generators: &mut Generators,
    ) -> bool {
        if let Some(given) = given {
            if given.legal != 0 {
                self.set(slot, given, &());
            }
            return given.legal != 0;
        }
        let (rng, count) = (&mut generators.of(slot), self.num_cells() as u8);
        let first = self.odds.new_tile(rng.word(), count);
        let mut second = self.odds.new_tile(rng.word(), count - 1);
        // The second passes over the first one's cell.
        second += 2 * u8::from(second / 2 >= first / 2);
        self.cells.iter_mut().for_each(|cell| cell[slot] = 0);
        let mut tiles = 0;
        for tile in [first, second] {
            self.cells[usize::from(tile / 2)][slot] = 1 + tile % 2;
            tiles |= 1 << (tile / 2);
        }
        let alike = tiles * u64::from(first % 2 == second % 2);
        let bits = Bits {
            tiles,
            like_next: alike & alike >> 1,
            like_below: alike & alike >> self.size.1,
        };
        self.legal[slot] = bits.legal(self.size);
        true
    }

    fn deal_all(&mut self, generators: &mut Generators) -> bool {
        let (mut words, mut all) = (Words::default(), ZEROS);
        all[..self.count].fill(u8::MAX);
        self.cells.fill(ZEROS);
        for dealt in 0..2 {
            words.fill(generators.peek_eights());
            let empty = Aligned([self.num_cells() as u8 - dealt; _]);
            self.add_tiles(&words, &empty, &all);
            dispatch!(self.level, |simd| for first in vectors(simd, self.count) {
                generators.skip(first, lanes(simd, &all, first));
            });
        }
        self.find_legal();
        true
    }

    fn observe_all(&self, _: usize, observations: &mut [u8], _: &mut [u8]) {
        self.write(observations);
    }

    fn mask_all(&self, _: usize, masks: &mut [bool]) {
        self.write_masks(true, masks);
    }

    fn write_positions(&self, _: usize, boards: &mut [u8], _: &mut [u32]) {
        self.write(boards);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        let (mut words, slid) = (Words::default(), &mut Slid::new());
        let (length, output) = (self.num_cells(), &turn.output);
        let fetch = |slots: Range<usize>| {
            let (first, count) = (slots.start, slots.len());
            turn.generators.prefetch(slots);
            prefetch(turn.scores, first, count);
            prefetch(output.rewards, first, count);
            prefetch(output.observations, first * length, count * length);
        };
        self.slide(turn.actions, self.are_cold.then_some(&fetch), slid);
        words.fill(turn.generators.peek_eights());
        self.answer(slid, &words);
        dispatch!(self.level, |simd| self.count_step(simd, slid, &mut turn));
        self.write(turn.output.observations);
        self.write_masks(true, turn.output.masks);
    }

    fn boxed_clone(&self) -> Box<dyn Slots<Rules2048>> {
        Box::new(self.clone())
    }

    #[inline]
    fn observe(&self, slot: usize, cells: &mut [u8], _: &mut [u8]) {
        for (cell, own) in cells.iter_mut().zip(&self.cells) {
            *cell = own[slot];
        }
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        let legal = self.legal[slot];
        write_bits(if legal == 0 { !0 } else { legal.into() }, mask);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        let legal = &self.legal[..actions.len()];
        dispatch!(self.level, |_simd| pick_few(rng, actions, |slot| legal
            [slot]));
    }

    fn expand(&self, into: Expansion<'_>) -> bool {
        Boards::expand(self, into);
        true
    }
}
