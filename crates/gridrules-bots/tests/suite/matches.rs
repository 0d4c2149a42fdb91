//! Bots that see a match.

use gridrules::tetris::{Defence, Garbage, GuidelineTetris, Placement, Seat, Versus};
use gridrules::{Board, Options};
use gridrules_bots::contest::{Contest, OwnBot};
use gridrules_bots::{Bot, ErrorKind, Trainer, Weights};
use serde_json::Value;

use crate::{assert_refused, bot, trained};

const RELEASED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../fixtures/v1/weights/attacker.weights"
);

/// A board with so many rows that lack only their first cell.
fn well(rows: usize) -> Board {
    Board::from_rows(vec![vec![0, 1, 1, 1, 1, 1, 1, 1, 1, 1]; rows]).unwrap()
}

fn facing(game: &GuidelineTetris, garbage: Garbage) -> Placement {
    let (mut own, other) = (
        Defence::default(),
        GuidelineTetris::new(&Options::new()).unwrap(),
    );
    own.waiting.push_back(garbage);
    let seat = Seat {
        positions: [game.position(), other.position()],
        defences: [&own, &Defence::default()],
    };
    bot("attacker(width=20)").placement_in(seat).unwrap()
}

#[test]
fn the_attacker_clears_a_row_when_rising_garbage_would_bury_it() {
    // Only the top row can be cleared, by a single that sends nothing.
    let mut rows = vec![vec![1, 1, 1, 1, 1, 1, 1, 1, 1, 0]; 12];
    rows.insert(0, vec![0, 0, 0, 1, 1, 1, 1, 1, 1, 1]);
    for rules in ["guideline", "league"] {
        let options = Options::new().set("rules", rules).set("queue", "TOSZOS");
        let mut game =
            GuidelineTetris::new(&options.board(Board::from_rows(rows.clone()).unwrap())).unwrap();
        game.place(&facing(&game, Garbage::new(8, 0))).unwrap();
        assert_eq!(game.position().lines(), 1, "{rules}");
    }
}

#[test]
fn the_attacker_does_not_look_at_the_holes_of_waiting_garbage() {
    for episode in 0..4 {
        let game = GuidelineTetris::new(&Options::new().episode(episode).board(well(2))).unwrap();
        let first = facing(&game, Garbage::new(4, 0));
        assert!((1..10).all(|hole| facing(&game, Garbage::new(4, hole)) == first));
    }
}

#[test]
fn every_bot_plays_only_what_a_league_match_allows() {
    for spec in [
        "random",
        "stacker",
        "attacker(width=2)",
        "attacker(previews=0)",
    ] {
        for episode in 0..8 {
            // Towers at the sides lead above the rows that have actions.
            let mut rows = vec![vec![1, 1, 1, 0, 0, 0, 0, 1, 1, 1]; 3];
            rows.extend(vec![vec![1, 1, 1, 1, 0, 1, 0, 1, 1, 1]; 19]);
            let options = Options::new()
                .set("rules", "league")
                .set("max_turns", 20)
                .episode(episode);
            let mut versus = Versus::new(&options.board(Board::from_rows(rows).unwrap())).unwrap();
            let mut bot = bot(spec).with_seed(episode);
            while !versus.is_over() {
                let turn = [0, 1].map(|player| bot.placement_in(versus.seat(player)).unwrap());
                versus.play(turn).unwrap();
            }
            assert!(!versus.turns().is_empty());
        }
    }
}

#[test]
fn a_bot_for_another_game_is_refused_a_seat() {
    let versus = Versus::new(&Options::new()).unwrap();
    assert_refused(
        bot("beam").placement_in(versus.seat(0)),
        ErrorKind::Game,
        "plays only",
    );
}

#[test]
fn the_attacker_wins_by_seeing_the_match() {
    let (mut attacker, mut wins) = (bot("attacker(width=4)"), [0; 2]);
    for episode in 0..12 {
        let mut versus = Versus::new(&Options::new().episode(episode)).unwrap();
        while !versus.is_over() {
            let blind = attacker.placement(versus.games()[1].position()).unwrap();
            versus
                .play([attacker.placement_in(versus.seat(0)).unwrap(), blind])
                .unwrap();
        }
        versus
            .winner()
            .into_iter()
            .for_each(|winner| wins[winner] += 1);
    }
    assert!(wins[0] > 2 * wins[1], "{wins:?}");
}

#[test]
fn released_weights_get_no_weight_for_later_features_and_train_on() {
    let numbers = |bytes: &[u8]| -> Vec<f32> {
        serde_json::from_value(serde_json::from_slice::<Value>(bytes).unwrap()["weights"].take())
            .unwrap()
    };
    let (weights, mut written) = (Weights::load(RELEASED).unwrap(), Vec::new());
    weights.write(&mut written).unwrap();
    let (old, new) = (
        numbers(&std::fs::read(RELEASED).unwrap()),
        numbers(&written),
    );
    assert_eq!(new[..33], old);
    assert!(new.len() > 33 && new[33..].iter().all(|&weight| weight == 0.0));

    let released = Bot::new(&"attacker(width=4)".parse().unwrap(), Some(&weights)).unwrap();
    let players = [released, bot("random")].map(|bot| Box::new(OwnBot::new(bot)) as _);
    let mut contest = Contest::new(&Options::new().set("rules", "league"), players).unwrap();
    assert_eq!(contest.play().unwrap().versus.winner(), Some(0));

    // It goes on playing alone, as its spec's `garbage` says, and learns the later features too.
    let mut trainer = Trainer::load(RELEASED).unwrap();
    trainer.train(1).unwrap();
    assert_eq!(trainer.curve()[1].games, trainer.curve()[0].games);
    written.clear();
    trainer.weights().write(&mut written).unwrap();
    assert!(numbers(&written)[33..].iter().all(|&weight| weight != 0.0));

    let between = format!(
        r#"{{"format":"gridrules-weights","version":1,"bot":"attacker","weights":{:?}}}"#,
        &new[..34]
    );
    assert_refused(
        Weights::read(between.as_bytes()),
        ErrorKind::Weights,
        "numbers, not 34",
    );
}

#[test]
fn the_trainer_plays_by_the_options_of_the_game() {
    let curve = |options: &str| {
        let spec = format!("attacker(population=8,max_moves=60,width=2{options})");
        trained(&spec, 1).curve().to_vec()
    };
    let league = curve(",rules=league");
    assert_ne!(league, curve(",kicks=srs+,half_turns=true"));
    assert_eq!(league, curve(",rules=league,kicks=srs+,half_turns=true"));
    assert_ne!(league, curve(",rules=league,kicks=srs,half_turns=false"));
    assert_refused(
        Trainer::new(&"attacker(rules=chess)".parse().unwrap()),
        ErrorKind::Spec,
        "league",
    );
}
