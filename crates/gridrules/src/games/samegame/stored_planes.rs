//! A board in memory: four planes that hold the bits of each cell's colour.

use super::plane::{Spot, Stored};
use crate::base::vector::Lane;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::large_enum_variant, reason = "a position has no heap")]
pub(super) enum StoredPlanes {
    Small([Stored<u16, 2>; 4]),
    Large([Stored<u32, 4>; 4]),
}

/// Evaluates an expression on the [`Tiles`](super::tiles::Tiles) of some [`StoredPlanes`]. The
/// second name is bound to the arrays. With `folded`, a small plane is one vector, which is
/// quicker but has no strips and no first cell.
macro_rules! with_tiles {
    (folded $($rest:tt)*) => { with_tiles!(@folded x32, $($rest)*) };
    (@$load:ident $width:ident, $kernel:expr, $planes:expr, |$tiles:ident, $stored:tt| $body:expr) => {{
        use $crate::base::vector::{Simd, dispatch_narrow};
        use $crate::games::samegame::stored_planes::{StoredPlanes, apart};
        use $crate::games::samegame::tiles::Tiles;
        let kernel = $kernel;
        match $planes {
            StoredPlanes::Small(planes) => dispatch_narrow!(kernel.settled(), |simd| {
                let ($tiles, $stored) = (Tiles::$load(simd.$width(), planes), planes);
                $body
            }),
            StoredPlanes::Large(planes) => apart(|| {
                dispatch_narrow!(kernel.settled(), |simd| {
                    let ($tiles, $stored) = (Tiles::repeat(simd.x32(), planes), planes);
                    $body
                })
            }),
        }
    }};
    ($($rest:tt)*) => { with_tiles!(@repeat x16, $($rest)*) };
}

pub(super) use with_tiles;

/// Keeps the large planes, and the stack that they need, out of the caller.
#[inline(never)]
pub(super) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl StoredPlanes {
    #[inline(always)]
    pub(super) fn empty(is_small: bool) -> Self {
        match is_small {
            true => Self::Small(Default::default()),
            false => Self::Large(Default::default()),
        }
    }

    #[inline(always)]
    pub(super) fn color(&self, spot: Spot) -> u8 {
        match self {
            Self::Small(planes) => color_at(planes, spot),
            Self::Large(planes) => color_at(planes, spot),
        }
    }
}

#[inline(always)]
fn color_at<T: Lane, const N: usize>(planes: &[Stored<T, N>; 4], Spot { col, height }: Spot) -> u8 {
    let bit = |plane: usize| (planes[plane][col % N][col / N].into() >> height & 1) << plane;
    (bit(0) | bit(1) | bit(2) | bit(3)) as u8
}
