//! The garbage that the players of a match send each other.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::attack::{Lock, Streak};
use super::field::COLS;
use super::position::GuidelinePosition;
use super::rule_set::RuleSet;
use crate::base::Rng;

/// An attack that waits to rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Garbage {
    /// How many rows are left of it.
    pub rows: u32,
    /// The column that they leave empty.
    pub hole: u32,
}

impl Garbage {
    /// The most rows that rise after one lock.
    pub const MOST_RISING: u32 = 8;

    /// So many rows, which leave this column empty.
    pub const fn new(rows: u32, hole: u32) -> Self {
        Self { rows, hole }
    }
}

/// What a match keeps for a player, beside their game.
///
/// ```
/// use gridrules::tetris::{Clear, Defence, Garbage, RuleSet, Spin, Streak};
///
/// let (rules, before) = (RuleSet::League, Streak::default());
/// let lock = { before }.count(rules, Clear::new(4, Spin::None));
/// let mut defence = Defence::default();
/// defence.waiting.push_back(Garbage::new(9, 0));
/// // In the opening, an attack cancels double.
/// assert_eq!(defence.cancel(rules, before, lock).count(), 0);
/// assert_eq!(defence.waiting_rows(), 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defence {
    /// The attacks on them, the oldest first.
    pub waiting: VecDeque<Garbage>,
    /// The pieces that they have placed.
    pub placed: u32,
    /// The rows that they have sent, after cancelling.
    pub sent: u32,
}

impl Defence {
    /// The sum of the rows that wait.
    #[inline]
    pub fn waiting_rows(&self) -> u32 {
        self.waiting
            .iter()
            .fold(0, |sum, garbage| sum.saturating_add(garbage.rows))
    }

    /// Counts a lock, which came after this streak, and sets its attacks against what waits. Gives
    /// what is left of each, to be sent.
    pub fn cancel(
        &mut self,
        rules: RuleSet,
        before: Streak,
        lock: Lock,
    ) -> impl Iterator<Item = u32> + use<> {
        let (is_opening, mut left) = (
            self.placed < rules.table().opening,
            ArrayVec::<u32, 5>::new(),
        );
        self.placed = self.placed.saturating_add(1);
        let attacks = (lock.attack > 0).then(|| before.attacks(rules, lock));
        for attack in attacks.into_iter().flatten() {
            let strength = attack
                .saturating_mul(1 + u32::from(is_opening && self.waiting_rows() >= self.sent));
            let mut cancelled = 0;
            while let Some(garbage) = self.take(strength - cancelled) {
                cancelled += garbage.rows;
            }
            let rows = attack.saturating_sub(cancelled);
            self.sent = self.sent.saturating_add(rows);
            left.extend((rows > 0).then_some(rows));
        }
        left.into_iter()
    }

    /// Takes up to `most` rows of the oldest attack.
    pub fn take(&mut self, most: u32) -> Option<Garbage> {
        let oldest = self.waiting.front_mut().filter(|_| most > 0)?;
        if oldest.rows <= most {
            return self.waiting.pop_front();
        }
        oldest.rows -= most;
        Some(Garbage::new(most, oldest.hole))
    }
}

/// A match as one player sees it. Each pair has their own first.
#[derive(Clone, Copy, Debug)]
pub struct Seat<'a> {
    /// The boards and pieces.
    pub positions: [&'a GuidelinePosition; 2],
    /// The garbage that waits, and the counts.
    pub defences: [&'a Defence; 2],
}

/// A player's part in a turn.
#[derive(Clone, Copy)]
pub(crate) struct Locked {
    before: Streak,
    lock: Lock,
    is_over: bool,
}

impl Locked {
    /// That of the lock which came after this streak, and has led to this position.
    #[inline]
    pub(crate) fn of(before: Streak, after: &GuidelinePosition) -> Self {
        let lock = after.last_lock().expect("a piece has just locked");
        Self {
            before,
            lock,
            is_over: after.play.is_over,
        }
    }
}

/// Both players' defences, and the generator of the holes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Exchange {
    pub(crate) defences: [Defence; 2],
    pub(crate) holes: Rng,
}

impl Exchange {
    pub(crate) fn new(seed: u64, episode: u64) -> Self {
        Self {
            defences: Default::default(),
            holes: Rng::for_garbage(seed, episode),
        }
    }

    /// All of a turn after its locks. Gives the rows that each player sent.
    ///
    /// `rise` gets a player, some garbage, and whether that is the turn's last, after which their
    /// piece spawns again. It says whether their game goes on.
    #[inline]
    pub(crate) fn settle(
        &mut self,
        rules: RuleSet,
        locks: [Locked; 2],
        mut rise: impl FnMut(usize, Garbage, bool) -> bool,
    ) -> [u32; 2] {
        let attacks = [0, 1].map(|player| {
            let (
                defence,
                Locked {
                    before,
                    lock,
                    is_over,
                },
            ) = (&mut self.defences[player], locks[player]);
            let attacks = defence.cancel(rules, before, lock);
            let mut room = if lock.rows > 0 || is_over {
                0
            } else {
                Garbage::MOST_RISING
            };
            while let Some(garbage) = defence.take(room) {
                room -= garbage.rows;
                if !rise(player, garbage, room == 0 || defence.waiting.is_empty()) {
                    break;
                }
            }
            attacks
        });
        let mut sent = [0_u32; 2];
        for (player, attacks) in attacks.into_iter().enumerate() {
            for rows in attacks {
                let hole = self.holes.below(COLS.into());
                self.defences[1 - player]
                    .waiting
                    .push_back(Garbage { rows, hole });
                sent[player] = sent[player].saturating_add(rows);
            }
        }
        sent
    }
}
