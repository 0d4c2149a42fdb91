//! The rules of `docs/rules.md`, written the obvious way: cell by cell, on flat arrays.
//!
//! The tests hold the tuned crate against this one and the benchmarks measure it against this one,
//! so the two share no code, and this one is neither tuned nor slowed. It trusts its caller:
//! options and boards are not validated, and an action out of range may panic.
//!
//! ```
//! use gridrules_reference::twenty48::{Options, Twenty48};
//! use gridrules_reference::Game;
//!
//! let options = Options { rows: 2, cols: 2, four_percent: 10 };
//! let mut game = Twenty48::from_board(options, &[1, 1, 0, 0], 7, 0);
//! assert_eq!(game.step(0), Some(4));
//! assert_eq!(game.board()[0], 2);
//! ```

mod batch;
mod clearable;
pub mod crossclear;
mod game;
mod grid;
mod rng;
pub mod samegame;
pub mod tetris;
pub mod twenty48;
pub mod vectors;

pub use batch::{Batch, Buffers, NoPlayableDeal};
pub use game::Game;
pub use grid::Grid;
