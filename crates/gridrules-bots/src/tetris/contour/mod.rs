//! Plays 10 × 10 by a small neural network, which estimates the logarithm of the risk of losing.

mod inputs;
mod network;
mod train;

use std::sync::{Arc, LazyLock};

use gridrules::tetris::{ResearchPlacement, ResearchPosition};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position};

use self::inputs::{SIDE, inputs};
use self::network::{Parameters, risk};
pub(crate) use self::train::ValueIteration;
use super::BCTS;
use crate::grade::Appraisal;
use crate::strategy::{Choice, Strategy};
use crate::weights::{Form, Learnt};
use crate::{Result, Values, Weights};

/// The network judges only so many placements, the best by [`BCTS`]. So it need not learn the bad ones.
const SHORTLIST: usize = 5;
/// What a placement's value loses for being off the shortlist.
const UNLISTED: f32 = 1000.0;

#[derive(Clone)]
pub(crate) struct Contour(Arc<Parameters>);

impl Contour {
    pub(crate) const FORM: Form = Form::List(size_of::<Parameters>() / size_of::<f32>());

    fn of(learnt: &Learnt) -> Self {
        Self(learnt.numbers().into())
    }
}

impl Strategy for Contour {
    const PLAYS: &str = "Tetris with the preset research on a 10 x 10 board";

    type Position<'a> = &'a ResearchPosition;

    fn new(_: &mut OptionReader, _: u64, weights: Option<&Learnt>) -> Result<Self> {
        /// `cargo xtask weights` makes it.
        static BUILT_IN: LazyLock<Contour> = LazyLock::new(|| {
            let weights = Weights::read(&include_bytes!("built_in.weights")[..]);
            Contour::of(&weights.expect("the file is our own").learnt)
        });
        Ok(weights.map_or_else(|| BUILT_IN.clone(), Self::of))
    }

    fn recognise(position: &AnyPosition) -> Option<&ResearchPosition> {
        let position: &ResearchPosition = position.try_into().ok()?;
        ((position.rows(), position.cols()) == (SIDE, SIDE)).then_some(position)
    }

    fn choose(&mut self, position: &ResearchPosition) -> Result<Choice> {
        let placements = position.placements();
        let (best, _) = safest(&self.0, shortlist(&placements)).expect("the game is not over");
        Ok(Choice::Action(best.action))
    }

    fn evaluate(&mut self, position: &ResearchPosition, values: Values) -> Result<()> {
        let placements = position.placements();
        let value = |placement| -risk(&self.0, &inputs(placement));
        for placement in placements.iter() {
            values[placement.action] = (value(placement) - UNLISTED).into();
        }
        for placement in shortlist(&placements) {
            values[placement.action] = value(placement).into();
        }
        Ok(())
    }

    /// The network has not learnt the placements off the shortlist. One is as risky as the worst on it,
    /// and more by what [`BCTS`] finds it to lack beside the last on it.
    fn appraise(
        &mut self,
        position: &ResearchPosition,
        asked: &[usize],
    ) -> Result<Option<Appraisal<usize>>> {
        let placements = position.placements();
        let linear = |own: &ResearchPlacement| f64::from(BCTS.value(&own.features)) / BCTS.slip();
        let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
        let (mut worst, mut last) = (f64::INFINITY, f64::INFINITY);
        for placement in shortlist(&placements) {
            values[placement.action] = (-risk(&self.0, &inputs(placement))).into();
            (worst, last) = (
                worst.min(values[placement.action]),
                last.min(linear(placement)),
            );
        }
        for placement in placements.iter() {
            if values[placement.action].is_infinite() {
                values[placement.action] = (worst - (last - linear(placement))).next_down();
            }
        }
        Ok(Some(Appraisal::of_values(&values, asked, |value| value)))
    }
}

/// In the order of their actions.
fn shortlist<'a>(
    placements: &'a [ResearchPlacement<'a>],
) -> impl Iterator<Item = &'a ResearchPlacement<'a>> + Clone {
    let mut best = [(f32::MIN, placements.len()); SHORTLIST];
    for (at, placement) in placements.iter().enumerate() {
        let value = BCTS.value(&placement.features);
        if value > best[SHORTLIST - 1].0 {
            let rank = best.iter().filter(|&&(other, _)| other >= value).count();
            best[rank..].rotate_right(1);
            best[rank] = (value, at);
        }
    }
    best.sort_unstable_by_key(|&(_, at)| at);
    best.into_iter().filter_map(|(_, at)| placements.get(at))
}

/// The first of the placements with the least risk, and that risk.
fn safest<'a>(
    parameters: &Parameters,
    placements: impl Iterator<Item = &'a ResearchPlacement<'a>>,
) -> Option<(&'a ResearchPlacement<'a>, f32)> {
    placements
        .map(|placement| (placement, risk(parameters, &inputs(placement))))
        .reduce(|best, other| if other.1 < best.1 { other } else { best })
}
