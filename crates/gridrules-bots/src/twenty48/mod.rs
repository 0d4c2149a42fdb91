//! The bots for 2048: one search, over a fixed or a learnt estimate of a board.

mod coherence;
mod compact;
mod grid;
mod heuristic;
mod network;
mod packed;
mod search;
mod zeroed;

use std::ops::RangeInclusive;
use std::sync::Arc;

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{Board, Game2048, Options, Position};

pub(crate) use self::coherence::{Coherence, Lane};
pub(crate) use self::compact::Compact;
pub use self::compact::supply_network;
use self::grid::Unpacked;
use self::heuristic::Heuristic;
pub(crate) use self::network::Network;
use self::packed::Packed;
use self::search::{Evaluator, Search};
use crate::{KeepGoing, Result};

#[derive(Clone)]
pub(crate) struct Expectimax(Search);

impl Expectimax {
    pub(crate) fn new(options: &mut OptionReader) -> Result<Self> {
        Search::new(options, 5).map(Self)
    }

    pub(crate) fn values(
        &mut self,
        position: &Position2048,
        keep_going: KeepGoing,
    ) -> Option<[f32; 4]> {
        // Among large tiles, the estimate can rank a ruined board below a lost game.
        let can_survive = (0..4).any(|action| may_survive(position, action));
        let actions = (0..4).filter(|&action| !can_survive || may_survive(position, action));
        let evaluator = &Heuristic::new(position);
        let mut values = if (position.rows(), position.cols()) == (4, 4)
            && position
                .cells()
                .iter()
                .all(|&cell| cell <= Packed::MAX_CELL)
        {
            self.0
                .values::<Packed>(position, actions, evaluator, keep_going)
        } else {
            self.0
                .values::<Unpacked>(position, actions, evaluator, keep_going)
        }?;
        let worst = values
            .into_iter()
            .filter(|value| value.is_finite())
            .fold(f32::MAX, f32::min);
        for action in position.legal_actions() {
            if values[action].is_infinite() {
                values[action] = Evaluator::<Unpacked>::loss(evaluator).min(worst.next_down());
            }
        }
        Some(values)
    }
}

fn may_survive(position: &Position2048, action: usize) -> bool {
    position.afterstate(action).is_some_and(|after| {
        after
            .outcomes()
            .any(|outcome| after.apply(outcome).is_ok_and(|next| !next.is_over()))
    })
}

/// A user's network, with the default of the option `highest` that suits it.
#[derive(Clone, PartialEq)]
pub(crate) struct Trained {
    pub(crate) network: Arc<Network>,
    pub(crate) highest: u8,
}

impl Trained {
    pub(crate) const HIGHEST: RangeInclusive<u8> = 8..=Packed::MAX_CELL;

    /// `highest` is the largest tile that the network expects to make and outlive by a fifth, since
    /// it has learnt to play on from there. Below 4096, halving gains nothing.
    pub(crate) fn new(network: Network) -> Self {
        let expected = network.opening_value();
        let points_to_make = |exponent: u8| f32::from(exponent - 1) * (1 << exponent) as f32;
        let is_outlived = |&exponent: &u8| 1.2 * points_to_make(exponent) <= expected;
        Self {
            network: network.into(),
            highest: (13..=Packed::MAX_CELL).rfind(is_outlived).unwrap_or(12),
        }
    }
}

#[derive(Clone)]
pub(crate) struct NTuple {
    search: Search,
    /// `None` is the built-in one.
    network: Option<Arc<Network>>,
    /// The highest exponent that the network is shown, where [`downgraded`] can arrange it.
    highest: u8,
}

impl NTuple {
    pub(crate) fn new(options: &mut OptionReader, trained: Option<&Trained>) -> Result<Self> {
        let highest = trained.map_or(Compact::HIGHEST, |trained| trained.highest);
        Ok(Self {
            search: Search::new(options, 1)?,
            network: trained.map(|trained| trained.network.clone()),
            highest: options.number("highest", highest, Trained::HIGHEST)?,
        })
    }

    pub(crate) fn values(
        &mut self,
        position: &Position2048,
        keep_going: KeepGoing,
    ) -> Result<Option<[f32; 4]>> {
        let (position, search) = (&downgraded(position, self.highest), &mut self.search);
        Ok(match &self.network {
            Some(network) => search.values(position, 0..4, &**network, keep_going),
            None => search.values(position, 0..4, Compact::built_in()?, keep_going),
        })
    }
}

/// Halves the tiles above a value that the board lacks, until none passes `highest`. The same slides
/// stay legal.
///
/// A network thinks little of tiles that it has seldom seen, and would avoid making them. This is
/// the tile downgrading of Guei, Chen and Wu (2021).
fn downgraded(position: &Position2048, highest: u8) -> Position2048 {
    if position.cells().iter().all(|&cell| cell <= highest) {
        return *position;
    }
    let mut cells = position.cells().to_vec();
    // Spawns bring the exponents 1 and 2, so those are never lacking for long.
    while let Some(&top) = cells.iter().max().filter(|&&top| top > highest)
        && let Some(lacking) = (3..top).rfind(|exponent| !cells.contains(exponent))
    {
        cells
            .iter_mut()
            .for_each(|cell| *cell -= u8::from(*cell > lacking));
    }
    let game =
        Board::new(4, 4, &cells).and_then(|board| Game2048::new(&Options::new().board(board)));
    *game
        .expect("sixteen cells with no gaps among their values hold no exponent above 18")
        .position()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(top_rows: [[u8; 4]; 2]) -> Position2048 {
        let board = Board::from_rows(top_rows.into_iter().chain([[0; 4]; 2])).unwrap();
        *Game2048::new(&Options::new().board(board))
            .unwrap()
            .position()
    }

    #[test]
    fn downgrading_closes_the_highest_gaps_and_no_more() {
        let high = position([[15, 13, 13, 10], [8, 2, 1, 0]]);
        assert_eq!(downgraded(&high, 15), high);
        assert_eq!(
            downgraded(&high, 12),
            position([[12, 11, 11, 10], [8, 2, 1, 0]])
        );
        let no_gaps = position([[10, 9, 8, 7], [6, 5, 4, 3]]);
        assert_eq!(downgraded(&no_gaps, 8), no_gaps);
    }
}
