//! ChaCha8 with a block in each lane, whichever streams the blocks are from.

use arrayvec::ArrayVec;

use super::vector::{Aligned, Simd, U8s, U32s};

pub(crate) const BLOCK_WORDS: usize = 16;
/// The most blocks that are made together. They fill two vectors or more.
pub(crate) const MAX_BLOCKS: usize = 32;

pub(crate) type Block = [u32; BLOCK_WORDS];

/// "expand 32-byte k".
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// Shuffles that rotate each word by 16 bits and by 8.
const ROTATIONS: [[u8; 16]; 2] = [
    [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13],
    [3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14],
];

/// Which block of which game's stream to make. The fields are in the order of ChaCha's state.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Request {
    pub(crate) seed: u64,
    pub(crate) block: u64,
    pub(crate) episode: u64,
}

/// Word `i` of every block, while they are mixed. Afterwards each block is in four parts, where
/// transposing within registers leaves them.
#[derive(Default)]
pub(crate) struct Blocks(Aligned<[[u32; MAX_BLOCKS]; BLOCK_WORDS]>);

impl Blocks {
    /// Makes the first `count` blocks that are asked for, and those that fill the last vector.
    ///
    /// A round is a chain of steps that wait for each other, so the vectors take turns at it.
    #[inline(always)]
    pub(crate) fn generate<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        request: impl Fn(usize) -> Request,
    ) {
        let lanes = U32s::<S>::LANES;
        let vectors = (0..count.min(MAX_BLOCKS).div_ceil(lanes)).map(|vector| vector * lanes);
        let mut inputs = ArrayVec::<_, { MAX_BLOCKS / 4 }>::new();
        for first in vectors.clone() {
            let mut input = [U32s::zero(simd); 6];
            [input[0], input[1], _, _] = load_by_word(
                simd,
                #[inline(always)]
                |lane| [request(first + lane).seed, 0],
            );
            [input[2], input[3], input[4], input[5]] = load_by_word(
                simd,
                #[inline(always)]
                |lane| [request(first + lane).block, request(first + lane).episode],
            );
            self.store(first, start(input));
            inputs.push(input);
        }
        // A compiler that sees these shuffles does each twice.
        let [by_16, by_8] = std::hint::black_box(ROTATIONS);
        let shuffles = [U8s::repeat(simd, by_16), U8s::repeat(simd, by_8)];
        for _double_round in 0..4 {
            for first in vectors.clone() {
                self.round(first, 0, shuffles);
            }
            for first in vectors.clone() {
                self.round(first, 1, shuffles);
            }
        }
        for (first, &input) in vectors.zip(&inputs) {
            let mut words = self.load(simd, first);
            for (word, start) in words.iter_mut().zip(start(input)) {
                *word += start;
            }
            for four in words.as_chunks_mut::<4>().0 {
                *four = U32s::transpose(*four);
            }
            self.store(first, words);
        }
    }

    #[inline(always)]
    pub(crate) fn copy(&self, index: usize, block: &mut Block) {
        let (index, rows) = (index % MAX_BLOCKS, self.0.as_chunks::<4>().0);
        for (four, rows) in block.as_chunks_mut::<4>().0.iter_mut().zip(rows) {
            *four = rows[index % 4].as_chunks().0[index / 4];
        }
    }

    /// Four quarter rounds: on the columns with a slant of 0, and on the diagonals with 1.
    #[inline(always)]
    fn round<S: Simd>(&mut self, first: usize, slant: usize, shuffles: [U8s<S>; 2]) {
        let simd = shuffles[0].simd();
        for quarter in 0..4 {
            let place = |row: usize| 4 * row + (quarter + row * slant) % 4;
            let mut words = [U32s::zero(simd); 4];
            for (row, word) in words.iter_mut().enumerate() {
                *word = U32s::load(simd, &self.0[place(row)][first..]);
            }
            let [a, b, c, d] = &mut words;
            for (shuffle, bits) in shuffles.into_iter().zip([12, 7]) {
                *a += *b;
                *d = (*d ^ *a).cast().shuffle(shuffle).cast();
                *c += *d;
                *b = (*b ^ *c) << bits | (*b ^ *c) >> (32 - bits);
            }
            for (row, word) in words.iter().enumerate() {
                word.store(&mut self.0[place(row)][first..]);
            }
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, first: usize) -> [U32s<S>; BLOCK_WORDS] {
        let mut words = [U32s::zero(simd); BLOCK_WORDS];
        for (word, row) in words.iter_mut().zip(&*self.0) {
            *word = U32s::load(simd, &row[first..]);
        }
        words
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, first: usize, words: [U32s<S>; BLOCK_WORDS]) {
        for (word, row) in words.iter().zip(&mut *self.0) {
            word.store(&mut row[first..]);
        }
    }
}

/// The state for the halves of a seed, a block's number and an episode.
#[inline(always)]
fn start<S: Simd>(input: [U32s<S>; 6]) -> [U32s<S>; BLOCK_WORDS] {
    let simd = input[0].simd();
    let mut words = [U32s::zero(simd); BLOCK_WORDS];
    for (word, constant) in words.iter_mut().zip(CONSTANTS) {
        *word = U32s::splat(simd, constant);
    }
    [
        words[4], words[5], words[12], words[13], words[14], words[15],
    ] = input;
    words
}

/// Turns two numbers for each lane into a vector for each of their halves.
#[inline(always)]
fn load_by_word<S: Simd>(simd: S, numbers: impl Fn(usize) -> [u64; 2]) -> [U32s<S>; 4] {
    let mut rows = [U32s::zero(simd); 4];
    for (row, lanes) in rows.iter_mut().enumerate() {
        let bytes = U8s::from_blocks(
            simd,
            #[inline(always)]
            |part| bytemuck::cast(numbers(4 * part + row)),
        );
        *lanes = bytes.cast();
    }
    U32s::transpose(rows)
}
