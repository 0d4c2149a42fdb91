//! Many games stepped at once, into buffers that the caller owns.

use std::fmt::{self, Display};

use super::Game as _;
use super::list::{AnyBatch, AnyGame, AnyPosition, Bulk, Wrap, each};
use super::model::Model;
use super::tetris::PlacementPosition;
use super::tetris::ResearchPosition;
pub use crate::base::{Buffers, Finals, Layout, Output};
use crate::base::{Result, Rng, Spec};
use crate::engine::batch::stored::SavedBatch;
use crate::engine::batch::{self as engine};
pub use crate::engine::batch::{Progress, Settings};
use crate::engine::model::{Afterstates, Positions};

/// Games of one spec, each in a slot, that step together and start again when they end.
///
/// With seed `s`, deal `k` of slot `i` is the game of seed `s` and episode `i * 2^32 + k`. Deals that
/// are over from the start are passed over, and 1,000 of those in a row are an error. That error
/// alone can come after other slots have moved; the slot that met it keeps its old game.
///
/// A slot whose episode has ended ignores its next action and deals instead, with a reward of 0,
/// unless [`reset`](Self::reset) deals first. On one thread, stepping allocates nothing.
///
/// ```
/// use gridrules::batch::{Batch, Settings};
///
/// let mut batch = Batch::new(&"2048(seed=7)".parse()?, 256, &Settings::default())?;
/// let mut buffers = batch.buffers();
/// let (mut rng, mut actions) = (gridrules::Rng::new(0, 0), [0; 256]);
/// for _ in 0..100 {
///     batch.random_actions(&mut rng, &mut actions)?;
///     batch.step(&actions, buffers.output())?;
/// }
/// assert!(buffers.rewards.iter().sum::<f64>() > 0.0);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone)]
pub struct Batch(Box<AnyBatch>);

/// Defines methods that call those of the same name on the engine's batch.
macro_rules! forward {
    ($($(#[$doc:meta])* fn $name:ident$(<$action:ident>)?(&$($mut:ident)? $(, $arg:ident: $type:ty)*) -> $output:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name$(<$action: Copy + Display + TryInto<u16>>)?(&$($mut)? self, $($arg: $type),*) -> $output {
            each!(AnyBatch, &$($mut)? *self.0, batch => batch.$name($($arg),*))
        }
    )*};
}

impl Batch {
    /// The most slots that a batch has.
    pub const MAX_SIZE: usize = engine::MAX_SIZE;
    /// The most threads that a batch uses.
    pub const MAX_THREADS: usize = engine::MAX_THREADS;

    /// Makes `size` slots and deals each. The spec's episode must be 0.
    pub fn new(spec: &Spec, size: usize, settings: &Settings) -> Result<Self> {
        let batch = (Bulk::find(spec)?.new_batch)(&spec.options, size, settings)?;
        Ok(Self(batch.into()))
    }

    /// Reads what [`Self::save`] wrote. The batch goes on exactly as the saved one would.
    pub fn load(text: &str) -> Result<Self> {
        let saved = SavedBatch::open(text)?;
        let bulk = Bulk::find(&saved.spec()).map_err(SavedBatch::broken)?;
        Ok(Self((bulk.load_batch)(saved)?.into()))
    }

