//! Headless, deterministic rules for 2048, SameGame, Tetris and Cross Clear.
//!
//! A seed gives the same game on every platform and in every release.
//!
//! ```
//! use gridrules::{Game, Game2048, Options};
//!
//! let mut game = Game2048::new(&Options::new().seed(7))?;
//! while let Some(action) = game.legal_actions().first() {
//!     game.step(action)?;
//! }
//! assert!(game.is_over());
//! println!("{game}");
//! # Ok::<(), gridrules::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | play one game | the trait [`Game`], on [`Game2048`], [`SameGame`], [`Tetris`] or [`CrossClear`] |
//! | have options and actions checked at compile time | each game's module, such as [`twenty48`] |
//! | choose the game at run time | [`AnyGame`] and [`Spec`] |
//! | read a board as people write one | [`notation`] |
//! | search | [`Position`] and [`Afterstate`] |
//! | search many boards at once | [`Model`] |
//! | train | [`Batch`] |
//! | store a game | [`Game::save`] and [`Replay`] |
//! | add a game of your own | [`traits`] and [`engine`] |

#![deny(unsafe_code)]

mod any;
mod base;
pub mod engine;
mod games;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[doc(hidden)]
pub mod plumbing;
pub mod traits;

pub use any::batch::Batch;
pub use any::crossclear::CrossClear;
pub use any::model::Model;
pub use any::samegame::SameGame;
pub use any::tetris::Tetris;
pub use any::twenty48::Game2048;
pub use any::{AnyAfterstate, AnyGame, AnyPosition, Game, GameOf, Position, Replay};
pub use any::{batch, crossclear, model, notation, samegame, tetris, twenty48};
pub use base::vector::kernel_name;
pub use base::{
    ActionSet, Actions, Afterstate, Board, Error, ErrorKind, LastStep, Options, Outcome, Result,
    Rng, Spec, Tile, Value,
};
pub use engine::Step;
pub use engine::replay::{Allow, Audit, Input};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")))]
struct Readme;
