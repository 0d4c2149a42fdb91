//! Finds the set bits of words: all of them, or one at random.

use std::hint::select_unpredictable;

use super::Rng;
use super::actions::CAPACITY;
use super::generators::MAX_SLOTS;
use super::rng::{Generator, scale};

/// Whether the words reach this place, and have its bit set.
#[inline(always)]
pub(crate) fn has_bit(words: &[u64], place: usize) -> bool {
    (words.get(place / 64)).is_some_and(|word| word >> (place % 64) & 1 != 0)
}

#[inline(always)]
pub(super) fn count_bits(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

/// The place of set bit number `rng.below(count)`. With none set, it draws nothing.
#[inline(always)]
pub(super) fn pick_bit(rng: &mut impl Generator, words: &[u64]) -> Option<usize> {
    if let [byte @ ..256] = *words {
        let rank = (byte > 0).then(|| rng.below(byte.count_ones()))?;
        return Some(BIT_PLACES[byte as usize][rank as usize % 8].into());
    }
    let (mut before, mut count) = ([0; CAPACITY / 64], 0);
    for (before, word) in before.iter_mut().zip(words) {
        *before = count;
        count += word.count_ones();
    }
    let rank = (count > 0).then(|| rng.below(count))?;
    let index = before[1..words.len()].partition_point(|&before| before <= rank);
    let search = Search {
        bits: words[index],
        rank: rank - before[index],
        start: 64 * index as u32,
    };
    Some(search.halve(32).halve(16).halve(8).finish())
}

/// [`pick_bits`] for sets of one byte, which need no search.
#[inline(always)]
pub(crate) fn pick_few(rng: &mut Rng, actions: &mut [u32], set: impl Fn(usize) -> u8) {
    let mut draws = (0..actions.len()).filter(|&slot| set(slot) != 0).count();
    rng.fill_words(bytemuck::cast_slice_mut(&mut actions[..draws]));
    // No slot's draw lies after its action, so going backwards overwrites none that is still due.
    for slot in (0..actions.len()).rev() {
        let byte = set(slot);
        draws -= usize::from(byte != 0);
        let rank = scale(u32::from_le(actions[draws]), byte.count_ones());
        actions[slot] = BIT_PLACES[usize::from(byte)][rank as usize % 8].into();
    }
}

/// [`pick_bit`] for each of a run's slots, or 0 for an empty set. `name` turns a bit's place into its
/// action.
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

#[test]
fn short_sets_are_picked_from_as_one_at_a_time() {
    let (mut rng, mut picked) = (Rng::new(1, 0), [0; MAX_SLOTS]);
    for most in [1, 2, 32, 256] {
        let sets = picked.map(|_| rng.below(most) as u8);
        let mut twin = rng.clone();
        pick_few(&mut rng, &mut picked, |slot| sets[slot]);
        let singly = sets.map(|set| pick_bit(&mut twin, &[set.into()]).unwrap_or(0) as u32);
        assert_eq!((picked, rng.below(1 << 30)), (singly, twin.below(1 << 30)));
    }
}
