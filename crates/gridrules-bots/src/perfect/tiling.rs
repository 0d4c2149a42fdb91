//! Lists the ways to fill a field with pieces, whatever order they would lock in.

use std::ops::ControlFlow;

use gridrules::interrupt;
use gridrules::tetris::Piece;

use gridrules::kernel::vectorise;

use super::field::{Cells, Field, MAX_ROWS, Rows, Tile, is_walled_off};
use crate::Result;

const TILES_A_CHECK: u32 = 1 << 10;

/// How many there are of each piece, in a byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Counts(u64);

impl Counts {
    #[inline]
    pub(super) fn get(self, piece: Piece) -> usize {
        usize::from((self.0 >> (8 * piece as u32)) as u8)
    }

    #[inline]
    pub(super) fn with(self, piece: Piece) -> Self {
        Self(self.0 + (1 << (8 * piece as u32)))
    }

    #[inline]
    pub(super) fn total(self) -> usize {
        (self.0.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
    }

    /// A bit for each piece that it has.
    #[inline]
    fn kinds(self) -> u8 {
        Piece::ALL.iter().fold(0, |kinds, &piece| {
            kinds | u8::from(self.get(piece) > 0) << piece as u8
        })
    }

    #[inline]
    fn without(self, piece: Piece) -> Self {
        Self(self.0 - (1 << (8 * piece as u32)))
    }
}

impl FromIterator<Piece> for Counts {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        pieces.into_iter().fold(Self::default(), Self::with)
    }
}

/// What else limits a tiling, beside its pieces.
pub(super) trait Limits {
    /// A bit for each way to take a piece, after so many tiles.
    fn ways(&self, _: Piece, _depth: usize) -> u32 {
        1
    }

    /// Takes one for the last of these tiles, which leave those cells empty, unless that rules it out.
    /// It forgets any tiles that it had from that depth on.
    fn admits(&mut self, _way: u32, _tiles: &[Tile], _empty: Cells) -> bool {
        true
    }
}

impl Limits for () {}

/// For each row, those that must clear before it.
#[derive(Clone, Copy, Default)]
struct Precedence([Rows; MAX_ROWS]);

impl Precedence {
    /// With the rule that `earlier` clear before `later`, unless that closes a circle.
    fn with(mut self, earlier: Rows, later: Rows) -> Option<Self> {
        let rows = self
            .0
            .iter()
            .enumerate()
            .filter(|(row, _)| earlier >> row & 1 == 1);
        let earlier = rows.fold(earlier, |all, (_, own)| all | own);
        for (row, own) in self.0.iter_mut().enumerate() {
            if (*own | 1 << row) & later != 0 {
                *own |= earlier;
            }
        }
        (earlier & later == 0).then_some(self)
    }
}

impl Field {
    /// The tiles that a tiling with these pieces can begin with, by which the work is shared out.
    pub(super) fn openings(&self, pieces: Counts) -> impl Iterator<Item = Tile> + use<> {
        self.first_tiles(self.empty, pieces.kinds())
    }

    /// Shows `visit` each tiling with this [opening](Self::openings), until it has seen enough.
    pub(super) fn tile(
        &self,
        opening: Tile,
        pieces: Counts,
        limits: impl Limits,
        visit: impl FnMut(&[Tile]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut tiler = Tiler {
            field: self,
            limits,
            tiles: Vec::with_capacity(self.pieces()),
            laid: 0,
            visit,
        };
        let done = tiler.lay(opening, self.empty, pieces, &Precedence::default());
        done.break_value().unwrap_or(Ok(()))
    }
}

struct Tiler<'a, L, F> {
    field: &'a Field,
    limits: L,
    tiles: Vec<Tile>,
    laid: u32,
    visit: F,
}

type Flow = ControlFlow<Result<()>>;

impl<L: Limits, F: FnMut(&[Tile]) -> ControlFlow<()>> Tiler<'_, L, F> {
    /// Covers the first empty cell in every way, so each tiling is met once.
    fn fill(&mut self, empty: Cells, pieces: Counts, order: &Precedence) -> Flow {
        if empty == 0 {
            return (self.visit)(&self.tiles).map_break(Ok);
        }
        self.laid = self.laid.wrapping_add(1);
        if self.laid.is_multiple_of(TILES_A_CHECK)
            && let stopped @ Err(_) = interrupt::check()
        {
            return ControlFlow::Break(stopped);
        }
        vectorise(
            #[inline(always)]
            || {
                for tile in self.field.first_tiles(empty, pieces.kinds()) {
                    self.lay(tile, empty, pieces, order)?;
                }
                ControlFlow::Continue(())
            },
        )
    }

    #[inline(always)]
    fn lay(&mut self, tile: Tile, empty: Cells, pieces: Counts, order: &Precedence) -> Flow {
        let (shape, rest) = (tile.shape, empty ^ tile.cells);
        let pieces = pieces.without(shape.piece);
        if is_walled_off(rest) {
            return ControlFlow::Continue(());
        }
        let order = match shape.skipped {
            0 => order,
            skipped => &match order.with(skipped, shape.rows) {
                Some(order) => order,
                None => return ControlFlow::Continue(()),
            },
        };
        let mut ways = self.limits.ways(shape.piece, self.tiles.len());
        self.tiles.push(tile);
        while ways != 0 {
            if self.limits.admits(ways.trailing_zeros(), &self.tiles, rest) {
                self.fill(rest, pieces, order)?;
            }
            ways &= ways - 1;
        }
        self.tiles.pop();
        ControlFlow::Continue(())
    }
}
