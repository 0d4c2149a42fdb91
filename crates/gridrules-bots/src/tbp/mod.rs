//! The [Tetris Bot Protocol](https://github.com/tetris-bot-protocol/tbp-spec), with no input or output
//! of its own: a [`Server`] is a bot's half, and a [`FrontEnd`] a game's.
//!
//! ```
//! use gridrules::Options;
//! use gridrules::tetris::GuidelineTetris;
//! use gridrules_bots::tbp::{FromBot, FrontEnd, Server, ToBot};
//!
//! let mut server = Server::new("stacker".parse()?, &Options::new())?;
//! let (mut game, mut front_end) = (GuidelineTetris::new(&Options::new())?, FrontEnd::default());
//! for _ in 0..20 {
//!     for message in front_end.show(game.position()) {
//!         server.answer(&ToBot::read(message.to_string().as_bytes())?)?;
//!     }
//!     let Some(FromBot::Suggestion { moves }) = server.answer(&ToBot::Suggest)? else { panic!() };
//!     game.place(&front_end.choose(game.position(), &moves).unwrap())?;
//! }
//! assert!(game.position().lines() > 0);
//! # Ok::<(), gridrules::Error>(())
//! ```
//!
//! A message that breaks the protocol is an error of the kind [`Action`](crate::ErrorKind::Action).

mod front_end;
mod json;
mod messages;
mod moves;
mod server;

pub use self::front_end::FrontEnd;
pub use self::messages::{FromBot, Randomizer, Start, ToBot};
pub use self::moves::{Location, Move, Orientation};
pub use self::server::Server;

/// The most bytes in a message, with its line break.
pub const MAX_LINE_BYTES: usize = 1 << 20;

const ROWS: usize = 40;
const COLS: usize = 10;

/// A row of the board. A cell is 0, a piece's number plus 1, or [`GARBAGE`](gridrules::tetris::GARBAGE).
pub type Row = [u8; COLS];
