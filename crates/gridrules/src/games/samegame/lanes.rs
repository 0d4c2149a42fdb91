//! Many games of up to 16 × 16 cells, of which a vector steps one in each block.
//!
//! A game to a lane would fill the vectors no better, and each flood would wait for the slowest of
//! eight times as many.

use std::array::from_fn;

use super::MAX_COLORS;
use super::lane_bytes::{
    MarkedRows, PADDED_CELLS, padded_cells, read_tiles, write_colors, write_flags,
};
use super::lane_plane::{LanePlane, MAX_GAMES, StoredLanes};
use super::plane::Bitboard;
use super::position::SameGamePosition;
use super::rules::SameGameRules;
use super::stored_planes::StoredPlanes;
use super::tiles::{Links, Tiles};
use crate::base::board::highest;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Kernel, Level, Simd, dispatch};
use crate::base::{Generators, Rng};
use crate::traits::{Slots, Turn};

/// The slots whose marked cells are gathered, in the nearest cache, before they are written out.
const RUN: usize = 16;

/// The boards of [`MAX_GAMES`] slots in a row. Those past the last slot stay empty.
#[derive(Clone, Copy, Default)]
struct Boards {
    planes: [StoredLanes; 4],
    /// Each step needs the links for its mask, and the next one for its flood.
    links_up: StoredLanes,
    links_right: StoredLanes,
}

impl Boards {
    #[inline(always)]
    fn tiles<S: Simd>(&self, simd: S, slot: usize) -> Tiles<LanePlane<S>> {
        let [a, b, c, d] = &self.planes;
        Tiles([
            LanePlane::load(simd, a, slot),
            LanePlane::load(simd, b, slot),
            LanePlane::load(simd, c, slot),
            LanePlane::load(simd, d, slot),
        ])
    }

    #[inline(always)]
    fn links<S: Simd>(&self, simd: S, slot: usize) -> Links<LanePlane<S>> {
        Links {
            up: LanePlane::load(simd, &self.links_up, slot),
            right: LanePlane::load(simd, &self.links_right, slot),
        }
    }

    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        slot: usize,
        tiles: Tiles<LanePlane<S>>,
        links: Links<LanePlane<S>>,
    ) {
        for (plane, stored) in tiles.0.iter().zip(&mut self.planes) {
            plane.store(stored, slot);
        }
        links.up.store(&mut self.links_up, slot);
        links.right.store(&mut self.links_right, slot);
    }
}

#[derive(Clone)]
pub(super) struct SameGameSlots {
    rules: SameGameRules,
    kernel: Kernel,
    level: Level,
    boards: Vec<Aligned<Boards>>,
    /// The column and the bit of each action's cell. The last has no bit, and stands for a rest.
    targets: [[u16; 2]; PADDED_CELLS + 1],
}

impl SameGameSlots {
    pub(super) fn new(rules: &SameGameRules, kernel: Kernel, count: usize) -> Option<Self> {
        let (rows, cols) = (u16::from(rules.rows), u16::from(rules.cols));
        if !StoredPlanes::is_small(rows.into(), cols.into()) {
            return None;
        }
        let mut targets = [[0; 2]; PADDED_CELLS + 1];
        for (cell, target) in (0..rows * cols).zip(&mut targets) {
            *target = [cell % cols, 0x8000 >> (cell / cols)];
        }
        Some(Self {
            rules: *rules,
            kernel,
            level: kernel.level()?,
            boards: vec![Aligned::default(); count.div_ceil(MAX_GAMES)],
            targets,
        })
    }

    /// Sets the first slots from as many boards, and tells whether all are settled and of colours.
    pub(super) fn read(&mut self, boards: &[u8], count: usize) -> bool {
        dispatch!(self.level, |simd| self.read_in_lanes(simd, boards, count))
    }

