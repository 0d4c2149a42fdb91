//! Tunes the attacker's weights by cross-entropy, for the attack that it makes alone and under garbage.

use std::io::BufRead;

use gridrules::Rng;
use gridrules::tetris::GuidelineOptions;
use gridrules::traits::OptionReader;

use super::{Attacker, FEATURES, PREVIEWS, Taste, read_width};
use crate::stored::Progress;
use crate::tetris::cross_entropy::{Contest, deviations_of, moments, sample};
use crate::train::Training;
use crate::weights::Learnt;
use crate::{CurvePoint, Result};

/// The spread that training starts with, as a share of each weight's first size.
const FIRST_SPREAD: f32 = 0.4;
/// The share of that spread which is kept as noise. It fades as generations pass.
const NOISE: f32 = 0.5;
/// Scores are noisy, so a generation moves the weights only this part of the way to its elite.
const PACE: f32 = 0.6;

pub(crate) struct AttackTraining {
    seed: u64,
    width: usize,
    contest: Contest,
    max_moves: u64,
    garbage: u32,
    mean: Taste,
    deviations: [f32; FEATURES],
}

impl Training for AttackTraining {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        Ok(Self {
            seed,
            contest: Contest::new(options, 40, 4, 2)?,
            max_moves: (options.about("The moves after which a game stops.")).number(
                "max_moves",
                300,
                1..=1_000_000,
            )?,
            width: read_width(options, 20)?,
            garbage: (options
                .about("The rows that rise for each hundred pieces, in every second trial."))
            .number("garbage", 50, 0..=200)?,
            mean: Taste::FIRST,
            deviations: Taste::FIRST.0.map(first_deviation),
        })
    }

    fn step(&mut self, generation: u64, threads: usize) -> Result<CurvePoint> {
        let rng = &mut Rng::new(self.seed, generation);
        let (elite, totals) = self.contest.hold(
            (generation, threads),
            || sample(&self.mean.0, &self.deviations, rng),
            |weights, episode| self.try_out(Taste(weights), episode),
        )?;
        let (mean, variances) = moments(&elite);
        let noise = NOISE / (1.0 + generation as f32 / 20.0);
        for at in 0..FEATURES {
            let (old, floor) = (
                self.deviations[at],
                noise * first_deviation(Taste::FIRST.0[at]),
            );
            self.mean.0[at] += PACE * (mean[at] - self.mean.0[at]);
            self.deviations[at] += PACE * ((variances[at] + floor * floor).sqrt() - old);
        }
        Ok(totals)
    }

    fn learnt(&self) -> Result<Learnt> {
        Ok(Learnt::list(&self.mean.0))
    }

    fn resume(&mut self, learnt: &Learnt, progress: Progress, _: &mut dyn BufRead) -> Result<()> {
        (self.mean, self.deviations) = (Taste(learnt.numbers()), deviations_of(&progress)?);
        Ok(())
    }

    fn store(&self, progress: &mut Progress) {
        progress.deviations = Some(self.deviations.into());
    }
}

impl AttackTraining {
    /// Its points are the attack, and a game that lasts all its moves counts as won.
    fn try_out(&self, taste: Taste, episode: u64) -> Result<CurvePoint> {
        let (width, previews) = (self.width, PREVIEWS);
        let bot = Attacker {
            taste,
            width,
            previews,
        };
        let options = GuidelineOptions::new().seed(self.seed).episode(episode);
        let mut game = options.start()?;
        // Every sample meets the same pieces and the same garbage.
        let (rng, mut waiting) = (&mut Rng::new(self.seed, episode), Vec::new());
        let rows_a_hundred = self.garbage * u32::from(episode % 2 == 1);
        while game.moves() < self.max_moves && !game.is_over() {
            game.place(&bot.best(game.position())?)?;
            // An attack has from two to six rows, so four on average.
            let attack = (2 + rng.below(5) as usize, rng.below(10) as usize);
            if rng.below(400) < rows_a_hundred {
                waiting.insert(0, attack);
            }
            if game.position().combo() == 0
                && !game.is_over()
                && let Some((rows, hole)) = waiting.pop()
            {
                game.add_garbage(rows, hole)?;
            }
        }
        Ok(CurvePoint {
            games: 1,
            moves: game.moves(),
            points: game.position().attack().into(),
            wins: (!game.is_over()).into(),
        })
    }
}

fn first_deviation(weight: f32) -> f32 {
    // A small guess may be wrong in its sign.
    FIRST_SPREAD * (weight.abs() + weight.abs().min(0.5))
}
