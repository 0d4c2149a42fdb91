//! What one game of any rules and an [`AnyGame`] have in common.

use std::fmt;

use super::list::each;
use super::{AnyGame, AnyPosition};
use crate::base::{ActionSet, Board, LastStep, Result, Spec, Tile, Value};
use crate::engine::{self, Input, Step};
use crate::traits::{Rules, Show, Store};

/// Defines the trait, and implements it by the methods of these names on the engine's game.
macro_rules! shared_methods {
    ($(#[$doc:meta])* Game; $(fn $name:ident(&$($mut:ident)? $(, $arg:ident: $type:ty)*) $(-> $output:ty)?;)*) => {
        $(#[$doc])*
        pub trait Game<P = AnyPosition>: Clone + fmt::Debug + fmt::Display + Send + Sync {
            /// A copy of the position. It does not know when time has run out.
            fn any_position(&self) -> P;

            $(
                #[doc = concat!("See [`engine::Game::", stringify!($name), "`].")]
                fn $name(&$($mut)? self, $($arg: $type),*) $(-> $output)?;
            )*
        }

        impl<R: Show + Store, P: From<R::Position>> Game<P> for engine::Game<R> {
            #[inline]
            fn any_position(&self) -> P {
                (*self.position()).into()
            }

            $(
                #[inline]
                fn $name(&$($mut)? self, $($arg: $type),*) $(-> $output)? {
                    self.$name($($arg),*)
                }
            )*
        }

        impl Game for AnyGame {
            fn any_position(&self) -> AnyPosition {
                each!(Self, self, game => game.any_position())
            }

            $(
                #[inline]
                fn $name(&$($mut)? self, $($arg: $type),*) $(-> $output)? {
                    each!(Self, self, game => game.$name($($arg),*))
                }
            )*
        }
    };
}

shared_methods! {
/// Any game in play, for code that serves them all: an [`engine::Game`] or an [`AnyGame`].
///
/// `P` is what its position converts to. A game of your own is a `Game<YourPosition>`.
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
    Game;
    fn name(&) -> &'static str;
    fn spec(&) -> Spec;
    fn seed(&) -> u64;
    fn episode(&) -> u64;
    fn rows(&) -> usize;
    fn cols(&) -> usize;
    fn board(&) -> Board;
    fn picture(&) -> Board;
    fn tiles(&) -> Vec<Tile>;
    fn hidden_rows(&) -> usize;
    fn score(&) -> i64;
    fn moves(&) -> u64;
    fn is_over(&) -> bool;
    fn is_won(&) -> bool;
    fn values(&) -> Vec<(&'static str, Value)>;
    fn figures(&) -> Vec<(&'static str, String)>;
    fn has_clock(&) -> bool;
    fn num_actions(&) -> usize;
    fn action_name(&, action: usize) -> Result<String>;
    fn parse_action(&, answer: &str) -> Result<usize>;
    fn why_illegal(&, action: usize) -> Option<String>;
    fn rules_text(&) -> String;
    fn labelled(&) -> String;
    fn legal_actions(&) -> ActionSet;
    fn would_remove(&, action: usize) -> Result<Vec<usize>>;
    fn clearing_line(&) -> Result<Vec<usize>>;
    fn step(&mut, action: usize) -> Result<Step>;
    fn advance(&mut, ms: u64) -> i64;
    fn play(&mut, input: Input) -> Result<i64>;
    fn last_step(&) -> Option<LastStep>;
    fn reseed(&mut, seed: u64, episode: u64);
    fn next_level(&mut) -> Result<()>;
    fn save(&) -> String;
}

impl<R: Rules<Position: Into<AnyPosition>>> engine::Game<R> {
    /// A copy of the position, as any game's.
    pub fn any_position(&self) -> AnyPosition {
        (*self.position()).into()
    }
}

/// A position with whether play has ended, which a game's clock can decide. A reference to a game or
/// to an [`AnyPosition`] converts to it.
///
/// ```
/// use gridrules::{CrossClear, Options, Situation};
///
/// let mut game = CrossClear::new(&Options::new())?;
/// game.advance(u64::MAX);
/// assert!(Situation::from(&game).is_over);
/// assert!(!Situation::from(&game.any_position()).is_over);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// The position.
    pub position: AnyPosition,
    /// Whether the position is over, or time has run out.
    pub is_over: bool,
}

impl<G: Game> From<&G> for Situation {
    fn from(game: &G) -> Self {
        Self {
            position: game.any_position(),
            is_over: game.is_over(),
        }
    }
}

impl From<&AnyPosition> for Situation {
    fn from(&position: &AnyPosition) -> Self {
        Self {
            position,
            is_over: position.is_over(),
        }
    }
}

impl Input {
    /// Does it, and returns the points that it scored.
    pub fn apply(self, game: &mut impl Game) -> Result<i64> {
        game.play(self)
    }
}
