//! The seeded generator behind every draw.

use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// ChaCha8 makes 64 words at a time, from the start of a 16-word block, so this many can be had in
/// one go from any place. With the two bytes after them, they fill three cache lines.
const BUFFERED: usize = 47;

/// The count of draws starts again here, at the end of a buffer. No real game gets this far.
const PERIOD: u64 = u64::MAX - u64::MAX % BUFFERED as u64;

/// Byte 8 of the key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Game = 0,
    Player = 1,
}

/// A ChaCha8 generator for bots and searches. It shares no stream with any game.
///
/// ```
/// use gridrules::Rng;
///
/// let mut rng = Rng::new(7, 0);
/// let mut twin = rng.clone();
/// let roll = rng.below(6);
/// assert!(roll < 6);
/// assert_eq!(roll, twin.below(6));
/// ```
// The buffer is ours so that a kernel can look at the next word and take it without a branch.
#[derive(Clone, PartialEq, Eq)]
#[repr(C)]
pub struct Rng {
    words: [[u8; 4]; BUFFERED],
    owner: Owner,
    /// The place of the next word in `words`.
    cursor: u8,
    seed: u64,
    stream: u64,
    /// The number of draws before the first of `words`.
    passed: u64,
}

impl Rng {
    /// Stream number `stream` of the players' key for `seed`.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self::at(Owner::Player, seed, stream, 0)
    }

    /// The generator that [`Self::position`] describes.
    #[doc(hidden)]
    pub fn resume(seed: u64, stream: u64, drawn: u64) -> Self {
        Self::at(Owner::Player, seed, stream, drawn)
    }

    /// Its whole state: the seed, the stream and the number of draws so far.
    #[doc(hidden)]
    pub fn position(&self) -> (u64, u64, u64) {
        (self.seed, self.stream, self.drawn())
    }

    /// A game's generator, after `drawn` draws.
    pub(crate) fn for_game(seed: u64, episode: u64, drawn: u64) -> Self {
        Self::at(Owner::Game, seed, episode, drawn)
    }

    fn at(owner: Owner, seed: u64, stream: u64, drawn: u64) -> Self {
        let words = [[0; 4]; BUFFERED];
        let drawn = drawn % PERIOD;
        let cursor = drawn % BUFFERED as u64;
        let mut rng = Self {
            words,
            owner,
            cursor: cursor as u8,
            seed,
            stream,
            passed: drawn - cursor,
        };
        rng.refill();
        rng
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8] = self.owner as u8;
        let mut chacha = ChaCha8Rng::from_seed(key);
        chacha.set_stream(self.stream);
        chacha.set_word_pos(self.passed.into());
        chacha.fill_bytes(self.words.as_flattened_mut());
    }

    /// A number below `n`, from one word. The bias is under `n / 2^32`; `below(0)` is 0.
    #[inline]
    pub fn below(&mut self, n: u32) -> u32 {
        let word = self.peek();
        self.skip(1);
        scale(word, n)
    }

    /// Sets each cell in turn to `map(below(n))`.
    #[inline(always)]
    pub(crate) fn fill(&mut self, mut cells: &mut [u8], n: u8, map: impl Fn(u8) -> u8) {
        while !cells.is_empty() {
            let words = &self.words[self.cursor()..];
            let (now, later) = cells.split_at_mut(words.len().min(cells.len()));
            for (cell, word) in now.iter_mut().zip(words) {
                *cell = map(scale(u32::from_le_bytes(*word), n.into()) as u8);
            }
            self.skip(now.len());
            cells = later;
        }
    }

    /// The word that the next draw takes.
    #[inline(always)]
    pub(crate) fn peek(&self) -> u32 {
        u32::from_le_bytes(self.words[self.cursor()])
    }

    /// Starts to load the next word.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        crate::kernel::prefetch(self.words[self.cursor()].as_ptr(), 1);
    }

    /// Passes over words, at most those left in the buffer.
    #[inline(always)]
    pub(crate) fn skip(&mut self, count: usize) {
        self.cursor += count as u8;
        if usize::from(self.cursor) == BUFFERED {
            (self.cursor, self.passed) = (0, (self.passed + BUFFERED as u64) % PERIOD);
            self.refill();
        }
    }

    #[inline(always)]
    fn cursor(&self) -> usize {
        usize::from(self.cursor).min(BUFFERED - 1)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn episode(&self) -> u64 {
        self.stream
    }

    pub(crate) fn drawn(&self) -> u64 {
        self.passed + u64::from(self.cursor)
    }
}

#[inline(always)]
fn scale(word: u32, n: u32) -> u32 {
    ((u64::from(word) * u64::from(n)) >> 32) as u32
}

impl fmt::Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rng")
            .field("seed", &self.seed)
            .field("stream", &self.stream)
            .field("drawn", &self.drawn())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(mut rng: Rng, count: usize) -> Vec<u32> {
        let next = |_| {
            let word = rng.peek();
            rng.skip(1);
            word
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn first_words_are_those_of_the_rules() {
        assert_eq!(words(Rng::for_game(0, 0, 0), 2), [804192318, 3594542985]);
        assert_eq!(words(Rng::for_game(7, 3, 0), 2), [2897986910, 2847227336]);
    }

    #[test]
    fn resumes_anywhere_in_the_stream() {
        let stream = words(Rng::for_game(7, 3, 0), 300);
        for drawn in [1, 46, 47, 48, 63, 64, 65, 94, 128, 200] {
            assert_eq!(
                words(Rng::for_game(7, 3, drawn as u64), 100),
                stream[drawn..][..100]
            );
        }
    }

    #[test]
    fn resumes_across_the_end_of_the_count() {
        for start in [PERIOD - 50, u64::MAX] {
            let mut rng = Rng::for_game(7, 3, start);
            for _ in 0..150 {
                rng.below(2);
                assert_eq!(rng, Rng::for_game(7, 3, rng.drawn()));
            }
        }
    }

    #[test]
    fn players_use_the_key_whose_byte_8_is_1() {
        let mut key = [0; 32];
        (key[0], key[8]) = (7, 1);
        let mut chacha = ChaCha8Rng::from_seed(key);
        chacha.set_stream(3);
        let expected: Vec<u32> = (0..200).map(|_| chacha.next_u32()).collect();
        assert_eq!(words(Rng::new(7, 3), 200), expected);
    }
}
