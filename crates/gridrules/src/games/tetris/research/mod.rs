//! The preset `research`: one step places one piece, as in the reinforcement-learning papers.

mod features;
mod lanes;
mod model;
mod outline;
mod placements;
mod position;
mod profile;
mod rules;
mod show;
mod skyline;
mod stepping;
mod store;

pub use self::placements::{ResearchPlacement, ResearchPlacements};
pub use self::position::ResearchPosition;
pub use self::rules::ResearchRules;
