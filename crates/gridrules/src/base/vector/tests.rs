//! Every operation of every level, against its definition on plain arrays.

use super::typed::Vector;
use super::*;
use crate::base::Rng;

/// Edge values, and equal lanes, are common.
fn random_bytes(rng: &mut Rng) -> [u8; 64] {
    let choices = [
        0,
        0xff,
        0x7f,
        0x80,
        1,
        rng.below(256) as u8,
        rng.below(256) as u8,
    ];
    let count = 1 + rng.below(7);
    std::array::from_fn(|_| choices[rng.below(count) as usize])
}

fn bytes<S: Simd, T: Lane>(vector: Vector<S, T>) -> Vec<u8> {
    let blocks = (0..U8s::<S>::BLOCKS).map(|index| vector.block(index));
    blocks.flatten().collect()
}

/// The results of the operations that stay within a block.
fn blockwise<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let (a, b) = (U8s::load(simd, a), U8s::load(simd, b));
    let mut results = Vec::new();
    macro_rules! record {
        (@each $type:ty, [$($body:expr),*]) => {
            $(results.push((stringify!($type, $body), bytes($body)));)*
        };
        ($($type:ty),*: |$a:ident, $b:ident| $bodies:tt) => {$({
            let ($a, $b) = (a.cast::<$type>(), b.cast::<$type>());
            record!(@each $type, $bodies);
        })*};
    }
    record!(u8, u16, u32, u64: |a, b| [
        a & b, a | b, a ^ b, !a, a.and_not(b), a + b, a - b, a + 77, a.equal(b), a.greater(b),
        a.greater(b).select(a, b), a.interleave(b)[0], a.interleave(b)[1]
    ]);
    record!(u8, u16: |a, b| [a.saturating_sub(b)]);
    record!(u8, u16, u32: |a, b| [a.min(b), a.max(b)]);
    record!(u16, u32: |a, b| [a * b, a.pack(b)]);
    record!(u16, u32, u64: |a, b| [a << 0, a << 3, b >> 15]);
    record!(u8: |a, b| [a.shuffle(b & 0x8f), a.sum_bytes(), a.moved_in_blocks(-3)]);
    record!(u8: |a, b| [a.moved_in_blocks(5), a.moved_in_blocks(16), b.moved_in_blocks(-16)]);
    record!(u64: |a, b| [a.mul_wide(b)]);
    results
}

fn check<S: Simd>(simd: S) {
    let rng = &mut Rng::new(1, 0);
    for _ in 0..100 {
        let (a, b) = (random_bytes(rng), random_bytes(rng));
        let results = blockwise(simd, &a, &b);
        for start in (0..S::BYTES).step_by(16) {
            let plain = blockwise(Portable, &a[start..], &b[start..]);
            for ((name, ours), (_, plain)) in results.iter().zip(plain) {
                assert_eq!(ours[start..][..16], plain, "{name} in {}", S::NAME);
            }
        }

        let (a, vector) = (&a[..S::BYTES], U8s::load(simd, &a));
        assert_eq!(bytes(U8s::from_blocks(simd, |at| a.as_chunks().0[at])), a);
        for places in [1, 5, 16] {
            let zeros = &[0; 16][..places];
            assert_eq!(
                bytes(vector.lanes_up(places)),
                [zeros, &a[..a.len() - places]].concat()
            );
            assert_eq!(
                bytes(vector.lanes_down(places)),
                [&a[places..], zeros].concat()
            );
        }
        if S::BYTES == 32 {
            assert_eq!(bytes(vector.swap_blocks()), [&a[16..], &a[..16]].concat());
        }
        assert_eq!(vector.is_zero(), a.iter().all(|&byte| byte == 0));
        assert_eq!(vector.fold(u8::max), *a.iter().max().unwrap());
        let words = vector.cast::<u32>();
        for lane in 0..U32s::<S>::LANES {
            assert_eq!(words.count_ones().lane(lane), words.lane(lane).count_ones());
        }
        let mut flags = vec![false; a.len()];
        U8s::from_bits(simd, vector.high_bits()).store_flags(&mut flags);
        assert!(flags.into_iter().eq(a.iter().map(|&byte| byte >= 0x80)));
    }

    let numbered = |row: usize| U16s::from_fn(simd, |lane| (100 * row + lane) as u16);
    for (row, lanes) in U16s::transpose::<8>(std::array::from_fn(numbered))
        .into_iter()
        .enumerate()
    {
        for lane in 0..U16s::<S>::LANES {
            assert_eq!(
                usize::from(lanes.lane(lane)),
                100 * (lane % 8) + lane / 8 * 8 + row
            );
        }
    }
}

#[test]
fn every_level_agrees_with_plain_arrays() {
    check(Portable.x32());
    for level in Kernel::available().filter_map(Kernel::level) {
        dispatch!(level, |simd| {
            check(simd);
            check(simd.x32());
        });
    }
}
