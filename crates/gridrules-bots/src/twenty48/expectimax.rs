//! Searches by a fixed estimate of a board, on any size.

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{AnyPosition, Position};

use super::grid::Unpacked;
use super::heuristic::Heuristic;
use super::packed::Packed;
use super::search::{Evaluator, Search};
use crate::strategy::{Choice, Strategy, best};
use crate::weights::Learnt;
use crate::{Result, Values};

/// The value that an ordinary slip loses.
const SLIP: f64 = 5000.0;

#[derive(Clone)]
pub(crate) struct Expectimax(Search);

impl Strategy for Expectimax {
    const PLAYS: &str = "2048";

    type Position<'a> = &'a Position2048;

    fn new(options: &mut OptionReader, _: u64, _: Option<&Learnt>) -> Result<Self> {
        Search::new(options, 5).map(Self)
    }

    fn recognise(position: &AnyPosition) -> Option<&Position2048> {
        position.try_into().ok()
    }

    fn choose(&mut self, position: &Position2048) -> Result<Choice> {
        Ok(Choice::Action(best((0..).zip(self.values(position)?))))
    }

    fn evaluate(&mut self, position: &Position2048, values: Values) -> Result<()> {
        values.copy_from_slice(&self.values(position)?.map(f64::from));
        Ok(())
    }

    fn worth(&self, _: &Position2048, value: f64) -> f64 {
        value / SLIP
    }
}

impl Expectimax {
    fn values(&mut self, position: &Position2048) -> Result<[f32; 4]> {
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
            self.0.values::<Packed>(position, actions, evaluator)
        } else {
            self.0.values::<Unpacked>(position, actions, evaluator)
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
        Ok(values)
    }
}

fn may_survive(position: &Position2048, action: usize) -> bool {
    position.afterstate(action).is_some_and(|after| {
        after
            .outcomes()
            .any(|outcome| after.apply(outcome).is_ok_and(|next| !next.is_over()))
    })
}
