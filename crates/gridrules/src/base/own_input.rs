//! The inputs that a game defines for itself.

use std::fmt;

use serde_json::Value as Json;

/// A kind of input beyond steps, time, reseeds and levels, such as Tetris's garbage.
///
/// A game lists its kinds in [`Rules::OWN_INPUTS`](crate::traits::Rules::OWN_INPUTS).
pub struct InputKind {
    /// Its key in a replay, by which kinds are told apart.
    pub name: &'static str,
    /// What messages call one.
    pub what: &'static str,
    /// How a replay writes one, for the message about a damaged input.
    pub form: &'static str,
    /// Whether it is a player's move. Any other changes the game from outside.
    pub is_move: bool,
    /// The fields that a replay has for an input's words.
    pub write: fn([u64; 2]) -> Vec<(&'static str, Json)>,
    /// Undoes `write`, if the fields are such.
    pub read: fn(&Json) -> Option<[u64; 2]>,
}

/// One input of a game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnInput {
    /// Its kind.
    pub kind: &'static InputKind,
    /// Its arguments, packed as the game sees fit.
    pub words: [u64; 2],
}

impl PartialEq for InputKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for InputKind {}

impl fmt::Debug for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
