//! Weights that load must play, and a checkpoint that loads must train on.

#![no_main]

use gridrules_bots::{Bot, Trainer, Weights};
use gridrules_fuzz::{bots, mutate};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::{Deserializer, Value, json};

const ENTRY_BYTES: usize = 8;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|file: &[u8]| {
    if !try_file(file)
        && let Some(mended) = with_true_checksum(file)
    {
        try_file(&mended);
    }
});

/// Tells whether it loaded.
fn try_file(file: &[u8]) -> bool {
    let Ok(weights) = Weights::read(file) else {
        return false;
    };
    let mut bot = Bot::new(&weights.bot().parse().unwrap(), Some(&weights)).unwrap();
    bots::play(&mut bot, "2048");
    bots::play(&mut bot, "tetris(preset=research)");
    // A network takes up to 256 MiB, so only one lives at a time.
    drop((bot, weights));

    let checkpoint = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&checkpoint, file).unwrap();
    if let Ok(trainer) = Trainer::load(&checkpoint) {
        bots::train(trainer);
    }
    true
}

/// The file with the length and checksum of the table that it has, which no mutation would hit on.
fn with_true_checksum(file: &[u8]) -> Option<Vec<u8>> {
    let mut values = Deserializer::from_slice(file).into_iter::<Value>();
    let mut header = values.next()?.ok()?;
    let entries = file[values.byte_offset()..].as_chunks::<ENTRY_BYTES>().0;
    let table = entries.as_flattened();
    *header.get_mut("table")? = json!({"entries": entries.len(), "crc32": crc32fast::hash(table)});
    Some([header.to_string().as_bytes(), table].concat())
}
