//! The level of WebAssembly, in a build for its vector instructions.

use std::arch::wasm32::*;

use super::Simd;
use super::macros::{by_width, intrinsics};
use super::pair::Pair;

/// Registers of 16 bytes. A module that uses them does not load where they are missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128(());

impl Simd128 {
    pub(super) fn new() -> Self {
        Self(())
    }
}

/// Calls the intrinsic for a lane's width.
macro_rules! lanewise {
    ($lane:ident, $a:ident, $b:ident: $($bits:literal => $intrinsic:ident),*) => {
        by_width!($lane: $($bits => $intrinsic($a, $b)),*)
    };
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Simd128 {
    const NAME: &'static str = "simd128";

    type Register = v128;
    type X16 = Self;
    type X32 = Pair<Self>;

    #[inline(always)]
    fn x16(self) -> Self {
        self
    }

    #[inline(always)]
    fn x32(self) -> Pair<Self> {
        Pair(self)
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> v128 {
        let [low, high] = bytemuck::cast(load(0));
        u64x2(low, high)
    }

    intrinsics! {
        fn splat<T>(value: T) -> v128 = by_width!(T:
            8 => u8x16_splat(value.into() as u8),
            16 => u16x8_splat(value.into() as u16),
            32 => u32x4_splat(value.into() as u32),
            64 => u64x2_splat(value.into()),
        );
        fn and(a: v128, b: v128) -> v128 = v128_and(a, b);
        fn or(a: v128, b: v128) -> v128 = v128_or(a, b);
        fn xor(a: v128, b: v128) -> v128 = v128_xor(a, b);
        fn and_not(a: v128, b: v128) -> v128 = v128_andnot(a, b);
        fn select(mask: v128, yes: v128, no: v128) -> v128 = v128_bitselect(yes, no, mask);
        fn add<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_add, 16 => u16x8_add, 32 => u32x4_add, 64 => u64x2_add);
        fn sub<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_sub, 16 => u16x8_sub, 32 => u32x4_sub, 64 => u64x2_sub);
        fn saturating_sub<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_sub_sat, 16 => u16x8_sub_sat);
        fn min<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_min, 16 => u16x8_min, 32 => u32x4_min);
        fn max<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_max, 16 => u16x8_max, 32 => u32x4_max);
        fn mul<T>(a: v128, b: v128) -> v128 = lanewise!(T, a, b: 16 => u16x8_mul, 32 => u32x4_mul);
        fn mul_wide(a: v128, b: v128) -> v128 = u64x2_extmul_low_u32x4(
            u32x4_shuffle::<0, 2, 0, 2>(a, a),
            u32x4_shuffle::<0, 2, 0, 2>(b, b),
        );
        fn equal<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => u8x16_eq, 16 => u16x8_eq, 32 => u32x4_eq, 64 => u64x2_eq);
        fn greater<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 8 => i8x16_gt, 16 => i16x8_gt, 32 => i32x4_gt, 64 => i64x2_gt);
        fn shl<T>(a: v128, bits: u32) -> v128 =
            lanewise!(T, a, bits: 16 => u16x8_shl, 32 => u32x4_shl, 64 => u64x2_shl);
        fn shr<T>(a: v128, bits: u32) -> v128 =
            lanewise!(T, a, bits: 16 => u16x8_shr, 32 => u32x4_shr, 64 => u64x2_shr);
        fn shuffle(table: v128, indices: v128) -> v128 = u8x16_swizzle(table, indices);
        fn interleave<T>(a: v128, b: v128) -> [v128; 2] = by_width!(T:
            8 => [
                u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
            ],
            16 => [
                u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
                u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b),
            ],
            32 => [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)],
            64 => [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)],
        );
        fn pack<T>(a: v128, b: v128) -> v128 =
            lanewise!(T, a, b: 16 => i8x16_narrow_i16x8, 32 => i16x8_narrow_i32x4);
        fn blocks_up(_a: v128) -> v128 = u8x16_splat(0);
        fn blocks_down(_a: v128) -> v128 = u8x16_splat(0);
        fn sum_bytes(a: v128) -> v128 = {
            let fours = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(a));
            u64x2_shr(u64x2_add(fours, u64x2_shl(fours, 32)), 32)
        };
        fn high_bits(a: v128) -> u64 = u8x16_bitmask(a).into();
        fn is_zero(a: v128) -> bool = !v128_any_true(a);
    }
}
