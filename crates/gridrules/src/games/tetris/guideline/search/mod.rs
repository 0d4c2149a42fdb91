//! Every place where a piece can lock, and the keys that take it there.
//!
//! A vector holds a set of `poses` in a band of 16 rows, and `turns` moves all of a set at once.
//! `flood` repeats that until a band has no more, `bands` joins the floods of a board, and `spins`
//! sorts what it reaches. `sets` has the result.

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
use self::sets::ActionWords;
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
            rules: self.rule_set(),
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
        self.search_hold(&self.bitboard(), Spins::Told).after_hold()
    }

    #[inline(always)]
    fn search_hold(&self, board: &Bitboard, spins: Spins) -> GuidelinePlacements {
        let Some(piece) = self.piece_from_hold() else {
            return GuidelinePlacements::NONE;
        };
        let start = self
            .play
            .may_spawn_higher()
            .then(|| self.play.spawned(piece, &self.matrix));
        board.search(piece, start.flatten(), spins)
    }

    pub(super) fn placements_with(&self, hold: bool) -> GuidelinePlacements {
        match hold {
            true => self.hold_placements(),
            false => self.placements(),
        }
    }

    /// Whether the game is not over, and the preset `placements` would have an action. Only a piece
    /// that has spawned higher can lack one.
    pub(crate) fn can_go_on(&self) -> bool {
        let mut actions = ActionSet::EMPTY;
        if self.play.pose.is_above_spawn() {
            self.find_actions(&mut actions);
        }
        !self.play.is_over && (!self.play.pose.is_above_spawn() || !actions.is_empty())
    }

    /// The [action](crate::tetris::Placement::action) of each placement, with and without hold.
    pub(super) fn find_actions(&self, actions: &mut ActionSet) {
        let (board, mut words) = (self.bitboard(), [0; _]);
        let mut add = |placements: &GuidelinePlacements, hold| {
            dispatch_narrow!(board.kernel.settled(), |simd| placements
                .add_actions(simd, hold, &mut words))
        };
        if !self.play.is_over {
            let pose = self.play.pose;
            add(&board.search(pose.piece, Some(pose), Spins::Ignored), false);
        }
        add(&self.search_hold(&board, Spins::Ignored), true);
        let halves: [u32; size_of::<ActionWords>() / 4] = bytemuck::cast(words.map(u64::to_le));
        actions.set_rows(NUM_PLACEMENTS / 32, 32, |half| {
            u32::from_le(halves[2 + half])
        });
    }
}
