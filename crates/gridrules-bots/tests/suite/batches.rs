//! Bots on whole batches, and their values.

use gridrules::{AnyGame, Batch, Board, Game, Options, Spec};
use gridrules_bots::ErrorKind;

use crate::{assert_refused, bot, game};

const PAIRS: [(&str, &str); 10] = [
    ("expectimax(depth=2)", "2048"),
    ("bcts", "tetris(preset=research)"),
    ("stacker", "tetris"),
    ("stacker(width=2)", "tetris(preset=guideline)"),
    ("beam(nodes=2000)", "samegame(rows=6,cols=6)"),
    ("beam(nodes=2000)", "crossclear(rows=5,cols=6,colors=3)"),
    ("hint", "tetris(preset=research)"),
    ("stacker(width=2)", "tetris(preset=placements)"),
    ("attacker(width=5)", "tetris(preset=placements)"),
    ("attacker(width=5)", "tetris(preset=guideline,hold=t)"),
];

fn on(name: &str, board: &str) -> AnyGame {
    AnyGame::new(&Spec::new(
        name,
        Options::new().board(board.parse::<Board>().unwrap()),
    ))
    .unwrap()
}

#[test]
fn each_slot_is_played_as_a_bot_of_its_own_would() {
    for (name, spec) in PAIRS {
        let mut batch = Batch::new(&spec.parse().unwrap(), 3, &Default::default()).unwrap();
        let (mut shared, mut own, mut buffers) =
            (bot(name), [(); 3].map(|()| bot(name)), batch.buffers());
        for _ in 0..25 {
            let actions = shared.act_in_batch(&batch).unwrap();
            for (slot, own) in own.iter_mut().enumerate() {
                assert_eq!(
                    actions[slot],
                    own.act(&batch.game(slot).unwrap()).unwrap_or(0),
                    "{name}"
                );
            }
            batch.step(&actions, buffers.output()).unwrap();
        }
    }
}

#[test]
fn just_the_legal_actions_have_values() {
    for (name, spec) in PAIRS.into_iter().chain([("random", "samegame")]) {
        let (mut bot, mut game) = (bot(name), game(spec, 1));
        for _ in 0..12 {
            let values = bot.values(&game).unwrap();
            let finite = (0..values.len()).filter(|&action| values[action].is_finite());
            assert!(finite.eq(game.legal_actions()), "{name}: {values:?}");
            let Ok(action) = bot.act(&game) else { break };
            if !["stacker", "beam"].contains(&bot.spec().name.as_str()) {
                // A bot that is partway through a placement's keys does not search again.
                let fresh = self::bot(name).act(&game).unwrap();
                assert!(values.iter().all(|&value| value <= values[fresh]), "{name}");
            }
            game.step(action).unwrap();
        }
    }
    let position = game("samegame", 0).any_position();
    assert_refused(
        bot("bcts").values(&position),
        ErrorKind::Game,
        "bcts plays only Tetris",
    );
}

#[test]
fn the_beam_values_a_move_by_the_points_to_the_end() {
    // The 2s first join the 1s: 2 + 8. Either pair of 1s first leaves 2 + 2 + 2.
    let values = bot("beam").values(&on("samegame", "1 1 2 2 1 1").any_position());
    assert_eq!(values.unwrap(), [6.0, 6.0, 10.0, 10.0, 6.0, 6.0]);
}

#[test]
fn a_slide_that_must_lose_has_the_lowest_value() {
    // Left leaves its gap between a 64 and an 8, and right leaves one above a 2.
    let game = on("2048", "4 4 6\n1 7 3\n6 8 9");
    let values = bot("expectimax(depth=1)").values(&game).unwrap();
    assert!(values[0].is_finite() && values[0] < values[2], "{values:?}");
}

#[test]
fn the_stackers_best_values_steer_pieces_into_rows() {
    for spec in ["tetris", "tetris(preset=guideline)"] {
        let (mut bot, mut game, mut rows) = (bot("stacker(width=2)"), game(spec, 0), 0);
        for _ in 0..150 {
            let values = bot.values(&game).unwrap();
            let best = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]));
            game.step(best.unwrap()).unwrap();
            rows += game.last_step().unwrap().cleared_rows.len();
        }
        assert!(rows >= 5, "{rows} rows in {spec}");
    }
}

#[test]
fn a_slot_whose_time_has_run_out_gets_no_action() {
    let mut settings = gridrules::batch::Settings::default();
    settings.step_ms = 1_000_000;
    let mut batch = Batch::new(&"crossclear(seed=1)".parse().unwrap(), 3, &settings).unwrap();
    assert_ne!(bot("random").act_in_batch(&batch).unwrap(), [0; 3]);
    batch.step(&[0; 3], batch.buffers().output()).unwrap();
    assert_eq!(bot("random").act_in_batch(&batch).unwrap(), [0; 3]);
}

#[test]
fn a_game_whose_time_has_run_out_has_no_values_or_solution() {
    let mut game = game("crossclear", 1);
    game.advance(1_000_000);
    let values = bot("random").values(&game).unwrap();
    assert!(values.iter().all(|&value| value == f64::NEG_INFINITY));
    assert_refused(bot("beam").solve(&game), ErrorKind::Game, "over");
}
