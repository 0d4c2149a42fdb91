//! The slots of one kind of game, and the course of a step through them.

use super::threads::Threads;
use super::{Batch, Layout, Output, Progress, Settings};
use crate::error::{bail, ensure};
use crate::rules::Rules;
use crate::state::{Dealer, State};
use crate::{AnyGame, AnyPosition, Board, GameOf, Options, Position, Result, Rng, kernel};

const MAX_DEAD_DEALS: u64 = 1000;

/// Slots are stepped this many at a time, so that their outputs stay in the cache between passes.
pub(crate) const PART: usize = 64;

/// Waking a thread costs about as much as stepping this many slots.
const LEAST_SLOTS_FOR_A_THREAD: usize = 2048;

/// A batch's games, whatever their kind. Lengths and slot numbers have been checked.
pub(crate) trait Slots: Send + Sync {
    fn size(&self) -> usize;
    fn layout(&self) -> Layout;
    fn settings(&self) -> &Settings;
    fn observe(&self, output: &mut Output<'_>);
    fn step(&mut self, actions: &[u16], output: Output<'_>, threads: &mut Threads) -> Result<()>;
    fn reset(&mut self, chosen: &[bool], output: &mut Output<'_>) -> Result<()>;
    fn seed_slot(&mut self, slot: usize, seed: u64, episode: u64) -> Result<()>;
    fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]);
    fn game(&self, slot: usize) -> AnyGame;
    fn position(&self, slot: usize) -> AnyPosition;
    fn progress(&self, slot: usize) -> Progress;
    fn boxed_clone(&self) -> Box<dyn Slots>;
}

/// A game that starts on a cache line of its own.
#[derive(Clone)]
#[repr(align(64))]
pub struct Slot<P: Rules>(pub(crate) State<P>);

#[derive(Clone)]
pub(crate) struct SlotsOf<P: Position> {
    dealer: Dealer<P>,
    layout: Layout,
    settings: Settings,
    slots: Vec<Slot<P>>,
    // These lie apart from the games so that one vector loop keeps them.
    steps: Vec<u32>,
    idle_steps: Vec<u32>,
    ended: Vec<bool>,
}

impl<P: Position> SlotsOf<P> {
    pub(crate) fn new(options: &Options, size: usize, settings: &Settings) -> Result<Self> {
        let dealer = Dealer::<P>::new(options)?;
        let (seed, episode) = options.seed_and_episode()?;
        ensure!(
            episode == 0,
            Spec,
            "a batch numbers its episodes itself, so episode must be 0, not {episode}"
        );
        let mut slots = Vec::new();
        ensure!(
            slots.try_reserve_exact(size).is_ok(),
            Batch,
            "there is not enough memory for {size} slots"
        );
        for slot in 0..size {
            deal_playable(&dealer, seed, Batch::first_episode(slot), |state| {
                slots.push(Slot(state))
            })?;
        }
        let position = &slots[0].0.position;
        let layout = Layout {
            rows: position.rows(),
            cols: position.cols(),
            max_cell: P::max_cell(
                &dealer.config,
                options
                    .board
                    .iter()
                    .flat_map(Board::cells)
                    .copied()
                    .max()
                    .unwrap_or(0),
            ),
            state_max: P::STATE_MAX,
            num_actions: position.num_actions(),
        };
        let (steps, idle_steps, ended) = (vec![0; size], vec![0; size], vec![false; size]);
        Ok(Self {
            dealer,
            layout,
            settings: *settings,
            slots,
            steps,
            idle_steps,
            ended,
        })
    }

    fn whole(&mut self) -> Part<'_, P> {
        Part {
            dealer: &self.dealer,
            slots: &mut self.slots,
            steps: &mut self.steps,
            idle_steps: &mut self.idle_steps,
            ended: &mut self.ended,
        }
    }
}

