//! The masks, the drop and the line clear of one matrix, with no branch on what its rows hold.

use super::GARBAGE;
use super::matrix::{MASKS, SKY};
use crate::base::vector::{Simd, U8s, U16s, U32s};

type Masks = [[u8; 2]; MASKS];
/// Sixteen masks, or 32 cells.
type Rows<S> = U16s<<S as Simd>::X32>;

/// Sets each row's mask to its filled cells. Gives whether every cell is a piece's, garbage or empty,
/// and no row is full.
#[inline(always)]
pub(super) fn read_masks<S: Simd>(
    simd: S,
    cells: &[u8],
    (rows, cols): (usize, usize),
    masks: &mut Masks,
) -> bool {
    let (narrow, simd) = (simd.x16(), simd.x32());
    let full = u16::MAX >> (16 - cols);
    let in_rows = U8s::from_bits(simd, u64::from(full) * 0x1_0001);
    let (mut highest, mut has_full_row) = (U8s::zero(simd), false);
    // Two rows fill a vector, as long as the second has 16 cells to read.
    let pairs = ((cells.len() + cols - 16) / cols).min(rows) / 2;
    let two_masks = masks[SKY..].as_flattened_mut().as_chunks_mut::<4>().0;
    for (pair, masks) in two_masks[..pairs].iter_mut().enumerate() {
        let cells = &cells[2 * pair * cols..][..cols + 16];
        let sixteen = |row: usize| {
            *cells[row * cols..]
                .first_chunk()
                .expect("it was cut to fit")
        };
        let both = U8s::from_blocks(simd, sixteen) & in_rows;
        let filled = !both.zeros().high_bits() as u32;
        *masks = filled.to_le_bytes();
        has_full_row |= (filled as u16 == full) | ((filled >> 16) as u16 == full);
        highest = highest.max(both ^ 1);
    }
    for row in 2 * pairs..rows {
        // The last rows are read with the end of those before, to stay within the cells.
        let start = (row * cols).min(cells.len() - 16);
        let places = U8s::from_fn(narrow, |lane| lane as u8) + (row * cols - start) as u8;
        let line = U8s::load(narrow, &cells[start..]).shuffle(places & 15);
        let line = U8s::repeat(simd, line.block(0)) & in_rows;
        let filled = !line.zeros().high_bits() as u16;
        masks[SKY + row] = filled.to_le_bytes();
        has_full_row |= filled == full;
        highest = highest.max(line ^ 1);
    }
    are_locked_cells(highest) & !has_full_row
}

/// [`read_masks`] for a whole board of ten columns, which it also copies.
#[inline(always)]
pub(super) fn read_tens<S: Simd, const ROWS: usize, const COLS: usize>(
    simd: S,
    cells: &[u8],
    lines: &mut [[u8; COLS]; ROWS],
    masks: &mut Masks,
) -> bool {
    const SELDOM_FILLED: usize = 16;
    let (cells, masks) = (&cells[..ROWS * COLS], &mut masks[SKY..]);
    let copy = lines.as_flattened_mut();
    if ROWS < 2 * SELDOM_FILLED {
        return read_ten_wide(simd, cells, copy, masks);
    }
    let (top, rest) = cells.split_at(SELDOM_FILLED * COLS);
    let (top_copy, rest_copy) = copy.split_at_mut(top.len());
    let (top_masks, rest_masks) = masks.split_at_mut(SELDOM_FILLED);
    let mut any = U8s::zero(simd.x32());
    for (from, to) in top.chunks_exact(32).zip(top_copy.chunks_exact_mut(32)) {
        let some = U8s::load(simd.x32(), from);
        some.store(to);
        any |= some;
    }
    top_masks.fill([0; 2]);
    read_ten_wide(simd, rest, rest_copy, rest_masks)
        && (any.is_zero() || read_ten_wide(simd, top, top_copy, top_masks))
}

/// Each cell gives a bit, and vectors cut those into rows. Rows come in eights, and any past
/// the cells are the floor's.
#[inline(always)]
fn read_ten_wide<S: Simd>(simd: S, cells: &[u8], copy: &mut [u8], masks: &mut [[u8; 2]]) -> bool {
    const FULL: u16 = (1 << 10) - 1;
    let (narrow, simd, length) = (simd.x16(), simd.x32(), cells.len());
    let (mut highest, mut empty) = (U8s::zero(simd), [0; 16]);
    for (word, bits) in empty[..length.div_ceil(32)].iter_mut().enumerate() {
        let start = (32 * word).min(length - 32);
        let some = U8s::load(simd, &cells[start..]);
        some.store(&mut copy[start..]);
        highest = highest.max(some ^ 1);
        *bits = some.zeros().high_bits() as u32 >> (32 * word - start);
    }
    let mut full_rows = 0;
    for eight in 0..length.div_ceil(80) {
        let (word, skipped) = (80 * eight / 32, 80 * eight % 32);
        let bits = U32s::from_fn(narrow, |lane| empty[word + lane] * u32::from(lane < 3));
        let bytes = U8s::from_fn(narrow, |lane| {
            ((skipped + lane / 2 * 10) / 8 + lane % 2) as u8
        });
        let raising = U16s::from_fn(narrow, |row| 1 << (6 - row * 10 % 8));
        let gaps = (bits.cast().shuffle(bytes).cast() * raising) >> 6;
        let floor = U16s::from_fn(narrow, |row| {
            u16::from(8 * eight + row >= length / 10).wrapping_neg()
        });
        let filled: U8s<_> = (gaps ^ FULL | floor).cast();
        filled.store(masks[8 * eight..].as_flattened_mut());
        full_rows |= (gaps | floor).zeros().cast().high_bits();
    }
    are_locked_cells(highest) & (full_rows == 0)
}

