//! The slots of any game: a loop over its rules.

use super::{Clock, Effect, Lanes, Plan, Show, Slots, Turn, has_ended, play};
use crate::base::output::parts;
use crate::base::vector::Kernel;
use crate::base::{ActionSet, Rng};

#[derive(Clone)]
pub(crate) struct PlainSlots<R: Show> {
    games: Vec<(R::Position, R::Clock)>,
    count: usize,
    step_ms: u64,
    kernel: Kernel,
}

impl<R: Show> PlainSlots<R> {
    pub(crate) fn new(plan: &Plan<'_, R>) -> Self {
        Self {
            games: Vec::with_capacity(plan.count),
            count: plan.count,
            step_ms: plan.step_ms,
            kernel: plan.kernel,
        }
    }

    #[inline(always)]
    fn play(&mut self, turn: &mut Turn<'_>) {
        for (slot, ((position, clock), &action)) in
            self.games.iter_mut().zip(turn.actions).enumerate()
        {
            let (mut effect, mut moved) = (Effect::default(), false);
            if action != Turn::REST {
                let rng = &mut turn.generators.of(slot);
                let played = play::<R>(position, clock, rng, action.into());
                (effect, moved) = (played.unwrap_or_default(), played.is_some());
                if self.step_ms > 0 && !has_ended::<R>(position, clock) {
                    effect.add(clock.advance(position, rng, self.step_ms, |_, _| ()));
                }
            }
            turn.scores[slot] = turn.scores[slot].saturating_add(effect.points);
            (turn.moved[slot], turn.changed[slot]) = (moved, effect.changed_board);
            turn.output.rewards[slot] = effect.points as f64;
            turn.output.terminated[slot] = has_ended::<R>(position, clock);
        }
    }
}

impl<R: Show> Slots<R> for PlainSlots<R> {
    fn get(&self, slot: usize) -> (R::Position, R::Clock) {
        self.games[slot]
    }

    fn set(&mut self, slot: usize, position: &R::Position, clock: &R::Clock) {
        // There is no position to start the array with until the first is set.
        self.games.resize(self.count, (*position, *clock));
        self.games[slot] = (*position, *clock);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        self.kernel.vectorise(
            #[inline(always)]
            || {
                self.play(&mut turn);
                // A pass of its own reads no board until the writes to it have landed.
                for (slot, (cells, state, mask)) in turn.output.views().enumerate() {
                    self.observe(slot, cells, state);
                    self.write_mask(slot, mask);
                }
            },
        );
    }

    fn boxed_clone(&self) -> Box<dyn Slots<R>> {
        Box::new(self.clone())
    }

    #[inline(always)]
    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        R::observe(&self.games[slot].0, cells, state);
    }

    #[inline(always)]
    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        let (position, clock) = &self.games[slot];
        if has_ended::<R>(position, clock) {
            mask.fill(true);
        } else {
            R::legal_actions(position).write_mask_with(self.kernel, mask);
        }
    }

    // The default would copy each position.
    fn write_positions(&self, count: usize, boards: &mut [u8], states: &mut [u32])
    where
        R: Lanes,
    {
        let entries = parts(boards, count).zip(parts(states, count));
        self.kernel.vectorise(
            #[inline(always)]
            || {
                for ((position, _), (cells, state)) in self.games.iter().zip(entries) {
                    R::write_board(position, cells);
                    R::write_state(position, state);
                }
            },
        );
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        self.kernel.vectorise(
            #[inline(always)]
            || {
                for ((position, clock), action) in self.games.iter().zip(actions) {
                    let legal = if clock.has_run_out() {
                        ActionSet::EMPTY
                    } else {
                        R::legal_actions(position)
                    };
                    *action = legal.pick(rng).unwrap_or(0) as u32;
                }
            },
        );
    }
}
