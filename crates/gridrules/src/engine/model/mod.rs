//! The rules as pure functions over arrays of boards.

mod records;
mod room;
mod slots;

use std::fmt::Display;

pub use self::records::{Afterstates, Boards, Children, Positions, Shape, Transitions};
pub use self::room::Call;
pub(crate) use self::room::MAX_OUTPUT_BYTES;
use self::room::{out_of_memory, zeros};
use super::checked_actions::copy_checked;
use super::dealer::Dealer;
use crate::base::error::{bail, ensure};
use crate::base::rng::scale;
use crate::base::vector::Kernel;
use crate::base::{ErrorKind, Generator, Options, Result, Rng, Spec, interrupt};
use crate::traits::{Expansion, Modelled, Moves, Stage, act_with_chance};

/// See [`gridrules::Model`](crate::Model).
#[derive(Clone, Debug)]
pub(crate) struct Model<R: Modelled> {
    dealer: Dealer<R>,
    /// Any position of these options, for boards to be read over.
    blank: R::Position,
    shape: Shape,
    kernel: Kernel,
}

/// A generator that has one word. A second draw takes what the first left of it.
struct Word(u32);

impl Generator for Word {
    #[inline(always)]
    fn word(&mut self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn below(&mut self, n: u32) -> u32 {
        let rest = self.0.wrapping_mul(n);
        scale(std::mem::replace(&mut self.0, rest), n)
    }
}

impl<R: Modelled> Model<R> {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let dealer = Dealer::<R>::new(options)?;
        options.seed_and_episode()?;
        let position = dealer.deal(&mut Rng::new(0, 0))?;
        Ok(Self::of(dealer, position))
    }

    fn of(dealer: Dealer<R>, blank: R::Position) -> Self {
        let ((rows, cols), num_actions) = (R::size(&blank), R::num_actions(&blank));
        let shape = Shape {
            rows,
            cols,
            num_actions,
            num_outcomes: dealer.rules.num_outcomes(),
            state_names: dealer.rules.state_names(),
        };
        Self {
            dealer,
            blank,
            shape,
            kernel: Kernel::chosen(),
        }
    }

