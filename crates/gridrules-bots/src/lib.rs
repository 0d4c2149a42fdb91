//! Players and trainers for the games of [`gridrules`].
//!
//! ```
//! use gridrules::{Game, Game2048, Options};
//! use gridrules_bots::Bot;
//!
//! let mut game = Game2048::new(&Options::new().seed(7))?;
//! let mut bot: Bot = "expectimax(depth=2)".parse()?;
//! bot.play(&mut game, Some(200))?;
//! assert_eq!(game.moves(), 200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Bot`] lists the players, and a [`Trainer`] makes [`Weights`] for those that learn. Your own
//! bot implements [`Player`]. [`gridrules::interrupt`] stops any long call.

#![forbid(unsafe_code)]

mod advice;
mod beam;
mod bot;
pub mod contest;
pub mod dataset;
mod grade;
mod hint;
pub mod interval;
mod opponent;
mod parallel;
pub mod perfect;
mod plan;
mod player;
mod random;
mod registry;
pub mod review;
pub mod run;
mod stored;
mod strategy;
mod table;
pub mod tbp;
mod tetris;
pub mod text;
mod train;
mod twenty48;
mod weights;
pub mod whole_file;

pub use advice::{Advice, Landing, Move};
pub use beam::Solution;
pub use bot::{Bot, Memory};
pub use grade::{Grade, Unit};
pub use gridrules::{Error, ErrorKind, Result};
pub use opponent::Opponent;
pub use player::Player;
pub use random::Random;
pub use train::{CurvePoint, Trainer};
pub use twenty48::{supply_network, train_endgame};
pub use weights::Weights;

/// An entry for each action, which is minus infinity until a bot sets it.
type Values<'a> = &'a mut [f64];

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")))]
struct Readme;
