//! Tunes the attacker's weights by cross-entropy: by matches between its samples, or for the attack
//! that they make alone.

use std::io::BufRead;

use gridrules::tetris::{GuidelineTetris, Rotation, RuleSet, Seat, Versus};
use gridrules::traits::OptionReader;
use gridrules::{Options, Rng};

use super::{Attacker, FEATURES, FIRST_FEATURES, PREVIEWS, Taste, read_width};
use crate::stored::Progress;
use crate::tetris::cross_entropy::{Contest, deviations_of, moments, sample};
use crate::train::Training;
use crate::weights::Learnt;
use crate::{CurvePoint, Result};

/// The spread that training starts with, as a share of each weight's first size.
const FIRST_SPREAD: f32 = 0.3;
/// The share of that spread which is kept as noise. It fades as generations pass.
const NOISE: f32 = 0.5;
/// Scores are noisy, so a generation moves the weights only this part of the way to its elite.
const PACE: f32 = 0.6;
/// The strain that a lost match counts as.
const DEFEAT: i64 = 1500;

pub(crate) struct AttackTraining {
    seed: u64,
    /// The options of its games.
    game: Options,
    width: usize,
    contest: Contest,
    max_moves: u64,
    /// With some, the samples play alone.
    garbage: Option<u32>,
    mean: Taste,
    deviations: [f32; FEATURES],
}

impl Training for AttackTraining {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        Ok(Self {
            seed,
            contest: Contest::new(options, 200, 4, 1)?,
            max_moves: (options.about("The moves after which a game stops.")).number(
                "max_moves",
                300,
                1..=1_000_000,
            )?,
            width: read_width(options, 12)?,
            garbage: options
                .about("Has the samples play alone, with so many rows rising for each hundred pieces of every second trial.")
                .optional("garbage", 0..=200)?,
            game: read_game(options)?.seed(seed),
            mean: Taste::FIRST,
            deviations: Taste::FIRST.0.map(first_deviation),
        })
    }

    fn step(&mut self, generation: u64, threads: usize) -> Result<CurvePoint> {
        let (rng, round) = (&mut Rng::new(self.seed, generation), (generation, threads));
        let sample = || sample(&self.mean.0, &self.deviations, rng);
        let (elite, totals) = match self.garbage {
            Some(garbage) => (self.contest).hold(round, sample, |weights, episode| {
                self.try_alone(weights, garbage, episode)
            }),
            None => (self.contest).hold_duels(round, &self.mean.0, sample, |pair, episode| {
                self.duel(pair, episode)
            }),
        }?;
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

    fn resume(
        &mut self,
        learnt: &Learnt,
        mut progress: Progress,
        _: &mut dyn BufRead,
    ) -> Result<()> {
        if let Some(known) = progress
            .deviations
            .as_mut()
            .filter(|it| it.len() == FIRST_FEATURES)
        {
            known.extend(&self.deviations[FIRST_FEATURES..]);
        }
        (self.mean, self.deviations) = (Taste(learnt.numbers()), deviations_of(&progress)?);
        Ok(())
    }

    fn store(&self, progress: &mut Progress) {
        progress.deviations = Some(self.deviations.into());
    }
}

impl AttackTraining {
    fn bot(&self, weights: [f32; FEATURES]) -> Attacker {
        Attacker {
            taste: Some(Taste(weights)),
            width: self.width,
            previews: PREVIEWS,
        }
    }

    /// Gives the first player's lead, and totals whose points are the attack.
    ///
    /// Who wins is mostly luck, so the lead also counts how near each turn left either to losing.
    fn duel(&self, pair: [[f32; FEATURES]; 2], episode: u64) -> Result<(i64, CurvePoint)> {
        let max_turns = self.max_moves.min(Versus::MAX_TURNS.into());
        let mut versus = Versus::new(
            &self
                .game
                .clone()
                .episode(episode)
                .set("max_turns", max_turns),
        )?;
        let ([first, second], mut lead) = (pair.map(|weights| self.bot(weights)), 0);
        while !versus.is_over() {
            versus.play([
                first.best_in(versus.seat(0))?,
                second.best_in(versus.seat(1))?,
            ])?;
            lead += strain(versus.seat(1)) - strain(versus.seat(0));
        }
        let [first, second] = versus.losers().map(i64::from);
        let attacks = versus
            .games()
            .iter()
            .map(|game| u64::from(game.position().attack()));
        let totals = CurvePoint {
            games: 2,
            moves: 2 * versus.turns().len() as u64,
            points: attacks.sum(),
            wins: (2 - first - second) as u64,
        };
        Ok((lead + DEFEAT * (second - first), totals))
    }

    /// Its points are the attack, and a game that lasts all its moves counts as won.
    fn try_alone(
        &self,
        weights: [f32; FEATURES],
        garbage: u32,
        episode: u64,
    ) -> Result<CurvePoint> {
        let bot = self.bot(weights);
        let mut game = GuidelineTetris::new(&self.game.clone().episode(episode))?;
        // Every sample meets the same pieces and the same garbage.
        let (rng, mut waiting) = (&mut Rng::new(self.seed, episode), Vec::new());
        let rows_a_hundred = garbage * u32::from(episode % 2 == 1);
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

/// The options of the game that change how it is best played.
fn read_game(options: &mut OptionReader) -> Result<Options> {
    let rules = RuleSet::read(options)?;
    let rotation = Rotation::read(options, rules)?;
    Ok((Options::new()
        .set("rules", rules)
        .set("kicks", rotation.kicks))
    .set("half_turns", rotation.half_turns))
}

/// The square of how far a player's mean height and waiting rows are past eight.
fn strain(seat: Seat) -> i64 {
    let heights = seat.positions[0]
        .bitboard()
        .columns()
        .map(|column| u64::BITS - column.leading_zeros());
    let tenths =
        i64::from(heights.iter().sum::<u32>()) + 10 * i64::from(seat.defences[0].waiting_rows());
    (tenths - 80).clamp(0, 120).pow(2) / 100
}

fn first_deviation(weight: f32) -> f32 {
    // A small guess may be wrong in its sign.
    let size = if weight == 0.0 { 0.3 } else { weight.abs() };
    FIRST_SPREAD * (size + size.min(0.5))
}
