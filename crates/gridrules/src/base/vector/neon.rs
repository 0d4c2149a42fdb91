//! The level of AArch64.

use std::arch::aarch64::*;
use std::mem::transmute_copy;

use super::Simd;
use super::macros::{by_width, intrinsics};
use super::pair::Pair;

/// Registers of 16 bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    /// Where the target has NEON, all code is compiled for it. Lanes are taken as little-endian.
    pub(super) fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }
}

type Bytes = uint8x16_t;

/// NEON has a type for each kind of lane.
///
/// # Safety
///
/// Both types are vectors of integers.
#[inline(always)]
unsafe fn cast<From, To>(vector: From) -> To {
    const { assert!(size_of::<From>() == size_of::<To>()) };
    // SAFETY: the sizes are equal, and any bits are valid.
    unsafe { transmute_copy(&vector) }
}

/// Calls the intrinsic for a lane's width.
macro_rules! lanewise {
    ($lane:ident, $a:ident, $b:ident: $($bits:literal => $intrinsic:ident),*) => {
        by_width!($lane: $($bits => cast($intrinsic(cast($a), cast($b)))),*)
    };
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Neon {
    const NAME: &'static str = "neon";

    type Register = Bytes;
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
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> Bytes {
        let block = load(0);
        // SAFETY: both are vectors of integers.
        unsafe { cast(block) }
    }

    intrinsics! {
        fn splat<T>(value: T) -> Bytes = by_width!(T:
            8 => vdupq_n_u8(value.into() as u8),
            16 => cast(vdupq_n_u16(value.into() as u16)),
            32 => cast(vdupq_n_u32(value.into() as u32)),
            64 => cast(vdupq_n_u64(value.into())),
        );
        fn and(a: Bytes, b: Bytes) -> Bytes = vandq_u8(a, b);
        fn or(a: Bytes, b: Bytes) -> Bytes = vorrq_u8(a, b);
        fn xor(a: Bytes, b: Bytes) -> Bytes = veorq_u8(a, b);
        fn and_not(a: Bytes, b: Bytes) -> Bytes = vbicq_u8(a, b);
        fn select(mask: Bytes, yes: Bytes, no: Bytes) -> Bytes = vbslq_u8(mask, yes, no);
        fn add<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vaddq_u8, 16 => vaddq_u16, 32 => vaddq_u32, 64 => vaddq_u64);
        fn sub<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vsubq_u8, 16 => vsubq_u16, 32 => vsubq_u32, 64 => vsubq_u64);
        fn saturating_sub<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vqsubq_u8, 16 => vqsubq_u16);
        fn min<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vminq_u8, 16 => vminq_u16, 32 => vminq_u32);
        fn max<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vmaxq_u8, 16 => vmaxq_u16, 32 => vmaxq_u32);
        fn mul<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 16 => vmulq_u16, 32 => vmulq_u32);
        fn mul_wide(a: Bytes, b: Bytes) -> Bytes =
            cast(vmull_u32(vmovn_u64(cast(a)), vmovn_u64(cast(b))));
        fn equal<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vceqq_u8, 16 => vceqq_u16, 32 => vceqq_u32, 64 => vceqq_u64);
        fn greater<T>(a: Bytes, b: Bytes) -> Bytes =
            lanewise!(T, a, b: 8 => vcgtq_s8, 16 => vcgtq_s16, 32 => vcgtq_s32, 64 => vcgtq_s64);
        fn shl<T>(a: Bytes, bits: u32) -> Bytes = by_width!(T:
            16 => cast(vshlq_u16(cast(a), vdupq_n_s16(bits as i16))),
            32 => cast(vshlq_u32(cast(a), vdupq_n_s32(bits as i32))),
            64 => cast(vshlq_u64(cast(a), vdupq_n_s64(bits.into()))),
        );
        fn shr<T>(a: Bytes, bits: u32) -> Bytes = by_width!(T:
            16 => cast(vshlq_u16(cast(a), vdupq_n_s16(-(bits as i16)))),
            32 => cast(vshlq_u32(cast(a), vdupq_n_s32(-(bits as i32)))),
            64 => cast(vshlq_u64(cast(a), vdupq_n_s64(-i64::from(bits)))),
        );
        fn shuffle(table: Bytes, indices: Bytes) -> Bytes = vqtbl1q_u8(table, indices);
        fn interleave<T>(a: Bytes, b: Bytes) -> [Bytes; 2] = [
            lanewise!(T, a, b: 8 => vzip1q_u8, 16 => vzip1q_u16, 32 => vzip1q_u32, 64 => vzip1q_u64),
            lanewise!(T, a, b: 8 => vzip2q_u8, 16 => vzip2q_u16, 32 => vzip2q_u32, 64 => vzip2q_u64),
        ];
        fn pack<T>(a: Bytes, b: Bytes) -> Bytes = by_width!(T:
            16 => cast(vqmovn_high_s16(vqmovn_s16(cast(a)), cast(b))),
            32 => cast(vqmovn_high_s32(vqmovn_s32(cast(a)), cast(b))),
        );
        fn blocks_up(_a: Bytes) -> Bytes = vdupq_n_u8(0);
        fn blocks_down(_a: Bytes) -> Bytes = vdupq_n_u8(0);
        fn sum_bytes(a: Bytes) -> Bytes = cast(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(a))));
        fn high_bits(a: Bytes) -> u64 = {
            let places: Bytes = cast([0x8040_2010_0804_0201_u64; 2]);
            let bits = vandq_u8(vcltzq_s8(cast(a)), places);
            vaddvq_u16(cast(vzip1q_u8(bits, vextq_u8::<8>(bits, bits)))).into()
        };
        fn is_zero(a: Bytes) -> bool = vmaxvq_u32(cast(a)) == 0;
    }
}
