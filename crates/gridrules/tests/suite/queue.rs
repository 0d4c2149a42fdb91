//! Given pieces in the presets `basic` and `research`.

use gridrules::tetris::{self, Piece};
use gridrules::{AnyGame, Batch, ErrorKind, Game, Model, Value};

use crate::common::{assert_refused, make, on_each_kernel, value};

/// Each preset, with the action that drops a piece in some column.
const PRESETS: [(&str, usize); 2] = [("basic", tetris::DROP), ("research", 0)];

fn first_pieces(mut game: AnyGame, drop: usize, count: usize) -> Vec<Value> {
    let next = |_| {
        let piece = value(&game, "piece");
        assert!(game.step(drop).unwrap().legal);
        piece
    };
    (0..count).map(next).collect()
}

#[test]
fn they_come_first_and_use_no_word() {
    for (preset, drop) in PRESETS {
        let dealt = first_pieces(make(&format!("tetris(preset={preset},seed=7)")), drop, 3);
        for count in 1..=4 {
            let queue = &"OOIT"[..count];
            let game = make(&format!("tetris(preset={preset},seed=7,queue={queue})"));
            let given =
                [Piece::O, Piece::O, Piece::I, Piece::T].map(|piece| Value::Number(piece.into()));
            let expected = [&given[..count], &dealt].concat();
            assert_eq!(first_pieces(game, drop, count + 3), expected);
        }
    }
}

#[test]
fn to_a_search_each_is_certain() {
    for ((preset, drop), next) in PRESETS.into_iter().zip([Piece::S, Piece::I]) {
        let game = make(&format!("tetris(preset={preset},queue=tis)"));
        let after = game.any_position().afterstate(drop).unwrap();
        let [only] = after.outcomes()[..] else {
            panic!("{preset} has several outcomes");
        };
        assert_eq!((only.value, only.probability), (Some(next as u8), 1.0));
        let other = gridrules::Outcome::new(None, Some(Piece::O as u8), 1.0);
        assert_refused(after.apply(other), ErrorKind::Action, "cannot have");
    }
}

#[test]
fn batches_and_the_model_follow_them() {
    on_each_kernel(|| {
        for (preset, drop) in PRESETS {
            for queue in ["t", "ti", "tis", "iotiotiotiotiotiotiot"] {
                let spec = format!("tetris(preset={preset},seed=7,queue={queue})");
                let (mut game, model) = (make(&spec), spec.parse::<Model>().unwrap());
                let mut batch = Batch::new(&spec.parse().unwrap(), 1, &Default::default()).unwrap();
                let mut buffers = batch.buffers();
                for _ in 0..4 {
                    let position = model.position(&batch.positions().unwrap());
                    assert_eq!(position.unwrap(), game.any_position(), "{spec}");
                    game.step(drop).unwrap();
                    batch.step(&[drop], buffers.output()).unwrap();
                }
            }
        }
    });
}

#[test]
fn a_state_has_entries_for_them_only_if_the_deal_leaves_some() {
    let names = |spec: &str| spec.parse::<Model>().unwrap().shape().state_names;
    assert_eq!(names("tetris(queue=ti)"), names("tetris"));
    assert_eq!(names("tetris(preset=research,queue=t)"), ["piece"]);
    assert_eq!(
        names("tetris(preset=research,queue=ti)"),
        ["piece", "given_1", "given_2"]
    );
}
