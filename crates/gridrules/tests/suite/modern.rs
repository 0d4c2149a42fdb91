//! The options of modern Tetris, its placements as moves, attack, garbage and matches.

use gridrules::tetris::TetrisInput;
use gridrules::tetris::{
    Clear, DROP, GuidelineOptions, GuidelinePosition, GuidelineTetris, HALF_TURN, Kicks, Piece,
    Placement, ROTATE, ROTATE_CLOCKWISE, Rotation, RuleSet, SOFT_DROP, Spin, Streak, Versus,
};
use gridrules::{
    AnyGame, Batch, Board, ErrorKind, Game, Input, Model, Options, Position, Replay, Rng, engine,
};
use gridrules_reference::Game as _;
use gridrules_reference::tetris::guideline as plain;

use crate::common::{assert_refused, below, make, on_each_kernel, random_input, rough_board};
use crate::pair::Pair;

const QUEUES: [&str; 4] = ["", "T", "IIOOTT", "TIOLJSZTTIIOOLLJJSSZZ"];

/// Any mix of the options but that of time, for the game and for its reference.
pub fn any_options(rng: &mut Rng) -> (Options, plain::Options) {
    let (queue, bag) = (QUEUES[below(rng, 4)], ["", "", "SZ", "T"][below(rng, 4)]);
    let own = plain::Options {
        queue,
        bag,
        hold: Some(rng.below(14) as u8).filter(|&number| number < 7),
        combo: (rng.below(2) * rng.below(14)).into(),
        chain: (rng.below(2) == 0).into(),
        rotation: plain::Rotation {
            srs_plus: rng.below(2) == 0,
            half_turns: rng.below(2) == 0,
            league: false,
        },
        ..Default::default()
    };
    let mut options = (Options::new().set("combo", own.combo))
        .set("back_to_back", own.chain > 0)
        .set("kicks", if own.rotation.srs_plus { "srs+" } else { "srs" })
        .set("half_turns", own.rotation.half_turns);
    let hold = own
        .hold
        .map(|number| Piece::ALL[usize::from(number)].letter().to_string());
    for (name, letters) in [
        ("queue", queue),
        ("bag", bag),
        ("hold", &hold.unwrap_or_default()),
    ] {
        if !letters.is_empty() {
            options = options.set(name, letters);
        }
    }
    (options, own)
}

pub fn numbers(placement: Placement) -> [usize; 6] {
    let [a, b, c, d] = placement
        .cells()
        .map(|(row, col)| (10 * row + col) as usize);
    [
        a,
        b,
        c,
        d,
        placement.spin() as usize,
        placement.holds().into(),
    ]
}

pub fn all_placements(position: &GuidelinePosition) -> Vec<Placement> {
    let (own, held) = (position.placements(), position.hold_placements());
    own.iter().chain(held.iter()).collect()
}

/// Mostly the placement that scores the most and lies lowest.
fn good_placement(position: &GuidelinePosition, rng: &mut Rng) -> Placement {
    let all = all_placements(position);
    let rating = |own: &Placement| {
        let holes = position.features(own).unwrap()[4] as i32;
        (
            position.place(own, Piece::I).unwrap().1,
            own.cells()[0].0 - 3 * holes,
        )
    };
    match rng.below(16) {
        0 => all[below(rng, all.len())],
        _ => all.into_iter().max_by_key(rating).unwrap(),
    }
}

pub fn check_totals(position: &GuidelinePosition, reference: &plain::Tetris) {
    if reference.is_league() {
        assert_eq!(u64::from(position.chain()), reference.chain);
    }
    assert_eq!(position.attack() as usize, reference.attack);
    let attack = position.last_lock().map(|lock| lock.attack as usize);
    assert_eq!(attack, reference.last_lock.map(|lock| lock.attack));
    assert_eq!(position.queue().map(|piece| piece as u8), reference.queue);
    assert_eq!(position.held().map(|piece| piece as u8), reference.held);
}

