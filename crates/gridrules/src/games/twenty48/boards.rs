//! Many boards of any one size, as an array for each cell, and so with a game in each byte lane.
//!
//! Each method is a short pass over all of them. The batch and the model combine those.

use std::ops::Range;

use super::line::Line;
use super::moves::Lines;
use super::points::{Merges, Points};
use super::records::{BLOCK, read_records, write_records};
use super::rules::{DOWN, LEFT, RIGHT, UP};
use super::tiles::{Tiles, Words};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Level, Simd, U8s, U32s, dispatch};
use crate::traits::Expansion;

/// A byte for each board.
pub(super) type Bytes = Aligned<[u8; MAX_SLOTS]>;
pub(super) const ZEROS: Bytes = Aligned([0; MAX_SLOTS]);

/// Asks for the memory that later passes will need for some boards.
type Fetch<'a> = &'a dyn Fn(Range<usize>);

/// Each action's bit, in that action's byte.
const ACTION_BITS: u32 = 0x0804_0201;

/// Rows and columns, at most `N` of each. With 4 they are constants, so that the loops unroll.
#[derive(Clone, Copy)]
struct Size<const N: usize>((u8, u8));

impl<const N: usize> Size<N> {
    #[inline(always)]
    fn get(self) -> (usize, usize) {
        let side = |side: u8| if N == 4 { N } else { N.min(side.into()) };
        (side(self.0.0), side(self.0.1))
    }

    #[inline(always)]
    fn cells(self) -> usize {
        self.get().0 * self.get().1
    }
}

/// [`dispatch!`] with the boards' [`Size`] too.
macro_rules! dispatch_sized {
    ($boards:ident, |$simd:ident, $size:ident| $body:expr) => {
        if $boards.size == (4, 4) {
            let $size = Size::<4>($boards.size);
            dispatch!($boards.level, |$simd| $body)
        } else {
            let $size = Size::<8>($boards.size);
            dispatch!($boards.level, |$simd| $body)
        }
    };
}

/// Up to [`MAX_SLOTS`] boards. The rest of the last one's vector is empty.
#[derive(Clone)]
pub(super) struct Boards {
    pub(super) level: Level,
    pub(super) size: (u8, u8),
    pub(super) count: usize,
    /// Whether they are out of the cache when a step starts.
    pub(super) are_cold: bool,
    /// There are at least [`BLOCK`] arrays. Those past the last cell mean nothing.
    pub(super) cells: Vec<Bytes>,
    /// A bit for each legal action, with room to read a block from any board.
    pub(super) legal: Aligned<[u8; MAX_SLOTS + BLOCK]>,
}

/// What a slide did to each board.
pub(super) struct Slid {
    /// A mask.
    pub(super) moved: Bytes,
    /// How many cells it left empty, if it moved.
    empty: Bytes,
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
    pub(super) fn new(level: Level, size: (u8, u8), count: usize) -> Self {
        Self {
            level,
            size,
            count,
            are_cold: false,
            cells: vec![ZEROS; BLOCK.max((size.0 * size.1).into())],
            legal: Aligned([0; _]),
        }
    }

    #[inline(always)]
    pub(super) fn num_cells(&self) -> usize {
        (self.size.0 * self.size.1).into()
    }

    /// Takes these boards in place of its own, and leaves their legal actions to be found.
    pub(super) fn read(&mut self, boards: &[u8]) {
        self.count = boards.len() / self.num_cells();
        let (count, cells) = (self.count, &mut self.cells[..]);
        dispatch_sized!(self, |simd, size| read(simd, size, boards, cells, count));
    }

    /// Writes each board, row after row.
    pub(super) fn write(&self, boards: &mut [u8]) {
        let (count, cells) = (self.count, &self.cells[..]);
        dispatch_sized!(self, |simd, size| write(simd, size, cells, boards, count));
    }

    /// Slides each board by its action, if that is legal. `fetch` is told of each vector's boards.
    pub(super) fn slide(&mut self, actions: &[u16], fetch: Option<Fetch<'_>>, slid: &mut Slid) {
        dispatch_sized!(self, |simd, size| slide(
            simd, size, self, actions, fetch, slid
        ));
    }

    /// Adds the tile of its word to each board that has slid, and finds the legal actions.
    pub(super) fn answer(&mut self, slid: &Slid, words: &Words) {
        self.add_tiles(&words.tiles(self.level, self.count, &slid.empty, &slid.moved));
        self.find_legal();
    }

    pub(super) fn add_tiles(&mut self, tiles: &Tiles) {
        let (count, cells) = (self.count, &mut self.cells[..]);
        dispatch_sized!(self, |simd, size| add_tiles(
            simd,
            &mut cells[..size.cells()],
            count,
            tiles
        ));
    }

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

/// The first board of each vector.
#[inline(always)]
pub(super) fn vectors<S: Simd>(_: S, count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(MAX_SLOTS).div_ceil(S::BYTES)).map(|vector| vector * S::BYTES)
}

#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S, bytes: &Bytes, first: usize) -> U8s<S> {
    U8s::load(simd, &bytes[first..])
}

#[inline(always)]
fn read<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    boards: &[u8],
    cells: &mut [Bytes],
    count: usize,
) {
    for first in vectors(simd, count) {
        read_records(
            simd,
            &boards[first * size.cells()..],
            size.cells(),
            #[inline(always)]
            |start, block| {
                for (cell, lanes) in cells[start..][..BLOCK].iter_mut().zip(block) {
                    lanes.store(&mut cell[first..]);
                }
            },
        );
    }
}

#[inline(always)]
fn write<S: Simd, const N: usize>(
    simd: S,
    size: Size<N>,
    cells: &[Bytes],
    boards: &mut [u8],
    count: usize,
) {
    for first in vectors(simd, count) {
        write_records(
            simd,
            &mut boards[first * size.cells()..],
            size.cells(),
            #[inline(always)]
            |start, byte| lanes(simd, &cells[start..][..BLOCK][byte], first),
        );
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

#[inline(always)]
fn add_tiles<S: Simd>(simd: S, cells: &mut [Bytes], count: usize, tiles: &Tiles) {
    for first in vectors(simd, count) {
        let mut to_pass = lanes(simd, &tiles.ranks, first);
        let exponent = lanes(simd, &tiles.exponents, first);
        for bytes in &mut *cells {
            let cell = lanes(simd, bytes, first);
            (cell | to_pass)
                .zeros()
                .select(exponent, cell)
                .store(&mut bytes[first..]);
            to_pass -= one_if_empty(cell);
        }
    }
}

/// A comparison would give a mask, which AVX-512 keeps in slower registers.
#[inline(always)]
fn one_if_empty<S: Simd>(cell: U8s<S>) -> U8s<S> {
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
