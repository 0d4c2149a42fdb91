//! The top layer: the list of games, and the types that name or hold any of them.

mod actions;
pub mod batch;
pub mod crossclear;
mod game;
mod list;
pub mod model;
pub mod notation;
mod options;
mod position;
mod replay;
pub mod samegame;
pub mod tetris;
pub mod twenty48;
mod versus;

pub use self::game::{Game, GameOf};
pub use self::list::{AnyAfterstate, AnyGame, AnyPosition};
pub use self::position::Position;
pub use self::replay::Replay;
