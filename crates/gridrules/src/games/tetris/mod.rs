//! Tetris: the presets, and the pieces and the matrix that they share.

pub(crate) mod basic;
mod features;
pub(crate) mod fumen;
pub(crate) mod guideline;
mod input;
pub(crate) mod matrix;
mod notation;
mod piece;
mod placement;
mod queue;
pub(crate) mod research;
mod route;
mod row_vectors;
mod shown;
mod spin;
mod stepping;
mod text;

pub use self::features::FEATURE_NAMES;
pub use self::input::TetrisInput;
pub(crate) use self::notation::NOTATION;
pub use self::piece::Piece;
pub(crate) use self::piece::ascending;
pub use self::placement::{Placement, Rating, TetrisPosition};
pub(crate) use self::queue::Letters;
pub use self::shown::Falling;
pub use self::spin::Spin;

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
/// The `guideline` action that turns the piece clockwise.
pub const ROTATE_CLOCKWISE: usize = 5;
/// The `guideline` action that swaps the piece with the held one.
pub const HOLD: usize = 6;
/// The `guideline` action that moves the piece down a row, for a point.
pub const SOFT_DROP: usize = 7;
/// The `guideline` action that turns the piece by half, under the option `half_turns`.
pub const HALF_TURN: usize = 8;
/// The cell of a block that was no piece's.
pub const GARBAGE: u8 = 9;

const NAME: &str = "tetris";
const TITLE: &str = "Tetris";
