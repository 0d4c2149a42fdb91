//! Many games stepped at once, into buffers that the caller owns.

mod ledger;
mod own_games;
#[cfg(feature = "pictures")]
mod pixels;
mod settings;
mod shard;
pub(crate) mod stored;
pub(crate) mod threads;

use std::fmt::{self, Display};
use std::sync::Arc;

pub(crate) use self::settings::check_size;
pub use self::settings::{Progress, Settings};
use self::shard::{AnyShard, Restart, SHARD_SLOTS, Shard};
use self::threads::Threads;
use super::checked_actions::copy_checked;
use super::dealer::Dealer;
use super::kind::{Includes, Kind};
use super::model::{Afterstates, Children, Job, Model, Positions, Worker};
use crate::base::error::ensure;
use crate::base::output::check_buffer;
use crate::base::slot_set::SlotSet;
use crate::base::vector::Kernel;
use crate::base::{
    Board, Buffers, Error, ErrorKind, Finals, Layout, Options, Output, Result, Rng, Spec,
    interrupt, memory,
};
use crate::traits::Lanes;

/// A batch of fewer cannot fill the widest vectors.
const FEW_SLOTS: usize = 64;
pub(crate) const MAX_DEAD_DEALS: u64 = 1000;
/// How many actions a thread checks at a time.
const CHECKED_TOGETHER: usize = 16 * SHARD_SLOTS;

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
pub struct Batch<K: Kind> {
    model: Model<K>,
    board: Option<Board>,
    layout: Layout,
    settings: Settings,
    shards: Vec<Box<dyn AnyShard<K>>>,
    threads: Threads,
    /// The step's actions, once checked.
    actions: Vec<u16>,
}

/// Makes a batch of so many slots, none of which is dealt yet.
pub(crate) type Undealt<K> = fn(&Options, usize, &Settings) -> Result<Batch<K>>;

impl<R: Lanes> Batch<R> {
    /// Makes `size` slots and deals each. The option `episode` must be 0.
    pub fn new(options: &Options, size: usize, settings: &Settings) -> Result<Self> {
        Self::undealt::<R>(options, size, settings)?.dealt(options)
    }
}

impl<K: Kind> Batch<K> {
    /// The most slots that a batch has.
    pub const MAX_SIZE: usize = settings::MAX_SIZE;
    /// The most threads that a batch uses.
    pub const MAX_THREADS: usize = settings::MAX_THREADS;

    pub(crate) fn undealt<R: Lanes>(
        options: &Options,
        size: usize,
        settings: &Settings,
    ) -> Result<Self>
    where
        K: Includes<R>,
    {
        check_size(size)?;
        settings.check()?;
        let worker = Arc::new(Worker::new(Dealer::<R>::new(options)?)?);
        let highest_given = options.board.iter().flat_map(Board::cells).max();
        let least = worker
            .dealer
            .rules
            .max_cell(highest_given.copied().unwrap_or(0));
        let max_cell = settings.max_cell.unwrap_or(least);
        ensure!(
            max_cell >= least,
            Batch,
            "max_cell must be at least {least} with these options, not {max_cell}"
        );
        let layout = Layout {
            rows: worker.shape.rows,
            cols: worker.shape.cols,
            max_cell,
            state_max: worker.dealer.rules.state_max(),
            num_actions: worker.shape.num_actions,
        };
        let kernel = match size {
            ..FEW_SLOTS => Kernel::chosen().narrowed(),
            _ => Kernel::chosen(),
        };
        let too_many = || Error::out_of_memory(ErrorKind::Batch, format_args!("{size} slots"));
        let actions = memory::filled(0, size).map_err(|_| too_many())?;
        let mut shards =
            memory::with_capacity(size.div_ceil(SHARD_SLOTS)).map_err(|_| too_many())?;
        for slots in actions.chunks(SHARD_SLOTS) {
            if !shards.is_empty() {
                memory::check_room(
                    Shard::<R>::ROOM,
                    ErrorKind::Batch,
                    format_args!("{size} slots"),
                )?;
            }
            shards.push(Box::new(Shard::new(&worker, settings, kernel, slots.len(), size)) as _);
        }
        Ok(Self {
            model: Model::of_worker(worker),
            board: options.board.clone(),
            layout,
            settings: *settings,
            shards,
            threads: Threads::for_work(settings.threads, size * slot_work(&layout)),
            actions,
        })
    }

