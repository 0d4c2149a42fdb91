//! Saves and replays: the documented formats, and what loading refuses.

use gridrules::{AnyGame, Board, ErrorKind, Game, Game2048, Input, Replay, Rng, twenty48};
use serde_json::{Value as Json, json};

use crate::common::{
    assert_refused, below, given, make, play, random_input, with_board, with_seed,
};
use crate::specs::SPECS;

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

/// The text with the value at a JSON pointer set, or added.
fn edited(text: &str, pointer: &str, value: Json) -> String {
    let mut document = parse(text);
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match document.pointer_mut(parent).unwrap() {
        Json::Array(list) => list[key.parse::<usize>().unwrap()] = value,
        object => object[key] = value,
    }
    document.to_string()
}

fn played(spec: &str, inputs: usize, rng: &mut Rng) -> Replay {
    let mut replay = Replay::new(&with_seed(spec, u64::MAX)).unwrap();
    for _ in 0..inputs {
        replay.play(random_input(replay.game(), rng)).unwrap();
    }
    replay
}

#[test]
fn the_examples_in_the_docs_are_what_is_written_and_read() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/formats.md");
    let page = std::fs::read_to_string(path).unwrap();
    let examples: Vec<&str> = page
        .split("```")
        .filter_map(|block| block.strip_prefix("json"))
        .collect();
    let board = Board::from_rows([[5, 0, 5, 2, 0, 2]]).unwrap();
    let mut replay = Replay::new(&with_board("crossclear(seed=7)", board)).unwrap();
    replay.play(Input::Step(1)).unwrap();
    replay.play(Input::Advance(1500)).unwrap();

    assert_eq!(parse(&replay.game().save()), parse(examples[0]));
    assert_eq!(&AnyGame::load(examples[0]).unwrap(), replay.game());
    assert_eq!(parse(&replay.save().unwrap()), parse(examples[1]));
    assert_eq!(Replay::load(examples[1]).unwrap(), replay);
}

#[test]
fn every_kind_of_input_has_its_documented_form() {
    let inputs = [
        Input::Step(3),
        Input::Advance(250),
        Input::Reseed {
            seed: 7,
            episode: 0,
        },
        Input::NextLevel,
    ];
    let written =
        json!([3, {"advance": 250}, {"reseed": {"seed": "7", "episode": "0"}}, "next_level"]);
    assert_eq!(serde_json::to_value(inputs).unwrap(), written);
    assert_eq!(
        serde_json::from_value::<Vec<Input>>(written).unwrap(),
        inputs
    );
}

#[test]
fn what_an_editor_does_to_a_file_does_not_matter() {
    let as_notepad = |text: &str| format!("\u{feff}{:#}\n\n", parse(text)).replace('\n', "\r\n");
    for spec in SPECS {
        let replay = played(spec, 9, &mut Rng::new(0, 0));
        assert_eq!(
            &AnyGame::load(&as_notepad(&replay.game().save())).unwrap(),
            replay.game()
        );
        assert_eq!(
            Replay::load(&as_notepad(&replay.save().unwrap())).unwrap(),
            replay
        );
    }
}

#[test]
fn serde_reads_and_checks_the_same_format() {
    let save = make("2048(seed=7)").save();
    assert_eq!(serde_json::from_str::<AnyGame>(&save).unwrap().save(), save);
    assert_eq!(
        serde_json::to_string(&serde_json::from_str::<Game2048>(&save).unwrap()).unwrap(),
        save
    );
    let later = edited(&save, "/version", json!(2));
    assert!(
        serde_json::from_str::<AnyGame>(&later)
            .unwrap_err()
            .to_string()
            .contains("later release")
    );
}

#[test]
fn tiles_past_the_limit_of_a_given_board_can_be_saved() {
    let mut game = given("2048", &[[40, 40], [40, 40]]);
    play(&mut game, &[twenty48::LEFT, twenty48::UP]);
    assert_eq!(game.board().cells()[0], 42);
    assert_eq!(AnyGame::load(&game.save()).unwrap(), game);
}

