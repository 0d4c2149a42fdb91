//! Many games stepped at once.

use std::ffi::c_char;

use rules::batch::{Batch, Settings};
use rules::memory::filled;

use crate::failure::{GR_ERROR_BATCH, GR_ERROR_CAPACITY, guard, unsigned};
use crate::game::decimal;
use crate::handles::{Object, with_batch};
use crate::pointers::{Buffer, Out, array, set_sizes, text};
use crate::staged::{NAMES, StagedBatch, out_of_memory};

/// Makes a batch of `size` games. With seed `s` in the spec, deal `k` of slot `i` is the game of seed
/// `s` and episode `i * 2^32 + k`, whatever the size and the number of threads.
///
/// `step_ms` passes after each step. An episode is truncated at `max_episode_steps` steps, or after
/// `max_idle_steps` in a row that leave the board as it was; 0 means no limit.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_new(
    spec: *const c_char,
    size: i32,
    threads: i32,
    step_ms: i32,
    max_episode_steps: i32,
    max_idle_steps: i32,
    batch: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, batch) = unsafe { (text(spec, "spec")?, Out::new(batch, "batch")?) };
        let limit = |steps, name| {
            unsigned(steps, name, GR_ERROR_BATCH).map(|steps: u32| (steps > 0).then_some(steps))
        };
        let mut settings = Settings::default();
        settings.threads = unsigned(threads, "threads", GR_ERROR_BATCH)?;
        settings.step_ms = unsigned(step_ms, "step_ms", GR_ERROR_BATCH)?;
        settings.max_episode_steps = limit(max_episode_steps, "max_episode_steps")?;
        settings.max_idle_steps = limit(max_idle_steps, "max_idle_steps")?;
        let (spec, size) = (spec.parse()?, unsigned(size, "size", GR_ERROR_BATCH)?);
        let games = Batch::new(&spec, size, &settings)?;
        batch.give(Object::Batch, StagedBatch::new(games)?)
    })
}

/// Gives the number of slots, and the sizes of one slot's observation, state and mask.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_size(
    batch: i32,
    size: *mut i32,
    rows: *mut i32,
    cols: *mut i32,
    state_length: *mut i32,
    num_actions: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let outputs = unsafe {
            [
                Out::new(size, "size")?,
                Out::new(rows, "rows")?,
                Out::new(cols, "cols")?,
                Out::new(state_length, "state_length")?,
                Out::new(num_actions, "num_actions")?,
            ]
        };
        let (size, layout) = with_batch(batch, |staged| {
            Ok((staged.batch.size(), *staged.batch.layout()))
        })?;
        let sizes = [
            size,
            layout.rows,
            layout.cols,
            layout.state_max.len(),
            layout.num_actions,
        ];
        set_sizes(outputs, sizes);
        Ok(())
    })
}

/// Gives each slot's picture, the rest of its position, and its mask, one slot after another. The
/// mask of a game that is over is all 1s.
///
/// `slots` is how many slots every buffer has room for. `states` may be null if `state_length` is 0.
/// Buffers that overlap are an error.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_observe(
    batch: i32,
    observations: *mut u8,
    states: *mut u8,
    masks: *mut u8,
    slots: i32,
) -> i32 {
    guard(|| {
        with_batch(batch, |staged| {
            // SAFETY: the header's contract.
            let view = unsafe { staged.view([observations, states, masks], NAMES, slots) }?;
            staged.write(view, None, None)
        })
    })
}

/// Plays one action in each slot, and gives what `gr_batch_observe` does, with a reward and two flags
/// for each slot. A slot that ended on the step before ignores its action and deals again.
///
/// An action out of range, or an overlap among the first four arrays, is an error, and no slot moves.
/// Only when 1,000 deals in a row are over from the start does an error come after slots have moved,
/// and observations, states and masks have been written.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_step(
    batch: i32,
    actions: *const i32,
    observations: *mut u8,
    states: *mut u8,
    masks: *mut u8,
    rewards: *mut f64,
    terminated: *mut u8,
    truncated: *mut u8,
    slots: i32,
) -> i32 {
    let view = [observations, states, masks];
    let results = (rewards, terminated, truncated);
    guard(|| {
        // SAFETY: the header's contract.
        with_batch(batch, |staged| unsafe {
            staged.step(actions, view, results, None, slots)
        })
    })
}

/// Like `gr_batch_step`, but a slot that ends deals again at once. It then shows its new game, with
/// the reward and flags of the old one.
///
/// The final arrays are as large as those of the same names. They get what each game that ended last
/// showed, and 0 in the other slots. They must not overlap each other or the first four.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_step_and_reset(
    batch: i32,
    actions: *const i32,
    observations: *mut u8,
    states: *mut u8,
    masks: *mut u8,
    rewards: *mut f64,
    terminated: *mut u8,
    truncated: *mut u8,
    final_observations: *mut u8,
    final_states: *mut u8,
    final_masks: *mut u8,
    slots: i32,
) -> i32 {
    let view = [observations, states, masks];
    let results = (rewards, terminated, truncated);
    let finals = Some([final_observations, final_states, final_masks]);
    guard(|| {
        // SAFETY: the header's contract.
        with_batch(batch, |staged| unsafe {
            staged.step(actions, view, results, finals, slots)
        })
    })
}

/// Gives how many values a cell of an observation can have, which is its number of planes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_num_planes(batch: i32, num_planes: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let num_planes = unsafe { Out::new(num_planes, "num_planes") }?;
        let [count, ..] = with_batch(batch, |staged| Ok(staged.batch.layout().planes_shape()))?;
        set_sizes([num_planes], [count]);
        Ok(())
    })
}

/// Gives each of `slots` observations as `num_planes * rows * cols` flags: a plane for each value of
/// a cell, the empty one first. `slots` need not be the batch's size.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_planes(
    batch: i32,
    observations: *const u8,
    planes: *mut u8,
    slots: i32,
) -> i32 {
    guard(|| {
        let layout = with_batch(batch, |staged| Ok(*staged.batch.layout()))?;
        let [count, rows, cols] = layout.planes_shape();
        let cells =
            unsigned::<usize>(slots, "slots", GR_ERROR_CAPACITY)?.saturating_mul(rows * cols);
        // A copy lets the arrays overlap, and leaves the caller's alone if a cell is refused.
        let mut written =
            filled(0, cells.saturating_mul(count)).map_err(|_| out_of_memory(slots))?;
        // SAFETY: the header's contract.
        let (observations, planes) = unsafe {
            (
                array(observations, cells, "observations")?,
                Buffer::new(planes, written.len(), "planes")?,
            )
        };
        layout.write_planes(observations, &mut written)?;
        planes.fill(&written)
    })
}

/// Starts every slot again, as in a new batch with this seed, which is decimal text.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_seed(batch: i32, seed: *const c_char) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let seed = decimal(unsafe { text(seed, "seed") }?, "seed")?;
        with_batch(batch, |staged| Ok(staged.batch.seed(seed)?))
    })
}

/// Makes a copy of one slot's game, to read its score, seed or episode, or to play it on.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_game(batch: i32, slot: i32, game: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let game = unsafe { Out::new(game, "game") }?;
        let copy = with_batch(batch, |staged| {
            Ok(staged.batch.game(unsigned(slot, "slot", GR_ERROR_BATCH)?)?)
        })?;
        game.give(Object::Game, copy)
    })
}
