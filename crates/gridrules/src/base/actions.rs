//! Sets of actions that need no heap.

use std::fmt;
use std::hint::select_unpredictable;

use crate::base::Rng;
use crate::base::generators::MAX_SLOTS;
use crate::base::rng::scale;
use crate::base::vector::{Kernel, Simd, U8s, dispatch_narrow};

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
    pub(crate) fn pick(&self, rng: &mut Rng) -> Option<usize> {
        let words = &self.words[..self.used];
        let rank = match count_bits(words) {
            0 => return None,
            count => rng.below(count),
        };
        Some(match *words {
            [byte @ ..256] => BIT_PLACES[byte as usize][rank as usize % 8].into(),
            _ => Search::in_words(words, rank)
                .halve(32)
                .halve(16)
                .halve(8)
                .finish(),
        })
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

/// Whether the words reach this place, and have its bit set.
#[inline(always)]
pub(crate) fn has_bit(words: &[u64], place: usize) -> bool {
    (words.get(place / 64)).is_some_and(|word| word >> (place % 64) & 1 != 0)
}

#[inline(always)]
fn count_bits(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

/// [`ActionSet::choose`] for a set of bits for each of a run's slots, or 0 for an empty one. `name` turns a
/// bit's place into its action.
#[inline(always)]
pub(crate) fn pick_bits<W: AsRef<[u64]>>(
    rng: &mut Rng,
    actions: &mut [u32],
    set: impl Fn(usize) -> W,
    name: impl Fn(usize) -> usize,
) {
    const RUN: usize = 16;
    let (mut counts, mut draws) = ([0; MAX_SLOTS], [[0; 4]; MAX_SLOTS]);
    let counts = &mut counts[..actions.len()];
    for (slot, count) in counts.iter_mut().enumerate() {
        *count = count_bits(set(slot).as_ref()) as u16;
    }
    rng.fill_words(&mut draws[..counts.iter().filter(|&&count| count > 0).count()]);
    let mut draws = draws.iter();
    // One search is a long chain of dependencies, so many take each stage together.
    for (first, actions) in (0..).step_by(RUN).zip(actions.chunks_mut(RUN)) {
        let mut searches = [Search::default(); RUN];
        for (slot, search) in (first..).zip(&mut searches[..actions.len()]) {
            if counts[slot] > 0
                && let Some(&draw) = draws.next()
            {
                let rank = scale(u32::from_le_bytes(draw), counts[slot].into());
                *search = Search::in_words(set(slot).as_ref(), rank);
            }
        }
        for search in &mut searches[..actions.len()] {
            *search = search.halve(32).halve(16);
        }
        for (action, search) in actions.iter_mut().zip(&searches) {
            *action = match search.bits {
                0 => 0,
                _ => name(search.halve(8).finish()) as u32,
            };
        }
    }
}

/// The search for a set bit by its rank. A random rank defeats branch prediction, so nothing here
/// branches on it.
#[derive(Clone, Copy, Default)]
struct Search {
    bits: u64,
    /// How many of these are set below the one that is sought.
    rank: u32,
    /// The place of the lowest.
    start: u32,
}

impl Search {
    #[inline(always)]
    fn in_words(words: &[u64], rank: u32) -> Self {
        let (mut index, mut skipped, mut seen) = (0, 0, 0);
        for word in &words[..words.len() - 1] {
            seen += word.count_ones();
            index += usize::from(seen <= rank);
            skipped = select_unpredictable(seen <= rank, seen, skipped);
        }
        Self {
            bits: words[index],
            rank: rank - skipped,
            start: 64 * index as u32,
        }
    }

    /// Narrows it from twice this width.
    #[inline(always)]
    fn halve(self, width: u32) -> Self {
        let low = (self.bits & ((1 << width) - 1)).count_ones();
        // A choice among the bits themselves is liable to be compiled as a branch.
        let (shift, passed) = select_unpredictable(low <= self.rank, (width, low), (0, 0));
        Self {
            bits: self.bits >> shift,
            rank: self.rank - passed,
            start: self.start + shift,
        }
    }

    /// The place, once it is within a byte.
    #[inline(always)]
    fn finish(self) -> usize {
        let places = &BIT_PLACES[usize::from(self.bits as u8)];
        self.start as usize + usize::from(places[self.rank as usize % 8])
    }
}

/// Sets flags from as many bits of the words, by vectors.
#[inline(always)]
pub(crate) fn write_long_mask<S: Simd>(simd: S, words: &[u64], mask: &mut [bool]) {
    let Some(last) = mask.len().checked_sub(S::BYTES) else {
        return write_bits(words[0], mask);
    };
    for (index, flags) in mask.chunks_exact_mut(S::BYTES).enumerate() {
        let start = index * S::BYTES;
        U8s::from_bits(simd, words[start / 64] >> (start % 64)).store_flags(flags);
    }
    // The last vector overlaps those before.
    let pair = u128::from(words[last / 64]) | u128::from(words[(mask.len() - 1) / 64]) << 64;
    U8s::from_bits(simd, (pair >> (last % 64)) as u64).store_flags(&mut mask[last..]);
}

/// Sets up to 64 flags to a word's bits, lowest first.
#[inline(always)]
pub(crate) fn write_bits(word: u64, flags: &mut [bool]) {
    let length = flags.len();
    for (eight, byte) in flags.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
        *eight = bit_flags(byte);
    }
    // The last eight overlap those before, which is quicker than writing the odd ones singly.
    match flags.last_chunk_mut() {
        Some(eight) => *eight = bit_flags((word >> (length - 8)) as u8),
        None => flags
            .iter_mut()
            .zip(bit_flags(word as u8))
            .for_each(|(flag, bit)| *flag = bit),
    }
}

/// A byte's bits, lowest first.
#[inline(always)]
pub(crate) fn bit_flags(byte: u8) -> [bool; 8] {
    BIT_FLAGS[usize::from(byte)]
}

static BIT_FLAGS: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        table[entry / 8][entry % 8] = (entry / 8) >> (entry % 8) & 1 != 0;
        entry += 1;
    }
    table
};

/// The places of each byte's set bits, lowest first.
static BIT_PLACES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut rank) = (byte as u8, 0);
        while bits != 0 {
            table[byte][rank] = bits.trailing_zeros() as u8;
            bits &= bits - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

/// The places of a word's set bits, the lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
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
