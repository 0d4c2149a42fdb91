//! The rules `league`, in cases worked out from the rules or published by another program.

use gridrules::notation::read_game;
use gridrules::tetris::{
    Clear, DROP, Defence, Garbage, GuidelineOptions, GuidelineTetris, HOLD, Lock, Piece, Placement,
    RuleSet, Spin, Streak, TetrisInput, Versus,
};
use gridrules::{AnyGame, Board, ErrorKind, Game, Input, Options};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::{assert_refused, make, play, published, value};

/// A board in the pieces' letters, with `G` for garbage.
fn board(rows: &[impl AsRef<str>]) -> Board {
    let cell = |sign| ".ILJTZSO G".find(sign).unwrap() as u8;
    let rows = [".........."]
        .into_iter()
        .chain(rows.iter().map(AsRef::as_ref));
    Board::from_rows(rows.map(|row| Vec::from_iter(row.chars().map(cell)))).unwrap()
}

fn league(piece: Piece, rows: &[impl AsRef<str>]) -> GuidelineOptions {
    let options = GuidelineOptions::new().rules(RuleSet::League);
    options.board(board(rows)).queue(&[piece])
}

/// Plays the placement that clears the most, with its best spin.
fn clear(game: &mut GuidelineTetris) -> (Lock, i64) {
    let locked = game.placements(false).into_iter().map(|placement| {
        let mut next = game.clone();
        let points = next.place(&placement).unwrap().reward;
        (next.position().last_lock().unwrap(), points, next)
    });
    let (lock, points, next) = locked
        .max_by_key(|(lock, ..)| (lock.rows, lock.spin))
        .unwrap();
    *game = next;
    (lock, points)
}

#[derive(Debug, Deserialize)]
struct Case {
    board: Vec<String>,
    piece: char,
    combo: u32,
    chain: u32,
    keys: Vec<usize>,
    cells: [(i32, i32); 4],
    waiting: Vec<u32>,
    pieces: u32,
    sent_before: u32,
    result: Value,
}

impl Case {
    fn play(&self) -> Value {
        let piece = Piece::ALL
            .into_iter()
            .find(|piece| piece.letter() == self.piece);
        let streak = Streak {
            combo: self.combo,
            chain: self.chain,
        };
        let mut game = league(piece.unwrap(), &self.board)
            .streak(streak)
            .start()
            .unwrap();
        let placements = game.placements(false);
        for &key in &self.keys {
            game.step(key).unwrap();
        }
        let lock = game.position().last_lock().unwrap();
        let is_played = |own: &Placement| (own.cells(), own.spin()) == (self.cells, lock.spin);
        assert!(placements.iter().any(is_played), "{self:?}");

        let send =
            |defence: &mut Defence| Vec::from_iter(defence.cancel(RuleSet::League, streak, lock));
        let (mut defence, mut risen) = (Defence::default(), 0);
        (defence.placed, defence.sent) = (self.pieces, self.sent_before);
        defence
            .waiting
            .extend(self.waiting.iter().map(|&rows| Garbage::new(rows, 0)));
        let sent = send(&mut defence);
        while lock.rows == 0
            && let Some(garbage) = defence.take(Garbage::MOST_RISING - risen)
        {
            risen += garbage.rows;
        }
        json!({
            "spin": lock.spin,
            "rows": lock.rows,
            "attacks": send(&mut Defence::default()),
            "sent": sent,
            "waiting": Value::from_iter(defence.waiting.iter().map(|garbage| garbage.rows)),
            "risen": risen,
            "combo": game.position().combo(),
            "chain": game.position().chain(),
        })
    }
}

/// The results are those of `halp1/triangle`.
#[test]
#[ignore = "needs GRIDRULES_DATA"]
fn published_locks() {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<Case>,
    }
    let File { cases } = published("league-locks.json");
    assert_eq!(cases.len(), 497);
    for case in cases {
        assert_eq!(case.play(), case.result, "{case:?}");
    }
}

#[test]
fn a_combo_multiplies_and_has_a_floor() {
    let sent = |rows, spin, combo| {
        let mut streak = Streak { combo, chain: 0 };
        streak.count(RuleSet::League, Clear::new(rows, spin)).attack
    };
    for combo in 0..=1000 {
        let least = (1.0 + 1.25 * f64::from(combo)).ln() as u32;
        assert_eq!(sent(1, Spin::None, combo), least);
        assert_eq!(sent(4, Spin::Mini, combo), 10 * (4 + combo) / 4);
    }
    assert_eq!(sent(4, Spin::None, u32::MAX), u32::MAX);
}

