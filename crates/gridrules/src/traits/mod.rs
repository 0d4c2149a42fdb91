//! What a game implements to get seeded play, saves, replays, batches and a model from the
//! [engine](crate::engine).
//!
//! | trait | job | a new game needs |
//! | --- | --- | --- |
//! | [`Rules`] | the options, the deal, the legal actions, a move and its chance | eleven items |
//! | [`Show`] | observations, tiles, named values, what the last step did, and the game in words | nothing |
//! | [`Store`] | the fields of a save, and what loading checks | nothing, if the board is the position and there is no clock |
//! | [`Lanes`] | the arrays of a batch and of the model | nothing, if the board is the position |
//!
//! ```
//! use gridrules::engine::Game;
//! use gridrules::traits::{Effect, Generator, Lanes, OptionReader, Rules, Show, Store};
//! use gridrules::{ActionSet, Board, Options, Result};
//!
//! /// Take one or two counters from a heap, for a point each time.
//! #[derive(Clone, Copy, Debug, PartialEq, Eq)]
//! struct Heap {
//!     most: u8,
//! }
//!
//! impl Rules for Heap {
//!     const NAME: &'static str = "heap";
//!     type Position = u8;
//!     type Clock = ();
//!
//!     fn configure(options: &mut OptionReader) -> Result<Self> {
//!         Ok(Self { most: options.number("most", 9, 1..=99)? })
//!     }
//!     fn read_board(&self, board: &Board) -> Result<u8> {
//!         board.check_cells(self.most, "heaps")?;
//!         Ok(board.cells()[0])
//!     }
//!     fn deal(&self, given: Option<&u8>, rng: &mut impl Generator) -> u8 {
//!         given.copied().unwrap_or_else(|| 1 + rng.below(self.most.into()) as u8)
//!     }
//!     fn size(_: &u8) -> (usize, usize) {
//!         (1, 1)
//!     }
//!     fn write_board(&heap: &u8, cells: &mut [u8]) {
//!         cells[0] = heap;
//!     }
//!     fn num_actions(_: &u8) -> usize {
//!         2
//!     }
//!     fn legal_actions(&heap: &u8) -> ActionSet {
//!         (0..heap.min(2).into()).collect()
//!     }
//!     fn act(heap: &mut u8, action: usize) -> Option<Effect> {
//!         Self::is_legal(heap, action).then(|| {
//!             *heap -= 1 + action as u8;
//!             Effect::on_board(1)
//!         })
//!     }
//! }
//! impl Show for Heap {}
//! impl Store for Heap {}
//! impl Lanes for Heap {}
//!
//! let mut game = Game::<Heap>::new(&Options::new().seed(7))?;
//! assert_eq!(game.step(0)?.reward, 1);
//! assert_eq!(Game::load(&game.save())?, game);
//! # Ok::<(), gridrules::Error>(())
//! ```
//!
//! `examples/lights_out.rs` is a whole game.

mod arrays;
mod clock;
mod lanes;
mod plain_slots;
mod rules;
mod show;
mod store;

pub use self::arrays::{Expansion, Given, Moves, Ratings, Stage, Successors};
pub(crate) use self::arrays::{Word, check_entry, check_state};
pub use self::clock::Clock;
pub(crate) use self::lanes::write_acted;
pub use self::lanes::{Lanes, Plan, Slots, Turn};
pub(crate) use self::plain_slots::PlainSlots;
pub use self::rules::{Effect, Rules};
pub(crate) use self::rules::{act_with_chance, has_ended, play};
pub use self::show::Show;
pub use self::store::Store;
pub use crate::base::{Fields, Generator, Generators, InputKind, OptionReader, OwnInput, Words};
