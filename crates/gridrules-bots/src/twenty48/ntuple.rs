//! Searches by a learnt network of n-tuples, on 4 × 4.

use std::ops::RangeInclusive;
use std::sync::Arc;

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{AnyPosition, Board, Game2048, Position};

use super::packed::Packed;
use super::search::Search;
use super::{Compact, Network, Spawns};
use crate::grade::{Scale, Unit};
use crate::strategy::{Choice, Strategy, best};
use crate::weights::Learnt;
use crate::{Result, Values};

/// The points that halve a quality. With fewer, a mere difference of style counts as much as a blunder.
const SLIP: f64 = 10_000.0;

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
    pub(crate) fn new(network: Network, trained_with: Spawns) -> Self {
        let first = trained_with.commonest();
        let expected = network.opening_value(first);
        let points_to_make = |exponent: u8| f32::from(exponent - first) * (1 << exponent) as f32;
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

impl Strategy for NTuple {
    const PLAYS: &str = "2048 on a 4 x 4 board";

    type Position<'a> = &'a Position2048;

    fn new(options: &mut OptionReader, _: u64, weights: Option<&Learnt>) -> Result<Self> {
        let trained = weights.and_then(Learnt::as_table);
        let search = Search::new(options, 1)?;
        options.about(
            "The highest exponent that the network is shown. Weights bring their own default.",
        );
        let highest = trained.map_or(Compact::HIGHEST, |trained| trained.highest);
        Ok(Self {
            search,
            network: trained.map(|trained| trained.network.clone()),
            highest: options.number("highest", highest, Trained::HIGHEST)?,
        })
    }

    fn recognise(position: &AnyPosition) -> Option<&Position2048> {
        let position: &Position2048 = position.try_into().ok()?;
        ((position.rows(), position.cols()) == (4, 4)).then_some(position)
    }

    fn choose(&mut self, position: &Position2048) -> Result<Choice> {
        Ok(Choice::Action(best((0..).zip(self.values(position)?))))
    }

    fn evaluate(&mut self, position: &Position2048, values: Values) -> Result<()> {
        values.copy_from_slice(&self.values(position)?.map(f64::from));
        Ok(())
    }

    fn scale(&self, _: &Position2048) -> Option<Scale> {
        Some(Scale {
            unit: Unit::Points,
            slip: SLIP,
        })
    }
}

impl NTuple {
    fn values(&mut self, position: &Position2048) -> Result<[f32; 4]> {
        let (position, search) = (&downgraded(position, self.highest), &mut self.search);
        match &self.network {
            Some(network) => search.values(position, 0..4, &**network),
            None => search.values(position, 0..4, Compact::built_in()?),
        }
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
    let options = position.model_spec().options;
    let game = Board::new(4, 4, &cells).and_then(|board| Game2048::new(&options.board(board)));
    *game
        .expect("sixteen cells with no gaps among their values hold no exponent above 18")
        .position()
}

#[cfg(test)]
mod tests {
    use gridrules::Options;

    use super::*;

    fn position(top_rows: [[u8; 4]; 2]) -> Position2048 {
        let board = Board::from_rows(top_rows.into_iter().chain([[0; 4]; 2])).unwrap();
        *Game2048::new(&Options::new().set("four_percent", 25).board(board))
            .unwrap()
            .position()
    }

    #[test]
    fn downgrading_closes_the_highest_gaps_and_changes_no_more() {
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
