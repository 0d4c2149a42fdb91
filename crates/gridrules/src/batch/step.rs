//! The course of a step through a run of slots.

use super::{Output, Settings, Slot};
use crate::error::bail;
use crate::state::{Dealer, State};
use crate::{Position, Result, kernel};

const MAX_DEAD_DEALS: u64 = 1000;

/// Slots are stepped this many at a time, so that their outputs stay in the cache between passes.
pub(crate) const PART: usize = 64;

/// A run of slots that one thread has to itself.
pub(super) struct Part<'a, P: Position> {
    pub(super) dealer: &'a Dealer<P>,
    pub(super) slots: &'a mut [Slot<P>],
    pub(super) steps: &'a mut [u32],
    pub(super) idle_steps: &'a mut [u32],
    pub(super) ended: &'a mut [bool],
}

impl<P: Position> Part<'_, P> {
    pub(super) fn split_off(&mut self, count: usize) -> Self {
        fn front<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            rest.split_off_mut(..count)
                .expect("there is an action for each slot")
        }

        Self {
            dealer: self.dealer,
            slots: front(&mut self.slots, count),
            steps: front(&mut self.steps, count),
            idle_steps: front(&mut self.idle_steps, count),
            ended: front(&mut self.ended, count),
        }
    }

    pub(super) fn step(
        &mut self,
        actions: &[u16],
        settings: &Settings,
        output: &mut Output<'_>,
    ) -> Result<()> {
        let mut due = [false; PART];
        due[..actions.len()].copy_from_slice(self.ended);
        // Ended slots are stepped too and then dealt over, which keeps branches out of the kernels.
        P::step_slots(self.slots, actions, settings.step_ms, output);
        kernel::vectorised(
            #[inline(always)]
            || self.count_steps(settings, output),
        );
        set_indices(&due).try_for_each(|index| {
            self.ended[index] = true;
            (
                output.rewards[index],
                output.terminated[index],
                output.truncated[index],
            ) = (0.0, false, false);
            self.deal_next(index, output)
        })
    }

    /// Turns the flags for an unchanged board, which `truncated` holds, into truncations.
    #[inline(always)]
    fn count_steps(&mut self, settings: &Settings, output: &mut Output<'_>) {
        let passes =
            |count: u32, limit: Option<u32>| count > limit.map_or(u32::MAX, |limit| limit - 1);
        let (max_steps, max_idle) = (settings.max_episode_steps, settings.max_idle_steps);
        let counters = self
            .steps
            .iter_mut()
            .zip(&mut *self.idle_steps)
            .zip(&mut *self.ended);
        let flags = output.truncated.iter_mut().zip(&*output.terminated);
        for (((steps, idle_steps), ended), (truncated, &terminated)) in counters.zip(flags) {
            *steps = steps.saturating_add(1);
            *idle_steps = if *truncated {
                idle_steps.saturating_add(1)
            } else {
                0
            };
            *truncated = passes(*steps, max_steps) | passes(*idle_steps, max_idle);
            *ended = terminated | *truncated;
        }
    }

    pub(super) fn deal(&mut self, index: usize, seed: u64, episode: u64) -> Result<()> {
        deal_playable(self.dealer, seed, episode, |state| {
            self.slots[index].0 = state
        })?;
        (self.steps[index], self.idle_steps[index], self.ended[index]) = (0, 0, false);
        Ok(())
    }

    pub(super) fn deal_next(&mut self, index: usize, output: &mut Output<'_>) -> Result<()> {
        let rng = &self.slots[index].0.rng;
        self.deal(index, rng.seed(), rng.episode().wrapping_add(1))?;
        observe(&self.slots[index].0, index, output);
        Ok(())
    }
}

/// The indices of the set flags, which are few.
pub(super) fn set_indices(flags: &[bool]) -> impl Iterator<Item = usize> {
    let runs = flags
        .chunks(16)
        .enumerate()
        .filter(|(_, run)| run.iter().fold(false, |any, &flag| any | flag));
    runs.flat_map(|(number, run)| {
        (0..run.len())
            .filter(|&index| run[index])
            .map(move |index| number * 16 + index)
    })
}

/// Hands `take` the first deal from `episode` on that is not over. Returning it would copy it twice more.
#[inline(always)]
pub(super) fn deal_playable<P: Position>(
    dealer: &Dealer<P>,
    seed: u64,
    episode: u64,
    take: impl FnOnce(State<P>),
) -> Result<()> {
    for passed in 0..MAX_DEAD_DEALS {
        let state = dealer.deal(seed, episode.wrapping_add(passed));
        if !state.is_over() {
            take(state);
            return Ok(());
        }
    }
    bail!(
        Spec,
        "{MAX_DEAD_DEALS} deals in a row were over from the start: choose options that leave a move to make"
    )
}

