//! What lies at and past the limits of `docs/limits.md`.

use gridrules::batch::Settings;
use gridrules::{AnyGame, Batch, ErrorKind, Game, Input, Replay, Rng, Spec};
use serde_json::{Value as Json, json};

use crate::common::{assert_refused, make, with_seed};
use crate::specs::SPECS;

const MIB: usize = 1 << 20;
const MAX_SAVED_CELLS: usize = 50_000_000;

fn replay_with(fields: &str) -> String {
    format!(
        r#"{{"format":"gridrules-replay","version":1,"game":"2048","options":{{}},"seed":"0","episode":"0",{fields}}}"#
    )
}

fn batch_with(slots: usize, lines: &str) -> String {
    let header = json!({
        "format": "gridrules-batch", "version": 1, "game": "2048", "options": {},
        "threads": 1, "step_ms": 0, "slots": slots,
    });
    format!("{header}\n{lines}")
}

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

#[test]
fn a_full_replay_takes_no_more_inputs() {
    let mut replay = Replay::new(&with_seed("2048", 0)).unwrap();
    for _ in 0..Replay::MAX_INPUTS {
        replay.play(Input::Advance(u64::MAX)).unwrap();
    }
    let action = replay.game().legal_actions().first().unwrap();
    let past = replay.play(Input::Step(action));
    assert_refused(past, ErrorKind::Save, "at most 10000000 inputs");
    assert_eq!(replay.game().moves(), 0);
    assert_refused(replay.save(), ErrorKind::Save, "at most 64 MiB");
}

