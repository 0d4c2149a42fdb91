//! What the network is shown of a placement's afterstate. Each input is scaled to spread about 0.

use std::array::from_fn;

use gridrules::tetris::ResearchPlacement;

pub(super) const SIDE: usize = 10;
pub(super) const INPUTS: usize = 2 * SIDE + 9;

pub(super) type Inputs = [f32; INPUTS];

#[inline]
pub(super) fn inputs(placement: &ResearchPlacement) -> Inputs {
    let headroom = placement.headroom();
    describe(placement.features, from_fn(|col| headroom[col].into()))
}

#[inline]
fn describe(features: [f32; 8], headroom: [i16; SIDE]) -> Inputs {
    let [_, _, across, down, holes, wells, depth, holed_rows] = features;
    let steps: [i16; SIDE - 1] = from_fn(|col| headroom[col] - headroom[col + 1]);
    let has = |step| f32::from(steps.contains(&step));
    let least_headroom = headroom.into_iter().fold(i16::MAX, i16::min);

    let mut inputs = [0.0; INPUTS];
    let (columns, rest) = inputs.split_at_mut(SIDE);
    let (gaps, whole) = rest.split_at_mut(SIDE - 1);
    columns.copy_from_slice(&headroom.map(|room| f32::from(room - 6) * 0.3));
    gaps.copy_from_slice(&steps.map(|step| f32::from(step.abs().min(4) - 1) * 0.5));
    whole.copy_from_slice(&[
        (across - 24.0) * 0.1,
        (down - 11.0) * 0.25,
        holes * 0.4,
        wells * 0.1,
        depth * 0.15,
        holed_rows * 0.5,
        // Two parts of the pattern diversity of Gabillon, Ghavamzadeh and Scherrer.
        has(0),
        has(1) + has(-1) - 1.0,
        f32::from(least_headroom - 4) * 0.4,
        1.0,
    ]);
    inputs
}