    forward! {
        /// The number of slots.
        fn size(&) -> usize;
        /// The game's name and options, with the board if one was given, but no seed.
        fn spec(&) -> Spec;
        /// The settings that it was made with.
        fn settings(&) -> &Settings;
        /// The shapes and bounds of one slot's outputs.
        fn layout(&) -> &Layout;
        /// Buffers of the right sizes, all zero.
        fn buffers(&) -> Buffers;
        /// Writes each slot's observation, state and mask, and leaves the other outputs alone.
        fn observe(&, output: Output<'_>) -> Result<()>;
        /// Writes [`Output::masks`] alone.
        fn write_masks(&, masks: &mut [bool]) -> Result<()>;
        /// Plays one action in each slot, and writes every output.
        ///
        /// An action that is not legal does nothing. One out of range is an error, and no slot moves.
        fn step<A>(&mut, actions: &[A], output: Output<'_>) -> Result<()>;
        /// Like [`Self::step`], but a slot that ends is dealt again at once.
        ///
        /// `output` then has its new game, with the reward and flags of the old one. The old game's
        /// last observation, state and mask go to `finals`, whose other slots are left alone.
        ///
        /// ```
        /// use gridrules::batch::{Batch, Settings};
        ///
        /// let mut batch = Batch::new(&"samegame(rows=1,cols=2,colors=1)".parse()?, 1, &Settings::default())?;
        /// let (mut next, mut last) = (batch.buffers(), batch.buffers());
        /// batch.step_and_reset(&[0], next.output(), last.finals())?;
        /// assert!(next.terminated[0]);
        /// assert_eq!((last.observations, next.observations), (vec![0, 0], vec![1, 1]));
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        fn step_and_reset<A>(&mut, actions: &[A], output: Output<'_>, finals: Finals<'_>) -> Result<()>;
        /// Deals the next game in each chosen slot, and writes its observation, state and mask.
        fn reset(&mut, chosen: &[bool], output: Output<'_>) -> Result<()>;
        /// Starts one slot again, at the first playable deal of `seed` from `episode` on.
        fn seed_slot(&mut, slot: usize, seed: u64, episode: u64) -> Result<()>;
        /// Starts the next episode of each of these slots on a board, as the option `board` would.
        ///
        /// A board that the option refuses, one with no move to make, and one from which play could
        /// pass [`Layout::max_cell`] are errors, and then no slot changes.
        ///
        /// ```
        /// use gridrules::{Batch, Game};
        ///
        /// let mut batch = Batch::new(&"2048(rows=2,cols=2)".parse()?, 8, &Default::default())?;
        /// batch.start_on(&[5], &[3, 3, 0, 1])?;
        /// assert_eq!(batch.game(5)?.board().cells(), [3, 3, 0, 1]);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        fn start_on(&mut, slots: &[usize], boards: &[u8]) -> Result<()>;
        /// [`Self::start_on`], from the seed and episode that `start` gives for a slot, if any.
        #[doc(hidden)]
        fn start_seeded_on(&mut, slots: &[usize], boards: &[u8], start: &dyn Fn(usize) -> engine::Start) -> Result<()>;
        /// Copies each source's episode over its target's. All are read before any is written.
        ///
        /// A copy carries the generator, unless it is given a seed: then it is
        /// [reseeded](crate::Game::reseed) at episode 0. The target's later deals stay its own.
        ///
        /// ```
        /// let mut batch = gridrules::Batch::new(&"samegame".parse()?, 3, &Default::default())?;
        /// batch.copy_slots(&[0, 0], &[1, 2], None)?;
        /// assert_eq!(batch.game(2)?, batch.game(0)?);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        fn copy_slots(&mut, sources: &[usize], targets: &[usize], seeds: Option<&[u64]>) -> Result<()>;
        /// Each slot's board and state, as a [`Model`](crate::Model) takes them.
        ///
        /// ```
        /// let batch = gridrules::Batch::new(&"tetris".parse()?, 8, &Default::default())?;
        /// let masks = batch.model().action_masks(&batch.positions()?)?;
        /// assert_eq!(masks, [true; 8 * 5]);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        fn positions(&) -> Result<Positions>;
        /// [`Model::afterstates`](crate::Model::afterstates) of each slot's game, with or without the
        /// boards and states. No action is legal once a game's time has run out.
        fn afterstates(&, with_boards: bool) -> Result<Afterstates>;
        /// Starts every slot again, as in a new batch with this seed.
        fn seed(&mut, seed: u64) -> Result<()>;
        /// Draws a legal action for each slot. A slot whose game is over gets 0.
        fn random_actions(&, rng: &mut Rng, actions: &mut [u32]) -> Result<()>;
        /// The whole batch as versioned JSON Lines. More than 50,000,000 cells in all its slots are an error.
        ///
        /// ```
        /// use gridrules::batch::{Batch, Settings};
        ///
        /// let mut batch = Batch::new(&"tetris(seed=7)".parse()?, 8, &Settings::default())?;
        /// let mut buffers = batch.buffers();
        /// batch.step(&[gridrules::tetris::DROP; 8], buffers.output())?;
        /// assert_eq!(Batch::load(&batch.save()?)?.game(5)?, batch.game(5)?);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        fn save(&) -> Result<String>;
    }

    /// The episode of a slot's deal 0, when the whole batch has one seed.
    pub fn first_episode(slot: usize) -> u64 {
        engine::first_episode(slot)
    }

    /// A copy of a slot's game. It has no last step, which batches do not keep.
    pub fn game(&self, slot: usize) -> Result<AnyGame> {
        each!(AnyBatch, &*self.0, batch => batch.game(slot).map(Wrap::into_any))
    }

    /// Starts an episode in a slot from a copy of a game, with its score, clock and generator. The
    /// slot's later deals stay its own.
    ///
    /// A game with other options, one that is over, and one that could pass [`Layout::max_cell`]
    /// are errors.
    ///
    /// ```
    /// use gridrules::{AnyGame, Batch};
    ///
    /// let mut batch = Batch::new(&"2048".parse()?, 8, &Default::default())?;
    /// let game: AnyGame = "2048(seed=7)".parse()?;
    /// batch.set_game(3, &game)?;
    /// assert_eq!(batch.game(3)?, game);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn set_game(&mut self, slot: usize, game: &AnyGame) -> Result<()> {
        let set = self.0.set_game(slot, game);
        set.unwrap_or_else(|| Err(engine::other_options(self.spec(), game.spec())))
    }

    /// The model of its game and options.
    pub fn model(&self) -> Model {
        each!(AnyBatch, &*self.0, batch => Model(Box::new(batch.model().into())))
    }

    /// A copy of a slot's position.
    #[inline]
    pub fn position(&self, slot: usize) -> Result<AnyPosition> {
        each!(AnyBatch, &*self.0, batch => batch.position(slot).map(Into::into))
    }

    /// The slots whose games are over, by their positions or by their clocks.
    #[doc(hidden)]
    pub fn finished_slots(&self) -> impl Iterator<Item = usize> {
        let is_over = |slot| self.game(slot).is_ok_and(|game| game.is_over());
        let slots = self.progress().enumerate();
        slots.filter_map(move |(slot, own)| (own.ended && is_over(slot)).then_some(slot))
    }

    /// Shows each slot's position in turn, or gives false if the game is not `research` Tetris.
    #[doc(hidden)]
    pub fn visit_research(&self, mut visit: impl FnMut(usize, &ResearchPosition)) -> bool {
        let AnyBatch::ResearchTetris(batch) = &*self.0 else {
            return false;
        };
        batch.visit_games(|slot, position, ()| visit(slot, position));
        true
    }

    /// The same for the preset `placements`.
    #[doc(hidden)]
    pub fn visit_placements(&self, mut visit: impl FnMut(usize, &PlacementPosition)) {
        if let AnyBatch::PlacementTetris(batch) = &*self.0 {
            batch.visit_games(|slot, position, ()| visit(slot, position));
        }
    }

    /// Where each slot stands.
    pub fn progress(&self) -> impl ExactSizeIterator<Item = Progress> {
        (0..self.size()).map(|slot| each!(AnyBatch, &*self.0, batch => batch.progress_of(slot)))
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        each!(AnyBatch, &*self.0, batch => batch.fmt(f))
    }
}