    pub(crate) fn dealt(mut self, options: &Options) -> Result<Self> {
        let (seed, episode) = options.seed_and_episode()?;
        check_first_episode(episode)?;
        for number in 0..self.shards.len() {
            interrupt::poll((number + 1) * SHARD_SLOTS - 1)?;
            self.seed_shard(number, seed)?;
        }
        Ok(self)
    }

    /// The episode of a slot's deal 0, when the whole batch has one seed.
    pub fn first_episode(slot: usize) -> u64 {
        (slot as u64) << 32
    }

    /// The number of slots.
    pub fn size(&self) -> usize {
        self.actions.len()
    }

    /// The game's name and options, with the board if one was given, but no seed.
    pub fn spec(&self) -> Spec {
        let mut spec = self.model.spec();
        spec.options.board.clone_from(&self.board);
        spec
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The shapes and bounds of one slot's outputs.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Buffers of the right sizes, all zero.
    ///
    /// # Panics
    ///
    /// If there is no memory for them. [`Buffers::new`] gives that as an error.
    pub fn buffers(&self) -> Buffers {
        Buffers::new(&self.layout, self.size()).expect("there is memory for the buffers")
    }

    /// Writes each slot's observation, state and mask, and leaves the other outputs alone.
    pub fn observe(&self, mut output: Output<'_>) -> Result<()> {
        output.check(&self.layout, self.size())?;
        for shard in &self.shards {
            let (layout, count) = (&self.layout, shard.ledger().len());
            shard.observe(layout, None, output.split_off(layout, count));
        }
        Ok(())
    }

    /// Writes [`Output::masks`] alone.
    pub fn write_masks(&self, masks: &mut [bool]) -> Result<()> {
        let num_actions = self.layout.num_actions;
        check_buffer("masks", masks.len(), self.size() * num_actions)?;
        for (shard, masks) in self
            .shards
            .iter()
            .zip(masks.chunks_mut(SHARD_SLOTS * num_actions))
        {
            shard.write_masks(masks);
        }
        Ok(())
    }

    /// Plays one action in each slot, and writes every output.
    ///
    /// An action that is not legal does nothing. One out of range is an error, and no slot moves.
    pub fn step<A>(&mut self, actions: &[A], output: Output<'_>) -> Result<()>
    where
        A: Copy + Display + Sync + TryInto<u16>,
    {
        self.take_actions(actions)?;
        self.step_checked(output, None)
    }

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
    pub fn step_and_reset<A>(
        &mut self,
        actions: &[A],
        output: Output<'_>,
        finals: Finals<'_>,
    ) -> Result<()>
    where
        A: Copy + Display + Sync + TryInto<u16>,
    {
        self.take_actions(actions)?;
        finals.check(&self.layout, self.size())?;
        self.step_checked(output, Some(finals))
    }

    fn take_actions<A>(&mut self, actions: &[A]) -> Result<()>
    where
        A: Copy + Display + Sync + TryInto<u16>,
    {
        check_length("actions", actions.len(), self.size())?;
        let (kernel, num_actions) = (self.shards[0].ledger().kernel, self.layout.num_actions);
        let parts = self.actions.chunks_mut(CHECKED_TOGETHER).enumerate();
        self.threads
            .run(parts, size_of_val(actions), |(part, checked)| {
                let first = part * CHECKED_TOGETHER;
                let copied = copy_checked(kernel, num_actions, &actions[first..], checked);
                copied.map_err(|(slot, error)| match actions.len() {
                    1 => error,
                    _ => error.within(ErrorKind::Action, format_args!("slot {}", first + slot)),
                })
            })
    }

    fn step_checked(
        &mut self,
        mut output: Output<'_>,
        mut finals: Option<Finals<'_>>,
    ) -> Result<()> {
        output.check(&self.layout, self.size())?;
        let (layout, work) = (&self.layout, self.work(&output));
        let shards = self
            .shards
            .iter_mut()
            .zip(self.actions.chunks_mut(SHARD_SLOTS));
        let parts = shards.map(|(shard, actions)| {
            let count = actions.len();
            let finals = finals
                .as_mut()
                .map(|finals| finals.split_off(layout, count));
            (shard, actions, output.split_off(layout, count), finals)
        });
        self.threads
            .run(parts, work, |(shard, actions, output, finals)| {
                shard.step(layout, actions, output, finals)
            })
    }

    fn work(&self, output: &Output<'_>) -> usize {
        (self.size() * slot_work(&self.layout)).saturating_add(output.planes.len() / 4)
    }

    /// Deals the next game in each chosen slot, and writes its observation, state and mask.
    pub fn reset(&mut self, chosen: &[bool], output: Output<'_>) -> Result<()> {
        self.deal(chosen, &|_| None, false, output)
    }

    /// Like [`Self::reset`], but from the seed and episode that `start` gives for a slot, if any.
    /// Every slot is then [observed](Self::observe).
    ///
    /// ```
    /// let mut batch = gridrules::Batch::new(&"2048".parse()?, 2, &Default::default())?;
    /// let mut buffers = batch.buffers();
    /// batch.restart(&[false, true], &|_| Some((7, 3)), buffers.output())?;
    /// assert_eq!(batch.game(1)?, "2048(seed=7,episode=3)".parse()?);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn restart(
        &mut self,
        chosen: &[bool],
        start: &(dyn Fn(usize) -> Option<(u64, u64)> + Sync),
        output: Output<'_>,
    ) -> Result<()> {
        self.deal(chosen, start, true, output)
    }

    fn deal(
        &mut self,
        chosen: &[bool],
        start: Restart<'_>,
        shows_all: bool,
        mut output: Output<'_>,
    ) -> Result<()> {
        check_length("flags", chosen.len(), self.size())?;
        output.check(&self.layout, self.size())?;
        let (layout, work) = (&self.layout, self.work(&output));
        let shards = self.shards.iter_mut().zip(chosen.chunks(SHARD_SLOTS));
        let parts = shards.enumerate().map(|(number, (shard, chosen))| {
            let output = output.split_off(layout, chosen.len());
            (number * SHARD_SLOTS, shard, chosen, output)
        });
        self.threads
            .run(parts, work, |(first, shard, chosen, output)| {
                let slots = SlotSet::flagged(chosen);
                let dealt = shard.deal(&slots, &|slot| start(first + slot));
                let is_part = !shows_all && chosen.contains(&false);
                shard.observe(layout, is_part.then_some(&slots), output);
                dealt
            })
    }

    /// Starts one slot again, at the first playable deal of `seed` from `episode` on.
    pub fn seed_slot(&mut self, slot: usize, seed: u64, episode: u64) -> Result<()> {
        self.check_slot(slot)?;
        let only = SlotSet::from_iter([slot % SHARD_SLOTS]);
        self.shards[slot / SHARD_SLOTS].deal(&only, &|_| Some((seed, episode)))
    }

    /// Starts every slot again, as in a new batch with this seed.
    pub fn seed(&mut self, seed: u64) -> Result<()> {
        (0..self.shards.len()).try_for_each(|number| self.seed_shard(number, seed))
    }

    fn seed_shard(&mut self, number: usize, seed: u64) -> Result<()> {
        let (shard, first) = (&mut self.shards[number], number * SHARD_SLOTS);
        let all = SlotSet::below(shard.ledger().len());
        shard.deal(&all, &|slot| {
            Some((seed, Self::first_episode(first + slot)))
        })
    }

    /// Draws a legal action for each slot. A slot whose game is over gets 0.
    pub fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]) -> Result<()> {
        check_length("actions", actions.len(), self.size())?;
        for (shard, actions) in self.shards.iter().zip(actions.chunks_mut(SHARD_SLOTS)) {
            shard.choose(rng, actions);
        }
        Ok(())
    }

    /// A copy of a slot's game. It has no last step, which batches do not keep.
    pub fn game(&self, slot: usize) -> Result<K::Game> {
        self.check_slot(slot)?;
        let (shard, slot) = self.find(slot);
        Ok(shard.game(slot))
    }

    /// A copy of a slot's position.
    pub fn position(&self, slot: usize) -> Result<K::Position> {
        self.check_slot(slot)?;
        let (shard, slot) = self.find(slot);
        Ok(shard.position(slot))
    }

    /// Where each slot stands.
    pub fn progress(&self) -> impl ExactSizeIterator<Item = Progress> {
        let slots = (0..self.size()).map(|slot| self.find(slot));
        slots.map(|(shard, slot)| shard.ledger().progress(slot))
    }

    /// The slots whose games are over, by their positions or by their clocks.
    pub fn finished_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.size()).filter(|&slot| {
            let (shard, slot) = self.find(slot);
            shard.ledger().ended.contains(slot) && shard.is_over(slot)
        })
    }

    /// The model of its game and options.
    pub fn model(&self) -> Model<K> {
        self.model.clone()
    }

    /// Each slot's board and state, as a [`Model`](crate::Model) takes them.
    ///
    /// ```
    /// let batch = gridrules::Batch::new(&"tetris".parse()?, 8, &Default::default())?;
    /// let masks = batch.model().action_masks(&batch.positions()?)?;
    /// assert_eq!(masks, [true; 8 * 5]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn positions(&self) -> Result<Positions> {
        let mut positions = self.model.shape().positions(self.size())?;
        self.run(&mut Job::Positions(&mut positions))?;
        Ok(positions)
    }

    /// [`Model::afterstates`] of each slot's game, with or without the boards and states. No action is
    /// legal once a game's time has run out.
    pub fn afterstates(&self, with_boards: bool) -> Result<Afterstates> {
        self.expanded(with_boards, false)
    }

    /// The same with their features, which do not count towards the limit on its size.
    pub fn rated_afterstates(&self, with_boards: bool) -> Result<Afterstates> {
        self.expanded(with_boards, true)
    }

    fn expanded(&self, with_boards: bool, with_features: bool) -> Result<Afterstates> {
        let mut after = self
            .model
            .shape()
            .afterstates(self.size(), with_boards, with_features)?;
        self.run(&mut Job::Afterstates(&mut after)).map(|()| after)
    }

    /// [`Model::children`] of each slot's game, with or without the boards and states. Where few
    /// actions are legal, it is far smaller than [`Self::afterstates`].
    ///
    /// ```
    /// let spec = "tetris(preset=placements,queue=oo)".parse()?;
    /// let children = gridrules::Batch::new(&spec, 4, &Default::default())?.children(false)?;
    /// assert_eq!((children.actions.len(), children.features.len()), (4 * 18, 4 * 18 * 8));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn children(&self, with_boards: bool) -> Result<Children> {
        (self.model).children_of(self.size(), with_boards, &|job| self.run(job))
    }

    fn run(&self, job: &mut Job<'_>) -> Result<()> {
        let mut shards = self.shards.iter().enumerate();
        shards.try_for_each(|(number, shard)| shard.run(number * SHARD_SLOTS, job))
    }

    /// A slot's shard, and its number there.
    #[inline]
    fn find(&self, slot: usize) -> (&dyn AnyShard<K>, usize) {
        (&*self.shards[slot / SHARD_SLOTS], slot % SHARD_SLOTS)
    }

    fn find_mut(&mut self, slot: usize) -> (&mut dyn AnyShard<K>, usize) {
        (&mut *self.shards[slot / SHARD_SLOTS], slot % SHARD_SLOTS)
    }

    #[inline]
    fn check_slot(&self, slot: usize) -> Result<()> {
        check_slot(slot, self.size())
    }
}

