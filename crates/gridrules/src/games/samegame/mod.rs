//! SameGame.

mod children;
mod clearable;
mod flat_board;
mod flat_slots;
mod lanes;
mod model;
mod plane;
mod position;
mod rows;
mod rules;
mod scoring;
mod show;
mod spread;
mod store;
mod stored_planes;
mod successors;
mod tiles;

pub use self::position::{Group, SameGamePosition};
pub use self::rules::SameGameRules;
pub use self::spread::{Obstacles, Spread};
pub use self::successors::{Census, Successor};
use crate::base::notation::Notation;
use crate::games::colors;

const MAX_COLORS: u8 = 9;
pub(crate) const NOTATION: Notation = colors::notation::<MAX_COLORS, true>();