#[test]
fn the_chain_stops_at_its_highest_value() {
    let mut streak = Streak {
        combo: 0,
        chain: u32::MAX,
    };
    streak.count(RuleSet::League, Clear::new(4, Spin::None));
    assert_eq!(streak.chain, u32::MAX);
    assert_eq!(
        streak
            .count(RuleSet::League, Clear::new(3, Spin::None))
            .attack,
        u32::MAX
    );
}

#[test]
fn an_s_spin_double_attacks_as_a_mini_and_scores_as_no_spin() {
    let rows = ["GGGG..GGGG", "GGG..GGGGG", "GGGGGGGG.G"];
    let mut game = league(Piece::S, &rows).chain(1).start().unwrap();
    let (lock, points) = clear(&mut game);
    // 1 from the table, 1 for the chain and 1 for the garbage.
    assert_eq!((lock.rows, lock.spin, lock.attack), (2, Spin::Mini, 3));
    assert_eq!((points, game.position().chain()), (450, 2));
}

#[test]
fn a_perfect_clear_adds_one_to_the_chain_even_if_it_is_difficult() {
    for (piece, rows, attack) in [
        (Piece::O, &["LLLLLLLL.."; 2][..], 1 + 1 + 5),
        (Piece::I, &["LLLLLLLLL."; 4], 4 + 1 + 5),
    ] {
        let mut game = league(piece, rows).chain(6).start().unwrap();
        let (lock, _) = clear(&mut game);
        assert_eq!(
            (lock.attack, lock.back_to_back, game.position().chain()),
            (attack, true, 7)
        );
    }
}

#[test]
fn a_lock_out_of_sight_plays_on_and_a_clear_lets_pieces_spawn_higher() {
    let mut game = league(Piece::O, &["LLLLLL...."; 20]).start().unwrap();
    play(&mut game, &[0, 0, 0, 0, DROP]);
    assert!(!game.is_over());

    // The stack reaches row 17.
    let high = league(Piece::O, &["LLLLLLLLL."; 23]).hold(Piece::I);
    assert!(high.clone().start().unwrap().is_over());
    let mut game = high.combo(1).start().unwrap();
    let lowest_row = |game: &GuidelineTetris| game.position().falling().unwrap().cells[3].0;
    assert_eq!(lowest_row(&game), 16);
    play(&mut game, &[HOLD]);
    assert_eq!(lowest_row(&game), 16);
}

#[test]
fn a_player_with_no_place_from_row_16_down_loses() {
    let options = |height| {
        let rows = vec!["LLLLLLLLL."; height];
        let options = Options::new().set("rules", "league").set("combo", 1);
        options.set("queue", "OO").board(board(&rows))
    };
    for (height, is_over) in [(22, false), (23, true)] {
        let spec = gridrules::Spec::new("tetris", options(height).preset("placements"));
        let game = AnyGame::new(&spec).unwrap();
        assert_eq!(
            (game.is_over(), game.legal_actions().is_empty()),
            (is_over, is_over)
        );
        assert_eq!(
            Versus::new(&options(height)).unwrap().losers(),
            [is_over; 2]
        );
    }

    let mut versus = Versus::new(&options(23).set("hold", "I")).unwrap();
    let (before, high) = (versus.clone(), versus.games()[0].placements(false)[0]);
    assert_refused(versus.play([high; 2]), ErrorKind::Action, "above row 16");
    assert_eq!(versus, before);
}

#[test]
fn a_rise_of_no_rows_changes_nothing() {
    let mut game = GuidelineOptions::new().start().unwrap();
    game.advance(2500);
    let before = game.clone();
    Input::from(TetrisInput::Rise { rows: 0, hole: 0 })
        .apply(&mut game)
        .unwrap();
    assert_eq!(game, before);
}

