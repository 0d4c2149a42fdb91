//! The lowest layer: values and tools that know no game.

pub(crate) mod actions;
pub(crate) mod bits;
pub(crate) mod board;
mod chacha;
mod chance;
pub(crate) mod error;
mod fields;
pub(crate) mod generators;
pub mod interrupt;
pub(crate) mod masks;
pub mod memory;
pub(crate) mod notation;
pub(crate) mod options;
pub(crate) mod output;
mod own_input;
pub mod quote;
pub(crate) mod rng;
mod shown;
pub(crate) mod slot_set;
mod spec;
mod tile;
pub(crate) mod vector;

pub use self::actions::{ActionSet, Actions};
pub use self::board::Board;
pub use self::chance::{Afterstate, Outcome};
pub use self::error::{Detail, Error, ErrorKind, Result};
pub use self::fields::Fields;
pub use self::generators::Generators;
pub use self::options::{OptionReader, OptionRow, OptionType, Options};
pub use self::output::{Buffers, Finals, Layout, Output};
pub use self::own_input::{InputKind, OwnInput};
pub(crate) use self::rng::Bookmark;
pub use self::rng::{Generator, Rng};
pub use self::shown::{LastStep, Value};
pub use self::spec::Spec;
pub use self::tile::Tile;
