//! Steps a batch, and holds it to the single game.

use gridrules::{Batch, Game, Rng};

use crate::index;

const STEPS: usize = 4;

/// Panics if the batch does, if a slot plays unlike its game alone, or if a save loses anything.
pub fn play(mut batch: Batch, rng: &mut Rng) {
    let (mut buffers, mut actions) = (batch.buffers(), vec![0; batch.size()]);
    batch.observe(buffers.output()).unwrap();
    for _ in 0..STEPS {
        let slot = index(rng, batch.size());
        let mut alone = batch.game(slot).unwrap();
        let deals = batch.progress().nth(slot).unwrap().ended;
        batch.random_actions(rng, &mut actions).unwrap();
        actions[index(rng, batch.size())] = rng.below(alone.num_actions() as u32);
        // Some options give almost no playable deal, which is an error.
        if batch.step(&actions, buffers.output()).is_err() {
            break;
        }
        if !deals {
            alone.step(actions[slot] as usize).unwrap();
            alone.advance(batch.settings().step_ms);
            let stepped = batch.game(slot).unwrap();
            assert_eq!(stepped.any_position(), alone.any_position());
            assert_eq!(stepped.score(), alone.score());
            assert_eq!(buffers.terminated[slot], alone.is_over());
        }
    }
    let save = batch.save().unwrap();
    assert_eq!(Batch::load(&save).expect(&save).save().unwrap(), save);
}
