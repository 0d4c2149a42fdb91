//! What a lock sends under the league's rules.

use super::{Lock, Spin};

/// The combos at which the least attack rises by 1.
const COMBO_STEPS: [u64; 7] = [2, 6, 16, 43, 118, 322, 877];

/// The attacks of a lock, in order, after `combo` clearing locks and with `chain` as it was before.
pub(super) fn attacks(lock: Lock, combo: u64, chain: u64, cleared_garbage: bool) -> Vec<usize> {
    if lock.rows == 0 {
        return Vec::new();
    }
    let mut attacks = Vec::new();
    if !lock.is_difficult() && !lock.perfect && chain >= 5 {
        let surge = chain as usize - 1;
        let third = (surge + 1) / 3;
        attacks.extend([third, third, surge - 2 * third]);
    }

    let mut rows = match lock.spin {
        Spin::None => [0, 1, 2, 4][lock.rows - 1],
        Spin::Mini => [0, 1, 2, 10][lock.rows - 1],
        Spin::Full => [2, 4, 6][lock.rows - 1],
    };
    if lock.back_to_back {
        rows += 1;
    }
    rows = rows * (4 + combo as usize) / 4;
    rows = rows.max(COMBO_STEPS.iter().filter(|&&step| combo >= step).count());
    if lock.is_difficult() && cleared_garbage {
        rows += 1;
    }
    attacks.push(rows);

    if lock.perfect {
        attacks.push(5);
    }
    attacks.retain(|&rows| rows > 0);
    attacks
}
