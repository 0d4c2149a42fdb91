//! Matches of Tetris between two players, with their tallies.
//!
//! ```
//! use gridrules::Options;
//! use gridrules_bots::contest::{Contest, OwnBot};
//!
//! let (stacker, random) = (OwnBot::new("stacker".parse()?), OwnBot::new("random".parse()?));
//! let mut contest = Contest::new(&Options::new().seed(7), [Box::new(stacker), Box::new(random)])?;
//! for _ in 0..3 {
//!     assert_eq!(contest.play()?.versus.winner(), Some(0));
//! }
//! assert_eq!(contest.summary().players[0].wins, 3);
//! # Ok::<(), gridrules::Error>(())
//! ```

use std::fmt;
use std::time::{Duration, Instant};

use gridrules::tetris::{Placement, Versus};
use gridrules::{Options, interrupt};
use serde::Serialize;

use crate::{Bot, Error, Result, interval};

/// A player of matches. Its number in one is 0 or 1.
pub trait Contestant {
    /// What to call it, in a form that is safe to print.
    fn name(&self) -> &str;

    /// Gets ready for a match. The seed differs between the players, and from match to match.
    fn begin(&mut self, seed: u64) -> Result<(), Failure>;

    /// Is told of a turn, before either player chooses.
    fn show(&mut self, _versus: &Versus, _player: usize) {}

    /// Whether it thinks elsewhere from when it is shown a turn. It is then asked last.
    fn thinks_meanwhile(&self) -> bool {
        false
    }

    /// Its placement, and how long it thought.
    fn choose(&mut self, versus: &Versus, player: usize) -> Result<(Placement, Duration), Failure>;

    /// Lets go of all that it holds, after a fault. It may begin again.
    fn close(&mut self) {}
}

/// Why a [`Contestant`] did not do as it was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It loses the match, for this cause.
    Fault(String),
    /// The contest cannot go on.
    Error(Error),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(cause) => cause.fmt(f),
            Self::Error(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A [`Bot`] as a [`Contestant`]. It keeps its name, though each match gives it another seed.
#[derive(Clone, Debug)]
pub struct OwnBot {
    name: String,
    bot: Bot,
}

impl OwnBot {
    /// It is named by its spec.
    pub fn new(bot: Bot) -> Self {
        let name = bot.spec().to_string();
        Self { name, bot }
    }
}

impl Contestant for OwnBot {
    fn name(&self) -> &str {
        &self.name
    }

    fn begin(&mut self, seed: u64) -> Result<(), Failure> {
        self.bot = self.bot.with_seed(seed);
        Ok(())
    }

    fn choose(&mut self, versus: &Versus, player: usize) -> Result<(Placement, Duration), Failure> {
        let start = Instant::now();
        let placement = self.bot.placement_in(versus.seat(player))?;
        Ok((placement, start.elapsed()))
    }
}

/// Two contestants, and how their matches have gone.
pub struct Contest<'a> {
    options: Options,
    players: [Box<dyn Contestant + 'a>; 2],
    tallies: [Tally; 2],
    matches: u64,
}

#[derive(Clone, Default)]
struct Tally {
    wins: u64,
    pieces: u64,
    attack: u64,
    thought: Duration,
    faults: Vec<String>,
}

/// A match that is over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// All its turns.
    pub versus: Versus,
    /// A sentence for each player who lost by a [fault](Failure::Fault).
    pub faults: Vec<String>,
}

/// The results so far.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many were played.
    pub matches: u64,
    /// How many nobody won.
    pub draws: u64,
    /// Each player's part.
    pub players: [Standing; 2],
}

/// One player's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its [name](Contestant::name).
    pub name: String,
    /// The matches that it won.
    pub wins: u64,
    /// Wilson's 95% interval of the share that it wins.
    pub interval95: (f64, f64),
    /// The placements that it chose.
    pub pieces: u64,
    /// The mean attack, before any of it cancels garbage.
    pub attack_a_piece: f64,
    /// The mean time of thought.
    pub ms_a_piece: f64,
    /// The match, turn and cause of each fault.
    pub faults: Vec<String>,
}

