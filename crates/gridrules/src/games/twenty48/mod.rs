//! 2048.

mod boards;
mod lanes;
mod legal;
mod line;
mod model;
mod moves;
mod notation;
mod odds;
mod points;
mod position;
mod records;
mod register;
mod rules;
mod show;
mod slide;
mod store;
mod tiles;

pub(crate) use self::notation::NOTATION;
pub use self::odds::USUAL_FOUR_PERCENT;
pub use self::position::Position2048;
pub use self::rules::Rules2048;
pub use self::rules::{DOWN, LEFT, RIGHT, UP};
