//! A game, a batch, a model and a replay, for any rules that implement the [traits](crate::traits).
//!
//! The types of these names at the crate's root are the same, for a game that is named at run time.

pub(crate) mod batch;
pub(crate) mod checked_actions;
pub(crate) mod dealer;
mod game;
pub(crate) mod kind;
pub(crate) mod model;
#[cfg(feature = "pictures")]
pub(crate) mod picture;
pub(crate) mod position;
mod prompt;
pub(crate) mod replay;
pub(crate) mod save;
pub(crate) mod text;

pub use self::batch::Batch;
pub use self::game::{Game, Step};
pub use self::kind::Kind;
pub use self::model::Model;
pub use self::position::Position;
pub use self::replay::{History, Input, Replay, Replayable};
pub use self::save::Label;
