//! Beam search for the games with no chance: many narrow beams, each with weights of its own, that
//! start from parts of the best lines so far.

mod clearing;
mod cross_clear;
mod exact;
mod level;
mod repair;
mod restart;
mod samegame;
mod search;
mod tracked;
mod values;

use gridrules::crossclear::CrossClearPosition;
use gridrules::samegame::SameGamePosition;
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position, Rng};

use self::clearing::ClearingGuide;
use self::cross_clear::CrossClearGuide;
use self::samegame::SameGameGuide;
use self::search::{Guide, Line};
use crate::grade::{Appraisal, Scale, Unit};
use crate::parallel::MAX_THREADS;
use crate::strategy::{Choice, Strategy};
use crate::weights::Learnt;
use crate::{Result, Values};

const MAX_NODES: u64 = 1_000_000_000_000;
/// The beams that start from one best line, and so can run side by side.
const BEAMS_A_ROUND: usize = 4;
/// Where one line meets more moves than this, there are too many lines to try them all.
const SMALL_PILOT: u64 = 160;
/// Bounds the memory and the time of trying every line.
const MAX_EXACT_NODES: u64 = 400_000;

/// A whole game that `beam` found. See [`Bot::solve`](crate::Bot::solve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The actions, to the end of the game.
    pub actions: Vec<usize>,
    /// Whether no line does better by the bot's goal. With `goal=clear`, a proved line that leaves
    /// tiles shows that the board cannot be emptied.
    pub is_proved: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Beam {
    seed: u64,
    nodes: Option<u64>,
    threads: usize,
    seeks_empty_board: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Puzzle<'a> {
    SameGame(&'a SameGamePosition),
    CrossClear(&'a CrossClearPosition),
}

/// Calls a method with the guide for the position.
macro_rules! guided {
    ($beam:ident.$method:ident($position:expr $(, $argument:expr)*)) => {
        match $position {
            Puzzle::SameGame(root) if $beam.seeks_empty_board => {
                $beam.$method::<ClearingGuide>(root $(, $argument)*)
            }
            Puzzle::SameGame(root) => $beam.$method::<SameGameGuide>(root $(, $argument)*),
            Puzzle::CrossClear(root) => $beam.$method::<CrossClearGuide>(root $(, $argument)*),
        }
    };
}

impl Strategy for Beam {
    const PLAYS: &str = "SameGame and Cross Clear";

    type Position<'a> = Puzzle<'a>;

    fn new(options: &mut OptionReader, seed: u64, _: Option<&Learnt>) -> Result<Self> {
        options.about("The moves that it looks at: by default 10 million in SameGame, 12 million with goal=clear, and 500,000 in Cross Clear.");
        Ok(Self {
            seed,
            nodes: options.optional("nodes", 1..=MAX_NODES)?,
            threads: (options.about("The most threads. They change no result.")).number(
                "threads",
                1,
                1..=MAX_THREADS,
            )?,
            seeks_empty_board: (options.about("The most points, or the fewest tiles left."))
                .choice("goal", &["score", "clear"])?
                == "clear",
        })
    }

    fn recognise(position: &AnyPosition) -> Option<Puzzle<'_>> {
        match position {
            AnyPosition::SameGame(own) => Some(Puzzle::SameGame(own)),
            AnyPosition::CrossClear(own) => Some(Puzzle::CrossClear(own)),
            _ => None,
        }
    }

    fn choose(&mut self, root: Puzzle) -> Result<Choice> {
        Ok(Choice::Line(self.solve(root)?.actions))
    }

    /// A move is worth the best whole game that is found to start with it.
    fn evaluate(&mut self, root: Puzzle, values: Values) -> Result<()> {
        guided!(self.write_values(root, values))
    }

    fn scale(&self, root: Puzzle) -> Option<Scale> {
        let (unit, slip) = match root {
            Puzzle::SameGame(_) if self.seeks_empty_board => (Unit::Tiles, 1.0),
            Puzzle::SameGame(own) => (Unit::Points, (own.rows() * own.cols()) as f64 / 4.0),
            Puzzle::CrossClear(_) => (Unit::Clicks, 1.0),
        };
        Some(Scale { unit, slip })
    }

    fn worth(&self, root: Puzzle, value: f64) -> f64 {
        match root {
            Puzzle::SameGame(_) => value,
            Puzzle::CrossClear(own) => -cross_clear::clicks(own, value),
        }
    }

    fn appraise(&mut self, root: Puzzle, asked: &[usize]) -> Result<Option<Appraisal<usize>>> {
        let worth = |value| self.worth(root, value);
        guided!(self.appraisal(root, asked, worth)).map(Some)
    }

    fn solve(&mut self, root: Puzzle) -> Result<Solution> {
        let (line, is_proved) = guided!(self.search(root))?;
        Ok(Solution {
            actions: line.actions(),
            is_proved,
        })
    }
}

impl Beam {
    /// The best line that it finds, and whether that is proved to be the best.
    fn search<G: Guide>(self, root: &G::Position) -> Result<(Line, bool)> {
        let (guide, budget) = (G::new(root), self.budget::<G>());
        let pilot = search::best_line(&guide, root, &Line::default(), 1)?;
        if pilot.1 <= SMALL_PILOT
            && !is_unbeatable(&guide, &pilot.0)
            && let Some(line) = exact::best_line(&guide, root, MAX_EXACT_NODES.min(budget / 4))
        {
            return Ok((line, true));
        }
        let best = guide.improve(self, root, pilot)?;
        let is_proved = is_unbeatable(&guide, &best);
        Ok((best, is_proved))
    }

    fn budget<G: Guide>(self) -> u64 {
        self.nodes.unwrap_or(G::DEFAULT_NODES)
    }
}

fn is_unbeatable(guide: &impl Guide, line: &Line) -> bool {
    guide.highest_gain() == Some(line.gain)
}

/// A number from -1 to 1.
fn jitter(rng: &mut Rng) -> f32 {
    rng.below(2001) as f32 / 1000.0 - 1.0
}
