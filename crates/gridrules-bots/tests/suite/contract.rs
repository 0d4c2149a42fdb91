//! What holds for every bot.

use gridrules::{AnyGame, Board, Game, Options, Spec};
use gridrules_bots::{Bot, ErrorKind, Weights};

use crate::{assert_refused, bot, game, learner, trained};

const GAMES: [&str; 9] = [
    "2048",
    "2048(rows=3,cols=5)",
    "tetris",
    "tetris(preset=guideline)",
    "tetris(preset=research)",
    "samegame",
    "crossclear(rows=6,cols=8)",
    "tetris(preset=placements)",
    "tetris(preset=research,rows=10)",
];

/// Every bot, with the places in [`GAMES`] of those that it plays.
fn bots() -> Vec<(Bot, &'static [usize])> {
    let linear = Weights::linear([-1.0; 8]).unwrap();
    let bots: Vec<(Bot, &[usize])> = vec![
        (bot("random"), &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        (bot("expectimax(depth=2)"), &[0, 1]),
        (learner("ntuple(depth=2)", &trained("ntuple", 20)), &[0]),
        (bot("dellacherie"), &[4, 8]),
        (bot("bcts"), &[4, 8]),
        (
            Bot::new(&"linear".parse().unwrap(), Some(&linear)).unwrap(),
            &[4, 8],
        ),
        (bot("stacker"), &[2, 3, 7]),
        (bot("beam(nodes=3000)"), &[5, 6]),
        (bot("hint"), &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        (bot("attacker(width=5)"), &[3, 7]),
        (bot("contour"), &[8]),
    ];
    assert!(bots.iter().map(|(bot, _)| &bot.spec().name).eq(Bot::NAMES));
    bots
}

fn pairings() -> impl Iterator<Item = (Bot, AnyGame)> {
    bots().into_iter().flat_map(|(bot, games)| {
        games
            .iter()
            .map(move |&index| (bot.clone(), game(GAMES[index], 0)))
    })
}

#[test]
fn a_choice_is_legal_and_the_same_on_a_reseeded_clone() {
    for (mut bot, mut game) in pairings() {
        let mut twin = bot.clone();
        while !game.is_over() && game.moves() < 25 {
            let mut reseeded = game.clone();
            reseeded.reseed(game.moves() + 1, 9);
            let action = bot.act(&game).unwrap();
            assert_eq!(twin.act(&reseeded).unwrap(), action, "{bot:?}");
            assert!(game.step(action).unwrap().legal, "{bot:?}");
        }
    }
}

#[test]
fn play_is_act_and_step_up_to_the_limit() {
    for (mut bot, mut game) in pairings().filter(|(bot, _)| bot.spec().name != "hint") {
        let (mut twin, mut stepped) = (bot.clone(), game.clone());
        let actions = bot.play(&mut game, Some(8)).unwrap();
        assert!(actions.len() == 8 || game.is_over());
        for action in actions {
            assert_eq!(twin.act(&stepped).unwrap(), action);
            stepped.step(action).unwrap();
        }
        assert_eq!(stepped, game);
    }
}

#[test]
fn a_bot_says_which_games_it_plays() {
    for (mut bot, playable) in bots() {
        for index in (0..GAMES.len()).filter(|index| !playable.contains(index)) {
            let mut game = game(GAMES[index], 0);
            let cause = format!("{} plays only", bot.spec().name);
            assert_refused(bot.act(&game), ErrorKind::Game, &cause);
            assert_refused(bot.play(&mut game, Some(0)), ErrorKind::Game, &cause);
        }
    }
}

#[test]
fn a_game_that_is_over_has_no_choice() {
    let mut game = game("crossclear", 0);
    game.advance(u64::MAX);
    assert_refused(bot("hint").act(&game), ErrorKind::Game, "the game is over");
    assert_eq!(bot("hint").play(&mut game, None), Ok(vec![]));
}

#[test]
fn a_plan_is_dropped_when_the_game_leaves_it() {
    for (spec, name) in [
        ("tetris", "stacker"),
        ("tetris(preset=guideline)", "stacker"),
        ("samegame", "beam(nodes=3000)"),
    ] {
        let (mut game, mut planner) = (game(spec, 0), bot(name));
        for _ in 0..6 {
            let planned = planner.act(&game).unwrap();
            assert_eq!(bot(name).act(&game), Ok(planned));
            let after = |action| game.any_position().afterstate(action);
            let other = game
                .legal_actions()
                .iter()
                .find(|&action| after(action) != after(planned));
            game.step(other.unwrap()).unwrap();
            game.advance(1000);
        }
    }
}

#[test]
fn threads_change_no_move_and_seeds_do() {
    let moves = |mut bot: Bot| bot.play(&mut game("samegame(colors=4)", 0), None).unwrap();
    let alone = moves(bot("beam(nodes=40000)"));
    assert_eq!(moves(bot("beam(nodes=40000,threads=3)")), alone);
    assert_ne!(moves(bot("random").with_seed(1)), moves(bot("random")));
    assert_eq!(
        moves(bot("random").with_seed(1)),
        moves(bot("random(seed=1)"))
    );
}

#[test]
fn a_long_search_stops_when_told_and_changes_nothing() {
    for (spec, name) in [
        ("2048", "expectimax(depth=12,cutoff=0.000001)"),
        (
            "samegame(preset=standard)",
            "beam(nodes=1000000000000,threads=2)",
        ),
    ] {
        let (mut game, mut asked) = (game(spec, 0), 0);
        let actions = bot(name).play_while(&mut game, None, || {
            asked += 1;
            asked < 480
        });
        assert_eq!((actions, game.moves()), (Ok(vec![]), 0));
    }
}

#[test]
fn a_beam_keeps_near_its_nodes_on_a_large_board() {
    // It asks once a level, so the questions count its beams.
    let questions = |name| {
        let mut asked = 0;
        let count = || {
            asked += 1;
            true
        };
        bot(name)
            .act_while(&game("samegame(rows=32,cols=32)", 0), count)
            .unwrap();
        asked
    };
    assert_eq!(questions("beam(nodes=100000)"), questions("beam(nodes=1)"));
}

#[test]
fn the_2048_bots_go_on_past_32768() {
    let rows = [[17, 17, 16, 15], [1, 2, 3, 15], [2, 3, 4, 5], [1, 2, 3, 4]];
    let spec = Spec::new(
        "2048",
        Options::new().board(Board::from_rows(rows).unwrap()),
    );
    for mut bot in [
        bot("expectimax(depth=2)"),
        learner("ntuple", &trained("ntuple", 1)),
        bot("hint"),
    ] {
        let mut game = AnyGame::new(&spec).unwrap();
        let actions = bot.play(&mut game, Some(20)).unwrap();
        assert_eq!(game.moves(), actions.len() as u64);
        assert!(game.score() >= 1 << 16);
    }
}

#[test]
fn a_spec_is_read_as_people_type_it() {
    assert_eq!(
        bot(" Stacker( Width = 3 ) ").spec().to_string(),
        "stacker(seed=0,width=3)"
    );
}

#[test]
fn a_wrong_spec_is_refused_for_its_cause() {
    for (spec, cause) in [
        (
            "alphazero",
            "there is no bot \"alphazero\": the bots are random, expectimax",
        ),
        ("random(", "must end with"),
        (
            "beam(width=3)",
            "beam has no option \"width\": its options are seed, nodes, threads, goal",
        ),
        ("linear(weights=file)", "beside the spec"),
        (
            "expectimax(depth=13)",
            "depth must be a whole number from 1 to 12",
        ),
        ("expectimax(cutoff=nan)", "cutoff must be a number from"),
        ("stacker(width=0)", "width must be"),
        ("beam(nodes=1000000000001)", "nodes must be"),
        ("beam(threads=257)", "threads must be"),
        ("random(seed=-1)", "seed must be"),
    ] {
        assert_refused(spec.parse::<Bot>(), ErrorKind::Spec, cause);
    }
    assert_refused(
        "linear".parse::<Bot>(),
        ErrorKind::Weights,
        "linear needs weights",
    );
    let linear = Weights::linear([0.0; 8]).unwrap();
    for name in ["ntuple", "bcts"] {
        assert_refused(
            Bot::new(&name.parse().unwrap(), Some(&linear)),
            ErrorKind::Weights,
            "these weights are for linear",
        );
    }
}
