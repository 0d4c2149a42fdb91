//! Each game implements the traits in files of the same names, and knows no other game.

mod clearable;
pub(crate) mod colors;
pub(crate) mod crossclear;
pub(crate) mod samegame;
pub(crate) mod tetris;
pub(crate) mod twenty48;
