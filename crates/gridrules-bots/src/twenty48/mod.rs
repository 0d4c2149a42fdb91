//! The bots for 2048: one search, over a fixed or a learnt estimate of a board.

mod built_in;
mod coherence;
mod compact;
mod endgame;
mod expectimax;
mod grid;
mod heuristic;
mod network;
mod ntuple;
mod packed;
mod search;
mod spawns;
mod view;
mod zeroed;

pub use self::built_in::supply_network;
pub use self::coherence::train_endgame;
pub(crate) use self::coherence::{ByGames, Coherence, Lane};
use self::compact::Compact;
pub(crate) use self::expectimax::Expectimax;
pub(crate) use self::network::Network;
pub(crate) use self::ntuple::{NTuple, Trained};
pub(crate) use self::spawns::Spawns;
