//! The bots for Tetris, which all weigh the features of each placement.

mod attacker;
mod contour;
mod cross_entropy;
mod linear;
mod modern;
mod stacker;

pub(crate) use self::attacker::{AttackTraining, Attacker};
pub(crate) use self::contour::{Contour, ValueIteration};
pub(crate) use self::cross_entropy::CrossEntropy;
use self::linear::BCTS;
pub(crate) use self::linear::{Bcts, Dellacherie, Linear};
pub(crate) use self::modern::is_known;
pub(crate) use self::stacker::Stacker;