#[test]
fn the_chain_is_an_option_that_agrees_with_back_to_back() {
    let spec = |options| format!("tetris(preset=guideline,{options})");
    for (options, chain) in [
        ("rules=league", 0),
        ("rules=league,back_to_back=true", 1),
        ("rules=league,chain=1000,back_to_back=true", 1000),
    ] {
        let game = make(&spec(options));
        assert_eq!(value(&game, "chain"), gridrules::Value::Number(chain));
        assert_eq!(
            value(&game, "back_to_back"),
            gridrules::Value::Number(chain.min(1))
        );
        assert_eq!(game.num_actions(), 9);
    }
    for (options, cause) in [
        ("rules=league,chain=1001", "chain must be"),
        (
            "rules=league,chain=2,back_to_back=false",
            "cannot be false with chain=2",
        ),
        (
            "rules=league,chain=0,back_to_back=true",
            "cannot be true with chain=0",
        ),
        ("chain=2", "rules=league"),
        ("rules=tetrio", "rules must be guideline or league"),
    ] {
        assert_refused(spec(options).parse::<AnyGame>(), ErrorKind::Spec, cause);
    }
}

#[test]
fn our_picture_keeps_the_rules_and_the_chain() {
    let read = |text: &str, spec: &str| {
        let position = read_game(text, &spec.parse().unwrap(), None, None)
            .unwrap()
            .any_position();
        let position = position.guideline().unwrap();
        (
            position.rule_set(),
            position.streak().combo,
            position.chain(),
        )
    };
    for (preset, chain) in [("guideline", 0), ("guideline", 7), ("placements", 1000)] {
        let game = make(&format!(
            "tetris(preset={preset},rules=league,combo=2,chain={chain})"
        ));
        for text in [game.to_string(), format!("{game:#}")] {
            let own = format!("tetris(preset={preset})");
            assert_eq!(read(&text, &own), (RuleSet::League, 2, chain), "{text}");
            assert_eq!(read(&text, "tetris"), (RuleSet::League, 2, chain), "{text}");
            let other = read(&text, "tetris(preset=guideline,rules=guideline)");
            assert_eq!(other, (RuleSet::Guideline, 2, chain.min(1)));
        }
    }
    // Others' words do not choose the rules.
    let text = "XXXX..XXXX\nHold: T\nB2B chain: 4";
    assert_eq!(read(text, "tetris"), (RuleSet::Guideline, 0, 1));
    assert_eq!(
        read(text, "tetris(preset=guideline,rules=league)"),
        (RuleSet::League, 0, 4)
    );
}

#[test]
fn a_save_keeps_a_surge_and_a_damaged_one_is_refused() {
    let mut game = league(Piece::I, &["L.........", "LLLLLL...."])
        .chain(40)
        .start()
        .unwrap();
    assert_eq!(clear(&mut game).0.attack, 39);
    let loaded = GuidelineTetris::load(&game.save()).unwrap();
    assert_eq!(loaded.position().last_lock(), game.position().last_lock());

    let chained = league(Piece::I, &["L........."]).chain(40).start().unwrap();
    for (game, field, value, cause) in [
        (&game, "chain", Some(json!(1)), "chain"),
        (&game, "chain", None, "chain"),
        (
            &game,
            "last_lock_attack",
            Some(json!(40)),
            "last_lock_attack",
        ),
        (
            &game,
            "last_lock_attack",
            Some(json!(null)),
            "all numbers or all null",
        ),
        (&game, "last_lock_attack", None, "last_lock_attack"),
        (&chained, "chain", Some(json!(0)), "chain"),
        (&chained, "chain", Some(json!(41)), "chain"),
        (
            &chained,
            "last_lock_attack",
            Some(json!(0)),
            "all numbers or all null",
        ),
        (
            &GuidelineOptions::new().start().unwrap(),
            "chain",
            Some(json!(0)),
            "chain",
        ),
    ] {
        let mut save = serde_json::to_value(game).unwrap();
        let position = save["state"]["position"].as_object_mut().unwrap();
        match value {
            Some(value) => position.insert(field.into(), value),
            None => position.remove(field),
        };
        assert_refused(
            GuidelineTetris::load(&save.to_string()),
            ErrorKind::Save,
            cause,
        );
    }
}

#[test]
fn the_model_refuses_a_chain_that_disagrees_with_back_to_back() {
    let model: gridrules::Model = "tetris(preset=placements,rules=league,chain=300)"
        .parse()
        .unwrap();
    let mut dealt = model.deal(&[7]).unwrap();
    assert!(!model.position(&dealt).unwrap().is_over());
    assert_eq!(std::mem::take(dealt.states.last_mut().unwrap()), 300);
    assert_refused(
        model.action_masks(&dealt),
        ErrorKind::Board,
        "whether the chain is over 0",
    );
}
