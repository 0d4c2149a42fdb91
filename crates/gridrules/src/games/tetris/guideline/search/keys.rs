//! The keys that play a placement, found one key at a time.

use crate::games::tetris::guideline::position::GuidelinePosition;
use crate::games::tetris::guideline::srs::Pose;
use crate::games::tetris::route::{PoseSet, keys_to};
use crate::games::tetris::{
    DROP, HALF_TURN, HOLD, LEFT, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP,
};
use crate::games::tetris::{Placement, Spin};

impl GuidelinePosition {
    /// The fewest actions that play a placement, the locking drop included. `None` if it is not one of
    /// this position's [placements](Self::placements), or of those [with hold](Self::hold_placements).
    pub fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        let start = match placement.hold {
            true => self.play.spawned(self.piece_from_hold()?, &self.matrix),
            false => self.play.falling(),
        };
        let start = start.filter(|pose| pose.piece == placement.piece())?;
        let mut seen: [PoseSet; 3] = Default::default();
        let mut is_new = |pose: Pose| {
            seen[pose.arrival as usize].insert(
                pose.turns,
                (pose.row + 2) as u8,
                (pose.col + 2) as u8,
            )
        };
        is_new(start);

        let place = Placement {
            spin: Spin::None,
            hold: false,
            ..*placement
        };
        let mut found = vec![(start, 0, DROP)];
        let mut index = 0;
        while let Some(&(pose, ..)) = found.get(index) {
            let locked = pose.dropped(&self.matrix);
            if Placement::covering(locked.piece, locked.placed()) == place
                && locked.spin(&self.matrix, self.rule_set()) == placement.spin
            {
                let hold = placement.hold.then_some(HOLD);
                return Some(hold.into_iter().chain(keys_to(&found, index)).collect());
            }
            for key in [ROTATE_CLOCKWISE, ROTATE, LEFT, RIGHT, HALF_TURN, SOFT_DROP] {
                found.extend(
                    pose.moved(&self.matrix, self.rotation, key)
                        .filter(|&next| is_new(next))
                        .map(|next| (next, index, key)),
                );
            }
            index += 1;
        }
        None
    }
}
