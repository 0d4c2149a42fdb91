//! Tests of the public interface, in one binary to keep builds short.

mod advice;
mod batches;
mod contract;
mod grades;
#[allow(dead_code, reason = "its `main` is for the example")]
#[path = "../../../gridrules/examples/lights_out.rs"]
mod lights_out;
mod matches;
mod perfect;
mod player;
mod registry;
mod review;
mod run;
mod strength;
mod tbp;
mod training;
mod weights;

use std::fmt::Debug;

use gridrules::AnyGame;
use gridrules_bots::{Bot, ErrorKind, Result, Trainer};

fn game(spec: &str, episode: u64) -> AnyGame {
    let mut spec: gridrules::Spec = spec.parse().unwrap();
    spec.options = spec.options.episode(episode);
    AnyGame::new(&spec).unwrap()
}

fn bot(spec: &str) -> Bot {
    spec.parse().unwrap()
}

fn trained(spec: &str, steps: u64) -> Trainer {
    let mut trainer = Trainer::new(&spec.parse().unwrap()).unwrap();
    trainer.train(steps).unwrap();
    trainer
}

fn learner(spec: &str, trainer: &Trainer) -> Bot {
    Bot::new(&spec.parse().unwrap(), Some(&trainer.weights())).unwrap()
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.expect_err(cause);
    assert!(
        error.to_string().contains(cause),
        "\"{error}\" lacks \"{cause}\""
    );
    assert_eq!(error.kind(), kind, "{error}");
}
