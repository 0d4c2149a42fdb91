//! The placements of one piece, as sets of bits.

use super::low_stack::FIRST_ROW;
use super::places::Places;
use crate::base::ActionSet;
use crate::base::actions::ones;
use crate::games::tetris::guideline::field::COLS;
use crate::games::tetris::{Piece, Placement, Spin};

const WIDTH: usize = COLS as usize;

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
    pub fn iter(&self) -> impl Iterator<Item = Placement> {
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
                Placement {
                    spin: Spin::ALL[set / 4],
                    ..Placement::at(self.piece, set % 4, place, self.hold)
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
