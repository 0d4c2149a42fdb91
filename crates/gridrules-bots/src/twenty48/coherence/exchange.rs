//! Where the threads swap each tuple's sums, once a move.

use std::array::from_fn;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::{hint, thread};

use super::super::network::TUPLES;
use super::LANES;

/// After so many, the thread that is awaited is probably not running.
const SPINS: u32 = 2000;

/// For each lane: the value of each of its slides, and then that of the board that it learns from
/// and the sum of that board's rates.
pub(super) type Sums = [[f32; SUMS]; LANES];
const SUMS: usize = 6;

/// A thread can be one round ahead of another, so rounds take two sets of posts in turn.
pub(super) struct Exchange([[Post; TUPLES]; 2]);

#[repr(align(128))]
#[derive(Default)]
struct Post {
    sums: [[AtomicU32; SUMS]; LANES],
    /// One more than the round that they are of.
    rounds: AtomicU64,
}

impl Exchange {
    pub(super) fn new() -> Self {
        Self(from_fn(|_| from_fn(|_| Post::default())))
    }

    #[inline]
    pub(super) fn post(&self, round: u64, tuple: usize, sums: &Sums) {
        let post = &self.0[round as usize % 2][tuple];
        for (place, sum) in post.sums.as_flattened().iter().zip(sums.as_flattened()) {
            place.store(sum.to_bits(), Relaxed);
        }
        post.rounds.store(round + 1, Release);
    }

    /// Waits for every tuple. They are added in one order, whichever threads posted them.
    #[inline]
    pub(super) fn totals(&self, round: u64) -> Sums {
        let mut totals = [[0.0; SUMS]; LANES];
        for post in &self.0[round as usize % 2] {
            let mut spins = 0;
            while post.rounds.load(Acquire) <= round {
                if spins < SPINS {
                    spins += 1;
                    hint::spin_loop();
                } else {
                    thread::yield_now();
                }
            }
            for (total, sum) in totals
                .as_flattened_mut()
                .iter_mut()
                .zip(post.sums.as_flattened())
            {
                *total += f32::from_bits(sum.load(Relaxed));
            }
        }
        totals
    }
}
