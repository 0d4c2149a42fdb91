//! What a lock scores, and the totals.

use std::hash::{Hash, Hasher};

use super::attack::{Clear, Lock, Streak};
use super::rule_set::RuleSet;
use crate::games::tetris::{Piece, Spin};

/// No lock scores less for a row.
pub(super) const LEAST_ROW_POINTS: i64 = 100;

impl Lock {
    /// Its points at level 1, after so many clearing locks.
    #[inline]
    fn points(self, piece: Piece, combo: u32) -> i64 {
        // A T cannot clear four rows, and a mini of three scores as no spin.
        const POINTS: [[i64; 5]; 3] = [
            [0, 100, 300, 500, 800],
            [100, 200, 400, 500, 0],
            [400, 800, 1200, 1600, 0],
        ];
        const PERFECT_POINTS: [i64; 5] = [0, 800, 1200, 1800, 2000];

        let rows = usize::from(self.rows);
        let mut points = POINTS[self.spin as usize * usize::from(piece == Piece::T)][rows];
        if self.back_to_back {
            points += points / 2;
        }
        if rows > 0 {
            points += 50 * i64::from(combo);
        }
        match (self.perfect, self.back_to_back && rows == 4) {
            (false, _) => points,
            (true, false) => points + PERFECT_POINTS[rows],
            (true, true) => points + 3200,
        }
    }
}

/// All that scoring remembers, in so few bytes that a batch's slot fits a cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tally {
    pub(super) rules: RuleSet,
    pub(super) first_level: u8,
    pub(super) lines: u32,
    pub(super) attack: u32,
    pub(super) streak: Streak,
    /// Its spin, and its rows times four plus its two flags.
    last: Option<(Spin, u8)>,
    last_attack: Shown,
}

/// A figure that decides nothing, so positions that differ only in it are equal. The model's states
/// lack it.
#[derive(Clone, Copy, Debug, Eq)]
struct Shown(u32);

impl PartialEq for Shown {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Shown {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Tally {
    pub(super) fn new(rules: RuleSet, first_level: u8, streak: Streak) -> Self {
        Self {
            rules,
            first_level,
            lines: 0,
            attack: 0,
            streak,
            last: None,
            last_attack: Shown(0),
        }
    }

    #[inline]
    pub(super) fn level(&self) -> u32 {
        u32::from(self.first_level) + self.lines / 10
    }

    /// Counts a lock, and returns its points.
    #[inline]
    pub(super) fn count(&mut self, piece: Piece, clear: Clear) -> i64 {
        let (level, combo) = (self.level(), self.streak.combo);
        let lock = self.streak.count(self.rules, clear);
        self.lines = self.lines.saturating_add(clear.rows.into());
        self.attack = self.attack.saturating_add(lock.attack);
        self.remember(lock);
        lock.points(piece, combo).saturating_mul(level.into())
    }

    #[inline]
    pub(super) fn last_lock(&self) -> Option<Lock> {
        self.last.map(|(spin, packed)| Lock {
            rows: packed / 4,
            spin,
            back_to_back: packed & 2 != 0,
            perfect: packed & 1 != 0,
            attack: self.last_attack.0,
        })
    }

    /// Takes the last lock as it is stored, once the streak has been read. An attack that was not
    /// stored is worked out, with no surge and no garbage.
    #[inline]
    pub(super) fn recall(&mut self, clear: Clear, back_to_back: bool, attack: Option<u32>) {
        let mut lock = Lock::of(
            self.rules,
            clear,
            back_to_back,
            self.streak.combo.saturating_sub(1),
        );
        lock.attack = attack.unwrap_or(lock.attack);
        self.remember(lock);
    }

    #[inline(always)]
    fn remember(&mut self, lock: Lock) {
        let flags = 2 * u8::from(lock.back_to_back) + u8::from(lock.perfect);
        (self.last, self.last_attack) =
            (Some((lock.spin, 4 * lock.rows + flags)), Shown(lock.attack));
    }
}
