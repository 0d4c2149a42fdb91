//! What the fuzz targets share. `docs/fuzzing.md` says how to run them.

pub mod batch;
pub mod bots;
pub mod game;
pub mod mutate;
pub mod versus_batch;

use gridrules::Rng;

/// The choices of play come from the input, so that a finding repeats.
pub fn rng_for(input: &[u8]) -> Rng {
    Rng::new(crc32fast::hash(input).into(), 0)
}

/// An index below `count`.
pub fn index(rng: &mut Rng, count: usize) -> usize {
    rng.below(count as u32) as usize
}

/// One of `items`, which must not be empty.
pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[index(rng, items.len())]
}
