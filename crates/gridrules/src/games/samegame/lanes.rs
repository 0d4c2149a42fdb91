//! Many games of up to 16 × 16 cells, of which a vector steps one in each block.
//!
//! A game to a lane would fill the vectors no better, and each flood would wait for the slowest of
//! eight times as many.

use super::MAX_COLORS;
use super::plane::{LANES, Plane, SmallPlane, Spot};
use super::position::SameGamePosition;
use super::rows::{MAX_GAMES, PADDED_CELLS, SmallRows, bit_rows, write_colors, write_flags};
use super::rules::SameGameRules;
use super::scoring::score_turn;
use super::stored_planes::StoredPlanes;
use super::tiles::{Links, Tiles};
use crate::base::bits::pick_bits;
use crate::base::board::highest;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Kernel, Level, Simd, U8s, U16s, dispatch, prefetch};
use crate::base::{Generators, Rng};
use crate::games::clearable::Clearable;
use crate::traits::{Slots, Turn};

/// The slots that go through each stage together, and stay in the nearest cache.
const RUN: usize = 16;

/// A plane of [`MAX_GAMES`] slots in memory: the even columns of each game, and then the odd ones.
type StoredLanes = [[[u16; LANES]; MAX_GAMES]; 2];

impl<S: Simd> SmallPlane<S> {
    /// Where the vector that holds a slot starts in a half of [`StoredLanes`].
    #[inline(always)]
    fn start(slot: usize) -> usize {
        slot % MAX_GAMES / Self::GAMES * Self::GAMES
    }

    #[inline(always)]
    fn load(simd: S, [even, odd]: &StoredLanes, slot: usize) -> Self {
        Plane([
            U16s::load(simd, even[Self::start(slot)..].as_flattened()),
            U16s::load(simd, odd[Self::start(slot)..].as_flattened()),
        ])
    }

    #[inline(always)]
    fn store_in(self, [even, odd]: &mut StoredLanes, slot: usize) {
        self.0[0].store(even[Self::start(slot)..].as_flattened_mut());
        self.0[1].store(odd[Self::start(slot)..].as_flattened_mut());
    }
}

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
    fn tiles<S: Simd>(&self, simd: S, slot: usize) -> Tiles<SmallPlane<S>> {
        let [a, b, c, d] = &self.planes;
        Tiles([
            SmallPlane::load(simd, a, slot),
            SmallPlane::load(simd, b, slot),
            SmallPlane::load(simd, c, slot),
            SmallPlane::load(simd, d, slot),
        ])
    }

    #[inline(always)]
    fn links<S: Simd>(&self, simd: S, slot: usize) -> Links<SmallPlane<S>> {
        Links {
            up: SmallPlane::load(simd, &self.links_up, slot),
            right: SmallPlane::load(simd, &self.links_right, slot),
        }
    }

    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        slot: usize,
        tiles: Tiles<SmallPlane<S>>,
        links: Links<SmallPlane<S>>,
    ) {
        for (plane, stored) in tiles.0.iter().zip(&mut self.planes) {
            plane.store_in(stored, slot);
        }
        links.up.store_in(&mut self.links_up, slot);
        links.right.store_in(&mut self.links_right, slot);
    }
}

#[derive(Clone)]
pub(super) struct SmallSlots {
    rules: SameGameRules,
    kernel: Kernel,
    level: Level,
    boards: Vec<Aligned<Boards>>,
    /// The [`target`] of each action. The last has no cell, and stands for a rest.
    targets: [[u16; 2]; PADDED_CELLS + 1],
}

