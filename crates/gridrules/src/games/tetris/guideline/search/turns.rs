//! Where shifts and rotations take sets of poses. Each kick is a constant once it is inlined.

use super::poses::{OWN_ROWS, Poses, fallen, lowered, sideways};
use crate::base::vector::Simd;
use crate::games::tetris::guideline::kicks::{self, Kicks, Offset};

/// By turns.
pub(super) type ByTurns<S> = [Poses<S>; 4];

/// Repeats a block for each number of turns, as a constant.
macro_rules! each_turns {
    ($turns:ident => $body:expr) => {
        each_turns!($turns => $body; 0 1 2 3)
    };
    ($turns:ident => $body:expr; $($value:literal)*) => {$({
        const $turns: usize = $value;
        $body;
    })*};
}

pub(super) use each_turns;

/// Poses on their way to the same turns, by the columns that they are still to move, from the left.
/// Moving sideways is slow, so all that go as far do so together.
#[derive(Clone, Copy)]
pub(super) struct Moving<S: Simd, const WAYS: usize> {
    poses: [Poses<S>; WAYS],
    fits: Poses<S>,
}

impl<S: Simd, const WAYS: usize> Moving<S, WAYS> {
    const STAY: usize = WAYS / 2;

    #[inline(always)]
    pub(super) fn none(fits: Poses<S>) -> Self {
        let poses = [Poses::zero(fits.simd()); WAYS];
        Self { poses, fits }
    }

    /// Poses that stay, and that shift either way.
    #[inline(always)]
    pub(super) fn shifting(poses: Poses<S>, fits: Poses<S>) -> Self {
        let mut moving = Self::none(fits);
        moving.poses[Self::STAY - 1] = poses;
        moving.poses[Self::STAY] = poses;
        moving.poses[Self::STAY + 1] = poses;
        moving
    }

    /// Adds poses that try these kicks in order, and gives those that none fits.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn kick(&mut self, poses: Poses<S>, kicks: &[Offset]) -> Poses<S> {
        let mut blocked = poses & OWN_ROWS;
        for &(rows, cols) in kicks {
            self.poses[Self::STAY.wrapping_add_signed(cols.into())] |= lowered(blocked, rows);
            blocked = blocked.and_not(lowered(sideways(self.fits, -cols), -rows));
        }
        blocked
    }

    /// Adds poses that make half a turn.
    #[inline(always)]
    pub(super) fn half_turn<const FROM: usize>(&mut self, poses: Poses<S>, kicks: Kicks) {
        let (first, rest) =
            const { &kicks::half_turn(FROM).1 }.split_at(kicks::SRS_HALF_TURN_KICKS);
        let blocked = self.kick(poses, first);
        if kicks == Kicks::SrsPlus {
            self.kick(blocked, rest);
        }
    }

    /// Where they arrive.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn arrived(&self) -> Poses<S> {
        let mut arrived = self.poses[Self::STAY];
        for cols in 1..=Self::STAY {
            arrived |= sideways(self.poses[Self::STAY - cols], -(cols as i8));
            arrived |= sideways(self.poses[Self::STAY + cols], cols as i8);
        }
        arrived & self.fits
    }

    /// The same, with all that they fall to.
    #[inline(always)]
    pub(super) fn landed(&self) -> Poses<S> {
        fallen(self.arrived(), self.fits)
    }
}

/// The kicks of L, J, T, Z and S.
pub(super) const fn common_kicks(from: usize, clockwise: bool) -> [Offset; 5] {
    kicks::quarter_turn(Kicks::Srs, false, from % 4, clockwise).1
}

// Each of the steps below adds what one shift reaches, or one rotation of its kind, and their falls.

/// A quarter turn that needs no kick.
#[inline(always)]
pub(super) fn roll<S: Simd>(reached: &mut ByTurns<S>, fits: &ByTurns<S>) {
    let others = [reached[1] | reached[3], reached[0] | reached[2]];
    each_turns!(TO => {
        let mut moving = Moving::<S, 3>::shifting(reached[TO], fits[TO]);
        moving.poses[1] |= others[TO % 2];
        reached[TO] = moving.landed();
    });
}

/// A quarter turn of L, J, T, Z or S.
#[inline(always)]
pub(super) fn turn<S: Simd>(reached: &mut ByTurns<S>, fits: &ByTurns<S>) {
    let before = *reached;
    each_turns!(TO => {
        let mut moving = Moving::<S, 3>::shifting(before[TO], fits[TO]);
        let (behind, ahead) = (before[(TO + 3) % 4], before[(TO + 1) % 4]);
        if const { TO % 2 == 1 } {
            // Both flat turns kick alike.
            moving.kick(behind | ahead, const { &common_kicks(TO + 3, true) });
        } else {
            moving.kick(behind, const { &common_kicks(TO + 3, true) });
            moving.kick(ahead, const { &common_kicks(TO + 1, false) });
        }
        reached[TO] = moving.landed();
    });
}

/// A quarter turn of I.
#[inline(always)]
pub(super) fn turn_i<S: Simd, const IS_PLUS: bool>(reached: &mut ByTurns<S>, fits: &ByTurns<S>) {
    const fn way(is_plus: bool, from: usize, clockwise: bool) -> [Offset; 5] {
        let kicks = if is_plus { Kicks::SrsPlus } else { Kicks::Srs };
        kicks::quarter_turn(kicks, true, from % 4, clockwise).1
    }
    let before = *reached;
    each_turns!(TO => {
        let mut moving = Moving::<S, 5>::shifting(before[TO], fits[TO]);
        moving.kick(before[(TO + 3) % 4], const { &way(IS_PLUS, TO + 3, true) });
        moving.kick(before[(TO + 1) % 4], const { &way(IS_PLUS, TO + 1, false) });
        reached[TO] = moving.landed();
    });
}

/// Half a turn.
#[inline(never)]
pub(super) fn flipped<S: Simd>(before: ByTurns<S>, fits: ByTurns<S>, kicks: Kicks) -> ByTurns<S> {
    fits[0].simd().run(
        #[inline(always)]
        || {
            let mut reached = before;
            each_turns!(TO => {
                let mut moving = Moving::<S, 3>::shifting(before[TO], fits[TO]);
                moving.half_turn::<{ (TO + 2) % 4 }>(before[(TO + 2) % 4], kicks);
                reached[TO] = moving.landed();
            });
            reached
        },
    )
}
