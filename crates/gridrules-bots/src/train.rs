//! Trains the weights of the bots that learn.

use std::any::Any;
use std::fmt;
use std::io::{self, BufRead, Write};
use std::path::Path;

use gridrules::quote::quoted;
use gridrules::traits::OptionReader;
use gridrules::{Game, OptionRow, Spec, bail, interrupt};

use crate::registry::{TRAINERS, read_seed};
use crate::stored::{self, Progress};
use crate::twenty48::Coherence;
use crate::weights::Learnt;
use crate::{Error, ErrorKind, Result, Weights, parallel};

/// Training deals from this episode on, so that a bot is never measured on a game that it trained on.
pub(crate) const FIRST_EPISODE: u64 = 1 << 63;
/// The most points of a curve, which keeps a file's JSON within its limit.
const MAX_POINTS: u64 = 100_000;

/// Totals over a stretch of training: 1,000 games of `ntuple`, or a generation of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The games played.
    pub games: u64,
    /// Their moves.
    pub moves: u64,
    /// The sum of their scores, or for `attacker` of their attack.
    pub points: u64,
    /// How many were won, or for `attacker` were not lost.
    pub wins: u64,
}

impl CurvePoint {
    pub(crate) fn of(game: &impl Game) -> Self {
        Self {
            games: 1,
            moves: game.moves(),
            points: game.score().cast_unsigned(),
            wins: game.is_won().into(),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            games: self.games.saturating_add(other.games),
            moves: self.moves.saturating_add(other.moves),
            points: self.points.saturating_add(other.points),
            wins: self.wins.saturating_add(other.wins),
        }
    }
}

/// A way of learning one bot's weights.
pub(crate) trait Training: Any + Send + Sync {
    /// Declares its options.
    fn new(options: &mut OptionReader, seed: u64) -> Result<Self>
    where
        Self: Sized;

    /// Makes the step of this number, whole or not at all.
    fn step(&mut self, step: u64, threads: usize) -> Result<CurvePoint>;

    fn learnt(&self) -> Result<Learnt>;

    /// Takes back what [`Self::store`] and [`Self::write_records`] gave.
    fn resume(
        &mut self,
        learnt: &Learnt,
        progress: Progress,
        records: &mut dyn BufRead,
    ) -> Result<()>;

    /// Adds what it needs beside the weights in order to go on.
    fn store(&self, _: &mut Progress) {}

    fn write_records(&self, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Where a step is a game, how many make a point of the curve.
    fn games_a_point(&self) -> Option<u64> {
        None
    }
}

/// The refusal of a `training` that is another trainer's.
pub(crate) fn misfit() -> Error {
    Error::new(
        ErrorKind::Weights,
        "the file's `training` does not fit its weights",
    )
}

pub(crate) struct TrainerRow {
    name: &'static str,
    bot: &'static str,
    usual_steps: u64,
    start: fn(&mut OptionReader) -> Result<Box<dyn Training>>,
}

impl TrainerRow {
    pub(crate) const fn of<T: Training>(
        name: &'static str,
        bot: &'static str,
        usual_steps: u64,
    ) -> Self {
        Self {
            name,
            bot,
            usual_steps,
            start: |options| {
                let seed = read_seed(options)?;
                Ok(Box::new(T::new(options, seed)?))
            },
        }
    }

    fn named(name: &str) -> Result<&'static Self> {
        let Some(found) = TRAINERS.iter().find(|row| row.name == name) else {
            let names = Trainer::names().collect::<Vec<_>>().join(", ");
            bail!(
                Spec,
                "there is no trainer {}: the trainers are {names}",
                quoted(name)
            );
        };
        Ok(found)
    }
}

/// Learns [`Weights`]. A spec names the trainer, with its [options](Self::options). `coherence` trains
/// the bot `ntuple`, and each of the others the bot of its own name.
///
/// | name | method | one step |
/// | --- | --- | --- |
/// | `coherence` | afterstate TD(λ) with temporal coherence, retries, restarts and averaging | a generation of 32 games |
/// | `ntuple` | `coherence`, counted in games | a game |
/// | `contour` | value iteration on the risk of losing | a generation |
/// | `linear` | noisy cross-entropy | a generation |
/// | `attacker` | the same, from a guess and by matches | a generation |
///
/// The weights depend only on the spec and the number of steps: not on threads, stops or resumes.
///
/// ```
/// use gridrules_bots::{Bot, Trainer};
///
/// let mut trainer = Trainer::new(&"linear(rows=6,population=20,elite=4,trials=2)".parse()?)?;
/// trainer.train(5)?;
/// let (first, last) = (trainer.curve()[0], trainer.curve()[4]);
/// assert!(last.points > first.points);
/// let bot = Bot::new(&"linear".parse()?, Some(&trainer.weights()))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer {
    spec: Spec,
    row: &'static TrainerRow,
    method: Box<dyn Training>,
    curve: Vec<CurvePoint>,
    threads: usize,
}

impl Trainer {
    /// Starts at step 0.
    pub fn new(spec: &Spec) -> Result<Self> {
        let row = TrainerRow::named(&spec.name)?;
        let (method, options) = spec.options.read(row.name, row.start)?;
        Ok(Self {
            spec: Spec::new(row.name, options),
            row,
            method,
            curve: Vec::new(),
            threads: 1,
        })
    }