impl SmallSlots {
    pub(super) fn new(rules: &SameGameRules, kernel: Kernel, count: usize) -> Option<Self> {
        let ((rows, cols), mut targets) = (rules.sides(), [[0; 2]; PADDED_CELLS + 1]);
        for (height, row) in (0..rows).rev().zip(targets.chunks_exact_mut(cols)) {
            for (col, place) in row.iter_mut().enumerate() {
                *place = target(Some(Spot { col, height }));
            }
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
    pub(super) fn read(&mut self, boards: &[u8]) -> bool {
        dispatch!(self.level, |simd| self.read_in_lanes(simd, boards))
    }

    #[inline(always)]
    fn read_in_lanes<S: Simd>(&mut self, simd: S, boards: &[u8]) -> bool {
        let ((rows, cols), length) = (self.rules.sides(), self.rules.num_cells());
        let (count, games) = (boards.len() / length, SmallPlane::<S>::GAMES);
        let whole = SmallPlane::whole(simd, rows, cols);
        let mut spare = [0; MAX_GAMES * PADDED_CELLS];
        let (floor, mut are_settled) = (whole.and_not(whole.up()), true);
        for first in (0..count).step_by(games) {
            let mut cells = &boards[first * length..];
            if cells.len() < (games - 1) * length + PADDED_CELLS {
                let length = cells.len().min(games * length);
                spare.fill(0);
                spare[..length].copy_from_slice(&cells[..length]);
                cells = &spare;
            }
            let tiles = read_tiles(simd, cells, length, (rows, cols));
            let (filled, empty) = (tiles.filled(), whole.and_not(tiles.filled()));
            are_settled &= (empty & (filled.down() | filled.left() & floor)).is_empty();
            self.boards[first / MAX_GAMES].set(first, tiles, tiles.links());
        }
        are_settled && highest(boards) <= MAX_COLORS
    }

    #[inline(always)]
    fn step_in_lanes<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        let (count, games) = (turn.actions.len().min(MAX_SLOTS), SmallPlane::<S>::GAMES);
        let (sides, cells) = (self.rules.sides(), self.rules.num_cells());
        let (mut rows, mut marked) = (SmallRows::default(), Aligned([0; RUN * PADDED_CELLS]));
        let (mut sizes, mut are_over) = ([0; MAX_SLOTS], [false; MAX_SLOTS]);
        let (mut counts, mut over) = (Aligned([[0; 2]; RUN]), Aligned([[0; 2]; RUN]));
        let mut groups = [SmallPlane::whole(simd, 0, 0); RUN];
        // A pass for each stage keeps its chain of dependencies short enough to overlap the next.
        for first in (0..count).step_by(RUN) {
            let (actions, boards) = (
                &turn.actions[first..],
                &mut self.boards[first / MAX_GAMES..],
            );
            let length = actions.len().min(RUN);
            let groups = &mut groups[..length.div_ceil(games)];
            for (vector, group) in groups.iter_mut().enumerate() {
                let slot = vector * games;
                let targets = clicked(
                    simd,
                    #[inline(always)]
                    |game| {
                        let action = *actions.get(slot + game).unwrap_or(&Turn::REST);
                        self.targets[usize::from(action).min(PADDED_CELLS)]
                    },
                );
                *group = boards[slot / MAX_GAMES]
                    .links(simd, slot)
                    .start_groups(targets);
            }
            for (vector, group) in groups.iter_mut().enumerate() {
                let slot = vector * games;
                *group = boards[slot / MAX_GAMES]
                    .links(simd, slot)
                    .finish_flood(*group);
                group.counts().store(counts[slot..].as_flattened_mut());
            }
            for (vector, group) in groups.iter().enumerate() {
                let slot = vector * games;
                let boards = &mut boards[slot / MAX_GAMES];
                let tiles = boards.tiles(simd, slot).remove(*group);
                boards.set(slot, tiles, tiles.links());
                // A large batch is in no cache, and the outputs are written in one burst.
                prefetch(
                    turn.output.observations,
                    (first + slot) * cells,
                    games * cells,
                );
                prefetch(turn.output.masks, (first + slot) * cells, games * cells);
            }
            for slot in (0..groups.len()).map(|vector| vector * games) {
                let boards = &boards[slot / MAX_GAMES];
                let links = boards.links(simd, slot);
                links
                    .any()
                    .empty_games()
                    .store(over[slot..].as_flattened_mut());
                rows.set(boards.tiles(simd, slot), Some(flagged(links)), sides.0);
                for game in 0..games {
                    rows.join(game, sides, &mut marked[(slot + game) * cells..]);
                }
            }
            for slot in 0..RUN {
                sizes[first + slot] = counts[slot][0] as u16;
                are_over[first + slot] = over[slot][0] != 0;
            }
            let run = first * cells..(first + length) * cells;
            write_colors(simd, &*marked, &mut turn.output.observations[run.clone()]);
            write_flags(simd, &*marked, &mut turn.output.masks[run]);
        }
        turn.output.terminated.copy_from_slice(&are_over[..count]);
        score_turn(self.rules.scoring, self, &sizes[..count], turn);
    }

    /// A slot's cells, which are marked if they are for its mask.
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, slot: usize, are_marked: bool) -> [u8; PADDED_CELLS] {
        let (boards, (rows, cols)) = (&self.boards[slot / MAX_GAMES], self.rules.sides());
        let (flags, mut cells) = (flagged(boards.links(simd, slot)), [0; PADDED_CELLS]);
        boards.tiles(simd, slot).to_rows(
            are_marked.then_some(flags),
            rows,
            #[inline(always)]
            |height, line| line.store(&mut cells[(rows + 15 - height) % 16 * cols.min(16)..]),
        );
        cells
    }

