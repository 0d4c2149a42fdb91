//! The legal actions of many boards.

use super::boards::{Boards, Bytes, Size, dispatch_sized, lanes, vectors};
use super::records::BLOCK;
use super::rules::{DOWN, LEFT, RIGHT, UP};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Simd, U8s, U32s, dispatch};

/// Each action's bit, in that action's byte.
pub(super) const ACTION_BITS: u32 = 0x0804_0201;

impl Boards {
    pub(super) fn find_legal(&mut self) {
        let (count, cells, legal) = (self.count, &self.cells[..], &mut *self.legal);
        dispatch_sized!(self, |simd, size| for first in vectors(simd, count) {
            find_legal(simd, size, cells, first).store(&mut legal[first..]);
        });
    }

    /// Writes whether each action is legal. A game that is over has all its flags set to `once_over`.
    pub(super) fn write_masks(&self, once_over: bool, masks: &mut [bool]) {
        dispatch!(self.level, |simd| write_masks(
            simd,
            &self.legal,
            once_over,
            masks
        ));
    }

    #[inline(always)]
    pub(super) fn write_over(&self, flags: &mut [bool]) {
        for (is_over, &legal) in flags.iter_mut().zip(&*self.legal) {
            *is_over = legal == 0;
        }
    }
}

/// A comparison would give a mask, which AVX-512 keeps in slower registers.
#[inline(always)]
pub(super) fn one_if_empty<S: Simd>(cell: U8s<S>) -> U8s<S> {
    U8s::splat(cell.simd(), 1).saturating_sub(cell)
}

/// A bit for each action that changes the board.
#[inline(always)]
fn find_legal<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    cells: &[Bytes],
    first: usize,
) -> U8s<S> {
    let ((rows, cols), none) = (size.get(), U8s::zero(simd));
    let cells = &cells[..rows * cols];
    let [mut left, mut up, mut right, mut down] = [none; 4];
    // The least difference between neighbours in a row, and in a column.
    let (mut across, mut along) = (!none, !none);
    let (mut above, mut gaps_above) = ([none; N], none);
    for row in 0..rows {
        // A bit for each empty cell of the row, the leftmost highest.
        let (mut gaps, mut before) = (none, none);
        for (col, above) in above[..cols].iter_mut().enumerate() {
            let mut cell = lanes(simd, &cells[row * cols + col], first);
            let is_gap = one_if_empty(cell);
            gaps = gaps + gaps + is_gap;
            // Every pair of neighbours has one cell of this colour. If empty, it matches nothing.
            if (row + col) % 2 == 0 {
                cell -= is_gap;
            }
            if col > 0 {
                across = across.min(cell ^ before);
            }
            if row > 0 {
                along = along.min(cell ^ *above);
            }
            (before, *above) = (cell, cell);
        }
        left |= gaps.and_not(gaps + gaps);
        right |= (gaps + gaps).and_not(gaps);
        if row > 0 {
            up |= gaps_above.and_not(gaps);
            down |= gaps.and_not(gaps_above);
        }
        gaps_above = gaps;
    }
    let (row_pairs, column_pairs) = (across.zeros(), along.zeros());
    let has_next = ((1_u32 << cols) - 2) as u8;
    let mut legal = none;
    for (action, cause) in [
        (LEFT, left & has_next | row_pairs),
        (UP, up | column_pairs),
        (RIGHT, right & has_next | row_pairs),
        (DOWN, down | column_pairs),
    ] {
        legal |= U8s::splat(simd, 1 << action).and_not(cause.zeros());
    }
    legal
}

#[inline(always)]
fn write_masks<S: Simd>(
    simd: S,
    legal: &[u8; MAX_SLOTS + BLOCK],
    once_over: bool,
    masks: &mut [bool],
) {
    let board_of_lane = U8s::from_fn(simd, |lane| lane as u8 / 4);
    let bits = U32s::splat(simd, ACTION_BITS).cast();
    let once_over = U8s::splat(simd, 15 * u8::from(once_over));
    for (vector, masks) in masks.chunks_mut(S::BYTES).enumerate() {
        let block = legal[vector * S::BYTES / 4..].as_chunks().0[0];
        let legal = U8s::repeat(simd, block).shuffle(board_of_lane);
        ((legal | legal.zeros() & once_over) & bits).store_first_flags(masks);
    }
}
