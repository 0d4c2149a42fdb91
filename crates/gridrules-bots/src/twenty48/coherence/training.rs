//! The two trainers of `ntuple`, which learn alike and count their steps differently.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};

use gridrules::traits::OptionReader;
use gridrules::twenty48::USUAL_FOUR_PERCENT;
use gridrules::{bail, ensure};

use super::{Coherence, Lane, Settings, Spawns};
use crate::stored::{Ahead, Progress};
use crate::table::Table;
use crate::train::{Training, misfit};
use crate::weights::Learnt;
use crate::{CurvePoint, Result};

impl Training for Coherence {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        let decay = options
            .about("The λ of TD(λ).")
            .real("decay", 0.65, 0.0..=1.0)?;
        let forgetting = options
            .about("The share of a weight's past errors that each new one wipes out, so that it can learn again.")
            .real("forgetting", 0.0001, 0.0..=0.001)?;
        let retry = options
            .about("The chance that a lost game goes on from a few moves before its end.")
            .real("retry", 0.9, 0.0..=0.95)?;
        let restart = options
            .about("The chance that a game that is not retried goes back to one of its earlier boards, in place of a deal.")
            .real("restart", 0.6, 0.0..=0.9)?;
        let spawns = options
            .about("That option of the games that it trains on.")
            .number("four_percent", USUAL_FOUR_PERCENT, 0..=100)
            .map(Spawns::new)?;
        let settings = Settings {
            decay,
            forgetting,
            retry,
            restart,
            spawns,
        };
        Self::with(seed, settings, None)
    }

    fn step(&mut self, _: u64, threads: usize) -> Result<CurvePoint> {
        let ended = self.learn(threads).into_iter();
        Ok(ended.fold(CurvePoint::default(), CurvePoint::plus))
    }

    fn learnt(&self) -> Result<Learnt> {
        self.averaged().map(Learnt::Table)
    }

    fn resume(&mut self, _: &Learnt, progress: Progress, rest: &mut dyn BufRead) -> Result<()> {
        if progress.deviations.is_some() {
            return Err(misfit());
        }
        let (Some(games), Some(records)) = (progress.games, progress.records) else {
            bail!(Weights, "the file's `training` lacks `games` or `records`");
        };
        match games[..].try_into() {
            Ok(all) if games.iter().all(Lane::is_possible) => self.lanes = all,
            _ => bail!(Weights, "no training gives the file's `games`"),
        }
        ensure!(
            progress.ahead.is_none(),
            Weights,
            "no training gives the file's `ahead`"
        );
        self.generations = progress.curve.len() as u64;
        records.read(rest, |index, entry| self.set(index, entry))
    }

    fn store(&self, progress: &mut Progress) {
        progress.games = Some(self.lanes.into());
        progress.records = Some(Table::of(self.entries()));
    }

    fn write_records(&self, file: &mut dyn Write) -> io::Result<()> {
        Table::write(file, self.entries())
    }
}

/// [`Coherence`], whose steps are games. It still learns a generation at a time, so where a training
/// stops changes nothing.
pub(crate) struct ByGames {
    learner: Coherence,
    /// The games of the last generation that no step has given yet.
    uncounted: VecDeque<CurvePoint>,
}

impl Training for ByGames {
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self> {
        Ok(Self {
            learner: Coherence::new(options, seed)?,
            uncounted: VecDeque::new(),
        })
    }

    /// The next whole game to end, with the moves of the retries and restarts before it.
    fn step(&mut self, _: u64, threads: usize) -> Result<CurvePoint> {
        let mut played = CurvePoint::default();
        while played.games == 0 {
            match self.uncounted.pop_front() {
                Some(ended) => played = played.plus(ended),
                None => self.uncounted = self.learner.learn(threads).into(),
            }
        }
        Ok(played)
    }

    fn learnt(&self) -> Result<Learnt> {
        self.learner.learnt()
    }

    fn resume(
        &mut self,
        learnt: &Learnt,
        mut progress: Progress,
        rest: &mut dyn BufRead,
    ) -> Result<()> {
        // Up to 0.2.0 a file had only the weights.
        if let (None, None, Some(trained)) =
            (&progress.records, &progress.deviations, learnt.as_table())
        {
            return self.learner.adopt(&trained.network);
        }
        let Some(ahead) = progress.ahead.take().filter(Ahead::is_possible) else {
            bail!(Weights, "no training gives the file's `ahead`");
        };
        self.learner.resume(learnt, progress, rest)?;
        self.learner.generations = ahead.generations;
        self.uncounted = ahead.uncounted.iter().map(Into::into).collect();
        Ok(())
    }

    fn store(&self, progress: &mut Progress) {
        self.learner.store(progress);
        progress.ahead = Some(Ahead {
            generations: self.learner.generations,
            uncounted: self.uncounted.iter().map(Into::into).collect(),
        });
    }

    fn write_records(&self, file: &mut dyn Write) -> io::Result<()> {
        self.learner.write_records(file)
    }

    fn games_a_point(&self) -> Option<u64> {
        Some(1000)
    }
}
