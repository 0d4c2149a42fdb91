//! What a lock sends.

use super::rule_set::{Combo, Perfect, RuleSet};
use crate::games::tetris::Spin;

/// What a lock does to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clear {
    /// How many rows it clears.
    pub rows: u8,
    /// Its spin.
    pub spin: Spin,
    /// Whether it leaves the board empty.
    pub perfect: bool,
    /// Whether one of those rows held garbage.
    pub has_garbage: bool,
}

impl Clear {
    /// One that is not perfect, and meets no garbage.
    #[inline]
    pub const fn new(rows: u8, spin: Spin) -> Self {
        Self {
            rows,
            spin,
            perfect: false,
            has_garbage: false,
        }
    }

    #[inline]
    fn is_difficult(self) -> bool {
        self.rows >= 4 || self.spin != Spin::None
    }
}

/// The kind of a lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lock {
    /// How many rows it cleared.
    pub rows: u8,
    /// Its spin.
    pub spin: Spin,
    /// Whether it extended a chain that had begun.
    pub back_to_back: bool,
    /// Whether it left the board empty.
    pub perfect: bool,
    /// The rows of garbage that it sends, before any are cancelled.
    pub attack: u32,
}

/// What earlier locks add to the next one.
///
/// ```
/// use gridrules::tetris::{Clear, RuleSet, Spin, Streak};
///
/// let mut streak = Streak::default();
/// assert_eq!(streak.count(RuleSet::League, Clear::new(4, Spin::None)).attack, 4);
/// assert_eq!(streak.count(RuleSet::League, Clear::new(2, Spin::Full)).attack, 6);
/// assert_eq!(streak, Streak { combo: 2, chain: 2 });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Streak {
    /// How many locks in a row, up to the last, have cleared a row.
    pub combo: u32,
    /// How many clears in a row, up to the last, were difficult. It stops at 1 unless the rules
    /// [count it](RuleSet::counts_chain).
    pub chain: u32,
}

impl Streak {
    /// Counts a lock, and gives its kind.
    #[inline(always)]
    pub fn count(&mut self, rules: RuleSet, clear: Clear) -> Lock {
        if clear.rows > 0 {
            return self.count_clear(rules, clear);
        }
        self.combo = 0;
        Lock {
            rows: 0,
            spin: clear.spin,
            back_to_back: false,
            perfect: false,
            attack: 0,
        }
    }

    /// The rows that breaking its chain would send.
    #[inline]
    pub fn surge(self, rules: RuleSet) -> u32 {
        let is_charged = rules
            .table()
            .surge_from
            .is_some_and(|least| self.chain >= least);
        if is_charged { self.chain - 1 } else { 0 }
    }

    /// The attacks of the lock that came after it, in their order. Some may be 0.
    pub(super) fn attacks(self, rules: RuleSet, lock: Lock) -> [u32; 5] {
        let surge = if lock.rows > 0 && !lock.back_to_back {
            self.surge(rules)
        } else {
            0
        };
        let third = (surge + u32::from(surge > 0)) / 3;
        let bonus = match rules.table().perfect {
            Perfect::Adds(rows) if lock.perfect => rows,
            _ => 0,
        };
        [
            third,
            third,
            surge - 2 * third,
            lock.attack.saturating_sub(surge + bonus),
            bonus,
        ]
    }

    fn count_clear(&mut self, rules: RuleSet, clear: Clear) -> Lock {
        let extends = clear.is_difficult()
            || clear.perfect && matches!(rules.table().perfect, Perfect::Adds(_));
        let surge = if extends { 0 } else { self.surge(rules) };
        let mut lock = Lock::of(rules, clear, extends && self.chain > 0, self.combo);
        lock.attack = lock.attack.saturating_add(surge);
        let longest = if rules.counts_chain() { u32::MAX } else { 1 };
        self.chain = if extends {
            self.chain.saturating_add(1).min(longest)
        } else {
            0
        };
        self.combo = self.combo.saturating_add(1);
        lock
    }
}

impl Lock {
    /// Without any surge. `combo` counts the clearing locks just before it.
    pub(super) fn of(rules: RuleSet, clear: Clear, back_to_back: bool, combo: u32) -> Self {
        let table = rules.table();
        let plain = u64::from(table.sent[clear.spin as usize][usize::from(clear.rows.min(4))])
            + u64::from(back_to_back);
        let with_combo = match table.combo {
            Combo::Adds(rows) => plain + u64::from(rows[(combo as usize).min(rows.len() - 1)]),
            Combo::Multiplies(counts) => {
                let least = counts.iter().take_while(|&&count| combo >= count).count();
                (plain * (4 + u64::from(combo)) / 4).max(least as u64)
            }
        };
        let own = with_combo
            + u64::from(table.for_garbage) * u64::from(clear.has_garbage && clear.is_difficult());
        let attack = match table.perfect {
            _ if clear.rows == 0 => 0,
            Perfect::Sends(rows) if clear.perfect => rows.into(),
            Perfect::Adds(rows) if clear.perfect => own + u64::from(rows),
            _ => own,
        };
        Self {
            rows: clear.rows,
            spin: clear.spin,
            back_to_back,
            perfect: clear.perfect,
            attack: attack.try_into().unwrap_or(u32::MAX),
        }
    }
}
