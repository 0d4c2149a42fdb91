//! How much a call may give, and the memory for it.

use super::{Afterstates, Children, Job, Positions, Shape, Transitions};
use crate::base::error::ensure;
use crate::base::{Error, ErrorKind, Result, memory};

pub(super) const MAX_OUTPUT_BYTES: usize = 1 << 31;
const RESULTS: &str = "the results";

/// What is asked for, as far as its size goes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named for its call or record")]
pub enum Call {
    Positions,
    Masks,
    Afterstates {
        with_boards: bool,
    },
    /// The count is of the children.
    Children {
        with_boards: bool,
    },
    Chances,
    Transitions,
    Rollouts(usize),
}

impl Shape {
    /// Refuses a call on so many boards that its results would be too large.
    pub fn check_room(&self, call: Call, count: usize) -> Result<()> {
        const NUMBER: usize = size_of::<f64>();
        let position = self.cells() + size_of::<u32>() * self.state_names.len();
        let each = match call {
            Call::Positions => position,
            Call::Masks => self.num_actions,
            Call::Afterstates { with_boards } => {
                self.num_actions * (usize::from(with_boards) * position + NUMBER + 1)
            }
            Call::Children { with_boards } => {
                let width = self.feature_names.len();
                let rating = width * size_of::<f32>() + usize::from(width > 0) * NUMBER;
                usize::from(with_boards) * position + 3 * NUMBER + rating
            }
            Call::Chances => self.num_outcomes * NUMBER,
            Call::Transitions => position + self.num_actions + NUMBER + 1,
            Call::Rollouts(games) => games.saturating_mul(NUMBER),
        };
        let bytes = count as u128 * each as u128;
        ensure!(
            bytes <= MAX_OUTPUT_BYTES as u128,
            Batch,
            "one call gives at most {} GiB, and this would take {bytes} bytes or more: pass fewer boards",
            MAX_OUTPUT_BYTES >> 30
        );
        Ok(())
    }

    pub(in crate::engine) fn positions(&self, count: usize) -> Result<Positions> {
        self.check_room(Call::Positions, count)?;
        Ok(Positions {
            boards: zeros(count * self.cells())?,
            states: zeros(count * self.state_names.len())?,
        })
    }

    pub(super) fn transitions(&self, count: usize) -> Result<Transitions> {
        self.check_room(Call::Transitions, count)?;
        let Positions { boards, states } = self.positions(count)?;
        Ok(Transitions {
            boards,
            states,
            rewards: zeros(count)?,
            terminated: zeros(count)?,
            masks: zeros(count * self.num_actions)?,
        })
    }

    pub(in crate::engine) fn afterstates(
        &self,
        count: usize,
        with_boards: bool,
        with_features: bool,
    ) -> Result<Afterstates> {
        self.check_room(Call::Afterstates { with_boards }, count)?;
        let entries = count * self.num_actions;
        let Positions { boards, states } = self.positions(usize::from(with_boards) * entries)?;
        let rated = usize::from(with_features && !self.feature_names.is_empty()) * entries;
        Ok(Afterstates {
            boards,
            states,
            rewards: zeros(entries)?,
            legal: zeros(entries)?,
            rows_cleared: zeros(rated)?,
            features: zeros(rated * self.feature_names.len())?,
        })
    }

    /// The children of the positions that `run` does its jobs on.
    pub(super) fn children(
        &self,
        with_boards: bool,
        run: &dyn Fn(&mut Job<'_>) -> Result<()>,
    ) -> Result<Children> {
        let (mut children, call) = (Children::default(), Call::Children { with_boards });
        run(&mut Job::ListChildren(&mut children, call))?;
        let (count, width) = (children.actions.len(), self.feature_names.len());
        Positions {
            boards: children.boards,
            states: children.states,
        } = self.positions(usize::from(with_boards) * count)?;
        children.rewards = zeros(count)?;
        children.rows_cleared = zeros(usize::from(width > 0) * count)?;
        children.features = zeros(width * count)?;
        let rated = self.afterstates(usize::from(width > 0), false, true)?;
        run(&mut Job::FillChildren(&mut children, 0, rated))?;
        Ok(children)
    }

    /// The legal afterstates as children, in the memory that they had.
    pub(super) fn keep_legal(&self, after: Afterstates, with_boards: bool) -> Result<Children> {
        let count = after.legal.iter().filter(|&&is_legal| is_legal).count();
        self.check_room(Call::Children { with_boards }, count)?;
        let (mut parents, mut actions) = (zeros(count + 1)?, zeros(count + 1)?);
        let (mut boards, mut rewards, mut child) = (after.boards, after.rewards, 0);
        let cells = usize::from(with_boards) * self.cells();
        for (parent, legal) in after.legal.chunks(self.num_actions).enumerate() {
            // Each is written, and one that is not legal is then covered. That takes no branch.
            for (action, &is_legal) in legal.iter().enumerate() {
                let entry = parent * self.num_actions + action;
                (parents[child], actions[child], rewards[child]) = (parent, action, rewards[entry]);
                if with_boards {
                    boards.copy_within(entry * cells..(entry + 1) * cells, child * cells);
                }
                child += usize::from(is_legal);
            }
        }
        parents.truncate(count);
        actions.truncate(count);
        rewards.truncate(count);
        boards.truncate(count * cells);
        Ok(Children {
            boards,
            parents,
            actions,
            rewards,
            ..Children::default()
        })
    }
}

pub(super) fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    memory::zeros(length, RESULTS)
}

pub(super) fn out_of_memory() -> Error {
    Error::out_of_memory(ErrorKind::Batch, RESULTS)
}
