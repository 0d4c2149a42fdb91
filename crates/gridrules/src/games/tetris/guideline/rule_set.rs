//! The sets of rules for attack, as data. Another game's is a variant and a row.

use super::kicks::{Kicks, Rotation};

/// Whose rules decide spins, attack and the end: the option `rules`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RuleSet {
    /// Those that most games under the Tetris Guideline share.
    #[default]
    Guideline,
    /// Those of TETR.IO's league, without what depends on real time.
    League,
}

pub(super) struct Table {
    pub(super) name: &'static str,
    /// Unless the options say otherwise.
    pub(super) rotation: Rotation,
    /// Whether any piece that cannot move locks with a mini spin.
    pub(super) spins_when_stuck: bool,
    /// Whether a fifth kick that goes up makes a mini full, as one that goes down does.
    pub(super) counts_rising_kick: bool,
    /// The rows that a clear sends, by its spin and its rows.
    pub(super) sent: [[u8; 5]; 3],
    pub(super) combo: Combo,
    pub(super) perfect: Perfect,
    /// What a difficult clear adds if one of its rows held garbage.
    pub(super) for_garbage: u32,
    /// The shortest chain whose breaking sends a surge. Without one, a chain counts no further than 1.
    pub(super) surge_from: Option<u32>,
    /// How many of a player's first pieces can cancel double.
    pub(super) opening: u32,
    /// Whether a lock above the visible rows ends the game. If not, a piece may appear above its
    /// spawn just after a clear.
    pub(super) locks_out: bool,
}

/// What the clearing locks just before a clear do for it.
pub(super) enum Combo {
    /// So many rows, by their count. The last holds from there on.
    Adds(&'static [u8]),
    /// A quarter more for each, and at least a row for each of these counts that they reach.
    Multiplies(&'static [u32]),
}

pub(super) enum Perfect {
    /// It sends this and no more.
    Sends(u32),
    /// It extends the chain, and makes another attack of this.
    Adds(u32),
}

static TABLES: [Table; RuleSet::ALL.len()] = [
    Table {
        name: "guideline",
        rotation: Rotation::new(Kicks::Srs, false),
        spins_when_stuck: false,
        counts_rising_kick: true,
        sent: [[0, 0, 1, 2, 4], [0, 0, 1, 0, 0], [0, 2, 4, 6, 0]],
        combo: Combo::Adds(&[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5]),
        perfect: Perfect::Sends(10),
        for_garbage: 0,
        surge_from: None,
        opening: 0,
        locks_out: true,
    },
    Table {
        name: "league",
        rotation: Rotation::new(Kicks::SrsPlus, true),
        spins_when_stuck: true,
        counts_rising_kick: false,
        sent: [[0, 0, 1, 2, 4], [0, 0, 1, 2, 10], [0, 2, 4, 6, 0]],
        combo: Combo::Multiplies(&[2, 6, 16, 43, 118, 322, 877]),
        perfect: Perfect::Adds(5),
        for_garbage: 1,
        surge_from: Some(5),
        opening: 14,
        locks_out: false,
    },
];

impl RuleSet {
    /// Each, the default first.
    pub const ALL: [Self; 2] = [Self::Guideline, Self::League];

    /// Its value of the option `rules`.
    pub fn name(self) -> &'static str {
        self.table().name
    }

    /// How pieces turn, unless the options say otherwise.
    pub fn rotation(self) -> Rotation {
        self.table().rotation
    }

    /// Whether a lock [out of sight](crate::tetris::Placement::is_out_of_sight) ends the game.
    #[inline]
    pub fn locks_out(self) -> bool {
        self.table().locks_out
    }

    /// Whether the length of a [chain](super::Streak::chain) matters, so that states and saves hold it.
    #[inline]
    pub fn counts_chain(self) -> bool {
        self.table().surge_from.is_some()
    }

    /// Whether a T that came to these turns by its fifth kick spins fully. It went down if it is upright.
    #[inline(always)]
    pub(super) fn counts_fifth_kick(self, turns: usize) -> bool {
        turns % 2 == 1 || self.table().counts_rising_kick
    }

    #[inline(always)]
    pub(super) fn table(self) -> &'static Table {
        &TABLES[self as usize]
    }
}

impl std::fmt::Display for RuleSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
