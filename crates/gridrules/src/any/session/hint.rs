//! A move as a person is shown it.

use super::controls;
use crate::any::{AnyGame, Game};
use crate::base::Result;
use crate::base::error::{bail, ensure};
use crate::base::words::counted;
use crate::games::tetris::Placement;

/// A move, with its words and the cells to mark. In Tetris it is all that is done with one piece.
///
/// ```
/// use gridrules::{Hint, Options, SameGame};
///
/// let game = SameGame::new(&Options::new().board("122".parse()?))?;
/// let hint = Hint::of_action(&game, 1)?;
/// assert_eq!((hint.words.as_str(), hint.cells), ("row 1, column 2", vec![1, 2]));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The actions that make it, if no time passes between them.
    pub actions: Vec<usize>,
    /// What people call it.
    pub words: String,
    /// The cells that it removes, or where its piece locks, as `row * cols + col`.
    pub cells: Vec<usize>,
    /// In Tetris, where the piece goes.
    pub placement: Option<Placement>,
}

impl Hint {
    /// That of one action. One out of range is an error.
    pub fn of_action(game: &impl Game, action: usize) -> Result<Self> {
        Ok(Self {
            actions: vec![action],
            words: game.action_name(action)?,
            cells: game.would_remove(action)?,
            placement: None,
        })
    }

    /// That of a placement, which these actions play.
    pub fn of_placement(game: &impl Game, placement: Placement, actions: Vec<usize>) -> Self {
        let (shown, cols) = (
            placement.cells().into_iter().filter(|cell| cell.0 >= 0),
            game.cols(),
        );
        Self {
            actions,
            words: placement.words(game.rows()),
            cells: shown
                .map(|(row, col)| row as usize * cols + col as usize)
                .collect(),
            placement: Some(placement),
        }
    }

    /// That of the move which these actions make.
    pub(super) fn of_actions(game: &AnyGame, actions: &[usize]) -> Result<Self> {
        ensure!(!game.is_over(), State, "the game is over");
        let position = game.any_position();
        let hint = match (position.tetris(), actions) {
            (Ok(tetris), _) => (tetris.routes(true).into_iter())
                .find(|(_, route)| route == actions)
                .map(|(placement, route)| Self::of_placement(game, placement, route)),
            (Err(_), &[action]) if position.is_legal(action) => {
                Some(Self::of_action(game, action)?)
            }
            _ => None,
        };
        match hint {
            Some(hint) => Ok(hint.in_controls(game)),
            None => bail!(
                Action,
                "these actions are not one of the moves that advice lists here"
            ),
        }
    }

    /// What is left of it after an action that finished no move, if its place can still be reached.
    pub(super) fn after(self, game: &AnyGame, action: usize) -> Option<Self> {
        let Some(wanted) = self.placement else {
            return Some(self);
        };
        let place = |placement: &Placement| (placement.cells(), placement.spin());
        let routes = game.any_position().tetris().ok()?.routes(true).into_iter();
        let (placement, shortest) = routes
            .filter(|(own, _)| place(own) == place(&wanted))
            .min_by_key(|(_, route)| route.len())?;
        // Words that are being followed should not change under the player.
        let route = match self.actions.split_first() {
            Some((&first, rest)) if first == action && !rest.is_empty() => rest.into(),
            _ => shortest,
        };
        Some(Self::of_placement(game, placement, route).in_controls(game))
    }

    /// Words it by the controls, in a game where they are the actions.
    fn in_controls(mut self, game: &AnyGame) -> Self {
        let names = self
            .actions
            .iter()
            .map(|&action| controls::name_for(game, action));
        if let Some(names) = names.collect::<Option<Vec<_>>>() {
            self.words = counted(names);
        }
        self
    }
}