/// Writes the observation, state and mask of one slot.
pub(super) fn observe<P: Position>(state: &State<P>, index: usize, output: &mut Output<'_>) {
    let [cells, entries, actions] = view_lengths(&state.position);
    write_view(
        state,
        &mut output.observations[index * cells..][..cells],
        &mut output.states[index * entries..][..entries],
        &mut output.masks[index * actions..][..actions],
    );
}

#[inline(always)]
fn view_lengths<P: Position>(position: &P) -> [usize; 3] {
    [
        position.rows() * position.cols(),
        P::STATE_MAX.len(),
        position.num_actions(),
    ]
}

#[inline(always)]
fn write_view<P: Position>(
    state: &State<P>,
    cells: &mut [u8],
    entries: &mut [u8],
    mask: &mut [bool],
) {
    state.position.observe(cells, entries);
    write_mask(state, mask);
}

#[inline(always)]
pub(super) fn write_mask<P: Position>(state: &State<P>, mask: &mut [bool]) {
    if state.is_over() {
        mask.fill(true);
    } else {
        state.position.write_mask(mask);
    }
}

/// Starts to load some cache lines at the front of a later slot, where the usual sizes keep all that a step reads. It
/// reaches past the slice on purpose, into the next part.
#[inline(always)]
pub(crate) fn prefetch_ahead<P: Position>(slots: &[Slot<P>], index: usize, lines: usize) {
    let later = slots.as_ptr().wrapping_add(index + 8).cast::<u8>();
    let start = std::mem::offset_of!(State<P>, score) / 64 * 64;
    kernel::prefetch(
        later.wrapping_add(start),
        (size_of::<Slot<P>>() - start).min(64 * lines),
    );
}

/// `Rules::play_slots`, one game at a time.
#[inline(always)]
pub(crate) fn play_each<P: Position>(
    slots: &mut [Slot<P>],
    actions: &[u16],
    rewards: &mut [f64],
    unchanged: &mut [bool],
) {
    for index in 0..slots.len() {
        prefetch_ahead(slots, index, 7);
        if P::DRAWS_IN_PLAY
            && let Some(Slot(soon)) = slots.get(index + 2)
        {
            soon.rng.prefetch();
        }
        let effect = slots[index]
            .0
            .step_by(
                #[inline(always)]
                |state| P::begin_step(state, actions[index].into()),
            )
            .unwrap_or_default();
        (rewards[index], unchanged[index]) = (effect.points as f64, !effect.changed_board);
    }
}

/// `Rules::step_slots`, one game at a time.
pub(crate) fn step_each<P: Position>(
    slots: &mut [Slot<P>],
    actions: &[u16],
    step_ms: u64,
    output: &mut Output<'_>,
) {
    kernel::vectorised(
        #[inline(always)]
        || {
            let count = slots.len();
            let (actions, rewards, unchanged) = (
                &actions[..count],
                &mut output.rewards[..count],
                &mut output.truncated[..count],
            );
            P::play_slots(slots, actions, rewards, unchanged);
            if step_ms > 0 {
                for (index, Slot(state)) in slots.iter_mut().enumerate() {
                    P::finish_step(state);
                    let effect = state.advance(step_ms, |_, _| ());
                    rewards[index] += effect.points as f64;
                    unchanged[index] &= !effect.changed_board;
                }
            }
            // A pass of its own reads no board until the writes to it have landed.
            let [cells, entries, actions] = view_lengths(&slots[0].0.position);
            let views = output
                .observations
                .chunks_exact_mut(cells)
                .zip(output.masks.chunks_exact_mut(actions));
            let mut states = &mut *output.states;
            for ((Slot(state), terminated), (cells, mask)) in
                slots.iter_mut().zip(&mut *output.terminated).zip(views)
            {
                kernel::prefetch(cells.as_ptr().wrapping_add(4 * cells.len()), cells.len());
                kernel::prefetch(
                    mask.as_ptr().wrapping_add(4 * mask.len()).cast(),
                    mask.len(),
                );
                if step_ms == 0 {
                    P::finish_step(state);
                }
                *terminated = state.is_over();
                write_view(
                    state,
                    cells,
                    states.split_off_mut(..entries).unwrap_or_default(),
                    mask,
                );
            }
        },
    );
}