/// Takes the highest of some cells with their lowest bits flipped. That puts garbage next after the
/// pieces, and the falling cell last.
#[inline(always)]
pub(super) fn are_locked_cells<S: Simd>(highest: U8s<S>) -> bool {
    let allowed = U8s::splat(highest.simd(), GARBAGE ^ 1);
    highest.saturating_sub(allowed).is_zero()
}

/// For each column, a bit for each of the first 32 masks below the sky.
#[inline(always)]
pub(super) fn columns<S: Simd, const COLS: usize>(simd: S, masks: &Masks) -> [u32; COLS] {
    let near = load(simd, masks[SKY..].as_flattened());
    let (far, mut columns) = (load(simd, masks[SKY + 16..].as_flattened()), [0; COLS]);
    for (to_sign, column) in (0..16).rev().zip(&mut columns) {
        *column = lane_bits::<S>(near << to_sign, far << to_sign) as u32;
    }
    columns
}

/// Bit `i` for each mask `i`, down to the floor, where the top row of a piece would collide.
#[inline(always)]
pub(super) fn collisions<S: Simd, const ROWS: usize>(simd: S, masks: &Masks, piece: u64) -> u64 {
    let mut free = lane_bits::<S>(
        free_at(simd, masks, piece, 0),
        free_at(simd, masks, piece, 16),
    );
    if SKY + ROWS >= 32 {
        // The last vector overlaps the one before, to stay within the masks.
        let far = free_at(simd, masks, piece, 29);
        free |= lane_bits::<S>(far, Rows::<S>::zero(simd.x32())) << 29;
    }
    !free
}

#[inline(always)]
fn free_at<S: Simd>(simd: S, masks: &Masks, piece: u64, first: usize) -> Rows<S> {
    let mut hits = Rows::<S>::zero(simd.x32());
    for row in 0..4 {
        hits |= load(simd, masks[first + row..].as_flattened()) & (piece >> (16 * row)) as u16;
    }
    hits.zeros()
}

/// One bit for each of the first `rows` rows whose mask is `full`.
#[inline(always)]
pub(super) fn full_rows<S: Simd, const ROWS: usize>(
    simd: S,
    masks: &Masks,
    full: u16,
    rows: usize,
) -> u64 {
    let full = Rows::<S>::splat(simd.x32(), full);
    let near = load(simd, masks.as_flattened()).equal(full);
    let middle = load(simd, masks[16..].as_flattened()).equal(full);
    let mut equal = lane_bits::<S>(near, middle);
    if SKY + ROWS > 32 {
        let far = load(simd, masks[32..].as_flattened()).equal(full);
        equal |= lane_bits::<S>(far, Rows::<S>::zero(simd.x32())) << 32;
    }
    equal >> SKY & ((1 << rows) - 1)
}

/// Moves the rows above `row` down onto it, and empties the top one.
#[inline(always)]
pub(super) fn remove_row<S: Simd, const ROWS: usize, const WIDTH: usize>(
    simd: S,
    rows: &mut [[u8; WIDTH]; ROWS],
    row: usize,
) {
    const { assert!(WIDTH.is_multiple_of(2), "rows move 16 bits at a time") };
    let end = Rows::<S>::splat(simd.x32(), ((row + 1) * WIDTH) as u16);
    let bytes = rows.as_flattened_mut();
    // From the end, each vector is read before it is overwritten. The first overlaps the second.
    let first = lowered::<S, WIDTH>(simd, bytes, WIDTH, end);
    for vector in 1..=(bytes.len() - WIDTH) / 32 {
        let at = bytes.len() - 32 * vector;
        lowered::<S, WIDTH>(simd, bytes, at, end).store(&mut bytes[at..]);
    }
    first.store(&mut bytes[WIDTH..]);
    rows[0] = [0; WIDTH];
}

/// The vector at `at`, once the bytes before `end` have moved down a row.
#[inline(always)]
fn lowered<S: Simd, const WIDTH: usize>(
    simd: S,
    bytes: &[u8],
    at: usize,
    end: Rows<S>,
) -> U8s<S::X32> {
    let places = Rows::<S>::from_fn(simd.x32(), |lane| 2 * lane as u16) + at as u16;
    let (above, here) = (load(simd, &bytes[at - WIDTH..]), load(simd, &bytes[at..]));
    end.greater(places).select(above, here).cast()
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> Rows<S> {
    U8s::load(simd.x32(), bytes).cast()
}

/// One bit for the sign of each lane of two vectors.
#[inline(always)]
fn lane_bits<S: Simd>(low: Rows<S>, high: Rows<S>) -> u64 {
    let bits = low.pack(high).cast().high_bits() as u32;
    // Packing works block by block, which swaps the middle bytes.
    (bits & 0xff00_00ff | bits.swap_bytes() & 0x00ff_ff00).into()
}
