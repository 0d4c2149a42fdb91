//! The bots for Tetris, which all weigh the features of each placement.

mod attacker;
mod contour;
mod cross_entropy;
mod linear;
mod stacker;

pub(crate) use self::attacker::{AttackTraining, Attacker, Taste};
pub(crate) use self::contour::{Contour, ValueIteration};
pub(crate) use self::cross_entropy::CrossEntropy;
pub(crate) use self::linear::{BCTS, DELLACHERIE, Linear};
pub(crate) use self::stacker::{Keyed, Stacker};
