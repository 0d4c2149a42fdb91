//! Reviews of replays, matches and fumens.

use gridrules::tetris::{self, TetrisInput, Versus};
use gridrules::{AnyGame, Game, Input, Options, Replay, Rng, interrupt, notation};
use gridrules_bots::ErrorKind;
use gridrules_bots::review::{Record, Review, Reviewed, Reviewer};

use crate::{assert_refused, bot};

fn replay(spec: &str, inputs: impl IntoIterator<Item = Input>) -> Replay {
    let mut replay = Replay::new(&spec.parse().unwrap()).unwrap();
    for input in inputs {
        replay.play(input).unwrap();
    }
    replay
}

/// With actions that are not legal, and time.
fn played_at_random(spec: &str, steps: usize) -> Replay {
    let (mut replay, mut rng) = (replay(spec, []), Rng::new(1, 0));
    for _ in 0..steps {
        let (legal, count) = (replay.game().legal_actions(), replay.game().num_actions());
        let any = rng.below(count as u32) as usize;
        replay.step(any).unwrap();
        replay.step(legal.choose(&mut rng).unwrap_or(0)).unwrap();
        replay.play(Input::Advance(rng.below(3000).into())).unwrap();
    }
    replay
}

fn reviewed(spec: &str, record: impl Into<Record>) -> Review {
    bot(spec).review(record.into(), 1).unwrap()
}

fn position_of(replay: &Replay, own: &Reviewed) -> AnyGame {
    let mut game = replay.up_to(own.at.input).unwrap().game().clone();
    game.advance(own.at.wait_ms);
    game
}

fn labels(review: &Review) -> Vec<String> {
    let moves = review.players[0].moves.iter();
    moves.map(|own| own.at.to_string()).collect()
}

#[test]
fn each_legal_action_has_the_grade_of_its_position_on_any_threads() {
    for (spec, judge) in [
        ("2048(rows=3,cols=3)", "expectimax(depth=2)"),
        ("samegame(rows=5,cols=5,colors=3)", "beam(nodes=200)"),
        ("crossclear(rows=6,cols=6)", "beam(nodes=200)"),
        ("tetris(preset=research,rows=6)", "bcts"),
        ("tetris(preset=placements)", "stacker"),
    ] {
        let replay = played_at_random(spec, 15);
        let review = bot(judge).review(replay.clone().into(), 3).unwrap();
        let moves = &review.players[0].moves;
        assert!(
            moves
                .iter()
                .map(|own| own.at.number)
                .eq(1..=replay.game().moves()),
            "{spec}"
        );
        for own in moves {
            let Input::Step(action) = replay.inputs()[own.at.input] else {
                panic!("{spec}: {own:?}");
            };
            let grade = bot(judge).grade(&position_of(&replay, own), action);
            assert_eq!(Ok(own.grade), grade, "{spec}");
        }
        let worst = review.players[0].worst(3);
        assert!(
            moves
                .iter()
                .all(|own| own.grade.quality >= worst[0].grade.quality)
        );
    }
}

#[test]
fn with_keys_and_time_each_piece_is_graded_from_where_it_appeared() {
    for spec in [
        "basic",
        "guideline",
        "guideline,level=15,rules=league,max_piece_ms=900",
    ] {
        let mut replay = played_at_random(&format!("tetris(preset={spec})"), 12);
        replay.play(Input::Advance(u64::MAX)).unwrap();
        let review = reviewed("stacker", replay.clone());
        let moves = &review.players[0].moves;
        assert!(
            moves.len() > 8 && review.skipped.is_empty(),
            "{spec}: {review:?}"
        );
        // The pieces alone build the same stack.
        let mut again = AnyGame::new(replay.spec()).unwrap();
        for own in moves {
            assert_eq!(
                position_of(&replay, own).picture(),
                again.picture(),
                "{spec}"
            );
            let placement = own.played.placement.unwrap();
            let grade = bot("stacker").grade_placement(&again.any_position(), &placement, None);
            assert_eq!(Ok(own.grade), grade);
            again.place(&placement).unwrap();
        }
        assert_eq!(again.board(), replay.game().board(), "{spec}");
    }
}

