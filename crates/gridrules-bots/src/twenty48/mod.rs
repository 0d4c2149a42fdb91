//! The bots for 2048: one search, over a fixed or a learnt estimate of a board.

mod grid;
mod heuristic;
mod network;
mod packed;
mod search;
mod td;

use std::sync::Arc;

use gridrules::Position;
use gridrules::twenty48::Position2048;

use self::grid::Unpacked;
use self::heuristic::Heuristic;
pub(crate) use self::network::Network;
use self::packed::Packed;
use self::search::Search;
pub(crate) use self::td::TemporalDifference;
use crate::options::Reader;
use crate::{KeepGoing, Result};

#[derive(Clone)]
pub(crate) struct Expectimax(Search);

impl Expectimax {
    pub(crate) fn new(options: &mut Reader) -> Result<Self> {
        Search::new(options, 5).map(Self)
    }

    pub(crate) fn act(&mut self, position: &Position2048, keep_going: KeepGoing) -> Option<usize> {
        let judge = &Heuristic::new(position);
        if (position.rows(), position.cols()) == (4, 4)
            && position
                .cells()
                .iter()
                .all(|&cell| cell <= Packed::MAX_CELL)
        {
            self.0.best_action::<Packed>(position, judge, keep_going)
        } else {
            self.0.best_action::<Unpacked>(position, judge, keep_going)
        }
    }
}

#[derive(Clone)]
pub(crate) struct NTuple {
    search: Search,
    network: Arc<Network>,
}

impl NTuple {
    pub(crate) fn new(options: &mut Reader, network: &Arc<Network>) -> Result<Self> {
        Ok(Self {
            search: Search::new(options, 1)?,
            network: Arc::clone(network),
        })
    }

    pub(crate) fn act(&mut self, position: &Position2048, keep_going: KeepGoing) -> Option<usize> {
        self.search
            .best_action(position, &*self.network, keep_going)
    }
}
