//! Where the falling piece can lock, and the keys that take it there.

use super::pose::{PLACES, Pose};
use super::rules::{BasicMatrix, BasicPosition, COLS};
use crate::base::Result;
use crate::base::bits::ones;
use crate::games::tetris::placement::{Rating, rate, rate_one};
use crate::games::tetris::route::keys_to;
use crate::games::tetris::{DROP, LEFT, Piece, Placement, RIGHT, ROTATE, TICK, TetrisPosition};

/// The keys that keep a piece in its row, in the order that a search tries them.
const STEERING: [usize; 3] = [ROTATE, LEFT, RIGHT];

/// What a search found.
#[derive(Default)]
struct Reach {
    /// Each pose and how often it was steered, with the index of the one that it was reached from,
    /// and the key.
    poses: Vec<((Pose, u8), usize, usize)>,
    placements: Vec<Placement>,
    /// For each placement, the index of the nearest pose that drops to it.
    starts: Vec<usize>,
}

/// The placements that a search has met, since turns that differ may cover the same cells.
struct Landings {
    /// For each number of turns, the placement with its pivot at the top left.
    covered: [Placement; 4],
    /// By turns and leftmost column, a bit for each bottom row.
    met: [[u32; 16]; 4],
}

impl Landings {
    fn new(piece: Piece) -> Self {
        let covering = |turns| Placement::covering(piece, Pose::new(piece, turns, 0, 0).placed());
        Self {
            covered: [0, 1, 2, 3].map(covering),
            met: [[0; 16]; 4],
        }
    }

    /// The placement with its pivot in this [place](Pose::place) and row, if it is new.
    #[inline(always)]
    fn meet(&mut self, place: usize, row: usize) -> Option<Placement> {
        let mut placement = self.covered[place / 16 % 4];
        placement.bottom += row as i8;
        placement.left += (place % 16) as i8;
        let bottoms = &mut self.met[usize::from(placement.turns % 4)][placement.left as usize % 16];
        let before = std::mem::replace(bottoms, *bottoms | 1 << placement.bottom);
        (before != *bottoms).then_some(placement)
    }
}

impl BasicPosition {
    /// Every resting place that keys reach, once for each distinct cells, the nearest first.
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
        self.reach(None).placements
    }

    /// The [ratings](TetrisPosition::ratings) in no particular order, which is much quicker on a
    /// stack with overhangs.
    ///
    /// ```
    /// use gridrules::{Options, Tetris};
    ///
    /// let game = Tetris::new(&Options::new().set("queue", "t"))?;
    /// assert_eq!(game.position().unordered_ratings().len(), 8 + 9 + 8 + 9);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn unordered_ratings(&self) -> Vec<Rating> {
        let piece = self.pose.piece();
        let (rows, mut reached) = (fitting_rows(&self.matrix, piece), [0; PLACES]);
        reached[self.pose.place()] = 1 << self.pose.row();
        let (mut grown, mut places) = (u64::from(!self.is_over) << self.pose.place(), 0);
        // All the rows of a place are steered together.
        while grown != 0 {
            places |= grown;
            for place in ones(std::mem::take(&mut grown)) {
                let pose = Pose::new(piece, place as u8 / 16, 0, place as u8 % 16);
                let own = fallen(reached[place], rows[place]);
                reached[place] = own;
                for key in STEERING {
                    let next = pose.after(key).place();
                    let new = own & rows[next] & !reached[next];
                    reached[next] |= new;
                    grown |= u64::from(new != 0) << next;
                }
            }
        }
        let (mut landings, mut placements) = (Landings::new(piece), Vec::with_capacity(PLACES));
        for place in ones(places) {
            for row in ones((reached[place] & !(rows[place] >> 1)).into()) {
                placements.extend(landings.meet(place, row));
            }
        }
        rate(&self.matrix, &placements)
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
        let reach = self.reach(Some(placement));
        let ((pose, _), ..) = reach.poses[reach.start_of(placement)?];
        Some(pose)
    }

    fn check_rests(&self, placement: &Placement) -> Result<()> {
        let piece = (!self.is_over && !placement.hold).then(|| self.pose.piece());
        placement.check_rests(piece, &self.matrix)
    }

    /// Goes breadth first, as far as the `goal`. A piece falls only towards a row where it gains a
    /// move, and then makes no other: that was as short from the row above.
    fn reach(&self, goal: Option<&Placement>) -> Reach {
        if self.is_over {
            return Reach::default();
        }
        let mut reach = Reach {
            poses: Vec::with_capacity(2 * PLACES),
            placements: Vec::with_capacity(PLACES),
            starts: Vec::with_capacity(PLACES),
        };
        let piece = self.pose.piece();
        let (rows, mut landings) = (fitting_rows(&self.matrix, piece), Landings::new(piece));
        // By place, the rows that have been seen, and those where a piece gains a move.
        let (mut seen, mut gains) = ([0; PLACES], [0; PLACES]);
        // The rows that each place's first pose falls through, and how often it was steered.
        let mut firsts = [(0, 0); PLACES];
        seen[self.pose.place()] = 1 << self.pose.row();
        reach.poses.push(((self.pose, 0), 0, DROP));
        for index in 0.. {
            let Some(&((pose, steered), _, last_key)) = reach.poses.get(index) else {
                break;
            };
            let (place, here) = (pose.place(), 1 << pose.row());
            let shaft = fallen(here, rows[place]);
            if last_key != TICK {
                match firsts[place] {
                    (0, _) => firsts[place] = (shaft, steered),
                    (above, fewer) if above & here != 0 && fewer < steered => continue,
                    _ => {}
                }
                if let Some(placement) = landings.meet(place, shaft.ilog2() as usize) {
                    reach.placements.push(placement);
                    reach.starts.push(index);
                    if goal == Some(&placement) {
                        break;
                    }
                }
            }
            let mut visit = |next: Pose, key: usize, allowed: u32| {
                if (allowed & !seen[next.place()]) >> next.row() & 1 != 0 {
                    seen[next.place()] |= 1_u32 << next.row();
                    let steered = steered + u8::from(key != TICK);
                    reach.poses.push(((next, steered), index, key));
                }
            };
            if last_key != TICK || gains[place] & here != 0 {
                for key in STEERING {
                    let next = pose.after(key);
                    let fitting = rows[next.place()];
                    let gained = fitting & !(fitting << 1);
                    gains[place] |= gained;
                    visit(next, key, if last_key == TICK { gained } else { fitting });
                }
            }
            if gains[place] & shaft & !here != 0 {
                visit(pose.after(TICK), TICK, shaft);
            }
        }
        reach
    }
}

/// Some of the `fitting` rows, and all that a piece falls through from them.
#[inline(always)]
fn fallen(rows: u32, fitting: u32) -> u32 {
    rows | fitting & !(fitting + rows)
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
        Some(self.starts[self.placements.iter().rposition(|own| own == placement)?])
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
        let reach = self.reach(Some(placement));
        Some(keys_to(&reach.poses, reach.start_of(placement)?))
    }

    fn routes(&self, _hold: bool) -> Vec<(Placement, Vec<usize>)> {
        let Reach {
            poses,
            placements,
            starts,
        } = self.reach(None);
        let keys = starts.into_iter().map(|start| keys_to(&poses, start));
        placements.into_iter().zip(keys).collect()
    }

    fn action(&self, _: &Placement) -> Option<usize> {
        None
    }
}
