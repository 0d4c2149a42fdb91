//! Gravity: a tick for every half second.

use super::rules::{BasicPosition, BasicRules};
use crate::base::Generator;
use crate::games::tetris::{DROP, TICK};
use crate::traits::{Clock, Effect, act_with_chance};

pub(super) const TICK_MS: u16 = 500;

/// The milliseconds gathered towards the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gathered(pub(super) u16);

impl Clock<BasicRules> for Gathered {
    fn start(_: &BasicRules, _: &BasicPosition) -> Self {
        Self(0)
    }

    fn advance(
        &mut self,
        position: &mut BasicPosition,
        rng: &mut impl Generator,
        ms: u64,
        mut on_step: impl FnMut(&BasicPosition, usize),
    ) -> Effect {
        // Pieces left alone pile up in the middle, so a long time is a short loop.
        let (mut time, mut effect) = (ms.saturating_add(self.0.into()), Effect::default());
        while time >= TICK_MS.into() && !position.is_over {
            time -= u64::from(TICK_MS);
            if position.locks(TICK) {
                on_step(position, TICK);
            }
            effect.add(act_with_chance::<BasicRules>(position, rng, TICK).unwrap_or_default());
        }
        self.0 = if position.is_over { 0 } else { time as u16 };
        effect
    }

    #[inline(always)]
    fn follow(
        &mut self,
        position: &mut BasicPosition,
        action: usize,
        play: impl FnOnce(&mut BasicPosition) -> Option<Effect>,
    ) -> Option<Effect> {
        let effect = play(position)?;
        self.0 = std::hint::select_unpredictable(action >= DROP, 0, self.0);
        Some(effect)
    }
}
