//! One hidden layer of rectified units, beside a linear path from the inputs.

use std::array::from_fn;

use gridrules::Rng;

use super::inputs::{INPUTS, Inputs};

const UNITS: usize = 32;
const HIDDEN_WEIGHTS: usize = INPUTS * UNITS;
const COUNT: usize = HIDDEN_WEIGHTS + UNITS + INPUTS;

/// Each input's weights in the units, then the units' weights, then those of the linear path.
pub(crate) type Parameters = [f32; COUNT];

pub(super) fn untrained(rng: &mut Rng) -> Parameters {
    let mut uniform = || rng.below(2001) as f32 / 1000.0 - 1.0;
    let mut parameters = from_fn(|at| match at {
        ..HIDDEN_WEIGHTS => 0.3 * uniform(),
        _ if at < HIDDEN_WEIGHTS + UNITS => 0.1 * uniform(),
        _ => 0.0,
    });
    // The last input is constant.
    parameters[COUNT - 1] = -4.0;
    parameters
}

#[inline]
fn units(parameters: &Parameters, inputs: &Inputs) -> [f32; UNITS] {
    let mut sums = [0.0_f32; UNITS];
    for (weights, input) in parameters.as_chunks::<UNITS>().0.iter().zip(inputs) {
        sums = from_fn(|unit| sums[unit] + weights[unit] * input);
    }
    sums.map(|sum| sum.max(0.0))
}

#[inline]
pub(super) fn risk(parameters: &Parameters, inputs: &Inputs) -> f32 {
    let (outer, linear) = parameters[HIDDEN_WEIGHTS..].split_at(UNITS);
    let weigh = |values: &[f32], weights: &[f32]| -> f32 {
        let terms = values.iter().zip(weights);
        terms.map(|(value, weight)| value * weight).sum()
    };
    weigh(&units(parameters, inputs), outer) + weigh(inputs, linear)
}

/// Adds `scale` times the gradient of the [`risk`].
pub(super) fn add_gradient(
    parameters: &Parameters,
    inputs: &Inputs,
    scale: f32,
    total: &mut Parameters,
) {
    let units = units(parameters, inputs);
    let slopes: [f32; UNITS] =
        from_fn(|unit| f32::from(units[unit] > 0.0) * scale * parameters[HIDDEN_WEIGHTS + unit]);
    let (hidden, rest) = total.split_at_mut(HIDDEN_WEIGHTS);
    for (sums, input) in hidden.as_chunks_mut::<UNITS>().0.iter_mut().zip(inputs) {
        *sums = from_fn(|unit| sums[unit] + slopes[unit] * input);
    }
    for (sum, value) in rest.iter_mut().zip(units.iter().chain(inputs)) {
        *sum += scale * value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_risk() {
        let parameters = untrained(&mut Rng::new(1, 0));
        let inputs = from_fn(|at| (at % 5) as f32 * 0.4 - 0.7);
        let mut gradient = [0.0; COUNT];
        add_gradient(&parameters, &inputs, 1.0, &mut gradient);
        for (at, expected) in gradient.into_iter().enumerate() {
            let mut nudged = parameters;
            nudged[at] += 0.002;
            let slope = (risk(&nudged, &inputs) - risk(&parameters, &inputs)) / 0.002;
            assert!(
                (slope - expected).abs() < 0.005,
                "{at}: {slope}, {expected}"
            );
        }
    }
}
