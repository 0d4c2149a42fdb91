//! Many matches stepped at once, into buffers that the caller owns.

mod children;
mod slot;
mod stored;

use std::fmt::{self, Display};
use std::sync::Arc;

pub use self::children::VersusChildren;
use self::slot::{Slot, Table, unseeded};
use super::{NAME, Versus};
use crate::any::Batch;
use crate::any::tetris::{Placement, Seat};
use crate::base::error::{bail, ensure};
use crate::base::output::check_buffer;
use crate::base::{
    Buffers, Error, ErrorKind, Finals, Generator, Layout, Options, Output, Result, Rng, Spec,
    interrupt, memory,
};
use crate::engine::batch::check_slot;
use crate::engine::batch::threads::Threads;
use crate::engine::batch::{Progress, Settings, check_first_episode, check_length, check_size};
use crate::engine::checked_actions::copy_checked;

/// How many slots a thread steps at a time.
const PART: usize = 32;
/// A guess at a slot's turn, as [`Threads::run`] counts work.
const TURN_WORK: usize = 1 << 13;
/// The same for an opponent's move.
const THOUGHT_WORK: usize = 1 << 20;
/// An action that is never legal.
const NO_ACTION: u16 = u16::MAX;

/// Player 1 in every match of a [`VersusBatch`]. `gridrules_bots::Opponent` is one.
pub trait Opponent: Send + Sync {
    /// Chooses a placement, whose [action](Placement::action) is then played. It is asked on any of
    /// the batch's threads.
    ///
    /// `luck` is a random number that the match's seed, episode and turn fix. If the choice depends
    /// on nothing else, a batch repeats itself on any number of threads and across a save.
    fn placement(&self, seat: Seat<'_>, luck: u64) -> Result<Placement>;
}

/// Matches with the options of a [`Versus`], each in a slot, played by the actions of the preset `placements`.
///
/// Seeds, deals and ends are as in a [`Batch`]. The caller has both [seats](Self::seats) of each
/// match, or [against an opponent](Self::against) the first. Actions, rewards, masks and
/// observations have an entry for each seat of each slot, and the two flags one for each slot.
///
/// A win is 1 and a loss -1, and an action that is not legal loses. `max_turns` truncates.
///
/// ```
/// use gridrules::Options;
/// use gridrules::tetris::VersusBatch;
///
/// let options = Options::new().set("rules", "league").seed(7);
/// let mut batch = VersusBatch::new(&options, 8, &Default::default())?;
/// let mut buffers = batch.buffers()?;
/// let (mut rng, mut actions) = (gridrules::Rng::new(0, 0), [0; 2 * 8]);
/// while !buffers.terminated[3] {
///     batch.random_actions(&mut rng, &mut actions)?;
///     batch.step(&actions, buffers.output())?;
/// }
/// assert_eq!(buffers.rewards[2 * 3] == 1.0, batch.versus(3)?.winner() == Some(0));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone)]
pub struct VersusBatch {
    table: Table,
    layout: Layout,
    settings: Settings,
    slots: Vec<Slot>,
    opponent: Option<Arc<dyn Opponent>>,
    threads: Threads,
    /// The step's actions, once checked.
    actions: Vec<[u16; 2]>,
}

impl VersusBatch {
    /// Makes `size` slots and deals each. The option `episode` must be 0.
    ///
    /// Of the settings, only `threads` and `max_episode_steps` bear on a match.
    pub fn new(options: &Options, size: usize, settings: &Settings) -> Result<Self> {
        check_size(size)?;
        let table = Table::new(options, settings.max_episode_steps)?;
        let (seed, episode) = options.seed_and_episode()?;
        check_first_episode(episode)?;
        Self::of(table, size, settings, |table, slot| {
            Slot::new(table, (seed, Batch::first_episode(slot)))
        })
    }

