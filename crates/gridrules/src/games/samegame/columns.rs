//! A plane as a plain array, for the portable kernel.
//!
//! Forcing these loops inline would add a third to the time that the crate takes to compile.

use std::ops::{BitAnd, BitOr, BitXor};

use super::plane::{Bitboard, Plane, Spot};

#[derive(Clone, Copy)]
pub(super) struct Columns<T, const N: usize>(pub(super) [T; N]);

impl<T: Copy + Default, const N: usize> Columns<T, N> {
    #[inline]
    fn build(column: impl Fn(usize) -> T) -> Self {
        let mut columns = [T::default(); N];
        for (col, word) in columns.iter_mut().enumerate() {
            *word = column(col);
        }
        Self(columns)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: Copy + Default + $trait<Output = T>, const N: usize> $trait for Columns<T, N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::build(|col| self.0[col].$method(other.0[col]))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

macro_rules! planes {
    ($([$word:ty; $side:literal]),*) => {$(
        impl Bitboard for Columns<$word, $side> {
            #[inline]
            fn and_not(self, other: Self) -> Self {
                Self::build(|col| self.0[col] & !other.0[col])
            }

            #[inline]
            fn up(self) -> Self {
                Self::build(|col| self.0[col] << 1)
            }

            #[inline]
            fn down(self) -> Self {
                Self::build(|col| self.0[col] >> 1)
            }

            #[inline]
            fn left(self) -> Self {
                Self::build(|col| if col + 1 < $side { self.0[col + 1] } else { 0 })
            }

            #[inline]
            fn right(self) -> Self {
                Self::build(|col| if col > 0 { self.0[col - 1] } else { 0 })
            }

            #[inline]
            fn minus(self, other: Self) -> Self {
                Self::build(|col| self.0[col].wrapping_sub(other.0[col]))
            }

            #[inline]
            fn minus_one(self) -> Self {
                Self::build(|col| self.0[col].wrapping_sub(1))
            }

            #[inline]
            fn is_empty(self) -> bool {
                self.0.iter().fold(0, |any, word| any | word) == 0
            }

            #[inline]
            fn beyond_gap(self) -> Option<Self> {
                let gap = self.first_gap()? as $word;
                Some(Self::build(|col| if col as $word >= gap { !0 } else { 0 }))
            }
        }

        impl Plane for Columns<$word, $side> {
            type Stored = [$word; $side];

            #[inline]
            fn store(self) -> Self::Stored {
                self.0
            }

            #[inline]
            fn only(self, spot: Spot) -> Self {
                Self::build(|col| <$word>::from(col as $word == spot.col as $word) << spot.height)
            }

            #[inline]
            fn count(self) -> u32 {
                self.0.iter().map(|word| word.count_ones()).sum()
            }

            #[inline]
            fn row(self, height: usize) -> u32 {
                let bits = Self::build(|col| if self.0[col] & 1 << height != 0 { 1 << col } else { 0 });
                bits.0.iter().fold(0, |row, bit| row | bit).into()
            }

            #[inline]
            fn columns(self) -> u32 {
                Self::build(|col| (self.0[col] != 0).into()).row(0)
            }

            #[inline]
            fn first(self) -> Option<Spot> {
                let col = self.0.iter().position(|&word| word != 0)?;
                Some(Spot { col, height: self.0[col].trailing_zeros() as usize })
            }
        }
    )*};
}

planes!([u16; 16], [u32; 32]);
