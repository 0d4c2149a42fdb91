//! What a player presses, and what that does in each game.

use std::str::FromStr;

use crate::any::{AnyGame, Game};
use crate::base::error::bail;
use crate::base::quote::quoted;
use crate::base::{Error, Result};
use crate::games::tetris::{
    DROP, HALF_TURN, HOLD, LEFT, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP, TICK,
};
use crate::games::twenty48;

/// What a key, a swipe or a button asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// Slides, or moves the cursor or the piece.
    Left,
    /// The same, to the right.
    Right,
    /// The same upwards. In Tetris it turns the piece.
    Up,
    /// The same downwards. An aimed piece goes under an overhang.
    Down,
    /// Clicks, or drops the piece.
    Go,
    /// Turns the piece anticlockwise.
    Back,
    /// Turns it by half.
    Half,
    /// Swaps it with the held one.
    Hold,
}

impl Control {
    const NAMED: [(Self, &str); 8] = [
        (Self::Left, "left"),
        (Self::Right, "right"),
        (Self::Up, "up"),
        (Self::Down, "down"),
        (Self::Go, "go"),
        (Self::Back, "back"),
        (Self::Half, "half"),
        (Self::Hold, "hold"),
    ];

    /// Its name in lower case, which parses to it.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

impl FromStr for Control {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((control, _)) = Self::NAMED.into_iter().find(|(_, name)| *name == text) else {
            let names = Self::NAMED.map(|(_, name)| name).join(", ");
            bail!(
                Action,
                "there is no control {}: the controls are {names}",
                quoted(text)
            );
        };
        Ok(control)
    }
}

/// A control, what it is called in one game, and any action that it is.
pub(super) type Key = (Control, &'static str, Option<usize>);

const SLIDES: &[Key] = &[
    (Control::Left, "left", Some(twenty48::LEFT)),
    (Control::Right, "right", Some(twenty48::RIGHT)),
    (Control::Up, "up", Some(twenty48::UP)),
    (Control::Down, "down", Some(twenty48::DOWN)),
];

const CURSOR: &[Key] = &[
    (Control::Left, "left", None),
    (Control::Right, "right", None),
    (Control::Up, "up", None),
    (Control::Down, "down", None),
    (Control::Go, "click", None),
];

const BASIC: &[Key] = &[
    (Control::Left, "left", Some(LEFT)),
    (Control::Right, "right", Some(RIGHT)),
    (Control::Up, "turn", Some(ROTATE)),
    (Control::Down, "down", Some(TICK)),
    (Control::Go, "drop", Some(DROP)),
];

/// The last needs the option `half_turns`.
const GUIDELINE: &[Key] = &[
    (Control::Left, "left", Some(LEFT)),
    (Control::Right, "right", Some(RIGHT)),
    (Control::Up, "turn", Some(ROTATE_CLOCKWISE)),
    (Control::Back, "turn back", Some(ROTATE)),
    (Control::Down, "down", Some(SOFT_DROP)),
    (Control::Go, "drop", Some(DROP)),
    (Control::Hold, "hold", Some(HOLD)),
    (Control::Half, "half turn", Some(HALF_TURN)),
];

/// The last two are for the preset `placements`.
const AIM: &[Key] = &[
    (Control::Left, "left", None),
    (Control::Right, "right", None),
    (Control::Up, "turn", None),
    (Control::Back, "turn back", None),
    (Control::Go, "drop", None),
    (Control::Down, "under", None),
    (Control::Hold, "hold", None),
];

pub(super) fn keys(game: &AnyGame) -> &'static [Key] {
    match game {
        AnyGame::Game2048(_) => SLIDES,
        AnyGame::Tetris(_) => BASIC,
        AnyGame::GuidelineTetris(_) if game.num_actions() > HALF_TURN => GUIDELINE,
        AnyGame::GuidelineTetris(_) => &GUIDELINE[..GUIDELINE.len() - 1],
        AnyGame::ResearchTetris(_) => &AIM[..AIM.len() - 2],
        AnyGame::PlacementTetris(_) => AIM,
        _ => CURSOR,
    }
}

/// The action that a control is, in a game where it does not aim.
pub(super) fn action(game: &AnyGame, control: Control) -> Option<usize> {
    let control = match (game, control) {
        // There is only one way to turn.
        (AnyGame::Tetris(_), Control::Back) => Control::Up,
        _ => control,
    };
    keys(game).iter().find(|key| key.0 == control)?.2
}

/// What the control that plays an action is called, if one does.
pub(super) fn name_for(game: &AnyGame, action: usize) -> Option<&'static str> {
    let action = match (game, action) {
        // Both lower the piece by a row.
        (AnyGame::GuidelineTetris(_), TICK) => SOFT_DROP,
        _ => action,
    };
    keys(game)
        .iter()
        .find(|key| key.2 == Some(action))
        .map(|key| key.1)
}