    fn of(
        table: Table,
        size: usize,
        settings: &Settings,
        make: impl Fn(&Table, usize) -> Result<Slot>,
    ) -> Result<Self> {
        settings.check()?;
        let too_many = |_| Error::out_of_memory(ErrorKind::Batch, format_args!("{size} slots"));
        let mut slots = memory::with_capacity(size).map_err(too_many)?;
        for slot in 0..size {
            interrupt::poll(slot)?;
            slots.push(make(&table, slot)?);
        }
        Ok(Self {
            table,
            layout: slots[0].duel.layout(),
            settings: *settings,
            slots,
            opponent: None,
            threads: Threads::new(settings.threads.min(size)),
            actions: memory::filled([0; 2], size).map_err(too_many)?,
        })
    }

    /// Gives the second seat of every match to an opponent.
    #[must_use]
    pub fn against(mut self, opponent: impl Opponent + 'static) -> Self {
        self.opponent = Some(Arc::new(opponent));
        self
    }

    /// The number of slots.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// How many players of each match the caller plays: 2, or 1 against an opponent.
    pub fn seats(&self) -> usize {
        2 - usize::from(self.opponent.is_some())
    }

    /// The matches' options, with the defaults filled in, but no seed.
    pub fn options(&self) -> &Options {
        &self.table.options
    }

    /// The shapes and bounds of one seat's outputs, which show the player and then the other.
    ///
    /// The observation is two boards of 40 rows. Each of the two states has the piece, the five
    /// previews, the held piece, the combo, back-to-back and the waiting rows, and under the rules
    /// `league` also the pieces placed, the rows sent and the chain. 7 is no piece, and counts stop at 255.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Buffers of the right sizes, all zero.
    pub fn buffers(&self) -> Result<Buffers> {
        let mut buffers = Buffers::new(&self.layout, self.size() * self.seats())?;
        buffers.terminated.truncate(self.size());
        buffers.truncated.truncate(self.size());
        Ok(buffers)
    }

    /// Writes each seat's observation, state and mask, and leaves the other outputs alone.
    pub fn observe(&self, mut output: Output<'_>) -> Result<()> {
        self.check_output(&output)?;
        let (kernel, seats) = (self.table.kernel, self.seats());
        for (index, slot) in self.slots.iter().enumerate() {
            slot.write_views(kernel, seats, output.seats(&self.layout, index, seats));
        }
        Ok(())
    }

    /// Writes [`Output::masks`] alone.
    pub fn write_masks(&self, masks: &mut [bool]) -> Result<()> {
        let length = self.seats() * self.layout.num_actions;
        check_buffer("masks", masks.len(), self.size() * length)?;
        for (slot, masks) in self.slots.iter().zip(masks.chunks_exact_mut(length)) {
            slot.write_masks(self.table.kernel, self.seats(), masks);
        }
        Ok(())
    }

