//! Bits written out as flags.

use super::vector::{Simd, U8s};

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
