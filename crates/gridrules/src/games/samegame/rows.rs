//! Between planes and the rows of bytes that users give and see.

use super::plane::{LANES, Plane, SmallPlane, swap_bits};
use super::tiles::Tiles;
use crate::base::vector::{Aligned, Lane, Simd, U8s, U16s, U64s};

/// The games of the widest vector.
pub(super) const MAX_GAMES: usize = 4;

/// Room to read or write 16 rows as 16 cells each, whatever a small board's size.
pub(super) const PADDED_CELLS: usize = 256;

/// The bits of a byte that hold its colour. A *marked* cell also has the mask's flag, in [`FLAG`],
/// so that the narrow stores which join rows are made once for both outputs.
pub(super) const COLOR: u8 = 0x0f;
pub(super) const FLAG: u8 = 0x80;

/// In each nibble, swaps bit `i` of vector `j` with bit `j` of vector `i`.
#[inline(always)]
fn transpose_nibbles<S: Simd>([a, b, c, d]: [U16s<S>; 4]) -> [U16s<S>; 4] {
    let ([a, b], [c, d]) = (swap_bits(a, b, 1, 0x5555), swap_bits(c, d, 1, 0x5555));
    let ([a, c], [b, d]) = (swap_bits(a, c, 2, 0x3333), swap_bits(b, d, 2, 0x3333));
    [a, b, c, d]
}

impl<S: Simd, T: Lane, const N: usize> Tiles<Plane<S, T, N>> {
    /// The row at a height, counted from the top. Heights above the board wrap to rows below it.
    #[inline(always)]
    fn row_at(height: usize, rows: usize) -> usize {
        rows.wrapping_sub(height + 1) % Plane::<S, T, N>::SIDE
    }

    /// `row` gives a vector that starts with that row of each game, and anything for one below the
    /// board.
    #[inline(always)]
    pub(super) fn from_rows(
        simd: S,
        (rows, cols): (usize, usize),
        row: impl Fn(usize) -> U8s<S>,
    ) -> Self {
        let whole = Plane::whole(simd, rows, cols);
        let mut strips = Self([whole; 4]);
        for strip in 0..N {
            if 8 * strip >= rows {
                continue;
            }
            let mut nibbles = [U16s::zero(simd); 4];
            for (bit, nibbles) in nibbles.iter_mut().enumerate() {
                let height = 8 * strip + bit;
                let (lower, upper) = (Self::row_at(height, rows), Self::row_at(height + 4, rows));
                *nibbles = row(lower).cast() | row(upper).cast() << 4;
            }
            for (bit, bits) in transpose_nibbles(nibbles).iter().enumerate() {
                strips.0[bit].0[strip] = bits.cast();
            }
        }
        strips.map(
            #[inline(always)]
            |strips| strips.strips() & whole,
        )
    }

    /// Hands `take` each height with its cells, which are marked if there are flags. It starts from
    /// the top of a strip, which may be above the board.
    #[inline(always)]
    pub(super) fn to_rows(
        self,
        flags: Option<Plane<S, T, N>>,
        rows: usize,
        mut take: impl FnMut(usize, U8s<S>),
    ) {
        let Self([a, b, c, d]) = self.map(
            #[inline(always)]
            |plane| plane.strips(),
        );
        let marks = flags.unwrap_or(a).strips();
        for strip in (0..N).rev() {
            if 8 * strip >= rows {
                continue;
            }
            let [a, b, c, d] = [a.0[strip], b.0[strip], c.0[strip], d.0[strip]];
            let nibbles = transpose_nibbles([a.cast(), b.cast(), c.cast(), d.cast()]);
            for height in (0..8).rev() {
                let mut cells = (nibbles[height % 4] >> (height as u32 & 4)).cast() & COLOR;
                if flags.is_some() {
                    cells |= (marks.0[strip] << (7 - height as u32)).cast() & FLAG;
                }
                take(8 * strip + height, cells);
            }
        }
    }

    /// Reads one game's cells, into the same kind of vectors as these tiles.
    #[inline(always)]
    pub(super) fn read(self, cells: &[u8], size @ (_, cols): (usize, usize)) -> Self {
        let (simd, mut room) = (self.0[0].0[0].simd(), [[[[0; LANES]; N]; LANES]; N]);
        let padded = room
            .as_flattened_mut()
            .as_flattened_mut()
            .as_flattened_mut();
        padded[..cells.len()].copy_from_slice(cells);
        Self::from_rows(
            simd,
            size,
            #[inline(always)]
            |row| U8s::load(simd, &padded[row * cols.min(S::BYTES)..]),
        )
    }

