//! A run of slots that is stepped as one, by one thread.

use std::any::Any;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::ledger::{Counts, Ledger};
use super::stored::{SavedDeal, SavedSlot};
use super::{MAX_DEAD_DEALS, Settings, too_many_dead_deals};
use crate::base::error::{bail, ensure};
use crate::base::generators::MAX_SLOTS;
use crate::base::output::{View, write_planes};
use crate::base::slot_set::SlotSet;
use crate::base::vector::Kernel;
use crate::base::{
    Board, Bookmark, Error, ErrorKind, Finals, Layout, Output, Result, Rng, Spec, memory,
};
use crate::engine::Game;
use crate::engine::game::ScoredPosition;
use crate::engine::kind::{Includes, Kind};
use crate::engine::model::{Job, Worker};
#[cfg(feature = "pictures")]
use crate::engine::picture::Scene;
use crate::engine::save::{Decimal, SavedState};
use crate::traits::{Clock, Lanes, PlainSlots, Plan, Slots, Turn, has_ended};

/// Few enough that their outputs stay in the cache between passes.
pub(super) const SHARD_SLOTS: usize = MAX_SLOTS;
/// A core's own cache holds no more slots, even of the smallest game.
const CACHED_SLOTS: usize = 8192;

/// The seed and episode to deal a slot from, or none for its next deal.
pub(super) type Restart<'a> = &'a (dyn Fn(usize) -> Option<(u64, u64)> + Sync);
/// Copies of episodes, in the type that their shards know.
pub(super) type Stash = Box<dyn Any>;

/// A [`Shard`], whatever its rules. Slots count from its own first.
pub(super) trait AnyShard<K: Kind>: Send + Sync {
    fn ledger(&self) -> &Ledger;
    fn boxed_clone(&self) -> Box<dyn AnyShard<K>>;

