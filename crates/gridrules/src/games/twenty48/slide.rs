//! Slides many boards: each by its own action, or all by every one.

use std::ops::Range;

use super::boards::{Boards, Bytes, Size, ZEROS, dispatch_sized, lanes, vectors};
use super::legal::ACTION_BITS;
use super::line::Line;
use super::moves::Lines;
use super::points::{Merges, Points};
use super::records::{BLOCK, write_records};
use super::rules::{DOWN, LEFT, RIGHT, UP};
use crate::base::vector::{Simd, U8s, dispatch};
use crate::traits::Expansion;

/// Asks for the memory that later passes will need for some boards.
type Fetch<'a> = &'a dyn Fn(Range<usize>);

/// What a slide did to each board.
pub(super) struct Slid {
    /// A mask.
    pub(super) moved: Bytes,
    /// How many cells it left empty, if it moved.
    pub(super) empty: Bytes,
    pub(super) points: Points,
}

impl Slid {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            moved: ZEROS,
            empty: ZEROS,
            points: Points::new(),
        }
    }
}

impl Boards {
    /// Slides each board by its action, if that is legal. `fetch` is told of each vector's boards.
    pub(super) fn slide(&mut self, actions: &[u16], fetch: Option<Fetch<'_>>, slid: &mut Slid) {
        dispatch_sized!(self, |simd, size| slide(
            simd, size, self, actions, fetch, slid
        ));
    }

    /// Writes what every action leads to.
    pub(super) fn expand(&self, into: Expansion<'_>) {
        self.write_masks(false, into.legal);
        let (points, afterstates) = (&mut [Points::new(), Points::new()], into.next_boards);
        dispatch_sized!(self, |simd, size| expand(
            simd,
            size,
            self,
            points,
            afterstates
        ));
        dispatch!(self.level, |_simd| Points::write_both_ways(
            points,
            into.rewards
        ));
    }
}

/// Turns each board so that its action is a slide to the left: by a half turn if it is to the right
/// or down, and then about the diagonal if it is up or down. Empty cells pad it to a square.
#[inline(always)]
fn slide<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    boards: &mut Boards,
    actions: &[u16],
    fetch: Option<Fetch<'_>>,
    slid: &mut Slid,
) {
    const { assert!(matches!([LEFT, UP, RIGHT, DOWN], [0, 1, 2, 3])) };
    let ((rows, cols), none) = (size.get(), U8s::zero(simd));
    let (cells, lines) = (&mut boards.cells[..rows * cols], rows.max(cols));
    let mut bytes = ZEROS;
    for (byte, &action) in bytes.iter_mut().zip(actions) {
        *byte = action as u8;
    }
    let ([mut grid, mut after], mut merges) = ([[[none; N]; N]; 2], Merges::<S, N>::new(simd));
    for first in vectors(simd, actions.len()) {
        if let Some(fetch) = fetch {
            fetch(first..first + S::BYTES);
        }
        let actions = lanes(simd, &bytes, first);
        // The low byte of `Turn::REST` is an index that gives no bit.
        let bits = U8s::repeat(simd, u128::from(ACTION_BITS).to_le_bytes()).shuffle(actions);
        let staying = (bits & U8s::load(simd, &boards.legal[first..])).zeros();
        (!staying).store(&mut slid.moved[first..]);
        let (horizontal, forward) = ((actions & 1).zeros(), (actions & 2).zeros());
        for row in 0..rows.div_ceil(2) {
            for col in 0..cols {
                let (far_row, far_col) = (rows - 1 - row, cols - 1 - col);
                let own = lanes(simd, &cells[row * cols + col], first);
                let other = lanes(simd, &cells[far_row * cols + far_col], first);
                grid[row][col] = forward.select(own, other);
                grid[far_row][far_col] = forward.select(other, own);
            }
        }
        let mut empty = U8s::splat(simd, (rows * cols).wrapping_sub(lines * N) as u8);
        for number in 0..lines {
            let mut line = grid[number];
            for (place, cell) in line.iter_mut().enumerate() {
                *cell = horizontal.select(*cell, grid[place][number]);
            }
            let line = Line::new(line, staying, merges.of_line(number));
            empty += line.empty;
            after[number] = line.merged();
        }
        for row in 0..rows.div_ceil(2) {
            for col in 0..cols {
                let (far_row, far_col) = (rows - 1 - row, cols - 1 - col);
                let own = horizontal.select(after[row][col], after[col][row]);
                let other = horizontal.select(after[far_row][far_col], after[far_col][far_row]);
                (forward.select(own, other)).store(&mut cells[row * cols + col][first..]);
                (forward.select(other, own)).store(&mut cells[far_row * cols + far_col][first..]);
            }
        }
        empty.store(&mut slid.empty[first..]);
        slid.points.set(first, &merges, lines);
    }
}

/// Finds the points of `LEFT` and `UP`, which their opposites share, and writes any afterstates.
#[inline(always)]
fn expand<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    boards: &Boards,
    points: &mut [Points; 2],
    afterstates: &mut [u8],
) {
    let (none, cells) = (U8s::zero(simd), &boards.cells[..size.cells()]);
    let mut merges = Merges::<S, N>::new(simd);
    let mut after = None;
    if !afterstates.is_empty() {
        after = Some([[[none; N]; N]; 4]);
    }
    let mut after = (after.as_mut()).map(|after| after.as_flattened_mut().as_flattened_mut());
    for first in vectors(simd, boards.count) {
        let legal = U8s::load(simd, &boards.legal[first..]);
        for action in 0..if after.is_some() { 4 } else { 2 } {
            let lines = Lines::new(size.get(), action);
            let is_illegal = (legal & 1 << action).zeros();
            for number in 0..lines.count {
                let mut line = [none; N];
                for (place, cell) in line.iter_mut().enumerate() {
                    if place < lines.length {
                        *cell = lanes(simd, &cells[lines.cell(number, place)], first);
                    }
                }
                let line = Line::new(line, none, merges.of_line(number));
                let Some(after) = &mut after else { continue };
                for (place, cell) in line.merged().into_iter().enumerate() {
                    if place < lines.length {
                        let index = action * cells.len() + lines.cell(number, place);
                        after[index] = cell.and_not(is_illegal);
                    }
                }
            }
            if let Some(points) = points.get_mut(action) {
                points.set(first, &merges, lines.count);
            }
        }
        if let Some(after) = &after {
            write_records(
                simd,
                &mut afterstates[first * 4 * cells.len()..],
                4 * cells.len(),
                #[inline(always)]
                |start, byte| after[start..][..BLOCK][byte],
            );
        }
    }
}
