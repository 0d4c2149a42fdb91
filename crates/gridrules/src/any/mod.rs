//! The top layer: the list of games, and the types that name or hold any of them.

mod actions;
mod builders;
pub mod crossclear;
mod document;
mod erased;
mod game;
mod list;
pub mod notation;
mod options;
pub mod samegame;
mod session;
pub mod tetris;
pub mod twenty48;
mod versus;

pub use self::document::{Document, DocumentKind};
pub use self::erased::{Batch, Model, Replay};
pub use self::game::{Game, Situation};
pub use self::list::{AnyAfterstate, AnyGame, AnyPosition, options};
pub use self::session::{Control, Hint, Scene, Session};
