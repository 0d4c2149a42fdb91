//! One board in registers of 16 bytes, with no branch on ordinary tiles.
//!
//! A 4 × 4 board fills one, with a row in each 32-bit lane. Bytes, unlike the usual nibbles, stay
//! exact past 32768.

use super::line::Line;
use super::moves;
use super::odds::{Odds, ROLLS_FOR_A_CELL};
use super::position::Position2048;
use super::rules::{LEFT, RIGHT, UP};
use crate::base::vector::{Simd, U8s, U16s, U32s, U64s};

/// For each action, a shuffle that makes it a slide to the left. Each is its own inverse.
static FACE_LEFT: [[u8; 16]; 4] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
    [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12],
    [15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0],
];

/// In a shuffle, this index gives 0.
const Z: u8 = 0x80;

/// For a column, a shuffle that copies its byte over the rest of each row, and clears those before.
const FROM_COLUMN: [[u8; 16]; 3] = [
    [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12],
    [Z, 1, 1, 1, Z, 5, 5, 5, Z, 9, 9, 9, Z, 13, 13, 13],
    [Z, Z, 2, 2, Z, Z, 6, 6, Z, Z, 10, 10, Z, Z, 14, 14],
];

/// Slides the tiles, and gives the points.
#[inline(always)]
pub(super) fn slide<S: Simd>(simd: S, cells: &mut [u8; 16], action: usize) -> i64 {
    let face_left = U8s::repeat(simd, FACE_LEFT[action % 4]);
    let mut rows = U8s::repeat(simd, *cells).shuffle(face_left);
    let gaps = rows.zeros();
    for column in [2, 1, 0] {
        rows = close_gaps(rows, gaps, column);
    }

    // A tile takes its right neighbour if they are equal, unless it is itself taken.
    let equal = rows.equal(moved_left(rows)).and_not(rows.zeros());
    let first_of_run = equal.and_not(moved_right(equal));
    let takes = equal.and_not(moved_right(first_of_run));
    let taken = moved_right(takes);
    let merged = (rows - takes).and_not(taken);
    let slid = close_gaps(close_gaps(merged, taken, 2), taken, 1);
    *cells = slid.shuffle(face_left).block(0);
    sum_of_tiles(merged & takes)
}

/// [`slide`] at any size, with a line in each lane. Each cell is doubled, so eight rows transpose.
#[inline(always)]
pub(super) fn slide_by_lines<S: Simd>(simd: S, position: &mut Position2048, action: usize) -> i64 {
    let (rows, cols) = (usize::from(position.rows), usize::from(position.cols));
    let (is_horizontal, none) = (matches!(action, LEFT | RIGHT), U8s::zero(simd));
    let mut grid = [none.cast::<u16>(); 8];
    for (row, lanes) in grid[..rows].iter_mut().enumerate() {
        let eight = u64::from_le_bytes(position.cells[row * cols..].as_chunks().0[0]);
        let bytes = U64s::splat(simd, eight & u64::MAX >> (64 - 8 * cols)).cast::<u8>();
        *lanes = bytes.interleave(bytes)[0].cast();
    }
    let last = if is_horizontal { cols } else { rows } - 1;
    // This is its own inverse. The padding stays at the far end.
    let order = |place: usize| match action {
        LEFT | UP => place,
        _ => last.wrapping_sub(place) % 8,
    };
    if is_horizontal {
        grid = U16s::transpose(grid);
    }
    // The work grows with the square of a line's length.
    let points = match last {
        ..6 => slide_lanes::<S, 6>(&mut grid, order),
        _ => slide_lanes::<S, 8>(&mut grid, order),
    };
    if is_horizontal {
        grid = U16s::transpose(grid);
    }
    // Each row covers what the one before spilt.
    for (row, &lanes) in grid[..rows].iter().enumerate() {
        let bytes = (lanes >> 8).pack(none.cast()).block(0);
        position.cells[row * cols..][..8].copy_from_slice(&bytes[..8]);
    }
    points
}

/// Slides the lines whose cells are at the first `N` places of an order, and gives the points.
#[inline(always)]
fn slide_lanes<S: Simd, const N: usize>(
    grid: &mut [U16s<S>; 8],
    order: impl Fn(usize) -> usize,
) -> i64 {
    let none = U8s::zero(grid[0].simd());
    let (mut line, mut merges) = ([none; N], [none; 4]);
    for (place, cell) in line.iter_mut().enumerate() {
        *cell = grid[order(place)].cast();
    }
    let slid = Line::new(line, none, &mut merges).merged();
    for (place, cell) in slid.iter().enumerate() {
        grid[order(place)] = cell.cast();
    }
    // A merge scores twice its tile, and one of each doubled byte is enough.
    let low = U16s::splat(none.simd(), 0xff).cast::<u8>();
    let [a, b, c, d] = merges;
    2 * (sum_of_tiles(low.select(a, b)) + sum_of_tiles(low.select(c, d)))
}

