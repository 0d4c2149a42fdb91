//! The slide, the legal moves and the new tile, in plain code for a board of any size.

use super::position::Position2048;
use super::rules::{DOWN, LEFT, RIGHT, UP};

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

/// Slides the tiles, and gives the points. `on_tile` gets each tile's old and new cell, and whether
/// it merged into another there.
#[inline]
pub(super) fn slide(
    position: &mut Position2048,
    action: usize,
    mut on_tile: impl FnMut(usize, usize, bool),
) -> i64 {
    let lines = Lines::new((position.rows.into(), position.cols.into()), action);
    let (cells, mut points) = (&mut position.cells, 0);
    for line in 0..lines.count {
        let (mut filled, mut mergeable) = (0, 0);
        for from in (0..lines.length).map(|place| lines.cell(line, place)) {
            let tile = std::mem::take(&mut cells[from]);
            if tile == 0 {
                continue;
            }
            let merges = tile == mergeable;
            filled += usize::from(!merges);
            let to = lines.cell(line, filled - 1);
            cells[to] = tile + u8::from(merges);
            points += i64::from(merges) << (tile + 1);
            mergeable = if merges { 0 } else { tile };
            on_tile(from, to, merges);
        }
    }
    points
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
        let (mut bits, mut later) = (Self::default(), 0);
        for own in eights(position).rev() {
            let sixteen = u128::from(later) << 64 | u128::from(own);
            let like = |cells: u8| !gathered(not_zero(own ^ (sixteen >> (8 * cells)) as u64));
            bits.tiles = bits.tiles << 8 | u64::from(gathered(not_zero(own)));
            bits.like_next = bits.like_next << 8 | u64::from(like(1));
            bits.like_below = bits.like_below << 8 | u64::from(like(position.cols));
            later = own;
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

/// The cells, eight at a time. Those past the last are empty.
#[inline(always)]
fn eights(position: &Position2048) -> impl DoubleEndedIterator<Item = u64> {
    let eights = &position.cells.as_chunks().0[..position.cells().len().div_ceil(8)];
    eights.iter().map(|&eight| u64::from_le_bytes(eight))
}

/// A product with this has, in each byte, the sum of those up to it.
const ONES: u64 = 0x0101_0101_0101_0101;

/// 1 for each byte that is not 0. All are below 128.
#[inline(always)]
fn not_zero(bytes: u64) -> u64 {
    bytes.wrapping_add(0x7f * ONES) >> 7 & ONES
}

/// A bit for each byte, which is 0 or 1.
#[inline(always)]
fn gathered(flags: u64) -> u8 {
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// Adds a word's tile, with no branch on it. There must be an empty cell.
pub(super) fn add_tile(position: &mut Position2048, word: u32) {
    let sum = |bytes: u64| bytes.wrapping_mul(ONES) >> 56;
    let tiles = sum(eights(position).map(not_zero).sum());
    let empty = position.cells().len() as u8 - tiles as u8;
    let tile = position.odds.new_tile(word, empty);
    // A byte gets its high bit once more cells are empty up to it than come before the tile.
    let (mut seen, mut before) = (u64::from(127 - tile / 2), 0);
    for eight in eights(position) {
        let sums = (seen + (not_zero(eight) ^ ONES)).wrapping_mul(ONES);
        (seen, before) = (sums >> 56, before + (!sums >> 7 & ONES));
    }
    position.cells[sum(before) as usize] = 1 + tile % 2;
}

#[cold]
pub(super) fn sum_of_tiles(exponents: impl Iterator<Item = u8>) -> i64 {
    let tiles = exponents.filter(|&exponent| exponent != 0);
    tiles.map(|exponent| 1 << exponent).sum()
}
