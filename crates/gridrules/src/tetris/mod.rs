//! Tetris: steer falling pieces, and full rows vanish.
//!
//! A locked cell holds its [`Piece`]'s number plus 1. The board is the locked cells only.
//!
//! ```
//! use gridrules::{Game, Options, Tetris, tetris};
//!
//! let mut game = Tetris::new(&Options::new().seed(7))?;
//! let next = game.position().next_piece();
//! game.step(tetris::DROP)?;
//! assert_eq!(game.position().falling().unwrap().piece, next);
//! # Ok::<(), gridrules::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod basic;
pub(crate) mod matrix;
mod piece;
mod shown;

pub use self::basic::{BasicPosition, Tetris};
pub use self::piece::Piece;
pub use self::shown::Falling;

/// The action that shifts the piece left.
pub const LEFT: usize = 0;
/// The action that shifts the piece right.
pub const RIGHT: usize = 1;
/// The action that turns the piece anticlockwise.
pub const ROTATE: usize = 2;
/// The action that drops the piece as far as it goes, and locks it.
pub const DROP: usize = 3;
/// The action that moves the piece down a row, or else locks it.
pub const TICK: usize = 4;

const NAME: &str = "tetris";
const TITLE: &str = "Tetris";
