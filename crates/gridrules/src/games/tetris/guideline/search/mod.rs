//! Every place where a piece can lock, and the keys that take it there.

mod bitboard;
mod flood;
mod keys;
mod low_stack;
mod places;
mod sets;

pub use self::bitboard::Bitboard;
use self::flood::{Spins, Start};
pub use self::sets::GuidelinePlacements;
use super::position::GuidelinePosition;
use crate::base::ActionSet;

impl GuidelinePosition {
    /// The locked cells, for a quick search.
    #[inline]
    pub fn bitboard(&self) -> Bitboard {
        let kernel = self.matrix.kernel();
        Bitboard {
            columns: kernel.vectorise(
                #[inline(always)]
                || self.matrix.columns(),
            ),
            rotation: self.rotation,
            kernel,
        }
    }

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

    pub(super) fn placements_with(&self, hold: bool) -> GuidelinePlacements {
        match hold {
            true => self.hold_placements(),
            false => self.placements(),
        }
    }

    /// Adds the [action](crate::tetris::Placement::action) of each placement. The piece must be at its spawn.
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
}
