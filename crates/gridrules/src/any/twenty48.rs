//! 2048: slide the tiles, and equal neighbours merge.
//!
//! A cell holds an exponent: 1 is the tile 2, and 11 is 2048. The options are `rows` and `cols`,
//! from 2 to 8 and 4 by default, and `four_percent`, the share of new tiles that are a 4.
//!
//! ```
//! use gridrules::{Board, Game, Game2048, Options, twenty48};
//!
//! let board = Board::from_rows([[15, 15], [0, 0]])?;
//! let mut game = Game2048::new(&Options::new().board(board))?;
//! assert_eq!(game.step(twenty48::LEFT)?.reward, 65536);
//! # Ok::<(), gridrules::Error>(())
//! ```

use super::actions::named_actions;
pub use super::builders::Options2048;
use crate::base::{Board, Options, Result};
use crate::engine::position::dealt_on;
use crate::engine::{Game, Step};
pub use crate::games::twenty48::Rules2048;
pub use crate::games::twenty48::{DOWN, LEFT, Position2048, RIGHT, UP, USUAL_FOUR_PERCENT};

/// A game of 2048.
///
/// ```
/// use gridrules::twenty48::Options2048;
///
/// assert_eq!(Options2048::new().rows(5).seed(7).start()?.board().cells().len(), 20);
/// assert!(Options2048::new().rows(9).start().is_err());
/// # Ok::<(), gridrules::Error>(())
/// ```
///
/// Another game's option does not compile:
///
/// ```compile_fail,E0599
/// gridrules::twenty48::Options2048::new().colors(4);
/// ```
pub type Game2048 = Game<Rules2048>;

named_actions! {
    /// Where the tiles slide.
    Direction {
        /// Towards column 0.
        Left = LEFT,
        /// Towards row 0.
        Up = UP,
        /// Towards the last column.
        Right = RIGHT,
        /// Towards the last row.
        Down = DOWN,
    }
}

impl Game2048 {
    /// Slides the tiles. If none can move that way, nothing changes.
    ///
    /// ```
    /// use gridrules::twenty48::{Direction, Options2048};
    ///
    /// let mut game = Options2048::new().board("1 1\n. .".parse()?).start()?;
    /// assert!(!game.slide(Direction::Up).legal);
    /// assert_eq!(game.slide(Direction::Left).reward, 4);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[inline]
    pub fn slide(&mut self, direction: Direction) -> Step {
        self.step(direction.into())
            .expect("each direction is an action")
    }
}

impl Position2048 {
    /// The position at the usual odds with these tiles, which are checked as the option `board` is.
    ///
    /// ```
    /// use gridrules::Position;
    /// use gridrules::twenty48::{Direction, Position2048};
    ///
    /// let position = Position2048::from_board(&"3 .\n3 .".parse()?)?;
    /// assert_eq!(position.afterstate(Direction::Up.into()).unwrap().reward(), 16);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn from_board(board: &Board) -> Result<Self> {
        dealt_on(board, Options::new())
    }
}
