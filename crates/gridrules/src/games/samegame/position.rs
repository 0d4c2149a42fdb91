//! A position, and what its bitboards tell of its groups.

use super::MAX_COLORS;
use super::plane::{Plane, Spot};
use super::rows::bit_rows;
use super::rules::SameGameRules;
use super::scoring::Scoring;
use super::stored_planes::{StoredPlanes, with_tiles};
use crate::base::ActionSet;
use crate::base::vector::{Kernel, Lane, Simd, Vector};

/// Two or more connected tiles of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group {
    /// An action that removes it: the lowest cell of its leftmost column.
    pub action: usize,
    /// Its colour, from 1.
    pub color: u8,
    /// Its number of tiles.
    pub size: usize,
}

/// A [`Position`](crate::Position) of SameGame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SameGamePosition {
    pub(super) rows: u8,
    pub(super) cols: u8,
    pub(super) scoring: Scoring,
    pub(super) is_over: bool,
    pub(super) planes: StoredPlanes,
    pub(super) kernel: Kernel,
}

impl SameGamePosition {
    /// The group that an action removes, if it is legal.
    pub fn group(&self, action: usize) -> Option<Group> {
        let spot = self.spot(action)?;
        with_tiles!(self.kernel, &self.planes, |tiles, _| {
            let cells = tiles.links().group(spot)?;
            Some(self.summary(cells.first()?, cells.count()))
        })
    }

    /// Every group, in the order of their actions, with no allocation.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        let actions = self.first_cells_of_groups().into_iter();
        actions.filter_map(|action| self.group(action))
    }

    /// How many tiles are left of each colour, from colour 1.
    pub fn color_counts(&self) -> [u16; MAX_COLORS as usize] {
        with_tiles!(self.kernel, &self.planes, |tiles, _| tiles.color_counts())
    }

    /// The cells must be settled.
    pub(super) fn new(rules: &SameGameRules, cells: &[u8]) -> Self {
        let mut position = Self {
            rows: rules.rows,
            cols: rules.cols,
            scoring: rules.scoring,
            is_over: false,
            planes: StoredPlanes::empty(rules.is_small()),
            kernel: rules.kernel,
        };
        position.set_cells(cells);
        position
    }

    /// The cells must be settled.
    pub(super) fn set_cells(&mut self, cells: &[u8]) {
        let sides = (self.rows(), self.cols());
        self.is_over = with_tiles!(self.kernel, &mut self.planes, |tiles, stored| {
            let tiles = tiles.read(cells, sides);
            tiles.store(stored);
            tiles.links().is_empty()
        });
    }

    pub(super) fn write_cells(&self, cells: &mut [u8]) {
        assert_eq!(cells.len(), self.rows() * self.cols());
        with_tiles!(self.kernel, &self.planes, |tiles, _| {
            tiles.write(cells, (self.rows(), self.cols()));
        });
    }

    pub(super) fn is_in_group(&self, spot: Spot) -> bool {
        with_tiles!(folded self.kernel, &self.planes, |tiles, _| {
            let cells = tiles.links().cells();
            !(cells & cells.only(spot)).is_empty()
        })
    }

    pub(super) fn cells_in_groups(&self) -> ActionSet {
        with_tiles!(folded self.kernel, &self.planes, |tiles, _| {
            self.cells_of(tiles.links().cells())
        })
    }

    pub(super) fn cells_of_group(&self, spot: Spot) -> Option<ActionSet> {
        with_tiles!(folded self.kernel, &self.planes, |tiles, _| {
            Some(self.cells_of(tiles.links().group(spot)?))
        })
    }

    pub(super) fn first_cells_of_groups(&self) -> ActionSet {
        with_tiles!(self.kernel, &self.planes, |tiles, _| {
            self.cells_of(tiles.links().first_cells())
        })
    }

    /// Takes out the group at `spot`, lets the rest fall and closes empty columns. Gives the
    /// group's size, or changes nothing if there is none.
    pub(super) fn remove_group(&mut self, spot: Spot) -> Option<u32> {
        let size;
        (size, self.is_over) = with_tiles!(folded self.kernel, &mut self.planes, |tiles, stored| {
            let group = tiles.links().group(spot)?;
            let rest = tiles.remove(group);
            rest.store(stored);
            Some((group.count(), rest.links().is_empty()))
        })?;
        Some(size)
    }

    #[inline]
    pub(super) fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub(super) fn cols(&self) -> usize {
        self.cols.into()
    }

    #[inline(always)]
    pub(super) fn spot(&self, cell: usize) -> Option<Spot> {
        let cell = u16::try_from(cell).ok()?;
        let (row, col) = (cell / u16::from(self.cols), cell % u16::from(self.cols));
        let height = u16::from(self.rows).checked_sub(row)?.checked_sub(1)?;
        Some(Spot {
            col: col.into(),
            height: height.into(),
        })
    }

    #[inline(always)]
    pub(super) fn cell(&self, spot: Spot) -> usize {
        (self.rows() - 1 - spot.height) * self.cols() + spot.col
    }

    #[inline(always)]
    fn cells_of<S: Simd, T: Lane, const N: usize>(&self, plane: Plane<S, T, N>) -> ActionSet {
        let (mut cells, rows) = (ActionSet::EMPTY, self.rows());
        let strips = if const { N == 4 } {
            plane.strips()
        } else {
            plane
        };
        let mut small = [0; 16];
        if const { N < 4 } {
            let (simd, [even, odd]) = (plane.0[0].simd().x16(), plane.store());
            let [upper, lower] = bit_rows(
                Vector::load(simd, &even).cast(),
                Vector::load(simd, &odd).cast(),
            );
            upper.cast::<u16>().store(&mut small);
            lower.cast::<u16>().store(&mut small[8..]);
        }
        cells.set_rows(
            rows,
            self.cols(),
            #[inline(always)]
            |row| {
                let height = rows - 1 - row;
                if const { N < 4 } {
                    return small[15 - height % 16].into();
                }
                let strip = strips.0[height / 8 % N];
                (strip << (7 - height as u32 % 8)).cast().high_bits() as u32
            },
        );
        cells
    }

    #[inline(always)]
    pub(super) fn summary(&self, first: Spot, size: u32) -> Group {
        Group {
            action: self.cell(first),
            color: self.planes.color(first),
            size: size as usize,
        }
    }
}
