//! The first line is the spec of a game, a bot or a trainer. The rest is a board's text.

#![no_main]

use gridrules::batch::Settings;
use gridrules::{AnyGame, Batch, Board, Game, Rng, Spec};
use gridrules_bots::{Bot, Trainer};
use gridrules_fuzz::{batch, bots, game, mutate, pick, rng_for};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const GAMES_FOR_BOTS: [&str; 7] = [
    "2048",
    "2048(rows=3,cols=5)",
    "samegame(rows=5,cols=6)",
    "crossclear(rows=5,cols=6,colors=3)",
    "tetris",
    "tetris(preset=research)",
    "tetris(preset=guideline)",
];

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let (spec, board) = text.split_once('\n').unwrap_or((text, ""));
    let board = board.parse::<Board>().ok();
    if let Ok(spec) = spec.parse::<Spec>() {
        try_as_bot(&spec);
        if let Ok(trainer) = Trainer::new(&spec) {
            bots::train(trainer);
        }
        try_as_game(spec, board, &mut rng_for(text.as_bytes()));
    }
});

fn try_as_bot(spec: &Spec) {
    let Ok(mut bot) = Bot::new(spec, None) else {
        return;
    };
    let again: Bot = bot.spec().to_string().parse().unwrap();
    assert_eq!(again.spec(), bot.spec());
    for game in GAMES_FOR_BOTS {
        bots::play(&mut bot, game);
    }
}

fn try_as_game(mut spec: Spec, board: Option<Board>, rng: &mut Rng) {
    if let Some(board) = &board {
        spec.options = spec.options.board(board.clone());
    }
    let Ok(game) = AnyGame::new(&spec) else {
        return;
    };
    if board.is_none() {
        let again: AnyGame = game.spec().to_string().parse().unwrap();
        assert_eq!(again, game);
    }
    // A batch would try a thousand deals before it gave up on such a spec.
    if !game.is_over() {
        let mut settings = Settings::default();
        settings.step_ms = pick(rng, &[0, 0, 700, u64::MAX]);
        settings.max_episode_steps = pick(rng, &[None, Some(2)]);
        if let Ok(games) = Batch::new(&spec, pick(rng, &[1, 2, 3, 9]), &settings) {
            batch::play(games, rng);
        }
    }
    game::play(game, rng);
}
