//! Whole placements as moves, and garbage.

use super::field::{COLS, ROWS};
use super::position::GuidelinePosition;
use super::srs::{Arrival, Pose};
use crate::base::Result;
use crate::base::error::ensure;
use crate::games::tetris::placement::{self, Rating, rate, rate_one};
use crate::games::tetris::{Piece, Placement, Spin, TetrisPosition};

impl TetrisPosition for GuidelinePosition {
    fn list_placements(&self, hold: bool) -> Vec<Placement> {
        let (own, held) = (self.placements(), hold.then(|| self.hold_placements()));
        let mut all = Vec::with_capacity(own.len() + held.as_ref().map_or(0, |held| held.len()));
        all.extend(own.iter());
        if let Some(held) = &held {
            all.extend(held.iter());
        }
        all
    }

    fn ratings(&self, hold: bool) -> Vec<Rating> {
        rate(&self.matrix, &self.list_placements(hold))
    }

    fn rating(&self, placement: &Placement) -> Result<Rating> {
        self.check_rests(placement)?;
        Ok(rate_one(&self.matrix, *placement))
    }

    fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        self.keys(placement)
    }

    fn action(&self, placement: &Placement) -> Option<usize> {
        placement.action()
    }

    fn find_placement(&self, cells: [(i32, i32); 4], spin: Spin, hold: bool) -> Result<Placement> {
        ensure!(!self.play.is_over, State, "the game is over");
        ensure!(
            !hold || self.can_hold(),
            Action,
            "the placement needs hold, which has been used since the last lock"
        );
        placement::find(self.placements_with(hold).iter(), cells, spin)
    }
}

impl GuidelinePosition {
    #[inline]
    pub(super) fn piece_from_hold(&self) -> Option<Piece> {
        self.can_hold().then(|| self.piece_to_place(true))
    }

    #[inline]
    pub(super) fn piece_to_place(&self, hold: bool) -> Piece {
        match hold {
            true => self.play.held.unwrap_or(self.play.queue[0]),
            false => self.play.pose.piece,
        }
    }

    /// Plays one of its placements up to the draws, and gives the lock's points.
    #[inline]
    pub(super) fn lock(&mut self, placement: &Placement) -> i64 {
        if placement.hold {
            self.play.hold(&self.matrix);
        }
        self.play
            .lock(&mut self.matrix, Pose::of(placement), placement.spin)
    }

    /// The placement that a legal action completes, if it locks the piece.
    pub(crate) fn locked_by(&self, action: usize) -> Option<Placement> {
        let pose = self.play.pose.dropped(&self.matrix);
        self.play.locks(&self.matrix, action).then(|| Placement {
            spin: pose.spin(&self.matrix, self.rule_set()),
            hold: self.play.has_held,
            ..Placement::covering(pose.piece, pose.placed())
        })
    }

    /// Whether it is a T with three corners blocked. Few are, and only those need a search for their spin.
    #[inline(always)]
    fn is_cornered(&self, placement: &Placement) -> bool {
        let rotated = || Pose {
            arrival: Arrival::Rotated,
            ..Pose::of(placement)
        };
        placement.piece == Piece::T
            && rotated().spin_by_corners(&self.matrix, self.rule_set()) != Spin::None
    }

    #[inline(always)]
    pub(super) fn could_spin(&self, placement: &Placement) -> bool {
        self.is_cornered(placement)
            || Pose::of(placement).spin(&self.matrix, self.rule_set()) != Spin::None
    }

    /// What one of [those actions](Self::find_actions) plays.
    pub(super) fn placement_of(&self, action: usize) -> Placement {
        let mut placement = Placement::of_action(action, |hold| self.piece_to_place(hold));
        placement.spin = Pose::of(&placement).spin(&self.matrix, self.rule_set());
        if self.is_cornered(&placement) {
            let place = Placement {
                spin: Spin::None,
                ..placement
            };
            let all = self.placements_with(placement.hold);
            let spins = all.iter().filter(|own| {
                Placement {
                    spin: Spin::None,
                    ..*own
                } == place
            });
            placement.spin = spins.map(|own| own.spin).max().unwrap_or(Spin::None);
        }
        placement
    }

    /// Refuses a piece that is not as it spawned.
    pub(super) fn check_unsteered(&self) -> Result<()> {
        let is_fresh = |pose: Pose| self.play.spawned(pose.piece, &self.matrix) == Some(pose);
        ensure!(
            self.play.falling().is_none_or(is_fresh) && !self.play.has_held,
            Board,
            "in this preset the falling piece stays at its spawn, and has_held is 0"
        );
        Ok(())
    }

    pub(super) fn add_garbage(&mut self, rows: usize, hole: usize) -> Result<()> {
        ensure!(
            rows <= ROWS.into(),
            Action,
            "rows must be from 0 to {ROWS}, not {rows}"
        );
        let last = COLS - 1;
        ensure!(
            hole <= last.into(),
            Action,
            "hole must be from 0 to {last}, not {hole}"
        );
        if rows > 0 {
            self.raise(rows, hole);
        }
        Ok(())
    }

    /// Has any falling piece spawn again, which ends the game if it does not fit there.
    pub(super) fn respawn(&mut self) {
        if let Some(pose) = self.play.falling() {
            self.play.spawn(&self.matrix, pose.piece);
        }
    }

    fn raise(&mut self, rows: usize, hole: usize) {
        let (overflows, pose) = (self.matrix.raise(rows, hole), self.play.pose);
        let mut lifted = (0..=rows as i8).map(|lift| Pose {
            row: pose.row - lift,
            arrival: Arrival::Moved,
            ..pose
        });
        match lifted.find(|pose| pose.placed().top() >= 0 && pose.fits(&self.matrix)) {
            Some(pose) if !overflows => self.play.pose = pose,
            _ => self.play.end(),
        }
    }
}
