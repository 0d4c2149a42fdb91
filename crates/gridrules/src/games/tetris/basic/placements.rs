//! Where the falling piece can lock, found one key at a time.

use super::pose::Pose;
use super::rules::{BasicPosition, ROWS};
use crate::base::Result;
use crate::games::tetris::placement::{Rating, rate, rate_one};
use crate::games::tetris::route::{PoseSet, keys_to};
use crate::games::tetris::{DROP, LEFT, Piece, Placement, RIGHT, ROTATE, TICK, TetrisPosition};

/// What a search found.
#[derive(Default)]
struct Reach {
    /// Each pose, with the index of the one that it was reached from, and the key.
    poses: Vec<(Pose, usize, usize)>,
    placements: Vec<Placement>,
    /// For each placement, the index of the nearest pose that drops to it.
    starts: Vec<usize>,
}

impl BasicPosition {
    /// Every resting place that keys reach, once for each distinct cells.
    ///
    /// ```
    /// use gridrules::tetris::TetrisPosition;
    /// use gridrules::{Options, Tetris};
    ///
    /// let mut game = Tetris::new(&Options::new().seed(7))?;
    /// let placement = game.position().placements()[0];
    /// for key in game.position().keys(&placement).unwrap() {
    ///     game.step(key)?;
    /// }
    /// let locked = placement.cells().map(|(row, col)| (10 * row + col) as usize);
    /// assert_eq!(game.last_step().unwrap().locked, locked);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn placements(&self) -> Vec<Placement> {
        self.reach().placements
    }

    /// Plays one of its placements, and shows `next` as the new preview. Returns the position and the
    /// points.
    ///
    /// A placement that does not rest on this board is an error. That keys can reach it is not checked.
    pub fn place(&self, placement: &Placement, next: Piece) -> Result<(Self, i64)> {
        self.check_rests(placement)?;
        let mut position = *self;
        let points = position.lock(placement.placed()).points;
        if position.awaits_next {
            position.given.next();
            (position.next, position.awaits_next) = (next, false);
        }
        Ok((position, points))
    }

    /// A pose from which a drop plays one of its placements.
    pub(super) fn pose_above(&self, placement: &Placement) -> Option<Pose> {
        let reach = self.reach();
        Some(reach.poses[reach.start_of(placement)?].0)
    }

    fn check_rests(&self, placement: &Placement) -> Result<()> {
        let piece = (!self.is_over && !placement.hold).then(|| self.pose.piece());
        placement.check_rests(piece, &self.matrix)
    }

    fn reach(&self) -> Reach {
        let mut reach = Reach::default();
        if self.is_over {
            return reach;
        }
        let (mut seen, mut landed) = (PoseSet::default(), PoseSet::default());
        let mut is_new = |pose: Pose| seen.insert(pose.turns(), pose.row(), pose.col());
        is_new(self.pose);
        reach.poses.reserve(40 * usize::from(ROWS));
        reach.poses.push((self.pose, 0, DROP));
        let mut index = 0;
        while let Some(&(pose, ..)) = reach.poses.get(index) {
            let at = self.matrix.landing(pose.placed());
            if landed.insert(pose.turns(), at.row as u8, pose.col()) {
                let placement = Placement::covering(pose.piece(), at);
                if !reach.placements.contains(&placement) {
                    reach.placements.push(placement);
                    reach.starts.push(index);
                }
            }
            let free = pose.free_moves(&self.matrix);
            for key in [ROTATE, LEFT, RIGHT, TICK] {
                if free >> key & 1 != 0 && is_new(pose.after(key)) {
                    reach.poses.push((pose.after(key), index, key));
                }
            }
            index += 1;
        }
        reach
    }
}

impl Reach {
    fn start_of(&self, placement: &Placement) -> Option<usize> {
        Some(self.starts[self.placements.iter().position(|own| own == placement)?])
    }
}

impl TetrisPosition for BasicPosition {
    fn list_placements(&self, _hold: bool) -> Vec<Placement> {
        self.placements()
    }

    fn ratings(&self, _hold: bool) -> Vec<Rating> {
        rate(&self.matrix, &self.placements())
    }

    fn rating(&self, placement: &Placement) -> Result<Rating> {
        self.check_rests(placement)?;
        Ok(rate_one(&self.matrix, *placement))
    }

    fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        let reach = self.reach();
        Some(keys_to(&reach.poses, reach.start_of(placement)?))
    }

    fn routes(&self, _hold: bool) -> Vec<(Placement, Vec<usize>)> {
        let Reach {
            poses,
            placements,
            starts,
        } = self.reach();
        let keys = starts.into_iter().map(|start| keys_to(&poses, start));
        placements.into_iter().zip(keys).collect()
    }

    fn action(&self, _: &Placement) -> Option<usize> {
        None
    }
}
