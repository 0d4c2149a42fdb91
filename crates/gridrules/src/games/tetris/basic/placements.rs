//! Where the falling piece can lock, found one key at a time.

use super::pose::{PLACES, Pose};
use super::rules::{BasicMatrix, BasicPosition, COLS};
use crate::base::Result;
use crate::games::tetris::placement::{Rating, rate, rate_one};
use crate::games::tetris::route::keys_to;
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

    /// Goes breadth first, but lets a piece fall only towards a row where it gains a move: any other
    /// move was as short from the row above.
    fn reach(&self) -> Reach {
        let mut reach = Reach::default();
        if self.is_over {
            return reach;
        }
        let (piece, rows) = (
            self.pose.piece(),
            fitting_rows(&self.matrix, self.pose.piece()),
        );
        let (mut seen, mut landed) = ([0; PLACES], [[0; 16]; 4]);
        seen[self.pose.place()] = 1 << self.pose.row();
        let covered = [0, 1, 2, 3]
            .map(|turns| Placement::covering(piece, Pose::new(piece, turns, 0, 0).placed()));
        reach.poses.reserve(4 * usize::from(COLS));
        reach.placements.reserve(PLACES);
        reach.starts.reserve(PLACES);
        reach.poses.push((self.pose, 0, DROP));
        let mut index = 0;
        while let Some(&(pose, ..)) = reach.poses.get(index) {
            let (here, own): (u32, _) = (1 << pose.row(), rows[pose.place()]);
            let below = own & !(own + here) & !here;
            let mut placement = covered[usize::from(pose.turns())];
            placement.bottom += (below | here).ilog2() as i8;
            placement.left += pose.col() as i8;
            let bottoms =
                &mut landed[usize::from(placement.turns % 4)][placement.left as usize % 16];
            if *bottoms >> placement.bottom & 1 == 0 {
                *bottoms |= 1_u32 << placement.bottom;
                reach.placements.push(placement);
                reach.starts.push(index);
            }
            let mut visit = |next: Pose, key: usize, allowed: u32| {
                if (allowed & !seen[next.place()]) >> next.row() & 1 != 0 {
                    seen[next.place()] |= 1_u32 << next.row();
                    reach.poses.push((next, index, key));
                }
            };
            let mut gains = 0;
            for key in [ROTATE, LEFT, RIGHT] {
                let next = pose.after(key);
                let fitting = rows[next.place()];
                gains |= fitting & !(fitting << 1);
                visit(next, key, fitting);
            }
            if gains & below != 0 {
                visit(pose.after(TICK), TICK, own);
            }
            index += 1;
        }
        reach
    }
}

/// For each [place](Pose::place) of a piece, bit `r` if it fits there with its pivot in row `r`.
fn fitting_rows(matrix: &BasicMatrix, piece: Piece) -> [u32; PLACES] {
    /// No cell is further from its pivot.
    const REACH: usize = 2;
    let mut filled = [u32::MAX; 16 + 2 * REACH];
    filled[REACH..][..COLS.into()]
        .copy_from_slice(&matrix.columns_from_top().map(|rows| rows << REACH));
    let mut fitting = [u32::MAX; PLACES];
    for (turns, fitting) in (0..).zip(fitting.as_chunks_mut::<16>().0) {
        for (row, col) in piece.pivoted(turns).cells {
            let (row, col) = ((row + REACH as i8) as u32, (col + REACH as i8) as usize);
            for (fitting, filled) in fitting.iter_mut().zip(&filled[col..][..16]) {
                *fitting &= !filled >> row;
            }
        }
    }
    fitting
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