    #[inline(always)]
    fn read_in_lanes<S: Simd>(&mut self, simd: S, boards: &[u8], count: usize) -> bool {
        let (SameGameRules { rows, cols, .. }, length) = (self.rules, self.rules.num_cells());
        let (boards, games) = (&boards[..count * length], LanePlane::<S>::GAMES);
        let (whole, mut spare) = (
            LanePlane::whole(simd, rows, cols),
            [0; MAX_GAMES * PADDED_CELLS],
        );
        let (floor, mut are_settled) = (whole.and_not(whole.up()), true);
        for first in (0..count).step_by(games) {
            let mut cells = &boards[first * length..];
            if cells.len() < (games - 1) * length + PADDED_CELLS {
                let length = cells.len().min(games * length);
                spare.fill(0);
                spare[..length].copy_from_slice(&cells[..length]);
                cells = &spare;
            }
            let tiles = read_tiles(simd, cells, length, rows, cols);
            let (filled, empty) = (tiles.filled(), whole.and_not(tiles.filled()));
            are_settled &= (empty & (filled.down() | filled.left() & floor)).is_empty();
            self.boards[first / MAX_GAMES].set(first, tiles, tiles.links());
        }
        are_settled && highest(boards) <= MAX_COLORS
    }

    #[inline(always)]
    fn step_in_lanes<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        let (count, games) = (turn.actions.len().min(MAX_SLOTS), LanePlane::<S>::GAMES);
        let (cols, cells) = (self.rules.cols, self.rules.num_cells());
        let (mut rows, mut marked) = (MarkedRows::default(), Aligned([0; RUN * PADDED_CELLS]));
        let (mut sizes, mut are_over) = ([0; MAX_SLOTS], [false; MAX_SLOTS]);
        for first in (0..count.div_ceil(games)).map(|vector| vector * games) {
            let targets = self.targets(simd, &turn.actions[first..]);
            let boards = &mut self.boards[first / MAX_GAMES];
            let groups = boards.links(simd, first).groups_at(targets);
            let tiles = boards.tiles(simd, first).remove(groups);
            let links = tiles.links();
            boards.set(first, tiles, links);
            rows.set(tiles, links.cells());

            let (mut counts, mut over) = ([[0; 2]; MAX_GAMES], [[0; 2]; MAX_GAMES]);
            groups.counts().store(counts.as_flattened_mut());
            links.cells().empty_games().store(over.as_flattened_mut());
            let end = count.min(first + games);
            for slot in first..end {
                let game = slot % games;
                (sizes[slot], are_over[slot]) = (counts[game][0] as u16, over[game][0] != 0);
                rows.join(game, cols, &mut marked[slot % RUN * cells..]);
            }
            if end.is_multiple_of(RUN) || end == count {
                let run = first / RUN * RUN * cells..end * cells;
                write_colors(simd, &*marked, &mut turn.output.observations[run.clone()]);
                write_flags(simd, &*marked, &mut turn.output.masks[run]);
            }
        }
        turn.output.terminated.copy_from_slice(&are_over[..count]);
        self.score_groups(&sizes[..count], turn);
    }

    /// The cell of each game's action.
    #[inline(always)]
    fn targets<S: Simd>(&self, simd: S, actions: &[u16]) -> LanePlane<S> {
        LanePlane::in_one_column(
            simd,
            #[inline(always)]
            |game| {
                let action = *actions.get(game).unwrap_or(&Turn::REST);
                self.targets[usize::from(action).min(PADDED_CELLS)]
            },
        )
    }

    #[inline(always)]
    fn score_groups(&self, sizes: &[u16], turn: &mut Turn<'_>) {
        let (count, scoring) = (sizes.len(), self.rules.scoring);
        let (scores, rewards) = (&mut turn.scores[..count], &mut turn.output.rewards[..count]);
        for (slot, (&size, moved)) in sizes.iter().zip(&mut turn.moved[..count]).enumerate() {
            *moved = size > 0;
            // Only AVX-512 converts 64-bit numbers in lanes.
            let points = scoring.of_group(size.into()) as i32 * i32::from(*moved);
            scores[slot] = scores[slot].saturating_add(points.into());
            rewards[slot] = points.into();
        }
    }

    /// Adds the points for ending to each game that has made its last move.
    fn score_endings(&self, turn: &mut Turn<'_>) {
        for (slot, &is_over) in turn.output.terminated.iter().enumerate() {
            if is_over && turn.moved[slot] {
                let points = self.rules.scoring.at_end(self.get(slot).0.color_counts());
                turn.scores[slot] = turn.scores[slot].saturating_add(points);
                turn.output.rewards[slot] += points as f64;
            }
        }
    }

    fn marked_cells(&self, slot: usize) -> [u8; PADDED_CELLS] {
        let (boards, mut rows) = (&self.boards[slot / MAX_GAMES], MarkedRows::default());
        dispatch!(self.level, |simd| {
            let legal = boards.links(simd.x16(), slot).cells();
            rows.set(boards.tiles(simd.x16(), slot), legal);
        });
        let mut marked = [0; PADDED_CELLS];
        rows.join(0, self.rules.cols, &mut marked);
        marked
    }

    /// The bit of the lowest row.
    fn floor(&self) -> u8 {
        16 - self.rules.rows
    }
}

