//! Where a batch writes.

use crate::Result;
use crate::error::ensure;

/// The shapes and bounds of one slot's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The observation's height.
    pub rows: usize,
    /// The observation's width.
    pub cols: usize,
    /// The highest value that an observation can hold.
    pub max_cell: u8,
    /// The highest value of each entry of the state. Only Tetris has any entries.
    pub state_max: &'static [u8],
    /// The length of the mask.
    pub num_actions: usize,
}

/// The caller's buffers, each holding one slot after another. See [`Batch`](super::Batch) for an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The board, with the cells of a falling piece as 8.
    pub observations: &'a mut [u8],
    /// The rest of the position, as the game's module describes it.
    pub states: &'a mut [u8],
    /// Whether each action is legal. In a game that is over all are true, so that a masked softmax
    /// never divides by zero.
    pub masks: &'a mut [bool],
    /// The change of the score.
    pub rewards: &'a mut [f64],
    /// Whether the game is over.
    pub terminated: &'a mut [bool],
    /// Whether the episode has reached a limit on its steps.
    pub truncated: &'a mut [bool],
}

impl<'a> Output<'a> {
    /// Gathers buffers that live elsewhere. [`Buffers::output`] is the short way.
    pub fn new(
        observations: &'a mut [u8],
        states: &'a mut [u8],
        masks: &'a mut [bool],
        rewards: &'a mut [f64],
        terminated: &'a mut [bool],
        truncated: &'a mut [bool],
    ) -> Self {
        Self {
            observations,
            states,
            masks,
            rewards,
            terminated,
            truncated,
        }
    }

    pub(super) fn check(&self, layout: &Layout, size: usize) -> Result<()> {
        let lengths = [
            (
                "observations",
                self.observations.len(),
                layout.rows * layout.cols,
            ),
            ("states", self.states.len(), layout.state_max.len()),
            ("masks", self.masks.len(), layout.num_actions),
            ("rewards", self.rewards.len(), 1),
            ("terminated", self.terminated.len(), 1),
            ("truncated", self.truncated.len(), 1),
        ];
        lengths
            .into_iter()
            .try_for_each(|(name, length, each)| check_buffer(name, length, each * size))
    }

    /// Takes off the buffers of the first `count` slots.
    pub(super) fn split_off(&mut self, count: usize) -> Self {
        fn front<'a, T>(buffer: &mut &'a mut [T], count: usize, size: usize) -> &'a mut [T] {
            let length = buffer.len() / size * count;
            let (front, rest) = std::mem::take(buffer).split_at_mut(length);
            *buffer = rest;
            front
        }

        let size = self.rewards.len();
        Self {
            observations: front(&mut self.observations, count, size),
            states: front(&mut self.states, count, size),
            masks: front(&mut self.masks, count, size),
            rewards: front(&mut self.rewards, count, size),
            terminated: front(&mut self.terminated, count, size),
            truncated: front(&mut self.truncated, count, size),
        }
    }
}

pub(super) fn check_buffer(name: &str, length: usize, wanted: usize) -> Result<()> {
    ensure!(
        length == wanted,
        Batch,
        "the buffer for {name} must have {wanted} entries, not {length}"
    );
    Ok(())
}

/// Vectors to lend as an [`Output`], from [`Batch::buffers`](super::Batch::buffers).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buffers {
    /// See [`Output::observations`].
    pub observations: Vec<u8>,
    /// See [`Output::states`].
    pub states: Vec<u8>,
    /// See [`Output::masks`].
    pub masks: Vec<bool>,
    /// See [`Output::rewards`].
    pub rewards: Vec<f64>,
    /// See [`Output::terminated`].
    pub terminated: Vec<bool>,
    /// See [`Output::truncated`].
    pub truncated: Vec<bool>,
}

impl Buffers {
    pub(super) fn new(layout: &Layout, size: usize) -> Self {
        Self {
            observations: vec![0; size * layout.rows * layout.cols],
            states: vec![0; size * layout.state_max.len()],
            masks: vec![false; size * layout.num_actions],
            rewards: vec![0.0; size],
            terminated: vec![false; size],
            truncated: vec![false; size],
        }
    }

    /// Lends them to a batch.
    pub fn output(&mut self) -> Output<'_> {
        Output {
            observations: &mut self.observations,
            states: &mut self.states,
            masks: &mut self.masks,
            rewards: &mut self.rewards,
            terminated: &mut self.terminated,
            truncated: &mut self.truncated,
        }
    }
}
