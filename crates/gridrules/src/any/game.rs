//! One of the crate's own games in play.

use std::any::Any;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tetris::{GuidelineTetris, PlacementTetris};
use super::{AnyPosition, Position};
use crate::base::{ActionSet, Board, LastStep, Options, Result, Spec, Tile, Value};
use crate::engine::replay::Input;
use crate::engine::{self, Replayable, Step};
use crate::traits::{Rules, Show};

/// A position with its options, generator, score and clock.
///
/// `Display` shows a game as plain text, and in colour with `{:#}`. A clone carries the generator
/// and so knows the future, until it is [reseeded](Self::reseed).
///
/// ```
/// use gridrules::{CrossClear, Game, Options, Rng, Tetris};
///
/// fn play_at_random(mut game: impl Game) -> gridrules::Result<u64> {
///     let mut rng = Rng::new(0, 0);
///     while let Some(action) = game.legal_actions().choose(&mut rng) {
///         game.step(action)?;
///         game.advance(100);
///     }
///     Ok(game.moves())
/// }
///
/// let options = Options::new().seed(7);
/// assert!(play_at_random(Tetris::new(&options)?)? > 0);
/// assert!(play_at_random(CrossClear::new(&options)?)? > 0);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[allow(private_bounds, reason = "it seals the trait")]
pub trait Game: Clone + fmt::Debug + fmt::Display + Send + Sync + Sealed {
    /// The game's name, as in a spec.
    fn name(&self) -> &'static str;

    /// The name, the generator's seed and episode, and every option but the board.
    fn spec(&self) -> Spec;

    /// The generator's seed.
    fn seed(&self) -> u64;

    /// The generator's episode.
    fn episode(&self) -> u64;

    /// The board's height.
    fn rows(&self) -> usize;

    /// The board's width.
    fn cols(&self) -> usize;

    /// A copy of the board. In Tetris that is the locked cells.
    fn board(&self) -> Board;

    /// The board with the cells of a falling piece as 8.
    fn picture(&self) -> Board;

    /// How each cell looks, row after row.
    fn tiles(&self) -> Vec<Tile>;

    /// How many rows at the top a picture leaves out: 18 on Tetris's 40-row board, else none.
    fn hidden_rows(&self) -> usize;

    /// The points so far.
    fn score(&self) -> i64;

    /// The number of legal steps so far.
    fn moves(&self) -> u64;

    /// Whether the game has ended. From then on no action is legal.
    fn is_over(&self) -> bool;

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    fn is_won(&self) -> bool;

    /// What else this game shows, by name. Each game's module lists the names.
    fn values(&self) -> Vec<(&'static str, Value)>;

    /// A copy of the position, whichever game this is. It does not know when time has run out.
    fn any_position(&self) -> AnyPosition;

    /// The actions are `0..num_actions`.
    fn num_actions(&self) -> usize;

    /// What people call an action, such as "left" or "row 3, column 5", counting from 1. One out of
    /// range is an error.
    ///
    /// ```
    /// use gridrules::{AnyGame, Game};
    ///
    /// assert_eq!("samegame".parse::<AnyGame>()?.action_name(24)?, "row 3, column 5");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    fn action_name(&self, action: usize) -> Result<String>;

    /// The legal actions.
    fn legal_actions(&self) -> ActionSet;

    /// The cells that an action would remove, in ascending order; none if it is not legal. An
    /// action out of range is an error.
    fn would_remove(&self, action: usize) -> Result<Vec<usize>>;

    /// Plays an action. One that is not legal changes nothing, and one out of range is an error.
    fn step(&mut self, action: usize) -> Result<Step>;

    /// Passes time, and returns the points scored meanwhile. A game without a clock ignores it.
    fn advance(&mut self, ms: u64) -> i64;

    /// What the last legal step did, or the last lock by the clock if that came later. After garbage
    /// there is none.
    fn last_step(&self) -> Option<LastStep>;

    /// Restarts the generator and changes nothing else.
    fn reseed(&mut self, seed: u64, episode: u64);

    /// Deals the next episode of a Cross Clear game that is over, a level up after a win.
    fn next_level(&mut self) -> Result<()>;

    /// The whole game as versioned JSON, for [`AnyGame::load`](crate::AnyGame::load) or
    /// [`GameOf::load`].
    fn save(&self) -> String;
}

/// Keeps [`Game`] free to grow.
pub(crate) trait Sealed {
    fn take_input(&mut self, input: Input) -> Result<i64>;
}

impl<P: Position> Sealed for GameOf<P> {
    fn take_input(&mut self, input: Input) -> Result<i64> {
        if let Input::Garbage { rows, hole } = input
            && let Some(game) = (self as &mut dyn Any).downcast_mut::<PlacementTetris>()
        {
            return game.add_garbage(rows, hole).map(|()| 0);
        }
        match (self as &mut dyn Any).downcast_mut::<GuidelineTetris>() {
            Some(game) => game.take_own_input(input),
            None => self.0.play(input),
        }
    }
}

/// The [`Game`] that is played on positions of type `P`. Each game has an alias for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOf<P: Position>(pub(super) engine::Game<P::ListedRules>);

impl<P: Position> GameOf<P> {
    /// Deals a game, or starts it from the option `board`.
    pub fn new(options: &Options) -> Result<Self> {
        engine::Game::new(options).map(Self)
    }

