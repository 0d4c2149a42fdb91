//! Cross Clear, also known as Color Tiles: click an empty cell, and the nearest tiles up, down, left
//! and right go if their colours match.
//!
//! An action is a cell. The options are `rows` and `cols` (1 to 32, by default 12 × 21), `colors`
//! (1 to 16, by default 8), `level` (1 to 1000), `grow` (0 to 8) and `clearable`. The
//! [values](crate::Game::values) are `level`, `time_left_ms`, `time_limit_ms` and `winning_score`.
//!
//! ```
//! use gridrules::{Board, CrossClear, Game, Options};
//!
//! let mut game = CrossClear::new(&Options::new().board(Board::from_rows([[5, 0, 0, 5]])?))?;
//! assert_eq!(game.would_remove(1)?, [0, 3]);
//! game.step(1)?;
//! assert!(game.is_won());
//! game.next_level()?;
//! assert_eq!((game.level(), game.time_left_ms()), (2, 180_000));
//! # Ok::<(), gridrules::Error>(())
//! ```

pub use super::actions::Cell;
pub use super::builders::CrossClearOptions;
use crate::base::{Board, Options, Result};
use crate::engine::position::dealt_on;
use crate::engine::{Game, Step};
pub use crate::games::crossclear::CrossClearPosition;
pub use crate::games::crossclear::CrossClearRules;

/// A game of Cross Clear.
pub type CrossClear = Game<CrossClearRules>;

impl CrossClearPosition {
    /// The position at the start of a level with these tiles.
    pub fn from_board(board: &Board) -> Result<Self> {
        dealt_on(board, Options::new())
    }
}

impl CrossClear {
    /// Clicks a cell. If no tiles match, nothing changes. A cell off the board is an error.
    #[inline]
    pub fn click(&mut self, cell: Cell) -> Result<Step> {
        self.step(cell.index(self.position())?)
    }

    /// The level, from 1.
    pub fn level(&self) -> u16 {
        self.rules().level
    }

    /// The time on the clock.
    pub fn time_left_ms(&self) -> u32 {
        self.clock().0
    }

    /// The time that the clock started at.
    pub fn time_limit_ms(&self) -> u32 {
        self.rules().time_limit_ms()
    }
}
