//! The noisy cross-entropy method of Szita and Lőrincz (2006): sample weights, and move to the best.

use std::io::BufRead;

use gridrules::tetris::{ResearchRules, ResearchTetris};
use gridrules::traits::OptionReader;
use gridrules::{Options, Rng, bail, interrupt};

use super::Linear;
use crate::stored::Progress;
use crate::train::{FIRST_EPISODE, Training, misfit};
use crate::weights::Learnt;
use crate::{CurvePoint, Result, parallel};

/// The spread that training starts with.
const FIRST_DEVIATION: f32 = 10.0;
/// Only the ratios of the weights matter, so the mean is scaled back to this length. Otherwise it
/// would outgrow the noise.
const LENGTH: f32 = 30.0;
const MAX_TRIALS: u64 = 10_000;

pub(crate) struct CrossEntropy {
    seed: u64,
    game: Options,
    contest: Contest,
    noise: f32,
    max_moves: u64,
    mean: Linear,
    deviations: [f32; 8],
}

/// How the samples of a generation are tried and chosen.
pub(super) struct Contest {
    population: usize,
    elite: usize,
    trials: u64,
}

impl Contest {
    /// By default, one sample in `share` is of the elite.
    pub(super) fn new(
        options: &mut OptionReader,
        population: usize,
        share: usize,
        trials: u64,
    ) -> Result<Self> {
        let population = options.about("The samples of a generation.").number(
            "population",
            population,
            2..=10_000,
        )?;
        options.about(
            "How many of them the weights move to. Its default and limit follow `population`.",
        );
        Ok(Self {
            population,
            elite: options.number("elite", population.div_ceil(share), 1..=population)?,
            trials: options.about("The games that each sample plays.").number(
                "trials",
                trials,
                1..=MAX_TRIALS,
            )?,
        })
    }

    /// Has each sample play the generation's episodes. Gives the elite, and the totals of all.
    pub(super) fn hold<const N: usize>(
        &self,
        (generation, threads): (u64, usize),
        mut sample: impl FnMut() -> [f32; N],
        play: impl Fn([f32; N], u64) -> Result<CurvePoint> + Sync,
    ) -> Result<(Vec<[f32; N]>, CurvePoint)> {
        let samples: Vec<_> = (0..self.population).map(|_| sample()).collect();
        let first = FIRST_EPISODE + generation * MAX_TRIALS;
        let totals = parallel::map(samples.len(), threads, |index| {
            (first..first + self.trials).try_fold(CurvePoint::default(), |total, episode| {
                Ok(total.plus(play(samples[index], episode)?))
            })
        })?;
        let mut ranked: Vec<_> = totals.iter().zip(samples).collect();
        // Early samples score nothing, and differ only in how long they last.
        ranked.sort_by_key(|(total, _)| std::cmp::Reverse((total.points, total.moves)));
        let elite = ranked[..self.elite]
            .iter()
            .map(|&(_, sample)| sample)
            .collect();
        Ok((
            elite,
            totals
                .into_iter()
                .fold(CurvePoint::default(), CurvePoint::plus),
        ))
    }

    /// The same for a game of two, in which each sample meets its mirror image about the mean. So one
    /// match judges two samples. `play` gives the first one's lead.
    pub(super) fn hold_duels<const N: usize>(
        &self,
        (generation, threads): (u64, usize),
        mean: &[f32; N],
        mut sample: impl FnMut() -> [f32; N],
        play: impl Fn([[f32; N]; 2], u64) -> Result<(i64, CurvePoint)> + Sync,
    ) -> Result<(Vec<[f32; N]>, CurvePoint)> {
        let paired = |own: [f32; N]| [own, std::array::from_fn(|at| 2.0 * mean[at] - own[at])];
        let pairs: Vec<_> = (0..self.population.div_ceil(2))
            .map(|_| paired(sample()))
            .collect();
        let results = parallel::map(pairs.len(), threads, |index| {
            // Both have the same pieces, so each pair can have its own episodes.
            let first =
                FIRST_EPISODE + (generation * pairs.len() as u64 + index as u64) * self.trials;
            (first..first + self.trials).try_fold(
                (0, CurvePoint::default()),
                |(lead, total), episode| {
                    play(pairs[index], episode)
                        .map(|(more, played)| (lead + more, total.plus(played)))
                },
            )
        })?;
        let mut ranked: Vec<_> = (results.iter().zip(pairs))
            .flat_map(|(&(lead, _), [first, second])| [(lead, first), (-lead, second)])
            .collect();
        ranked.sort_by_key(|&(lead, _)| std::cmp::Reverse(lead));
        let elite = ranked[..self.elite].iter().map(|&(_, sample)| sample);
        let totals = results.into_iter().map(|(_, total)| total);
        Ok((
            elite.collect(),
            totals.fold(CurvePoint::default(), CurvePoint::plus),
        ))
    }
}

