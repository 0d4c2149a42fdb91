//! What the model does to one position. Its calls and a batch's run these over many.

use std::ops::Range;

use super::room::out_of_memory;
use super::{Afterstates, Boards, Call, Children, Positions, Shape, Transitions};
use crate::base::error::{bail, ensure};
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::Kernel;
use crate::base::{Afterstate, Generators, Result, Rng, interrupt};
use crate::engine::dealer::Dealer;
use crate::engine::kind::{Includes, Kind};
use crate::traits::{
    Expansion, Given, Lanes, Moves, Ratings, Stage, Successors, Word, act_with_chance,
};

/// Work on each of some positions, with the arrays that it fills. Those start as 0, and an array
/// that is not wanted is empty.
pub(crate) enum Job<'a> {
    Check,
    Positions(&'a mut Positions),
    Masks(&'a mut [bool]),
    Afterstates(&'a mut Afterstates),
    /// Adds the parents and actions, which settle how large the rest will be.
    ListChildren(&'a mut Children, Call),
    /// With the number of the next child, and room for one position's ratings.
    FillChildren(&'a mut Children, usize, Afterstates),
    Chances(&'a mut [f64]),
    /// With each afterstate's outcome.
    Apply(&'a [u16], &'a mut Transitions),
    /// With each position's action and word.
    Step(&'a [u16], &'a [u32], &'a mut Transitions),
    Rollouts(Rollouts<'a>),
}

pub(crate) struct Rollouts<'a> {
    pub(super) count: usize,
    pub(super) seed: u64,
    pub(super) max_moves: u64,
    pub(super) tally: Tally<'a>,
    /// The moves so far, which count towards the next question whether to go on.
    pub(super) work: usize,
}

/// What is kept of random games.
pub(super) enum Tally<'a> {
    /// For each game.
    Points(&'a mut [i64]),
    /// For each board, how many were won.
    Wins(&'a mut [f64]),
}

impl Job<'_> {
    fn stage(&self) -> Stage {
        match self {
            Self::Chances(_) | Self::Apply(..) => Stage::Afterstate,
            _ => Stage::Position,
        }
    }
}

/// A [`Worker`], whatever its rules.
pub(super) trait Work<K: Kind>: Send + Sync {
    fn deal(&self, seeds: &[u64], next: &mut Transitions) -> Result<()>;
    /// The arrays must fit each other.
    fn run(&self, boards: Boards<'_>, job: &mut Job<'_>) -> Result<()>;
    fn position(&self, board: Boards<'_>) -> Result<K::Position>;
    fn afterstate(&self, board: Boards<'_>, reward: i64) -> Result<K::Afterstate>;
}

/// Does jobs by the rules `R`.
pub(crate) struct Worker<R: Lanes> {
    pub(crate) dealer: Dealer<R>,
    pub(crate) shape: Shape,
    /// Any position of these options, for boards to be read over.
    pub(super) blank: R::Position,
    kernel: Kernel,
}

impl<R: Lanes, K: Includes<R>> Work<K> for Worker<R> {
    fn deal(&self, seeds: &[u64], next: &mut Transitions) -> Result<()> {
        // The first blocks of a run's streams are made together.
        let mut generators = Generators::new(self.kernel, seeds.len().min(MAX_SLOTS));
        for (run, seeds) in seeds.chunks(MAX_SLOTS).enumerate() {
            for (slot, &seed) in seeds.iter().enumerate() {
                generators.restart(slot, seed, 0);
            }
            if R::HAS_CHANCE {
                generators.refill();
            }
            for (slot, index) in (run * MAX_SLOTS..).take(seeds.len()).enumerate() {
                interrupt::poll(index)?;
                let position = self.dealer.deal(&mut generators.of(slot))?;
                self.write_transition(&position, next, index);
            }
        }
        Ok(())
    }

    fn run(&self, boards: Boards<'_>, job: &mut Job<'_>) -> Result<()> {
        if boards.cells.is_empty() || self.run_in_lanes(boards, job) {
            return Ok(());
        }
        let all = boards.cells.chunks_exact(self.shape.cells());
        let (entries, stage) = (boards.states.len() / all.len(), job.stage());
        let mut position = self.blank;
        for (index, cells) in all.enumerate() {
            interrupt::poll(index)?;
            let state = &boards.states[index * entries..][..entries];
            if let Err(error) = self.read(Boards::with_states(cells, state), stage, &mut position) {
                bail!(Board, "board {index}: {error}");
            }
            self.work(job, index, &mut position)?;
        }
        Ok(())
    }

    fn position(&self, board: Boards<'_>) -> Result<K::Position> {
        let mut position = self.blank;
        self.read(board, Stage::Position, &mut position)?;
        Ok(position.into())
    }

    fn afterstate(&self, board: Boards<'_>, reward: i64) -> Result<K::Afterstate> {
        let mut position = self.blank;
        self.read(board, Stage::Afterstate, &mut position)?;
        Ok(Afterstate { position, reward }.into())
    }
}

impl<R: Lanes> Worker<R> {
    pub(crate) fn new(dealer: Dealer<R>) -> Result<Self> {
        let blank = dealer.deal(&mut Rng::new(0, 0))?;
        let (rows, cols) = R::size(&blank);
        let shape = Shape {
            rows,
            cols,
            num_actions: R::num_actions(&blank),
            num_outcomes: dealer.rules.num_outcomes(),
            state_names: dealer.rules.state_names(),
            feature_names: R::FEATURE_NAMES,
        };
        Ok(Self {
            dealer,
            shape,
            blank,
            kernel: Kernel::chosen(),
        })
    }

    #[inline(never)]
    fn read(&self, board: Boards<'_>, stage: Stage, position: &mut R::Position) -> Result<()> {
        (self.dealer.rules).read_position(board.cells, board.states, stage, position)?;
        ensure!(
            stage == Stage::Afterstate || !R::awaits_chance(position),
            Board,
            "it is an afterstate, so apply an outcome first"
        );
        Ok(())
    }

    /// Has a kernel do the job for these boards, if one can.
    fn run_in_lanes(&self, boards: Boards<'_>, job: &mut Job<'_>) -> bool {
        let (rules, kernel) = (&self.dealer.rules, self.kernel);
        let given = Given {
            boards: boards.cells,
            states: boards.states,
            kernel,
        };
        match job {
            Job::Step(actions, words, next) => rules.step_in_lanes(Moves {
                boards: boards.cells,
                states: boards.states,
                actions,
                words,
                next_boards: &mut next.boards,
                next_states: &mut next.states,
                masks: &mut next.masks,
                rewards: &mut next.rewards,
                terminated: &mut next.terminated,
                kernel,
            }),
            Job::Masks(masks) => rules.mask_in_lanes(given, masks),
            Job::Afterstates(after) => {
                let count = boards.cells.len() / self.shape.cells();
                rules.expand_in_lanes(given, self.expansion(after, 0..count))
            }
            _ => false,
        }
    }

    /// The entries of the positions with these indices.
    pub(crate) fn expansion<'a>(
        &self,
        after: &'a mut Afterstates,
        indices: Range<usize>,
    ) -> Expansion<'a> {
        let span = |each: usize| {
            let length = each * self.shape.num_actions;
            indices.start * length..indices.end * length
        };
        let boards = after.boards.get_mut(span(self.shape.cells()));
        let states = after.states.get_mut(span(self.shape.state_names.len()));
        Expansion {
            next_boards: boards.unwrap_or_default(),
            next_states: states.unwrap_or_default(),
            rewards: &mut after.rewards[span(1)],
            legal: &mut after.legal[span(1)],
        }
    }

    /// Does a job for the position with this index, which it may change.
    #[inline(never)]
    pub(crate) fn work(
        &self,
        job: &mut Job<'_>,
        index: usize,
        position: &mut R::Position,
    ) -> Result<()> {
        match job {
            Job::Check => {}
            Job::Positions(all) => self.write(position, &mut all.boards, &mut all.states, index),
            Job::Masks(masks) => self.write_mask(position, masks, index),
            Job::Afterstates(after) => self.expand(position, after, index),
            Job::ListChildren(
                Children {
                    parents, actions, ..
                },
                call,
            ) => {
                let distinct = R::distinct_actions(position);
                let more = distinct.len();
                self.shape.check_room(*call, actions.len() + more)?;
                let reserved = parents.try_reserve(more).and(actions.try_reserve(more));
                reserved.map_err(|_| out_of_memory())?;
                actions.extend(distinct);
                parents.resize(actions.len(), index);
            }
            Job::FillChildren(children, next, rated) => {
                let own = children.parents[*next..]
                    .iter()
                    .take_while(|&&parent| parent == index);
                let span = *next..*next + own.count();
                *next = span.end;
                self.fill_children(position, children, span, rated);
            }
            Job::Chances(all) => {
                let chances =
                    &mut all[index * self.shape.num_outcomes..][..self.shape.num_outcomes];
                if R::awaits_chance(position) {
                    R::outcomes(position)
                        .for_each(|one| chances[R::number_of(one)] = one.probability);
                } else {
                    chances[0] = 1.0;
                }
            }
            Job::Apply(outcomes, next) => {
                let number = outcomes[index].into();
                let is_possible = match R::awaits_chance(position) {
                    true => R::resolve(position, R::outcome(number)),
                    false => number == 0,
                };
                ensure!(
                    is_possible,
                    Action,
                    "board {index} cannot have the outcome {number}"
                );
                self.write_transition(position, next, index);
            }
            Job::Step(actions, words, next) => {
                let word = &mut Word(words.get(index).copied().unwrap_or(0));
                let effect = act_with_chance::<R>(position, word, actions[index].into());
                next.rewards[index] = effect.unwrap_or_default().points as f64;
                self.write_transition(position, next, index);
            }
            Job::Rollouts(games) => {
                let rng = &mut Rng::new(games.seed, index as u64);
                for game in 0..games.count {
                    let (points, is_won) = self.kernel.vectorise(
                        #[inline(always)]
                        || play_at_random::<R>(*position, rng, games.max_moves, &mut games.work),
                    )?;
                    match &mut games.tally {
                        Tally::Points(all) => all[index * games.count + game] = points,
                        Tally::Wins(all) => all[index] += f64::from(is_won),
                    }
                }
            }
        }
        Ok(())
    }

    fn expand(&self, position: &R::Position, after: &mut Afterstates, index: usize) {
        let first = index * self.shape.num_actions;
        if !after.features.is_empty() {
            self.rate(position, after, first);
            if after.boards.is_empty() {
                return;
            }
        }
        for action in R::legal_actions(position) {
            let (entry, actions) = (first + action, &[action]);
            after.legal[entry] = true;
            let rewards = &mut after.rewards[entry..=entry];
            let mut into = self.successors(
                actions,
                &mut after.boards,
                &mut after.states,
                rewards,
                entry,
            );
            // The next board stays 0 if its action is not legal.
            into.boards = &mut into.boards[..into.lengths.0];
            R::write_afterstates(position, into);
        }
    }

    fn fill_children(
        &self,
        position: &R::Position,
        children: &mut Children,
        span: Range<usize>,
        rated: &mut Afterstates,
    ) {
        let (actions, width) = (&children.actions[span.clone()], R::FEATURE_NAMES.len());
        if width > 0 {
            self.rate(position, rated, 0);
            for (child, &action) in span.clone().zip(actions) {
                let features = &rated.features[action * width..][..width];
                children.features[child * width..][..width].copy_from_slice(features);
                children.rows_cleared[child] = rated.rows_cleared[action];
                children.rewards[child] = rated.rewards[action];
            }
            if children.boards.is_empty() {
                return;
            }
        }
        let (boards, states) = (&mut children.boards, &mut children.states);
        let rewards = &mut children.rewards[span.clone()];
        let into = self.successors(actions, boards, states, rewards, span.start);
        R::write_afterstates(position, into);
    }

    fn rate(&self, position: &R::Position, after: &mut Afterstates, first: usize) {
        let (actions, width) = (self.shape.num_actions, R::FEATURE_NAMES.len());
        let ratings = Ratings {
            legal: &mut after.legal[first..][..actions],
            rewards: &mut after.rewards[first..][..actions],
            rows_cleared: &mut after.rows_cleared[first..][..actions],
            features: &mut after.features[first * width..][..actions * width],
        };
        R::rate(position, ratings);
    }

    /// Room for the actions' afterstates from entry `first` on, if boards are wanted.
    #[inline(always)]
    fn successors<'a>(
        &self,
        actions: &'a [usize],
        boards: &'a mut [u8],
        states: &'a mut [u32],
        rewards: &'a mut [f64],
        first: usize,
    ) -> Successors<'a> {
        let lengths = match boards.is_empty() {
            true => (0, 0),
            false => (self.shape.cells(), self.shape.state_names.len()),
        };
        Successors {
            actions,
            boards: &mut boards[first * lengths.0..],
            states: &mut states[first * lengths.1..],
            rewards,
            lengths,
        }
    }

    #[inline]
    fn write(&self, position: &R::Position, boards: &mut [u8], states: &mut [u32], index: usize) {
        let (cells, entries) = (self.shape.cells(), self.shape.state_names.len());
        R::write_board(position, &mut boards[index * cells..][..cells]);
        R::write_state(position, &mut states[index * entries..][..entries]);
    }

    #[inline]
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

/// Gives the points, and whether the game is won.
#[inline(always)]
fn play_at_random<R: Lanes>(
    mut position: R::Position,
    rng: &mut Rng,
    max_moves: u64,
    work: &mut usize,
) -> Result<(i64, bool)> {
    let (mut points, mut moves) = (0_i64, 0);
    loop {
        *work = work.wrapping_add(1);
        interrupt::poll(*work)?;
        if moves == max_moves {
            break;
        }
        let Some(action) = R::legal_actions(&position).pick(rng) else {
            break;
        };
        let effect = act_with_chance::<R>(&mut position, rng, action);
        points = points.saturating_add(effect.unwrap_or_default().points);
        moves += 1;
    }
    Ok((points, R::is_won(&position)))
}
