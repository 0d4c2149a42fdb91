//! Sets of actions that need no heap.

use std::fmt;

use crate::base::bits::{count_bits, has_bit, pick_bit};
use crate::base::masks::{write_bits, write_long_mask};
use crate::base::vector::{Kernel, dispatch_narrow};
use crate::base::{Generator, Rng};

/// The most actions that a game can have. Tetris's preset `placements` has 1,920.
pub(crate) const CAPACITY: usize = 2048;

/// A set of actions, held as bits. It iterates in ascending order.
///
/// ```
/// use gridrules::{Board, Game, Game2048, Options};
///
/// let board = Board::from_rows([[1, 0], [0, 0]])?;
/// let legal = Game2048::new(&Options::new().board(board))?.legal_actions();
/// assert_eq!(legal.iter().collect::<Vec<_>>(), [2, 3]);
/// assert!(!legal.contains(0));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct ActionSet {
    words: [u64; CAPACITY / 64],
    /// The words from this one on are 0.
    used: usize,
}

impl ActionSet {
    /// The set with no action.
    pub const EMPTY: Self = Self {
        words: [0; CAPACITY / 64],
        used: 0,
    };

    /// The actions whose bits are set, from action 0 in the lowest.
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        let mut set = Self::EMPTY;
        (set.words[0], set.used) = (bits, 1);
        set
    }

    /// Makes this the set of a board's cells. `row` is called for each row from the top, and gives
    /// bit `c` for column `c`. The set must be empty or of the same board.
    #[inline(always)]
    pub(crate) fn set_rows(&mut self, rows: usize, cols: usize, mut row: impl FnMut(usize) -> u32) {
        let (mut index, mut word, mut filled) = (0, 0, 0);
        for number in 0..rows {
            let bits = u64::from(row(number));
            word |= bits << filled;
            filled += cols;
            if filled >= 64 {
                self.words[index] = word;
                index += 1;
                filled -= 64;
                word = bits >> (cols - filled);
            }
        }
        if filled > 0 {
            self.words[index] = word;
            index += 1;
        }
        self.used = index;
    }

    #[inline]
    pub(crate) fn insert(&mut self, action: usize) {
        self.words[action / 64] |= 1 << (action % 64);
        self.used = self.used.max(action / 64 + 1);
    }

    /// Whether the action is in the set.
    #[inline]
    pub fn contains(&self, action: usize) -> bool {
        has_bit(&self.words, action)
    }

    /// How many actions there are.
    #[inline]
    pub fn len(&self) -> usize {
        Kernel::chosen().vectorise(
            #[inline(always)]
            || count_bits(&self.words[..self.used]) as usize,
        )
    }

    /// Whether there is no action.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words[..self.used].iter().all(|&word| word == 0)
    }

    /// The lowest action.
    #[inline]
    pub fn first(&self) -> Option<usize> {
        self.iter().next()
    }

    /// Action number `rng.below(len)` in ascending order. An empty set draws nothing.
    #[inline]
    pub fn choose(&self, rng: &mut Rng) -> Option<usize> {
        Kernel::chosen().vectorise(
            #[inline(always)]
            || self.pick(rng),
        )
    }

    /// [`Self::choose`], for a caller that has chosen the kernel.
    #[inline(always)]
    pub(crate) fn pick(&self, rng: &mut impl Generator) -> Option<usize> {
        pick_bit(rng, &self.words[..self.used])
    }

    /// A bit for each action.
    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The actions in ascending order.
    #[inline]
    pub fn iter(&self) -> Actions {
        Actions {
            set: *self,
            index: 0,
        }
    }

    /// Sets `mask[action]` to whether the action is in the set.
    #[inline(always)]
    pub fn write_mask(&self, mask: &mut [bool]) {
        self.write_mask_with(Kernel::chosen(), mask);
    }

    #[inline(always)]
    pub(crate) fn write_mask_with(&self, kernel: Kernel, mask: &mut [bool]) {
        if mask.len() <= 64 {
            return write_bits(self.words[0], mask);
        }
        let (mask, beyond) = mask.split_at_mut(mask.len().min(CAPACITY));
        if !beyond.is_empty() {
            beyond.fill(false);
        }
        dispatch_narrow!(kernel, |simd| write_long_mask(simd, &self.words, mask), else {
            for (flags, word) in mask.chunks_mut(64).zip(self.words) {
                write_bits(word, flags);
            }
        });
    }
}

/// # Panics
///
/// If an action is 2,048 or more.
impl FromIterator<usize> for ActionSet {
    fn from_iter<I: IntoIterator<Item = usize>>(actions: I) -> Self {
        let mut set = Self::EMPTY;
        actions.into_iter().for_each(|action| set.insert(action));
        set
    }
}

impl PartialEq for ActionSet {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Eq for ActionSet {}

impl fmt::Debug for ActionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

impl IntoIterator for ActionSet {
    type Item = usize;
    type IntoIter = Actions;

    #[inline]
    fn into_iter(self) -> Actions {
        self.iter()
    }
}

/// The iterator over an [`ActionSet`].
#[derive(Clone, Debug)]
pub struct Actions {
    set: ActionSet,
    index: usize,
}

impl Iterator for Actions {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.index < self.set.used {
            let word = &mut self.set.words[self.index];
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(self.index * 64 + bit);
            }
            self.index += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bits::pick_bits;

    #[test]
    fn agrees_with_a_list_at_every_size() {
        let mut rng = Rng::new(1, 0);
        for (rows, cols) in (1..=32).flat_map(|rows| (1..=32).map(move |cols| (rows, cols))) {
            let flags: Vec<bool> = (0..rows * cols).map(|_| rng.below(3) == 0).collect();
            let list: Vec<usize> = (0..flags.len()).filter(|&cell| flags[cell]).collect();
            let mut set = ActionSet::EMPTY;
            set.set_rows(rows, cols, |row| {
                (0..cols)
                    .map(|col| u32::from(flags[row * cols + col]) << col)
                    .sum()
            });

            assert_eq!(set.iter().collect::<Vec<_>>(), list);
            assert_eq!((set.len(), set.is_empty()), (list.len(), list.is_empty()));
            let (mut twin, mut picked) = (rng.clone(), [0; 20]);
            let mut drawn = || match list.len() {
                0 => None,
                count => Some(list[twin.below(count as u32) as usize]),
            };
            assert_eq!(set.choose(&mut rng), drawn());
            pick_bits(
                &mut rng,
                &mut picked,
                |_| &set.words[..set.used],
                |cell| cell,
            );
            assert_eq!(picked, picked.map(|_| drawn().unwrap_or(0) as u32));
            let mut mask = vec![true; flags.len()];
            set.write_mask(&mut mask);
            assert_eq!(mask, flags);
        }
    }
}
