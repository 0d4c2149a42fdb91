//! Tetris: what its presets share, and a module for each.

pub mod basic;
pub mod guideline;
pub mod research;

use crate::rng::Rng;

/// The `(row, col)` offsets from the pivot of the pieces I, L, J, T, Z, S and O.
const SHAPES: [[(i32, i32); 4]; 7] = [
    [(0, 0), (0, 1), (0, -1), (0, 2)],
    [(0, 0), (0, 1), (0, -1), (-1, 1)],
    [(0, 0), (0, 1), (0, -1), (-1, -1)],
    [(0, 0), (0, 1), (0, -1), (-1, 0)],
    [(0, 0), (0, 1), (-1, -1), (-1, 0)],
    [(0, 0), (0, -1), (-1, 1), (-1, 0)],
    [(0, 0), (-1, 0), (-1, -1), (0, -1)],
];

/// How many of each piece's four turns differ in shape.
const DISTINCT_SHAPES: [usize; 7] = [2, 4, 4, 4, 2, 2, 1];

/// How an observation shows the falling piece.
const FALLING_CELL: u8 = 8;

fn draw_piece(rng: &mut Rng) -> u8 {
    rng.below(SHAPES.len()) as u8
}

/// Removes the full rows of a board `cols` wide, moves those above them down, and counts them.
#[inline]
pub fn clear_lines(cells: &mut [u8], cols: usize) -> usize {
    let mut cleared = 0;
    for row in (0..cells.len() / cols).rev() {
        let span = row * cols..(row + 1) * cols;
        if cells[span.clone()].iter().all(|&cell| cell != 0) {
            cleared += 1;
        } else if cleared > 0 {
            cells.copy_within(span, (row + cleared) * cols);
        }
    }
    cells[..cleared * cols].fill(0);
    cleared
}
