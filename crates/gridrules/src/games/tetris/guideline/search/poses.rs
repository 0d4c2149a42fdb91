//! A set of poses with the same turns, in one vector.
//!
//! It covers a *band* of 16 rows. Lane `col + MARGIN` has a bit for each row at which the top left
//! of the piece's box can be. Down is towards the high bits, so one addition lets every piece fall.

use crate::base::vector::{Simd, U8s, U16s, U64s};
use crate::games::tetris::guideline::field::{COLS, ROWS};
use crate::games::tetris::guideline::kicks::Offset;

/// In a vector of 32 bytes.
pub(super) type Poses<S> = U16s<S>;
/// The same in memory, for each number of turns.
pub(super) type Sets = [[u16; 16]; 4];

/// The lanes left of the board. A box stands out by up to two, and a kick tries two more.
pub(super) const MARGIN: i8 = 4;
/// The rows of a band whose kicks all end within it. The others are its neighbours' own.
pub(super) const OWN_ROWS: u16 = 0x3ffc;
pub(super) const FIRST_OWN_ROW: i8 = OWN_ROWS.trailing_zeros() as i8;
/// How far apart bands are.
pub(super) const STRIDE: u32 = OWN_ROWS.count_ones();

/// Moved right by up to four columns, or left for a negative count.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn sideways<S: Simd>(poses: Poses<S>, cols: i8) -> Poses<S> {
    if cols == 0 {
        return poses;
    }
    // The lanes go round, but those at the ends are empty.
    let (blocks, bytes) = ([poses.block(1), poses.block(0)], 2 * cols);
    let swapped = Poses::from_blocks(poses.simd(), |block| blocks[block]);
    poses.moved_in_blocks(bytes) | swapped.moved_in_blocks(bytes - 16 * bytes.signum())
}

/// Moved down, or up for a negative count.
#[inline(always)]
pub(super) fn lowered<S: Simd>(poses: Poses<S>, rows: i8) -> Poses<S> {
    match rows {
        ..0 => poses >> -rows as u32,
        0.. => poses << rows as u32,
    }
}

/// With all that they fall to. They must be among `fits`.
#[inline(always)]
pub(super) fn fallen<S: Simd>(poses: Poses<S>, fits: Poses<S>) -> Poses<S> {
    poses | fits.and_not(fits + poses)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, [a, b, c, d]: &Sets) -> [Poses<S>; 4] {
    [
        Poses::load(simd, a),
        Poses::load(simd, b),
        Poses::load(simd, c),
        Poses::load(simd, d),
    ]
}

#[inline(always)]
pub(super) fn stored<S: Simd>(poses: [Poses<S>; 4]) -> Sets {
    let mut sets = [[0; 16]; 4];
    for turns in 0..4 {
        poses[turns].store(&mut sets[turns]);
    }
    sets
}

/// Whether any pose is in the band's own rows.
#[inline(always)]
pub(super) fn owns_any(sets: &Sets) -> bool {
    sets.as_flattened().iter().fold(0, |any, rows| any | rows) & OWN_ROWS != 0
}

#[inline(always)]
pub(super) fn count<S: Simd>([a, b, c, d]: [Poses<S>; 4]) -> u32 {
    let mut counts = a.cast::<u8>().count_ones();
    for poses in [b, c, d] {
        counts += poses.cast::<u8>().count_ones();
    }
    counts.sum_bytes().fold(|a, b| a + b) as u32
}

/// The empty cells of a band, and of the three rows under it.
#[derive(Clone, Copy)]
pub(super) struct Empty<S: Simd>([Poses<S>; 4]);

impl<S: Simd> Empty<S> {
    /// Of the band that starts at this row.
    #[inline(always)]
    pub(super) fn new(simd: S, columns: &[u64; COLS as usize], first_row: i8) -> Self {
        const REVERSED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
        /// The first 16 rows of two columns, and then their next 8.
        const TOPS: [u8; 16] = [7, 6, 15, 14, 5, 5, 13, 13, 0, 0, 0, 0, 0, 0, 0, 0];
        const WALL: [u8; 16] = [!0; 16];
        const { assert!(MARGIN == 4 && COLS == 10) };

        let [a, b, c, d, e]: [[u8; 16]; 5] = bytemuck::cast(*columns);
        let mut tops = [U16s::zero(simd).cast::<u32>(); 4];
        for (tops, blocks) in tops
            .iter_mut()
            .zip([[WALL, c], [WALL, d], [a, e], [b, WALL]])
        {
            let filled = U64s::from_blocks(simd, |block| blocks[block]);
            let empty = U64s::splat(simd, (1 << ROWS) - 1).and_not(filled);
            let empty = empty << (64 - ROWS as i8 + first_row) as u32;
            *tops = empty.cast().shuffle(U8s::repeat(simd, TOPS)).cast();
        }
        let left = tops[0].interleave(tops[1])[0].cast::<u64>();
        let [band, under] = left.interleave(tops[2].interleave(tops[3])[0].cast());
        let (band, under) = (band.cast::<u16>(), under.cast::<u16>());

        let reversed = U8s::repeat(simd, REVERSED);
        let high_reversed = (reversed.cast::<u16>() << 4).cast::<u8>();
        let band =
            reversed.shuffle((band >> 4).cast() & 15) | high_reversed.shuffle(band.cast() & 15);
        let (band, under) = (band.cast(), reversed.shuffle((under >> 12).cast()).cast());
        Self([
            band,
            band >> 1 | under << 15,
            band >> 2 | under << 14,
            band >> 3 | under << 13,
        ])
    }

    /// The poses that have this cell of their box empty.
    #[inline(always)]
    pub(super) fn at(&self, (row, col): Offset) -> Poses<S> {
        sideways(self.0[row as usize], -col)
    }
}
