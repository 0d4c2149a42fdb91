//! The levels of x86-64.

use std::arch::x86_64::*;

use super::Simd;
use super::macros::{by_width, intrinsics};
use super::pair::Pair;

/// Defines a token, which only a processor with all of the features gives.
macro_rules! token {
    ($(#[$doc:meta])* $name:ident: $($feature:tt),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }

            $(#[target_feature(enable = $feature)])*
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
        }
    };
}

// Each list holds those before it, so a token gives the narrower ones.
token! {
    /// Registers of 16 bytes.
    Sse4: "ssse3", "sse4.1", "sse4.2", "popcnt"
}
token! {
    /// Registers of 32 bytes.
    Avx2: "ssse3", "sse4.1", "sse4.2", "popcnt", "avx2", "bmi1", "bmi2", "lzcnt"
}
token! {
    /// Registers of 64 bytes, with what every such processor since Skylake has.
    Avx512: "ssse3", "sse4.1", "sse4.2", "popcnt", "avx2", "bmi1", "bmi2", "lzcnt",
        "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"
}

#[inline(always)]
fn block(bytes: [u8; 16]) -> __m128i {
    bytemuck::cast(bytes)
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Sse4 {
    const NAME: &'static str = "sse4";

    type Register = __m128i;
    type X16 = Sse4;
    type X32 = Pair<Self>;

    #[inline(always)]
    fn x16(self) -> Sse4 {
        Sse4(())
    }

    #[inline(always)]
    fn x32(self) -> Self::X32 {
        Pair(self)
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists only where each of the features was detected.
        unsafe { Self::enabled(work) }
    }

    #[inline(always)]
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> __m128i {
        block(load(0))
    }

    intrinsics! {
        fn splat<T>(value: T) -> __m128i = by_width!(T:
            8 => _mm_set1_epi8(value.into() as i8),
            16 => _mm_set1_epi16(value.into() as i16),
            32 => _mm_set1_epi32(value.into() as i32),
            64 => _mm_set1_epi64x(value.into() as i64),
        );
        fn and(a: __m128i, b: __m128i) -> __m128i = _mm_and_si128(a, b);
        fn or(a: __m128i, b: __m128i) -> __m128i = _mm_or_si128(a, b);
        fn xor(a: __m128i, b: __m128i) -> __m128i = _mm_xor_si128(a, b);
        fn and_not(a: __m128i, b: __m128i) -> __m128i = _mm_andnot_si128(b, a);
        fn select(mask: __m128i, yes: __m128i, no: __m128i) -> __m128i = _mm_blendv_epi8(no, yes, mask);
        fn add<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_add_epi8(a, b),
            16 => _mm_add_epi16(a, b),
            32 => _mm_add_epi32(a, b),
            64 => _mm_add_epi64(a, b),
        );
        fn sub<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_sub_epi8(a, b),
            16 => _mm_sub_epi16(a, b),
            32 => _mm_sub_epi32(a, b),
            64 => _mm_sub_epi64(a, b),
        );
        fn saturating_sub<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_subs_epu8(a, b),
            16 => _mm_subs_epu16(a, b),
        );
        fn min<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_min_epu8(a, b),
            16 => _mm_min_epu16(a, b),
            32 => _mm_min_epu32(a, b),
        );
        fn max<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_max_epu8(a, b),
            16 => _mm_max_epu16(a, b),
            32 => _mm_max_epu32(a, b),
        );
        fn mul<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            16 => _mm_mullo_epi16(a, b),
            32 => _mm_mullo_epi32(a, b),
        );
        fn mul_wide(a: __m128i, b: __m128i) -> __m128i = _mm_mul_epu32(a, b);
        fn equal<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_cmpeq_epi8(a, b),
            16 => _mm_cmpeq_epi16(a, b),
            32 => _mm_cmpeq_epi32(a, b),
            64 => _mm_cmpeq_epi64(a, b),
        );
        fn greater<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            8 => _mm_cmpgt_epi8(a, b),
            16 => _mm_cmpgt_epi16(a, b),
            32 => _mm_cmpgt_epi32(a, b),
            64 => _mm_cmpgt_epi64(a, b),
        );
        fn shl<T>(a: __m128i, bits: u32) -> __m128i = by_width!(T:
            16 => _mm_sll_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm_sll_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shr<T>(a: __m128i, bits: u32) -> __m128i = by_width!(T:
            16 => _mm_srl_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm_srl_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shuffle(table: __m128i, indices: __m128i) -> __m128i = _mm_shuffle_epi8(table, indices);
        fn interleave<T>(a: __m128i, b: __m128i) -> [__m128i; 2] = by_width!(T:
            8 => [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)],
            16 => [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)],
            32 => [_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)],
            64 => [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)],
        );
        fn pack<T>(a: __m128i, b: __m128i) -> __m128i = by_width!(T:
            16 => _mm_packs_epi16(a, b),
            32 => _mm_packs_epi32(a, b),
        );
        fn blocks_up(_a: __m128i) -> __m128i = _mm_setzero_si128();
        fn blocks_down(_a: __m128i) -> __m128i = _mm_setzero_si128();
        fn sum_bytes(a: __m128i) -> __m128i = _mm_sad_epu8(a, _mm_setzero_si128());
        fn high_bits(a: __m128i) -> u64 = (_mm_movemask_epi8(a) as u32).into();
        fn is_zero(a: __m128i) -> bool = _mm_testz_si128(a, a) != 0;
    }
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Avx2 {
    const NAME: &'static str = "avx2";

    type Register = __m256i;
    type X16 = Sse4;
    type X32 = Self;

    #[inline(always)]
    fn x16(self) -> Sse4 {
        Sse4(())
    }

    #[inline(always)]
    fn x32(self) -> Self::X32 {
        self
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists only where each of the features was detected.
        unsafe { Self::enabled(work) }
    }

    #[inline(always)]
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> __m256i {
        let (low, high) = (block(load(0)), block(load(1)));
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set_m128i(high, low) }
    }

    intrinsics! {
        fn splat<T>(value: T) -> __m256i = by_width!(T:
            8 => _mm256_set1_epi8(value.into() as i8),
            16 => _mm256_set1_epi16(value.into() as i16),
            32 => _mm256_set1_epi32(value.into() as i32),
            64 => _mm256_set1_epi64x(value.into() as i64),
        );
        fn and(a: __m256i, b: __m256i) -> __m256i = _mm256_and_si256(a, b);
        fn or(a: __m256i, b: __m256i) -> __m256i = _mm256_or_si256(a, b);
        fn xor(a: __m256i, b: __m256i) -> __m256i = _mm256_xor_si256(a, b);
        fn and_not(a: __m256i, b: __m256i) -> __m256i = _mm256_andnot_si256(b, a);
        fn select(mask: __m256i, yes: __m256i, no: __m256i) -> __m256i = _mm256_blendv_epi8(no, yes, mask);
        fn add<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_add_epi8(a, b),
            16 => _mm256_add_epi16(a, b),
            32 => _mm256_add_epi32(a, b),
            64 => _mm256_add_epi64(a, b),
        );
        fn sub<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_sub_epi8(a, b),
            16 => _mm256_sub_epi16(a, b),
            32 => _mm256_sub_epi32(a, b),
            64 => _mm256_sub_epi64(a, b),
        );
        fn saturating_sub<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_subs_epu8(a, b),
            16 => _mm256_subs_epu16(a, b),
        );
        fn min<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_min_epu8(a, b),
            16 => _mm256_min_epu16(a, b),
            32 => _mm256_min_epu32(a, b),
        );
        fn max<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_max_epu8(a, b),
            16 => _mm256_max_epu16(a, b),
            32 => _mm256_max_epu32(a, b),
        );
        fn mul<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            16 => _mm256_mullo_epi16(a, b),
            32 => _mm256_mullo_epi32(a, b),
        );
        fn mul_wide(a: __m256i, b: __m256i) -> __m256i = _mm256_mul_epu32(a, b);
        fn equal<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_cmpeq_epi8(a, b),
            16 => _mm256_cmpeq_epi16(a, b),
            32 => _mm256_cmpeq_epi32(a, b),
            64 => _mm256_cmpeq_epi64(a, b),
        );
        fn greater<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            8 => _mm256_cmpgt_epi8(a, b),
            16 => _mm256_cmpgt_epi16(a, b),
            32 => _mm256_cmpgt_epi32(a, b),
            64 => _mm256_cmpgt_epi64(a, b),
        );
        fn shl<T>(a: __m256i, bits: u32) -> __m256i = by_width!(T:
            16 => _mm256_sll_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shr<T>(a: __m256i, bits: u32) -> __m256i = by_width!(T:
            16 => _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm256_srl_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shuffle(table: __m256i, indices: __m256i) -> __m256i = _mm256_shuffle_epi8(table, indices);
        fn interleave<T>(a: __m256i, b: __m256i) -> [__m256i; 2] = by_width!(T:
            8 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
            16 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
            32 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
            64 => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
        );
        fn pack<T>(a: __m256i, b: __m256i) -> __m256i = by_width!(T:
            16 => _mm256_packs_epi16(a, b),
            32 => _mm256_packs_epi32(a, b),
        );
        fn blocks_up(a: __m256i) -> __m256i = _mm256_permute2x128_si256::<0x08>(a, a);
        fn blocks_down(a: __m256i) -> __m256i = _mm256_permute2x128_si256::<0x81>(a, a);
        fn sum_bytes(a: __m256i) -> __m256i = _mm256_sad_epu8(a, _mm256_setzero_si256());
        fn high_bits(a: __m256i) -> u64 = (_mm256_movemask_epi8(a) as u32).into();
        fn is_zero(a: __m256i) -> bool = _mm256_testz_si256(a, a) != 0;
    }
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Avx512 {
    const NAME: &'static str = "avx512";

    type Register = __m512i;
    type X16 = Sse4;
    type X32 = Avx2;

    #[inline(always)]
    fn x16(self) -> Sse4 {
        Sse4(())
    }

    #[inline(always)]
    fn x32(self) -> Self::X32 {
        Avx2(())
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists only where each of the features was detected.
        unsafe { Self::enabled(work) }
    }

    #[inline(always)]
    fn load_blocks(self, mut load: impl FnMut(usize) -> [u8; 16]) -> __m512i {
        let [a, b, c, d] = [
            block(load(0)),
            block(load(1)),
            block(load(2)),
            block(load(3)),
        ];
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let low = _mm512_castsi256_si512(_mm256_set_m128i(b, a));
            _mm512_inserti64x4::<1>(low, _mm256_set_m128i(d, c))
        }
    }

    intrinsics! {
        fn splat<T>(value: T) -> __m512i = by_width!(T:
            8 => _mm512_set1_epi8(value.into() as i8),
            16 => _mm512_set1_epi16(value.into() as i16),
            32 => _mm512_set1_epi32(value.into() as i32),
            64 => _mm512_set1_epi64(value.into() as i64),
        );
        fn and(a: __m512i, b: __m512i) -> __m512i = _mm512_and_si512(a, b);
        fn or(a: __m512i, b: __m512i) -> __m512i = _mm512_or_si512(a, b);
        fn xor(a: __m512i, b: __m512i) -> __m512i = _mm512_xor_si512(a, b);
        fn and_not(a: __m512i, b: __m512i) -> __m512i = _mm512_andnot_si512(b, a);
        fn select(mask: __m512i, yes: __m512i, no: __m512i) -> __m512i =
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(mask), no, yes);
        fn add<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_add_epi8(a, b),
            16 => _mm512_add_epi16(a, b),
            32 => _mm512_add_epi32(a, b),
            64 => _mm512_add_epi64(a, b),
        );
        fn sub<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_sub_epi8(a, b),
            16 => _mm512_sub_epi16(a, b),
            32 => _mm512_sub_epi32(a, b),
            64 => _mm512_sub_epi64(a, b),
        );
        fn saturating_sub<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_subs_epu8(a, b),
            16 => _mm512_subs_epu16(a, b),
        );
        fn min<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_min_epu8(a, b),
            16 => _mm512_min_epu16(a, b),
            32 => _mm512_min_epu32(a, b),
        );
        fn max<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_max_epu8(a, b),
            16 => _mm512_max_epu16(a, b),
            32 => _mm512_max_epu32(a, b),
        );
        fn mul<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            16 => _mm512_mullo_epi16(a, b),
            32 => _mm512_mullo_epi32(a, b),
        );
        fn mul_wide(a: __m512i, b: __m512i) -> __m512i = _mm512_mul_epu32(a, b);
        fn equal<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)),
            16 => _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b)),
            32 => _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)),
            64 => _mm512_movm_epi64(_mm512_cmpeq_epi64_mask(a, b)),
        );
        fn greater<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            8 => _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)),
            16 => _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(a, b)),
            32 => _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b)),
            64 => _mm512_movm_epi64(_mm512_cmpgt_epi64_mask(a, b)),
        );
        fn shl<T>(a: __m512i, bits: u32) -> __m512i = by_width!(T:
            16 => _mm512_sll_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shr<T>(a: __m512i, bits: u32) -> __m512i = by_width!(T:
            16 => _mm512_srl_epi16(a, _mm_cvtsi32_si128(bits as i32)),
            32 => _mm512_srl_epi32(a, _mm_cvtsi32_si128(bits as i32)),
            64 => _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)),
        );
        fn shuffle(table: __m512i, indices: __m512i) -> __m512i = _mm512_shuffle_epi8(table, indices);
        fn interleave<T>(a: __m512i, b: __m512i) -> [__m512i; 2] = by_width!(T:
            8 => [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)],
            16 => [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)],
            32 => [_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)],
            64 => [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)],
        );
        fn pack<T>(a: __m512i, b: __m512i) -> __m512i = by_width!(T:
            16 => _mm512_packs_epi16(a, b),
            32 => _mm512_packs_epi32(a, b),
        );
        fn blocks_up(a: __m512i) -> __m512i = _mm512_alignr_epi64::<6>(a, _mm512_setzero_si512());
        fn blocks_down(a: __m512i) -> __m512i = _mm512_alignr_epi64::<2>(_mm512_setzero_si512(), a);
        fn sum_bytes(a: __m512i) -> __m512i = _mm512_sad_epu8(a, _mm512_setzero_si512());
        fn high_bits(a: __m512i) -> u64 = _mm512_movepi8_mask(a);
        fn is_zero(a: __m512i) -> bool = _mm512_test_epi64_mask(a, a) == 0;
    }
}
