//! The points of many slides. Two bytes hold nearly all, and the rest are summed one by one.

use arrayvec::ArrayVec;

use super::moves::sum_of_tiles;
use crate::base::bits::ones;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Simd, U8s, U16s};
use crate::traits::Turn;

/// By the exponent of the tiles that met, the two bytes of a quarter of their points. From 15 on,
/// an entry fills its byte.
const QUARTERS: [[u8; 16]; 2] = [
    [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 255],
];

/// For each merge that lines of `N` cells can have, the exponent of the tiles that met, or 0.
pub(super) struct Merges<S: Simd, const N: usize>([[U8s<S>; N]; 4]);

impl<S: Simd, const N: usize> Merges<S, N> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self([[U8s::zero(simd); N]; 4])
    }

    #[inline(always)]
    pub(super) fn of_line(&mut self, line: usize) -> &mut [U8s<S>] {
        &mut self.0.as_flattened_mut()[line * N / 2..][..N / 2]
    }
}

pub(super) struct Points {
    /// Each board's points, or 0 if they are large.
    small: Aligned<[i32; MAX_SLOTS]>,
    /// The boards for which a byte is too small, with their points.
    large: ArrayVec<(usize, i64), MAX_SLOTS>,
}

impl Points {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            small: Aligned([0; _]),
            large: ArrayVec::new(),
        }
    }

    /// Notes the merges in so many lines of each board from `first` on.
    #[inline(always)]
    pub(super) fn set<S: Simd, const N: usize>(
        &mut self,
        first: usize,
        merges: &Merges<S, N>,
        lines: usize,
    ) {
        let merges = &merges.0.as_flattened()[..lines * N / 2];
        let simd = merges[0].simd();
        let mut room = [U8s::splat(simd, u8::MAX); 2];
        for exponents in merges {
            let exponents = exponents.min(U8s::splat(simd, 15));
            for (room, table) in room.iter_mut().zip(QUARTERS) {
                *room = room.saturating_sub(U8s::repeat(simd, table).shuffle(exponents));
            }
        }
        let is_large = room[0].min(room[1]).zeros();
        let small = &mut self.small[first..][..S::BYTES];
        let quarters = (!(room[0] | is_large)).interleave(!(room[1] | is_large));
        for (half, quarters) in quarters.into_iter().enumerate() {
            let words = quarters.cast().interleave(U16s::zero(simd));
            for (part, words) in words.into_iter().enumerate() {
                for block in 0..U8s::<S>::BLOCKS {
                    let four = bytemuck::cast((words.cast::<u32>() << 2).block(block));
                    small.as_chunks_mut::<4>().0[4 * block + 2 * half + part] = four;
                }
            }
        }
        if is_large.high_bits() != 0 {
            self.set_large(first, merges, is_large.high_bits());
        }
    }

    #[cold]
    #[inline(never)]
    fn set_large<S: Simd>(&mut self, first: usize, merges: &[U8s<S>], lanes: u64) {
        for lane in ones(lanes) {
            let exponents = merges.iter().map(|exponents| exponents.lane(lane));
            self.large.push((first + lane, 2 * sum_of_tiles(exponents)));
        }
    }

    /// [`Turn::score`].
    #[inline(always)]
    pub(super) fn score(&self, turn: &mut Turn<'_>) {
        turn.score(self.small.iter().copied());
        for &(slot, points) in &self.large {
            turn.scores[slot] = turn.scores[slot].saturating_add(points);
            turn.output.rewards[slot] = points as f64;
        }
    }

    #[inline(always)]
    pub(super) fn write(&self, rewards: &mut [f64]) {
        for (reward, &points) in rewards.iter_mut().zip(&*self.small) {
            *reward = points.into();
        }
        for &(board, points) in &self.large {
            rewards[board] = points as f64;
        }
    }

    /// Writes the rewards of each board's four actions, from those of the first two.
    #[inline(always)]
    pub(super) fn write_both_ways(both: &[Self; 2], rewards: &mut [f64]) {
        let rewards = rewards.as_chunks_mut().0;
        for (four, (&left, &up)) in rewards
            .iter_mut()
            .zip(both[0].small.iter().zip(&*both[1].small))
        {
            *four = [left, up, left, up].map(f64::from);
        }
        for (action, own) in both.iter().enumerate() {
            for &(board, points) in &own.large {
                (rewards[board][action], rewards[board][action + 2]) =
                    (points as f64, points as f64);
            }
        }
    }
}
