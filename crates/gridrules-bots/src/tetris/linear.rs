//! Plays the placement whose weighted features sum highest.

use gridrules::AnyPosition;
use gridrules::tetris::ResearchPosition;
use gridrules::traits::OptionReader;

use crate::strategy::{Choice, Strategy, best};
use crate::weights::{Form, Learnt};
use crate::{Result, Values};

/// The weights that the bots of this file play by unless they are given others.
const PUBLISHED: [[f32; 8]; 2] = [
    // Pierre Dellacherie's.
    [-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.0],
    // From Thiery and Scherrer, "Building Controllers for Tetris" (2009).
    [-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04],
];

pub(crate) type Dellacherie = Linear<0>;
pub(crate) type Bcts = Linear<1>;
pub(super) const BCTS: Linear = Linear(PUBLISHED[1]);

/// A weight for each of [`gridrules::tetris::FEATURE_NAMES`]. `OWN` is an index of [`PUBLISHED`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Linear<const OWN: usize = 0>(pub(super) [f32; 8]);

impl<const OWN: usize> Strategy for Linear<OWN> {
    const PLAYS: &str = "Tetris with the preset research";

    type Position<'a> = &'a ResearchPosition;

    fn new(_: &mut OptionReader, _: u64, weights: Option<&Learnt>) -> Result<Self> {
        Ok(Self(weights.map_or(PUBLISHED[OWN], Learnt::numbers)))
    }

    fn recognise(position: &AnyPosition) -> Option<&ResearchPosition> {
        position.try_into().ok()
    }

    fn choose(&mut self, position: &ResearchPosition) -> Result<Choice> {
        Ok(Choice::Action(self.act(position)))
    }

    fn evaluate(&mut self, position: &ResearchPosition, values: Values) -> Result<()> {
        for placement in position.placements().iter() {
            values[placement.action] = self.value(&placement.features).into();
        }
        Ok(())
    }

    fn worth(&self, _: &ResearchPosition, value: f64) -> f64 {
        value / self.slip()
    }
}

impl Linear {
    pub(crate) const FORM: Form = Form::List(8);
}

impl<const OWN: usize> Linear<OWN> {
    /// The value of these features, which may be only the first few.
    #[inline]
    pub(super) fn value(&self, features: &[f32]) -> f32 {
        features
            .iter()
            .zip(self.0)
            .map(|(feature, weight)| feature * weight)
            .sum()
    }

    /// The value that an ordinary slip loses, whatever the size of the weights.
    pub(super) fn slip(&self) -> f64 {
        let size: f32 = self.0.iter().map(|weight| weight.abs()).sum();
        f64::from(size.max(f32::MIN_POSITIVE))
    }

    /// The lowest action among those of the highest value, in a game that is not over.
    pub(super) fn act(&self, position: &ResearchPosition) -> usize {
        let placements = position.placements();
        best(
            placements
                .iter()
                .map(|placement| (placement.action, self.value(&placement.features))),
        )
    }
}
