//! Many matches stepped at once.

use std::ffi::c_char;

use bots::Opponent;
use rules::Spec;
use rules::batch::Settings;
use rules::tetris::VersusBatch;

use crate::failure::{Failure, GR_ERROR_BATCH, GR_ERROR_SPEC, guard, unsigned};
use crate::game::decimal;
use crate::handles::{Object, with_bot, with_versus_batch};
use crate::pointers::{self, Out, copy_out, is_wanted, set_sizes, text};
use crate::shown::indices;
use crate::staged::{NAMES, StagedBatch};

/// Makes a batch of `size` matches from a spec such as "versus(seed=7,rules=league)". They are seeded
/// as in `gr_batch_new`, and played by the actions of the preset `placements`.
///
/// If `opponent` is 0, the caller has both seats of each match. Otherwise a copy of that bot plays
/// player 1, on the batch's threads, and the caller has one seat.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_new(
    spec: *const c_char,
    size: i32,
    threads: i32,
    opponent: i32,
    batch: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, batch) = unsafe { (text(spec, "spec")?, Out::new(batch, "batch")?) };
        let (spec, mut settings): (Spec, _) = (spec.parse()?, Settings::default());
        if spec.name != "versus" {
            let message = "a match's spec has the name versus";
            return Err(Failure::new(GR_ERROR_SPEC, message));
        }
        settings.threads = unsigned(threads, "threads", GR_ERROR_BATCH)?;
        let size = unsigned(size, "size", GR_ERROR_BATCH)?;
        let mut matches = VersusBatch::new(&spec.options, size, &settings)?;
        if opponent != 0 {
            matches = with_bot(opponent, |bot| Ok(Opponent::join(matches, bot)?))?;
        }
        batch.give(Object::VersusBatch, StagedBatch::new(matches)?)
    })
}

/// Gives the number of slots, the caller's seats in each, and the sizes of one seat's observation,
/// state and mask.
///
/// The observation is the player's board and then the other's, and the state is the player's half and
/// then the other's. A half has the piece, five previews, the held piece (7 for none), the combo,
/// back-to-back and the waiting rows, and under `rules=league` the pieces placed, the rows sent and the chain.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_size(
    batch: i32,
    size: *mut i32,
    seats: *mut i32,
    observation_length: *mut i32,
    state_length: *mut i32,
    num_actions: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let outputs = unsafe {
            [
                Out::new(size, "size")?,
                Out::new(seats, "seats")?,
                Out::new(observation_length, "observation_length")?,
                Out::new(state_length, "state_length")?,
                Out::new(num_actions, "num_actions")?,
            ]
        };
        let sizes = with_versus_batch(batch, |StagedBatch { batch, .. }| {
            let layout = batch.layout();
            Ok([
                batch.size(),
                batch.seats(),
                layout.rows * layout.cols,
                layout.state_max.len(),
                layout.num_actions,
            ])
        })?;
        set_sizes(outputs, sizes);
        Ok(())
    })
}

/// Like `gr_batch_observe`, with an observation, a state and a mask for each seat of each slot.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_observe(
    batch: i32,
    observations: *mut u8,
    states: *mut u8,
    masks: *mut u8,
    slots: i32,
) -> i32 {
    guard(|| {
        with_versus_batch(batch, |staged| {
            // SAFETY: the header's contract.
            let view = unsafe { staged.view([observations, states, masks], NAMES, slots) }?;
            staged.write(view, None, None)
        })
    })
}

/// Like `gr_batch_step`, with an action and a reward for each seat, and two flags for each slot.
///
/// A win is 1 and a loss -1. An action that is not legal loses, and `max_turns` truncates.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_step(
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
        with_versus_batch(batch, |staged| unsafe {
            staged.step(actions, view, results, None, slots)
        })
    })
}

/// Like `gr_versus_batch_step`, but a slot that ends deals again at once, as in `gr_batch_step_and_reset`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_step_and_reset(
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
        with_versus_batch(batch, |staged| unsafe {
            staged.step(actions, view, results, finals, slots)
        })
    })
}

/// Starts every slot again, as in a new batch with this seed, which is decimal text.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_seed(batch: i32, seed: *const c_char) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let seed = decimal(unsafe { text(seed, "seed") }?, "seed")?;
        with_versus_batch(batch, |staged| Ok(staged.batch.seed(seed)?))
    })
}

/// Makes a copy of one slot's match, with all its turns, for the `gr_versus_` functions.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_match(
    batch: i32,
    slot: i32,
    versus: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let versus = unsafe { Out::new(versus, "versus") }?;
        let slot = unsigned(slot, "slot", GR_ERROR_BATCH)?;
        let copy = with_versus_batch(batch, |staged| Ok(staged.batch.versus(slot)?))?;
        versus.give(Object::Versus, copy)
    })
}

/// Gives each legal action of each seat: its slot, its player, the rows that it clears, its
/// `GR_NUM_FEATURES` features, its spin as in a placement, and its attack before cancelling.
///
/// `capacity` and `length` count actions, and a capacity of 0 asks for the length alone. Unless it is
/// null, `after_boards` gets the 400 cells that each lock leaves, before any garbage rises.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_batch_children(
    batch: i32,
    parents: *mut i32,
    players: *mut i32,
    actions: *mut i32,
    after_boards: *mut u8,
    rows_cleared: *mut i32,
    features: *mut f64,
    spins: *mut i32,
    attacks: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let length = unsafe { Out::new(length, "length") }?;
        let capacity = pointers::capacity(capacity)?;
        let with_boards = capacity > 0 && !after_boards.is_null();
        let own = with_versus_batch(batch, |staged| Ok(staged.batch.children(with_boards)?))?;
        let children = own.parents.len();
        if is_wanted(capacity, children, "children")? {
            let numbers = [own.parents, own.players, own.actions].map(indices);
            let counts = [own.rows_cleared, own.attacks]
                .map(|all| Vec::from_iter(all.into_iter().map(|count| count as i32)));
            let own_spins = indices(own.spins.into_iter().map(|spin| spin as usize));
            copy_out!(
                parents = numbers[0],
                players = numbers[1],
                actions = numbers[2],
                after_boards = own.boards,
                rows_cleared = counts[0],
                features = own.features.as_flattened(),
                spins = own_spins,
                attacks = counts[1]
            )?;
        }
        length.set(children as i32);
        Ok(())
    })
}
