//! The keys that play a placement, found one key at a time.

use super::srs::Pose;
use super::{GuidelinePosition, Placement};
use crate::tetris::{DROP, LEFT, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP};

impl GuidelinePosition {
    /// The fewest actions that play a placement, the locking drop included. `None` if it is not one of
    /// this position's [placements](Self::placements).
    pub fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        if self.is_over || self.pose.piece != placement.piece() {
            return None;
        }
        let mut seen = [[[0_u64; 16]; 4]; 3];
        let mut is_new = |pose: Pose| {
            let column =
                &mut seen[pose.arrival as usize][usize::from(pose.turns)][(pose.col + 2) as usize];
            let before = std::mem::replace(column, *column | 1 << (pose.row + 2));
            before != *column
        };
        is_new(self.pose);

        // Each entry has the entry that it was reached from, and the key.
        let mut found = vec![(self.pose, 0, DROP)];
        let mut index = 0;
        while let Some(&(pose, ..)) = found.get(index) {
            let locked = pose.dropped(&self.matrix);
            if (Placement {
                pose: locked,
                spin: locked.spin(&self.matrix),
            }) == *placement
            {
                let mut keys = vec![DROP];
                while index > 0 {
                    keys.push(found[index].2);
                    index = found[index].1;
                }
                keys.reverse();
                return Some(keys);
            }
            for key in [ROTATE_CLOCKWISE, ROTATE, LEFT, RIGHT, SOFT_DROP] {
                found.extend(
                    self.moved(pose, key)
                        .filter(|&next| is_new(next))
                        .map(|next| (next, index, key)),
                );
            }
            index += 1;
        }
        None
    }
}
