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
        // Among large tiles, the estimate can rank a ruined board below a lost game.
        let can_survive = (0..4).any(|action| may_survive(position, action));
        let actions = (0..4).filter(|&action| !can_survive || may_survive(position, action));
        let judge = &Heuristic::new(position);
        if (position.rows(), position.cols()) == (4, 4)
            && position
                .cells()
                .iter()
                .all(|&cell| cell <= Packed::MAX_CELL)
        {
            self.0
                .best_action::<Packed>(position, actions, judge, keep_going)
        } else {
            self.0
                .best_action::<Unpacked>(position, actions, judge, keep_going)
        }
    }
}

fn may_survive(position: &Position2048, action: usize) -> bool {
    position.afterstate(action).is_some_and(|after| {
        after
            .outcomes()
            .any(|outcome| after.apply(outcome).is_ok_and(|next| !next.is_over()))
    })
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
            .best_action(position, 0..4, &*self.network, keep_going)
    }
}
