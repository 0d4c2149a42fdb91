//! Advice is playable, and depends only on what is known.

use gridrules::{AnyGame, Board, Game, Session, Spec};
use gridrules_bots::{Bot, ErrorKind, Weights};

use crate::{assert_refused, bot, game};

const PAIRINGS: [(&str, &str); 9] = [
    ("basic", "hint"),
    ("basic", "random"),
    ("research", "hint"),
    ("guideline", "attacker(width=4)"),
    ("guideline", "stacker"),
    ("guideline", "random"),
    ("placements", "attacker(width=4)"),
    ("placements", "stacker"),
    ("placements", "random"),
];

/// A game on the stack of some random moves, with these options.
fn on_a_stack(preset: &str, moves: u64, options: &str) -> AnyGame {
    let mut stacked = game("tetris(preset=research)", moves);
    bot("random").play(&mut stacked, Some(moves)).unwrap();
    let mut spec: Spec = format!("tetris(preset={preset},{options})")
        .parse()
        .unwrap();
    spec.options = spec.options.board(stacked.board());
    AnyGame::new(&spec).unwrap()
}

#[test]
fn advice_is_the_same_whatever_follows_the_known_pieces() {
    for (preset, name) in PAIRINGS {
        let is_modern = ["guideline", "placements"].contains(&preset);
        let holds = &["", ",hold=L"][..1 + usize::from(is_modern)];
        for (moves, queue) in [(3, "T"), (16, "I"), (8, "SZ"), (14, "OI"), (6, "JTI")] {
            for hold in holds {
                let advice = |seed| {
                    let game =
                        on_a_stack(preset, moves, &format!("seed={seed},queue={queue}{hold}"));
                    bot(name).advise(&game, Some(queue.len())).unwrap()
                };
                let first = advice(0);
                for seed in 1..5 {
                    assert_eq!(advice(seed), first, "{preset} {name} {queue}{hold}");
                }
            }
        }
    }
}

#[test]
fn the_keys_of_each_move_lock_its_cells() {
    for (preset, name) in PAIRINGS {
        let game = on_a_stack(preset, 6, "queue=TI");
        let moves = bot(name).advise(&game, Some(2)).unwrap().moves;
        assert!(moves.len() > 20 && moves.is_sorted_by(|a, b| a.value >= b.value));
        for landing in moves.into_iter().map(|it| it.landing.unwrap()) {
            let mut game = game.clone();
            assert!(
                landing
                    .keys
                    .iter()
                    .all(|&key| game.step(key).unwrap().legal)
            );
            let cells = landing.cells.map(|(row, col)| (10 * row + col) as usize);
            assert_eq!(game.last_step().unwrap().locked, cells);
        }
    }
}

#[test]
fn with_no_piece_known_it_asks_for_them() {
    for (preset, name) in PAIRINGS {
        let advice = bot(name).advise(&on_a_stack(preset, 0, "seed=1"), Some(0));
        assert_refused(advice, ErrorKind::Game, "needs the pieces");
    }
    assert!(bot("random").advise(&game("2048", 0), Some(0)).is_ok());
}

#[test]
fn hint_plays_by_the_weights_that_it_is_given() {
    let weights = Weights::linear([1.0; 8]).unwrap();
    let with_weights = |name: &str| Bot::new(&name.parse().unwrap(), Some(&weights)).unwrap();
    let research = game("tetris(preset=research,rows=10)", 0);
    assert_eq!(
        with_weights("hint").advise(&research, None),
        with_weights("linear").advise(&research, None)
    );
    assert_refused(
        with_weights("hint").act(&game("2048", 0)),
        ErrorKind::Game,
        "hint with weights for linear plays only Tetris with the preset research",
    );
}

#[test]
fn every_placement_in_the_preset_placements_is_one_that_an_action_plays() {
    for (name, games, most) in [
        ("random", 300, 99),
        ("stacker", 2, 40),
        ("attacker(width=2)", 2, 40),
    ] {
        for seed in 0..games {
            let options = gridrules::tetris::PlacementOptions::new().seed(seed);
            let (mut game, mut bot) = (options.start().unwrap(), bot(name).with_seed(seed));
            while !game.is_over() && game.moves() < most {
                let placement = bot.placement(game.position()).unwrap();
                let action = placement.action().unwrap();
                assert_eq!(game.position().placement(action), Some(placement));
                game.step(action).unwrap();
            }
        }
    }
}

#[test]
fn advice_has_words_and_cells() {
    let mut spec: Spec = "samegame".parse().unwrap();
    spec.options = spec.options.board(Board::from_rows([[1, 2, 2]]).unwrap());
    let advice = bot("hint")
        .advise(&AnyGame::new(&spec).unwrap(), None)
        .unwrap();
    let best = advice.best().unwrap();
    assert_eq!(
        (&*best.words, &*best.cells, best.actions()),
        ("row 1, column 2", &[1, 2][..], &[1][..])
    );
    assert!(advice.alternatives().is_empty());

    let game = game("tetris(preset=research,queue=O)", 0);
    let moves = bot("hint").advise(&game, None).unwrap().moves;
    let corner = moves.iter().find(|it| it.cells == [180, 181, 190, 191]);
    assert_eq!(corner.unwrap().words, "O: columns 1-2 in rows 1-2");
}

#[test]
fn a_session_takes_every_advised_move_and_marks_the_same_cells() {
    for (preset, name) in PAIRINGS {
        for known in [1, 2] {
            let game = on_a_stack(preset, 6, "queue=TI");
            let moves = bot(name).advise(&game, Some(known)).unwrap().moves;
            assert_eq!(
                bot(name).next_move(&game, Some(known)).unwrap(),
                moves[0].actions()
            );
            let mut session = Session::of_game(game);
            for advised in moves {
                session.suggest(advised.actions()).unwrap();
                assert_eq!(session.hint().unwrap().cells, advised.cells);
            }
        }
    }
}

#[test]
fn the_work_of_advice_is_bounded_on_the_largest_boards() {
    for spec in [
        "samegame(rows=32,cols=32)",
        "crossclear(rows=32,cols=32,colors=2)",
    ] {
        let (game, mut levels) = (game(spec, 0), 0);
        // The search asks at each level, of which a line has at most 2,048.
        let count = || {
            levels += 1;
            true
        };
        let advice =
            gridrules::interrupt::during(count, || bot("hint").advise(&game, None)).unwrap();
        let moves = game.any_position().distinct_actions().len();
        assert_eq!(advice.moves.len(), moves);
        assert!(advice.moves.iter().all(|it| it.value.is_finite()));
        assert!(levels / 2048 < moves / 3, "{spec}: {levels}");
    }
}
