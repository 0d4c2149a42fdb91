//! The generators of many games, whose blocks are made side by side.

use std::ops::Range;

use super::chacha::{BLOCK_WORDS, Block, Blocks, MAX_BLOCKS, Request};
use super::rng::{Bookmark, Generator, PERIOD, game_block, scale};
use super::vector::{Aligned, Kernel, Simd, U8s, dispatch, prefetch};

/// The most games that one [`Generators`] serves.
pub(crate) const MAX_SLOTS: usize = 256;

const USED_UP: u8 = BLOCK_WORDS as u8;
/// The count of draws starts again within this block, so its end is never drawn.
const LAST_BLOCK: u64 = PERIOD / BLOCK_WORDS as u64;

/// A generator for each slot of a batch. Each gives the words that the slot's game would alone.
#[derive(Clone, Debug)]
pub struct Generators {
    kernel: Kernel,
    /// There is a multiple of eight of these.
    blocks: Vec<Aligned<Block>>,
    /// The place of the next word in each block. Those past the last slot stay 0.
    cursors: [u8; MAX_SLOTS],
    /// The block that follows each.
    requests: Vec<Request>,
}

impl Generators {
    pub(crate) fn new(kernel: Kernel, count: usize) -> Self {
        let mut cursors = [0; MAX_SLOTS];
        cursors[..count].fill(USED_UP);
        Self {
            kernel,
            blocks: vec![Aligned::default(); count.next_multiple_of(8)],
            cursors,
            requests: vec![Request::default(); count],
        }
    }

    /// One slot's generator.
    #[inline(always)]
    pub fn of(&mut self, slot: usize) -> impl Generator {
        Lent { all: self, slot }
    }

    #[inline]
    pub(crate) fn bookmark(&self, slot: usize) -> Bookmark {
        let (next, unused) = (self.requests[slot], USED_UP - self.cursors[slot]);
        let end = match next.block {
            0 if unused > 0 => PERIOD,
            block => block * BLOCK_WORDS as u64,
        };
        Bookmark {
            seed: next.seed,
            episode: next.episode,
            drawn: end - u64::from(unused),
        }
    }

    /// Starts a slot's generator at its first word. The block is made when it is needed.
    #[inline]
    pub(crate) fn restart(&mut self, slot: usize, seed: u64, episode: u64) {
        self.requests[slot] = Request {
            seed,
            block: 0,
            episode,
        };
        self.cursors[slot] = USED_UP;
    }

    pub(crate) fn resume(&mut self, slot: usize, bookmark: Bookmark) {
        let drawn = bookmark.drawn % PERIOD;
        let used = drawn % BLOCK_WORDS as u64;
        self.restart(slot, bookmark.seed, bookmark.episode);
        self.requests[slot].block = drawn / BLOCK_WORDS as u64;
        self.refill_alone(slot);
        self.cursors[slot] += used as u8;
    }

    /// The word that a slot's next draw takes. It must have drawn nothing since [`Self::refill`].
    #[inline(always)]
    pub(crate) fn peek(&self, slot: usize) -> u32 {
        self.blocks[slot][usize::from(self.cursors[slot % MAX_SLOTS]) % BLOCK_WORDS]
    }

    /// [`Self::peek`] for eight slots at a time. Past the last slot it gives 0.
    #[inline(always)]
    pub(crate) fn peek_eights(&self) -> impl Iterator<Item = [u32; 8]> {
        let cursors = self.cursors.as_chunks::<8>().0;
        let eights = self.blocks.as_chunks::<8>().0.iter().zip(cursors);
        eights.map(|(blocks, cursors)| {
            std::array::from_fn(|slot| blocks[slot][usize::from(cursors[slot]) % BLOCK_WORDS])
        })
    }

    /// Asks for the blocks of these slots, if it has them all.
    #[inline]
    pub(crate) fn prefetch(&self, slots: Range<usize>) {
        if slots.end <= self.blocks.len() {
            prefetch(&self.blocks, slots.start, slots.len());
        }
    }

    /// Passes over the [peeked](Self::peek) word in each slot, from `first` on, that the mask has.
    #[inline(always)]
    pub(crate) fn skip<S: Simd>(&mut self, first: usize, mask: U8s<S>) {
        let cursors = &mut self.cursors[first..];
        (U8s::load(mask.simd(), cursors) - mask).store(cursors);
    }

    /// Gives a new block to each slot that has used its own up.
    pub(crate) fn refill(&mut self) {
        let Some(level) = self.kernel.level() else {
            return (0..self.requests.len()).for_each(|slot| self.refill_if_used_up(slot));
        };
        dispatch!(level, |simd| self.refill_in_lanes(simd));
    }

    #[inline(always)]
    fn refill_in_lanes<S: Simd>(&mut self, simd: S) {
        let mut due = [0; MAX_SLOTS + MAX_BLOCKS];
        let count = self.list_used_up(simd, &mut due);
        if count == 0 {
            return;
        }
        let mut blocks = Blocks::default();
        // Spare lanes make slot 0's block, and drop it.
        due[count..][..MAX_BLOCKS].fill(0);
        for first in (0..count).step_by(MAX_BLOCKS) {
            let (slots, count) = (&due[first..][..MAX_BLOCKS], MAX_BLOCKS.min(count - first));
            blocks.generate(
                simd,
                count,
                #[inline(always)]
                |index| self.requests[usize::from(slots[index])],
            );
            for (index, &slot) in slots[..count].iter().enumerate() {
                blocks.copy(index, &mut self.blocks[usize::from(slot)]);
                self.start_block(slot.into());
            }
        }
    }

