//! A script of C calls. Each line is a function's name and its inputs, parted by tabs.

#![no_main]

// The C crate builds no Rust library, so its modules are compiled in here, under their own names.
extern crate gridrules as rules;
extern crate gridrules_bots as bots;

#[path = "../../../bindings/c/src/batch.rs"]
mod batch;
#[path = "../../../bindings/c/src/bot.rs"]
mod bot;
#[path = "../../../bindings/c/src/document.rs"]
mod document;
#[path = "../../../bindings/c/src/failure.rs"]
mod failure;
#[path = "../../../bindings/c/src/game.rs"]
mod game;
#[path = "../../../bindings/c/src/grade.rs"]
mod grade;
#[path = "../../../bindings/c/src/handles.rs"]
mod handles;
#[path = "../../../bindings/c/src/library.rs"]
mod library;
#[path = "../../../bindings/c/src/model.rs"]
mod model;
#[path = "../../../bindings/c/src/pointers.rs"]
mod pointers;
#[path = "../../../bindings/c/src/replay.rs"]
mod replay;
#[path = "../../../bindings/c/src/shown.rs"]
mod shown;
#[path = "../../../bindings/c/src/staged.rs"]
mod staged;
#[path = "../../../bindings/c/src/tetris.rs"]
mod tetris;
#[path = "../../../bindings/c/src/versus.rs"]
mod versus;

mod arguments;
mod caller;

use gridrules_fuzz::mutate;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const MAX_CALLS: usize = 48;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|script: &[u8]| {
    let mut caller = caller::Caller::default();
    for line in script.split(|&byte| byte == b'\n').take(MAX_CALLS) {
        caller.run(line);
    }
    assert_eq!(library::gr_free_all(), failure::GR_OK);
});
