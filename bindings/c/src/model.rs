//! The rules as pure functions over arrays of boards.
//!
//! The core writes arrays of its own, which are then copied. So arguments may overlap, and a call
//! that fails writes nothing.

use std::ffi::c_char;

use rules::Model;
use rules::model::{Boards, Call};

use crate::failure::{Failure, GR_ERROR_ARGUMENT, GR_ERROR_CAPACITY, Result, guard, unsigned};
use crate::game::decimal;
use crate::handles::{Object, model as find, with_batch};
use crate::pointers::{
    Out, array, capacity as checked_capacity, copy_out, is_wanted, set_sizes, text,
};
use crate::shown::indices;

/// Like [`array`], but an empty one may be null.
unsafe fn items<'a, T>(start: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    if length == 0 {
        Ok(&[])
    } else {
        // SAFETY: the caller's promise.
        unsafe { array(start, length, name) }
    }
}

/// Like [`array`], but null gives none.
unsafe fn optional<'a, T>(start: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    // SAFETY: the caller's promise.
    unsafe { items(start, if start.is_null() { 0 } else { length }, name) }
}

/// The arguments `boards`, `states` and `count`, and that count.
unsafe fn given<'a>(
    model: &Model,
    call: Call,
    boards: *const u8,
    states: *const u32,
    count: i32,
) -> Result<(Boards<'a>, usize)> {
    let (shape, count) = (model.shape(), unsigned(count, "count", GR_ERROR_CAPACITY)?);
    shape.check_room(Call::Positions, count)?;
    shape.check_room(call, count)?;
    // SAFETY: the caller's promise.
    let (cells, states) = unsafe {
        (
            items(boards, count * shape.rows * shape.cols, "boards")?,
            optional(states, count * shape.state_names.len(), "states")?,
        )
    };
    Ok((Boards::with_states(cells, states), count))
}

/// Makes the model of a spec's game and options: its rules as pure functions over arrays of boards.
///
/// A model holds no game, and threads can use one at the same time. Its calls take `count` boards,
/// one after another, with `state_length` entries of `states` for each. `states` may be null if that
/// is 0, and in Cross Clear, where each board then counts as the start of a level.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_new(spec: *const c_char, model: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, model) = unsafe { (text(spec, "spec")?, Out::new(model, "model")?) };
        model.give(Object::Model, spec.parse::<Model>()?)
    })
}

/// Gives the sizes of one board and its state, and the numbers of actions and of outcomes of chance.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_size(
    model: i32,
    rows: *mut i32,
    cols: *mut i32,
    state_length: *mut i32,
    num_actions: *mut i32,
    num_outcomes: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let outputs = unsafe {
            [
                Out::new(rows, "rows")?,
                Out::new(cols, "cols")?,
                Out::new(state_length, "state_length")?,
                Out::new(num_actions, "num_actions")?,
                Out::new(num_outcomes, "num_outcomes")?,
            ]
        };
        let own = *find(model)?.shape();
        set_sizes(
            outputs,
            [
                own.rows,
                own.cols,
                own.state_names.len(),
                own.num_actions,
                own.num_outcomes,
            ],
        );
        Ok(())
    })
}

/// Gives `num_actions` flags for each board: 1 where the action is legal.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_masks(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    masks: *mut u8,
) -> i32 {
    guard(|| {
        let model = find(model)?;
        // SAFETY: the header's contract.
        let (boards, _) = unsafe { given(&model, Call::Masks, boards, states, count) }?;
        let own = model.action_masks(boards)?;
        copy_out!(masks = own)
    })
}

