//! The preset `basic`: one preview, no kicks, and gravity every half second.

mod clock;
mod lanes;
mod model;
mod placements;
mod pose;
mod rules;
mod show;
mod store;

pub(crate) use self::rules::ROW_POINTS;
pub use self::rules::{BasicPosition, BasicRules};