/// Adds the tile of each word in turn, and gives a bit for each action that is then legal.
#[inline(always)]
pub(super) fn add_tiles<S: Simd, const N: usize>(
    simd: S,
    cells: &mut [u8; 16],
    odds: Odds,
    words: [u32; N],
) -> u8 {
    let mut board = U8s::repeat(simd, *cells);
    for word in words {
        board |= new_tile(board, odds, word);
    }
    *cells = board.block(0);
    legal(board)
}

#[inline(always)]
fn moved_left<S: Simd>(rows: U8s<S>) -> U8s<S> {
    (rows.cast::<u32>() >> 8).cast()
}

#[inline(always)]
fn moved_right<S: Simd>(rows: U8s<S>) -> U8s<S> {
    (rows.cast::<u32>() << 8).cast()
}

/// In each row that has a gap in this column, moves the later bytes onto it.
#[inline(always)]
fn close_gaps<S: Simd>(rows: U8s<S>, gaps: U8s<S>, column: usize) -> U8s<S> {
    let moving = gaps.shuffle(U8s::repeat(rows.simd(), FROM_COLUMN[column]));
    moving.select(moved_left(rows), rows)
}

#[inline(always)]
fn sum_of_tiles<S: Simd>(tiles: U8s<S>) -> i64 {
    const LOW_BYTES: [u8; 16] = [0, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    const HIGH_BYTES: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
    let simd = tiles.simd();
    if tiles.greater(U8s::splat(simd, 15)).high_bits() != 0 {
        return moves::sum_of_tiles(tiles.block(0).into_iter());
    }
    let low = U8s::repeat(simd, LOW_BYTES).shuffle(tiles).sum_bytes();
    let high = U8s::repeat(simd, HIGH_BYTES).shuffle(tiles).sum_bytes();
    let halves = low + (high << 8);
    (halves.lane(0) + halves.lane(1)).cast_signed()
}

/// A board with only the [tile](Odds::new_tile) that the word gives.
#[inline(always)]
fn new_tile<S: Simd>(board: U8s<S>, odds: Odds, word: u32) -> U8s<S> {
    const FIRST_HALF: [u8; 16] = [Z, Z, Z, Z, Z, Z, Z, Z, 7, 7, 7, 7, 7, 7, 7, 7];
    let (simd, empty) = (board.simd(), board.zeros());
    let mut seen = (empty & 1).cast::<u64>();
    for bits in [8, 16, 32] {
        seen = (seen.cast::<u8>() + (seen << bits).cast()).cast();
    }
    let seen = seen.cast::<u8>();
    let seen = seen + seen.shuffle(U8s::repeat(simd, FIRST_HALF));

    let count = seen.moved_in_blocks(-15).cast::<u64>();
    let product = U32s::splat(simd, word).cast::<u64>().mul_wide(count);
    let rest = product.mul_wide(U64s::splat(simd, ROLLS_FOR_A_CELL.into()));
    let high_half = U8s::splat(simd, 4);
    let is_two = U8s::splat(simd, odds.twos).greater(rest.cast::<u8>().shuffle(high_half));
    let chosen = (seen - 1).equal(product.cast::<u8>().shuffle(high_half));
    chosen & empty & (is_two + 2)
}

#[inline(always)]
fn legal<S: Simd>(board: U8s<S>) -> u8 {
    const TOP_ROWS: [u8; 16] = [!0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0];
    let simd = board.simd();
    let left_columns = U32s::splat(simd, 0x00ff_ffff).cast();
    let [left, right] = movable(board, moved_left(board), left_columns);
    let [up, down] = movable(
        board,
        board.moved_in_blocks(-4),
        U8s::repeat(simd, TOP_ROWS),
    );
    // Packing keeps what is not zero so, and leaves one 32-bit lane for each action.
    let blocked = left.pack(up).pack(right.pack(down)).cast::<u32>().zeros();
    let bytes = blocked.pack(blocked).cast::<u16>();
    !bytes.pack(bytes).cast::<u8>().high_bits() as u8 & 15
}

/// Where a tile can move back onto each cell from the next, and on from each cell to the next.
#[inline(always)]
fn movable<S: Simd>(board: U8s<S>, next: U8s<S>, has_next: U8s<S>) -> [U16s<S>; 2] {
    let (empty, next_empty, equal) = (board.zeros(), next.zeros(), board.equal(next));
    let back = (empty | equal).and_not(next_empty);
    let on = (next_empty | equal).and_not(empty) & has_next;
    [back.cast(), on.cast()]
}
