//! Every place where a piece can lock, and the keys that take it there.

mod bands;
mod bitboard;
mod columns;
mod flood;
mod keys;
mod poses;
mod sets;
mod spins;
mod turns;

use self::bands::Spins;
pub use self::bitboard::Bitboard;
use self::columns::columns;
pub use self::sets::GuidelinePlacements;
use super::position::GuidelinePosition;
use crate::base::ActionSet;
use crate::base::vector::dispatch_narrow;
use crate::games::tetris::placement::NUM_PLACEMENTS;

impl GuidelinePosition {
    /// The locked cells, for a quick search.
    #[inline]
    pub fn bitboard(&self) -> Bitboard {
        Bitboard {
            columns: columns(&self.matrix),
            rotation: self.rotation,
            kernel: self.matrix.kernel(),
        }
    }

    /// Every resting place that shifts, rotations and soft drops reach, once for each distinct cells
    /// and spin. Hold is not included. See [`GuidelineTetris`](crate::tetris::GuidelineTetris) for an example.
    #[inline]
    pub fn placements(&self) -> GuidelinePlacements {
        match self.play.falling() {
            Some(pose) => self.bitboard().search(pose.piece, Some(pose), Spins::Told),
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

    /// The [action](crate::tetris::Placement::action) of each placement, with and without hold.
    pub(super) fn find_actions(&self, actions: &mut ActionSet) {
        let (board, mut words) = (self.bitboard(), [0; _]);
        let own = self.play.falling().map(|pose| (pose.piece, Some(pose)));
        let held = self.piece_from_hold().map(|piece| (piece, None));
        for (hold, (piece, start)) in [own, held].into_iter().flatten().enumerate() {
            let placements = board.search(piece, start, Spins::Ignored);
            dispatch_narrow!(board.kernel, |simd| placements.add_actions(
                simd,
                hold == 1,
                &mut words
            ));
        }
        actions.set_rows(NUM_PLACEMENTS / 32, 32, |half| {
            (words[1 + half / 2] >> (half % 2 * 32)) as u32
        });
    }
}
