//! Boards as the model takes them. Where there are enough, they are turned into lanes and back.

use std::ops::Range;

use super::boards::Boards;
use super::odds::USUAL_FOUR_PERCENT;
use super::position::Position2048;
use super::rules::{EXPONENTS, MAX_EXPONENT, Rules2048};
use super::slide::Slid;
use super::tiles::Words;
use crate::base::board::{check_cells, highest};
use crate::base::error::ensure;
use crate::base::generators::MAX_SLOTS;
use crate::base::vector::{Kernel, dispatch};
use crate::base::{Options, Outcome, Result};
use crate::traits::{Expansion, Given, Lanes, Moves, Plan, Slots, Stage};

/// Fewer games than this are quicker one at a time.
const FEWEST_GAMES: usize = 8;
/// No board of such tiles sums to more than a game can hold.
const SAFE_EXPONENT: u8 = MAX_EXPONENT - 6;

impl Lanes for Rules2048 {
    const HAS_FEW_ACTIONS: bool = true;

    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        let mut boards = self.boards(plan.kernel, plan.count)?;
        boards.are_cold = plan.exceeds_cache;
        Some(Box::new(boards))
    }

    fn options_of(position: &Position2048) -> Options {
        let sized = Options::new()
            .rows(position.rows.into())
            .cols(position.cols.into());
        match position.four_percent() {
            USUAL_FOUR_PERCENT => sized,
            other => sized.set("four_percent", other),
        }
    }

    #[inline]
    fn read_position(
        &self,
        cells: &[u8],
        _: &[u32],
        stage: Stage,
        position: &mut Position2048,
    ) -> Result<()> {
        position.cells[..cells.len()].copy_from_slice(cells);
        if highest(&position.cells) > SAFE_EXPONENT {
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
        (position.legal, position.awaits_tile) = (0, stage == Stage::Afterstate);
        if position.awaits_tile {
            ensure!(
                cells.contains(&0),
                Board,
                "it is full, so no move leaves it"
            );
        } else {
            position.find_legal();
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

    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        self.for_each_run(moves.kernel, moves.boards, &mut |boards, run| {
            let (mut words, slid) = (Words::default(), &mut Slid::new());
            let (eights, rest) = moves.words[run.clone()].as_chunks();
            let last = std::array::from_fn(|board| rest.get(board).copied().unwrap_or(0));
            words.fill(eights.iter().copied().chain([last]));
            boards.find_legal();
            boards.slide(&moves.actions[run.clone()], None, slid);
            boards.answer(slid, &words);
            boards.write(entries(moves.next_boards, &run, boards.num_cells()));
            boards.write_masks(false, entries(moves.masks, &run, 4));
            dispatch!(boards.level, |_simd| {
                boards.write_over(&mut moves.terminated[run.clone()]);
                slid.points.write(&mut moves.rewards[run]);
            });
        })
    }

    fn mask_in_lanes(&self, given: Given<'_>, masks: &mut [bool]) -> bool {
        self.for_each_run(given.kernel, given.boards, &mut |boards, run| {
            boards.find_legal();
            boards.write_masks(false, entries(masks, &run, 4));
        })
    }

    fn expand_in_lanes(&self, given: Given<'_>, into: Expansion<'_>) -> bool {
        self.for_each_run(given.kernel, given.boards, &mut |boards, run| {
            boards.find_legal();
            boards.expand(Expansion {
                next_boards: entries(into.next_boards, &run, 4 * boards.num_cells()),
                next_states: &mut [],
                rewards: entries(into.rewards, &run, 4),
                legal: entries(into.legal, &run, 4),
            });
        })
    }
}

impl Rules2048 {
    fn boards(&self, kernel: Kernel, count: usize) -> Option<Boards> {
        let level = kernel.level().filter(|_| count >= FEWEST_GAMES)?;
        Some(Boards::new(level, self.size, self.odds, count))
    }

    /// Gives `work` each run of the boards in lanes, with its indices. It stops and gives false if
    /// they are to be read singly.
    fn for_each_run(
        &self,
        kernel: Kernel,
        all: &[u8],
        work: &mut dyn FnMut(&mut Boards, Range<usize>),
    ) -> bool {
        let length = usize::from(self.size.0 * self.size.1);
        let Some(mut boards) = self.boards(kernel, all.len() / length) else {
            return false;
        };
        for (number, cells) in all.chunks(MAX_SLOTS * length).enumerate() {
            if kernel.vectorise(
                #[inline(always)]
                || highest(cells),
            ) > SAFE_EXPONENT
            {
                return false;
            }
            boards.read(cells);
            let run = number * MAX_SLOTS..number * MAX_SLOTS + boards.count;
            work(&mut boards, run);
        }
        true
    }
}

/// A run's part of an array that has so many entries for each board, or is empty.
fn entries<'a, T>(all: &'a mut [T], run: &Range<usize>, each: usize) -> &'a mut [T] {
    all.get_mut(run.start * each..run.end * each)
        .unwrap_or_default()
}
