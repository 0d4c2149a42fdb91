//! The features of all of a position's placements, with a placement in each lane.
//!
//! A piece that clears no row changes each feature by what it touches, so the board is counted once
//! and each lane adds its change. The few that clear rows are counted in full by [`Stack`].

use super::position::ResearchPosition;
use super::profile::{DISTINCT_TURNS, Profile};
use crate::base::bits::ones;
use crate::base::vector::{Simd, U32s, U64s, dispatch};
use crate::games::tetris::features::Stack;

/// The walls that are kept left of the first column.
const WALLS: usize = 2;
/// A word for each column from index [`WALLS`] on, with bit 0 for the top row. A wall's is 0.
type Words = [u32; WALLS + 16 + 16 + 6];

/// The features of one action. The first is doubled, so that all are whole.
type Counts = [u32; 8];

impl ResearchPosition {
    /// Writes each action's features and the rows that it clears, or 0 where it is not legal.
    pub(super) fn write_features(&self, features: &mut [[f32; 8]], rows_cleared: &mut [i64]) {
        let count = 4 * self.matrix.cols();
        assert_eq!([features.len(), rows_cleared.len()], [count; 2]);
        rows_cleared.fill(0);
        let kernel = self.matrix.kernel();
        let uncounted = match kernel.level() {
            Some(level) => dispatch!(level, |simd| self.count_in_lanes(simd, features)),
            None => {
                features.fill([0.0; 8]);
                self.legal
            }
        };
        if uncounted == 0 {
            return;
        }
        kernel.vectorise(
            #[inline(always)]
            || {
                let stack = Stack::new(&self.matrix);
                for action in ones(uncounted) {
                    let (rows, own) = stack.evaluate(self.resting(action));
                    (rows_cleared[action], features[action]) = (rows.into(), own);
                }
            },
        );
    }

    /// Gives a bit for each action that clears a row, and whose features are therefore wrong.
    #[inline(always)]
    fn count_in_lanes<S: Simd>(&self, simd: S, features: &mut [[f32; 8]]) -> u64 {
        let (board, cols) = (Columns::new(simd, self), self.matrix.cols());
        let (distinct, repeats) = features.split_at_mut(DISTINCT_TURNS[self.piece as usize] * cols);
        repeats.fill([0.0; 8]);
        let (all, mut clearing) = (bytemuck::cast_slice_mut::<_, Counts>(distinct), 0);
        for (turns, counts) in all.chunks_exact_mut(cols).enumerate() {
            for (vector, counts) in counts.chunks_mut(U32s::<S>::LANES).enumerate() {
                let left = vector * U32s::<S>::LANES;
                let action = turns * cols + left;
                let legal = (self.legal >> action) as u32 & ((1 << counts.len()) - 1);
                if legal == 0 {
                    counts.fill([0; 8]);
                    continue;
                }
                let lane_bits = U32s::from_fn(simd, |lane| 1 << lane);
                let is_legal = (lane_bits & legal).equal(lane_bits);
                let (lanes, full) = board.with_piece(simd, Profile::of(self.piece, turns), left);
                store(lanes, is_legal, counts);
                if !(full & is_legal).is_zero() {
                    let lanes = ones(legal.into()).filter(|&lane| full.lane(lane) != 0);
                    clearing = lanes.fold(clearing, |bits, lane| bits | 1 << (action + lane));
                }
            }
        }
        for counts in all {
            for (count, unit) in counts.iter_mut().zip([0.5, 1., 1., 1., 1., 1., 1., 1.]) {
                *count = (count.cast_signed() as f32 * unit).to_bits();
            }
        }
        clearing
    }
}

/// A board, and its features as it stands.
struct Columns {
    empty: Words,
    /// The empty cells between two filled ones.
    wells: Words,
    /// How many cells are empty from the top. This is a number.
    room: Words,
    /// For each number of empty cells up to four, the rows that have so many.
    rows_lacking: [u32; 8],
    rows_with_holes: u32,
    rows: u32,
    row_transitions: u32,
    column_transitions: u32,
    holes: u32,
    cumulative_wells: u32,
    hole_depth: u32,
}

impl Columns {
    #[inline(always)]
    fn new<S: Simd>(simd: S, position: &ResearchPosition) -> Self {
        let (matrix, lanes) = (&position.matrix, U32s::<S>::LANES);
        let (rows, cols) = (matrix.rows().min(32), matrix.cols().min(16));
        let (mut empty, mut wells, mut room): (Words, Words, Words) = ([0; _], [0; _], [0; _]);
        for (word, &rows) in room[WALLS..].iter_mut().zip(&position.skyline.0[..16]) {
            *word = rows.into();
        }
        let (mut gaps, mut rows_lacking) = ([0; 32], [0; 8]);
        for (row, gaps) in gaps[..rows].iter_mut().enumerate() {
            *gaps = u32::from(matrix.mask(row)) ^ ((1 << cols) - 1);
            rows_lacking[gaps.count_ones().min(7) as usize] |= 1 << row;
        }
        for first in (0..cols).step_by(lanes) {
            let column_bits = U32s::from_fn(simd, |lane| 1 << lane) << first as u32;
            let mut words = U32s::zero(simd);
            for &gaps in gaps[..rows].iter().rev() {
                words = words + words - (column_bits & gaps).equal(column_bits);
            }
            words.store(&mut empty[WALLS + first..]);
        }

        let (mut sums, mut all_holes) = ([U64s::zero(simd); 5], U32s::zero(simd));
        for at in (WALLS..WALLS + cols).step_by(lanes) {
            let here = U32s::load(simd, &empty[at..]);
            let left = U32s::load(simd, &empty[at - 1..]);
            let holes = here & (here + 1);
            let mut above_a_hole = holes;
            for rows in [1, 2, 4, 8, 16] {
                above_a_hole |= above_a_hole >> rows;
            }
            all_holes |= holes;
            sums[0] += total(here.and_not(left));
            sums[1] += total(holes.and_not(holes << 1));
            sums[2] += total(holes);
            sums[3] += total(above_a_hole.and_not(here));
            let mut well = here.and_not(left | U32s::load(simd, &empty[at + 1..]));
            well.store(&mut wells[at..]);
            while !well.is_zero() {
                sums[4] += total(well);
                well = well << 1 & here;
            }
        }
        let sum = |lanes: U64s<S>| lanes.fold(|sum, lane| sum + lane) as u32;
        Self {
            empty,
            wells,
            room,
            rows_lacking,
            rows_with_holes: all_holes.fold(|any, lane| any | lane),
            rows: rows as u32,
            // A run of empty cells has a transition at each end, unless it is open to the sky.
            row_transitions: 2 * sum(sums[0]),
            column_transitions: 2 * sum(sums[1]) + cols as u32,
            holes: sum(sums[2]),
            hole_depth: sum(sums[3]),
            cumulative_wells: sum(sums[4]),
        }
    }

