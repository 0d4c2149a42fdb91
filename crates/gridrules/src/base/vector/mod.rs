//! The vector layer: each kernel is written once over [`Simd`], and compiled for every [`Level`].
//!
//! Vector instructions appear only where everything between [`dispatch!`] and the operation is
//! inlined, so mark each function and closure on the way `#[inline(always)]`. An unoptimised build
//! gives each inlined copy stack of its own, so a kernel that unrolls into hundreds of copies
//! inlines them only under `cfg(not(unoptimised))`.
//!
//! No kernel uses `pext` or `pdep`, which are microcoded on AMD processors before Zen 3.

#![allow(unsafe_code)]

mod level;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
mod macros;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
mod portable;
mod simd;
#[cfg(test)]
mod tests;
mod typed;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use self::level::kernel_name;
pub(crate) use self::level::{Kernel, Level, dispatch, dispatch_narrow};
pub(crate) use self::portable::Portable;
pub(crate) use self::simd::{Lane, Simd};
pub(crate) use self::typed::{Aligned, U8s, U16s, U32s, U64s, Vector};

/// Asks for `count` items from `items[start]` on. They may lie past its end, where an array often goes on.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], start: usize, count: usize) {
    let (first, mut offset) = (items.as_ptr().wrapping_add(start).cast::<i8>(), 0);
    while cfg!(target_arch = "x86_64") && offset < count * size_of::<T>() {
        let _line = first.wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_line);
        }
        offset += 64;
    }
}