#[test]
fn every_option_and_input_plays_as_the_reference() {
    let (rng, mut attack) = (&mut Rng::new(0, 0), 0);
    for round in 0..150 {
        let (mut options, mut own) = any_options(rng);
        if round % 2 == 0 {
            let limit = 1 + rng.below(2500);
            (options, own.max_piece_ms) = (options.set("max_piece_ms", limit), Some(limit.into()));
        }
        let board = rough_board(1 + below(rng, 16), 10, 0, rng);
        let mut pair = Pair::<gridrules::tetris::GuidelineRules, plain::Tetris>::new(
            options,
            own,
            Some(board),
            rng,
        );
        while !pair.game.is_over() && pair.game.moves() < 60 {
            let input = match rng.below(12) {
                0 => Input::from(TetrisInput::Garbage {
                    rows: [1, 2, 3, 4, 9, 25][below(rng, 6)],
                    hole: below(rng, 10),
                }),
                1..5 => good_placement(pair.game.position(), rng).into(),
                _ => random_input(&pair.game, rng),
            };
            pair.apply(input);
            check_totals(pair.game.position(), &pair.reference);
            assert_eq!(
                engine::Game::load(&pair.game.save()).as_ref(),
                Ok(&pair.game)
            );
        }
        attack += pair.game.position().attack();
    }
    assert!(attack > 200, "{attack}");
}

#[test]
fn the_preset_placements_plays_as_the_reference() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(1, 0);
        for round in 0..45 {
            let (options, own) = any_options(rng);
            let (name, reward) = [
                ("points", plain::Reward::Points),
                ("rows", plain::Reward::Rows),
                ("attack", plain::Reward::Attack),
            ][round % 3];
            let board = rough_board(1 + below(rng, 20), 10, 0, rng);
            let options = options.set("reward", name);
            let mut pair = Pair::<gridrules::tetris::PlacementRules, plain::Placing>::new(
                options,
                (own, reward),
                Some(board),
                rng,
            );
            while !pair.game.is_over() && pair.game.moves() < 25 {
                let action = good_placement(pair.game.position().guideline(), rng).action();
                pair.apply(Input::Step(action.unwrap_or(0)));
                check_totals(pair.game.position().guideline(), &pair.reference.game);
            }
        }
    });
}

#[test]
fn a_match_plays_as_the_reference() {
    let (rng, mut cancelled, mut won) = (&mut Rng::new(2, 0), 0, [0; 2]);
    for seed in 0..60 {
        let ((options, own), board) = (any_options(rng), rough_board(12, 10, 0, rng));
        let mut reference = plain::Versus::from_board(own, board.cells(), seed, 3);
        let mut versus = Versus::new(&options.seed(seed).episode(3).board(board)).unwrap();
        while !versus.is_over() {
            let turn = versus
                .games()
                .each_ref()
                .map(|game| good_placement(game.position(), rng));
            let sent = versus.play(turn).unwrap().map(|rows| rows as usize);
            assert_eq!(sent, reference.play(turn.map(numbers)));
            for (player, game) in versus.games().iter().enumerate() {
                assert_eq!(game.is_over(), reference.games[player].is_over());
                if !game.is_over() {
                    // Another program, told only the board and the pieces, finds the same moves.
                    let (position, piece) =
                        (game.position(), game.position().falling().unwrap().piece);
                    assert_eq!(
                        position.placements().len(),
                        position.bitboard().placements(piece).len()
                    );
                    assert_eq!(game.board().cells(), reference.games[player].board());
                    let waiting = versus.waiting()[player].iter();
                    let holes = waiting.flat_map(|own| vec![own.hole as usize; own.rows as usize]);
                    assert_eq!(holes.collect::<Vec<_>>(), reference.waiting[player]);
                }
                cancelled += game.position().last_lock().unwrap().attack as usize - sent[player];
            }
        }
        let lost = reference.games.each_ref().map(|game| game.is_over());
        assert_eq!(
            versus.winner(),
            (0..2).find(|&own| !lost[own] && lost[1 - own])
        );
        versus
            .winner()
            .into_iter()
            .for_each(|player| won[player] += 1);
        assert_eq!(Versus::load(&versus.save().unwrap()), Ok(versus));
    }
    assert!(
        cancelled > 5 && won[0] > 5 && won[1] > 5,
        "{cancelled} {won:?}"
    );
}

