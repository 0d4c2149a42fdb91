//! A match as a person plays it, replays it and sees it.

use gridrules::tetris::{GuidelineOptions, Key, Piece, Placement, TetrisInput, Versus};
use gridrules::{Allow, AnyGame, Board, Control, ErrorKind, Game, Options, Replay, Rng, Session};

use crate::common::{assert_refused, below};

/// Each of the first four pieces can clear four rows.
fn over_a_well(rules: &str, seed: u64) -> Versus {
    let well = Board::from_rows([[0, 9, 9, 9, 9, 9, 9, 9, 9, 9]; 12]).unwrap();
    let options = Options::new().set("rules", rules).set("queue", "iiitsz");
    Versus::new(&options.set("half_turns", true).seed(seed).board(well)).unwrap()
}

fn deepest(versus: &Versus, player: usize) -> Placement {
    let all = versus.games()[player].placements(false).into_iter();
    all.max_by_key(|own| (own.cells()[3].0, own.cells()))
        .unwrap()
}

#[test]
fn a_session_and_the_replays_keep_in_step_with_the_match() {
    use Control::*;
    let (mut rises, mut holds, mut by_clock) = (0, 0, 0);
    for (rules, seed) in (0..30).flat_map(|seed| [("guideline", seed), ("league", seed)]) {
        let (mut versus, mut rng) = (over_a_well(rules, seed), Rng::resume(seed, 0, 0));
        let mut session = Session::of_replay(&versus.replay(0).unwrap()).unwrap();
        while !versus.is_over() {
            let keys = [Left, Left, Right, Right, Up, Back, Half, Down, Hold, Go];
            let key = keys.get(below(&mut rng, keys.len() + 1));
            if !match key {
                Some(&key) => session.press(key),
                None => session.advance_move(3000),
            } {
                continue;
            }
            let (own, turns) = (session.last_placement(), versus.turns().len());
            let theirs = Some(deepest(&versus, 1));
            let [garbage, _] = versus.play_or_lose([own, theirs]).unwrap();
            if versus.turns().len() == turns {
                assert!(own.is_none_or(|own| !versus.allows(&own)));
                assert_eq!(versus.winner(), Some(1));
                break;
            }
            holds += usize::from(own.unwrap().holds());
            by_clock += usize::from(key.is_none());
            rises += garbage.len();
            for input in garbage {
                session.play(input).unwrap();
            }
            assert_eq!(
                session.game().any_position(),
                versus.games()[0].any_position()
            );
        }
        for player in [0, 1] {
            let replay = versus.replay(player).unwrap();
            assert_eq!(
                *replay.game(),
                AnyGame::from(versus.games()[player].clone())
            );
            assert_eq!(Replay::load(&replay.save().unwrap()).unwrap(), replay);
        }
    }
    assert!(rises > 30 && holds > 30 && by_clock > 5);
}

#[test]
fn a_missing_or_foreign_placement_loses_and_can_be_taken_back() {
    let start = over_a_well("league", 0);
    let other = GuidelineOptions::new().queue(&[Piece::O]).start().unwrap();
    let (good, foreign) = (Some(deepest(&start, 0)), other.placements(false).pop());
    for (turn, winner) in [
        ([None, good], Some(1)),
        ([good, foreign], Some(0)),
        ([None; 2], None),
    ] {
        let mut versus = start.clone();
        versus.play_or_lose(turn).unwrap();
        assert_eq!((versus.is_over(), versus.winner()), (true, winner));
        assert_refused(versus.play_or_lose(turn), ErrorKind::State, "is over");
        assert_eq!(versus.up_to(0).unwrap(), start);
    }
    assert_refused(start.up_to(1), ErrorKind::Action, "from 0 to 0, not 1");
    assert_refused(start.replay(2), ErrorKind::Action, "0 and 1, not 2");
}

#[test]
fn only_a_rise_has_the_piece_spawn_again_and_no_player_can_add_one() {
    let mut game = GuidelineOptions::new().start().unwrap();
    let cells =
        |game: &gridrules::tetris::GuidelineTetris| game.position().falling().unwrap().cells;
    let spawned = cells(&game);
    game.press(Key::Left).unwrap();
    let (shifted, mut risen) = (cells(&game), game.clone());
    game.add_garbage(2, 3).unwrap();
    risen.rise(2, 3).unwrap();
    assert_eq!((cells(&game), cells(&risen)), (shifted, spawned));
    assert_eq!(game.board(), risen.board());

    let deal = GuidelineOptions::new().into();
    let mut replay = Replay::new(&deal).unwrap();
    replay
        .play(TetrisInput::Rise { rows: 1, hole: 0 }.into())
        .unwrap();
    assert_eq!(replay.audit().unwrap().outside_changes, 1);
    let verified = Replay::verify(&replay.save().unwrap(), &deal, Allow::WholeMoves);
    assert_refused(verified, ErrorKind::Save, "input 0 is garbage");
}
