//! A replay of whichever game its spec names.

use serde::{Deserialize, Serialize};

use super::game::Sealed;
use super::{AnyGame, Game};
use crate::base::error::bail;
use crate::base::{Result, Spec, interrupt};
use crate::engine::replay::{Allow, Audit, Input};
use crate::engine::{self, Replayable};

impl Input {
    /// Does it, and returns the points that it scored.
    pub fn apply(self, game: &mut impl Game) -> Result<i64> {
        game.take_input(self)
    }
}

impl Replayable for AnyGame {
    fn start(spec: &Spec) -> Result<(Self, Spec)> {
        let game = Self::new(spec)?;
        let resolved = game.spec();
        Ok((game, resolved))
    }

    fn play(&mut self, input: Input) -> Result<i64> {
        self.take_input(input)
    }

    fn points(&self) -> i64 {
        self.score()
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.plays_like(other)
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Replay(engine::Replay<AnyGame>);

impl Replay {
    /// The most inputs that a replay holds.
    pub const MAX_INPUTS: usize = engine::replay::MAX_INPUTS;

    /// Starts the game that a spec names.
    pub fn new(spec: &Spec) -> Result<Self> {
        engine::Replay::new(spec).map(Self)
    }

    /// Applies an input and records it. Returns the points that it scored.
    pub fn play(&mut self, input: Input) -> Result<i64> {
        self.0.play(input)
    }

    /// The spec of the game before the first input, with the board if one was given.
    pub fn spec(&self) -> &Spec {
        self.0.spec()
    }

    /// The inputs so far.
    pub fn inputs(&self) -> &[Input] {
        self.0.inputs()
    }

    /// The game after the last input.
    pub fn game(&self) -> &AnyGame {
        self.0.game()
    }

    /// The replay as versioned JSON. One past the 64 MiB that [`Self::load`] reads is an error.
    pub fn save(&self) -> Result<String> {
        self.0.save()
    }

    /// Reads what [`Self::save`] wrote and plays it through, to the score that it states.
    pub fn load(text: &str) -> Result<Self> {
        engine::Replay::load(text).map(Self)
    }

    /// [`Self::load`], for a replay that a player could have made from this deal: it has that deal's
    /// options, seed, episode and board, and no inputs but those allowed.
    ///
    /// ```
    /// use gridrules::{Allow, Input, Replay};
    ///
    /// let deal = "2048(seed=7)".parse()?;
    /// let mut replay = Replay::new(&deal)?;
    /// replay.play(Input::Step(0))?;
    /// assert_eq!(Replay::verify(&replay.save()?, &deal, Allow::Steps)?, replay);
    /// replay.play(Input::Reseed { seed: 8, episode: 0 })?;
    /// assert!(Replay::verify(&replay.save()?, &deal, Allow::Steps).is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn verify(text: &str, deal: &Spec, allow: Allow) -> Result<Self> {
        engine::Replay::verify(text, deal, allow).map(Self)
    }

    /// Plays it again, and counts what bears on its score.
    ///
    /// ```
    /// use gridrules::{Input, Replay};
    ///
    /// let mut replay = Replay::new(&"tetris".parse()?)?;
    /// replay.play(Input::Advance(1500))?;
    /// assert_eq!(replay.audit()?.time_ms, 1500);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn audit(&self) -> Result<Audit> {
        let mut game = AnyGame::new(self.spec())?;
        let mut audit = Audit {
            has_board: self.spec().options.board.is_some(),
            ..Audit::default()
        };
        for (index, &input) in self.inputs().iter().enumerate() {
            interrupt::poll(index)?;
            let (moves, was_over) = (game.moves(), game.is_over());
            input.apply(&mut game)?;
            match input {
                Input::Step(_) if game.moves() == moves => {
                    audit.illegal_moves += 1;
                    audit.first_illegal.get_or_insert(index);
                }
                Input::Advance(ms) if !was_over => audit.time_ms = audit.time_ms.saturating_add(ms),
                Input::Reseed { .. } => audit.reseeds += 1,
                Input::Garbage { .. } => audit.garbage += 1,
                Input::Place { .. } => audit.placements += 1,
                _ => {}
            }
        }
        Ok(audit)
    }

    /// Refuses a replay with an action that is not legal, and names that input's index. Playing and
    /// loading let such an action do nothing.
    ///
    /// ```
    /// use gridrules::{Input, Replay};
    ///
    /// let mut replay = Replay::new(&"samegame(rows=1,cols=2,colors=1)".parse()?)?;
    /// replay.play(Input::Step(0))?;
    /// assert!(replay.check_legal().is_ok());
    /// replay.play(Input::Step(1))?;
    /// assert_eq!(replay.check_legal().unwrap_err().to_string(), "the replay's input 1: action 1 is not legal");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn check_legal(&self) -> Result<()> {
        if let Some(index) = self.audit()?.first_illegal
            && let Input::Step(action) = self.inputs()[index]
        {
            bail!(
                Save,
                "the replay's input {index}: action {action} is not legal"
            );
        }
        Ok(())
    }

    /// `clone`, with an error if the inputs do not fit in memory.
    #[doc(hidden)]
    pub fn try_clone(&self) -> Result<Self> {
        self.0.try_clone().map(Self)
    }
}
