//! Positions as plain arrays, which the model reads and writes.

use std::ops::RangeInclusive;

use super::{Lanes, Slots, Turn};
use crate::base::generators::MAX_SLOTS;
use crate::base::rng::scale;
use crate::base::vector::Kernel;
use crate::base::{Error, ErrorKind, Generator, Generators, Output, Result};

/// What a call takes a board for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// An action comes next.
    Position,
    /// Chance comes next.
    Afterstate,
}

/// One move on each of some boards, and where its results go.
#[derive(Debug)]
pub struct Moves<'a> {
    /// The boards.
    pub boards: &'a [u8],
    /// Their states. It is empty if none were given.
    pub states: &'a [u32],
    /// Each is in range.
    pub actions: &'a [u16],
    /// The word that answers each move's chance. It may be empty in a game without.
    pub words: &'a [u32],
    /// The boards after the moves.
    pub next_boards: &'a mut [u8],
    /// Their states.
    pub next_states: &'a mut [u32],
    /// Their legal actions.
    pub masks: &'a mut [bool],
    /// The points.
    pub rewards: &'a mut [f64],
    /// Whether the game is over.
    pub terminated: &'a mut [bool],
    pub(crate) kernel: Kernel,
}

/// Some boards that the model was given, which nothing has checked but for their number of cells.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    /// The boards. There is at least one.
    pub boards: &'a [u8],
    /// Their states. It is empty if none were given.
    pub states: &'a [u32],
    pub(crate) kernel: Kernel,
}

/// What every action of some positions leads to, with an entry for each position and action. All
/// start as 0, which those of an action that is not legal stay.
#[derive(Debug)]
#[non_exhaustive]
pub struct Expansion<'a> {
    /// The afterstates. It is empty if they are not wanted.
    pub next_boards: &'a mut [u8],
    /// Their states, likewise.
    pub next_states: &'a mut [u32],
    /// The points.
    pub rewards: &'a mut [f64],
    /// Whether the action is legal.
    pub legal: &'a mut [bool],
}

/// What some legal actions of one position lead to, with an entry for each.
#[derive(Debug)]
pub struct Successors<'a> {
    pub(crate) actions: &'a [usize],
    /// Empty if not wanted. Any boards after the last entry may be spoilt.
    pub(crate) boards: &'a mut [u8],
    pub(crate) states: &'a mut [u32],
    pub(crate) rewards: &'a mut [f64],
    /// The lengths of a board and of a state, which are 0 if they are not wanted.
    pub(crate) lengths: (usize, usize),
}

impl Successors<'_> {
    /// Calls `write` with each action, and room for its afterstate's board and state. Both are empty
    /// if they are not wanted. It gives the action's points.
    #[inline(always)]
    pub fn fill(self, mut write: impl FnMut(usize, &mut [u8], &mut [u32]) -> i64) {
        let (cells, entries) = self.lengths;
        for (index, (&action, reward)) in self.actions.iter().zip(self.rewards).enumerate() {
            let board = &mut self.boards[index * cells..][..cells];
            *reward = write(
                action,
                board,
                &mut self.states[index * entries..][..entries],
            ) as f64;
        }
    }
}

/// What each action of one position does. The entries of one that is not legal are 0, or left alone.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ratings<'a> {
    /// Whether it is legal.
    pub legal: &'a mut [bool],
    /// Its points.
    pub rewards: &'a mut [f64],
    /// The rows that it clears.
    pub rows_cleared: &'a mut [i64],
    /// An entry for each of [`Lanes::FEATURE_NAMES`].
    pub features: &'a mut [f32],
}

impl Moves<'_> {
    /// Plays the moves from `first` on in a batch's own arrays, which hold as many boards as `count`
    /// says. The game must have no chance, and observations that are its boards.
    pub(crate) fn play_in<R: Lanes>(
        &mut self,
        slots: &mut impl Slots<R>,
        (first, count): (usize, usize),
    ) {
        let cells = self.boards.len() / self.actions.len();
        let actions = self.masks.len() / self.actions.len();
        let masks = &mut self.masks[first * actions..][..count * actions];
        let terminated = &mut self.terminated[first..][..count];
        let [moved, changed, truncated] = &mut [[false; MAX_SLOTS]; 3];
        slots.step(Turn {
            actions: &self.actions[first..][..count],
            generators: &mut Generators::new(self.kernel, 0),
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

/// A generator that has one word. A second draw takes what the first left of it.
pub(crate) struct Word(pub(crate) u32);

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

/// Refuses a state with an entry above its highest value.
#[inline(always)]
pub(crate) fn check_state<const N: usize>(
    names: &[&str],
    state: &[u32],
    highest: [u32; N],
) -> Result<[u32; N]> {
    let entries: &[u32; N] = state.try_into().expect("it has an entry for each name");
    let is_above = |index: usize| entries[index] > highest[index];
    // A fold has no branch, so it is vectorised.
    if (0..N).fold(false, |any, index| any | is_above(index)) {
        let index = (0..N).take_while(|&index| !is_above(index)).count();
        return Err(out_of_range(
            names[index],
            entries[index],
            0,
            highest[index],
        ));
    }
    Ok(*entries)
}

#[inline(always)]
pub(crate) fn check_entry(name: &str, entry: u32, range: RangeInclusive<u32>) -> Result<()> {
    if range.contains(&entry) {
        return Ok(());
    }
    Err(out_of_range(name, entry, *range.start(), *range.end()))
}

#[cold]
#[inline(never)]
fn out_of_range(name: &str, entry: u32, lowest: u32, highest: u32) -> Error {
    let message =
        format_args!("the state's {name} must be from {lowest} to {highest}, not {entry}");
    Error::new(ErrorKind::Board, message)
}