    /// Plays a turn in each slot, and writes every output. A slot that has ended deals instead.
    ///
    /// If an action is out of range, or the opponent fails or is interrupted, no slot moves.
    pub fn step<A>(&mut self, actions: &[A], output: Output<'_>) -> Result<()>
    where
        A: Copy + Display + TryInto<u16>,
    {
        self.take_actions(actions)?;
        self.step_checked(output, None)
    }

    /// Like [`Self::step`], but a slot that ends is dealt again at once, as in [`Batch::step_and_reset`].
    pub fn step_and_reset<A>(
        &mut self,
        actions: &[A],
        output: Output<'_>,
        finals: Finals<'_>,
    ) -> Result<()>
    where
        A: Copy + Display + TryInto<u16>,
    {
        self.take_actions(actions)?;
        finals.check(&self.layout, self.size() * self.seats())?;
        self.step_checked(output, Some(finals))
    }

    fn take_actions<A: Copy + Display + TryInto<u16>>(&mut self, actions: &[A]) -> Result<()> {
        let (size, seats) = (self.size(), self.seats());
        match seats {
            1 => check_length("actions", actions.len(), size)?,
            _ => check_buffer("actions", actions.len(), size * seats)?,
        }
        let checked = &mut self.actions.as_flattened_mut()[..actions.len()];
        let copied = copy_checked(self.table.kernel, self.layout.num_actions, actions, checked);
        copied.map_err(|(index, error)| match (size, seats) {
            (1, 1) => error,
            (_, 1) => error.within(ErrorKind::Action, format_args!("slot {index}")),
            _ => error.within(
                ErrorKind::Action,
                format_args!("slot {}, player {}", index / 2, index % 2),
            ),
        })?;
        if seats == 1 {
            for slot in (0..size).rev() {
                self.actions[slot][0] = self.actions.as_flattened()[slot];
            }
        }
        Ok(())
    }

    fn ask_opponent(&mut self) -> Result<()> {
        let (Some(opponent), table) = (&self.opponent, &self.table) else {
            return Ok(());
        };
        let work = self.size().saturating_mul(THOUGHT_WORK);
        let length = (self.size() / (8 * self.settings.threads)).clamp(1, PART);
        let parts = self
            .slots
            .chunks(length)
            .zip(self.actions.chunks_mut(length));
        self.threads.run(parts, work, |(slots, actions)| {
            for (slot, [_, action]) in slots.iter().zip(actions) {
                if !slot.has_ended(table) {
                    interrupt::check()?;
                    let (seed, episode) = slot.duel.deal();
                    let mut rng = Rng::resume(seed, episode, 2 * slot.turns.len() as u64);
                    let luck = u64::from(rng.word()) << 32 | u64::from(rng.word());
                    let placement = opponent.placement(slot.duel.seat(1), luck)?;
                    *action = placement.action().map_or(NO_ACTION, |own| own as u16);
                }
            }
            Ok(())
        })
    }

    fn step_checked(
        &mut self,
        mut output: Output<'_>,
        mut finals: Option<Finals<'_>>,
    ) -> Result<()> {
        self.check_output(&output)?;
        self.ask_opponent()?;
        let (seats, work) = (self.seats(), self.size().saturating_mul(TURN_WORK));
        let (table, layout) = (&self.table, &self.layout);
        let parts = self.slots.chunks_mut(PART).zip(self.actions.chunks(PART));
        let parts = parts.map(|(slots, actions)| {
            let count = slots.len();
            let finals = (finals.as_mut()).map(|finals| finals.split_off(layout, count * seats));
            let output = output.split_off_seats(layout, count, seats);
            (slots, actions, output, finals)
        });
        self.threads
            .run(parts, work, |(slots, actions, output, finals)| {
                table.kernel.vectorise(
                    #[inline(always)]
                    || step_part(table, layout, slots, actions, output, finals),
                )
            })
    }

    /// Deals each chosen slot from the seed and episode that `start` gives for it, or else its next
    /// match. Every slot is then [observed](Self::observe).
    pub fn restart(
        &mut self,
        chosen: &[bool],
        start: &(dyn Fn(usize) -> Option<(u64, u64)> + Sync),
        output: Output<'_>,
    ) -> Result<()> {
        check_length("flags", chosen.len(), self.size())?;
        self.check_output(&output)?;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if chosen[index] {
                slot.deal(&self.table, start(index))?;
            }
        }
        self.observe(output)
    }

    /// Starts every slot again, as in a new batch with this seed.
    pub fn seed(&mut self, seed: u64) -> Result<()> {
        let mut slots = self.slots.iter_mut().enumerate();
        slots.try_for_each(|(index, slot)| {
            slot.deal(&self.table, Some((seed, Batch::first_episode(index))))
        })
    }

