//! Many games as [flat boards](super::flat_board), for a batch whose boards are not small.

use std::ops::Range;

use super::flat_board::{FlatBoard, LINE, REACH};
use super::position::SameGamePosition;
use super::rows::write_colors;
use super::rules::SameGameRules;
use super::scoring::score_turn;
use crate::base::bits::{has_bit, pick_bits};
use crate::base::generators::MAX_SLOTS;
use crate::base::masks::write_long_mask;
use crate::base::vector::{Aligned, Kernel, Simd, dispatch_narrow, prefetch};
use crate::base::{Generators, Rng};
use crate::games::clearable::Clearable;
use crate::traits::{Slots, Turn};

/// The slots that go through each stage of a step together. They stay in the nearest cache, and no
/// stage reads a board whose stores have not landed.
pub(super) const RUN: usize = 16;

macro_rules! in_vectors {
    ($slots:ident, |$simd:ident| $body:expr) => {
        dispatch_narrow!($slots.kernel, |$simd| $body, else unreachable!("`new` asks for a level"))
    };
}

#[derive(Clone)]
pub(super) struct FlatSlots {
    rules: SameGameRules,
    kernel: Kernel,
    board: FlatBoard,
    cells: Vec<u8>,
    /// A bit for each legal action, in whole words for each slot.
    legal: Vec<u64>,
    /// Room for the tiles that a run removes.
    queue: Vec<u16>,
}

impl FlatSlots {
    pub(super) fn new(rules: &SameGameRules, kernel: Kernel, count: usize) -> Option<Self> {
        let board = FlatBoard::new(rules.sides());
        kernel.level().map(|_| Self {
            rules: *rules,
            kernel,
            board,
            cells: vec![0; count * board.stride + REACH + 2 * LINE],
            legal: vec![0; count * board.words],
            queue: vec![0; count.min(RUN) * board.num_cells + 4],
        })
    }

    /// Sets the first slots from as many boards, and tells whether all are settled and of colours.
    pub(super) fn read(&mut self, boards: &[u8]) -> bool {
        self.read_with_masks(boards, &mut [])
    }

    /// Also writes their legal actions, unless `masks` is empty. It may spoil the masks that follow.
    pub(super) fn read_with_masks(&mut self, boards: &[u8], masks: &mut [bool]) -> bool {
        let length = self.board.num_cells;
        for (slot, cells) in boards.chunks_exact(length).enumerate() {
            self.padded_mut(slot)[LINE..][..length].copy_from_slice(cells);
        }
        self.prepare(0..boards.len() / length, masks)
    }

    /// Readies slots that have been given plain cells, and tells whether all are valid.
    fn prepare(&mut self, slots: Range<usize>, masks: &mut [bool]) -> bool {
        let (board, mut are_valid) = (self.board, true);
        in_vectors!(self, |simd| {
            for slot in slots.clone() {
                are_valid &= board.is_valid(simd, self.padded(slot));
                board.mark_edge(self.padded_mut(slot));
            }
            for slot in slots {
                let mask = masks.get_mut(slot * board.num_cells..);
                self.show(simd, slot, &mut [], mask.unwrap_or_default());
            }
        });
        are_valid
    }

    #[inline(always)]
    fn padded(&self, slot: usize) -> &[u8] {
        &self.cells[slot * self.board.stride..]
    }

    #[inline(always)]
    fn padded_mut(&mut self, slot: usize) -> &mut [u8] {
        &mut self.cells[slot * self.board.stride..]
    }

    #[inline(always)]
    fn legal(&self, slot: usize) -> &[u64] {
        let words = self.board.words;
        &self.legal[slot * words..][..words]
    }

    fn is_over(&self, slot: usize) -> bool {
        self.legal(slot).iter().all(|&word| word == 0)
    }