#[test]
fn a_game_that_only_the_clock_has_moved_loads_equal() {
    let mut game = make("tetris");
    game.advance(500);
    assert_eq!(AnyGame::load(&game.save()).unwrap(), game);
}

#[test]
fn text_that_is_no_save_is_refused() {
    let save = make("2048").save();
    let replay = played("2048", 0, &mut Rng::new(0, 0)).save().unwrap();
    for (text, cause) in [
        ("", "cannot read the save"),
        ("7", "a JSON object"),
        ("{}", "missing field `format`"),
        (&save[..save.len() - 1], "EOF"),
        (&save.repeat(2), "trailing characters"),
        (&replay, "this is not a save"),
        (&" ".repeat((1 << 20) + 1), "at most 1 MiB"),
    ] {
        assert_refused(AnyGame::load(text), ErrorKind::Save, cause);
    }
    assert_refused(Replay::load(&save), ErrorKind::Save, "this is not a replay");
    assert_refused(
        Game2048::load(&make("tetris").save()),
        ErrorKind::Save,
        "not of 2048",
    );
}

#[test]
fn a_save_that_breaks_the_rules_names_its_cause() {
    for (spec, pointer, value, cause) in [
        ("2048", "/version", json!(2), "later release"),
        ("2048", "/version", json!(0), "no version 0"),
        ("2048", "/version", json!(1.0), "no decimal point"),
        ("2048", "/options/rows", json!(4.0), "no decimal point"),
        ("2048", "/game", json!("chess"), "no game \"chess\""),
        ("2048", "/extra", json!(1), "unknown field `extra`"),
        (
            "2048",
            "/options/rows",
            json!(5),
            "rows is 5, but the board has 4",
        ),
        (
            "2048",
            "/options/seed",
            json!(5),
            "do not belong among the options",
        ),
        (
            "2048",
            "/options/Seed",
            json!(5),
            "do not belong among the options",
        ),
        ("2048", "/options/Rows", json!(5), "given twice"),
        ("2048", "/state/seed", json!(7), "expected a string"),
        (
            "2048",
            "/state/episode",
            json!("-1"),
            "a seed or episode is a whole number",
        ),
        ("2048", "/state/score", json!(-4), "a score of -4"),
        (
            "2048",
            "/state/position/board/0/0",
            json!(57),
            "go up to 56",
        ),
        (
            "2048",
            "/state/position/board/0/0",
            json!(50),
            "tiles this large",
        ),
        (
            "2048",
            "/state/position/extra",
            json!(1),
            "\"extra\" is unknown",
        ),
        (
            "2048",
            "/state/clock/extra",
            json!(1),
            "\"extra\" is unknown",
        ),
        (
            "2048",
            "/last_step/action",
            json!(4),
            "action 4 is not legal",
        ),
        (
            "samegame",
            "/state/position/board/9/0",
            json!(0),
            "not settled",
        ),
        ("samegame", "/state/moves", json!(51), "51 moves"),
        ("samegame", "/state/score", json!(-1), "cannot score -1"),
        (
            "samegame",
            "/last_step/from/board/0/0",
            json!(10),
            "last_step: the board holds 10",
        ),
        (
            "tetris",
            "/state/position/next_piece",
            json!(7),
            "next_piece must be",
        ),
        (
            "tetris",
            "/state/position/piece",
            json!(null),
            "falling piece",
        ),
        (
            "tetris",
            "/state/position/board/0/0",
            json!(1),
            "falling piece",
        ),
        ("tetris", "/state/position/col", json!(0), "does not fit"),
        (
            "tetris",
            "/state/clock/gathered_ms",
            json!(500),
            "from 0 to 499",
        ),
        (
            "tetris",
            "/state/clock",
            json!({}),
            "gathered_ms is missing",
        ),
        ("tetris", "/state/score", json!(50), "a score of 50"),
        (
            "crossclear",
            "/state/position/tiles_at_start",
            json!(1),
            "tiles_at_start must be",
        ),
        (
            "crossclear",
            "/state/clock/time_left_ms",
            json!(190_001),
            "from 0 to 190000",
        ),
        ("crossclear", "/state/score", json!(0), "tiles are gone"),
        (
            "crossclear",
            "/state/moves",
            json!(9),
            "9 moves cannot remove",
        ),
    ] {
        let mut game = make(spec);
        let action = game.legal_actions().first().unwrap();
        play(&mut game, &[action]);
        assert_refused(
            AnyGame::load(&edited(&game.save(), pointer, value)),
            ErrorKind::Save,
            cause,
        );
    }
}

