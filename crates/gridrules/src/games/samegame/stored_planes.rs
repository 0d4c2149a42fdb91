//! A board in memory: four planes that hold the bits of each cell's colour.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::plane::Spot;
use crate::base::board::write_rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::large_enum_variant, reason = "a position has no heap")]
pub(super) enum StoredPlanes {
    Small([[u16; 16]; 4]),
    Large([[u32; 32]; 4]),
}

/// Evaluates an expression on the [`Tiles`](super::tiles::Tiles) of some [`StoredPlanes`], in the
/// fastest plane that fits them. The second name is bound to the arrays.
macro_rules! with_tiles {
    ($kernel:expr, $planes:expr, |$tiles:ident, $stored:tt| $body:expr) => {{
        use $crate::games::samegame::columns::Columns;
        use $crate::games::samegame::stored_planes::{StoredPlanes, apart};
        use $crate::games::samegame::tiles::Tiles;
        let kernel = $kernel;
        match $planes {
            StoredPlanes::Small(planes) => $crate::base::vector::dispatch_narrow!(kernel.settled(), |simd| {
                let ($tiles, $stored) = (Tiles::in_registers(simd, planes), planes);
                $body
            }, else apart(|| {
                let ($tiles, $stored) = (Tiles(planes.map(Columns)), planes);
                $body
            })),
            StoredPlanes::Large(planes) => apart(|| $crate::base::vector::dispatch_narrow!(kernel.settled(), |simd| {
                let ($tiles, $stored) = (Tiles::wide(simd, planes), planes);
                $body
            }, else {
                let ($tiles, $stored) = (Tiles(planes.map(Columns)), planes);
                $body
            })),
        }
    }};
}

pub(super) use with_tiles;

/// Keeps the large planes, and the stack that they need, out of the caller.
#[inline(never)]
pub(super) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A column of a stored plane.
trait Word:
    Copy
    + Default
    + From<u8>
    + Into<u32>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
}

impl Word for u16 {}
impl Word for u32 {}

impl StoredPlanes {
    pub(super) fn is_small(rows: usize, cols: usize) -> bool {
        rows <= 16 && cols <= 16
    }

    #[inline(always)]
    pub(super) fn new(cells: &[u8], rows: usize, cols: usize) -> Self {
        if Self::is_small(rows, cols) {
            Self::Small(to_planes(cells, cols))
        } else {
            Self::Large(to_planes(cells, cols))
        }
    }

    #[inline(always)]
    pub(super) fn write(&self, cells: &mut [u8], rows: usize, cols: usize) {
        match self {
            Self::Small(planes) => to_cells(planes, cells, rows, cols),
            Self::Large(planes) => to_cells(planes, cells, rows, cols),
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
fn color_at<T: Word, const N: usize>(planes: &[[T; N]; 4], Spot { col, height }: Spot) -> u8 {
    let bit = |plane: usize| (planes[plane][col] >> height & T::from(1)) << plane;
    (bit(0) | bit(1) | bit(2) | bit(3)).into() as u8
}

#[inline(always)]
fn to_planes<T: Word, const N: usize>(cells: &[u8], cols: usize) -> [[T; N]; 4] {
    let mut planes = [[T::default(); N]; 4];
    for row in cells.chunks_exact(cols) {
        let mut padded = [0; N];
        padded[..cols].copy_from_slice(row);
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (column, color) in plane.iter_mut().zip(padded) {
                *column = *column << 1 | T::from(color) >> bit & T::from(1);
            }
        }
    }
    planes
}

#[inline(always)]
fn to_cells<T: Word, const N: usize>(
    planes: &[[T; N]; 4],
    cells: &mut [u8],
    rows: usize,
    cols: usize,
) {
    write_rows(
        cells,
        cols,
        #[inline(always)]
        |row| {
            let (mut colors, height) = ([0; N], rows - 1 - row);
            for (col, color) in colors.iter_mut().enumerate() {
                *color = color_at(planes, Spot { col, height });
            }
            colors
        },
    );
}
