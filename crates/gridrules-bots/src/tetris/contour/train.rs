//! Fitted value iteration. An afterstate's risk is the mean, over the seven pieces, of the risk after the
//! safest placement. So a rare loss is learnt without waiting for it to happen.

use std::array::from_fn;
use std::io::BufRead;
use std::sync::Arc;

use gridrules::tetris::{ResearchPlacement, ResearchTetris};
use gridrules::traits::OptionReader;
use gridrules::{Options, Rng, interrupt};

use super::inputs::{SIDE, inputs};
use super::network::{Parameters, add_gradient, risk, untrained};
use super::{Contour, safest, shortlist};
use crate::stored::Progress;
use crate::train::{FIRST_EPISODE, Training, misfit};
use crate::weights::Learnt;
use crate::{CurvePoint, Result};

/// The games that move in step. Each gives one sample of a batch.
const GAMES: u64 = 32;
const MAX_MOVES: u64 = 10_000_000;
/// A loss counts for less by this much of its logarithm with each move, which bounds the risk.
const DISCOUNT: f32 = 0.02;
/// Of a hundred moves, so many are any of the shortlist, which leads to stacks that are in danger.
const EXPLORING: u32 = 15;
const FIRST_RATE: f32 = 0.002;
const GENERATIONS_TO_HALF_RATE: f32 = 10.0;

pub(crate) struct ValueIteration {
    seed: u64,
    moves: u64,
    bot: Contour,
}

impl Training for ValueIteration {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        Ok(Self {
            seed,
            moves: options.about("The moves of a generation.").number(
                "moves",
                100_000,
                GAMES..=MAX_MOVES,
            )?,
            bot: Contour(Arc::new(untrained(&mut Rng::new(seed, u64::MAX)))),
        })
    }

    /// Learns from new games, and keeps the mean of the weights on the way.
    fn step(&mut self, generation: u64, _threads: usize) -> Result<CurvePoint> {
        let mut episode = FIRST_EPISODE + generation * 2 * MAX_MOVES;
        let mut deal = || {
            episode += 1;
            let options = Options::new().seed(self.seed).episode(episode);
            ResearchTetris::new(&options.set("rows", SIDE)).expect("the options are valid")
        };
        let mut games: Vec<_> = (0..GAMES).map(|_| deal()).collect();
        let (rng, mut played) = (&mut Rng::new(self.seed, generation), CurvePoint::default());
        let (mut parameters, mut mean) = (*self.bot.0, *self.bot.0);
        let mut adam = Adam::new(FIRST_RATE / (1.0 + generation as f32 / GENERATIONS_TO_HALF_RATE));
        for batch in 0..self.moves / GAMES {
            interrupt::check()?;
            let mut gradient = from_fn(|_| 0.0);
            for game in &mut games {
                sample_and_move(&parameters, game, rng, &mut gradient);
                if game.is_over() {
                    played = played.plus(CurvePoint::of(&std::mem::replace(game, deal())));
                }
            }
            adam.descend(&mut parameters, &gradient);
            // Later weights count for more.
            let share = 4.0 / (batch + 4) as f32;
            mean = from_fn(|at| mean[at] + share * (parameters[at] - mean[at]));
        }
        self.bot = Contour(Arc::new(mean));
        Ok(games
            .iter()
            .map(CurvePoint::of)
            .fold(played, CurvePoint::plus))
    }

    fn learnt(&self) -> Result<Learnt> {
        Ok(Learnt::list(&self.bot.0[..]))
    }

    fn resume(&mut self, learnt: &Learnt, progress: Progress, _: &mut dyn BufRead) -> Result<()> {
        self.bot = Contour::of(learnt);
        progress.deviations.map_or(Ok(()), |_| Err(misfit()))
    }
}

fn sample_and_move(
    parameters: &Parameters,
    game: &mut ResearchTetris,
    rng: &mut Rng,
    gradient: &mut Parameters,
) {
    let position = *game.position();
    let placements = position.placements();
    let listed = shortlist(&placements);
    let (best, _) = safest(parameters, listed.clone()).expect("the game is not over");
    let mut best_or_any = |chance| {
        let index = rng.below(listed.clone().count() as u32) as usize;
        let any = listed
            .clone()
            .nth(index)
            .filter(|_| rng.below(100) < chance);
        any.unwrap_or(best)
    };
    let sample = best_or_any(50);
    let inputs = inputs(sample);
    let error = risk(parameters, &inputs) - backed_up_risk(parameters, sample);
    add_gradient(parameters, &inputs, error.clamp(-1.0, 1.0), gradient);
    let action = best_or_any(EXPLORING).action;
    game.step(action).expect("the action is legal");
}

fn backed_up_risk(parameters: &Parameters, placement: &ResearchPlacement) -> f32 {
    let after = placement.afterstate();
    let chances = after.outcomes().map(|outcome| {
        let next = after.apply(outcome).expect("the outcome is its own");
        let placements = next.placements();
        let least = safest(parameters, shortlist(&placements)).map_or(0.0, |(_, risk)| risk);
        // The platform's own functions would not round alike everywhere.
        outcome.probability as f32 * libm::expf(least.min(0.0))
    });
    libm::logf(chances.sum()) - DISCOUNT
}

/// The optimiser of Kingma and Ba (2015).
struct Adam {
    rate: f32,
    momentum: Parameters,
    squares: Parameters,
    /// How much of `squares` is no longer its starting 0.
    warmth: f32,
}

impl Adam {
    fn new(rate: f32) -> Self {
        Self {
            rate,
            momentum: from_fn(|_| 0.0),
            squares: from_fn(|_| 0.0),
            warmth: 0.0,
        }
    }

    fn descend(&mut self, parameters: &mut Parameters, gradient: &Parameters) {
        self.warmth += 0.001 * (1.0 - self.warmth);
        for (at, slope) in gradient.iter().enumerate() {
            self.momentum[at] += 0.1 * (slope - self.momentum[at]);
            self.squares[at] += 0.001 * (slope * slope - self.squares[at]);
            let spread = (self.squares[at] / self.warmth).sqrt() + 1e-6;
            parameters[at] -= self.rate * self.momentum[at] / spread;
        }
    }
}