    /// Reads what [`Game::save`] wrote for this kind of game.
    ///
    /// ```
    /// use gridrules::{Game, Game2048, Options, Tetris};
    ///
    /// let game = Tetris::new(&Options::new().seed(7))?;
    /// assert_eq!(Tetris::load(&game.save())?, game);
    /// assert!(Game2048::load(&game.save()).is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn load(text: &str) -> Result<Self> {
        engine::Game::load(text).map(Self)
    }

    /// The position, for a search. It does not know when time has run out.
    #[inline]
    pub fn position(&self) -> &P {
        self.0.position()
    }
}

/// Defines methods that call those of the same name on the engine's game.
macro_rules! forward {
    ($(fn $name:ident(&$($mut:ident)? $(, $arg:ident: $type:ty)*) $(-> $output:ty)?;)*) => {$(
        #[inline]
        fn $name(&$($mut)? self, $($arg: $type),*) $(-> $output)? {
            self.0.$name($($arg),*)
        }
    )*};
}

impl<P: Position> Game for GameOf<P> {
    forward! {
        fn spec(&) -> Spec;
        fn seed(&) -> u64;
        fn episode(&) -> u64;
        fn board(&) -> Board;
        fn picture(&) -> Board;
        fn tiles(&) -> Vec<Tile>;
        fn score(&) -> i64;
        fn moves(&) -> u64;
        fn is_over(&) -> bool;
        fn is_won(&) -> bool;
        fn values(&) -> Vec<(&'static str, Value)>;
        fn num_actions(&) -> usize;
        fn action_name(&, action: usize) -> Result<String>;
        fn legal_actions(&) -> ActionSet;
        fn would_remove(&, action: usize) -> Result<Vec<usize>>;
        fn step(&mut, action: usize) -> Result<Step>;
        fn advance(&mut, ms: u64) -> i64;
        fn last_step(&) -> Option<LastStep>;
        fn reseed(&mut, seed: u64, episode: u64);
        fn next_level(&mut) -> Result<()>;
        fn save(&) -> String;
    }

    fn name(&self) -> &'static str {
        P::ListedRules::NAME
    }

    fn rows(&self) -> usize {
        self.position().rows()
    }

    fn cols(&self) -> usize {
        self.position().cols()
    }

    fn hidden_rows(&self) -> usize {
        P::ListedRules::HIDDEN_ROWS
    }

    #[inline]
    fn any_position(&self) -> AnyPosition {
        (*self.position()).into()
    }
}

impl<P: Position> fmt::Display for GameOf<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<P: Position> Serialize for GameOf<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, P: Position> Deserialize<'de> for GameOf<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        engine::Game::deserialize(deserializer).map(Self)
    }
}
