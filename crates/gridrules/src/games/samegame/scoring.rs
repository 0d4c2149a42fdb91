//! The points of each preset.

use super::MAX_COLORS;

const CLEARING_BONUS: i64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Scoring {
    Basic,
    Standard,
    /// With what is taken from a group's size before it is squared.
    Tatham(u8),
}

impl Scoring {
    #[inline(always)]
    pub(super) fn of_group(self, size: u32) -> i64 {
        let size = i64::from(size);
        match self {
            Self::Basic => size * size / 2,
            Self::Standard => (size - 2) * (size - 2),
            Self::Tatham(subtract) => (size - i64::from(subtract)).pow(2),
        }
    }

    /// What the last move earns besides, from how many tiles of each colour it leaves.
    pub(super) fn at_end(self, counts: [u16; MAX_COLORS as usize]) -> i64 {
        match self {
            Self::Basic | Self::Tatham(_) => 0,
            Self::Standard if counts == [0; MAX_COLORS as usize] => CLEARING_BONUS,
            Self::Standard => -counts
                .iter()
                .map(|&left| i64::from(left.saturating_sub(2)).pow(2))
                .sum::<i64>(),
        }
    }
}