impl<P: Position> Slots for SlotsOf<P>
where
    AnyGame: From<GameOf<P>>,
    AnyPosition: From<P>,
{
    fn size(&self) -> usize {
        self.slots.len()
    }

    fn layout(&self) -> Layout {
        self.layout
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn observe(&self, output: &mut Output<'_>) {
        for (index, Slot(state)) in self.slots.iter().enumerate() {
            observe(state, index, output);
        }
    }

    fn step(
        &mut self,
        actions: &[u16],
        mut output: Output<'_>,
        threads: &mut Threads,
    ) -> Result<()> {
        let settings = self.settings;
        let count = threads
            .count()
            .min(actions.len() / LEAST_SLOTS_FOR_A_THREAD)
            .max(1);
        let mut rest = self.whole();
        let parts = actions.chunks(PART).map(|actions| {
            (
                rest.split_off(actions.len()),
                actions,
                output.split_off(actions.len()),
            )
        });
        threads.run(count, parts, |(mut part, actions, mut output)| {
            part.step(actions, &settings, &mut output)
        })
    }

    fn reset(&mut self, chosen: &[bool], output: &mut Output<'_>) -> Result<()> {
        let mut whole = self.whole();
        set_indices(chosen).try_for_each(|index| whole.deal_next(index, output))
    }

    fn seed_slot(&mut self, slot: usize, seed: u64, episode: u64) -> Result<()> {
        self.whole().deal(slot, seed, episode)
    }

    fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]) {
        for (Slot(state), action) in self.slots.iter().zip(actions) {
            *action = state.legal_actions().choose(rng).unwrap_or(0) as u32;
        }
    }

    fn game(&self, slot: usize) -> AnyGame {
        GameOf::resume(&self.dealer, self.slots[slot].0.clone()).into()
    }

    fn position(&self, slot: usize) -> AnyPosition {
        self.slots[slot].0.position.into()
    }

    fn progress(&self, slot: usize) -> Progress {
        let State {
            ref rng,
            score,
            moves,
            ..
        } = self.slots[slot].0;
        Progress {
            seed: rng.seed(),
            episode: rng.episode(),
            score,
            moves,
            ended: self.ended[slot],
        }
    }

    fn boxed_clone(&self) -> Box<dyn Slots> {
        Box::new(self.clone())
    }
}

/// A run of slots that one thread has to itself.
struct Part<'a, P: Position> {
    dealer: &'a Dealer<P>,
    slots: &'a mut [Slot<P>],
    steps: &'a mut [u32],
    idle_steps: &'a mut [u32],
    ended: &'a mut [bool],
}

impl<P: Position> Part<'_, P> {
    fn split_off(&mut self, count: usize) -> Self {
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

    fn step(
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

    fn deal(&mut self, index: usize, seed: u64, episode: u64) -> Result<()> {
        deal_playable(self.dealer, seed, episode, |state| {
            self.slots[index].0 = state
        })?;
        (self.steps[index], self.idle_steps[index], self.ended[index]) = (0, 0, false);
        Ok(())
    }

    fn deal_next(&mut self, index: usize, output: &mut Output<'_>) -> Result<()> {
        let rng = &self.slots[index].0.rng;
        self.deal(index, rng.seed(), rng.episode().wrapping_add(1))?;
        observe(&self.slots[index].0, index, output);
        Ok(())
    }
}

/// The indices of the set flags, which are few.
fn set_indices(flags: &[bool]) -> impl Iterator<Item = usize> {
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
fn deal_playable<P: Position>(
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
fn observe<P: Position>(state: &State<P>, index: usize, output: &mut Output<'_>) {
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

/// [`Rules::play_slots`], one game at a time.
#[inline(always)]
pub(crate) fn play_each<P: Position>(
    slots: &mut [Slot<P>],
    actions: &[u16],
    rewards: &mut [f64],
    unchanged: &mut [bool],
) {
    for index in 0..slots.len() {
        prefetch_ahead(slots, index, 7);
        let effect = slots[index]
            .0
            .step(actions[index].into())
            .unwrap_or_default();
        (rewards[index], unchanged[index]) = (effect.points as f64, !effect.changed_board);
    }
}

/// [`Rules::step_slots`], one game at a time.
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
                slots.iter().zip(&mut *output.terminated).zip(views)
            {
                kernel::prefetch(cells.as_ptr().wrapping_add(4 * cells.len()), cells.len());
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