#[test]
fn a_replay_past_a_limit_is_not_parsed() {
    for (text, cause) in [
        (" ".repeat(64 * MIB + 1), "at most 64 MiB"),
        (
            replay_with(&format!(r#""inputs":{}"#, zeros(Replay::MAX_INPUTS + 1))),
            "at most 10000000 inputs",
        ),
        (
            replay_with(&format!(r#""inputs":[0,{}]"#, zeros(MIB))),
            "each of a replay's inputs has at most 1 MiB",
        ),
        (
            replay_with(&format!(r#""inputs":[],"board":[{}]"#, zeros(MIB))),
            "at most 1 MiB outside its list of inputs",
        ),
        (
            replay_with(&format!(r#""inputs":"{}""#, "0".repeat(MIB))),
            "at most 1 MiB outside its list of inputs",
        ),
    ] {
        assert_refused(Replay::load(&text), ErrorKind::Save, cause);
    }
}

#[test]
fn a_saved_batch_past_a_limit_is_not_parsed() {
    for (text, cause) in [
        (
            String::from_utf8(vec![0; 512 * MIB + 1]).unwrap(),
            "at most 512 MiB",
        ),
        (batch_with(Batch::MAX_SIZE + 1, ""), "1 to 1048576 slots"),
        (batch_with(usize::MAX, ""), "1 to 1048576 slots"),
        (
            batch_with(250_001, "").replace("2048", "tetris"),
            "250000 slots of this game",
        ),
        (zeros(MIB), "each line of a saved batch has at most 1 MiB"),
        (
            batch_with(2, &format!("0\n{}", zeros(MIB))),
            "each line of a saved batch has at most 1 MiB",
        ),
    ] {
        assert_refused(Batch::load(&text), ErrorKind::Save, cause);
    }
}

#[test]
fn a_batch_of_too_many_cells_is_not_saved() {
    let spec = "samegame(rows=32,cols=32)".parse().unwrap();
    let batch = Batch::new(&spec, MAX_SAVED_CELLS / (32 * 32) + 1, &Settings::default()).unwrap();
    assert_refused(batch.save(), ErrorKind::Save, "48828 slots of this game");
}

/// Gives each number of a saved slot as many digits as its type allows.
fn widen(name: &str, value: &mut Json) {
    match value {
        Json::Object(fields) => fields
            .iter_mut()
            .for_each(|(name, value)| widen(name, value)),
        Json::Array(entries) => entries.iter_mut().for_each(|value| widen(name, value)),
        Json::String(text) => *text = u64::MAX.to_string(),
        _ if name == "board" => *value = json!(99),
        _ if ["drawn", "score", "moves"].contains(&name) => *value = json!(u64::MAX),
        _ => *value = json!(u32::MAX),
    }
}

#[test]
fn a_batch_within_the_limit_on_cells_fits_the_limit_on_text() {
    // A slot's text is longest for its cells where its rows are short.
    let narrow = (2..=32).flat_map(|rows| {
        ["samegame", "crossclear"].map(|game| format!("{game}(rows={rows},cols=2,colors=2)"))
    });
    for spec in narrow.chain(SPECS.iter().map(ToString::to_string)) {
        let batch = Batch::new(&spec.parse().unwrap(), 1, &Settings::default()).unwrap();
        let text = batch.save().unwrap();
        let mut slot: Json = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
        widen("", &mut slot);
        let cells = batch.layout().rows * batch.layout().cols;
        let slots = Batch::MAX_SIZE.min(MAX_SAVED_CELLS / cells);
        assert!(
            MIB + slots * format!("{slot}\n").len() <= 512 * MIB,
            "{spec}"
        );
    }
}

#[test]
fn a_later_version_is_named_whatever_else_it_holds() {
    let text = replay_with(&format!(r#""inputs":{{}},"new":{}"#, zeros(MIB)));
    let later = text.replace(r#""version":1"#, r#""version":2"#);
    assert_refused(Replay::load(&later), ErrorKind::Save, "later release");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let save = make("2048").save();
    let save = save.replace(r#""clock":{}"#, &format!(r#""clock":{{"a":{deep}}}"#));
    assert_refused(AnyGame::load(&save), ErrorKind::Save, "recursion limit");
    for inputs in [deep.clone(), format!(r#"[{{"place":{deep}}}]"#)] {
        let replay = replay_with(&format!(r#""inputs":{inputs}"#));
        assert_refused(Replay::load(&replay), ErrorKind::Save, "an input is one of");
    }
}

#[test]
fn a_spec_has_at_most_4096_bytes() {
    assert!(format!("{:4096}", "2048").parse::<Spec>().is_ok());
    let past = format!("{:4097}", "2048").parse::<Spec>();
    assert_refused(past, ErrorKind::Spec, "at most 4096 bytes");
}

#[test]
fn the_longest_time_passes_in_a_replay_and_in_a_batch() {
    for spec in SPECS {
        let start = with_seed(spec, 7);
        let has_clock = !["2048", "samegame", "research", "placements"]
            .iter()
            .any(|word| spec.contains(word));
        let mut replay = Replay::new(&start).unwrap();
        for _ in 0..1000 {
            replay.play(Input::Advance(u64::MAX)).unwrap();
        }
        let loaded = Replay::load(&replay.save().unwrap()).unwrap();
        assert_eq!(loaded.game().is_over(), has_clock, "{spec}");

        let mut settings = Settings::default();
        settings.step_ms = u64::MAX;
        let mut batch = Batch::new(&start, 1, &settings).unwrap();
        let mut buffers = batch.buffers();
        batch.step(&[0], buffers.output()).unwrap();
        assert_eq!(buffers.terminated, [has_clock], "{spec}");
    }
}

#[test]
fn a_score_and_a_count_of_moves_stop_at_their_maxima() {
    for spec in ["2048", "tetris", "tetris(preset=guideline)"] {
        let mut rng = Rng::new(0, 0);
        let mut save: Json = serde_json::from_str(&make(spec).save()).unwrap();
        let near = i64::MAX - i64::MAX % 100;
        save["state"]["score"] = json!(near);
        save["state"]["moves"] = json!(u64::MAX - 1);
        save["state"]["drawn"] = json!(u64::MAX - 50);
        if spec == "tetris" {
            // Random play clears no row, so the first drop does, with an I.
            save["state"]["position"]["board"][19] = json!([1, 1, 1, 0, 0, 0, 0, 1, 1, 1]);
            save["state"]["position"]["piece"] = json!(0);
        }
        let mut game = AnyGame::load(&save.to_string()).unwrap();
        game.step(3).unwrap();
        while let Some(action) = game.legal_actions().choose(&mut rng) {
            let before = game.score();
            game.step(action).unwrap();
            assert!(game.score() >= before, "{spec}");
            assert_eq!(AnyGame::load(&game.save()).as_ref(), Ok(&game));
        }
        assert_eq!((game.score(), game.moves()), (i64::MAX, u64::MAX), "{spec}");
    }
}
