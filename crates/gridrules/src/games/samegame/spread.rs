//! What keeps a board's commonest colour from being one group.

use super::MAX_COLORS;
use super::plane::Plane;
use super::tiles::Tiles;
use crate::base::vector::{Lane, Simd};

/// Where the commonest colour lies among the others. See
/// [`SameGamePosition::for_each_spread`](super::SameGamePosition::for_each_spread).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spread {
    /// The other tiles that have the colour somewhere above them.
    pub under: Obstacles,
    /// Those of them that have it somewhere below too.
    pub between: Obstacles,
    /// The tiles of the columns without it.
    pub apart: Obstacles,
    /// The neighbouring columns in which it spans a common height, from its lowest tile to its highest.
    pub overlaps: u32,
    /// How far its lowest tiles differ in height, summed over the neighbouring columns that have it.
    pub steps: u32,
    /// The unbroken runs of columns that have it.
    pub runs: u32,
    /// The same, summed over every colour.
    pub all_runs: u32,
}

/// Counts over some tiles of the other colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacles {
    /// How many there are.
    pub tiles: u32,
    /// Those that are in no group.
    pub isolated: u32,
}

impl Obstacles {
    #[inline(always)]
    fn new<S: Simd, T: Lane, const N: usize>(
        cells: Plane<S, T, N>,
        isolated: Plane<S, T, N>,
    ) -> Self {
        Self {
            tiles: cells.count(),
            isolated: (cells & isolated).count(),
        }
    }
}

impl Spread {
    #[inline(always)]
    pub(super) fn new<S: Simd, T: Lane, const N: usize>(
        tiles: Tiles<Plane<S, T, N>>,
        commonest: Plane<S, T, N>,
        isolated: Plane<S, T, N>,
        color_counts: &[u16; MAX_COLORS as usize],
    ) -> Self {
        let (shade, columns) = (commonest.down_to_floor(), commonest.whole_columns());
        let below_all = commonest.minus_one().and_not(commonest);
        let (under, span) = (shade.and_not(commonest), shade.and_not(below_all));
        let mut all_runs = 0;
        for (color, &count) in (1..).zip(color_counts) {
            if count > 0 {
                all_runs += runs(tiles.of_color(color).columns());
            }
        }
        Self {
            under: Obstacles::new(under, isolated),
            between: Obstacles::new(under.and_not(below_all), isolated),
            apart: Obstacles::new(tiles.filled().and_not(columns), isolated),
            overlaps: (span & span.left()).columns().count_ones(),
            steps: ((below_all ^ below_all.left()) & columns & columns.left()).count(),
            runs: runs(commonest.columns()),
            all_runs,
        }
    }
}

#[inline(always)]
fn runs(columns: u32) -> u32 {
    (columns & !(columns >> 1)).count_ones()
}
