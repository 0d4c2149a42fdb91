//! Searches by a learnt network of n-tuples, on 4 × 4.

use std::ops::RangeInclusive;
use std::sync::Arc;

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{AnyPosition, Position};

use super::endgame::{self, Endgame};
use super::packed::Packed;
use super::search::Search;
use super::view::downgraded;
use super::{Network, Spawns, built_in};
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
    ///
    /// A training with a chance of `retry` outlives 8192 long before the opening's value shows it.
    pub(crate) fn new(network: Network, trained_with: Spawns, retry: f32) -> Self {
        let first = trained_with.commonest();
        let expected = network.opening_value(first);
        let points_to_make = |exponent: u8| f32::from(exponent - first) * (1 << exponent) as f32;
        let is_outlived = |&exponent: &u8| {
            let lag = if exponent == 13 { 1.0 + retry } else { 1.0 };
            1.2 * points_to_make(exponent) <= lag * expected
        };
        Self {
            network: network.into(),
            highest: (13..=Packed::MAX_CELL).rfind(is_outlived).unwrap_or(12),
        }
    }
}

#[derive(Clone)]
pub(crate) struct NTuple {
    search: Search,
    /// `None` stands for the built-in ones.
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
            "The highest exponent that the main network is shown. Weights bring their own default.",
        );
        let highest = trained.map_or(built_in::HIGHEST, |trained| trained.highest);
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
        let search = &mut self.search;
        if self.network.is_none()
            && let Some(shown) = endgame::shown(position)
            && let network = Endgame(built_in::ENDGAME.network()?)
            && network.knows(&shown)
        {
            return search.values(&shown, 0..4, &network);
        }
        let position = &downgraded(position, self.highest);
        match &self.network {
            Some(network) => search.values(position, 0..4, &**network),
            None => search.values(position, 0..4, built_in::MAIN.network()?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_bring_8192_sooner_but_not_16384() {
        for (points, retry, highest) in [
            (90_000.0, 0.0, 12),
            (90_000.0, 0.9, 13),
            (200_000.0, 0.9, 13),
        ] {
            let mut network = Network::new().unwrap();
            // In an opening, about seven symmetries of the last tuple see only empty cells.
            network.set(3 << 24, points / 7.0);
            assert_eq!(Trained::new(network, Spawns::USUAL, retry).highest, highest);
        }
    }
}
