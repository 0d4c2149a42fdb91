//! Afterstate TD(λ), after Szubert and Jaśkowski (2014): play greedily, then learn from the last move back.

use std::sync::Arc;

use gridrules::{Game, Game2048, Options};

use super::Network;
use super::search::{Judge, best_slide};
use crate::options::Reader;
use crate::train::FIRST_EPISODE;
use crate::{CurvePoint, Result};

pub(crate) struct TemporalDifference {
    seed: u64,
    rate: f32,
    decay: f32,
    pub(crate) network: Arc<Network>,
}

impl TemporalDifference {
    pub(crate) fn new(options: &mut Reader) -> Result<Self> {
        Ok(Self {
            seed: options.seed()?,
            // A symmetric board meets one weight eight times, so a higher rate could diverge.
            rate: options.real("rate", 0.1, 0.0001..=0.25)?,
            decay: options.real("decay", 0.5, 0.0..=1.0)?,
            network: Network::new().into(),
        })
    }

    pub(crate) fn learn_from_game(&mut self, number: u64) -> CurvePoint {
        let network = Arc::make_mut(&mut self.network);
        let options = Options::new()
            .seed(self.seed)
            .episode(FIRST_EPISODE + number);
        let mut game = Game2048::new(&options).expect("any seed and episode will do");
        let mut path = Vec::new();
        while let Some((action, grid)) =
            best_slide(game.position(), |grid, points| points + network.worth(grid))
        {
            let step = game.step(action).expect("the action is legal");
            path.push((grid, step.reward as f32));
        }
        let mut target = 0.0;
        for (grid, points) in path.into_iter().rev() {
            let worth = network.learn(grid, target, self.rate);
            target = points + self.decay * target + (1.0 - self.decay) * worth;
        }
        CurvePoint::of(&game)
    }
}
