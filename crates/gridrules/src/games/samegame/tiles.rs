//! Flood fill and gravity, for one game or for several in step.

use super::MAX_COLORS;
use super::plane::{Bitboard, Plane, Spot};
use super::register::Register;
use super::wide::Wide;
use crate::base::vector::Simd;

/// A bitboard for each bit of the cells' colours.
#[derive(Clone, Copy)]
pub(super) struct Tiles<P>(pub(super) [P; 4]);

impl<S: Simd> Tiles<Register<S>> {
    #[inline(always)]
    pub(super) fn in_registers(simd: S, [a, b, c, d]: &[[u16; 16]; 4]) -> Self {
        Self([
            Register::load(simd, a),
            Register::load(simd, b),
            Register::load(simd, c),
            Register::load(simd, d),
        ])
    }
}

impl<S: Simd> Tiles<Wide<S>> {
    #[inline(always)]
    pub(super) fn wide(simd: S, [a, b, c, d]: &[[u32; 32]; 4]) -> Self {
        Self([
            Wide::load(simd, a),
            Wide::load(simd, b),
            Wide::load(simd, c),
            Wide::load(simd, d),
        ])
    }
}

impl<P: Bitboard> Tiles<P> {
    #[inline(always)]
    pub(super) fn filled(self) -> P {
        let [a, b, c, d] = self.0;
        a | b | c | d
    }

    #[inline(always)]
    pub(super) fn links(self) -> Links<P> {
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
    pub(super) fn equal_to(self, bring: impl Fn(P) -> P) -> P {
        let [a, b, c, d] = self.0;
        self.filled()
            .and_not((a ^ bring(a)) | (b ^ bring(b)) | (c ^ bring(c)) | (d ^ bring(d)))
    }

    /// Takes out the cells, lets the rest fall and closes empty columns.
    #[inline(always)]
    pub(super) fn remove(mut self, mut cells: P) -> Self {
        for plane in &mut self.0 {
            *plane = plane.and_not(cells);
        }
        // Each round closes the lowest hole of every column, by halving the bits above it.
        while !cells.is_empty() {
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
}

impl<P: Plane> Tiles<P> {
    #[inline(always)]
    pub(super) fn store(self, stored: &mut [P::Stored; 4]) {
        for (stored, plane) in stored.iter_mut().zip(self.0) {
            *stored = plane.store();
        }
    }

    #[inline(always)]
    pub(super) fn of_color(self, color: u8) -> P {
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

impl<P: Bitboard> Links<P> {
    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        (self.up | self.right).is_empty()
    }

    /// The tiles that are in a group.
    #[inline(always)]
    pub(super) fn cells(self) -> P {
        self.up | self.up.up() | self.right | self.right.right()
    }

    #[inline(always)]
    fn spread(self, cells: P) -> P {
        let cells = cells | (cells & self.up).up() | (cells.down() & self.up);
        cells | (cells & self.right).right() | (cells.left() & self.right)
    }

    /// The groups that hold any of the cells.
    #[inline(always)]
    pub(super) fn groups_at(self, cells: P) -> P {
        self.flood(cells & self.cells())
    }

    /// The cells with all that is connected to them.
    #[inline(always)]
    pub(super) fn flood(self, seed: P) -> P {
        // Most groups are whole after two rounds, and a test sooner would often be mispredicted.
        let mut cells = self.spread(self.spread(seed));
        loop {
            let grown = self.spread(cells);
            if (grown ^ cells).is_empty() {
                return cells;
            }
            cells = grown;
        }
    }
}

impl<P: Plane> Links<P> {
    /// The group of the tile at `spot`, if it is in one.
    #[inline(always)]
    pub(super) fn group(self, spot: Spot) -> Option<P> {
        let seed = self.cells() & self.up.only(spot);
        if seed.is_empty() {
            None
        } else {
            Some(self.flood(seed))
        }
    }
}
