//! Headless, deterministic rules for 2048, SameGame, Tetris and Cross Clear.
//!
//! A seed gives the same game on every platform and in every release.
//!
//! ```
//! use gridrules::{Game2048, Options};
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
//! | play one game | [`Game2048`], [`SameGame`], [`Tetris`] or [`CrossClear`], which are each an [`engine::Game`] |
//! | serve any game | the trait [`Game`] |
//! | have options and actions checked at compile time | each game's module, such as [`twenty48`] |
//! | choose the game at run time | [`AnyGame`] and [`Spec`] |
//! | read a board as people write one | [`notation`] |
//! | let a language model play | [`Game::rules_text`], [`Game::labelled`] and [`Game::parse_action`] |
//! | let a person play, with undo and hints | [`Session`] |
//! | draw a game or a batch | `draw`, with the feature `pictures` |
//! | search | [`Position`] and [`Afterstate`] |
//! | search many boards at once | [`Model`] |
//! | train | [`Batch`] |
//! | store a game, and open a file | [`Game::save`], [`Replay`] and [`Document`] |
//! | list the options | [`options()`] |
//! | stop long work | [`interrupt`] |
//! | add a game of your own | [`traits`] and [`engine`] |

#![deny(unsafe_code)]

mod any;
mod base;
pub mod engine;
mod games;
#[cfg(feature = "internals")]
pub mod internals;
pub mod kernel;
pub mod traits;

/// Many games stepped at once, into buffers that the caller owns.
pub mod batch {
    pub use crate::any::Batch;
    pub use crate::base::{Buffers, Finals, Layout, Output};
    pub use crate::engine::batch::{Progress, Settings};
}

/// The rules as pure functions over arrays of boards, for search and learning.
pub mod model {
    pub use crate::any::Model;
    pub use crate::engine::model::{
        Afterstates, Boards, Call, Children, Positions, Shape, Transitions,
    };
}

pub use any::crossclear::CrossClear;
pub use any::samegame::SameGame;
pub use any::tetris::Tetris;
pub use any::twenty48::Game2048;
pub use any::{AnyAfterstate, AnyGame, AnyPosition, Batch, Game, Model, Replay};
pub use any::{Control, Hint, Scene, Session};
pub use any::{Document, DocumentKind, Situation, options};
pub use any::{crossclear, notation, samegame, tetris, twenty48};
pub use base::vector::kernel_name;
pub use base::{
    ActionSet, Actions, Afterstate, Board, Error, ErrorKind, LastStep, Options, Outcome, Result,
    Rng, Spec, Tile, Value,
};
pub use base::{Detail, OptionRow, OptionType, interrupt, memory, quote, words};
pub use engine::batch::threads::Threads;
#[cfg(feature = "pictures")]
pub use engine::picture::{FONT, Picture};
pub use engine::replay::{Allow, Audit};
pub use engine::{Input, Position, Step};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")))]
struct Readme;
