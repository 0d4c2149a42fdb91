//! Two registers of 16 bytes that serve as one of 32.

use super::{Lane, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<S>(pub(super) S);

/// Defines methods that treat both registers alike.
macro_rules! on_both {
    ($($name:ident$(<$lane:ident>)?($($register:ident),* $(; $bits:ident)?);)*) => {$(
        #[inline(always)]
        fn $name$(<$lane: Lane>)?(self, $($register: Self::Register),* $(, $bits: u32)?) -> Self::Register {
            [
                self.0.$name$(::<$lane>)?($($register[0]),* $(, $bits)?),
                self.0.$name$(::<$lane>)?($($register[1]),* $(, $bits)?),
            ]
        }
    )*};
}

// SAFETY: an array of plain data is plain data.
unsafe impl<S: Simd> Simd for Pair<S> {
    const NAME: &'static str = S::NAME;

    type Register = [S::Register; 2];
    type X16 = S;
    type X32 = Self;

    #[inline(always)]
    fn x16(self) -> S {
        self.0
    }

    #[inline(always)]
    fn x32(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    #[inline(always)]
    fn splat<T: Lane>(self, value: T) -> Self::Register {
        [self.0.splat(value); 2]
    }

    #[inline(always)]
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> Self::Register {
        let (low, high) = (load(0), load(1));
        [self.0.load_blocks(|_| low), self.0.load_blocks(|_| high)]
    }

    on_both! {
        and(a, b);
        or(a, b);
        xor(a, b);
        and_not(a, b);
        select(mask, yes, no);
        add<T>(a, b);
        sub<T>(a, b);
        saturating_sub<T>(a, b);
        min<T>(a, b);
        max<T>(a, b);
        mul<T>(a, b);
        mul_wide(a, b);
        equal<T>(a, b);
        greater<T>(a, b);
        shl<T>(a; bits);
        shr<T>(a; bits);
        shuffle(table, indices);
        pack<T>(a, b);
        sum_bytes(a);
    }

    #[inline(always)]
    fn moved_in_blocks(self, [low, high]: Self::Register, bytes: i8) -> Self::Register {
        [
            self.0.moved_in_blocks(low, bytes),
            self.0.moved_in_blocks(high, bytes),
        ]
    }

    #[inline(always)]
    fn interleave<T: Lane>(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2] {
        let first = self.0.interleave::<T>(a[0], b[0]);
        let second = self.0.interleave::<T>(a[1], b[1]);
        [[first[0], second[0]], [first[1], second[1]]]
    }

    #[inline(always)]
    fn blocks_up(self, [low, _]: Self::Register) -> Self::Register {
        [self.0.splat(0_u8), low]
    }

    #[inline(always)]
    fn blocks_down(self, [_, high]: Self::Register) -> Self::Register {
        [high, self.0.splat(0_u8)]
    }

    #[inline(always)]
    fn high_bits(self, [low, high]: Self::Register) -> u64 {
        self.0.high_bits(low) | self.0.high_bits(high) << 16
    }

    #[inline(always)]
    fn is_zero(self, [low, high]: Self::Register) -> bool {
        self.0.is_zero(self.0.or(low, high))
    }
}