#[test]
fn a_match_ends_in_a_draw_or_by_resigning_and_refuses_what_is_wrong() {
    let mut versus = Versus::new(&Options::new().set("max_turns", 2)).unwrap();
    let first = |versus: &Versus| all_placements(versus.games()[0].position())[0];
    let (stale, mut resigned) = (first(&versus), versus.clone());
    versus.play([stale; 2]).unwrap();
    let before = versus.clone();
    assert_refused(
        versus.play([first(&before), stale]),
        ErrorKind::Action,
        "player 1",
    );
    assert_eq!(versus, before);
    versus.play([first(&before); 2]).unwrap();
    assert_eq!((versus.is_over(), versus.winner()), (true, None));
    assert_refused(
        versus.resign([true, false]),
        ErrorKind::State,
        "the match is over",
    );

    resigned.resign([true, false]).unwrap();
    assert_eq!(
        Versus::load(&resigned.save().unwrap()).unwrap().winner(),
        Some(1)
    );
    let shorter = versus
        .save()
        .unwrap()
        .replace("\"max_turns\":2", "\"max_turns\":1");
    assert_refused(
        Versus::load(&shorter),
        ErrorKind::Save,
        "turn 1: the match is over",
    );
    assert_refused(
        Versus::new(&Options::new().set("max_turns", 0)),
        ErrorKind::Spec,
        "max_turns",
    );
}

#[test]
fn attack_follows_the_table() {
    let sent = |rows, spin, combo, back_to_back: bool| {
        Streak {
            combo,
            chain: back_to_back.into(),
        }
        .count(RuleSet::Guideline, Clear::new(rows, spin))
        .attack
    };
    for (spin, table) in [
        (Spin::None, &[0, 0, 1, 2, 4][..]),
        (Spin::Mini, &[0, 0, 1]),
        (Spin::Full, &[0, 2, 4, 6]),
    ] {
        for (rows, &attack) in (0..).zip(table) {
            let is_difficult = rows == 4 || rows > 0 && spin != Spin::None;
            assert_eq!(sent(rows, spin, 0, false), attack);
            assert_eq!(sent(rows, spin, 0, true), attack + u32::from(is_difficult));
        }
    }
    let by_combo =
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 999].map(|combo| sent(1, Spin::None, combo, false));
    assert_eq!(by_combo, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]);
    assert_eq!(sent(0, Spin::Full, 9, true), 0);
    let mut hot = Streak { combo: 9, chain: 1 };
    let perfect = Clear {
        perfect: true,
        ..Clear::new(4, Spin::None)
    };
    assert_eq!(hot.count(RuleSet::Guideline, perfect).attack, 10);
}

#[test]
fn given_pieces_use_no_word_and_are_certain() {
    let plain = GuidelineOptions::new().seed(7);
    let mut game = plain.clone().queue(&[Piece::O; 7]).start().unwrap();
    let after = game.position().afterstate(DROP).unwrap();
    let outcomes: Vec<_> = after
        .outcomes()
        .map(|own| (own.value, own.probability))
        .collect();
    assert_eq!(outcomes, [(Some(Piece::O as u8), 1.0)]);
    for _ in 0..7 {
        game.step(DROP).unwrap();
    }
    assert_eq!(
        game.position().queue(),
        plain.start().unwrap().position().queue()
    );
}