impl<'a> Contest<'a> {
    /// The options are those of a [`Versus`]. Each match is the next episode of their seed, from 0.
    pub fn new(options: &Options, players: [Box<dyn Contestant + 'a>; 2]) -> Result<Self> {
        Versus::new(options)?;
        Ok(Self {
            options: options.clone(),
            players,
            tallies: Default::default(),
            matches: 0,
        })
    }

    /// Plays the next match. One that ends in an error, or is [stopped](interrupt), does not count.
    pub fn play(&mut self) -> Result<Played> {
        let mut versus = Versus::new(&self.options.clone().episode(self.matches))?;
        let mut tallies = self.tallies.clone();
        let mut causes = self.begin(versus.games()[0].seed())?;
        while causes == [None, None] && !versus.is_over() {
            interrupt::check()?;
            causes = self.turn(&mut versus, &mut tallies)?;
        }
        if causes != [None, None] {
            versus.resign(causes.each_ref().map(Option::is_some))?;
        }
        (self.tallies, self.matches) = (tallies, self.matches + 1);

        let mut faults = Vec::new();
        for (index, cause) in causes.into_iter().enumerate() {
            let (player, tally) = (&mut self.players[index], &mut self.tallies[index]);
            tally.wins += u64::from(versus.winner() == Some(index));
            tally.attack += u64::from(versus.games()[index].position().attack());
            if let Some(cause) = cause {
                player.close();
                let turn = versus.turns().len() + 1;
                let fault = format!("match {}, turn {turn}: {cause}", self.matches);
                let (number, name) = (index + 1, player.name());
                faults.push(format!("player {number}, {name}, loses {fault}"));
                tally.faults.push(fault);
            }
        }
        Ok(Played { versus, faults })
    }

    /// The results so far.
    pub fn summary(&self) -> Summary {
        let standing = |index: usize| {
            let tally = &self.tallies[index];
            let pieces = tally.pieces.max(1) as f64;
            Standing {
                name: self.players[index].name().into(),
                wins: tally.wins,
                interval95: match self.matches {
                    0 => (0.0, 1.0),
                    matches => interval::of_share(tally.wins, matches),
                },
                pieces: tally.pieces,
                attack_a_piece: tally.attack as f64 / pieces,
                ms_a_piece: 1000.0 * tally.thought.as_secs_f64() / pieces,
                faults: tally.faults.clone(),
            }
        };
        Summary {
            matches: self.matches,
            draws: self.matches - self.tallies[0].wins - self.tallies[1].wins,
            players: [0, 1].map(standing),
        }
    }

    fn begin(&mut self, seed: u64) -> Result<Causes> {
        let mut causes = Causes::default();
        for (index, player) in self.players.iter_mut().enumerate() {
            // Two random bots must not mirror each other, nor play each match alike.
            let seed = seed.wrapping_add(2 * self.matches + index as u64);
            unless_at_fault(player.begin(seed), &mut causes[index])?;
        }
        Ok(causes)
    }

    fn turn(&mut self, versus: &mut Versus, tallies: &mut [Tally; 2]) -> Result<Causes> {
        for (index, player) in self.players.iter_mut().enumerate() {
            player.show(versus, index);
        }
        let (mut order, mut placements, mut causes) = ([0, 1], [None; 2], Causes::default());
        order.sort_by_key(|&index| self.players[index].thinks_meanwhile());
        for index in order {
            let choice = self.players[index].choose(versus, index);
            if let Some((placement, thought)) = unless_at_fault(choice, &mut causes[index])? {
                placements[index] = Some(placement);
                tallies[index].pieces += 1;
                tallies[index].thought += thought;
            }
        }
        if let [Some(first), Some(second)] = placements {
            versus.play([first, second])?;
        }
        Ok(causes)
    }
}

/// The cause of each player's fault.
type Causes = [Option<String>; 2];

fn unless_at_fault<T>(done: Result<T, Failure>, cause: &mut Option<String>) -> Result<Option<T>> {
    match done {
        Ok(value) => return Ok(Some(value)),
        Err(Failure::Fault(own)) => *cause = Some(own),
        Err(Failure::Error(error)) => return Err(error),
    }
    Ok(None)
}