/// Gives what every action of each board leads to, before any chance: `count * num_actions` boards,
/// states, rewards and flags. Those of an action that is not legal are 0.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_afterstates(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    after_boards: *mut u8,
    after_states: *mut u32,
    rewards: *mut f64,
    legal: *mut u8,
) -> i32 {
    guard(|| {
        let (model, call) = (find(model)?, Call::Afterstates { with_boards: true });
        // SAFETY: the header's contract.
        let own = model.afterstates(unsafe { given(&model, call, boards, states, count) }?.0)?;
        copy_out!(
            after_boards = own.boards,
            after_states = own.states,
            rewards = own.rewards,
            legal = own.legal
        )
    })
}

/// Gives the afterstates as a flat list, with only the legal actions, and in SameGame one for each
/// group. Each has the index of its board, and its action.
///
/// `capacity` is how many children every buffer has room for. A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_children(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    parents: *mut i32,
    actions: *mut i32,
    after_boards: *mut u8,
    after_states: *mut u32,
    rewards: *mut f64,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        let (model, capacity) = (find(model)?, checked_capacity(capacity)?);
        // SAFETY: the header's contract.
        let ((boards, _), length) = unsafe {
            (
                given(&model, Call::Positions, boards, states, count)?,
                Out::new(length, "length")?,
            )
        };
        let own = model.children(boards)?;
        let children = own.parents.len();
        if is_wanted(capacity, children, "children")? {
            let [own_parents, own_actions] = [own.parents, own.actions].map(indices);
            copy_out!(
                parents = own_parents,
                actions = own_actions,
                after_boards = own.boards,
                after_states = own.states,
                rewards = own.rewards
            )?;
        }
        length.set(children as i32);
        Ok(())
    })
}

/// Gives `num_outcomes` probabilities for each afterstate.
///
/// In 2048 an outcome is twice the new tile's cell, plus 1 for a 4. In Tetris it is the number of the
/// piece that is drawn. Where nothing is drawn, the one outcome is 0.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_chances(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    chances: *mut f64,
) -> i32 {
    guard(|| {
        let model = find(model)?;
        // SAFETY: the header's contract.
        let own =
            model.chances(unsafe { given(&model, Call::Chances, boards, states, count) }?.0)?;
        copy_out!(chances = own)
    })
}

/// Gives each afterstate an outcome, which must be possible, and gives the positions with their masks.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_apply(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    outcomes: *const i32,
    next_boards: *mut u8,
    next_states: *mut u32,
    terminated: *mut u8,
    masks: *mut u8,
) -> i32 {
    guard(|| {
        let model = find(model)?;
        // SAFETY: the header's contract.
        let own = unsafe {
            let (boards, count) = given(&model, Call::Transitions, boards, states, count)?;
            model.apply(boards, items(outcomes, count, "outcomes")?)?
        };
        copy_out!(
            next_boards = own.boards,
            next_states = own.states,
            terminated = own.terminated,
            masks = own.masks
        )
    })
}

/// Plays an action on each board, and has its random word answer the chance as a game's generator
/// would. `words` may be null in SameGame and Cross Clear. An action that is not legal does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_step(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    actions: *const i32,
    words: *const u32,
    next_boards: *mut u8,
    next_states: *mut u32,
    rewards: *mut f64,
    terminated: *mut u8,
    masks: *mut u8,
) -> i32 {
    guard(|| {
        let model = find(model)?;
        // SAFETY: the header's contract.
        let own = unsafe {
            let (boards, count) = given(&model, Call::Transitions, boards, states, count)?;
            model.step(
                boards,
                items(actions, count, "actions")?,
                optional(words, count, "words")?,
            )?
        };
        copy_out!(
            next_boards = own.boards,
            next_states = own.states,
            rewards = own.rewards,
            terminated = own.terminated,
            masks = own.masks
        )
    })
}