#[test]
fn options_show_only_when_given_and_every_deal_has_them() {
    let spec = |text: &str| make(text).spec().to_string();
    assert_eq!(
        spec("tetris(preset=guideline)"),
        "tetris(preset=guideline,rows=40,cols=10,level=1,seed=0,episode=0)"
    );
    let text = "tetris(preset=guideline,queue=T IO,hold=z,half_turns=TRUE,combo=2)";
    assert_eq!(make(&spec(text)), make(text));
    assert_eq!(
        make("tetris(preset=guideline,bag=ZS)"),
        make("tetris(preset=guideline,bag=s z)")
    );
    assert!(make(text).save().contains("\"half_turns\":true"));

    let mut batch = Batch::new(
        &"tetris(preset=guideline,queue=TIO,hold=Z)".parse().unwrap(),
        70,
        &Default::default(),
    )
    .unwrap();
    batch.reset(&[true; 70], batch.buffers().output()).unwrap();
    let AnyGame::GuidelineTetris(game) = batch.game(69).unwrap() else {
        panic!()
    };
    let position = game.position();
    assert_eq!(
        (position.queue()[1], position.held()),
        (Piece::O, Some(Piece::Z))
    );

    for (option, cause) in [
        ("queue=", "queue must be 1 to 21 of the letters"),
        ("queue=TTTTTTTTTTTTTTTTTTTTTT", "queue must be 1 to 21"),
        ("queue=TX", "not \"tx\""),
        ("hold=TI", "hold must be one of the letters"),
        ("bag=SZS", "a bag has only one S"),
        ("back_to_back=yes", "must be true or false"),
        ("kicks=ars", "kicks must be srs or srs+"),
        ("max_piece_ms=0", "max_piece_ms must be"),
        ("reward=rows", "no option \"reward\""),
    ] {
        let game = format!("tetris(preset=guideline,{option})").parse::<AnyGame>();
        assert_refused(game, ErrorKind::Spec, cause);
    }
    assert_refused(
        make("tetris(preset=guideline)").step(HALF_TURN),
        ErrorKind::Action,
        "8",
    );
}

#[test]
fn a_short_board_stands_on_the_floor_and_garbage_is_grey() {
    for (preset, rows) in [
        ("basic", 20),
        ("research", 4),
        ("guideline", 40),
        ("placements", 40),
    ] {
        let spec = |cell| {
            let board =
                Board::from_rows([[0; 10], [0; 10], [0; 10], [cell, 0, 0, 0, 0, 0, 0, 0, 0, 1]]);
            gridrules::Spec::new(
                "tetris",
                Options::new().preset(preset).board(board.unwrap()),
            )
        };
        let game = AnyGame::new(&spec(9)).unwrap();
        assert_eq!(
            (game.rows(), game.board().cells()[10 * rows - 10]),
            (rows, 9)
        );
        let [red, green, blue] = game.tiles()[10 * rows - 10].fill;
        assert!(red == green && green == blue);
        let max_cell = |cell| {
            Batch::new(&spec(cell), 1, &Default::default())
                .unwrap()
                .layout()
                .max_cell
        };
        assert_eq!((max_cell(7), max_cell(9)), (8, 9));
        assert_refused(
            AnyGame::new(&spec(8)),
            ErrorKind::Board,
            "marks a falling piece",
        );
        assert_refused(AnyGame::new(&spec(10)), ErrorKind::Board, "go up to 9");
    }
}

#[test]
fn a_replay_records_placements_and_garbage() {
    let mut replay = Replay::new(&"tetris(preset=guideline,queue=IO)".parse().unwrap()).unwrap();
    let square = Input::from(TetrisInput::Place {
        cells: [(39, 0), (38, 0), (39, 1), (38, 1)],
        spin: Spin::None,
        hold: true,
    });
    replay.play(square).unwrap();
    let last = replay.game().last_step().unwrap();
    assert_eq!(
        (last.action, last.points, last.locked),
        (DROP, 0, vec![380, 381, 390, 391])
    );
    replay
        .play(Input::from(TetrisInput::Garbage { rows: 2, hole: 9 }))
        .unwrap();
    assert_eq!(
        (replay.game().last_step(), replay.game().moves()),
        (None, 1)
    );

    let before = replay.clone();
    for (input, cause) in [
        (square, "no such placement"),
        (
            Input::from(TetrisInput::Garbage { rows: 41, hole: 0 }),
            "rows must be from 0 to 40",
        ),
        (
            Input::from(TetrisInput::Garbage { rows: 1, hole: 10 }),
            "hole must be from 0 to 9",
        ),
    ] {
        assert_refused(replay.play(input), ErrorKind::Action, cause);
    }
    assert_eq!(Replay::load(&replay.save().unwrap()), Ok(before));
    assert_refused(
        square.apply(&mut make("tetris")),
        ErrorKind::Action,
        "has no hold",
    );
}

