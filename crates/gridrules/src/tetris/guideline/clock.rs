//! Gravity and lock delay.

use super::GuidelinePosition;
use super::srs::Pose;
use crate::Rng;
use crate::rules::{Effect, Rules};
use crate::tetris::{DROP, HOLD, SOFT_DROP, TICK};

pub(super) const LOCK_DELAY_MS: u16 = 500;
pub(super) const MAX_RESETS: u8 = 15;
/// The milliseconds for each row of fall, from level 1. The last holds from there on.
pub(super) const GRAVITY_MS: [u16; 18] = [
    1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1,
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(super) timer_ms: u16,
    /// Counted up to one more than are allowed.
    pub(super) resets: u8,
    /// The lowest row of the box's top since the spawn.
    pub(super) lowest_row: i8,
}

impl Clock {
    pub(super) fn at_spawn(pose: Pose) -> Self {
        Self {
            timer_ms: 0,
            resets: 0,
            lowest_row: pose.row,
        }
    }
}

/// Plays an action, and keeps the clock up with it.
#[inline]
pub(super) fn play(
    position: &mut GuidelinePosition,
    clock: &mut Clock,
    rng: &mut Rng,
    action: usize,
) -> Option<Effect> {
    let was_resting = position.is_resting();
    let effect = position.act_and_draw(rng, action)?;
    match action {
        DROP | HOLD => *clock = Clock::at_spawn(position.pose),
        TICK if was_resting => *clock = Clock::at_spawn(position.pose),
        TICK | SOFT_DROP => clock.timer_ms = 0,
        _ if was_resting || position.is_resting() => {
            clock.timer_ms = 0;
            clock.resets = (clock.resets + 1).min(MAX_RESETS + 1);
        }
        _ => {}
    }
    if position.pose.row > clock.lowest_row {
        (clock.lowest_row, clock.resets) = (position.pose.row, 0);
    }
    Some(effect)
}

/// Jumps from each fall or lock to the next. Pieces left alone pile up, so the loop is short.
pub(super) fn advance(
    position: &mut GuidelinePosition,
    clock: &mut Clock,
    rng: &mut Rng,
    mut ms: u64,
    mut on_lock: impl FnMut(&GuidelinePosition, usize),
) -> Effect {
    let mut effect = Effect::default();
    while !position.is_over {
        let resting = position.is_resting();
        let due = match resting {
            true if clock.resets > MAX_RESETS => 0,
            true => LOCK_DELAY_MS,
            false => GRAVITY_MS[(position.level() as usize).min(GRAVITY_MS.len()) - 1],
        };
        let wait = u64::from(due.saturating_sub(clock.timer_ms).max(1));
        if ms < wait {
            clock.timer_ms += ms as u16;
            break;
        }
        ms -= wait;
        if resting {
            on_lock(position, TICK);
        }
        effect.add(play(position, clock, rng, TICK).unwrap_or_default());
    }
    effect
}
