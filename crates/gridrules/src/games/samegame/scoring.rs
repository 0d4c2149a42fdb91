//! The points of each preset.

use super::MAX_COLORS;
use super::rules::SameGameRules;
use crate::traits::{Slots, Turn};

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

    pub(super) fn text(self) -> String {
        match self {
            Self::Basic => "A group of n tiles scores n * n / 2, rounded down.".into(),
            Self::Standard => format!(
                "A group of n tiles scores (n - 2)^2. Emptying the board adds {CLEARING_BONUS}. Otherwise \
                each colour that ends with k > 2 tiles costs (k - 2)^2."
            ),
            Self::Tatham(subtract) => format!("A group of n tiles scores (n - {subtract})^2."),
        }
    }

    /// Whether [`Self::at_end`] can be other than 0.
    #[inline(always)]
    pub(super) fn rates_the_end(self) -> bool {
        self == Self::Standard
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

/// Finishes a turn whose boards are shown, from the size of each slot's group or 0.
#[inline(always)]
pub(super) fn score_turn(
    scoring: Scoring,
    slots: &impl Slots<SameGameRules>,
    sizes: &[u16],
    turn: &mut Turn<'_>,
) {
    for (moved, &size) in turn.moved.iter_mut().zip(sizes) {
        *moved = size > 0;
    }
    turn.changed.copy_from_slice(turn.moved);
    let points = |&size: &u16| scoring.of_group(size.into()) as i32 * i32::from(size > 0);
    turn.score(sizes.iter().map(points));
    if scoring.rates_the_end() {
        score_endings(scoring, slots, turn);
    }
}

/// Adds the points for ending to each game that has made its last move.
#[inline(never)]
fn score_endings(scoring: Scoring, slots: &impl Slots<SameGameRules>, turn: &mut Turn<'_>) {
    for (slot, &is_over) in turn.output.terminated.iter().enumerate() {
        if is_over && turn.moved[slot] {
            let points = scoring.at_end(slots.get(slot).0.color_counts());
            turn.scores[slot] = turn.scores[slot].saturating_add(points);
            turn.output.rewards[slot] += points as f64;
        }
    }
}
