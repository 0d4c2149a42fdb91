//! Flood fill and gravity, for one game or for several in step.

use super::MAX_COLORS;
use super::plane::{Plane, Spot, Stored};
use crate::base::vector::{Lane, Simd, U16s};

/// A bitboard for each bit of the cells' colours.
#[derive(Clone, Copy)]
pub(super) struct Tiles<P>(pub(super) [P; 4]);

impl<S: Simd> Tiles<Plane<S, u16, 1>> {
    /// One small game's tiles, in vectors of 32 bytes.
    #[inline(always)]
    pub(super) fn folded(simd: S, [a, b, c, d]: &[Stored<u16, 2>; 4]) -> Self {
        Self([
            Plane([U16s::load(simd, a.as_flattened())]),
            Plane([U16s::load(simd, b.as_flattened())]),
            Plane([U16s::load(simd, c.as_flattened())]),
            Plane([U16s::load(simd, d.as_flattened())]),
        ])
    }
}

impl<S: Simd, T: Lane, const N: usize> Tiles<Plane<S, T, N>> {
    /// One game's tiles, as those of every game.
    #[inline(always)]
    pub(super) fn repeat(simd: S, [a, b, c, d]: &[Stored<T, N>; 4]) -> Self {
        Self([
            Plane::repeat(simd, a),
            Plane::repeat(simd, b),
            Plane::repeat(simd, c),
            Plane::repeat(simd, d),
        ])
    }

    #[inline(always)]
    pub(super) fn map(self, change: impl Fn(Plane<S, T, N>) -> Plane<S, T, N>) -> Self {
        let [a, b, c, d] = self.0;
        Self([change(a), change(b), change(c), change(d)])
    }

    #[inline(always)]
    pub(super) fn filled(self) -> Plane<S, T, N> {
        let [a, b, c, d] = self.0;
        a | b | c | d
    }

    #[inline(always)]
    pub(super) fn links(self) -> Links<Plane<S, T, N>> {
        Links {
            up: self.equal_to(
                #[inline(always)]
                |plane| plane.down(),
            ),
            right: self.equal_to(
                #[inline(always)]
                |plane| plane.left(),
            ),
        }
    }

    /// The tiles whose colour is that of the tile which `bring` moves onto them.
    #[inline(always)]
    pub(super) fn equal_to(
        self,
        bring: impl Fn(Plane<S, T, N>) -> Plane<S, T, N>,
    ) -> Plane<S, T, N> {
        let [a, b, c, d] = self.0;
        self.filled()
            .and_not((a ^ bring(a)) | (b ^ bring(b)) | (c ^ bring(c)) | (d ^ bring(d)))
    }

    /// Takes out the cells, lets the rest fall and closes empty columns.
    #[inline(always)]
    pub(super) fn remove(mut self, mut cells: Plane<S, T, N>) -> Self {
        for plane in &mut self.0 {
            *plane = plane.and_not(cells);
        }
        // Each round closes the lowest hole of every column, by halving the bits above it. Many
        // games nearly always need three, so those go untested.
        let mut untested: u32 = if Plane::<S, T, N>::GAMES > 2 { 3 } else { 0 };
        while untested > 0 || !cells.is_empty() {
            untested = untested.saturating_sub(1);
            let stays = cells.minus_one();
            for plane in &mut self.0 {
                *plane = plane.minus(plane.and_not(stays).down());
            }
            cells = (cells & stays).down();
        }
        while let Some(moving) = self.filled().beyond_gap() {
            for plane in &mut self.0 {
                *plane = (plane.left() & moving) | plane.and_not(moving);
            }
        }
        self
    }

    #[inline(always)]
    pub(super) fn store<const M: usize>(self, stored: &mut [Stored<T, M>; 4]) {
        for (stored, plane) in stored.iter_mut().zip(self.0) {
            *stored = plane.store();
        }
    }

    #[inline(always)]
    pub(super) fn of_color(self, color: u8) -> Plane<S, T, N> {
        let mut cells = self.filled();
        for (bit, plane) in self.0.into_iter().enumerate() {
            cells = if color >> bit & 1 != 0 {
                cells & plane
            } else {
                cells.and_not(plane)
            };
        }
        cells
    }

    #[inline(always)]
    pub(super) fn color_counts(self) -> [u16; MAX_COLORS as usize] {
        let mut counts = [0; MAX_COLORS as usize];
        for (color, count) in (1..).zip(&mut counts) {
            *count = self.of_color(color).count() as u16;
        }
        counts
    }
}

/// The tiles whose neighbour above, or to the right, has their colour.
#[derive(Clone, Copy)]
pub(super) struct Links<P> {
    pub(super) up: P,
    pub(super) right: P,
}

impl<S: Simd, T: Lane, const N: usize> Links<Plane<S, T, N>> {
    /// The tiles with a link, of which a game that is over has none.
    #[inline(always)]
    pub(super) fn any(self) -> Plane<S, T, N> {
        self.up | self.right
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.up.is_empty() && self.right.is_empty()
    }

    /// The tiles that are in a group.
    #[inline(always)]
    pub(super) fn cells(self) -> Plane<S, T, N> {
        self.up | self.up.up() | self.right | self.right.right()
    }

    #[inline(always)]
    fn spread(self, cells: Plane<S, T, N>) -> Plane<S, T, N> {
        let cells = cells | (cells & self.up).up() | (cells.down() & self.up);
        cells | (cells & self.right).right() | (cells.left() & self.right)
    }

    /// Most of the groups that hold any of the cells.
    #[inline(always)]
    pub(super) fn start_groups(self, cells: Plane<S, T, N>) -> Plane<S, T, N> {
        self.start_flood(cells & self.cells())
    }

    /// The cells with all that is connected to them.
    #[inline(always)]
    pub(super) fn flood(self, seed: Plane<S, T, N>) -> Plane<S, T, N> {
        self.finish_flood(self.start_flood(seed))
    }

    /// Most groups are whole after two rounds, or three if a vector has many, and a test sooner would
    /// often be mispredicted.
    #[inline(always)]
    fn start_flood(self, mut cells: Plane<S, T, N>) -> Plane<S, T, N> {
        for _ in 0..if Plane::<S, T, N>::GAMES > 2 { 3 } else { 2 } {
            cells = self.spread(cells);
        }
        cells
    }

    #[inline(always)]
    pub(super) fn finish_flood(self, mut cells: Plane<S, T, N>) -> Plane<S, T, N> {
        loop {
            let grown = self.spread(cells);
            if (grown ^ cells).is_empty() {
                return cells;
            }
            cells = grown;
        }
    }

    /// The lowest tile of each group's leftmost column.
    #[inline(always)]
    pub(super) fn first_cells(self) -> Plane<S, T, N> {
        let (from_below, from_left) = (self.up.up(), self.right.right());
        let mut firsts = self.any().and_not(from_below | from_left);
        // A group has several such corners only where two arms meet, so few need a flood.
        let mut meetings = (from_below & from_left).and_not(from_left.up());
        while let Some(spot) = meetings.first() {
            let group = self.flood(meetings.only(spot));
            meetings = meetings.and_not(group);
            firsts = firsts.and_not(group) | group.only(group.first().unwrap_or(spot));
        }
        firsts
    }

    /// The group of the tile at `spot`, if it is in one.
    #[inline(always)]
    pub(super) fn group(self, spot: Spot) -> Option<Plane<S, T, N>> {
        let seed = self.cells() & self.up.only(spot);
        if seed.is_empty() {
            None
        } else {
            Some(self.flood(seed))
        }
    }
}