impl Slots<SameGameRules> for SameGameSlots {
    fn get(&self, slot: usize) -> (SameGamePosition, ()) {
        let (boards, game) = (&self.boards[slot / MAX_GAMES], slot % MAX_GAMES);
        let columns =
            |stored: &StoredLanes| from_fn(|col| stored[col % 2][game][col / 2] >> self.floor());
        let position = SameGamePosition {
            rows: self.rules.rows,
            cols: self.rules.cols,
            scoring: self.rules.scoring,
            is_over: [&boards.links_up, &boards.links_right].map(columns) == [[0; 16]; 2],
            planes: StoredPlanes::Small(boards.planes.each_ref().map(columns)),
            kernel: self.kernel,
        };
        (position, ())
    }

    fn set(&mut self, slot: usize, position: &SameGamePosition, (): &()) {
        let StoredPlanes::Small(planes) = &position.planes else {
            unreachable!("a slot's position has the batch's size");
        };
        let floor = self.floor();
        let boards = &mut self.boards[slot / MAX_GAMES];
        for (stored, plane) in boards.planes.iter_mut().zip(planes) {
            for (parity, half) in stored.iter_mut().enumerate() {
                half[slot % MAX_GAMES] = from_fn(|pair| plane[2 * pair + parity] << floor);
            }
        }
        dispatch!(self.level, |simd| {
            let tiles = boards.tiles(simd.x16(), slot);
            boards.set(slot, tiles, tiles.links());
        });
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch!(self.level, |simd| self.step_in_lanes(simd, &mut turn));
        self.score_endings(&mut turn);
        turn.changed.copy_from_slice(turn.moved);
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
        if let Some(given) = given {
            if !given.is_over {
                self.set(slot, given, &());
            }
            return !given.is_over;
        }
        let mut cells = [0; PADDED_CELLS];
        rules.deal_cells(&mut cells[..rules.num_cells()], &mut generators.of(slot));
        dispatch!(self.level, |simd| {
            let tiles = read_tiles(simd.x16(), &cells, 0, rules.rows, rules.cols);
            let links = tiles.links();
            if !links.is_empty() {
                self.boards[slot / MAX_GAMES].set(slot, tiles, links);
            }
            !links.is_empty()
        })
    }

    fn observe(&self, slot: usize, cells: &mut [u8], _state: &mut [u8]) {
        let marked = self.marked_cells(slot);
        dispatch!(self.level, |simd| write_colors(simd, &marked, cells));
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        let marked = self.marked_cells(slot);
        dispatch!(self.level, |simd| write_flags(simd, &marked, mask));
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        let cols = usize::from(self.rules.cols);
        dispatch!(self.level, |simd| {
            for (slot, action) in actions.iter_mut().enumerate() {
                let links = self.boards[slot / MAX_GAMES].links(simd.x16(), slot);
                let padded = padded_cells(links.cells()).pick(rng).unwrap_or(0);
                *action = (padded / 16 * cols + padded % 16) as u32;
            }
        });
    }
}
