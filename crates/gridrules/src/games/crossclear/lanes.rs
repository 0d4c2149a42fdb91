//! Many games in arrays.

use super::position::{CrossClearPosition, MAX_CELLS};
use super::rules::{CrossClearRules, TimeLeft, winning_score};
use super::sweeps::{Boards, Cell, EMPTY, GROUP, NOWHERE};
use super::views::{Views, legal_bytes, read_boards, write_boards};
use crate::base::Rng;
use crate::base::bits::pick_bits;
use crate::base::generators::MAX_SLOTS;
use crate::base::masks::write_long_mask;
use crate::base::vector::{Aligned, Kernel, Level, Simd, U8s, dispatch, dispatch_narrow};
use crate::traits::{Clock, Slots, Turn, has_ended};

#[derive(Clone)]
pub(super) struct CrossClearSlots {
    rules: CrossClearRules,
    kernel: Kernel,
    level: Level,
    step_ms: u64,
    /// A board's cells, or a vector's worth if that is more.
    stride: usize,
    /// The boards of one group after another.
    cells: Vec<Cell>,
    /// For each slot, a bit for each cell. They mean nothing once its game has ended.
    legal: Vec<u64>,
    tiles_at_start: Vec<u16>,
    tiles_removed: Vec<u16>,
    clocks: Vec<TimeLeft>,
    ended: Vec<bool>,
}

impl CrossClearSlots {
    pub(super) fn new(
        rules: &CrossClearRules,
        kernel: Kernel,
        count: usize,
        step_ms: u64,
    ) -> Option<Self> {
        // A sweep takes as long for one game as for a vector of them, and a lone game's row is one
        // vector however long it is.
        if count < usize::from(rules.cols / 2).max(8) {
            return None;
        }
        let length = usize::from(rules.rows) * usize::from(rules.cols);
        let stride = length.max(GROUP);
        Some(Self {
            rules: *rules,
            kernel,
            level: kernel.level()?,
            step_ms,
            stride,
            cells: vec![Aligned([EMPTY; GROUP]); count.div_ceil(GROUP) * stride],
            legal: vec![0; count * legal_bytes(length) / 8],
            tiles_at_start: vec![0; count],
            tiles_removed: vec![0; count],
            clocks: vec![TimeLeft(0); count],
            ended: vec![true; count],
        })
    }

    /// Readies up to a group of slots for one step from these boards, and writes the tiles that
    /// each started with. Gives false for a board or count that no game has.
    pub(super) fn read(
        &mut self,
        boards: &[u8],
        given: Option<&[u32]>,
        at_start: &mut [u32],
    ) -> bool {
        let (length, mut left) = (boards.len() / at_start.len(), [0; GROUP]);
        let cells = &mut self.cells[..self.stride];
        // Boards that are shorter than a vector are filled up with empty cells.
        let (mut padded, mut boards) = ([[0; GROUP]; GROUP], boards);
        if length < GROUP {
            for (padded, board) in padded.iter_mut().zip(boards.chunks_exact(length)) {
                padded[..length].copy_from_slice(board);
            }
            boards = padded[..at_start.len()].as_flattened();
        }
        let are_colors = dispatch!(self.level, |simd| read_boards(
            simd, boards, cells, &mut left
        ));
        are_colors
            && at_start.iter_mut().enumerate().all(|(slot, at_start)| {
                *at_start = given.map_or(left[slot].into(), |given| given[slot]);
                let tiles = (*at_start).min(length as u32) as u16;
                let removed = tiles.saturating_sub(left[slot]);
                (self.tiles_at_start[slot], self.tiles_removed[slot]) = (tiles, removed);
                (self.clocks[slot], self.ended[slot]) =
                    (TimeLeft(1), removed >= winning_score(tiles));
                (left[slot].into()..=length as u32).contains(at_start)
            })
    }

    #[inline(always)]
    fn size(&self) -> (usize, usize) {
        (self.rules.rows.into(), self.rules.cols.into())
    }

    /// Where the cells of a slot's group are.
    #[inline(always)]
    fn group(&self, slot: usize) -> std::ops::Range<usize> {
        let start = slot / GROUP * self.stride;
        start..start + self.stride
    }

    /// Where a slot's legal clicks are.
    #[inline(always)]
    fn words(&self, slot: usize) -> std::ops::Range<usize> {
        let length = legal_bytes(self.stride) / 8;
        slot * length..(slot + 1) * length
    }

