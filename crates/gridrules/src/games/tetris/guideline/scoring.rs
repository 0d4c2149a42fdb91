//! What a lock scores, and what it sends.

use crate::games::tetris::Spin;

/// No lock scores less for a row.
pub(super) const LEAST_ROW_POINTS: i64 = 100;

/// The kind of a lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lock {
    /// How many rows it cleared.
    pub rows: u8,
    /// Its spin.
    pub spin: Spin,
    /// Whether it was a difficult clear that followed another.
    pub back_to_back: bool,
    /// Whether it left the board empty.
    pub perfect: bool,
    /// The rows of garbage that it sends.
    pub attack: u8,
}

impl Lock {
    /// `combo` counts the clearing locks just before it.
    #[inline]
    pub(super) fn new(rows: u8, spin: Spin, back_to_back: bool, perfect: bool, combo: u32) -> Self {
        const SENT: [[u8; 5]; 3] = [[0, 0, 1, 2, 4], [0, 0, 1, 0, 0], [0, 2, 4, 6, 0]];
        const COMBO_SENT: [u8; 12] = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5];
        const PERFECT_SENT: u8 = 10;

        let attack = match rows {
            0 => 0,
            _ if perfect => PERFECT_SENT,
            _ => {
                SENT[spin as usize][usize::from(rows.min(4))]
                    + u8::from(back_to_back)
                    + COMBO_SENT[combo.min(11) as usize]
            }
        };
        Self {
            rows,
            spin,
            back_to_back,
            perfect,
            attack,
        }
    }

    /// Its points at level 1. `combo` is as in [`Self::new`].
    #[inline]
    fn points(self, combo: u32) -> i64 {
        // Three rows cannot go with a mini, nor four with a spin.
        const POINTS: [[i64; 5]; 3] = [
            [0, 100, 300, 500, 800],
            [100, 200, 400, 0, 0],
            [400, 800, 1200, 1600, 0],
        ];
        const PERFECT_POINTS: [i64; 5] = [0, 800, 1200, 1800, 2000];

        let rows = usize::from(self.rows);
        let mut points = POINTS[self.spin as usize][rows];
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

/// What earlier locks add to the next one.
///
/// ```
/// use gridrules::tetris::{Spin, Streak};
///
/// let mut streak = Streak::default();
/// assert_eq!(streak.count(4, Spin::None, false).attack, 4);
/// assert_eq!(streak.count(2, Spin::Full, false).attack, 5);
/// assert_eq!((streak.combo, streak.back_to_back), (2, true));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Streak {
    /// How many locks in a row, up to the last, have cleared a row.
    pub combo: u32,
    /// Whether the last clear was difficult, so that another would be back-to-back.
    pub back_to_back: bool,
}

impl Streak {
    /// Counts a lock that cleared these rows, and gives its kind.
    #[inline]
    pub fn count(&mut self, rows: u8, spin: Spin, perfect: bool) -> Lock {
        let is_difficult = rows == 4 || rows > 0 && spin != Spin::None;
        let back_to_back = is_difficult && self.back_to_back;
        let lock = Lock::new(rows, spin, back_to_back, perfect, self.combo);
        if rows == 0 {
            self.combo = 0;
        } else {
            (self.combo, self.back_to_back) = (self.combo.saturating_add(1), is_difficult);
        }
        lock
    }
}

/// All that scoring remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tally {
    pub(super) first_level: u8,
    pub(super) lines: u32,
    pub(super) attack: u32,
    pub(super) streak: Streak,
    pub(super) last_lock: Option<Lock>,
}

impl Tally {
    pub(super) fn new(first_level: u8, streak: Streak) -> Self {
        Self {
            first_level,
            lines: 0,
            attack: 0,
            streak,
            last_lock: None,
        }
    }

    #[inline]
    pub(super) fn level(&self) -> u32 {
        u32::from(self.first_level) + self.lines / 10
    }

    /// Counts a lock, and returns its points.
    #[inline]
    pub(super) fn count(&mut self, rows: u8, spin: Spin, perfect: bool) -> i64 {
        let (level, combo) = (self.level(), self.streak.combo);
        let lock = self.streak.count(rows, spin, perfect);
        self.lines = self.lines.saturating_add(rows.into());
        self.attack = self.attack.saturating_add(lock.attack.into());
        self.last_lock = Some(lock);
        lock.points(combo).saturating_mul(level.into())
    }

    /// Takes the last lock as it is stored, once the streak has been read.
    #[inline]
    pub(super) fn recall(&mut self, rows: u8, spin: Spin, back_to_back: bool, perfect: bool) {
        let combo = self.streak.combo.saturating_sub(1);
        self.last_lock = Some(Lock::new(rows, spin, back_to_back, perfect, combo));
    }
}