    /// Draws a legal action for each seat. Those of a match that is lost get 0.
    pub fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]) -> Result<()> {
        let seats = self.seats();
        check_buffer("actions", actions.len(), self.size() * seats)?;
        self.table.kernel.vectorise(
            #[inline(always)]
            || {
                for (slot, actions) in self.slots.iter().zip(actions.chunks_exact_mut(seats)) {
                    for (player, action) in actions.iter_mut().enumerate() {
                        let drawn = (!slot.is_lost()).then(|| slot.duel.legal(player).pick(rng));
                        *action = drawn.flatten().unwrap_or(0) as u32;
                    }
                }
            },
        );
        Ok(())
    }

    /// A slot's match as player 0, or else player 1, sees it.
    pub fn seat(&self, slot: usize, player: usize) -> Result<Seat<'_>> {
        check_slot(slot, self.size())?;
        Ok(self.slots[slot].duel.seat(player.min(1)))
    }

    /// A copy of a slot's match, with all its turns, which it plays again. An action that was not
    /// legal is a resignation there.
    pub fn versus(&self, slot: usize) -> Result<Versus> {
        check_slot(slot, self.size())?;
        self.slots[slot].versus(&self.table)
    }

    /// Puts a copy of a match in a slot, whose later deals then follow that one's.
    ///
    /// It must have the batch's options, and only placements that actions play.
    pub fn set_versus(&mut self, slot: usize, versus: &Versus) -> Result<()> {
        check_slot(slot, self.size())?;
        let [own, other] = [self.options().clone(), unseeded(versus)].map(|it| Spec::new(NAME, it));
        ensure!(
            own == other,
            Spec,
            "the batch plays {own}, so it cannot take {other}"
        );
        let action = |own: Placement| own.action().map_or(NO_ACTION, |action| action as u16);
        let turns: Vec<_> = versus.turns().iter().map(|turn| turn.map(action)).collect();
        let deal = versus.options().seed_and_episode()?;
        let copy = Slot::replayed(&self.table, deal, &turns, versus.resigned)?;
        let played = copy.versus(&self.table)?;
        let mut pairs = played.turns().iter().zip(versus.turns());
        if let Some(turn) = pairs.position(|(own, other)| own != other) {
            bail!(
                Action,
                "turn {turn} has a placement without the best spin of its place, which no action plays: step the match with actions"
            );
        }
        self.slots[slot] = copy;
        Ok(())
    }

    /// Where each slot stands. Its moves are turns, and its score is the reward of player 0.
    pub fn progress(&self) -> impl ExactSizeIterator<Item = Progress> {
        self.slots.iter().map(|slot| {
            let (seed, episode) = slot.duel.deal();
            Progress {
                seed,
                episode,
                score: reward(slot.losers, 0).into(),
                moves: slot.turns.len() as u64,
                ended: slot.has_ended(&self.table),
            }
        })
    }

    fn check_output(&self, output: &Output<'_>) -> Result<()> {
        ensure!(output.planes.is_empty(), Batch, "a match has no planes");
        output.check_seats(&self.layout, self.size(), self.seats())
    }
}

#[inline(always)]
fn reward(losers: [bool; 2], player: usize) -> i8 {
    i8::from(losers[1 - player]) - i8::from(losers[player])
}

/// A slot that cannot be dealt keeps its match, and no later one tries.
#[inline(always)]
fn step_part(
    table: &Table,
    layout: &Layout,
    slots: &mut [Slot],
    actions: &[[u16; 2]],
    mut output: Output<'_>,
    mut finals: Option<Finals<'_>>,
) -> Result<()> {
    let (seats, mut done) = (output.rewards.len() / slots.len(), Ok(()));
    for (index, (slot, &actions)) in slots.iter_mut().zip(actions).enumerate() {
        let is_due = slot.has_ended(table);
        done = match is_due {
            true => done.and_then(|()| slot.deal(table, None)),
            false => done.and(slot.play(actions)),
        };
        for player in 0..seats {
            output.rewards[index * seats + player] = reward(slot.losers, player).into();
        }
        let has_ended = slot.has_ended(table);
        output.terminated[index] = slot.is_lost();
        output.truncated[index] = has_ended && !slot.is_lost();
        if let (true, Some(finals)) = (has_ended, &mut finals) {
            slot.write_views(table.kernel, seats, output.seats(layout, index, seats));
            finals.keep(index, output.seats(layout, index, seats));
            done = done.and_then(|()| slot.deal(table, None));
        }
        slot.write_views(table.kernel, seats, output.seats(layout, index, seats));
    }
    done
}

impl fmt::Debug for VersusBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VersusBatch")
            .field("size", &self.size())
            .field("seats", &self.seats())
            .field("options", self.options())
            .finish_non_exhaustive()
    }
}
