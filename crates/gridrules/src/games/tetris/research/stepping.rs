//! The model's step, which plays on the boards as they are given and makes no positions.

use super::outline::{Outline, SLACK};
use super::skyline::Skyline;
use crate::base::masks::write_long_mask;
use crate::base::vector::{Simd, U8s};
use crate::games::tetris::Piece;
use crate::games::tetris::row_vectors::are_locked_cells;
use crate::traits::{Moves, Word};

/// So many boards go through each pass, which lets the stores of the one before land.
const GROUP: usize = 16;

/// [`Lanes::step_in_lanes`](crate::traits::Lanes::step_in_lanes), for states of one entry.
#[inline(always)]
pub(super) fn step_boards<S: Simd>(simd: S, size: (usize, usize), moves: Moves<'_>) -> bool {
    let ((rows, cols), total) = (size, moves.actions.len());
    let (length, bands) = (rows * cols, Bands::new(simd.x32(), size));
    let mut cells = vec![0; total.min(GROUP) * length + SLACK];
    let mut tops = [[0; 32 + 16]; GROUP];
    let mut outlines = [Outline {
        skyline: Skyline([0; _]),
        piece: Piece::I,
        legal: 0,
    }; GROUP];
    for first in (0..total).step_by(GROUP) {
        let count = GROUP.min(total - first);
        let boards = first * length..(first + count) * length;
        cells[..boards.len()].copy_from_slice(&moves.boards[boards.clone()]);
        for (index, tops) in tops[..count].iter_mut().enumerate() {
            if !bands.scan(&cells[index * length..], tops) {
                return false;
            }
        }
        for (index, outline) in outlines[..count].iter_mut().enumerate() {
            let Some(piece) = Piece::numbered(moves.states[first + index]) else {
                return false;
            };
            (outline.skyline, outline.piece) = (bands.skyline(&tops[index]), piece);
            let action = moves.actions[first + index].into();
            if outline.skyline.has_room(piece, action, cols) {
                let cleared = outline.place(simd, &mut cells[index * length..], size, action);
                moves.rewards[first + index] = cleared.into();
                outline.piece = Piece::random(&mut Word(moves.words[first + index]));
            }
        }
        for (index, outline) in (first..).zip(&mut outlines[..count]) {
            outline.find_legal(simd, cols);
            moves.next_states[index] = outline.piece as u32;
            moves.terminated[index] = outline.legal == 0;
            write_long_mask(
                simd.x32(),
                &[outline.legal],
                &mut moves.masks[index * 4 * cols..][..4 * cols],
            );
        }
        moves.next_boards[boards.clone()].copy_from_slice(&cells[..boards.len()]);
    }
    true
}

/// Reads a board in bands of as many whole rows as a vector of 32 bytes holds.
struct Bands<S: Simd> {
    rows: usize,
    cols: usize,
    height: usize,
    /// Each lane's row in its band.
    lane_rows: U8s<S>,
    /// One bit for the first lane of each row.
    row_starts: u64,
}

impl<S: Simd> Bands<S> {
    #[inline(always)]
    fn new(simd: S, (rows, cols): (usize, usize)) -> Self {
        let height = (32 / cols).min(rows);
        let row_starts: u64 = (0..height).map(|row| 1 << (row * cols)).sum();
        let row_of = |lane: usize| (row_starts & ((2 << lane) - 1)).count_ones() as u8 - 1;
        Self {
            rows,
            cols,
            height,
            lane_rows: U8s::from_fn(simd, row_of),
            row_starts,
        }
    }

    /// Writes the highest row in which each lane meets a filled cell, and tells whether a game can
    /// have the board. The slack after it is checked too.
    #[inline(always)]
    fn scan(&self, cells: &[u8], tops: &mut [u8]) -> bool {
        let (simd, last) = (self.lane_rows.simd(), self.rows - self.height);
        let (mut highest, mut borrows) = (U8s::zero(simd), 0);
        let mut top = U8s::splat(simd, self.rows as u8);
        let (mut start, mut rows) = (0, self.lane_rows);
        let (last_start, last_rows) = (last * self.cols, self.lane_rows + last as u8);
        loop {
            let band = U8s::load(simd, &cells[start..start + 32]);
            let (empty, gaps) = (band.zeros(), band.zeros().high_bits());
            (highest, top) = (highest.max(band ^ 1), top.min(rows | empty));
            // Only a row with no gaps borrows.
            borrows |= gaps.wrapping_sub(self.row_starts) & !gaps;
            if start == last_start {
                break;
            }
            // The last band may overlap the one before.
            start = last_start.min(start + self.height * self.cols);
            rows = last_rows.min(rows + self.height as u8);
        }
        top.store(tops);
        are_locked_cells(highest) & (borrows & self.row_starts << (self.cols - 1) == 0)
    }

    /// Joins what [`Self::scan`] wrote.
    #[inline(always)]
    fn skyline(&self, tops: &[u8; 32 + 16]) -> Skyline {
        let (simd, mut skyline) = (self.lane_rows.simd().x16(), Skyline([0; _]));
        let mut room = U8s::from_bits(simd, (1 << self.cols) - 1);
        for row in 0..self.height {
            room = room.min(U8s::load(simd, &tops[row * self.cols % 32..]));
        }
        room.store(&mut skyline.0);
        skyline
    }
}