    /// Writes one game's cells.
    #[inline(always)]
    pub(super) fn write(self, cells: &mut [u8], (rows, cols): (usize, usize)) {
        let mut room = [[[[0; LANES]; N]; LANES]; N];
        let padded = room
            .as_flattened_mut()
            .as_flattened_mut()
            .as_flattened_mut();
        self.to_rows(
            None,
            rows,
            #[inline(always)]
            |height, line| {
                line.store(&mut padded[Self::row_at(height, rows) * cols.min(S::BYTES)..])
            },
        );
        cells.copy_from_slice(&padded[..cells.len()]);
    }
}

/// Turns the even and odd columns of small planes into bits in reading order: each game's upper eight
/// of 16 rows, and then its lower eight.
#[inline(always)]
pub(super) fn bit_rows<S: Simd>(even: U16s<S>, odd: U16s<S>) -> [U64s<S>; 2] {
    const ORDER: [u8; 16] = [11, 15, 3, 7, 9, 13, 1, 5, 10, 14, 2, 6, 8, 12, 0, 4];
    // Interleaving brings a bit of the column's number to where it tells the two vectors apart, and
    // a swap trades it there for a bit of the height.
    let [a, b] = swap_bits(even, odd, 1, 0x5555);
    let [a, b] = a.interleave(b);
    let [a, b] = a.interleave(b);
    let [a, b] = swap_bits(a, b, 4, 0x0f0f);
    let [a, b] = a.interleave(b);
    let [a, b] = swap_bits(a, b, 2, 0x3333);
    let order = U8s::repeat(even.simd(), ORDER);
    let (a, b) = (a.cast().shuffle(order), b.cast().shuffle(order));
    let [upper, lower] = b.cast::<u32>().interleave(a.cast());
    [upper.cast(), lower.cast()]
}

/// The bytes of a vector's small games: 16 cells of each game for each height, from four below the floor.
#[derive(Default)]
pub(super) struct SmallRows(Aligned<[[[u8; 16]; MAX_GAMES]; 20]>);

impl SmallRows {
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        tiles: Tiles<SmallPlane<S>>,
        flags: Option<SmallPlane<S>>,
        rows: usize,
    ) {
        tiles.to_rows(
            flags,
            rows,
            #[inline(always)]
            |height, cells| cells.store(self.0[4 + height].as_flattened_mut()),
        );
    }

    /// Writes a game's board at the start of `cells`, and spoils the rest of [`PADDED_CELLS`].
    #[inline(always)]
    pub(super) fn join(&self, game: usize, (rows, cols): (usize, usize), cells: &mut [u8]) {
        let (cells, cols) = (&mut cells[..PADDED_CELLS], cols.min(16));
        for first in [0, 4, 8, 12] {
            let Some(left @ 1..) = rows.min(16).checked_sub(first) else {
                return;
            };
            // A row is one store of 16 cells, and the next row overwrites the excess.
            for (row, games) in (first..).zip(self.0[left..][..4].iter().rev()) {
                cells[row * cols..][..16].copy_from_slice(&games[game % MAX_GAMES]);
            }
        }
    }
}

/// Sets `colors` from the first cells.
#[inline(always)]
pub(super) fn write_colors<S: Simd>(simd: S, marked: &[u8], colors: &mut [u8]) {
    convert(
        simd,
        marked,
        colors,
        #[inline(always)]
        |marked, colors| (marked & COLOR).store(colors),
    );
}

/// Sets `mask` from the first marked cells.
#[inline(always)]
pub(super) fn write_flags<S: Simd>(simd: S, marked: &[u8], mask: &mut [bool]) {
    convert(
        simd,
        marked,
        mask,
        #[inline(always)]
        |marked, mask| (marked & FLAG).store_flags(mask),
    );
}

/// Fills `to` by vectors. `from` is at least as long, and as long as a vector.
#[inline(always)]
fn convert<S: Simd, T: Copy + Default>(
    simd: S,
    from: &[u8],
    to: &mut [T],
    store: impl Fn(U8s<S>, &mut [T]),
) {
    let Some(last) = to.len().checked_sub(S::BYTES) else {
        let mut padded = [T::default(); 64];
        store(U8s::load(simd, from), &mut padded);
        return to.copy_from_slice(&padded[..to.len()]);
    };
    let from = &from[..to.len()];
    for start in (0..last.div_ceil(S::BYTES)).map(|vector| vector * S::BYTES) {
        store(U8s::load(simd, &from[start..]), &mut to[start..]);
    }
    store(U8s::load(simd, &from[last..]), &mut to[last..]);
}