    /// Finds a slot's legal actions, and tells whether it has any. It writes the outputs that are not
    /// empty, and may spoil those of later slots.
    #[inline(always)]
    fn show<S: Simd>(&mut self, simd: S, slot: usize, cells: &mut [u8], mask: &mut [bool]) -> bool {
        let (board, length) = (self.board, self.board.num_cells);
        let (padded, legal) = (
            &self.cells[slot * board.stride..],
            &mut self.legal[slot * board.words..],
        );
        let has_legal = board.find_legal(
            simd,
            padded,
            bytemuck::cast_slice_mut(legal),
            #[inline(always)]
            |line, colors, flags| {
                if let Some(cells) = cells.as_chunks_mut::<LINE>().0.get_mut(line) {
                    colors.store(cells);
                }
                if let Some(mask) = mask.as_chunks_mut::<LINE>().0.get_mut(line) {
                    flags.store_flags(mask);
                }
            },
        );
        let too_short = 1..length.next_multiple_of(LINE);
        if too_short.contains(&cells.len()) {
            write_colors(simd, &padded[LINE..], &mut cells[..length]);
        }
        if too_short.contains(&mask.len()) {
            write_long_mask(simd, legal, &mut mask[..length]);
        }
        has_legal
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>, queue: &mut [u16]) {
        let (board, count) = (self.board, turn.actions.len());
        let (stride, length) = (board.stride, board.num_cells);
        let (mut sizes, mut spare) = ([0; MAX_SLOTS], Aligned([[0; _]; 2]));
        // With fewer than three colours, a group often spans the board.
        let groups_are_small = self.rules.colors > 2;
        for first in (0..count).step_by(RUN) {
            let (run, mut clicks) = (first..count.min(first + RUN), 0);
            for slot in run.clone() {
                let action = usize::from(turn.actions[slot]);
                turn.moved[slot] = has_bit(self.legal(slot), action);
                queue[clicks] = ((slot - first) * stride + LINE + action) as u16;
                clicks += usize::from(turn.moved[slot]);
            }
            if groups_are_small {
                board.mark_groups(self.padded_mut(first), queue, clicks);
            }
            for slot in run.clone() {
                // A large batch is in no cache, so ask for what the next stage and run will need.
                if slot + RUN < count {
                    prefetch(&self.cells, (slot + RUN) * stride, stride);
                    prefetch(&self.legal, (slot + RUN) * board.words, board.words);
                }
                prefetch(turn.output.observations, slot * length, length);
                prefetch(turn.output.masks, slot * length, length);
                if turn.moved[slot] {
                    let cells = self.padded_mut(slot)[LINE..].first_chunk_mut();
                    let cells = cells.expect("there is room after the last board");
                    if !groups_are_small {
                        board.mark_group(simd, cells, turn.actions[slot].into(), &mut spare[0]);
                    }
                    sizes[slot] = board.remove(simd, cells, &mut spare, groups_are_small);
                }
            }
            for slot in run {
                let cells = &mut turn.output.observations[slot * length..];
                let mask = &mut turn.output.masks[slot * length..];
                turn.output.terminated[slot] = !self.show(simd, slot, cells, mask);
                if turn.output.terminated[slot] {
                    mask[..length].fill(true);
                }
            }
        }
        score_turn(self.rules.scoring, self, &sizes[..count], turn);
    }
}

impl Slots<SameGameRules> for FlatSlots {
    fn get(&self, slot: usize) -> (SameGamePosition, ()) {
        let cells = &mut [0; 1024][..self.board.num_cells];
        self.observe(slot, cells, &mut []);
        (SameGamePosition::new(&self.rules, cells), ())
    }

    fn set(&mut self, slot: usize, position: &SameGamePosition, (): &()) {
        let length = self.board.num_cells;
        position.write_cells(&mut self.padded_mut(slot)[LINE..][..length]);
        self.prepare(slot..slot + 1, &mut []);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        let mut queue = std::mem::take(&mut self.queue);
        in_vectors!(self, |simd| self.play(simd, &mut turn, &mut queue));
        self.queue = queue;
    }

    fn boxed_clone(&self) -> Box<dyn Slots<SameGameRules>> {
        Box::new(self.clone())
    }

    fn deal(
        &mut self,
        slot: usize,
        rules: &SameGameRules,
        given: Option<&SameGamePosition>,
        generators: &mut Generators,
    ) -> bool {
        let (cells, cols) = (&mut [0; 1024][..rules.num_cells()], self.board.cols);
        match given {
            Some(given) => given.write_cells(cells),
            None => rules.deal_cells(cells, &mut generators.of(slot)),
        }
        let has_pair = |(cell, &tile): (usize, &u8)| {
            let right = cells.get(cell + 1).filter(|_| (cell + 1) % cols != 0);
            tile != 0 && [right, cells.get(cell + cols)].contains(&Some(&tile))
        };
        let is_playable = cells.iter().enumerate().any(has_pair);
        if is_playable {
            self.padded_mut(slot)[LINE..][..cells.len()].copy_from_slice(cells);
            self.prepare(slot..slot + 1, &mut []);
        }
        is_playable
    }

    fn observe(&self, slot: usize, cells: &mut [u8], _state: &mut [u8]) {
        in_vectors!(self, |simd| write_colors(
            simd,
            &self.padded(slot)[LINE..],
            cells
        ));
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        match self.is_over(slot) {
            true => mask.fill(true),
            false => in_vectors!(self, |simd| write_long_mask(simd, self.legal(slot), mask)),
        }
    }

    fn write_positions(&self, count: usize, boards: &mut [u8], _: &mut [u32]) {
        self.observe_all(count, boards, &mut []);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        in_vectors!(self, |_simd| {
            pick_bits(
                rng,
                actions,
                #[inline(always)]
                |slot| self.legal(slot),
                |action| action,
            );
        });
    }
}