    /// The name of every trainer.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TRAINERS.iter().map(|row| row.name)
    }

    /// A row for each option of the trainer that a spec names.
    pub fn options(spec: &Spec) -> Result<Vec<OptionRow>> {
        let row = TrainerRow::named(&spec.name)?;
        spec.options.describe(row.name, row.start)
    }

    /// Goes on from where [`Self::save`] left off.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        stored::load(path.as_ref(), |bytes| {
            let (weights, training) = stored::read_start(bytes)?;
            let trainer = Self::resume(weights, training, bytes);
            let trainer = trainer.map_err(|error| match error.kind() {
                ErrorKind::Spec => error.within(ErrorKind::Weights, "its `training`"),
                _ => error,
            })?;
            stored::read_end(bytes).map(|()| trainer)
        })
    }

    fn resume(
        weights: Weights,
        training: Option<Progress>,
        rest: &mut dyn BufRead,
    ) -> Result<Self> {
        let Some(training) = training else {
            bail!(Weights, "the file has no `training` to go on from");
        };
        let mut trainer = Self::new(&training.spec()?)?;
        if trainer.row.bot != weights.bot() {
            return Err(misfit());
        }
        trainer.curve = training.curve.iter().map(Into::into).collect();
        trainer.method.resume(&weights.learnt, training, rest)?;
        let possible =
            |point: &CurvePoint| (1..1 << 32).contains(&point.games) && point.wins <= point.games;
        if !trainer.curve.iter().all(possible) || trainer.steps() > trainer.max_steps() {
            bail!(Weights, "no training gives the file's `curve`");
        }
        Ok(trainer)
    }

    /// Writes the weights, with all that [`Self::load`] needs. The file is never left half written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let progress = Progress::new(&self.spec, &self.curve)?;
        stored::save(path.as_ref(), &self.try_weights()?, progress, &*self.method)
    }

    /// Sets the most threads that it trains on, from 1 to 256. `coherence` and `ntuple` use up to four, and `contour` one.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.threads = parallel::checked(threads)?;
        Ok(())
    }

    /// Makes this many more steps. Passing [`Self::max_steps`] in all is an error.
    ///
    /// A step is made whole or not at all, so one that is [stopped](interrupt) keeps those before it.
    pub fn train(&mut self, steps: u64) -> Result<()> {
        let (done, most) = (self.steps(), self.max_steps());
        if steps > most - done {
            bail!(
                Spec,
                "{} trains for at most {most} steps in all",
                self.spec.name
            );
        }
        let steps_a_point = self.steps_a_point();
        for step in done..done + steps {
            interrupt::check()?;
            self.curve
                .try_reserve(1)
                .map_err(|_| Error::out_of_memory(ErrorKind::Weights, "the learning curve"))?;
            let played = self.method.step(step, self.threads)?;
            match self.curve.last_mut() {
                Some(last) if step % steps_a_point != 0 => *last = last.plus(played),
                _ => self.curve.push(played),
            }
        }
        Ok(())
    }

    /// [`Self::train`] [under](interrupt::unless_stopped) `keep_going`. It returns early once that says no.
    pub fn train_while(&mut self, steps: u64, keep_going: impl FnMut() -> bool) -> Result<()> {
        interrupt::unless_stopped(keep_going, || self.train(steps)).map(drop)
    }

    /// The name of the bot, and every option.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The steps made so far.
    pub fn steps(&self) -> u64 {
        match self.method.games_a_point() {
            Some(_) => self.curve.iter().map(|point| point.games).sum(),
            None => self.curve.len() as u64,
        }
    }

    /// The steps of a training whose length nobody chose.
    pub fn usual_steps(&self) -> u64 {
        self.row.usual_steps
    }

    /// The steps that make a point of the [curve](Self::curve): 1,000 where they are games, and else 1.
    pub fn steps_a_point(&self) -> u64 {
        self.method.games_a_point().unwrap_or(1)
    }

    /// The most steps that it makes: 100 million games, or 100,000 generations.
    pub fn max_steps(&self) -> u64 {
        MAX_POINTS * self.steps_a_point()
    }

    /// The learning curve. The last point of `ntuple` grows until it has its 1,000 games.
    pub fn curve(&self) -> &[CurvePoint] {
        &self.curve
    }

    /// The weights as they stand. Further training does not change them.
    ///
    /// # Panics
    ///
    /// For `coherence` and `ntuple`, without the memory for a copy of 256 MiB.
    pub fn weights(&self) -> Weights {
        self.try_weights().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Like [`Self::weights`], but a lack of memory is an error.
    pub fn try_weights(&self) -> Result<Weights> {
        Ok(Weights::new(self.row.bot, self.method.learnt()?))
    }

    /// The `count` most used weights of `coherence`, in the form that the built-in network is kept in.
    pub fn compact_weights(&self, count: usize) -> Result<Vec<u8>> {
        match (&*self.method as &dyn Any).downcast_ref::<Coherence>() {
            Some(method) => method.compact(count),
            None => bail!(Spec, "only coherence makes a compact network"),
        }
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trainer({}, {} steps)", self.spec, self.steps())
    }
}
