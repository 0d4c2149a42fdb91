//! The preset `placements`: `guideline` with no keys and no clock. One step places a piece.

mod model;
mod moves;
mod rules;
mod show;
mod store;
mod text;

pub use self::rules::{PlacementPosition, PlacementRules, Reward};
