//! Where a piece can lock.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::field::COLS;
use super::low_stack::FIRST_ROW;
use super::places::Places;
use super::srs::{Arrival, Pose, SHAPES};
use crate::base::actions::ones;
use crate::base::{ActionSet, Spin};
use crate::games::tetris::Piece;

const WIDTH: usize = COLS as usize;
/// A piece whose top is higher than this row locks out of sight, and has no action.
const FIRST_ACTION_ROW: usize = 16;
const ACTION_ROWS: usize = 24;
pub(super) const NUM_PLACEMENTS: usize = 2 * 4 * ACTION_ROWS * WIDTH;

/// Whether an action holds, its turns, and the row of its topmost cell and column of its leftmost.
#[inline]
pub(super) fn parts_of_action(action: usize) -> (bool, usize, (usize, usize)) {
    let (plane, row) = (action / WIDTH / ACTION_ROWS, action / WIDTH % ACTION_ROWS);
    (
        plane >= 4,
        plane % 4,
        (FIRST_ACTION_ROW + row, action % WIDTH),
    )
}

/// Where a piece locks, and with what spin. Two are equal when their piece, cells, spin and hold are.
#[derive(Clone, Copy)]
pub struct GuidelinePlacement {
    pub(super) pose: Pose,
    pub(super) spin: Spin,
    pub(super) hold: bool,
}

impl GuidelinePlacement {
    /// With no spin, and the piece's lowest cell in `bottom` and its leftmost in `left`.
    #[inline(always)]
    fn at(piece: Piece, turns: usize, (bottom, left): (usize, usize), hold: bool) -> Self {
        let shape = &SHAPES[piece as usize][turns];
        let pose = Pose {
            piece,
            turns: turns as u8,
            row: bottom as i8 - shape.bottom,
            col: left as i8 - shape.left,
            arrival: Arrival::Moved,
        };
        let spin = Spin::None;
        Self { pose, spin, hold }
    }

    /// Undoes [`Self::action`], but for the spin. `piece` is told whether the action holds.
    #[inline]
    pub(super) fn of_action(action: usize, piece: impl FnOnce(bool) -> Piece) -> Self {
        let (hold, turns, (top, left)) = parts_of_action(action);
        let piece = piece(hold);
        let shape = &SHAPES[piece as usize][turns];
        let bottom = top + (shape.bottom - shape.top) as usize;
        Self::at(piece, turns, (bottom, left), hold)
    }

    /// The piece.
    pub fn piece(&self) -> Piece {
        self.pose.piece
    }

    /// Its cells as (row, column), in ascending order.
    pub fn cells(&self) -> [(i32, i32); 4] {
        let mut cells = self.pose.placed().cells();
        cells.sort_unstable();
        cells
    }

    /// What the lock counts as.
    pub fn spin(&self) -> Spin {
        self.spin
    }

    /// Whether it places the piece that hold brings.
    pub fn holds(&self) -> bool {
        self.hold
    }

    /// Whether all of it is above the visible rows, which ends the game.
    #[inline]
    pub fn is_out_of_sight(&self) -> bool {
        self.pose.is_out_of_sight()
    }

    /// The action that locks these cells in the preset `placements`:
    /// `((hold * 4 + turns) * 24 + row - 16) * 10 + col`. A piece that reaches above row 16 has none.
    #[inline]
    pub fn action(&self) -> Option<usize> {
        let (at, plane) = (
            self.pose.placed(),
            4 * u8::from(self.hold) + self.pose.turns,
        );
        let row = (at.top() as usize).checked_sub(FIRST_ACTION_ROW)?;
        Some((usize::from(plane) * ACTION_ROWS + row) * WIDTH + at.left() as usize)
    }

    fn identity(&self) -> (u64, i32, i32, Spin, bool) {
        let at = self.pose.placed();
        (at.shape.mask, at.top(), at.left(), self.spin, self.hold)
    }
}

impl PartialEq for GuidelinePlacement {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for GuidelinePlacement {}

impl Hash for GuidelinePlacement {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for GuidelinePlacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GuidelinePlacement")
            .field("piece", &self.piece())
            .field("cells", &self.cells())
            .field("spin", &self.spin)
            .field("hold", &self.hold)
            .finish()
    }
}

/// Sets of [places](super::places) as words, by spin and then by turns.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a search allocates nothing")]
pub(super) enum Sets {
    /// Four columns of the lowest 16 rows to a word, with no spin.
    Low([[u64; 4]; 4]),
    LowWithSpins([[u64; 4]; 12]),
    /// A column to a word.
    Tall([[u64; WIDTH]; 12]),
}

/// The placements of one piece, with no heap. Their order is not promised across releases.
#[derive(Clone, Debug)]
pub struct GuidelinePlacements {
    piece: Piece,
    hold: bool,
    len: u32,
    sets: Sets,
}

impl GuidelinePlacements {
    pub(super) const NONE: Self = Self {
        piece: Piece::I,
        hold: false,
        len: 0,
        sets: Sets::Low([[0; _]; _]),
    };

    /// Built where it is returned, this large value is never copied.
    #[inline(always)]
    pub(super) fn new<P: Places, const N: usize>(piece: Piece, sets: [P; N]) -> Self {
        let mut len = 0;
        for set in &sets {
            len += set.count();
        }
        Self {
            piece,
            hold: false,
            len,
            sets: P::stored(sets),
        }
    }

    #[inline(always)]
    pub(super) fn after_hold(mut self) -> Self {
        self.hold = true;
        self
    }

    /// How many there are, counted without listing them.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are none, as in a game that is over.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each placement.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = GuidelinePlacement> {
        let (words, is_tall) = match &self.sets {
            Sets::Low(sets) => (sets.as_flattened(), false),
            Sets::LowWithSpins(sets) => (sets.as_flattened(), false),
            Sets::Tall(sets) => (sets.as_flattened(), true),
        };
        words.iter().enumerate().flat_map(move |(index, &word)| {
            ones(word).map(move |bit| {
                let (set, place) = match is_tall {
                    true => (index / WIDTH, (bit, index % WIDTH)),
                    false => (index / 4, (FIRST_ROW + bit % 16, index % 4 * 4 + bit / 16)),
                };
                GuidelinePlacement {
                    spin: Spin::ALL[set / 4],
                    ..GuidelinePlacement::at(self.piece, set % 4, place, self.hold)
                }
            })
        })
    }

    #[inline]
    pub(super) fn add_actions(&self, actions: &mut ActionSet) {
        let all = self.iter().filter_map(|placement| placement.action());
        all.for_each(|action| actions.insert(action));
    }

    /// One placement for each distinct set of cells, all with no spin, as a perft counts them.
    #[inline]
    #[must_use]
    pub fn ignoring_spin(mut self) -> Self {
        if self.piece == Piece::T {
            self.merge_spins();
        }
        self
    }

    // Inlined, this makes the caller hold the whole value as separate words.
    #[inline(never)]
    fn merge_spins(&mut self) {
        let words = match &mut self.sets {
            Sets::Low(_) => return,
            Sets::LowWithSpins(sets) => sets.as_flattened_mut(),
            Sets::Tall(sets) => sets.as_flattened_mut(),
        };
        let (plain, spins) = words.split_at_mut(words.len() / 3);
        for (index, word) in spins.iter_mut().enumerate() {
            plain[index % plain.len()] |= std::mem::take(word);
        }
        self.len = plain.iter().map(|word| word.count_ones()).sum();
    }
}
