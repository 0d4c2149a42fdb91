//! The preset `guideline`: SRS, the 7-bag, hold, T-spins, gravity and lock delay.
//!
//! The files here are the rules of one game. Three folders build on them:
//!
//! | job | in | its board | its search |
//! | --- | --- | --- | --- |
//! | play, show and save one game | here | `GuidelineMatrix`: rows, with colours | `probe`, for the legal keys |
//! | step a batch | `lanes` | `Packed`: two cells to a byte, so that a slot stays in the cache | `probe` tries each key at once |
//! | list placements, for bots | `search` | `Bitboard`: columns, with no colours | `flood` fills over all poses at once |
//! | find a placement's keys | `search` | the matrix | `keys` goes breadth first, to get the fewest |
//! | the preset `placements` | `by_placement` | the matrix | `flood` |
//!
//! The rules are written once over the trait `Field`, which the matrix and `Packed` implement.

mod attack;
mod bag;
pub(crate) mod by_placement;
mod clock;
pub(crate) mod duel;
pub(crate) mod exchange;
mod field;
mod kicks;
mod lanes;
mod model;
mod moves;
mod options;
mod position;
mod probe;
mod rule_set;
mod rules;
mod scoring;
mod search;
mod show;
mod srs;
mod store;
mod text;

pub use self::attack::{Clear, Lock, Streak};
pub use self::exchange::{Defence, Garbage, Seat};
pub use self::kicks::{Kicks, Rotation};
pub use self::options::GuidelineRules;
pub use self::position::GuidelinePosition;
pub use self::rule_set::RuleSet;
pub use self::search::{Bitboard, GuidelinePlacements};
