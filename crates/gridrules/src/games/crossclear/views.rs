//! Turns boards that have a game in each lane into observations and masks, game after game, and back.

use std::ops::Range;

use super::rules::MAX_COLORS;
use super::sweeps::{Cell, EMPTY, GROUP, colors, legal_bits, legal_flags};
use crate::base::vector::{Simd, U8s, U32s, prefetch};

/// The games that are transposed together: as many as a block has bytes.
const GAMES: usize = 16;

/// The outputs from a game on.
pub(super) struct Views<'a> {
    pub(super) observations: &'a mut [u8],
    pub(super) masks: &'a mut [bool],
    /// A bit for each cell, in [`legal_bytes`] for each game.
    pub(super) legal: &'a mut [u8],
}

/// Leaves room for the bits of whole vectors.
#[inline(always)]
pub(super) fn legal_bytes(cells: usize) -> usize {
    cells.next_multiple_of(GROUP) / 8
}

impl Views<'_> {
    /// Writes some of a group's boards, of this length, whose legal clicks have been marked.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        group: &[Cell],
        lanes: Range<usize>,
        length: usize,
    ) {
        let count = lanes.len();
        for first in (0..count).step_by(GAMES) {
            for start in (0..length.div_ceil(S::BYTES)).map(|run| run * S::BYTES) {
                // The writes skip from game to game, which the processor's prefetcher does not follow.
                let (ahead, bytes) = ((first + GAMES) * length + GAMES * start, GAMES * S::BYTES);
                if ahead + bytes <= self.masks.len() {
                    prefetch(self.observations, ahead, bytes);
                    prefetch(self.masks, ahead, bytes);
                }
                // The last run overlaps the one before, so as to end with the board.
                let from = start.min(length.saturating_sub(S::BYTES));
                let runs = runs_of_cells(simd, &group[from..], lanes.start + first);
                let runs = &runs[..GAMES.min(count - first)];
                let legal = games_from(self.legal, first, legal_bytes(length));
                let observations = games_from(self.observations, first, length);
                let masks = games_from(self.masks, first, length);
                for (&run, (legal, (cells, mask))) in
                    runs.iter().zip(legal.zip(observations.zip(masks)))
                {
                    let bits = (legal_bits(run) >> (start - from)).to_le_bytes();
                    legal[start / 8..][..S::BYTES / 8].copy_from_slice(&bits[..S::BYTES / 8]);
                    write_colors(run, &mut cells[from..]);
                    legal_flags(run).store_first_flags(&mut mask[from..]);
                }
            }
        }
    }
}

/// Writes as many of a group's boards, of this length, as there is room for.
#[inline(always)]
pub(super) fn write_boards<S: Simd>(simd: S, group: &[Cell], length: usize, boards: &mut [u8]) {
    for (part, boards) in boards.chunks_mut(GAMES * length).enumerate() {
        for start in (0..length.div_ceil(S::BYTES)).map(|run| run * S::BYTES) {
            let from = start.min(length.saturating_sub(S::BYTES));
            let runs = runs_of_cells(simd, &group[from..], part * GAMES);
            for (&run, cells) in runs.iter().zip(boards.chunks_exact_mut(length)) {
                write_colors(run, &mut cells[from..]);
            }
        }
    }
}