/// A guess at a slot's step, as [`Threads::run`] counts work. Every game's time follows its outputs.
fn slot_work(layout: &Layout) -> usize {
    48 + layout.rows * layout.cols + layout.num_actions
}

pub(crate) fn check_first_episode(episode: u64) -> Result<()> {
    ensure!(
        episode == 0,
        Spec,
        "a batch numbers its episodes itself, so episode must be 0, not {episode}"
    );
    Ok(())
}

#[inline]
pub(crate) fn check_slot(slot: usize, size: usize) -> Result<()> {
    let last = size - 1;
    ensure!(
        slot <= last,
        Batch,
        "there is no slot {slot}: the slots are 0 to {last}"
    );
    Ok(())
}

#[cold]
pub(crate) fn too_many_dead_deals() -> Error {
    let message = format_args!(
        "{MAX_DEAD_DEALS} deals in a row were over from the start: choose options that leave a move to make"
    );
    Error::new(ErrorKind::Spec, message)
}

pub(crate) fn check_length(what: &str, length: usize, size: usize) -> Result<()> {
    ensure!(
        length == size,
        Batch,
        "the batch has {size} slots, but there are {length} {what}"
    );
    Ok(())
}

impl<K: Kind> Clone for Batch<K> {
    fn clone(&self) -> Self {
        Self {
            model: self.model.clone(),
            board: self.board.clone(),
            shards: self.shards.clone(),
            threads: self.threads.clone(),
            actions: self.actions.clone(),
            ..*self
        }
    }
}

impl<K: Kind> fmt::Debug for Batch<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("size", &self.size())
            .field("layout", &self.layout)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
