//! How a lock came about.

use serde::{Deserialize, Serialize};

/// Whether a piece locked by a spin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spin {
    /// No spin.
    None,
    /// Three corners of its box are blocked, but not both beside a T's point. Under the rules `league`,
    /// also any piece that cannot move.
    Mini,
    /// Three corners are blocked, and either both beside its point are or the fifth kick was used.
    Full,
}

impl Spin {
    /// Each, by its number.
    pub const ALL: [Self; 3] = [Self::None, Self::Mini, Self::Full];

    /// "none", "mini" or "full".
    pub fn name(self) -> &'static str {
        ["none", "mini", "full"][self as usize]
    }
}