    #[inline(always)]
    fn step_in_lanes<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        let (size, count) = (self.size(), turn.actions.len());
        let length = size.0 * size.1;
        let [rows, cols] = self.clicked_cells(turn.actions);
        let (mut removed, mut has_legal) = ([0; MAX_SLOTS], [false; MAX_SLOTS]);
        for first in (0..count).step_by(S::BYTES) {
            let group = self.group(first);
            let group = &mut self.cells[group];
            let mut boards = Boards::new(simd, group, first, size);
            let (row, col) = (
                U8s::load(simd, &rows[first..]),
                U8s::load(simd, &cols[first..]),
            );
            let clicked = boards.click(row, col);
            clicked.removed.store(&mut removed[first..]);
            clicked.has_legal.store_flags(&mut has_legal[first..]);
            let mut views = Views {
                observations: &mut turn.output.observations[first * length..],
                masks: &mut turn.output.masks[first * length..],
                legal: &mut bytemuck::cast_slice_mut(&mut self.legal)
                    [first * legal_bytes(length)..],
            };
            let lanes = first..count.min(first + S::BYTES);
            views.write(simd, group, lanes, length);
        }
        self.settle(&removed[..count], &has_legal[..count], turn);
    }

    /// The row and the column of each slot's click.
    #[inline(always)]
    fn clicked_cells(&self, actions: &[u16]) -> [[u8; MAX_SLOTS]; 2] {
        let width = u32::from(self.rules.cols);
        // Vectors cannot divide. This is exact for every action, since they are below 2^16 / 32.
        let reciprocal = (1_u32 << 16).div_ceil(width);
        let [mut rows, mut cols] = [[NOWHERE; MAX_SLOTS]; 2];
        let places = rows.iter_mut().zip(&mut cols);
        for ((row, col), (&action, &ended)) in places.zip(actions.iter().zip(&self.ended)) {
            let idle = NOWHERE * u8::from(ended | (action == Turn::REST));
            let above = (u32::from(action) * reciprocal) >> 16;
            *row = above as u8 | idle;
            *col = (action as u8).wrapping_sub((above * width) as u8) | idle;
        }
        [rows, cols]
    }

    /// Scores the clicks, passes the time, and ends the games that are over.
    #[inline(always)]
    fn settle(&mut self, removed: &[u8], has_legal: &[bool], turn: &mut Turn<'_>) {
        let count = removed.len();
        for (score, &removed) in turn.scores.iter_mut().zip(removed) {
            *score = score.saturating_add(removed.into());
        }
        for (reward, &removed) in turn.output.rewards.iter_mut().zip(removed) {
            *reward = removed.into();
        }
        for (moved, &removed) in turn.moved.iter_mut().zip(removed) {
            *moved = removed != 0;
        }
        turn.changed.copy_from_slice(turn.moved);

        let (at_start, gone) = (
            &self.tiles_at_start[..count],
            &mut self.tiles_removed[..count],
        );
        let (clocks, ended) = (&mut self.clocks[..count], &mut self.ended[..count]);
        let (actions, step_ms) = (&turn.actions[..count], self.step_ms);
        for slot in 0..count {
            gone[slot] += u16::from(removed[slot]);
            let is_over = !has_legal[slot] | (gone[slot] >= winning_score(at_start[slot]));
            let waits = is_over | (actions[slot] == Turn::REST);
            clocks[slot].count_down(if waits { 0 } else { step_ms });
            ended[slot] = is_over | clocks[slot].has_run_out();
        }
        turn.output.terminated.copy_from_slice(ended);
        let length = turn.output.masks.len() / count;
        for slot in (0..count).filter(|&slot| ended[slot]) {
            turn.output.masks[slot * length..][..length].fill(true);
        }
    }
}

impl Slots<CrossClearRules> for CrossClearSlots {
    fn get(&self, slot: usize) -> (CrossClearPosition, TimeLeft) {
        let mut position = CrossClearPosition::new(self.rules.rows, self.rules.cols, |cells| {
            self.observe(slot, cells, &mut []);
        });
        position.set_tiles_at_start(self.tiles_at_start[slot]);
        (position, self.clocks[slot])
    }

    fn set(&mut self, slot: usize, position: &CrossClearPosition, clock: &TimeLeft) {
        let mut bytes = [EMPTY; MAX_CELLS];
        for (byte, &color) in bytes.iter_mut().zip(position.cells()) {
            *byte = if color == 0 { EMPTY } else { color };
        }
        let group = self.group(slot);
        for (cell, byte) in self.cells[group].iter_mut().zip(&bytes) {
            cell[slot % GROUP] = *byte;
        }
        let words = self.words(slot);
        self.legal[words.clone()].copy_from_slice(&position.legal.words()[..words.len()]);
        self.tiles_at_start[slot] = position.tiles_at_start;
        self.tiles_removed[slot] = position.tiles_removed;
        self.clocks[slot] = *clock;
        self.ended[slot] = has_ended::<CrossClearRules>(position, clock);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch!(self.level, |simd| self.step_in_lanes(simd, &mut turn));
    }

    fn boxed_clone(&self) -> Box<dyn Slots<CrossClearRules>> {
        Box::new(self.clone())
    }

    fn observe_all(&self, _: usize, observations: &mut [u8], _: &mut [u8]) {
        let length = self.size().0 * self.size().1;
        let groups = self.cells.chunks(self.stride);
        for (group, boards) in groups.zip(observations.chunks_mut(GROUP * length)) {
            dispatch_narrow!(self.kernel, |simd| write_boards(simd, group, length, boards), else {
                unreachable!("these slots are made only for a level")
            });
        }
    }

    fn observe(&self, slot: usize, cells: &mut [u8], _state: &mut [u8]) {
        for (color, cell) in cells.iter_mut().zip(&self.cells[self.group(slot)]) {
            *color = cell[slot % GROUP];
        }
        for color in cells {
            *color = if *color < EMPTY { *color } else { 0 };
        }
    }

    fn write_positions(&self, count: usize, boards: &mut [u8], states: &mut [u32]) {
        self.observe_all(count, boards, &mut []);
        for (state, &tiles) in states.iter_mut().zip(&self.tiles_at_start) {
            *state = tiles.into();
        }
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        if self.ended[slot] {
            return mask.fill(true);
        }
        let legal = &self.legal[self.words(slot)];
        dispatch_narrow!(self.kernel, |simd| write_long_mask(simd, legal, mask), else unreachable!());
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        let legal = |slot: usize| match self.ended[slot] {
            true => &[],
            false => &self.legal[self.words(slot)],
        };
        self.kernel.vectorise(
            #[inline(always)]
            || pick_bits(rng, actions, legal, |cell| cell),
        );
    }
}
