//! The seeded generator behind every draw.

use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::chacha::{BLOCK_WORDS, Block};

/// ChaCha8 makes 64 words at a time, from the start of a 16-word block, so this many can be had in
/// one go from any place.
const BUFFERED: usize = 47;

/// The count of draws starts again here, at the end of a buffer. No real game gets this far.
pub(super) const PERIOD: u64 = u64::MAX - u64::MAX % BUFFERED as u64;

/// Where a game's deal and its chance get their random words.
pub trait Generator {
    /// The next word.
    fn word(&mut self) -> u32;

    /// A number below `n`, from one word. The bias is under `n / 2^32`.
    #[inline(always)]
    fn below(&mut self, n: u32) -> u32 {
        scale(self.word(), n)
    }

    /// Sets each cell in turn to `below(n)`.
    fn fill(&mut self, cells: &mut [u8], n: u8) {
        cells.fill_with(|| self.below(n.into()) as u8);
    }
}

/// Byte 8 of the key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Game = 0,
    Player = 1,
    Garbage = 2,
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

/// Where a game's generator stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bookmark {
    pub(crate) seed: u64,
    pub(crate) episode: u64,
    pub(crate) drawn: u64,
}

impl Bookmark {
    /// The seed and episode.
    #[inline]
    pub(crate) fn deal(self) -> (u64, u64) {
        (self.seed, self.episode)
    }

    pub(crate) fn rng(self) -> Rng {
        Rng::for_game(self.seed, self.episode, self.drawn)
    }
}

impl Rng {
    /// Stream number `stream` of the players' key for `seed`.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self::at(Owner::Player, seed, stream, 0)
    }

    /// The generator that [`Self::position`] describes.
    pub fn resume(seed: u64, stream: u64, drawn: u64) -> Self {
        Self::at(Owner::Player, seed, stream, drawn)
    }

    /// Its whole state: the seed, the stream and the number of draws so far.
    pub fn position(&self) -> (u64, u64, u64) {
        (self.seed, self.stream, self.drawn())
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark {
            seed: self.seed,
            episode: self.stream,
            drawn: self.drawn(),
        }
    }

    /// A game's generator, after `drawn` draws.
    pub(crate) fn for_game(seed: u64, episode: u64, drawn: u64) -> Self {
        Self::at(Owner::Game, seed, episode, drawn)
    }

    /// The generator of a match's holes.
    pub(crate) fn for_garbage(seed: u64, episode: u64) -> Self {
        Self::at(Owner::Garbage, seed, episode, 0)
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
        stream_at(self.owner, self.seed, self.stream, self.passed)
            .fill_bytes(self.words.as_flattened_mut());
    }

    /// A number below `n`, from one word. The bias is under `n / 2^32`; `below(0)` is 0.
    #[inline]
    pub fn below(&mut self, n: u32) -> u32 {
        Generator::below(self, n)
    }

    /// Draws many words, each with its low byte first. Those past the buffer are made in one go.
    pub(crate) fn fill_words(&mut self, words: &mut [[u8; 4]]) {
        let end = self.drawn().checked_add(words.len() as u64);
        let Some(end) = end.filter(|&end| words.len() > BUFFERED && end < PERIOD) else {
            return words.fill_with(|| self.word().to_le_bytes());
        };
        let (buffered, rest) = words.split_at_mut(BUFFERED - self.cursor());
        buffered.copy_from_slice(&self.words[self.cursor()..]);
        let mut chacha = stream_at(
            self.owner,
            self.seed,
            self.stream,
            self.passed + BUFFERED as u64,
        );
        let (passed, begun) = rest.split_at_mut(rest.len() / BUFFERED * BUFFERED);
        chacha.fill_bytes(passed.as_flattened_mut());
        chacha.fill_bytes(self.words.as_flattened_mut());
        begun.copy_from_slice(&self.words[..begun.len()]);
        (self.passed, self.cursor) = (end - begun.len() as u64, begun.len() as u8);
    }

    /// Passes over words, at most those left in the buffer.
    #[inline(always)]
    fn skip(&mut self, count: usize) {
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

    fn drawn(&self) -> u64 {
        self.passed + u64::from(self.cursor)
    }
}

impl Generator for Rng {
    #[inline(always)]
    fn word(&mut self) -> u32 {
        let word = u32::from_le_bytes(self.words[self.cursor()]);
        self.skip(1);
        word
    }

    #[inline(always)]
    fn fill(&mut self, mut cells: &mut [u8], n: u8) {
        while !cells.is_empty() {
            let words = &self.words[self.cursor()..];
            let (now, later) = cells.split_at_mut(words.len().min(cells.len()));
            for (cell, word) in now.iter_mut().zip(words) {
                *cell = scale(u32::from_le_bytes(*word), n.into()) as u8;
            }
            self.skip(now.len());
            cells = later;
        }
    }
}

fn stream_at(owner: Owner, seed: u64, stream: u64, drawn: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = owner as u8;
    let mut chacha = ChaCha8Rng::from_seed(key);
    chacha.set_stream(stream);
    chacha.set_word_pos(drawn.into());
    chacha
}

/// One block of a game's stream.
pub(super) fn game_block(seed: u64, episode: u64, number: u64) -> Block {
    let mut chacha = stream_at(Owner::Game, seed, episode, number * BLOCK_WORDS as u64);
    std::array::from_fn(|_| chacha.next_u32())
}

/// What `below(n)` makes of a word.
#[inline(always)]
pub(crate) fn scale(word: u32, n: u32) -> u32 {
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
        (0..count).map(|_| rng.word()).collect()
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
    fn many_words_at_once_are_those_of_single_draws() {
        for start in [0, 1, 46, PERIOD - 300, PERIOD - 94] {
            let (mut rng, mut twin) = (Rng::resume(7, 3, start), Rng::resume(7, 3, start));
            for count in [94, 0, 47, 48, 5, 256, 93] {
                let mut words = vec![[0; 4]; count];
                rng.fill_words(&mut words);
                assert!(words.iter().all(|&word| word == twin.word().to_le_bytes()));
                assert_eq!(rng, twin);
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