/// Gives the points of `games` games of random play for each board. Each goes to its end, or for
/// `max_moves` unless that is 0. The seed is decimal text.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_rollouts(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    games: i32,
    seed: *const c_char,
    max_moves: i32,
    points: *mut f64,
) -> i32 {
    guard(|| {
        let (model, games) = (find(model)?, unsigned(games, "games", GR_ERROR_ARGUMENT)?);
        let max_moves: u64 = unsigned(max_moves, "max_moves", GR_ERROR_ARGUMENT)?;
        // SAFETY: the header's contract.
        let ((boards, _), seed) = unsafe {
            (
                given(&model, Call::Rollouts(games), boards, states, count)?,
                text(seed, "seed")?,
            )
        };
        let own = model.rollouts(
            boards,
            games,
            decimal(seed, "seed")?,
            (max_moves > 0).then_some(max_moves),
        )?;
        let own: Vec<f64> = own.into_iter().map(|points| points as f64).collect();
        copy_out!(points = own)
    })
}

/// Gives for each board the share of the same games as in `gr_model_rollouts` that are won. `games` is
/// 1 or more.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_model_win_rates(
    model: i32,
    boards: *const u8,
    states: *const u32,
    count: i32,
    games: i32,
    seed: *const c_char,
    max_moves: i32,
    rates: *mut f64,
) -> i32 {
    guard(|| {
        let (model, games) = (find(model)?, unsigned(games, "games", GR_ERROR_ARGUMENT)?);
        let max_moves: u64 = unsigned(max_moves, "max_moves", GR_ERROR_ARGUMENT)?;
        // SAFETY: the header's contract.
        let ((boards, _), seed) = unsafe {
            (
                given(&model, Call::Rollouts(1), boards, states, count)?,
                text(seed, "seed")?,
            )
        };
        let limit = (max_moves > 0).then_some(max_moves);
        let own = model.win_rates(boards, games, decimal(seed, "seed")?, limit)?;
        copy_out!(rates = own)
    })
}

/// Gives each slot's board and state, as a model of the batch's spec takes them. `slots` is how many
/// both buffers have room for. A state has the `state_length` of `gr_model_size`, which can exceed the
/// batch's own.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_positions(
    batch: i32,
    boards: *mut u8,
    states: *mut u32,
    slots: i32,
) -> i32 {
    guard(|| {
        let (size, own) = with_batch(batch, |staged| {
            Ok((staged.batch.size(), staged.batch.positions()?))
        })?;
        if unsigned::<usize>(slots, "slots", GR_ERROR_CAPACITY)? < size {
            let message =
                format_args!("the batch has {size} slots, but the buffers have room for {slots}");
            return Err(Failure::new(GR_ERROR_CAPACITY, message));
        }
        copy_out!(boards = own.boards, states = own.states)
    })
}

/// Like `gr_model_children`, for the slots of a batch. If `after_boards` is null, no boards or states
/// are made. A state has the `state_length` of `gr_model_size`, which can exceed the batch's own.
///
/// In `research` and `placements` Tetris, each child also has the rows that it clears and
/// `GR_NUM_FEATURES` features. Other games leave those two buffers alone, so they may be null.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_batch_children(
    batch: i32,
    parents: *mut i32,
    actions: *mut i32,
    after_boards: *mut u8,
    after_states: *mut u32,
    rewards: *mut f64,
    rows_cleared: *mut i32,
    features: *mut f64,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let length = unsafe { Out::new(length, "length") }?;
        let capacity = checked_capacity(capacity)?;
        let with_boards = capacity > 0 && !after_boards.is_null();
        let own = with_batch(batch, |staged| Ok(staged.batch.children(with_boards)?))?;
        let children = own.parents.len();
        if is_wanted(capacity, children, "children")? {
            let [own_parents, own_actions] = [own.parents, own.actions].map(indices);
            let rows = Vec::from_iter(own.rows_cleared.iter().map(|&rows| rows as i32));
            copy_out!(
                parents = own_parents,
                actions = own_actions,
                after_boards = own.boards,
                after_states = own.states,
                rewards = own.rewards,
                rows_cleared = rows,
                features = own.features
            )?;
        }
        length.set(children as i32);
        Ok(())
    })
}
