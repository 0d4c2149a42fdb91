//! Gravity, lock delay, and the limit on a piece's time.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

use super::GuidelineRules;
use super::position::GuidelinePosition;
use super::srs::Pose;
use crate::base::{Generator, OwnInput};
use crate::games::tetris::{DROP, HOLD, SOFT_DROP, TICK, input};
use crate::traits::{Clock, Effect, play};

const LOCK_DELAY_MS: u16 = 500;
pub(super) const MAX_RESETS: u8 = 15;
/// The milliseconds for each row of fall, from level 1. The last holds from there on.
pub(super) const GRAVITY_MS: [u16; 18] = [
    1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Timer {
    pub(super) timer_ms: u16,
    /// Counted up to one more than are allowed.
    pub(super) resets: u8,
    /// The lowest row of the box's top since the spawn.
    pub(super) lowest_row: i8,
}

impl Timer {
    pub(super) fn at_spawn(pose: Pose) -> Self {
        Self {
            timer_ms: 0,
            resets: 0,
            lowest_row: pose.row,
        }
    }

    /// Follows a fall, a shift or a rotation that ends in `row`. A piece `rests` if it does so
    /// before or after.
    #[inline(always)]
    pub(super) fn follow_move(&mut self, falls: bool, rests: bool, row: i8) {
        let resets = (self.resets + u8::from(rests & !falls)).min(MAX_RESETS + 1);
        self.timer_ms = select_unpredictable(falls | rests, 0, self.timer_ms);
        self.resets = select_unpredictable(row > self.lowest_row, 0, resets);
        self.lowest_row = self.lowest_row.max(row);
    }

    /// Spends `ms` up to the next fall or lock, and tells whether it lasted that long.
    #[inline(always)]
    fn wait_for_tick(&mut self, ms: &mut u64, is_resting: bool, level: u32) -> bool {
        let due = match is_resting {
            true if self.resets > MAX_RESETS => 0,
            true => LOCK_DELAY_MS,
            false => GRAVITY_MS[(level as usize).min(GRAVITY_MS.len()) - 1],
        };
        let wait = u64::from(due.saturating_sub(self.timer_ms).max(1));
        if *ms < wait {
            self.timer_ms += *ms as u16;
            return false;
        }
        *ms -= wait;
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clocks {
    pub(super) timer: Timer,
    pub(super) max_piece_ms: Option<NonZeroU32>,
    /// The time since the last lock, which is counted only where it has a limit.
    pub(super) piece_ms: u32,
}

impl Clocks {
    pub(super) fn new(rules: &GuidelineRules, pose: Pose) -> Self {
        Self {
            timer: Timer::at_spawn(pose),
            max_piece_ms: rules.max_piece_ms.and_then(NonZeroU32::new),
            piece_ms: 0,
        }
    }

    /// Follows a lock or a hold, which has brought a piece to `pose`.
    #[inline(always)]
    pub(super) fn follow_spawn(&mut self, pose: Pose, by_hold: bool) {
        self.timer = Timer::at_spawn(pose);
        self.piece_ms *= u32::from(by_hold);
    }

    /// Spends `ms` up to the next thing that time does, and gives the action that does the same.
    #[inline(always)]
    pub(super) fn wait(&mut self, ms: &mut u64, is_resting: bool, level: u32) -> Option<usize> {
        let Some(limit) = self.max_piece_ms else {
            return self
                .timer
                .wait_for_tick(ms, is_resting, level)
                .then_some(TICK);
        };
        // The last millisecond belongs to the drop.
        let allowed = u64::from(limit.get() - self.piece_ms - 1).min(*ms);
        let mut left = allowed;
        let ticks = self.timer.wait_for_tick(&mut left, is_resting, level);
        let spent = if ticks { allowed - left } else { allowed };
        (*ms, self.piece_ms) = (*ms - spent, self.piece_ms + spent as u32);
        if ticks {
            return Some(TICK);
        }
        *ms = ms.checked_sub(1)?;
        Some(DROP)
    }
}

impl Clock<GuidelineRules> for Clocks {
    fn start(rules: &GuidelineRules, position: &GuidelinePosition) -> Self {
        Self::new(rules, position.play.pose)
    }

    /// Jumps from each fall or lock to the next. Pieces left alone pile up, so the loop is short.
    fn advance(
        &mut self,
        position: &mut GuidelinePosition,
        rng: &mut impl Generator,
        mut ms: u64,
        mut on_lock: impl FnMut(&GuidelinePosition, usize),
    ) -> Effect {
        let mut effect = Effect::default();
        while let Some(pose) = position.play.falling() {
            let is_resting = pose.is_resting(&position.matrix);
            let Some(action) = self.wait(&mut ms, is_resting, position.level()) else {
                break;
            };
            if is_resting || action == DROP {
                on_lock(position, action);
            }
            effect.add(play::<GuidelineRules>(position, self, rng, action).unwrap_or_default());
        }
        effect
    }

    fn follow_input(&mut self, position: &GuidelinePosition, input: OwnInput) {
        if let Some(pose) = position.play.falling().filter(|_| input::respawns(input)) {
            self.timer = Timer::at_spawn(pose);
        }
    }

    #[inline(always)]
    fn follow(
        &mut self,
        position: &mut GuidelinePosition,
        action: usize,
        play: impl FnOnce(&mut GuidelinePosition) -> Option<Effect>,
    ) -> Option<Effect> {
        let was_resting = position.play.pose.is_resting(&position.matrix);
        let effect = play(position)?;
        let pose = position.play.pose;
        if effect.changed_board || action == HOLD {
            self.follow_spawn(pose, action == HOLD);
        } else {
            let rests = was_resting | pose.is_resting(&position.matrix);
            self.timer
                .follow_move((action == TICK) | (action == SOFT_DROP), rests, pose.row);
        }
        Some(effect)
    }
}
