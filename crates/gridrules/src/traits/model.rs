//! Positions as plain arrays, which the model reads and writes.

use std::ops::RangeInclusive;

use super::{Lanes, Slots, Turn};
use crate::base::error::ensure;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::Kernel;
use crate::base::{Generators, Options, Outcome, Output, Result};

/// What a call takes a board for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// An action comes next.
    Position,
    /// Chance comes next.
    Afterstate,
}

/// A game that has a [`Model`](crate::Model).
#[allow(
    unused_variables,
    reason = "the names document the defaults' arguments"
)]
pub(crate) trait Modelled: Lanes {
    /// Whether a board with no state is a position too, in a game that has one.
    const BOARD_IS_ENOUGH: bool = false;
    /// Whether [`Self::expand_in_lanes`] is worth gathering a batch's boards for.
    const EXPANDS_IN_LANES: bool = false;

    /// What a position holds beside its board.
    fn state_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Options whose model reads this position.
    fn options_of(position: &Self::Position) -> Options;

    /// Checks a board of the right size with its state, which is empty if none was given, and
    /// writes it over a position of these options. Making a new one would take longer than a move.
    fn read(
        &self,
        cells: &[u8],
        state: &[u32],
        stage: Stage,
        position: &mut Self::Position,
    ) -> Result<()>;

    /// Writes an entry for each of [`Self::state_names`].
    #[inline(always)]
    fn write_state(position: &Self::Position, state: &mut [u32]) {}

    /// The outcomes' numbers are `0..num_outcomes`.
    fn num_outcomes(&self) -> usize {
        1
    }

    /// The number of a draw's outcome. The default is its value.
    #[inline(always)]
    fn number_of(outcome: Outcome) -> usize {
        outcome.value.unwrap_or(0).into()
    }

    /// The outcome with a number in range, whatever its probability.
    #[inline(always)]
    fn outcome(number: usize) -> Outcome {
        Outcome::new(None, Some(number as u8), 0.0)
    }

    /// Makes all the moves at once. It gives false, and may have written anything, if it has no
    /// kernel for them or meets a board that [`Self::read`] should look at.
    fn step_in_lanes(&self, kernel: Kernel, moves: Moves<'_>) -> bool {
        false
    }

    /// The same for every action of each board, into arrays that are 0.
    fn expand_in_lanes(&self, kernel: Kernel, boards: &[u8], into: Expansion<'_>) -> bool {
        false
    }
}

/// One move on each of some boards, and where its results go.
pub(crate) struct Moves<'a> {
    pub(crate) boards: &'a [u8],
    /// Empty if none were given.
    pub(crate) states: &'a [u32],
    /// Each is in range.
    pub(crate) actions: &'a [u16],
    /// Empty in a game without chance.
    pub(crate) words: &'a [u32],
    pub(crate) next_boards: &'a mut [u8],
    pub(crate) next_states: &'a mut [u32],
    pub(crate) masks: &'a mut [bool],
    pub(crate) rewards: &'a mut [f64],
    pub(crate) terminated: &'a mut [bool],
}

/// An entry for each board and action.
pub(crate) struct Expansion<'a> {
    /// Empty if they are not wanted.
    pub(crate) boards: &'a mut [u8],
    pub(crate) rewards: &'a mut [f64],
    pub(crate) legal: &'a mut [bool],
}

impl Moves<'_> {
    /// Plays the moves from `first` on in a batch's own arrays, which hold as many boards as `count`
    /// says. The game must have no chance, and observations that are its boards.
    pub(crate) fn play_in<R: Lanes>(
        &mut self,
        slots: &mut impl Slots<R>,
        kernel: Kernel,
        (first, count): (usize, usize),
    ) {
        let cells = self.boards.len() / self.actions.len();
        let actions = self.masks.len() / self.actions.len();
        let masks = &mut self.masks[first * actions..][..count * actions];
        let terminated = &mut self.terminated[first..][..count];
        let [moved, changed, truncated] = &mut [[false; MAX_SLOTS]; 3];
        slots.step(Turn {
            actions: &self.actions[first..][..count],
            generators: &mut Generators::new(kernel, 0),
            scores: &mut [0; MAX_SLOTS][..count],
            moved: &mut moved[..count],
            changed: &mut changed[..count],
            output: Output::new(
                &mut self.next_boards[first * cells..][..count * cells],
                &mut [],
                masks,
                &mut self.rewards[first..][..count],
                terminated,
                &mut truncated[..count],
            ),
        });
        // A batch flags every action of a game that is over.
        for (mask, _) in (masks.chunks_exact_mut(actions).zip(terminated)).filter(|pair| *pair.1) {
            mask.fill(false);
        }
    }
}

/// Refuses a state with an entry above its highest value.
#[inline(always)]
pub(crate) fn check_state<const N: usize>(
    names: &[&str],
    state: &[u32],
    highest: [u32; N],
) -> Result<[u32; N]> {
    let state: [u32; N] = state.try_into().expect("it has an entry for each name");
    let entries = || state.into_iter().zip(highest);
    if entries().fold(false, |any, (entry, highest)| any | (entry > highest)) {
        for ((entry, highest), name) in entries().zip(names) {
            check_entry(name, entry, 0..=highest)?;
        }
    }
    Ok(state)
}

#[inline(always)]
pub(crate) fn check_entry(name: &str, entry: u32, range: RangeInclusive<u32>) -> Result<()> {
    let (lowest, highest) = (*range.start(), *range.end());
    ensure!(
        range.contains(&entry),
        Board,
        "the state's {name} must be from {lowest} to {highest}, not {entry}"
    );
    Ok(())
}