impl Training for CrossEntropy {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        let (rows, cols) = options.size((10, 10), ResearchRules::ROWS, ResearchRules::COLS)?;
        let contest = Contest::new(options, 100, 10, 10)?;
        options
            .about("Added to each variance, so that the search does not settle early. It fades.");
        Ok(Self {
            seed,
            game: Options::new()
                .seed(seed)
                .rows(rows.into())
                .cols(cols.into()),
            contest,
            noise: options.real("noise", 4.0, 0.0..=100.0)?,
            max_moves: (options.about("The moves after which a game stops.")).number(
                "max_moves",
                100_000,
                1..=1_000_000_000,
            )?,
            mean: Linear([0.0; 8]),
            deviations: [FIRST_DEVIATION; 8],
        })
    }

    fn step(&mut self, generation: u64, threads: usize) -> Result<CurvePoint> {
        let rng = &mut Rng::new(self.seed, generation);
        let (elite, totals) = self.contest.hold(
            (generation, threads),
            || sample(&self.mean.0, &self.deviations, rng),
            |weights, episode| self.try_out(Linear(weights), episode),
        )?;
        self.fit(&elite, generation);
        Ok(totals)
    }

    fn learnt(&self) -> Result<Learnt> {
        Ok(Learnt::list(&self.mean.0))
    }

    fn resume(&mut self, learnt: &Learnt, progress: Progress, _: &mut dyn BufRead) -> Result<()> {
        (self.mean, self.deviations) = (Linear(learnt.numbers()), deviations_of(&progress)?);
        Ok(())
    }

    fn store(&self, progress: &mut Progress) {
        progress.deviations = Some(self.deviations.into());
    }
}

impl CrossEntropy {
    fn try_out(&self, sample: Linear, episode: u64) -> Result<CurvePoint> {
        let mut game = ResearchTetris::new(&self.game.clone().episode(episode))?;
        while game.moves() < self.max_moves && !game.is_over() {
            if game.moves().is_multiple_of(1024) {
                interrupt::check()?;
            }
            game.step(sample.act(game.position()))?;
        }
        Ok(CurvePoint::of(&game))
    }

    fn fit(&mut self, elite: &[[f32; 8]], generation: u64) {
        let (mean, variances) = moments(elite);
        let length = mean
            .iter()
            .map(|weight| weight * weight)
            .sum::<f32>()
            .sqrt();
        let scale = LENGTH / length.max(LENGTH);
        let noise = self.noise / (1.0 + generation as f32 / 10.0);
        self.mean = Linear(mean.map(|weight| weight * scale));
        self.deviations = variances.map(|variance| (variance * scale * scale + noise).sqrt());
    }
}

pub(super) fn sample<const N: usize>(
    mean: &[f32; N],
    deviations: &[f32; N],
    rng: &mut Rng,
) -> [f32; N] {
    std::array::from_fn(|at| mean[at] + deviations[at] * normal(rng))
}

/// The mean and the variance of each weight.
pub(super) fn moments<const N: usize>(samples: &[[f32; N]]) -> ([f32; N], [f32; N]) {
    let average = |term: &dyn Fn(&[f32; N]) -> f32| {
        samples.iter().map(term).sum::<f32>() / samples.len() as f32
    };
    let mean: [f32; N] = std::array::from_fn(|at| average(&|sample| sample[at]));
    let variance = |at: usize| average(&|sample| (sample[at] - mean[at]) * (sample[at] - mean[at]));
    (mean, std::array::from_fn(variance))
}

pub(super) fn deviations_of<const N: usize>(progress: &Progress) -> Result<[f32; N]> {
    let deviations = progress.deviations.as_deref().ok_or_else(misfit)?;
    let is_possible = |deviation: &f32| (0.0..=1e6).contains(deviation);
    match deviations.try_into() {
        Ok(all) if deviations.iter().all(is_possible) => Ok(all),
        _ => bail!(Weights, "no training gives the file's `deviations`"),
    }
}

/// Nearly a standard normal number. A logarithm would not round alike on every platform.
fn normal(rng: &mut Rng) -> f32 {
    let sum: u32 = (0..12).map(|_| rng.below(1 << 20)).sum();
    sum as f32 / (1 << 20) as f32 - 6.0
}