    /// The counts for a piece in each column from `left` on, and the rows that it fills there.
    #[inline(always)]
    fn with_piece<S: Simd>(
        &self,
        simd: S,
        piece: &Profile,
        left: usize,
    ) -> ([U32s<S>; 8], U32s<S>) {
        let (left, zero) = (left % 16, U32s::zero(simd));
        let (width, height) = (usize::from(piece.width).min(4), piece.height.min(4));
        let under = |words: &Words, col: usize| U32s::load(simd, &words[WALLS + left + col..]);

        // The piece's top row, as a number and as a bit.
        let (mut top, mut above) = (!zero, !zero);
        for col in 0..width {
            let (empty, depth) = (under(&self.empty, col), u32::from(piece.depths[col]));
            top = top.min(under(&self.room, col) - depth);
            above &= empty.and_not(empty + 1) >> depth;
        }
        let top_bit = above + 1;

        let mut window = [zero; WALLS + 4 + WALLS];
        for (col, words) in window.iter_mut().enumerate() {
            *words = U32s::load(simd, &self.empty[left + col..]);
        }
        let (mut holes, mut hole_runs, mut hole_depth) = (zero, zero, zero);
        let (mut hole_rows, mut wells_lost) = (U32s::splat(simd, self.rows_with_holes), zero);
        for col in 0..width {
            let (first, depth) = (u32::from(piece.tops[col]), u32::from(piece.depths[col]));
            let (empty, wells) = (window[WALLS + col], under(&self.wells, col));
            let (first_bit, end_bit) = (top_bit << first, top_bit << depth);
            window[WALLS + col] = empty.and_not(end_bit - first_bit);
            // The empty rows from the piece's highest cell here down to the old stack.
            let mut run = under(&self.room, col) - top - first;
            // A well cell above the piece is that much less deep, and one in it is gone.
            wells_lost += (wells & (first_bit - 1)).count_ones() * run;
            for row in first..depth {
                wells_lost += run.and_not((wells & top_bit << row).zeros());
                run = run - 1;
            }
            holes += run;
            hole_runs += run.zeros() + 1;
            hole_rows |= empty.and_not(empty + 1).and_not(end_bit - 1);
            let covers_none = (run | empty & (empty + 1)).zeros();
            hole_depth += U32s::splat(simd, depth - first).and_not(covers_none);
        }

        // Each of the piece's rows splits a run of empty cells, into two or fewer.
        let (mut row_runs, mut wells_gained, mut full) = (zero + u32::from(height), zero, zero);
        for row in 0..height {
            let (bit, length) = (top_bit << row.into(), piece.lengths[usize::from(row)]);
            let start = WALLS + usize::from(piece.starts[usize::from(row)]);
            let end = (start + usize::from(length)).min(WALLS + 4);
            for (beside, beyond) in [(start - 1, start - 2), (end, end + 1)] {
                let (empty, beyond) = (window[beside % 8], window[beyond % 8]);
                row_runs += (empty & bit).zeros();
                // The carry runs from a new well cell through the empty ones below it.
                let well = (empty & bit).and_not(beyond);
                wells_gained += empty.and_not(empty + well).cast::<u8>().count_ones().cast();
            }
            full |= bit & self.rows_lacking[usize::from(length) % 8];
        }

        let counts = [
            zero + (2 * self.rows - 1 - u32::from(height)) - top - top,
            zero,
            row_runs + row_runs + self.row_transitions,
            hole_runs + hole_runs + self.column_transitions,
            holes + self.holes,
            wells_gained.sum_bytes() - wells_lost + self.cumulative_wells,
            hole_depth + self.hole_depth,
            hole_rows.count_ones(),
        ];
        (counts, full)
    }
}

/// The set bits, counted in a few lanes.
#[inline(always)]
fn total<S: Simd>(words: U32s<S>) -> U64s<S> {
    words.cast::<u8>().count_ones().sum_bytes()
}

/// Writes the first lanes, or 0 where the mask lacks them.
#[inline(always)]
fn store<S: Simd>(features: [U32s<S>; 8], mask: U32s<S>, counts: &mut [Counts]) {
    let [a, b, c, d, e, f, g, h] = features;
    let first = U32s::transpose([a & mask, b & mask, c & mask, d & mask]);
    let last = U32s::transpose([e & mask, f & mask, g & mask, h & mask]);
    for block in 0..U32s::<S>::BLOCKS {
        for lane in 0..4 {
            if let Some(counts) = counts.get_mut(4 * block + lane) {
                *counts = bytemuck::cast([first[lane].block(block), last[lane].block(block)]);
            }
        }
    }
}
