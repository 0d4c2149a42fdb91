//! SameGame: remove groups of one colour, and the rest fall and close up.
//!
//! An action is a cell. The options are `preset` (`basic`, `standard` or `tatham`), `rows` and
//! `cols` (1 to 32), `colors` (1 to 9), `clearable`, and in `tatham` `subtract` (1 or 2).
//!
//! ```
//! use gridrules::{Board, Options, SameGame};
//!
//! let board = Board::from_rows([[1, 2, 2], [1, 1, 3]])?;
//! let game = SameGame::new(&Options::new().board(board))?;
//! let groups: Vec<_> = game.position().groups().map(|group| (group.color, group.size)).collect();
//! assert_eq!(groups, [(2, 2), (1, 3)]);
//! # Ok::<(), gridrules::Error>(())
//! ```

use std::fmt;

pub use super::actions::Cell;
pub use super::builders::SameGameOptions;
use crate::base::{Board, Options, Result};
use crate::engine::position::dealt_on;
use crate::engine::{Game, Step};
pub use crate::games::samegame::SameGameRules;
pub use crate::games::samegame::{Census, Group, Obstacles, SameGamePosition, Spread, Successor};

/// A game of SameGame.
pub type SameGame = Game<SameGameRules>;

/// A variant of SameGame. It decides the scoring, and the defaults of the other options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// A group of n tiles scores n² / 2, rounded down.
    Basic,
    /// It scores (n − 2)², and the end of the game brings a bonus or a penalty.
    Standard,
    /// It scores (n − `subtract`)², as in Simon Tatham's Same Game.
    Tatham,
}

/// Its name in a spec.
impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Basic => "basic",
            Self::Standard => "standard",
            Self::Tatham => "tatham",
        })
    }
}

impl SameGame {
    /// Removes a cell's group. If it has none, nothing changes. A cell off the board is an error.
    #[inline]
    pub fn click(&mut self, cell: Cell) -> Result<Step> {
        self.step(cell.index(self.position())?)
    }
}

impl SameGamePosition {
    /// The position with these tiles, which must be settled, and this preset's scoring.
    ///
    /// ```
    /// use gridrules::samegame::{Preset, SameGamePosition};
    /// use gridrules::{Board, Position};
    ///
    /// let position = SameGamePosition::from_board(&Board::from_rows([[1, 1, 1]])?, Preset::Standard)?;
    /// assert_eq!(position.afterstate(0).unwrap().reward(), 1 + 1000);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn from_board(board: &Board, preset: Preset) -> Result<Self> {
        dealt_on(board, Options::new().set("preset", preset))
    }
}
