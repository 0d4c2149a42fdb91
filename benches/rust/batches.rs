//! Batches of 1,024 with observations, masks, rewards and resets, on legal actions drawn beforehand.

use gridrules::Rng;
use gridrules::batch::{Batch, Settings};
use gridrules_reference as plain;

use crate::contest::{Contests, Work};

const SLOTS: usize = 1024;
/// Long enough that most slots finish a game.
const STEPS: usize = 128;

pub fn batches(contests: &mut Contests) {
    contest::<plain::twenty48::Twenty48>(contests, "2048", Default::default());
    contest::<plain::samegame::SameGame>(
        contests,
        "samegame(preset=standard)",
        plain::samegame::Options::STANDARD,
    );
    contest::<plain::tetris::basic::Tetris>(contests, "tetris", ());
    contest::<plain::crossclear::CrossClear>(contests, "crossclear", Default::default());
    let size = plain::tetris::research::Options { rows: 10, cols: 10 };
    contest::<plain::tetris::research::Tetris>(contests, "tetris(preset=research,rows=10)", size);
}

/// Each call starts from a new deal, so that the recorded actions are legal.
fn contest<G: plain::Game>(contests: &mut Contests, spec: &str, plain_options: G::Options) {
    let mut batch = Batch::new(&spec.parse().unwrap(), SLOTS, &Settings::default()).unwrap();
    let (mut buffers, mut rng) = (batch.buffers(), Rng::new(1, 0));
    let mut script = vec![[0; SLOTS]; STEPS];
    for actions in &mut script {
        batch.random_actions(&mut rng, actions).unwrap();
        batch.step(actions, buffers.output()).unwrap();
    }

    let mut plain_buffers = batch.buffers();
    contests.run(
        Work {
            group: "batch",
            case: spec,
            unit: "slot's step",
            count: SLOTS * STEPS,
        },
        || {
            let mut batch = plain::Batch::<G>::new(plain_options, 0, SLOTS).unwrap();
            let mut output = plain::Buffers {
                observations: &mut plain_buffers.observations,
                masks: &mut plain_buffers.masks,
                rewards: &mut plain_buffers.rewards,
                terminated: &mut plain_buffers.terminated,
            };
            script
                .iter()
                .for_each(|actions| batch.step(actions, &mut output).unwrap());
            (
                plain_buffers.observations.clone(),
                plain_buffers.masks.clone(),
            )
        },
        || {
            batch.seed(0).unwrap();
            script
                .iter()
                .for_each(|actions| batch.step(actions, buffers.output()).unwrap());
            (buffers.observations.clone(), buffers.masks.clone())
        },
    );
}
