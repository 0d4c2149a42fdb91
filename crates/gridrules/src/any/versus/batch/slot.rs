//! One match of a batch.

use super::super::{NAME, Versus};
use crate::any::tetris::GuidelineRules;
use crate::base::error::{bail, ensure};
use crate::base::output::View;
use crate::base::vector::Kernel;
use crate::base::{Error, ErrorKind, Options, Result, Rng, interrupt};
use crate::engine::batch::{MAX_DEAD_DEALS, too_many_dead_deals};
use crate::engine::dealer::Dealer;
use crate::games::tetris::guideline::duel::{CELLS, Duel};

/// What every match of a batch has in common.
#[derive(Clone)]
pub(super) struct Table {
    dealer: Dealer<GuidelineRules>,
    /// Those of a [`Versus`], with no seed or episode.
    pub(super) options: Options,
    max_turns: usize,
    /// The turns at which an episode is truncated.
    pub(super) limit: usize,
    pub(super) kernel: Kernel,
}

impl Table {
    pub(super) fn new(options: &Options, max_episode_steps: Option<u32>) -> Result<Self> {
        let versus = Versus::new(options)?;
        let dealer = Dealer::read(options, NAME, &mut |reader| Ok(Versus::declare(reader)?.0))?;
        let max_turns = versus.max_turns;
        Ok(Self {
            dealer,
            options: unseeded(&versus),
            max_turns: max_turns as usize,
            limit: max_turns.min(max_episode_steps.unwrap_or(u32::MAX)) as usize,
            kernel: Kernel::chosen().narrowed(),
        })
    }

    /// That deal, unless it is over from the start.
    fn deal(&self, (seed, episode): (u64, u64)) -> Result<Option<Duel>> {
        let mut pieces = Rng::for_game(seed, episode, 0);
        let duel = Duel::new(&self.dealer.deal(&mut pieces)?, pieces);
        Ok((!duel.legal(0).is_empty()).then_some(duel))
    }

    fn first_playable(&self, (seed, first): (u64, u64)) -> Result<Duel> {
        let deal = |dead| self.deal((seed, first.wrapping_add(dead))).transpose();
        let playable = (0..MAX_DEAD_DEALS).find_map(deal);
        playable.unwrap_or_else(|| Err(too_many_dead_deals()))
    }
}

pub(super) fn unseeded(versus: &Versus) -> Options {
    versus.options().clone().without("seed").without("episode")
}

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) duel: Duel,
    /// With its deal, they are its save, and give its [`Versus`].
    pub(super) turns: Vec<[u16; 2]>,
    /// Who has played an action that was not legal.
    pub(super) resigned: [bool; 2],
    pub(super) losers: [bool; 2],
}

impl Slot {
    /// The first playable deal from this seed and episode on.
    pub(super) fn new(table: &Table, start: (u64, u64)) -> Result<Self> {
        table.first_playable(start).map(Self::of)
    }

    fn of(duel: Duel) -> Self {
        Self {
            duel,
            turns: Vec::new(),
            resigned: [false; 2],
            losers: [false; 2],
        }
    }

    /// A match that was played elsewhere.
    pub(super) fn replayed(
        table: &Table,
        deal: (u64, u64),
        turns: &[[u16; 2]],
        resigned: [bool; 2],
    ) -> Result<Self> {
        let Some(mut slot) = table.deal(deal)?.map(Self::of) else {
            bail!(State, "the match is over from the start");
        };
        let is_over = |slot: &Self| slot.is_lost() || slot.turns.len() >= table.max_turns;
        for (index, &turn) in turns.iter().enumerate() {
            interrupt::poll(index)?;
            ensure!(!is_over(&slot), State, "turn {index} comes after the end");
            slot.play(turn)?;
            ensure!(
                slot.resigned == [false; 2],
                Action,
                "turn {index} has an action that is not legal"
            );
        }
        if resigned != [false; 2] {
            ensure!(!is_over(&slot), State, "a player resigns after the end");
            (slot.resigned, slot.losers) = (resigned, resigned);
        }
        Ok(slot)
    }

    /// Like [`Self::new`], or else its next deal.
    pub(super) fn deal(&mut self, table: &Table, start: Option<(u64, u64)>) -> Result<()> {
        let (seed, episode) = self.duel.deal();
        self.duel = table.first_playable(start.unwrap_or((seed, episode.wrapping_add(1))))?;
        self.turns.clear();
        (self.resigned, self.losers) = ([false; 2], [false; 2]);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn is_lost(&self) -> bool {
        self.losers != [false; 2]
    }

    #[inline(always)]
    pub(super) fn has_ended(&self, table: &Table) -> bool {
        self.is_lost() || self.turns.len() >= table.limit
    }

    #[inline(always)]
    pub(super) fn play(&mut self, actions: [u16; 2]) -> Result<()> {
        let is_illegal = |player: usize| !self.duel.legal(player).contains(actions[player].into());
        let resigned = [is_illegal(0), is_illegal(1)];
        if resigned != [false; 2] {
            (self.resigned, self.losers) = (resigned, resigned);
            return Ok(());
        }
        (self.turns.try_reserve(1))
            .map_err(|_| Error::out_of_memory(ErrorKind::Batch, "the turns"))?;
        self.turns.push(actions);
        self.losers = self.duel.play(actions);
        Ok(())
    }

    /// Writes what player 0 sees, and if there is room for it, what player 1 does.
    #[inline(always)]
    pub(super) fn write_views(
        &self,
        kernel: Kernel,
        seats: usize,
        (cells, states, masks): View<'_>,
    ) {
        let length = states.len() / (2 * seats);
        let boards = cells.as_chunks_mut::<CELLS>().0;
        for (index, (board, player)) in boards.iter_mut().zip([0, 1, 1, 0]).enumerate() {
            (self.duel).observe(player, board, &mut states[index * length..][..length]);
        }
        self.write_masks(kernel, seats, masks);
    }

    #[inline(always)]
    pub(super) fn write_masks(&self, kernel: Kernel, seats: usize, masks: &mut [bool]) {
        if self.is_lost() {
            return masks.fill(true);
        }
        for (player, mask) in masks.chunks_exact_mut(masks.len() / seats).enumerate() {
            self.duel.write_mask(player, kernel, mask);
        }
    }

    pub(super) fn versus(&self, table: &Table) -> Result<Versus> {
        let (seed, episode) = self.duel.deal();
        let mut versus = Versus::new(&table.options.clone().seed(seed).episode(episode))?;
        let mut again = table.first_playable((seed, episode))?;
        for (index, &turn) in self.turns.iter().enumerate() {
            interrupt::poll(index)?;
            versus.play([0, 1].map(|player| again.placement(player, turn[player])))?;
            again.play(turn);
        }
        if self.resigned != [false; 2] {
            versus.resign(self.resigned)?;
        }
        Ok(versus)
    }
}
