//! Turns records that lie one after another into a vector for each of their bytes, and back.

use crate::base::vector::{Simd, U8s};

/// So many bytes of each record are turned at a time.
pub(super) const BLOCK: usize = 16;
/// No level has more lanes of bytes.
const MAX_LANES: usize = 64;

/// Where each block of a record starts. The last overlaps those before, or else the next record.
#[inline(always)]
fn blocks(length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(BLOCK)).map(move |block| (block * BLOCK).min(length.saturating_sub(BLOCK)))
}

/// Gives `take` the start of each block, and its bytes in the first records, which are `length`
/// long. Lanes past the last record are 0.
#[inline(always)]
pub(super) fn read_records<S: Simd>(
    simd: S,
    records: &[u8],
    length: usize,
    mut take: impl FnMut(usize, [U8s<S>; BLOCK]),
) {
    for start in blocks(length) {
        let (records, mut spare) = (&records[start..], None);
        let (whole, stride) = match records.len() >= (S::BYTES - 1) * length + BLOCK {
            true => (records, length),
            false => {
                let spare = spare.insert([0; MAX_LANES * BLOCK]);
                copy_blocks((records, length), (spare, BLOCK));
                (&spare[..], BLOCK)
            }
        };
        let (whole, mut by_lane) = (
            &whole[..(S::BYTES - 1) * stride + BLOCK],
            [U8s::zero(simd); BLOCK],
        );
        for (lane, bytes) in by_lane.iter_mut().enumerate() {
            *bytes = U8s::from_blocks(
                simd,
                #[inline(always)]
                |part| whole[(BLOCK * part + lane) * stride..].as_chunks().0[0],
            );
        }
        take(start, U8s::transpose(by_lane));
    }
}

/// Undoes [`read_records`]. `byte` is given the start of a block, and a place in it.
#[inline(always)]
pub(super) fn write_records<S: Simd>(
    simd: S,
    records: &mut [u8],
    length: usize,
    byte: impl Fn(usize, usize) -> U8s<S>,
) {
    for start in blocks(length) {
        let (records, mut spare) = (&mut records[start..], None);
        let (whole, stride) = match records.len() >= (S::BYTES - 1) * length + BLOCK {
            true => (&mut *records, length),
            false => (&mut spare.insert([0; MAX_LANES * BLOCK])[..], BLOCK),
        };
        let (whole, mut bytes) = (
            &mut whole[..(S::BYTES - 1) * stride + BLOCK],
            [U8s::zero(simd); BLOCK],
        );
        for (place, lanes) in bytes.iter_mut().enumerate() {
            *lanes = byte(start, place);
        }
        let by_lane = U8s::transpose(bytes);
        // In this order, each short record covers what the one before spilt.
        for part in 0..U8s::<S>::BLOCKS {
            for (lane, bytes) in by_lane.iter().enumerate() {
                whole[(BLOCK * part + lane) * stride..][..BLOCK]
                    .copy_from_slice(&bytes.block(part));
            }
        }
        if let Some(spare) = &spare {
            copy_blocks((spare, BLOCK), (records, length));
        }
    }
}

/// Copies up to a block from the start of each record. Each side comes with the length of its own.
#[inline(never)]
fn copy_blocks((from, from_length): (&[u8], usize), (to, to_length): (&mut [u8], usize)) {
    for (from, to) in from.chunks(from_length).zip(to.chunks_mut(to_length)) {
        match (from.first_chunk::<BLOCK>(), to.first_chunk_mut()) {
            (Some(from), Some(to)) => *to = *from,
            _ => to.iter_mut().zip(from).for_each(|(to, from)| *to = *from),
        }
    }
}
