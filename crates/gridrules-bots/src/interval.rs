//! The 95% confidence intervals of a mean and of a share.

use distrs::{Normal, StudentsT};

const UPPER_QUANTILE: f64 = 0.975;

/// That of a mean, by Student's t. One value says nothing of the spread, so it has none.
///
/// ```
/// // The usual table gives t as 12.706 for one degree of freedom.
/// let (low, high) = gridrules_bots::interval::of_mean(&[4.0, 6.0]).unwrap();
/// assert!((low - (5.0 - 12.706)).abs() < 1e-3 && (high - (5.0 + 12.706)).abs() < 1e-3);
/// ```
pub fn of_mean(values: &[f64]) -> Option<(f64, f64)> {
    let count = (values.len() > 1).then_some(values.len() as f64)?;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / (count - 1.0);
    let margin = StudentsT::ppf(UPPER_QUANTILE, count - 1.0) * (variance / count).sqrt();
    Some((mean - margin, mean + margin))
}

/// That of a share, by Wilson's method.
///
/// ```
/// let (low, high) = gridrules_bots::interval::of_share(0, 20);
/// assert!(low < 1e-9 && (0.16..0.17).contains(&high));
/// ```
pub fn of_share(count: u64, total: u64) -> (f64, f64) {
    let (z, count, total) = (
        Normal::ppf(UPPER_QUANTILE, 0.0, 1.0),
        count as f64,
        total as f64,
    );
    let margin = z * (count * (1.0 - count / total) + z * z / 4.0).sqrt();
    let end = |offset: f64| ((count + z * z / 2.0 + offset) / (total + z * z)).clamp(0.0, 1.0);
    (end(-margin), end(margin))
}
