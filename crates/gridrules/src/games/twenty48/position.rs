//! One board, which moves in [`register`]s where there is a kernel, and by the plain [`moves`] if not.

use super::moves::{self, Bits};
use super::odds::Odds;
use super::register;
use super::rules::Rules2048;
use crate::base::Generator;
use crate::base::vector::{Kernel, Simd, dispatch_narrow};

/// A [`Position`](crate::Position) of 2048.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Position2048 {
    /// These come first, so that a copy reads a 4 × 4 board in the one piece in which it was written.
    pub(super) cells: [u8; 64],
    pub(super) rows: u8,
    pub(super) cols: u8,
    /// One bit for each legal action; none in an afterstate.
    pub(super) legal: u8,
    pub(super) awaits_tile: bool,
    pub(super) odds: Odds,
    kernel: Kernel,
}

/// Works on a 4 × 4 board's cells with a level's token. Any other takes the expression after `else`.
macro_rules! in_register {
    ($position:ident, |$simd:ident, $cells:ident| $body:expr, else $plain:expr) => {
        if ($position.rows, $position.cols) == (4, 4) {
            let $cells = &mut $position.cells.as_chunks_mut().0[0];
            dispatch_narrow!($position.kernel, |simd| {
                let $simd = simd.x16();
                $body
            }, else $plain)
        } else {
            $plain
        }
    };
}

impl Position2048 {
    pub(super) fn empty((rows, cols): (u8, u8), odds: Odds) -> Self {
        Self {
            cells: [0; 64],
            rows,
            cols,
            legal: 0,
            awaits_tile: false,
            odds,
            kernel: Kernel::chosen(),
        }
    }

    /// The cells are not checked.
    #[inline]
    pub(super) fn with_cells(rules: &Rules2048, cells: &[u8]) -> Self {
        let mut position = Self::empty(rules.size, rules.odds);
        position.cells[..cells.len()].copy_from_slice(cells);
        position.find_legal();
        position
    }

    pub(super) fn sum_of_tiles(&self) -> u128 {
        let tiles = self.cells().iter().filter(|&&cell| cell != 0);
        tiles.map(|&cell| 1 << cell).sum()
    }

    /// The exponents, row after row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..usize::from(self.rows) * usize::from(self.cols)]
    }

    /// How many new tiles in a hundred are a 4.
    ///
    /// ```
    /// use gridrules::twenty48::Options2048;
    ///
    /// assert_eq!(Options2048::new().four_percent(25).start()?.position().four_percent(), 25);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[inline]
    pub fn four_percent(&self) -> u8 {
        self.odds.four_percent()
    }

    #[inline]
    pub(super) fn empty_cells(&self) -> impl Iterator<Item = usize> {
        let cells = self.cells().iter().enumerate();
        cells.filter_map(|(cell, &exponent)| (exponent == 0).then_some(cell))
    }

    /// Plays a legal action up to its new tile, and gives the points.
    #[inline(always)]
    pub(super) fn slide(&mut self, action: usize) -> i64 {
        (self.legal, self.awaits_tile) = (0, true);
        in_register!(
            self,
            |simd, cells| register::slide(simd, cells, action),
            else self.slide_by_lines(action)
        )
    }

    #[inline(never)]
    fn slide_by_lines(&mut self, action: usize) -> i64 {
        // So few tiles move sooner one by one.
        if self.cells().len() <= 9 {
            return self.slide_plainly(action);
        }
        dispatch_narrow!(
            self.kernel,
            |simd| register::slide_by_lines(simd.x16(), self, action),
            else self.slide_plainly(action)
        )
    }

    fn slide_plainly(&mut self, action: usize) -> i64 {
        moves::slide(self, action, |_, _, _| ())
    }

    #[inline]
    pub(super) fn add_tile(&mut self, cell: usize, exponent: u8) {
        self.cells[cell] = exponent;
        self.awaits_tile = false;
        self.find_legal();
    }

    #[inline(always)]
    pub(super) fn add_random_tile(&mut self, rng: &mut impl Generator) {
        let word = rng.word();
        self.awaits_tile = false;
        self.legal = in_register!(
            self,
            |simd, cells| register::add_tiles(simd, cells, self.odds, [word]),
            else {
                moves::add_tile(self, word);
                self.legal_plainly()
            }
        );
    }

    #[inline]
    pub(super) fn find_legal(&mut self) {
        self.legal = in_register!(
            self,
            |simd, cells| register::add_tiles(simd, cells, self.odds, []),
            else self.legal_plainly()
        );
    }

    fn legal_plainly(&self) -> u8 {
        Bits::of(self).legal((self.rows, self.cols))
    }
}
