//! Many games in arrays.
//!
//! A piece's moves take a byte lane each, and touch no board while the piece is in open air. The
//! slots that lock a piece, or have one near the stack, are then visited one by one.

mod columns;
mod footprint;
mod nibbles;
mod poses;
mod step;
mod views;

use self::columns::Columns;
use self::nibbles::Nibbles;
use self::poses::{ALL_FREE, Poses};
use super::clock::Gathered;
use super::pose::Pose;
use super::rules::{
    ALWAYS_LEGAL, BasicMatrix, BasicPosition, BasicRules, CELLS, CLEAR_ROWS, COLS, ROWS, SHOWN,
    legal_bits,
};
use crate::base::bits::pick_few;
use crate::base::generators::MAX_SLOTS;
use crate::base::output::parts;
use crate::base::vector::{Aligned, Kernel, Level, Simd, U8s, dispatch, dispatch_narrow};
use crate::base::{Generators, Rng};
use crate::games::tetris::Piece;
use crate::traits::{Plan, Slots, Turn};

/// A byte for each slot, and for the spare lanes after the last.
type Bytes = Aligned<[u8; MAX_SLOTS]>;
const ZEROS: Bytes = Aligned([0; MAX_SLOTS]);

#[derive(Clone)]
pub(super) struct BasicSlots {
    /// The falling pieces, as in [`Poses`].
    shapes: Bytes,
    rows: Bytes,
    cols: Bytes,
    /// As in [`BasicPosition`].
    free: Bytes,
    next: Bytes,
    /// The highest row with a filled cell. A spare lane has 0, like a game that is over.
    tops: Bytes,
    gathered: [u16; MAX_SLOTS],
    columns: Vec<Columns>,
    cells: Vec<Nibbles>,
    /// What each deal starts from.
    start: Stack,
    step_ms: u64,
    kernel: Kernel,
    level: Level,
}

/// One slot's locked cells, in each form that is kept.
#[derive(Clone, Copy)]
struct Stack {
    columns: Columns,
    cells: Nibbles,
    top: u8,
}

impl Stack {
    fn new(matrix: &BasicMatrix) -> Self {
        let (columns, mut cells) = (Columns::new(matrix), [0; CELLS]);
        matrix.write(&mut cells);
        Self {
            columns,
            cells: Nibbles::new(&cells),
            top: columns.top(),
        }
    }
}

impl BasicSlots {
    pub(super) fn new(rules: &BasicRules, plan: &Plan<'_, BasicRules>) -> Option<Self> {
        let level = plan.kernel.level()?;
        // A slot has no room for pieces that it does not show.
        if rules.queue.outlasts(SHOWN) {
            return None;
        }
        let empty = BasicMatrix::empty(ROWS, COLS);
        let start = Stack::new(plan.given.map_or(&empty, |given| &given.matrix));
        Some(Self {
            shapes: ZEROS,
            rows: ZEROS,
            cols: ZEROS,
            free: ZEROS,
            next: ZEROS,
            tops: ZEROS,
            gathered: [0; MAX_SLOTS],
            columns: vec![start.columns; plan.count],
            cells: vec![start.cells; plan.count],
            start,
            step_ms: plan.step_ms,
            kernel: plan.kernel,
            level,
        })
    }

    #[inline(always)]
    fn is_over(&self, slot: usize) -> bool {
        self.tops[slot] < CLEAR_ROWS
    }

    #[inline(always)]
    fn legal_bits(&self, slot: usize) -> u8 {
        legal_bits(self.free[slot], self.is_over(slot))
    }

    #[inline(always)]
    fn pose(&self, slot: usize) -> Pose {
        Pose::of_shape(self.shapes[slot], self.rows[slot], self.cols[slot])
    }

    #[inline(always)]
    fn set_pose(&mut self, slot: usize, pose: Pose) {
        self.shapes[slot] = pose.shape();
        (self.rows[slot], self.cols[slot]) = (pose.row(), pose.col());
    }

    #[inline(always)]
    fn set_stack(&mut self, slot: usize, stack: Stack) {
        (self.columns[slot], self.cells[slot]) = (stack.columns, stack.cells);
        self.tops[slot] = stack.top;
    }
}

