//! Any text gives an action in range or a short error, in every game. A tagged move after it wins.

#![no_main]

use std::sync::LazyLock;

use gridrules::{AnyGame, ErrorKind, Game};
use libfuzzer_sys::fuzz_target;

static GAMES: LazyLock<[AnyGame; 6]> = LazyLock::new(|| {
    let specs = [
        "2048",
        "samegame",
        "tetris",
        "tetris(preset=research)",
        "tetris(preset=guideline,half_turns=true)",
        "tetris(preset=placements)",
    ];
    specs.map(|spec| spec.parse().unwrap())
});

fuzz_target!(|text: &str| {
    for game in GAMES.iter() {
        match game.parse_action(text) {
            Ok(action) => assert!(action < game.num_actions()),
            Err(error) => {
                assert!(error.kind() == ErrorKind::Action && error.to_string().len() < 1000)
            }
        }
        let action = text.len() % game.num_actions();
        let answer = format!(
            "{text}</think><move>{}</move>",
            game.action_name(action).unwrap()
        );
        assert_eq!(game.parse_action(&answer), Ok(action));
    }
});
