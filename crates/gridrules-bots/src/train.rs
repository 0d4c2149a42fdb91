//! Trains the weights of the bots that learn.

use std::fmt;
use std::io::BufRead;
use std::path::Path;

use gridrules::plumbing::memory;
use gridrules::plumbing::quote::quoted;
use gridrules::{Game, Options, Spec};

use crate::error::{bail, ensure};
use crate::options;
use crate::parallel::MAX_THREADS;
use crate::stored::{self, Ahead, Training};
use crate::tetris::{AttackTraining, CrossEntropy, ValueIteration};
use crate::twenty48::{Coherence, Compact};
use crate::weights::Learnt;
use crate::{Error, ErrorKind, Result, Weights};

/// Training deals from this episode on, so that a bot is never measured on a game that it trained on.
pub(crate) const FIRST_EPISODE: u64 = 1 << 63;
/// The most points of a curve, which keeps a file's JSON within its limit.
const MAX_POINTS: u64 = 100_000;
const NTUPLE_GAMES_A_POINT: u64 = 1000;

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
    /// How many were won, or for `attacker` lasted to their last move.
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

/// Learns [`Weights`]. A spec names the trainer, with these options and `seed`. `coherence` trains the
/// bot `ntuple`, and each of the others the bot of its own name.
///
/// | name | method | one step | options, with their defaults |
/// | --- | --- | --- | --- |
/// | `coherence` | afterstate TD(λ) with temporal coherence, restarts and averaging | a generation of 32 games | `decay=0.5`, which is λ; `restart=0.6` |
/// | `ntuple` | `coherence`, counted in games | a game | the same |
/// | `contour` | value iteration on the risk of losing | a generation | `moves=100000`, in a generation |
/// | `linear` | noisy cross-entropy | a generation | `rows=10`, `cols=10`, `population=100`, `elite=10`, `trials=10`, `noise=4`, `max_moves=100000` |
/// | `attacker` | the same, from a guess | a generation | `population=40`, `elite=10`, `trials=2`, `max_moves=300`, `width=20`, `garbage=50` |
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
    method: Method,
    curve: Vec<CurvePoint>,
    threads: usize,
}

enum Method {
    Coherence(Box<Coherence>),
    Linear(CrossEntropy),
    Contour(ValueIteration),
    Attacker(Box<AttackTraining>),
}

impl Trainer {
    /// Starts at step 0.
    pub fn new(spec: &Spec) -> Result<Self> {
        let (method, spec) = options::read(spec, |options| match spec.name.as_str() {
            "ntuple" if spec.options.get("rate").is_some() => bail!(
                Spec,
                "ntuple has no option \"rate\": each weight finds its own, so leave it out"
            ),
            "coherence" | "ntuple" => {
                Coherence::new(options).map(|method| Method::Coherence(method.into()))
            }
            "linear" => CrossEntropy::new(options, &spec.options).map(Method::Linear),
            "contour" => ValueIteration::new(options).map(Method::Contour),
            "attacker" => {
                AttackTraining::new(options).map(|method| Method::Attacker(method.into()))
            }
            other => bail!(
                Spec,
                "the trainers are coherence, ntuple, contour, linear and attacker, not {}",
                quoted(other)
            ),
        })?;
        Ok(Self {
            spec,
            method,
            curve: Vec::new(),
            threads: 1,
        })
    }