#[test]
fn a_first_hold_draws_two_pieces_in_the_model() {
    let model = Model::new(&"tetris(preset=placements)".parse().unwrap()).unwrap();
    let children = model.children(&model.deal(&[7]).unwrap()).unwrap();
    let chances = model.chances(&children).unwrap();
    for (action, chances) in children.actions.iter().zip(chances.chunks(56)) {
        // The deal leaves one piece in the bag, and a fresh bag follows it.
        let possible: Vec<_> = (0..56).filter(|&outcome| chances[outcome] > 0.0).collect();
        assert_eq!(
            (possible.len(), possible[0] >= 7),
            if *action < 960 { (1, false) } else { (7, true) }
        );
    }
}

/// How long the first piece lasts, up to a minute, if `keys` are pressed between passing times.
fn time_to_lock(mut game: GuidelineTetris, mut keys: impl FnMut() -> (Vec<usize>, u64)) -> u64 {
    let mut passed = 0;
    while game.position().last_lock().is_none() && !game.is_over() && passed < 60_000 {
        let (keys, ms) = keys();
        keys.into_iter().for_each(|key| _ = game.step(key).unwrap());
        for _ in 0..ms {
            passed += u64::from(game.position().last_lock().is_none());
            game.advance(1);
        }
    }
    passed
}

#[test]
fn no_keys_outlast_the_limit_on_a_pieces_time() {
    let stall = |options: GuidelineOptions| {
        let mut game = options.start().unwrap();
        while game.step(SOFT_DROP).unwrap().legal {}
        time_to_lock(game, || (vec![ROTATE_CLOCKWISE, ROTATE], 1000))
    };
    assert_eq!(stall(GuidelineOptions::new()), 60_000);
    assert_eq!(stall(GuidelineOptions::new().max_piece_ms(4500)), 4500);

    let rng = &mut Rng::new(3, 0);
    for seed in 0..200 {
        let limit = 1 + rng.below(5000);
        let options = GuidelineOptions::new().seed(seed).level(1 + below(rng, 20));
        let options = options
            .rotation(Rotation::new(Kicks::SrsPlus, true))
            .max_piece_ms(limit);
        let keys = || {
            let keys = (0..rng.below(6)).map(|_| [0, 1, 2, 5, 6, 7, 7, 8][below(rng, 8)]);
            (keys.collect(), 1 + u64::from(rng.below(400)))
        };
        assert!(time_to_lock(options.start().unwrap(), keys) <= limit.into());
    }
}

#[test]
fn after_garbage_in_the_preset_placements_the_piece_spawns_again() {
    let mut replay = Replay::new(&"tetris(preset=placements,queue=o)".parse().unwrap()).unwrap();
    // O spawns in rows 18 and 19, and falls to 20 where it can. Garbage to row 21 leaves that room.
    for (rows, bottom) in [(19, Some(20)), (1, Some(19)), (1, None)] {
        replay
            .play(Input::from(TetrisInput::Garbage { rows, hole: 0 }))
            .unwrap();
        let AnyGame::PlacementTetris(game) = replay.game() else {
            unreachable!()
        };
        let falling = game.position().guideline().falling();
        assert_eq!(falling.map(|falling| falling.cells[3].0), bottom);
        assert_eq!(game.legal_actions().is_empty(), bottom.is_none());
        assert_eq!(&AnyGame::load(&game.save()).unwrap(), replay.game());
    }
    assert_eq!(Replay::load(&replay.save().unwrap()).unwrap(), replay);
}
