//! 2048.

mod boards;
mod lanes;
mod model;
mod moves;
mod notation;
mod position;
mod register;
mod rules;
mod show;
mod store;

pub(crate) use self::notation::NOTATION;
pub use self::position::Position2048;
pub use self::rules::Rules2048;
pub use self::rules::{DOWN, LEFT, RIGHT, UP};
