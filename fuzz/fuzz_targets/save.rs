//! A saved game, batch or batch of matches that loads must play on, and save and load again.

#![no_main]

use gridrules::tetris::VersusBatch;
use gridrules::{AnyGame, Batch};
use gridrules_fuzz::{batch, game, mutate, rng_for, versus_batch};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let rng = &mut rng_for(text.as_bytes());
    if let Ok(loaded) = AnyGame::load(text) {
        game::play(loaded, rng);
    } else if let Ok(loaded) = Batch::load(text) {
        batch::play(loaded, rng);
    } else if let Ok(loaded) = VersusBatch::load(text) {
        versus_batch::play(loaded, rng);
    }
});
