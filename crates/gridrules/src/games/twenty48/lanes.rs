//! A batch's games, as [`Boards`].

use std::ops::Range;

use super::boards::{Boards, ZEROS, lanes, vectors};
use super::moves::{self, Bits};
use super::position::Position2048;
use super::rules::Rules2048;
use super::slide::Slid;
use super::tiles::Words;
use crate::base::actions::write_bits;
use crate::base::generators::MAX_SLOTS;
use crate::base::rng::scale;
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

fn prefetch_lines<T>(items: Option<&[T]>) {
    let items = items.unwrap_or_default().iter();
    items.step_by(64 / size_of::<T>()).for_each(prefetch);
}

impl Slots<Rules2048> for Boards {
    fn get(&self, slot: usize) -> (Position2048, ()) {
        let mut position = Position2048::empty(self.size);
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
        let first = moves::new_tile(rng.word(), count);
        let mut second = moves::new_tile(rng.word(), count - 1);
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

    fn observe_all(&self, observations: &mut [u8], masks: &mut [bool]) -> bool {
        if !observations.is_empty() {
            self.write(observations);
        }
        self.write_masks(true, masks);
        true
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        let (mut words, slid) = (Words::default(), &mut Slid::new());
        let (length, output) = (self.num_cells(), &turn.output);
        let fetch = |slots: Range<usize>| {
            turn.generators.prefetch(slots.clone());
            prefetch_lines(turn.scores.get(slots.clone()));
            prefetch_lines(output.rewards.get(slots.clone()));
            prefetch_lines((output.observations).get(slots.start * length..slots.end * length));
        };
        self.slide(turn.actions, self.are_cold.then_some(&fetch), slid);
        words.fill(turn.generators.peek_eights());
        self.answer(slid, &words);
        dispatch!(self.level, |simd| self.count_step(simd, slid, &mut turn));
        self.observe_all(turn.output.observations, turn.output.masks);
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
        /// The legal actions in order, for each set of them.
        const LISTS: [[u8; 4]; 16] = {
            let (mut lists, mut entry) = ([[0; 4]; 16], 0_usize);
            while entry < 16 * 4 {
                let (legal, action) = (entry / 4, entry % 4);
                if legal >> action & 1 != 0 {
                    lists[legal][(legal % (1 << action)).count_ones() as usize] = action as u8;
                }
                entry += 1;
            }
            lists
        };
        const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let (legal, mut words) = (&self.legal[..self.count], [[0; 4]; MAX_SLOTS]);
        let mut drawn = 0;
        rng.fill_words(&mut words[..legal.iter().filter(|&&legal| legal != 0).count()]);
        for (action, &legal) in actions.iter_mut().zip(legal) {
            let (legal, word) = (
                usize::from(legal % 16),
                u32::from_le_bytes(words[drawn % MAX_SLOTS]),
            );
            *action = LISTS[legal][scale(word, COUNTS[legal].into()) as usize % 4].into();
            drawn += usize::from(legal != 0);
        }
    }

    fn expand(&self, into: Expansion<'_>) -> bool {
        Boards::expand(self, into);
        true
    }
}
