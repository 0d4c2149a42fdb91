//! A replay proves a score only for the deal that it is held to.

use gridrules::tetris::TetrisInput;
use gridrules::tetris::{self, GuidelineOptions};
use gridrules::{Allow, AnyGame, Board, ErrorKind, Game, Input, Replay, Rng, Spec};

use crate::common::{assert_refused, below, make, with_board, with_seed};
use crate::specs::SPECS;

fn recorded(spec: &Spec, inputs: &[Input]) -> Replay {
    let mut replay = Replay::new(spec).unwrap();
    for &input in inputs {
        replay.play(input).unwrap();
    }
    replay
}

fn verify(replay: &Replay, deal: &str) -> gridrules::Result<Replay> {
    Replay::verify(&replay.save()?, &deal.parse()?, Allow::Steps)
}

#[test]
fn steps_and_time_pass_for_their_own_deal_alone() {
    let rng = &mut Rng::new(22, 0);
    for spec in SPECS {
        let deal = with_seed(spec, 7);
        let mut replay = Replay::new(&deal).unwrap();
        for _ in 0..40 {
            let action = below(rng, replay.game().num_actions());
            replay.play(Input::Step(action)).unwrap();
            replay.play(Input::Advance(70)).unwrap();
        }
        assert_eq!(verify(&replay, &deal.to_string()).unwrap(), replay);
        let later = Spec::new(&deal.name, deal.options.clone().episode(1));
        for other in [with_seed(spec, 8), later, with_seed("2048(rows=7)", 7)] {
            let refusal = verify(&replay, &other.to_string());
            assert_refused(refusal, ErrorKind::Save, "the replay is of");
        }
    }
}

#[test]
fn every_option_counts_but_not_how_it_is_written() {
    let deal = "tetris(preset=guideline,seed=7)";
    let with = |option| format!("tetris(preset=guideline,seed=7,{option})");
    for option in [
        "queue=iiii",
        "bag=i",
        "hold=i",
        "combo=9",
        "level=9",
        "kicks=srs+",
    ] {
        let replay = recorded(&with(option).parse().unwrap(), &[]);
        assert_refused(verify(&replay, deal), ErrorKind::Save, option);
    }
    let replay = recorded(&with("kicks=srs,level=1").parse().unwrap(), &[]);
    assert!(verify(&replay, deal).is_ok());
}

#[test]
fn a_board_passes_only_if_it_is_the_deals() {
    let deal = "samegame(seed=7)";
    let on = |color| with_board(deal, Board::new(10, 10, &[color; 100]).unwrap());
    let replay = recorded(&on(1), &[Input::Step(0)]);
    assert_refused(verify(&replay, deal), ErrorKind::Save, "a board of its own");
    let text = replay.save().unwrap();
    assert!(Replay::verify(&text, &on(1), Allow::Steps).is_ok());
    let refusal = Replay::verify(&text, &on(2), Allow::Steps);
    assert_refused(refusal, ErrorKind::Save, "the deal's board");

    // The dealt tiles as a given board skip two draws, and so bring other tiles later.
    let same_tiles = with_board("2048(seed=7)", make("2048(seed=7)").board());
    let refusal = verify(&recorded(&same_tiles, &[]), "2048(seed=7)");
    assert_refused(refusal, ErrorKind::Save, "a board of its own");
}

#[test]
fn reseeds_and_garbage_never_pass_and_placements_only_on_request() {
    let deal: Spec = GuidelineOptions::new().into();
    let start = GuidelineOptions::new().start().unwrap();
    let place = start.position().placements().iter().next().unwrap().into();
    let (seed, episode) = (0, 0);
    for (input, cause, passes) in [
        (Input::Reseed { seed, episode }, "1 is a reseed", false),
        (
            Input::from(TetrisInput::Garbage { rows: 1, hole: 0 }),
            "1 is garbage",
            false,
        ),
        (place, "1 is a whole placement", true),
    ] {
        let text = recorded(&deal, &[Input::Advance(1), input]).save().unwrap();
        let verify = |allow| Replay::verify(&text, &deal, allow);
        assert_refused(verify(Allow::Steps), ErrorKind::Save, cause);
        assert_eq!(verify(Allow::WholeMoves).is_ok(), passes);
    }
}

#[test]
fn the_next_level_passes_and_a_wrong_score_does_not() {
    let inputs = [Input::Advance(200_000), Input::NextLevel];
    let replay = recorded(&"crossclear".parse().unwrap(), &inputs);
    assert_eq!(verify(&replay, "crossclear").unwrap().game().episode(), 1);
    let text = (replay.save().unwrap()).replace("\"score\":0", "\"score\":9");
    let refusal = Replay::verify(&text, replay.spec(), Allow::Steps);
    assert_refused(refusal, ErrorKind::Save, "states a score of 9");
}

#[test]
fn an_audit_counts_what_bears_on_the_score() {
    let spec = with_board(
        "tetris(preset=guideline)",
        Board::new(1, 10, &[0; 10]).unwrap(),
    );
    let AnyGame::GuidelineTetris(start) = AnyGame::new(&spec).unwrap() else {
        unreachable!()
    };
    let inputs = [
        start.position().placements().iter().next().unwrap().into(),
        Input::Advance(300),
        Input::Step(tetris::HOLD),
        Input::Step(tetris::HOLD),
        Input::Reseed {
            seed: 1,
            episode: 0,
        },
        Input::Advance(20),
        Input::from(TetrisInput::Garbage { rows: 40, hole: 0 }),
        Input::Advance(5000),
        Input::Step(tetris::DROP),
    ];
    let audit = recorded(&spec, &inputs).audit().unwrap();
    assert!(audit.has_board);
    assert_eq!(
        (audit.reseeds, audit.outside_changes, audit.whole_moves),
        (1, 1, 1)
    );
    assert_eq!((audit.illegal_moves, audit.first_illegal), (2, Some(3)));
    assert_eq!(audit.time_ms, 320);
}
