//! The odds of the new tile, as the search and the trainers use them.

use gridrules::twenty48::USUAL_FOUR_PERCENT;

/// The probabilities of a 2 and of a 4.
#[derive(Clone, Copy)]
pub(crate) struct Spawns {
    pub(super) two: f32,
    pub(super) four: f32,
}

impl Spawns {
    pub(crate) const USUAL: Self = Self::new(USUAL_FOUR_PERCENT);

    pub(super) const fn new(four_percent: u8) -> Self {
        Self {
            two: (100 - four_percent) as f32 / 100.0,
            four: four_percent as f32 / 100.0,
        }
    }

    /// The exponent of the likelier tile.
    pub(super) fn commonest(self) -> u8 {
        1 + u8::from(self.four > self.two)
    }
}