#[test]
fn a_bad_replay_names_its_cause() {
    let mut replay = Replay::new(&with_seed("2048", 0)).unwrap();
    let text = replay.save().unwrap();
    for (pointer, value, cause) in [
        ("/version", json!(2), "later release"),
        ("/options/rows", json!(9), "rows must be"),
        (
            "/board",
            json!([[1, 1], [0, 0]]),
            "rows is 4, but the board has 2",
        ),
        (
            "/score",
            json!(4),
            "states a score of 4, but its inputs give 0",
        ),
        (
            "/inputs",
            json!([0, 4]),
            "input 1: action 4 is out of range",
        ),
        (
            "/inputs",
            json!(["next_level"]),
            "input 0: 2048 has no next level",
        ),
        ("/inputs", json!([-1]), "an input is one of: an action"),
        (
            "/inputs",
            json!([{"advance": 0.5}]),
            "an input is one of: an action",
        ),
    ] {
        assert_refused(
            Replay::load(&edited(&text, pointer, value)),
            ErrorKind::Save,
            cause,
        );
    }
    assert_refused(
        replay.play(Input::Step(4)),
        ErrorKind::Action,
        "out of range",
    );
    assert_eq!(replay.save().unwrap(), text);
}

/// Walks down a random path, and changes the value at its end.
fn mutate(value: &mut Json, rng: &mut Rng) {
    let mut children: Vec<&mut Json> = match value {
        Json::Array(list) if !list.is_empty() => list.iter_mut().collect(),
        // A changed header is always refused, so it would only waste a round.
        Json::Object(fields) if !fields.is_empty() => fields
            .iter_mut()
            .filter(|(name, _)| !["format", "version", "game"].contains(&name.as_str()))
            .map(|(_, field)| field)
            .collect(),
        _ => {
            let extremes = [
                json!(null),
                json!(-1),
                json!(255),
                json!(i64::MAX),
                json!(i64::MIN),
                json!(u64::MAX),
                json!("0"),
                json!([]),
            ];
            *value = match rng.below(4) {
                0 => extremes[below(rng, extremes.len())].clone(),
                1 => json!(rng.below(60)),
                _ => json!(rng.below(10)),
            };
            return;
        }
    };
    let chosen = below(rng, children.len());
    mutate(children[chosen], rng);
}

fn assert_usable(mut game: AnyGame, rng: &mut Rng) {
    for _ in 0..3 {
        assert!(game.to_string().contains("score"));
        assert!(
            game.last_step()
                .is_none_or(|last| last.action < game.num_actions())
        );
        assert_eq!(AnyGame::load(&game.save()).as_ref(), Ok(&game));
        for _ in 0..5 {
            random_input(&game, rng).apply(&mut game).unwrap();
        }
    }
}

#[test]
fn a_changed_save_or_replay_is_refused_or_plays_on() {
    let rng = &mut Rng::new(0, 0);
    for spec in SPECS {
        let mut loaded = [0; 2];
        for round in 0..600 {
            let replay = played(spec, round % 40, rng);
            let mut changed = |text: String| {
                let mut document = parse(&text);
                (0..=rng.below(2)).for_each(|_| mutate(&mut document, rng));
                document.to_string()
            };
            let results = [
                AnyGame::load(&changed(replay.game().save())),
                Replay::load(&changed(replay.save().unwrap())).map(|replay| replay.game().clone()),
            ];
            for (result, count) in results.into_iter().zip(&mut loaded) {
                match result {
                    Ok(game) => {
                        assert_usable(game, rng);
                        *count += 1;
                    }
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Save, "{error}"),
                }
            }
        }
        assert!(
            loaded.iter().all(|count| (10..590).contains(count)),
            "{spec}: {loaded:?} loaded"
        );
    }
}
