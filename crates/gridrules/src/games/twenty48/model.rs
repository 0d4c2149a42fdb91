//! Boards as the model takes them. Those of 4 × 4 are turned into lanes, moved, and turned back.

use super::boards::{Boards, Merges, Words, join_points};
use super::lanes::{ACTION_BITS, Slots2048, write_masks};
use super::position::Position2048;
use super::rules::{EXPONENTS, MAX_EXPONENT, Rules2048};
use crate::base::actions::ones;
use crate::base::board::{check_cells, highest};
use crate::base::error::ensure;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Aligned, Simd, U8s, dispatch};
use crate::base::{Options, Outcome, Result};
use crate::traits::{Expansion, Given, Lanes, Moves, Plan, Slots, Stage};

/// No board of such tiles sums to more than a game can hold.
const SAFE_EXPONENT: u8 = MAX_EXPONENT - 6;

impl Lanes for Rules2048 {
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(Slots2048::new(self, plan)?))
    }

    fn options_of(position: &Position2048) -> Options {
        Options::new()
            .rows(position.rows.into())
            .cols(position.cols.into())
    }

    #[inline]
    fn read_position(
        &self,
        cells: &[u8],
        _: &[u32],
        stage: Stage,
        position: &mut Position2048,
    ) -> Result<()> {
        *position = Position2048::with_cells(self.size, cells);
        if highest(position.cells()) > SAFE_EXPONENT {
            check_cells(
                position.cells(),
                self.size.1.into(),
                MAX_EXPONENT,
                EXPONENTS,
            )?;
            ensure!(
                position.sum_of_tiles() <= 1 << MAX_EXPONENT,
                Board,
                "its tiles sum to more than 2^{MAX_EXPONENT}"
            );
        }
        if stage == Stage::Afterstate {
            ensure!(
                position.cells().contains(&0),
                Board,
                "it is full, so no move leaves it"
            );
            (position.legal, position.awaits_tile) = (0, true);
        }
        Ok(())
    }

    fn num_outcomes(&self) -> usize {
        2 * usize::from(self.size.0 * self.size.1)
    }

    #[inline(always)]
    fn number_of(outcome: Outcome) -> usize {
        2 * outcome.cell.unwrap_or(0) + usize::from(outcome.value == Some(2))
    }

    #[inline(always)]
    fn outcome(number: usize) -> Outcome {
        Outcome::new(Some(number / 2), Some(1 + number as u8 % 2), 0.0)
    }

    fn step_in_lanes(&self, mut moves: Moves<'_>) -> bool {
        let Some(level) = moves
            .kernel
            .level()
            .filter(|_| self.fits_lanes(moves.boards))
        else {
            return false;
        };
        for first in (0..moves.actions.len()).step_by(MAX_SLOTS) {
            dispatch!(level, |simd| step_run(simd, &mut moves, first));
        }
        true
    }

    fn expand_in_lanes(&self, given: Given<'_>, into: Expansion<'_>) -> bool {
        let Some(level) = given
            .kernel
            .level()
            .filter(|_| self.fits_lanes(given.boards))
        else {
            return false;
        };
        dispatch!(level, |simd| expand(simd, given.boards.as_chunks().0, into));
        true
    }
}

impl Rules2048 {
    fn fits_lanes(&self, boards: &[u8]) -> bool {
        self.size == (4, 4) && boards.len() >= 4 * 16 && highest(boards) <= SAFE_EXPONENT
    }
}

/// Steps up to [`MAX_SLOTS`] boards from `first` on.
#[inline(always)]
fn step_run<S: Simd>(simd: S, moves: &mut Moves<'_>, first: usize) {
    let count = (moves.actions.len() - first).min(MAX_SLOTS);
    let (mut actions, mut legal) = (Aligned([0; MAX_SLOTS]), Aligned([0; MAX_SLOTS + 16]));
    for (byte, &action) in actions.iter_mut().zip(&moves.actions[first..]) {
        *byte = action as u8;
    }
    let mut words = Words::default();
    for (slot, &word) in moves.words[first..][..count].iter().enumerate() {
        words[slot % 8][slot / 8] = word.into();
    }
    for lane_0 in (0..count.div_ceil(S::BYTES)).map(|vector| vector * S::BYTES) {
        let (actions, index) = (U8s::load(simd, &actions[lane_0..]), first + lane_0);
        let mut boards = Boards::read(simd, &moves.boards.as_chunks().0[index..]);
        let bits = U8s::repeat(simd, u128::from(ACTION_BITS).to_le_bytes()).shuffle(actions);
        let moving = !(bits & boards.legal()).zeros();
        let merges = boards.slide(actions, moving);
        write_rewards(&merges, &mut moves.rewards[index..]);
        boards.add_tiles(&words, lane_0, moving);
        boards.write(&mut moves.next_boards.as_chunks_mut().0[index..]);
        let next_legal = boards.legal();
        next_legal.store(&mut legal[lane_0..]);
        next_legal
            .zeros()
            .store_first_flags(&mut moves.terminated[index..]);
    }
    write_masks(
        simd,
        &legal,
        false,
        &mut moves.masks[4 * first..][..4 * count],
    );
}

/// A lane holds one action of one board, so the lanes are in the order of the results.
#[inline(always)]
fn expand<S: Simd>(simd: S, boards: &[[u8; 16]], into: Expansion<'_>) {
    let actions = U8s::from_fn(simd, |lane| lane as u8 % 4);
    for (vector, boards) in boards.chunks(S::BYTES / 4).enumerate() {
        let (before, index) = (Boards::read_fourfold(simd, boards), vector * S::BYTES);
        let mut after = before;
        let merges = after.slide(actions, !U8s::zero(simd));
        write_rewards(&merges, &mut into.rewards[index..]);
        after
            .empty_unless_changed(&before)
            .store_first_flags(&mut into.legal[index..]);
        if !into.next_boards.is_empty() {
            after.write(&mut into.next_boards.as_chunks_mut().0[index..]);
        }
    }
}

/// Writes the first lanes' points.
#[inline(always)]
fn write_rewards<S: Simd>(merges: &Merges<S>, rewards: &mut [f64]) {
    let ([low_part, high_part], is_large) = merges.small_points();
    let [low, high] = &mut [[0; 64]; 2];
    low_part.store(low);
    high_part.store(high);
    let length = rewards.len().min(S::BYTES);
    let mut write = |length: usize| {
        for (reward, (&low, &high)) in rewards[..length].iter_mut().zip(low.iter().zip(&*high)) {
            *reward = join_points(low, high).into();
        }
    };
    // A length that the compiler knows is converted in lanes.
    if length == S::BYTES {
        write(S::BYTES);
    } else {
        write(length);
    }
    for lane in ones(is_large.high_bits()) {
        rewards[lane] = merges.points(lane) as f64;
    }
}
