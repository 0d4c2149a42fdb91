//! Whole placements as moves, and garbage.

use super::GuidelineRules;
use super::clock::Timer;
use super::field::{COLS, ROWS};
use super::placements::{GuidelinePlacement, GuidelinePlacements};
use super::position::GuidelinePosition;
use super::search::{Spins, Start};
use super::srs::{Arrival, Pose};
use crate::base::error::{bail, ensure};
use crate::base::{ActionSet, Result, Spin};
use crate::engine::{Game, Step};
use crate::games::tetris::{DROP, HOLD, Piece};
use crate::traits::act_with_chance;

impl GuidelinePosition {
    /// Every resting place that shifts, rotations and soft drops reach, once for each distinct cells
    /// and spin. Hold is not included. See [`GuidelineTetris`](crate::tetris::GuidelineTetris) for an example.
    #[inline]
    pub fn placements(&self) -> GuidelinePlacements {
        match self.play.falling() {
            Some(pose) => self
                .bitboard()
                .search(pose.piece, Start::At(pose), Spins::Told),
            None => GuidelinePlacements::NONE,
        }
    }

    /// The placements of the piece that hold would bring. There are none if hold is not legal, or
    /// if that piece could not spawn.
    pub fn hold_placements(&self) -> GuidelinePlacements {
        match self.piece_from_hold() {
            Some(piece) => self.bitboard().placements(piece).after_hold(),
            None => GuidelinePlacements::NONE,
        }
    }

    fn placements_with(&self, hold: bool) -> GuidelinePlacements {
        match hold {
            true => self.hold_placements(),
            false => self.placements(),
        }
    }

    /// The placement with these cells, in any order, and this spin and hold. One that the position
    /// does not have is an error.
    pub fn find_placement(
        &self,
        mut cells: [(i32, i32); 4],
        spin: Spin,
        hold: bool,
    ) -> Result<GuidelinePlacement> {
        ensure!(!self.play.is_over, State, "the game is over");
        ensure!(
            !hold || self.can_hold(),
            Action,
            "the placement needs hold, which has been used since the last lock"
        );
        cells.sort_unstable();
        let all = self.placements_with(hold);
        let is_wanted = |own: &GuidelinePlacement| own.spin == spin && own.cells() == cells;
        let Some(placement) = all.iter().find(is_wanted) else {
            let piece = self.piece_to_place(hold).letter();
            let spin = ["no spin", "a mini spin", "a full spin"][spin as usize];
            bail!(
                Action,
                "this position has no such placement: its {piece} cannot lock on {cells:?} with {spin}"
            );
        };
        Ok(placement)
    }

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
    pub(super) fn lock(&mut self, placement: &GuidelinePlacement) -> i64 {
        if placement.hold {
            self.play.hold(&self.matrix);
        }
        self.play
            .lock(&mut self.matrix, placement.pose, placement.spin)
    }

    /// Adds the [action](GuidelinePlacement::action) of each placement. The piece must be at its spawn.
    pub(super) fn add_actions(&self, actions: &mut ActionSet) {
        if let Some(piece) = self.piece_from_hold() {
            let board = self.bitboard();
            board
                .placements_ignoring_spin(piece)
                .after_hold()
                .add_actions(actions);
            let own = Start::At(self.play.pose);
            board
                .search(self.play.pose.piece, own, Spins::Ignored)
                .add_actions(actions);
        } else {
            self.placements().add_actions(actions);
        }
    }

    /// What one of [those actions](Self::add_actions) plays.
    pub(super) fn placement_of(&self, action: usize) -> GuidelinePlacement {
        let mut placement = GuidelinePlacement::of_action(action, |hold| self.piece_to_place(hold));
        let rotated = Pose {
            arrival: Arrival::Rotated,
            ..placement.pose
        };
        // Most places have no three corners, and need no search.
        if rotated.piece == Piece::T && rotated.spin(&self.matrix) != Spin::None {
            let all = self.placements_with(placement.hold);
            let spins = all.iter().filter(|own| own.pose == placement.pose);
            placement.spin = spins.map(|own| own.spin).max().unwrap_or(Spin::None);
        }
        placement
    }

    /// Refuses a piece that is not as it spawned.
    pub(super) fn check_unsteered(&self) -> Result<()> {
        let is_fresh = |pose: Pose| Pose::spawned(pose.piece, &self.matrix) == Some(pose);
        ensure!(
            self.play.falling().is_none_or(is_fresh) && !self.play.has_held,
            Board,
            "in this preset the falling piece stays at its spawn, and has_held is 0"
        );
        Ok(())
    }

    pub(super) fn check_garbage(&self, rows: usize, hole: usize) -> Result<()> {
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
        ensure!(!self.play.is_over, State, "the game is over");
        Ok(())
    }

    /// Gives false if there is no piece to spawn again.
    pub(super) fn respawn(&mut self) -> bool {
        let pose = self.play.falling();
        pose.map(|pose| self.play.spawn(&self.matrix, pose.piece))
            .is_some()
    }

    pub(super) fn add_garbage(&mut self, rows: usize, hole: usize) {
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

impl Game<GuidelineRules> {
    pub(crate) fn place(&mut self, cells: [(i32, i32); 4], spin: Spin, hold: bool) -> Result<Step> {
        let placement = self.position().find_placement(cells, spin, hold)?;
        self.edit(|position, _, rng| {
            if hold {
                act_with_chance::<GuidelineRules>(position, rng, HOLD);
            }
            // This arrival gives the spin, and a drop from here no points.
            position.play.pose = Pose {
                arrival: Arrival::ALL[spin as usize],
                ..placement.pose
            };
        });
        self.step(DROP)
    }

    pub(crate) fn add_garbage(&mut self, rows: usize, hole: usize) -> Result<()> {
        self.position().check_garbage(rows, hole)?;
        if rows > 0 {
            self.edit(|position, _, _| position.add_garbage(rows, hole));
        }
        Ok(())
    }

    /// Has the falling piece spawn again, which ends the game if it does not fit there.
    pub(crate) fn respawn(&mut self) {
        self.edit(|position, clock, _| {
            if position.respawn() {
                clock.timer = Timer::at_spawn(position.play.pose);
            }
        });
    }
}
