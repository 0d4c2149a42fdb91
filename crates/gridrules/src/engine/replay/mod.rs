//! A game as its start and its inputs.

mod fair_play;
mod format;
mod limits;

use serde::Deserialize;

pub use self::fair_play::{Allow, Audit};
use self::format::{FORMAT, InputList, SavedReplay};
use super::Game;
use crate::base::error::{bail, ensure};
use crate::base::memory;
use crate::base::quote::quoted;
use crate::base::{Result, Spec, Spin};
use crate::traits::Rules;

pub(crate) const MAX_INPUTS: usize = 10_000_000;

/// One thing done to a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// [`Game::step`](crate::Game::step) with this action.
    Step(usize),
    /// [`Game::advance`](crate::Game::advance) by these milliseconds.
    Advance(u64),
    /// [`Game::reseed`](crate::Game::reseed).
    Reseed {
        /// The new seed.
        seed: u64,
        /// The new episode.
        episode: u64,
    },
    /// [`Game::next_level`](crate::Game::next_level).
    NextLevel,
    /// [`GuidelineTetris::place`](crate::tetris::GuidelineTetris::place). A placement converts to it.
    Place {
        /// As (row, column).
        cells: [(u8, u8); 4],
        /// What the lock counts as.
        spin: Spin,
        /// Whether hold comes first.
        hold: bool,
    },
    /// [`GuidelineTetris::add_garbage`](crate::tetris::GuidelineTetris::add_garbage).
    Garbage {
        /// How many rows rise.
        rows: usize,
        /// The column that they leave empty.
        hole: usize,
    },
}

/// A game that a [`Replay`] can record: any [`Game`], or an [`AnyGame`](crate::AnyGame).
pub trait Replayable: Clone {
    /// Makes the game that a spec names, and gives that spec with every option filled in.
    fn start(spec: &Spec) -> Result<(Self, Spec)>;

    /// Applies an input, and returns the points that it scored.
    fn play(&mut self, input: Input) -> Result<i64>;

    /// The points so far.
    fn points(&self) -> i64;

    /// Whether any inputs would do the same to both, however their options were written.
    fn plays_like(&self, other: &Self) -> bool;
}

impl<R: Rules> Replayable for Game<R> {
    fn start(spec: &Spec) -> Result<(Self, Spec)> {
        let (ours, wanted) = (R::NAME, quoted(&spec.name));
        ensure!(
            spec.name == Spec::plain_name(ours),
            Spec,
            "this game is {ours}, not {wanted}"
        );
        let game = Self::new(&spec.options)?;
        let resolved = game.spec();
        Ok((game, resolved))
    }

    fn play(&mut self, input: Input) -> Result<i64> {
        match input {
            Input::Step(action) => return Ok(self.step(action)?.reward),
            Input::Advance(ms) => return Ok(self.advance(ms)),
            Input::Reseed { seed, episode } => self.reseed(seed, episode),
            Input::NextLevel => self.next_level()?,
            Input::Place { .. } => bail!(
                Action,
                "only Tetris with the preset guideline takes a placement"
            ),
            Input::Garbage { .. } => bail!(
                Action,
                "only Tetris with the preset guideline or placements takes garbage"
            ),
        }
        Ok(0)
    }

    fn points(&self) -> i64 {
        self.score()
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.rules == other.rules && self.now == other.now && self.rng == other.rng
    }
}

/// A game that records its inputs, and is stored as them.
///
/// It is what [`gridrules::Replay`](crate::Replay) is, for any kind of game.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "SavedReplay<InputList>", bound = "G: Replayable")]
pub struct Replay<G> {
    spec: Spec,
    inputs: Vec<Input>,
    game: G,
}

impl<G: Replayable> Replay<G> {
    /// Starts the game that a spec names.
    pub fn new(spec: &Spec) -> Result<Self> {
        let (game, mut resolved) = G::start(spec)?;
        resolved.options.board.clone_from(&spec.options.board);
        Ok(Self {
            spec: resolved,
            inputs: Vec::new(),
            game,
        })
    }

    /// Applies an input and records it. Returns the points that it scored.
    pub fn play(&mut self, input: Input) -> Result<i64> {
        limits::check_count(self.inputs.len() + 1)?;
        self.inputs
            .try_reserve(1)
            .map_err(|_| FORMAT.out_of_memory())?;
        let points = self.game.play(input)?;
        self.inputs.push(input);
        Ok(points)
    }

    /// The spec of the game before the first input, with the board if one was given.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The inputs so far.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The game after the last input.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The replay as versioned JSON. One past the 64 MiB that [`Self::load`] reads is an error.
    pub fn save(&self) -> Result<String> {
        FORMAT.write(self)
    }

    /// Reads what [`Self::save`] wrote and plays it through, to the score that it states.
    pub fn load(text: &str) -> Result<Self> {
        let (start, record) = Self::open(text)?;
        start.play_through(record)
    }

    /// `clone`, with an error if the inputs do not fit in memory.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        let inputs = memory::collect(self.inputs.iter().copied());
        Ok(Self {
            spec: self.spec.clone(),
            inputs: inputs.map_err(|_| FORMAT.out_of_memory())?,
            game: self.game.clone(),
        })
    }
}