    /// With `finals`, the slots that end show themselves there, and start again.
    fn step(
        &mut self,
        layout: &Layout,
        actions: &mut [u16],
        output: Output<'_>,
        finals: Option<Finals<'_>>,
    ) -> Result<()>;
    /// Gives each chosen slot its first playable deal from where `start` says. A slot that has none
    /// keeps its game, as do those after it.
    fn deal(&mut self, chosen: &SlotSet, start: Restart<'_>) -> Result<()>;

    /// Shows these slots, or else all.
    fn observe(&self, layout: &Layout, slots: Option<&SlotSet>, output: Output<'_>);
    fn write_masks(&self, masks: &mut [bool]);
    fn choose(&self, rng: &mut Rng, actions: &mut [u32]);
    fn game(&self, slot: usize) -> K::Game;
    fn position(&self, slot: usize) -> K::Position;
    fn is_over(&self, slot: usize) -> bool;
    /// That of its first slot.
    #[cfg(feature = "pictures")]
    fn scene(&self) -> Scene;
    #[cfg(feature = "pictures")]
    fn draw(&self, cell_size: usize, pixels: &mut [[u8; 3]]);
    /// Its first slot has the index `first` in the job.
    fn run(&self, first: usize, job: &mut Job<'_>) -> Result<()>;

    /// Deals on a board, which in Tetris can be playable for only some first pieces. The slot gets
    /// the game only if `keep` says so.
    fn start_on(
        &mut self,
        slot: usize,
        board: &Board,
        start: Option<(u64, u64)>,
        layout: &Layout,
        keep: bool,
    ) -> Result<()>;
    fn set_game(&mut self, slot: usize, game: &K::Game, layout: &Layout) -> Result<()>;
    fn new_stash(&self, capacity: usize) -> Option<Stash>;
    fn stash(&self, slot: usize, seed: Option<u64>, stash: &mut Stash);
    fn unstash(&mut self, slot: usize, stash: &Stash, index: usize);

    fn save(&self, slot: usize) -> SavedSlot;
    fn restore(&mut self, slot: usize, saved: SavedSlot) -> Result<()>;
}

/// A slot's game, with its generator and what the batch has counted of it.
struct Episode<R: Lanes> {
    now: ScoredPosition<R>,
    bookmark: Bookmark,
    steps: u32,
    idle_steps: u32,
    ended: bool,
}

impl<R: Lanes> Episode<R> {
    /// One that starts here.
    fn new(now: ScoredPosition<R>, bookmark: Bookmark) -> Self {
        Self {
            now,
            bookmark,
            steps: 0,
            idle_steps: 0,
            ended: false,
        }
    }
}

pub(super) struct Shard<R: Lanes> {
    worker: Arc<Worker<R>>,
    slots: Box<dyn Slots<R>>,
    ledger: Ledger,
}

impl<R: Lanes, K: Includes<R>> AnyShard<K> for Shard<R> {
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    fn boxed_clone(&self) -> Box<dyn AnyShard<K>> {
        Box::new(Self {
            worker: Arc::clone(&self.worker),
            slots: self.slots.boxed_clone(),
            ledger: self.ledger.clone(),
        })
    }

    fn step(
        &mut self,
        layout: &Layout,
        actions: &mut [u16],
        mut output: Output<'_>,
        finals: Option<Finals<'_>>,
    ) -> Result<()> {
        let (due, mut dealt) = (self.ledger.ended.clone(), Ok(()));
        if !due.is_empty() {
            due.iter().for_each(|slot| actions[slot] = Turn::REST);
            dealt = AnyShard::<K>::deal(self, &due, &|_| None);
        }
        if R::HAS_CHANCE {
            self.ledger.generators.refill();
        }
        self.slots
            .step(self.ledger.turn(actions, output.reborrow()));
        self.ledger.count_step(&due, &mut output);
        if let (Ok(()), Some(mut finals)) = (&dealt, finals)
            && !self.ledger.ended.is_empty()
        {
            let ended = self.ledger.ended.clone();
            dealt = AnyShard::<K>::deal(self, &ended, &|_| None);
            for slot in ended.iter() {
                finals.keep(slot, output.view(layout, slot));
                self.write_view(slot, output.view(layout, slot));
            }
        }
        write_planes(
            self.ledger.kernel,
            layout,
            output.observations,
            output.planes,
        );
        dealt
    }

    fn deal(&mut self, chosen: &SlotSet, start: Restart<'_>) -> Result<()> {
        // The first blocks of these streams are made together, a slot to a lane.
        let mut before = ArrayVec::<_, SHARD_SLOTS>::new();
        for slot in chosen.iter() {
            before.push(self.ledger.generators.bookmark(slot));
            let (seed, episode) = start(slot).unwrap_or_else(|| self.ledger.next_deal(slot));
            self.ledger.generators.restart(slot, seed, episode);
        }
        if R::HAS_CHANCE {
            self.ledger.generators.refill();
        }
        if before.len() == self.ledger.len()
            && self.worker.dealer.given.is_none()
            && self.slots.deal_all(&mut self.ledger.generators)
        {
            self.ledger.start_all();
            return Ok(());
        }
        for (index, slot) in chosen.iter().enumerate() {
            // One failure is enough to report, and each costs a thousand deals.
            if let Err(error) = self.deal_playable(slot) {
                for (slot, &bookmark) in chosen.iter().zip(&before).skip(index) {
                    self.ledger.generators.resume(slot, bookmark);
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn observe(&self, layout: &Layout, slots: Option<&SlotSet>, mut output: Output<'_>) {
        let (count, kernel) = (self.ledger.len(), self.ledger.kernel);
        let Some(slots) = slots else {
            // A lone slot's buffers need no dividing.
            if count == 1 {
                self.write_view(0, (output.observations, output.states, output.masks));
            } else {
                self.slots
                    .observe_all(count, output.observations, output.states);
                self.slots.mask_all(count, output.masks);
            }
            return write_planes(kernel, layout, output.observations, output.planes);
        };
        let length = output.planes.len() / count;
        for slot in slots.iter() {
            self.write_view(slot, output.view(layout, slot));
            let cells = self.worker.shape.cells();
            let board = &output.observations[slot * cells..][..cells];
            let planes = &mut output.planes[slot * length..][..length];
            write_planes(kernel, layout, board, planes);
        }
    }

    #[cfg(feature = "pictures")]
    fn scene(&self) -> Scene {
        Scene::of::<R>(&self.slots.get(0).0)
    }

    #[cfg(feature = "pictures")]
    fn draw(&self, cell_size: usize, pixels: &mut [[u8; 3]]) {
        let show = |scene: &mut Scene, slot| scene.show::<R>(&self.slots.get(slot).0);
        AnyShard::<K>::scene(self).paint_each(cell_size, pixels, show);
    }

    fn write_masks(&self, masks: &mut [bool]) {
        self.slots.mask_all(self.ledger.len(), masks);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        self.slots.choose(rng, actions);
    }

    fn game(&self, slot: usize) -> K::Game {
        let Episode { now, bookmark, .. } = self.episode(slot);
        Game::resume(&self.worker.dealer, now, bookmark.rng()).into()
    }

    fn position(&self, slot: usize) -> K::Position {
        self.slots.get(slot).0.into()
    }

    fn is_over(&self, slot: usize) -> bool {
        let (position, clock) = &self.slots.get(slot);
        has_ended::<R>(position, clock)
    }

    fn run(&self, first: usize, job: &mut Job<'_>) -> Result<()> {
        let (shape, count) = (&self.worker.shape, self.ledger.len());
        if let Job::Positions(all) = job {
            let (cells, entries) = (shape.cells(), shape.state_names.len());
            let boards = &mut all.boards[first * cells..][..count * cells];
            let states = &mut all.states[first * entries..][..count * entries];
            self.slots.write_positions(count, boards, states);
            return Ok(());
        }
        if let Job::Afterstates(after) = job
            && after.features.is_empty()
            && (self.slots).expand(self.worker.expansion(after, first..first + count))
        {
            return Ok(());
        }
        for slot in 0..count {
            let (position, clock) = &mut self.slots.get(slot);
            if !clock.has_run_out() {
                self.worker.work(job, first + slot, position)?;
            }
        }
        Ok(())
    }

    fn start_on(
        &mut self,
        slot: usize,
        board: &Board,
        start: Option<(u64, u64)>,
        layout: &Layout,
        keep: bool,
    ) -> Result<()> {
        let rules = self.worker.dealer.rules;
        let given = rules.read_board(board)?;
        check_observable(R::highest_ahead(&given), layout)?;
        let (seed, first) = start.unwrap_or(self.ledger.next_deal(slot));
        for dead in 0..MAX_DEAD_DEALS {
            let rng = &mut Rng::for_game(seed, first.wrapping_add(dead), 0);
            let now = ScoredPosition::start(&rules, rules.deal(Some(&given), rng));
            if has_ended::<R>(&now.position, &now.clock) {
                continue;
            }
            if keep {
                let bookmark = rng.bookmark();
                self.set_episode(slot, &Episode::new(now, bookmark), bookmark.deal());
            }
            return Ok(());
        }
        bail!(Board, "a game on this board is over from the start")
    }

    fn set_game(&mut self, slot: usize, game: &K::Game, layout: &Layout) -> Result<()> {
        let options = &self.worker.dealer.options;
        let refusal = |other: Spec| {
            let own = Spec::new(R::NAME, (**options).clone());
            let message = format_args!("the batch plays {own}, so it cannot take {other}");
            Error::new(ErrorKind::Spec, message)
        };
        let game = K::narrow(game).map_err(refusal)?;
        if game.options != *options {
            return Err(refusal(game.spec()));
        }
        ensure!(
            !game.is_over(),
            State,
            "the game is over, so no episode can start from it"
        );
        check_observable(R::highest_ahead(game.position()), layout)?;
        let episode = Episode::new(game.now, game.rng.bookmark());
        self.set_episode(slot, &episode, self.ledger.last_deal(slot));
        Ok(())
    }

    fn new_stash(&self, capacity: usize) -> Option<Stash> {
        Some(Box::new(
            memory::with_capacity::<Episode<R>>(capacity).ok()?,
        ))
    }

    fn stash(&self, slot: usize, seed: Option<u64>, stash: &mut Stash) {
        let mut episode = self.episode(slot);
        if let Some(seed) = seed {
            episode.bookmark = Bookmark {
                seed,
                ..Bookmark::default()
            };
        }
        let episodes: &mut Vec<_> = stash.downcast_mut().expect("a batch has one kind of shard");
        episodes.push(episode);
    }

    fn unstash(&mut self, slot: usize, stash: &Stash, index: usize) {
        let episodes: &Vec<_> = stash.downcast_ref().expect("a batch has one kind of shard");
        self.set_episode(slot, &episodes[index], self.ledger.last_deal(slot));
    }

    fn save(&self, slot: usize) -> SavedSlot {
        let (own, (seed, episode)) = (self.episode(slot), self.ledger.last_deal(slot));
        let is_from_elsewhere = (seed, episode) != own.bookmark.deal();
        SavedSlot {
            state: SavedState::of(&own.now, own.bookmark),
            steps: own.steps,
            idle_steps: own.idle_steps,
            ended: own.ended,
            last_deal: is_from_elsewhere.then_some(SavedDeal {
                seed: Decimal(seed),
                episode: Decimal(episode),
            }),
        }
    }

    fn restore(&mut self, slot: usize, saved: SavedSlot) -> Result<()> {
        let (now, bookmark) = saved.state.restore(&self.worker.dealer)?;
        ensure!(
            saved.ended || !has_ended::<R>(&now.position, &now.clock),
            Save,
            "its game is over, but its episode has not ended"
        );
        let own = Episode {
            now,
            bookmark,
            steps: saved.steps,
            idle_steps: saved.idle_steps,
            ended: saved.ended,
        };
        let last_deal = saved.last_deal.map(|deal| (deal.seed.0, deal.episode.0));
        self.set_episode(slot, &own, last_deal.unwrap_or(bookmark.deal()));
        Ok(())
    }
}

impl<R: Lanes> Shard<R> {
    /// Its games, and the step by which an allocator grows its heap for the rest.
    pub(super) const ROOM: usize = SHARD_SLOTS * size_of::<ScoredPosition<R>>() + (1 << 20);

    pub(super) fn new(
        worker: &Arc<Worker<R>>,
        settings: &Settings,
        kernel: Kernel,
        count: usize,
        batch_size: usize,
    ) -> Self {
        let plan = Plan {
            count,
            step_ms: settings.step_ms,
            given: worker.dealer.given.as_ref(),
            kernel,
            exceeds_cache: batch_size > CACHED_SLOTS,
        };
        let (slots, kernel) = match worker.dealer.rules.slots(&plan) {
            Some(own) => (own, kernel),
            None => (Box::new(PlainSlots::new(&plan)) as _, kernel.narrowed()),
        };
        Self {
            worker: Arc::clone(worker),
            slots,
            ledger: Ledger::new(kernel, settings, count),
        }
    }

    fn write_view(&self, slot: usize, (cells, state, mask): View<'_>) {
        self.slots.observe(slot, cells, state);
        self.slots.write_mask(slot, mask);
    }

    #[inline]
    fn deal_playable(&mut self, slot: usize) -> Result<()> {
        let dealer = &self.worker.dealer;
        let (given, generators) = (dealer.given.as_ref(), &mut self.ledger.generators);
        let mut dead = 0;
        while !self.slots.deal(slot, &dealer.rules, given, generators) {
            dead += 1;
            if dead == MAX_DEAD_DEALS {
                return Err(too_many_dead_deals());
            }
            let (seed, episode) = generators.bookmark(slot).deal();
            generators.restart(slot, seed, episode.wrapping_add(1));
        }
        self.ledger.start_episode(slot);
        Ok(())
    }

    fn episode(&self, slot: usize) -> Episode<R> {
        let ((position, clock), counts) = (self.slots.get(slot), self.ledger.counts(slot));
        Episode {
            now: ScoredPosition {
                position,
                clock,
                score: self.ledger.scores[slot],
                moves: counts.moves,
            },
            bookmark: self.ledger.generators.bookmark(slot),
            steps: counts.steps,
            idle_steps: counts.idle_steps,
            ended: self.ledger.ended.contains(slot),
        }
    }

    /// The slot's next deal follows `last_deal`.
    fn set_episode(&mut self, slot: usize, episode: &Episode<R>, last_deal: (u64, u64)) {
        let (now, ledger) = (&episode.now, &mut self.ledger);
        self.slots.set(slot, &now.position, &now.clock);
        ledger.resume(slot, episode.bookmark, last_deal);
        let counts = Counts {
            moves: now.moves,
            steps: episode.steps,
            idle_steps: episode.idle_steps,
        };
        ledger.set_counts(slot, counts);
        ledger.scores[slot] = now.score;
        ledger.ended.set(slot, episode.ended);
    }
}

impl<K: Kind> Clone for Box<dyn AnyShard<K>> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

fn check_observable(highest: u8, layout: &Layout) -> Result<()> {
    let max = layout.max_cell;
    ensure!(
        highest <= max,
        Board,
        "play from this board could show {highest}, but observations go up to {max}: \
         make the batch with max_cell={highest}"
    );
    Ok(())
}
