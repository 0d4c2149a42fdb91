//! Typed actions, and their numbers.

use crate::base::Result;
use crate::base::error::ensure;
use crate::engine::Position;

/// Defines an enum of actions, listed in the order of their numbers.
macro_rules! named_actions {
    (
        $(#[$meta:meta])*
        $actions:ident { $($(#[$doc:meta])* $variant:ident = $number:ident,)* }
    ) => {
        $(#[$meta])*
        ///
        /// It converts to and from its action's number, and a batch steps on a slice of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum $actions {
            $($(#[$doc])* $variant = $number as u8,)*
        }

        impl $actions {
            /// All of them, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl From<$actions> for usize {
            #[inline]
            fn from(action: $actions) -> Self {
                action as Self
            }
        }

        impl From<$actions> for u16 {
            #[inline]
            fn from(action: $actions) -> Self {
                action as Self
            }
        }

        impl TryFrom<usize> for $actions {
            type Error = $crate::base::Error;

            fn try_from(action: usize) -> $crate::base::Result<Self> {
                $crate::base::Error::check_action(action, Self::ALL.len())?;
                Ok(Self::ALL[action])
            }
        }

        impl std::fmt::Display for $actions {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    $(Self::$variant => stringify!($variant),)*
                })
            }
        }
    };
}

pub(super) use named_actions;

/// A place on a board. Its index, `row * cols + col`, is the action that clicks it.
///
/// ```
/// use gridrules::samegame::{Cell, SameGameOptions};
///
/// let game = SameGameOptions::new().rows(3).cols(5).start()?;
/// assert_eq!(Cell::new(2, 1).index(game.position())?, 11);
/// assert_eq!(Cell::from_index(11, game.position())?, Cell::new(2, 1));
/// assert!(Cell::new(0, 5).index(game.position()).is_err());
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// From 0 at the top.
    pub row: usize,
    /// From 0 at the left.
    pub col: usize,
}

impl Cell {
    /// The cell in this row and column.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The cell with this index on the position's board. One past the last is an error.
    pub fn from_index(index: usize, position: &impl Position) -> Result<Self> {
        let cell = Self::new(index / position.cols(), index % position.cols());
        cell.index(position).map(|_| cell)
    }

    /// Its index on the position's board. A cell off the board is an error.
    pub fn index(self, position: &impl Position) -> Result<usize> {
        let (Self { row, col }, rows, cols) = (self, position.rows(), position.cols());
        ensure!(
            row < rows && col < cols,
            Action,
            "a {rows} x {cols} board has no cell at row {row}, column {col}, counting from 0"
        );
        Ok(row * cols + col)
    }
}