    #[inline(always)]
    fn choose_in_lanes<S: Simd>(&self, simd: S, rng: &mut Rng, actions: &mut [u32]) {
        let ((rows, cols), games) = (self.rules.sides(), SmallPlane::<S>::GAMES);
        let mut halves = Aligned([[[0; 2]; MAX_SLOTS]; 2]);
        for slot in (0..actions.len().div_ceil(games)).map(|vector| vector * games) {
            let Plane([even, odd]) = self.boards[slot / MAX_GAMES].links(simd, slot).cells();
            let [upper, lower] = bit_rows(even, odd);
            upper.store(halves[0][slot..].as_flattened_mut());
            lower.store(halves[1][slot..].as_flattened_mut());
        }
        pick_bits(
            rng,
            actions,
            #[inline(always)]
            |slot| {
                let ([a, b], [c, d]) = (halves[0][slot], halves[1][slot]);
                [a, b, c, d]
            },
            #[inline(always)]
            |padded| (padded / 16 + rows - 16) * cols + padded % 16,
        );
    }
}

/// The column and the bit of a cell, or no bit for none.
#[inline(always)]
pub(super) fn target(spot: Option<Spot>) -> [u16; 2] {
    spot.map_or([0; 2], |spot| [spot.col as u16, 1 << spot.height])
}

/// The cell of each game's [`target`].
#[inline(always)]
pub(super) fn clicked<S: Simd>(simd: S, target: impl Fn(usize) -> [u16; 2]) -> SmallPlane<S> {
    let pairs = U8s::from_blocks(
        simd,
        #[inline(always)]
        |game| bytemuck::cast([bytemuck::cast::<_, u32>(target(game)); 4]),
    );
    let col = pairs.shuffle(U8s::repeat(simd, bytemuck::cast([[0_u8, 1]; 8])));
    let bits = pairs.shuffle(U8s::repeat(simd, bytemuck::cast([[2_u8, 3]; 8])));
    Plane::in_column(col.cast(), bits.cast())
}

/// The legal actions, or every action in a game that is over.
#[inline(always)]
fn flagged<S: Simd>(links: Links<SmallPlane<S>>) -> SmallPlane<S> {
    links.cells() | Plane([links.any().empty_games().cast(); 2])
}

/// The tiles of a vector's games, whose boards are `stride` apart. The last has [`PADDED_CELLS`].
#[inline(always)]
fn read_tiles<S: Simd>(
    simd: S,
    cells: &[u8],
    stride: usize,
    sides @ (_, cols): (usize, usize),
) -> Tiles<SmallPlane<S>> {
    Tiles::from_rows(
        simd,
        sides,
        #[inline(always)]
        |row| {
            U8s::from_blocks(
                simd,
                #[inline(always)]
                |game| {
                    cells[game * stride..][..PADDED_CELLS][row * cols.min(16)..]
                        .as_chunks()
                        .0[0]
                },
            )
        },
    )
}

impl Slots<SameGameRules> for SmallSlots {
    fn get(&self, slot: usize) -> (SameGamePosition, ()) {
        let (boards, game) = (&self.boards[slot / MAX_GAMES], slot % MAX_GAMES);
        let columns = |[even, odd]: &StoredLanes| [even[game], odd[game]];
        let position = SameGamePosition {
            rows: self.rules.rows,
            cols: self.rules.cols,
            scoring: self.rules.scoring,
            is_over: [&boards.links_up, &boards.links_right].map(columns) == [[[0; LANES]; 2]; 2],
            planes: StoredPlanes::Small(boards.planes.each_ref().map(columns)),
            kernel: self.kernel,
        };
        (position, ())
    }

    fn set(&mut self, slot: usize, position: &SameGamePosition, (): &()) {
        let StoredPlanes::Small(planes) = &position.planes else {
            unreachable!("a slot's position has the batch's size");
        };
        let boards = &mut self.boards[slot / MAX_GAMES];
        dispatch!(self.level, |simd| {
            let tiles = Tiles::repeat(simd.x16(), planes);
            boards.set(slot, tiles, tiles.links());
        });
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch!(self.level, |simd| self.step_in_lanes(simd, &mut turn));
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
            let tiles = read_tiles(simd.x16(), &cells, 0, rules.sides());
            let links = tiles.links();
            if !links.is_empty() {
                self.boards[slot / MAX_GAMES].set(slot, tiles, links);
            }
            !links.is_empty()
        })
    }

    fn observe(&self, slot: usize, cells: &mut [u8], _state: &mut [u8]) {
        dispatch!(self.level, |simd| {
            write_colors(simd, &self.cells(simd.x16(), slot, false), cells);
        });
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        dispatch!(self.level, |simd| {
            write_flags(simd, &self.cells(simd.x16(), slot, true), mask);
        });
    }

    fn write_positions(&self, count: usize, boards: &mut [u8], _: &mut [u32]) {
        self.observe_all(count, boards, &mut []);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        dispatch!(self.level, |simd| self.choose_in_lanes(simd, rng, actions));
    }
}
