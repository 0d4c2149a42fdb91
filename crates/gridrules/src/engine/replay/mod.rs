//! A game as its start and its inputs.

mod fair_play;
mod format;
mod history;
mod limits;

use serde::Deserialize;

pub use self::fair_play::{Allow, Audit};
pub(crate) use self::format::{FORMAT, InputOf};
use self::format::{InputList, SavedReplay};
pub use self::history::History;
use super::{Game, Step};
use crate::base::error::ensure;
use crate::base::quote::quoted;
use crate::base::{InputKind, OwnInput, Result, Spec, interrupt, memory};
use crate::traits::Rules;

const MAX_INPUTS: usize = 10_000_000;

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
    /// One that the game defines, such as a [`TetrisInput`](crate::tetris::TetrisInput).
    Own(OwnInput),
}

/// A game that a [`Replay`] can record: any [`Game`], or an [`AnyGame`](crate::AnyGame).
pub trait Replayable: Clone {
    /// Makes the game that a spec names, and gives that spec with every option filled in.
    fn start(spec: &Spec) -> Result<(Self, Spec)>;

    /// The kinds of [own input](Rules::OWN_INPUTS) that such games have.
    fn input_kinds() -> impl Iterator<Item = &'static InputKind>;

    /// Applies an input, and returns the points that it scored.
    fn take(&mut self, input: Input) -> Result<i64>;

    /// The input to record for one: a move of the game's own is a step where one plays it.
    fn plainest(&self, input: Input) -> Input;

    /// The score, the moves, and whether the game is over.
    fn standing(&self) -> (i64, u64, bool);

    /// Whether a move that began there is still being made, as while a piece is steered.
    fn is_amid_move(&self, start: &Self) -> bool;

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

    fn input_kinds() -> impl Iterator<Item = &'static InputKind> {
        R::OWN_INPUTS.iter().copied()
    }

    fn take(&mut self, input: Input) -> Result<i64> {
        self.play(input)
    }

    #[inline]
    fn plainest(&self, input: Input) -> Input {
        match input {
            Input::Own(own)
                if R::MOVES_ARE_ACTIONS
                    && own.kind.is_move
                    && R::OWN_INPUTS.contains(&own.kind)
                    && !self.is_over() =>
            {
                let action = R::take_input(&mut { *self.position() }, &mut self.rng.clone(), own);
                action.ok().flatten().map_or(input, Input::Step)
            }
            _ => input,
        }
    }

    fn standing(&self) -> (i64, u64, bool) {
        (self.score(), self.moves(), self.is_over())
    }

    fn is_amid_move(&self, start: &Self) -> bool {
        let cells = |game: &Self| {
            let mut cells = vec![0; game.rows() * game.cols()];
            R::write_board(game.position(), &mut cells);
            cells
        };
        self.has_clock() && !self.is_over() && cells(self) == cells(start)
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.rules == other.rules && self.now == other.now && self.rng == other.rng
    }
}

/// A game that records its inputs, and is stored as them.
///
/// ```
/// use gridrules::{Game, Input, Replay, tetris};
///
/// let mut replay = Replay::new(&"tetris(seed=7)".parse()?)?;
/// replay.play(Input::Step(tetris::LEFT))?;
/// replay.play(Input::Advance(12_000))?;
///
/// let loaded = Replay::load(&replay.save()?)?;
/// assert_eq!(loaded.game(), replay.game());
/// assert_eq!(loaded.game().moves(), 1);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "SavedReplay<InputList<G>>", bound = "G: Replayable")]
pub struct Replay<G> {
    spec: Spec,
    inputs: Vec<Input>,
    game: G,
}

impl<G: Replayable> Replay<G> {
    /// The most inputs that a replay holds.
    pub const MAX_INPUTS: usize = MAX_INPUTS;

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
        let input = self.game.plainest(input);
        let points = self.game.take(input)?;
        self.inputs.push(input);
        Ok(points)
    }

    /// Does and records [`Game::step`], and reports as that does.
    ///
    /// ```
    /// let mut replay = gridrules::Replay::new(&"samegame(rows=1,cols=2,colors=1)".parse()?)?;
    /// let (first, second) = (replay.step(0)?, replay.step(0)?);
    /// assert_eq!((first.reward, first.legal, first.is_over), (2, true, true));
    /// assert_eq!((second.legal, replay.inputs().len()), (false, 2));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn step(&mut self, action: usize) -> Result<Step> {
        let (_, before, _) = self.game.standing();
        let reward = self.play(Input::Step(action))?;
        let (_, moves, is_over) = self.game.standing();
        Ok(Step {
            reward,
            legal: moves != before,
            is_over,
        })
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

    /// The replay of its first `count` inputs. More than it has is an error.
    ///
    /// ```
    /// use gridrules::{Game, Input, Replay};
    ///
    /// let mut replay = Replay::new(&"tetris".parse()?)?;
    /// replay.play(Input::Step(0))?;
    /// replay.play(Input::Step(1))?;
    /// assert_eq!(replay.up_to(1)?.game().moves(), 1);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn up_to(&self, count: usize) -> Result<Self> {
        let all = self.inputs.len();
        ensure!(
            count <= all,
            Action,
            "count must be from 0 to {all}, not {count}"
        );
        let mut start = Self::new(&self.spec)?;
        for (index, &input) in self.inputs[..count].iter().enumerate() {
            interrupt::poll(index)?;
            start.play(input)?;
        }
        Ok(start)
    }

    /// The replay as versioned JSON. One past the 64 MiB that [`Self::load`] reads is an error.
    pub fn save(&self) -> Result<String> {
        FORMAT.write(self)
    }

    /// Reads what [`Self::save`] wrote and plays it through, to the score that it states.
    pub fn load(text: &str) -> Result<Self> {
        SavedReplay::read(text)?.try_into()
    }

    /// `clone`, with an error if the inputs do not fit in memory.
    pub fn try_clone(&self) -> Result<Self> {
        let inputs = memory::collect(self.inputs.iter().copied());
        Ok(Self {
            spec: self.spec.clone(),
            inputs: inputs.map_err(|_| FORMAT.out_of_memory())?,
            game: self.game.clone(),
        })
    }
}
