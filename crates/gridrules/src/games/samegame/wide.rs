//! A plane of up to 32 × 32 cells in four vectors of 32 bytes.

use std::ops::{BitAnd, BitOr, BitXor};

use super::plane::{Bitboard, Plane, Spot};
use crate::base::vector::{Simd, U32s};

/// The columns in a vector.
const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd>([U32s<S::X32>; 4]);

/// Builds a plane vector by vector. A closure here would not always be inlined.
macro_rules! wide {
    ($part:ident => $vector:expr) => {
        wide!($part => $vector; 0 1 2 3)
    };
    ($part:ident => $vector:expr; $($number:literal)*) => {
        Wide([$({
            let $part: usize = $number;
            $vector
        }),*])
    };
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, columns: &[u32; 32]) -> Self {
        wide!(part => U32s::load(simd.x32(), &columns[part * LANES..]))
    }

    #[inline(always)]
    fn splat(self, column: u32) -> U32s<S::X32> {
        U32s::splat(self.0[0].simd(), column)
    }

    #[inline(always)]
    fn column_numbers(self) -> Self {
        let first = U32s::load(self.0[0].simd(), &[0, 1, 2, 3, 4, 5, 6, 7]);
        wide!(part => first + (part * LANES) as u32)
    }

    /// The highest bit of each column.
    #[inline(always)]
    fn signs(self) -> u32 {
        let [a, b, c, d] = self.0;
        let bits = a
            .pack(b)
            .cast::<u16>()
            .pack(c.pack(d).cast())
            .cast()
            .high_bits() as u32;
        // Packing keeps to blocks, so the low half has the first four columns of each vector.
        let bits = bits & 0xff00_00ff | bits << 8 & 0x00ff_0000 | bits >> 8 & 0x0000_ff00;
        bits & 0xf00f_f00f | bits << 4 & 0x0f00_0f00 | bits >> 4 & 0x00f0_00f0
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                wide!(part => self.0[part].$method(other.0[part]))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Bitboard for Wide<S> {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        wide!(part => self.0[part].and_not(other.0[part]))
    }

    #[inline(always)]
    fn up(self) -> Self {
        wide!(part => self.0[part] << 1)
    }

    #[inline(always)]
    fn down(self) -> Self {
        wide!(part => self.0[part] >> 1)
    }

    #[inline(always)]
    fn left(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([
            a.slid_down(b),
            b.slid_down(c),
            c.slid_down(d),
            d.lanes_down(1),
        ])
    }

    #[inline(always)]
    fn right(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a.lanes_up(1), b.slid_up(a), c.slid_up(b), d.slid_up(c)])
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        wide!(part => self.0[part] - other.0[part])
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        wide!(part => self.0[part] - 1)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        (a | b | c | d).is_zero()
    }

    #[inline(always)]
    fn beyond_gap(self) -> Option<Self> {
        let (before, numbers) = (
            self.splat(self.first_gap()?.wrapping_sub(1)),
            self.column_numbers(),
        );
        Some(wide!(part => numbers.0[part].greater(before)))
    }
}

impl<S: Simd> Plane for Wide<S> {
    type Stored = [u32; 32];

    #[inline(always)]
    fn store(self) -> [u32; 32] {
        let mut columns = [0; 32];
        for (vector, columns) in self.0.into_iter().zip(columns.chunks_exact_mut(LANES)) {
            vector.store(columns);
        }
        columns
    }

    #[inline(always)]
    fn only(self, spot: Spot) -> Self {
        let (col, cell) = (self.splat(spot.col as u32), self.splat(1 << spot.height));
        let numbers = self.column_numbers();
        wide!(part => numbers.0[part].equal(col) & cell)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let counts: Self = wide!(part => self.0[part].cast::<u8>().count_ones().cast());
        let [a, b, c, d] = counts.0;
        (a + b + c + d)
            .cast::<u8>()
            .sum_bytes()
            .fold(u64::wrapping_add) as u32
    }

    #[inline(always)]
    fn row(self, height: usize) -> u32 {
        Self::signs(wide!(part => self.0[part] << (31 - height as u32)))
    }

    #[inline(always)]
    fn columns(self) -> u32 {
        !Self::signs(wide!(part => self.0[part].zeros()))
    }

    #[inline(always)]
    fn first(self) -> Option<Spot> {
        let col = self.columns().trailing_zeros() as usize;
        let height = self.store().get(col)?.trailing_zeros() as usize;
        Some(Spot { col, height })
    }
}