    /// Goes on from where [`Self::save`] left off.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        stored::load(path.as_ref(), |bytes| {
            let (weights, training) = stored::read_start(bytes)?;
            let trainer = Self::resume(weights, training, bytes);
            let trainer = trainer.map_err(|error| Error::new(ErrorKind::Weights, error))?;
            stored::read_end(bytes).map(|()| trainer)
        })
    }

    fn resume(
        weights: Weights,
        training: Option<Training>,
        rest: &mut dyn BufRead,
    ) -> Result<Self> {
        let Some(training) = training else {
            bail!(Weights, "the file has no `training` to go on from");
        };
        let mut spec: Spec = training.spec.parse()?;
        // Up to 0.2.0, `ntuple` learnt at one `rate` and kept nothing beside its weights.
        let is_plain = spec.name == "ntuple" && training.records.is_none();
        if is_plain {
            let kept = spec.options.iter().filter(|&(name, _)| name != "rate");
            spec.options = kept.fold(Options::new(), |all, (name, value)| all.set(name, value));
        }
        let mut trainer = Self::new(&spec)?;
        trainer.curve = training.curve.iter().map(Into::into).collect();
        let counts_games = trainer.counts_games();
        match (&mut trainer.method, weights.0, training.deviations) {
            (Method::Coherence(method), Learnt::NTuple(trained), None) if is_plain => {
                method.adopt(&trained.network)?
            }
            (Method::Coherence(method), Learnt::NTuple(_), None) => {
                let (Some(games), Some(records)) = (training.games, training.records) else {
                    bail!(Weights, "the file's `training` lacks `games` or `records`");
                };
                method.resume(&games)?;
                match training.ahead {
                    None if !counts_games => method.generations = trainer.curve.len() as u64,
                    Some(ahead) if counts_games && ahead.is_possible() => {
                        method.generations = ahead.generations;
                        method.uncounted = ahead.uncounted.iter().map(Into::into).collect();
                    }
                    _ => bail!(Weights, "no training gives the file's `ahead`"),
                }
                records.read(rest, |index, entry| method.set(index, entry))?
            }
            (Method::Linear(method), Learnt::Linear(mean), Some(deviations)) => {
                method.resume(mean, &deviations)?
            }
            (Method::Contour(method), Learnt::Contour(bot), None) => method.bot = bot,
            (Method::Attacker(method), Learnt::Attacker(mean), Some(deviations)) => {
                method.resume(mean, &deviations)?
            }
            _ => bail!(Weights, "the file's `training` does not fit its weights"),
        }
        let possible =
            |point: &CurvePoint| (1..1 << 32).contains(&point.games) && point.wins <= point.games;
        if !trainer.curve.iter().all(possible) || trainer.steps() > trainer.max_steps() {
            bail!(Weights, "no training gives the file's `curve`");
        }
        Ok(trainer)
    }

    /// Writes the weights, with all that [`Self::load`] needs. The file is never left half written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let deviations = match &self.method {
            Method::Coherence(_) | Method::Contour(_) => None,
            Method::Linear(method) => Some(method.deviations.to_vec()),
            Method::Attacker(method) => Some(method.deviations.to_vec()),
        };
        if !memory::has_room(size_of_val(&self.curve[..])) {
            return Err(Error::out_of_memory(
                ErrorKind::Weights,
                "the learning curve",
            ));
        }
        let mut training = Training::new(self.spec.to_string(), deviations, &self.curve);
        let counting = self.coherence().filter(|_| self.counts_games());
        training.ahead = counting.map(|method| Ahead {
            generations: method.generations,
            uncounted: method.uncounted.iter().map(Into::into).collect(),
        });
        stored::save(
            path.as_ref(),
            &self.try_weights()?,
            training,
            self.coherence(),
        )
    }

    /// Sets the most threads that it trains on, from 1 to 256. `coherence` and `ntuple` use up to four, and `contour` one.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        ensure!(
            (1..=MAX_THREADS).contains(&threads),
            Spec,
            "a trainer has 1 to {MAX_THREADS} threads, not {threads}"
        );
        self.threads = threads;
        Ok(())
    }

    /// Makes this many more steps. Passing [`Self::max_steps`] in all is an error.
    pub fn train(&mut self, steps: u64) -> Result<()> {
        self.train_while(steps, || true)
    }

    /// Like [`Self::train`], but asks `keep_going` now and then, and returns early once that says no.
    /// A step is made whole or not at all.
    pub fn train_while(&mut self, steps: u64, mut keep_going: impl FnMut() -> bool) -> Result<()> {
        let (done, most) = (self.steps(), self.max_steps());
        if steps > most - done {
            bail!(
                Spec,
                "{} trains for at most {most} steps in all",
                self.spec.name
            );
        }
        let (counts_games, threads) = (self.counts_games(), self.threads);
        for step in done..done + steps {
            self.curve
                .try_reserve(1)
                .map_err(|_| Error::out_of_memory(ErrorKind::Weights, "the learning curve"))?;
            let played = match &mut self.method {
                Method::Coherence(_) if !keep_going() => None,
                Method::Coherence(method) if counts_games => Some(method.next_game(threads)),
                Method::Coherence(method) => Some(method.next_generation(threads)),
                Method::Linear(method) => method.breed(step, threads, &mut keep_going),
                Method::Contour(method) => method.learn(step, &mut keep_going),
                Method::Attacker(method) => method.breed(step, threads, &mut keep_going),
            };
            let extends_last_point = counts_games && step % NTUPLE_GAMES_A_POINT != 0;
            match (played, self.curve.last_mut()) {
                (None, _) => break,
                (Some(played), Some(last)) if extends_last_point => *last = last.plus(played),
                (Some(played), _) => self.curve.push(played),
            }
        }
        Ok(())
    }

    /// The name of the bot, and every option.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The steps made so far.
    pub fn steps(&self) -> u64 {
        match self.counts_games() {
            true => self.curve.iter().map(|point| point.games).sum(),
            false => self.curve.len() as u64,
        }
    }

    /// The most steps that it makes: 100 million games, or 100,000 generations.
    pub fn max_steps(&self) -> u64 {
        match self.counts_games() {
            true => MAX_POINTS * NTUPLE_GAMES_A_POINT,
            false => MAX_POINTS,
        }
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
    #[doc(hidden)]
    pub fn try_weights(&self) -> Result<Weights> {
        Ok(Weights(match &self.method {
            Method::Coherence(method) => Learnt::NTuple(method.averaged()?),
            Method::Linear(method) => Learnt::Linear(method.mean),
            Method::Contour(method) => Learnt::Contour(method.bot.clone()),
            Method::Attacker(method) => Learnt::Attacker(method.mean),
        }))
    }

    /// The file of the built-in network, with so many of the weights of `coherence`.
    #[doc(hidden)]
    pub fn compact_weights(&self, count: usize) -> Result<Vec<u8>> {
        let Some(method) = self.coherence() else {
            bail!(Spec, "only coherence makes a compact network");
        };
        Ok(Compact::pack(
            &method.averaged()?.network,
            method.usage(),
            count,
        ))
    }

    fn counts_games(&self) -> bool {
        self.spec.name == "ntuple"
    }

    fn coherence(&self) -> Option<&Coherence> {
        match &self.method {
            Method::Coherence(method) => Some(method),
            _ => None,
        }
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trainer({}, {} steps)", self.spec, self.steps())
    }
}
