//! Cross Clear.

mod clearable;
mod lanes;
mod model;
mod position;
mod rays;
mod rules;
mod show;
mod store;
mod sweeps;
mod views;

pub use self::position::CrossClearPosition;
pub use self::rules::CrossClearRules;
use crate::base::notation::Notation;
use crate::games::colors;

pub(crate) const NOTATION: Notation = colors::notation::<{ rules::MAX_COLORS }, false>();
