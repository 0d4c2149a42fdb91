//! The slide, the legal moves and the new tile, in plain code for a board of any size.

use std::hint::select_unpredictable;

use super::position::Position2048;
use super::rules::{DOWN, LEFT, RIGHT, UP};

/// One roll picks both the cell and the tile. Each empty cell has this many, and the last gives a 4.
pub(super) const ROLLS_FOR_A_CELL: u8 = 10;

/// The rows or columns along which an action slides. Each starts at the side that the tiles go to.
pub(super) struct Lines {
    pub(super) count: usize,
    pub(super) length: usize,
    first: isize,
    across: isize,
    along: isize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn new((rows, cols): (usize, usize), action: usize) -> Self {
        let (count, length, across, along) = match action {
            LEFT | RIGHT => (rows, cols, cols as isize, 1),
            _ => (cols, rows, 1, cols as isize),
        };
        let (first, along) = match action {
            LEFT | UP => (0, along),
            _ => ((length as isize - 1) * along, -along),
        };
        Self {
            count,
            length,
            first,
            across,
            along,
        }
    }

    #[inline(always)]
    pub(super) fn cell(&self, line: usize, place: usize) -> usize {
        (self.first + line as isize * self.across + place as isize * self.along) as usize % 64
    }
}

/// The tiles after a slide, and its points. `on_tile` gets each tile's old and new cell, and whether
/// it merged into another there. No branch depends on the tiles, which would defeat prediction.
#[inline]
pub(super) fn slide(
    position: &Position2048,
    action: usize,
    mut on_tile: impl FnMut(usize, usize, bool),
) -> ([u8; 64], i64) {
    const NO_TILE: u8 = u8::MAX;
    let lines = Lines::new((position.rows.into(), position.cols.into()), action);
    let (mut cells, mut points) = ([0; 64], 0);
    for line in 0..lines.count {
        let (mut filled, mut mergeable) = (0, NO_TILE);
        for from in (0..lines.length).map(|place| lines.cell(line, place)) {
            let tile = position.cells[from];
            let merges = tile == mergeable;
            filled -= usize::from(merges);
            let to = lines.cell(line, filled);
            cells[to] = tile + u8::from(merges);
            points += i64::from(merges) << (tile + 1);
            filled += usize::from(tile != 0);
            let own = select_unpredictable(merges, NO_TILE, tile);
            mergeable = select_unpredictable(tile == 0, mergeable, own);
            if tile != 0 {
                on_tile(from, to, merges);
            }
        }
    }
    (cells, points)
}

/// What decides the legal actions, with a bit for each cell.
#[derive(Default)]
pub(super) struct Bits {
    pub(super) tiles: u64,
    /// Whether a cell equals the next, which may be in another row.
    pub(super) like_next: u64,
    pub(super) like_below: u64,
}

impl Bits {
    #[inline]
    pub(super) fn of(position: &Position2048) -> Self {
        let (mut cells, mut bits) = ([0; 64 + 8], Self::default());
        cells[..64].copy_from_slice(&position.cells);
        let eight = |first: usize| u64::from_le_bytes(cells[first..].as_chunks().0[0]);
        for first in (0..position.cells().len()).step_by(8) {
            let (own, below) = (eight(first), eight(first + usize::from(position.cols)));
            bits.tiles |= u64::from(not_zero(own)) << first;
            bits.like_next |= u64::from(!not_zero(own ^ eight(first + 1))) << first;
            bits.like_below |= u64::from(!not_zero(own ^ below)) << first;
        }
        bits
    }

    /// One bit for each action that changes the board.
    #[inline]
    pub(super) fn legal(&self, (rows, cols): (u8, u8)) -> u8 {
        /// For each width, the cells that do not end a row.
        const HAS_NEXT: [u64; 9] = {
            let (mut masks, mut entry) = ([0; 9], 64);
            while entry < 9 * 64 {
                let (cols, cell) = (entry / 64, entry % 64);
                masks[cols] |= (((cell + 1) % cols != 0) as u64) << cell;
                entry += 1;
            }
            masks
        };
        let (tiles, has_next) = (self.tiles, HAS_NEXT[usize::from(cols)]);
        let empty = !tiles & u64::MAX >> (64 - rows * cols);
        u8::from((empty | self.like_next) & tiles >> 1 & has_next != 0) << LEFT
            | u8::from((empty | self.like_below) & tiles >> cols != 0) << UP
            | u8::from((empty >> 1 | self.like_next) & tiles & has_next != 0) << RIGHT
            | u8::from((empty >> cols | self.like_below) & tiles != 0) << DOWN
    }
}

/// A bit for each of eight bytes, all below 128, that is not 0.
#[inline(always)]
fn not_zero(bytes: u64) -> u8 {
    let high_bits = bytes.wrapping_add(0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
    (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// What a random word gives among so many empty cells: twice the number of those before the new
/// tile, plus 1 for a 4.
///
/// The rule's roll below `10 * empty` splits in two: the high half of `word * empty` is its tens,
/// and the low half, scaled to ten, is its last digit.
#[inline(always)]
pub(super) fn new_tile(word: u32, empty: u8) -> u8 {
    const ROLLS: u64 = ROLLS_FOR_A_CELL as u64;
    const LEAST_FOUR: u32 = ((ROLLS - 1) << 32).div_ceil(ROLLS) as u32;
    let product = u64::from(word) * u64::from(empty);
    (2 * (product >> 32) + u64::from(product as u32 >= LEAST_FOUR)) as u8
}

/// Adds a word's tile. There must be an empty cell.
pub(super) fn add_tile(position: &mut Position2048, word: u32) {
    let words = position.cells.as_chunks().0.iter().rev();
    let tiles = words.fold(0, |bits, &eight| {
        bits << 8 | u64::from(not_zero(u64::from_le_bytes(eight)))
    });
    let count = position.cells().len() as u32 - tiles.count_ones();
    let (tile, mut empty) = (new_tile(word, count as u8), !tiles);
    for _ in 0..tile / 2 {
        empty &= empty - 1;
    }
    position.cells[empty.trailing_zeros() as usize] = 1 + tile % 2;
}

#[cold]
pub(super) fn sum_of_tiles(exponents: impl Iterator<Item = u8>) -> i64 {
    let tiles = exponents.filter(|&exponent| exponent != 0);
    tiles.map(|exponent| 1 << exponent).sum()
}
