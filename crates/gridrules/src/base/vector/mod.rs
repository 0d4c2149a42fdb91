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

/// Asks for a value's first cache line.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_at(std::ptr::from_ref(value).cast());
}

#[inline(always)]
fn prefetch_at(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for so many bytes from `distance` past the start of a value. They need not be in use.
#[inline(always)]
pub(crate) fn prefetch_past<T: ?Sized>(value: &T, distance: usize, bytes: usize) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for line in 0..bytes.div_ceil(64) {
        prefetch_at(start.wrapping_add(distance + 64 * line));
    }
}

/// Asks for the `index`th run of `length` items, if there is one.
#[inline(always)]
pub(crate) fn prefetch_part<T>(items: &[T], index: usize, length: usize) {
    let part = items.get(index * length..(index + 1) * length);
    let (part, mut at) = (part.unwrap_or_default(), 0);
    while let Some(item) = part.get(at) {
        prefetch(item);
        at += 64 / size_of::<T>();
    }
}
