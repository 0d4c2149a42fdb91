//! Plays the placement whose weighted features sum highest.

use gridrules::tetris::ResearchPosition;

use crate::Values;

/// Pierre Dellacherie's weights.
pub(crate) const DELLACHERIE: Linear = Linear([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.0]);
/// From Thiery and Scherrer, "Building Controllers for Tetris" (2009).
pub(crate) const BCTS: Linear =
    Linear([-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04]);

/// A weight for each of [`gridrules::tetris::FEATURE_NAMES`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Linear(pub(crate) [f32; 8]);

impl Linear {
    /// The value of these features, which may be only the first few.
    #[inline]
    pub(super) fn evaluate(&self, features: &[f32]) -> f32 {
        features
            .iter()
            .zip(self.0)
            .map(|(feature, weight)| feature * weight)
            .sum()
    }

    pub(crate) fn write_values(&self, position: &ResearchPosition, values: Values) {
        for placement in position.placements().iter() {
            values[placement.action] = self.evaluate(&placement.features).into();
        }
    }

    /// The lowest action among those of the highest value.
    pub(crate) fn act(&self, position: &ResearchPosition) -> Option<usize> {
        let placements = position.placements();
        let values = placements
            .iter()
            .map(|placement| (self.evaluate(&placement.features), placement.action));
        Some(
            values
                .reduce(|best, other| if other.0 > best.0 { other } else { best })?
                .1,
        )
    }
}