    pub(crate) fn spec(&self) -> Spec {
        Spec::new(R::NAME, Options::clone(&self.dealer.options))
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn deal(&self, seeds: &[u64]) -> Result<Transitions> {
        let mut next = self.transitions(seeds.len())?;
        for (index, &seed) in seeds.iter().enumerate() {
            interrupt::poll(index)?;
            let position = self.dealer.deal(&mut Rng::for_game(seed, 0, 0))?;
            self.write_transition(&position, &mut next, index);
        }
        Ok(next)
    }

    pub(crate) fn action_masks(&self, boards: Boards<'_>) -> Result<Vec<bool>> {
        let (count, actions) = (self.count(boards)?, self.shape.num_actions);
        self.shape.check_room(Call::Masks, count)?;
        let mut masks = zeros(count * actions)?;
        self.each(boards, Stage::Position, |index, position| {
            self.write_mask(position, &mut masks, index);
            Ok(())
        })?;
        Ok(masks)
    }

    pub(crate) fn afterstates(&self, boards: Boards<'_>) -> Result<Afterstates> {
        let count = self.count(boards)?;
        let mut after = self.no_afterstates(count, true)?;
        if !self.expand_in_lanes(boards.cells, &mut after) {
            self.each(boards, Stage::Position, |index, position| {
                self.expand(position, &mut after, index);
                Ok(())
            })?;
        }
        Ok(after)
    }

    fn expand_in_lanes(&self, boards: &[u8], after: &mut Afterstates) -> bool {
        let into = Expansion {
            boards: &mut after.boards,
            rewards: &mut after.rewards,
            legal: &mut after.legal,
        };
        self.dealer.rules.expand_in_lanes(self.kernel, boards, into)
    }

    fn no_afterstates(&self, count: usize, with_boards: bool) -> Result<Afterstates> {
        let (actions, boards) = (self.shape.num_actions, usize::from(with_boards));
        self.shape
            .check_room(Call::Afterstates { with_boards }, count)?;
        Ok(Afterstates {
            boards: zeros(boards * count * actions * self.shape.cells())?,
            states: zeros(boards * count * actions * self.shape.state_names.len())?,
            rewards: zeros(count * actions)?,
            legal: zeros(count * actions)?,
        })
    }

    /// Writes the boards and states only if there is room for any.
    fn expand(&self, position: &R::Position, after: &mut Afterstates, index: usize) {
        for action in R::legal_actions(position) {
            let (mut next, entry) = (*position, index * self.shape.num_actions + action);
            let effect = R::act(&mut next, action).unwrap_or_default();
            (after.legal[entry], after.rewards[entry]) = (true, effect.points as f64);
            if !after.boards.is_empty() {
                self.write(&next, &mut after.boards, &mut after.states, entry);
            }
        }
    }

    pub(crate) fn children(&self, boards: Boards<'_>) -> Result<Children> {
        let (mut parents, mut actions) = (Vec::new(), Vec::new());
        // The list is small beside the boards, whose size it settles before they are allocated.
        self.each(boards, Stage::Position, |index, position| {
            let distinct = R::distinct_actions(position);
            let more = distinct.len();
            self.shape
                .check_room(Call::Children, actions.len() + more)?;
            let reserved = parents.try_reserve(more).and(actions.try_reserve(more));
            reserved.map_err(|_| out_of_memory())?;
            actions.extend(distinct);
            parents.resize(actions.len(), index);
            Ok(())
        })?;
        let mut children = Children {
            boards: zeros(actions.len() * self.shape.cells())?,
            states: zeros(actions.len() * self.shape.state_names.len())?,
            rewards: zeros(actions.len())?,
            parents,
            actions,
        };
        let mut child = 0;
        self.each(boards, Stage::Position, |index, position| {
            while children.parents.get(child) == Some(&index) {
                let mut next = *position;
                let effect = R::act(&mut next, children.actions[child]).unwrap_or_default();
                children.rewards[child] = effect.points as f64;
                self.write(&next, &mut children.boards, &mut children.states, child);
                child += 1;
            }
            Ok(())
        })?;
        Ok(children)
    }

    pub(crate) fn chances(&self, afterstates: Boards<'_>) -> Result<Vec<f64>> {
        let (count, outcomes) = (self.count(afterstates)?, self.shape.num_outcomes);
        self.shape.check_room(Call::Chances, count)?;
        let mut all = zeros(count * outcomes)?;
        self.each(afterstates, Stage::Afterstate, |index, after| {
            let chances = &mut all[index * outcomes..][..outcomes];
            if R::awaits_chance(after) {
                R::outcomes(after).for_each(|one| chances[R::number_of(one)] = one.probability);
            } else {
                chances[0] = 1.0;
            }
            Ok(())
        })?;
        Ok(all)
    }

    pub(crate) fn apply<O>(&self, afterstates: Boards<'_>, outcomes: &[O]) -> Result<Transitions>
    where
        O: Copy + Display + TryInto<u16>,
    {
        let count = self.count(afterstates)?;
        check_length("outcomes", outcomes.len(), count)?;
        let mut next = self.transitions(count)?;
        self.each(afterstates, Stage::Afterstate, |index, after| {
            let number = outcomes[index].try_into().map_or(usize::MAX, usize::from);
            let is_possible = match R::awaits_chance(after) {
                true => number < self.shape.num_outcomes && R::resolve(after, R::outcome(number)),
                false => number == 0,
            };
            ensure!(
                is_possible,
                Action,
                "board {index} cannot have the outcome {}",
                outcomes[index]
            );
            self.write_transition(after, &mut next, index);
            Ok(())
        })?;
        Ok(next)
    }

    pub(crate) fn step<A>(
        &self,
        boards: Boards<'_>,
        actions: &[A],
        words: &[u32],
    ) -> Result<Transitions>
    where
        A: Copy + Display + TryInto<u16>,
    {
        let count = self.count(boards)?;
        check_length("actions", actions.len(), count)?;
        if R::HAS_CHANCE || !words.is_empty() {
            check_length("words", words.len(), count)?;
        }
        let (next, mut checked) = (self.transitions(count)?, zeros(count)?);
        copy_checked(self.kernel, self.shape.num_actions, actions, &mut checked).map_err(
            |(index, error)| error.within(ErrorKind::Action, format_args!("board {index}")),
        )?;
        self.step_checked(boards, &checked, words, next)
    }

    fn step_checked(
        &self,
        boards: Boards<'_>,
        actions: &[u16],
        words: &[u32],
        mut next: Transitions,
    ) -> Result<Transitions> {
        let moves = Moves {
            boards: boards.cells,
            states: boards.states,
            actions,
            words,
            next_boards: &mut next.boards,
            next_states: &mut next.states,
            masks: &mut next.masks,
            rewards: &mut next.rewards,
            terminated: &mut next.terminated,
        };
        if actions.is_empty() || self.dealer.rules.step_in_lanes(self.kernel, moves) {
            return Ok(next);
        }
        self.each(boards, Stage::Position, |index, position| {
            let word = &mut Word(words.get(index).copied().unwrap_or(0));
            let effect = act_with_chance::<R>(position, word, actions[index].into());
            next.rewards[index] = effect.unwrap_or_default().points as f64;
            self.write_transition(position, &mut next, index);
            Ok(())
        })?;
        Ok(next)
    }

    pub(crate) fn rollouts(
        &self,
        boards: Boards<'_>,
        count: usize,
        seed: u64,
        max_moves: Option<u64>,
    ) -> Result<Vec<i64>> {
        let starts = self.count(boards)?;
        self.shape.check_room(Call::Rollouts(count), starts)?;
        let mut points = zeros(starts * count)?;
        // A bad board is refused before the long work, not in the middle of it.
        self.each(boards, Stage::Position, |_, _| Ok(()))?;
        let (max_moves, mut work) = (max_moves.unwrap_or(u64::MAX), 0);
        self.each(boards, Stage::Position, |index, start| {
            let rng = &mut Rng::new(seed, index as u64);
            for points in &mut points[index * count..][..count] {
                *points = self.kernel.vectorise(
                    #[inline(always)]
                    || play_at_random::<R>(*start, rng, max_moves, &mut work),
                )?;
            }
            Ok(())
        })?;
        Ok(points)
    }

    /// One board's position or afterstate.
    pub(crate) fn only(&self, boards: Boards<'_>, stage: Stage) -> Result<R::Position> {
        let count = self.count(boards)?;
        ensure!(count == 1, Batch, "there must be one board, not {count}");
        let mut position = self.blank;
        self.read(boards.cells, boards.states, stage, &mut position)?;
        Ok(position)
    }

    /// How many boards there are, if the arrays fit each other.
    fn count(&self, Boards { cells, states }: Boards<'_>) -> Result<usize> {
        let (Shape { rows, cols, .. }, entries) = (self.shape, self.shape.state_names.len());
        let (count, name) = (cells.len() / (rows * cols), R::NAME);
        ensure!(
            cells.len() == count * rows * cols,
            Batch,
            "{} cells are no whole number of {rows} x {cols} boards",
            cells.len()
        );
        if states.len() == count * entries || states.is_empty() && R::BOARD_IS_ENOUGH {
            Ok(count)
        } else if entries == 0 {
            bail!(Batch, "a position of {name} is its board, and has no state")
        } else if states.is_empty() {
            bail!(
                Batch,
                "a position of {name} is more than its board, so give its state too"
            )
        } else {
            let (wanted, given) = (count * entries, states.len());
            bail!(
                Batch,
                "the states of {count} boards have {wanted} entries, not {given}"
            )
        }
    }

    #[inline(never)]
    fn read(
        &self,
        cells: &[u8],
        state: &[u32],
        stage: Stage,
        position: &mut R::Position,
    ) -> Result<()> {
        self.dealer.rules.read(cells, state, stage, position)?;
        ensure!(
            stage == Stage::Afterstate || !R::awaits_chance(position),
            Board,
            "it is an afterstate, so apply an outcome first"
        );
        Ok(())
    }

    #[inline(always)]
    fn each(
        &self,
        boards: Boards<'_>,
        stage: Stage,
        mut visit: impl FnMut(usize, &mut R::Position) -> Result<()>,
    ) -> Result<()> {
        let entries = boards.states.len() / self.count(boards)?.max(1);
        let mut position = self.blank;
        for (index, cells) in boards.cells.chunks_exact(self.shape.cells()).enumerate() {
            interrupt::poll(index)?;
            let state = &boards.states[index * entries..][..entries];
            if let Err(error) = self.read(cells, state, stage, &mut position) {
                bail!(Board, "board {index}: {error}");
            }
            visit(index, &mut position)?;
        }
        Ok(())
    }

    fn transitions(&self, count: usize) -> Result<Transitions> {
        self.shape.check_room(Call::Transitions, count)?;
        Ok(Transitions {
            boards: zeros(count * self.shape.cells())?,
            states: zeros(count * self.shape.state_names.len())?,
            rewards: zeros(count)?,
            terminated: zeros(count)?,
            masks: zeros(count * self.shape.num_actions)?,
        })
    }

    #[inline(always)]
    fn write(&self, position: &R::Position, boards: &mut [u8], states: &mut [u32], index: usize) {
        let (cells, entries) = (self.shape.cells(), self.shape.state_names.len());
        R::write_board(position, &mut boards[index * cells..][..cells]);
        R::write_state(position, &mut states[index * entries..][..entries]);
    }

    #[inline(always)]
    fn write_mask(&self, position: &R::Position, masks: &mut [bool], index: usize) {
        let mask = &mut masks[index * self.shape.num_actions..][..self.shape.num_actions];
        R::legal_actions(position).write_mask_with(self.kernel, mask);
    }

    #[inline(always)]
    fn write_transition(&self, position: &R::Position, next: &mut Transitions, index: usize) {
        self.write(position, &mut next.boards, &mut next.states, index);
        self.write_mask(position, &mut next.masks, index);
        next.terminated[index] = R::is_over(position);
    }
}

/// Gives the points. `work` counts towards the next question whether to go on.
#[inline(always)]
fn play_at_random<R: Modelled>(
    mut position: R::Position,
    rng: &mut Rng,
    max_moves: u64,
    work: &mut usize,
) -> Result<i64> {
    let (mut points, mut moves) = (0_i64, 0);
    loop {
        *work = work.wrapping_add(1);
        interrupt::poll(*work)?;
        if moves == max_moves {
            return Ok(points);
        }
        let Some(action) = R::legal_actions(&position).pick(rng) else {
            return Ok(points);
        };
        let effect = act_with_chance::<R>(&mut position, rng, action);
        points = points.saturating_add(effect.unwrap_or_default().points);
        moves += 1;
    }
}

/// The spec, board and state from which a model makes this position again.
pub(crate) fn take_apart<R: Modelled>(position: &R::Position) -> (Spec, Positions) {
    let options = R::options_of(position);
    let dealer = Dealer::<R>::new(&options).expect("a position's own options are valid");
    let mut states = vec![0; dealer.rules.state_names().len()];
    R::write_state(position, &mut states);
    let boards = R::board(position).cells().to_vec();
    let spec = Spec::new(R::NAME, options);
    (spec, Positions { boards, states })
}

fn check_length(what: &str, length: usize, count: usize) -> Result<()> {
    ensure!(
        length == count,
        Batch,
        "there are {count} boards, but {length} {what}"
    );
    Ok(())
}
