//! What the levels that call intrinsics are written with.

/// Defines methods of [`Simd`](super::Simd) as one call of intrinsics that touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident$(<$lane:ident>)?($($arg:ident: $type:ty),*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name$(<$lane: $crate::base::vector::Lane>)?(self, $($arg: $type),*) -> $output {
            #[allow(unused_unsafe, reason = "some architectures' intrinsics are safe")]
            // SAFETY: `self` proves that the processor has them, which is all that they ask.
            unsafe { $body }
        }
    )*};
}

/// Picks an expression by the bits of a lane. Any other width fails to compile.
macro_rules! by_width {
    ($lane:ident: $($bits:literal => $body:expr),* $(,)?) => {{
        const { assert!($($lane::BITS == $bits)||*, "the operation has no lanes of this width") };
        $(if const { $lane::BITS == $bits } { $body } else)* { unreachable!() }
    }};
}

pub(super) use {by_width, intrinsics};
