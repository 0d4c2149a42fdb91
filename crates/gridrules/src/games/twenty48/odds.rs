//! How often a new tile is a 4, and which tile a random word gives.

/// The default of the option `four_percent`.
pub const USUAL_FOUR_PERCENT: u8 = 10;

/// One roll picks both the cell and the tile. Each empty cell has this many, and its last give a 4.
pub(super) const ROLLS_FOR_A_CELL: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Odds {
    /// How many of a cell's rolls give a 2.
    pub(super) twos: u8,
}

impl Odds {
    pub(super) fn new(four_percent: u8) -> Self {
        let twos = ROLLS_FOR_A_CELL - four_percent;
        Self { twos }
    }

    #[inline]
    pub(super) fn four_percent(self) -> u8 {
        ROLLS_FOR_A_CELL - self.twos
    }

    /// How many of a cell's rolls give this exponent.
    #[inline]
    pub(super) fn rolls_for(self, exponent: u8) -> u8 {
        match exponent {
            1 => self.twos,
            2 => self.four_percent(),
            _ => 0,
        }
    }

    /// What a random word gives among so many empty cells: twice the number of those before the new
    /// tile, plus 1 for a 4.
    ///
    /// The rule's roll below `100 * empty` splits in two: the high half of `word * empty` is its
    /// hundreds, and the low half, scaled to a hundred, is the rest.
    #[inline(always)]
    pub(super) fn new_tile(self, word: u32, empty: u8) -> u8 {
        let product = u64::from(word) * u64::from(empty);
        let rest = (u64::from(product as u32) * u64::from(ROLLS_FOR_A_CELL)) >> 32;
        (2 * (product >> 32) + u64::from(rest >= self.twos.into())) as u8
    }
}