#[test]
fn a_hold_and_garbage_are_part_of_a_piece() {
    let garbage = TetrisInput::Garbage { rows: 2, hole: 0 };
    let [hold, drop] = [tetris::HOLD, tetris::DROP].map(Input::Step);
    let inputs = [hold, hold, garbage.into(), drop, drop, hold];
    let review = reviewed(
        "stacker",
        replay("tetris(preset=guideline,queue=toi)", inputs),
    );
    let first = &review.players[0].moves[0].played;
    assert_eq!(first.words, "hold, then O: columns 5-6 in rows 3-4");
    assert_eq!(labels(&review), ["move 2 (piece 1)", "move 3 (piece 2)"]);
}

#[test]
fn the_count_starts_again_at_a_new_level() {
    let mut replay = replay("crossclear(rows=6,cols=6)", []);
    for _ in 0..2 {
        replay
            .step(replay.game().legal_actions().first().unwrap())
            .unwrap();
        replay.play(Input::Advance(u64::MAX)).unwrap();
        replay.step(0).unwrap();
        replay.play(Input::NextLevel).unwrap();
    }
    assert_eq!(
        labels(&reviewed("beam(nodes=100)", replay)),
        ["move 1", "move 1 (board 2)"]
    );
}

#[test]
fn a_match_has_two_sides() {
    let (judge, mut versus) = ("attacker(width=2)", Versus::new(&Options::new()).unwrap());
    for _ in 0..5 {
        let first = bot(judge).placement_in(versus.seat(0)).unwrap();
        let second = versus.games()[1].placements(false)[0];
        versus.play([first, second]).unwrap();
    }
    let review = reviewed(judge, Record::open(&versus.save().unwrap(), None).unwrap());
    assert_eq!(review.players[0].best_share(), Some(1.0));
    assert!(review.players[1].mean_quality() < Some(0.9));
    assert_eq!(labels(&review)[4], "turn 5");
}

#[test]
fn a_fumen_has_the_moves_of_its_replay_and_no_other_pieces() {
    let mut replay = replay("tetris(preset=guideline)", []);
    let mut played = Vec::new();
    for _ in 0..12 {
        let placement = bot("stacker")
            .placement(&replay.game().any_position())
            .unwrap();
        replay.play(placement.into()).unwrap();
        played.push((placement.piece(), placement.cells()));
    }
    let link = format!(
        "Mine:\n\nhttps://fumen.zui.jp/?{}\n",
        notation::replay_fumen(&replay).unwrap()
    );
    let review = reviewed("attacker(width=4)", Record::open(&link, None).unwrap());
    let moves = &review.players[0].moves;
    let placed = |own: &Reviewed| own.played.placement.map(|own| (own.piece(), own.cells()));
    assert_eq!(Vec::from_iter(moves.iter().filter_map(placed)), played);
    assert!(review.skipped.is_empty());
    assert!(!moves[11].best.placement.unwrap().holds());
}

#[test]
fn an_interrupted_review_goes_on() {
    let (judge, replay) = (bot("bcts"), played_at_random("tetris(preset=research)", 9));
    let mut reviewer = Reviewer::new(&judge, replay.clone().into()).unwrap();
    reviewer.grade(2, 1, || ()).unwrap();
    let stopped = interrupt::unless_stopped(|| false, || reviewer.grade(5, 1, || ()));
    assert_eq!((stopped, reviewer.graded()), (Ok(None), 2));
    reviewer.grade(usize::MAX, 2, || ()).unwrap();
    let whole = reviewed("bcts", replay);
    assert_eq!(format!("{:?}", reviewer.review()), format!("{whole:?}"));
}

#[test]
fn what_has_no_moves_is_refused() {
    let game: AnyGame = "tetris".parse().unwrap();
    for text in [
        game.save(),
        game.to_string(),
        notation::fumen(&game).unwrap(),
    ] {
        assert_refused(Record::open(&text, None), ErrorKind::Save, "hint");
    }
    assert_refused(
        Record::open("v115@vhBxOJA", None),
        ErrorKind::Board,
        "damaged",
    );
    let other = "2048".parse().unwrap();
    assert_refused(
        Record::open("v115@vhBxOJAAA", Some(&other)),
        ErrorKind::Spec,
        "10 columns",
    );
    assert_refused(
        bot("bcts").review(replay("2048", []).into(), 1),
        ErrorKind::Game,
        "plays only",
    );
}