    /// Gives the length of the list, and may write past that.
    #[inline(always)]
    fn list_used_up<S: Simd>(&self, simd: S, list: &mut [u8; MAX_SLOTS + MAX_BLOCKS]) -> usize {
        let mut count = 0;
        for first in (0..self.requests.len()).step_by(64) {
            let mut used_up = 0;
            for offset in (0..64).step_by(S::BYTES) {
                let cursors = U8s::load(simd, &self.cursors[first + offset..]);
                used_up |= cursors.equal(U8s::splat(simd, USED_UP)).high_bits() << offset;
            }
            let mut next = count;
            count += used_up.count_ones() as usize;
            // Eight at a time are nearly always enough, so the branch is well predicted.
            while used_up != 0 {
                for slot in &mut list[next..][..8] {
                    *slot = (first as u32 + used_up.trailing_zeros()) as u8;
                    used_up &= used_up.wrapping_sub(1);
                }
                next += 8;
            }
        }
        count
    }

    #[inline(always)]
    fn refill_if_used_up(&mut self, slot: usize) {
        if self.cursors[slot] == USED_UP {
            self.refill_alone(slot);
        }
    }

    #[cold]
    #[inline(never)]
    fn refill_alone(&mut self, slot: usize) {
        let next = self.requests[slot];
        *self.blocks[slot] = game_block(next.seed, next.episode, next.block);
        self.start_block(slot);
    }

    /// Starts on the block that the slot has just been given.
    #[inline(always)]
    fn start_block(&mut self, slot: usize) {
        self.cursors[slot] = 0;
        self.requests[slot].block += 1;
        if self.requests[slot].block > LAST_BLOCK {
            self.cut_last_block(slot);
        }
    }

    #[cold]
    #[inline(never)]
    fn cut_last_block(&mut self, slot: usize) {
        let lost = USED_UP - (PERIOD % BLOCK_WORDS as u64) as u8;
        self.blocks[slot].rotate_right(lost.into());
        (self.requests[slot].block, self.cursors[slot]) = (0, lost);
    }

    /// [`Generator::fill`] from the start of a block, with a block in each lane.
    #[inline(always)]
    fn fill_in_lanes<S: Simd>(&mut self, simd: S, slot: usize, cells: &mut [u8], n: u8) {
        let (mut blocks, mut words) = (Blocks::default(), [[0; BLOCK_WORDS]; MAX_BLOCKS]);
        for cells in cells.chunks_mut(MAX_BLOCKS * BLOCK_WORDS) {
            let (next, last) = (self.requests[slot], (cells.len() - 1) / BLOCK_WORDS);
            blocks.generate(
                simd,
                last + 1,
                #[inline(always)]
                |index| Request {
                    block: next.block + index as u64,
                    ..next
                },
            );
            // A pass of its own reads no word until the narrow writes to it have landed.
            for (index, block) in words[..=last].iter_mut().enumerate() {
                blocks.copy(index, block);
            }
            for (cell, &word) in cells.iter_mut().zip(words.as_flattened()) {
                *cell = scale(word, n.into()) as u8;
            }
            *self.blocks[slot] = words[last];
            self.requests[slot].block += last as u64 + 1;
            self.cursors[slot] = (cells.len() - last * BLOCK_WORDS) as u8;
        }
    }

    #[inline(never)]
    fn fill(&mut self, slot: usize, cells: &mut [u8], n: u8) {
        let is_far_from_period = self.requests[slot].block < LAST_BLOCK / 2;
        let level = self.kernel.level().filter(|_| is_far_from_period);
        let unused = usize::from(USED_UP - self.cursors[slot]);
        let singly = level.map_or(cells.len(), |_| unused.min(cells.len()));
        let (first, rest) = cells.split_at_mut(singly);
        first.fill_with(|| self.of(slot).below(n.into()) as u8);
        if let Some(level) = level {
            dispatch!(level, |simd| self.fill_in_lanes(simd, slot, rest, n));
        }
    }
}

struct Lent<'a> {
    all: &'a mut Generators,
    slot: usize,
}

impl Generator for Lent<'_> {
    #[inline(always)]
    fn word(&mut self) -> u32 {
        self.all.refill_if_used_up(self.slot);
        let word = self.all.peek(self.slot);
        self.all.cursors[self.slot] += 1;
        word
    }

    #[inline(always)]
    fn fill(&mut self, cells: &mut [u8], n: u8) {
        self.all.fill(self.slot, cells, n);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn every_kernel_gives_each_slot_the_words_of_its_game() {
        let starts = [0, 5, 16, (1 << 36) - 20, PERIOD - 300, PERIOD - 3];
        for (kernel, count) in
            Kernel::available().flat_map(|kernel| [1, 37, 256].map(|n| (kernel, n)))
        {
            let (mut all, choices) = (Generators::new(kernel, count), &mut Rng::new(1, 0));
            let mut games = Vec::new();
            for slot in 0..count {
                let (seed, episode) = (!(slot as u64), (slot as u64) << 31);
                let game = Rng::for_game(seed, episode, starts[slot % 6]);
                all.resume(slot, game.bookmark());
                games.push(game);
            }
            for _ in 0..40 {
                all.refill();
                for (slot, game) in games.iter_mut().enumerate() {
                    assert_eq!(all.peek(slot), game.clone().word(), "{}", kernel.name());
                    assert_eq!(all.peek_eights().flatten().nth(slot), Some(all.peek(slot)));
                    let length = [0, 1, 1, 1, 1, 1, 15, 300][choices.below(8) as usize];
                    let mut ours = vec![0; length];
                    all.of(slot).fill(&mut ours, 251);
                    assert!(
                        ours.into_iter()
                            .all(|draw| game.below(251) == u32::from(draw))
                    );
                    assert_eq!(all.of(slot).word(), game.word());
                    assert_eq!(all.bookmark(slot).rng(), *game);
                }
            }
        }
    }
}