/// Fills a group's `cells` from boards of that length, which is at least a vector's, and counts
/// each one's tiles. Tells whether all hold only colours.
#[inline(always)]
pub(super) fn read_boards<S: Simd>(
    simd: S,
    boards: &[u8],
    cells: &mut [Cell],
    tiles: &mut [u16; GROUP],
) -> bool {
    let (length, mut highest) = (cells.len(), U8s::zero(simd));
    for (part, boards) in boards.chunks(GAMES * length).enumerate() {
        for start in (0..length.div_ceil(S::BYTES)).map(|run| run * S::BYTES) {
            let (from, mut runs) = (
                start.min(length - S::BYTES),
                [U8s::splat(simd, EMPTY); GAMES],
            );
            let games = boards.chunks_exact(length).zip(&mut tiles[part * GAMES..]);
            for (run, (board, tiles)) in runs.iter_mut().zip(games) {
                let colors = U8s::load(simd, &board[from..]);
                *tiles += ((!colors.zeros()).high_bits() >> (start - from)).count_ones() as u16;
                (highest, *run) = (highest.max(colors), colors | colors.zeros() & EMPTY);
            }
            let cells = &mut cells[from..][..S::BYTES];
            for (offset, lanes) in U8s::transpose(runs).iter().enumerate() {
                for block in 0..U8s::<S>::BLOCKS {
                    cells[16 * block + offset].as_chunks_mut().0[part % 4] = lanes.block(block);
                }
            }
        }
    }
    highest
        .saturating_sub(U8s::splat(simd, MAX_COLORS))
        .is_zero()
}

#[inline(always)]
fn games_from<T>(all: &mut [T], first: usize, length: usize) -> std::slice::ChunksExactMut<'_, T> {
    all[first * length..].chunks_exact_mut(length)
}

/// The board may be shorter than a vector.
#[inline(always)]
fn write_colors<S: Simd>(run: U8s<S>, cells: &mut [u8]) {
    if cells.len() >= S::BYTES {
        return colors(run).store(cells);
    }
    let mut all = [0; GROUP];
    colors(run).store(&mut all);
    cells.copy_from_slice(&all[..cells.len()]);
}

/// For each game from `first` on, a vector of the first of these cells.
///
/// This is written out in fours, since the compiler keeps a loop over sixteen vectors in memory.
#[inline(always)]
fn runs_of_cells<S: Simd>(simd: S, cells: &[Cell], first: usize) -> [U8s<S>; GAMES] {
    let (cells, part) = (&cells[..S::BYTES], first % GROUP / GAMES);
    let a = four_cells(simd, cells, part, 0);
    let b = four_cells(simd, cells, part, 4);
    let c = four_cells(simd, cells, part, 8);
    let d = four_cells(simd, cells, part, 12);
    let [g0, g1, g2, g3] = four_runs([a[0], b[0], c[0], d[0]]);
    let [g4, g5, g6, g7] = four_runs([a[1], b[1], c[1], d[1]]);
    let [g8, g9, g10, g11] = four_runs([a[2], b[2], c[2], d[2]]);
    let [g12, g13, g14, g15] = four_runs([a[3], b[3], c[3], d[3]]);
    [
        g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g10, g11, g12, g13, g14, g15,
    ]
}

/// A lane for each game, with the four cells at an offset in each block of its run.
#[inline(always)]
fn four_cells<S: Simd>(simd: S, cells: &[Cell], part: usize, offset: usize) -> [U32s<S>; 4] {
    let a = blocks(simd, cells, part, offset);
    let b = blocks(simd, cells, part, offset + 1);
    let c = blocks(simd, cells, part, offset + 2);
    let d = blocks(simd, cells, part, offset + 3);
    let (ab, cd) = (a.interleave(b), c.interleave(d));
    let low = ab[0].cast::<u16>().interleave(cd[0].cast());
    let high = ab[1].cast::<u16>().interleave(cd[1].cast());
    [low[0].cast(), low[1].cast(), high[0].cast(), high[1].cast()]
}

/// One part of a group's games in each block. The first block has the cell at `offset`, and each of
/// the others the cell sixteen further on.
#[inline(always)]
fn blocks<S: Simd>(simd: S, cells: &[Cell], part: usize, offset: usize) -> U8s<S> {
    U8s::from_blocks(
        simd,
        #[inline(always)]
        |block| cells[16 * block + offset].as_chunks().0[part],
    )
}

#[inline(always)]
fn four_runs<S: Simd>(quarters: [U32s<S>; 4]) -> [U8s<S>; 4] {
    let [a, b, c, d] = U32s::transpose(quarters);
    [a.cast(), b.cast(), c.cast(), d.cast()]
}
