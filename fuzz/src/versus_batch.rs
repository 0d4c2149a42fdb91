//! Steps a batch of matches, and holds it to the single match.

use gridrules::Rng;
use gridrules::tetris::VersusBatch;

use crate::index;

const STEPS: usize = 4;

/// Panics if the batch does, if a slot shows other than its match alone, or if a save loses anything.
pub fn play(mut batch: VersusBatch, rng: &mut Rng) {
    let (mut buffers, mut actions) = (batch.buffers().unwrap(), vec![0; 2 * batch.size()]);
    for _ in 0..STEPS {
        batch.random_actions(rng, &mut actions).unwrap();
        // Some options give almost no playable deal, which is an error.
        if batch.step(&actions, buffers.output()).is_err() {
            break;
        }
        let slot = index(rng, batch.size());
        let (alone, seat) = (batch.versus(slot).unwrap(), batch.seat(slot, 0).unwrap());
        assert_eq!(seat.positions, alone.seat(0).positions);
        assert_eq!(seat.defences, alone.seat(0).defences);
        assert_eq!(buffers.terminated[slot], alone.losers() != [false; 2]);
    }
    let save = batch.save().unwrap();
    assert_eq!(VersusBatch::load(&save).expect(&save).save().unwrap(), save);
}
