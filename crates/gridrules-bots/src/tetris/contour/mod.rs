//! Plays 10 × 10 by a small neural network, which estimates the logarithm of the risk of losing.

mod inputs;
mod network;
mod train;

use std::sync::{Arc, LazyLock};

use gridrules::Position;
use gridrules::tetris::{ResearchPlacement, ResearchPosition};

use self::inputs::{SIDE, inputs};
use self::network::{Parameters, risk};
pub(crate) use self::train::ValueIteration;
use super::BCTS;
use crate::weights::Learnt;
use crate::{Values, Weights};

/// The network judges only so many placements, the best by [`BCTS`]. So it need not learn the bad ones.
const SHORTLIST: usize = 5;
/// What a placement's value loses for being off the shortlist.
const UNLISTED: f32 = 1000.0;

#[derive(Clone, PartialEq)]
pub(crate) struct Contour(pub(crate) Arc<Parameters>);

impl Contour {
    /// `cargo xtask weights` makes it.
    pub(crate) fn built_in() -> Self {
        static BUILT_IN: LazyLock<Contour> =
            LazyLock::new(
                || match Weights::read(&include_bytes!("built_in.weights")[..]) {
                    Ok(Weights(Learnt::Contour(bot))) => bot,
                    _ => unreachable!("the file is our own"),
                },
            );
        BUILT_IN.clone()
    }

    pub(crate) fn fits(position: &ResearchPosition) -> bool {
        (position.rows(), position.cols()) == (SIDE, SIDE)
    }

    pub(crate) fn act(&self, position: &ResearchPosition) -> Option<usize> {
        let placements = position.placements();
        safest(&self.0, shortlist(&placements)).map(|(placement, _)| placement.action)
    }

    pub(crate) fn write_values(&self, position: &ResearchPosition, values: Values) {
        let placements = position.placements();
        let value = |placement| -risk(&self.0, &inputs(placement));
        for placement in placements.iter() {
            values[placement.action] = (value(placement) - UNLISTED).into();
        }
        for placement in shortlist(&placements) {
            values[placement.action] = value(placement).into();
        }
    }
}

/// In the order of their actions.
fn shortlist<'a>(
    placements: &'a [ResearchPlacement<'a>],
) -> impl Iterator<Item = &'a ResearchPlacement<'a>> + Clone {
    let mut best = [(f32::MIN, placements.len()); SHORTLIST];
    for (at, placement) in placements.iter().enumerate() {
        let value = BCTS.evaluate(&placement.features);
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