/// A vector of slots, from `first` on.
impl BasicSlots {
    /// The first slot of each vector.
    #[inline(always)]
    fn runs<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        let count = self.cells.len().min(MAX_SLOTS).div_ceil(S::BYTES);
        (0..count).map(|run| run * S::BYTES)
    }

    /// The mask of the games that are not over.
    #[inline(always)]
    fn live<S: Simd>(&self, simd: S, first: usize) -> U8s<S> {
        U8s::load(simd, &self.tops[first..]).greater(U8s::splat(simd, CLEAR_ROWS - 1))
    }

    /// One bit for each legal action.
    #[inline(always)]
    fn legal<S: Simd>(&self, simd: S, first: usize) -> U8s<S> {
        U8s::load(simd, &self.free[first..]) | self.live(simd, first) & ALWAYS_LEGAL
    }

    #[inline(always)]
    fn poses<S: Simd>(&self, simd: S, first: usize) -> Poses<S> {
        Poses {
            shapes: U8s::load(simd, &self.shapes[first..]),
            rows: U8s::load(simd, &self.rows[first..]),
            cols: U8s::load(simd, &self.cols[first..]),
        }
    }

    #[inline(always)]
    fn set_poses<S: Simd>(&mut self, first: usize, poses: Poses<S>) {
        poses.shapes.store(&mut self.shapes[first..]);
        poses.rows.store(&mut self.rows[first..]);
        poses.cols.store(&mut self.cols[first..]);
    }
}

impl Slots<BasicRules> for BasicSlots {
    fn get(&self, slot: usize) -> (BasicPosition, Gathered) {
        let rows = dispatch_narrow!(self.kernel, |simd| self.cells[slot].rows(simd));
        let matrix = BasicMatrix::from_cells(self.kernel, (ROWS, COLS), rows.as_flattened());
        let next = Piece::ALL[usize::from(self.next[slot])];
        let position = BasicPosition::new(matrix, self.pose(slot), next);
        (position, Gathered(self.gathered[slot]))
    }

    fn set(&mut self, slot: usize, position: &BasicPosition, clock: &Gathered) {
        self.set_stack(slot, Stack::new(&position.matrix));
        self.set_pose(slot, position.pose);
        (self.free[slot], self.next[slot]) = (position.free, position.next as u8);
        self.gathered[slot] = clock.0;
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch!(self.level, |simd| {
            self.play(simd, &mut turn);
            self.write_masks(simd, turn.output.masks);
            for (slot, terminated) in (0..MAX_SLOTS).zip(&mut *turn.output.terminated) {
                *terminated = self.is_over(slot);
            }
        });
        self.observe_all(
            turn.actions.len(),
            turn.output.observations,
            turn.output.states,
        );
    }

    fn boxed_clone(&self) -> Box<dyn Slots<BasicRules>> {
        Box::new(self.clone())
    }

    fn deal(
        &mut self,
        slot: usize,
        rules: &BasicRules,
        _: Option<&BasicPosition>,
        generators: &mut Generators,
    ) -> bool {
        if self.start.top < CLEAR_ROWS {
            return false;
        }
        let (rng, mut given) = (&mut generators.of(slot), rules.queue);
        self.set_stack(slot, self.start);
        self.set_pose(slot, Pose::spawn(given.draw(rng)));
        self.next[slot] = given.draw(rng) as u8;
        (self.free[slot], self.gathered[slot]) = (ALL_FREE, 0);
        true
    }

    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        dispatch_narrow!(self.kernel, |simd| self
            .write_observation(simd, slot, cells));
        state.copy_from_slice(&self.state(slot));
    }

    #[inline(always)]
    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        let legal = self.legal_bits(slot);
        for (action, flag) in mask.iter_mut().enumerate() {
            *flag = (legal == 0) | (legal >> action & 1 != 0);
        }
    }

    fn observe_all(&self, _: usize, observations: &mut [u8], states: &mut [u8]) {
        dispatch!(self.level, |simd| {
            self.write_observations(simd, observations);
            self.write_states(simd, states);
        });
    }

    fn mask_all(&self, _: usize, masks: &mut [bool]) {
        dispatch_narrow!(self.kernel, |simd| self.write_masks(simd, masks), else unreachable!());
    }

    fn write_positions(&self, count: usize, boards: &mut [u8], states: &mut [u32]) {
        for (slot, (cells, state)) in parts(boards, count).zip(parts(states, count)).enumerate() {
            dispatch_narrow!(self.kernel, |simd| self.cells[slot].widen(simd, cells), else unreachable!());
            state.copy_from_slice(&self.state(slot).map(u32::from));
        }
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        self.kernel.vectorise(
            #[inline(always)]
            || pick_few(rng, actions, |slot| self.legal_bits(slot)),
        );
    }
}
