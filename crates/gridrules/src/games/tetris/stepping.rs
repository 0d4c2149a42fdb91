//! The model's step in the presets whose pieces are steered: the rules, as one loop with no calls.

use crate::base::bits::ones;
use crate::base::vector::{Simd, U8s, dispatch_narrow};
use crate::traits::{Lanes, Moves, Stage, Word, act_with_chance};

/// Fewer do not repay setting a kernel up.
pub(super) const FEWEST_BOARDS: usize = 8;
/// So many boards are read, then moved, and then written, since a load waits for any smaller stores
/// to its bytes that have not yet landed.
const GROUP: usize = 32;

/// [`Lanes::step_in_lanes`].
#[inline(always)]
pub(super) fn step_boards<R: Lanes>(rules: &R, mut moves: Moves<'_>) -> bool {
    let count = moves.actions.len();
    if count < FEWEST_BOARDS {
        return false;
    }
    let mut group = vec![rules.deal(None, &mut Word(0)); count.min(GROUP)];
    dispatch_narrow!(moves.kernel, |simd| {
        for first in (0..count).step_by(GROUP) {
            group.truncate(count - first);
            if !step_group(simd, rules, &mut group, first, &mut moves) {
                return false;
            }
        }
        true
    }, else false)
}

#[inline(always)]
fn step_group<S: Simd, R: Lanes>(
    simd: S,
    rules: &R,
    group: &mut [R::Position],
    first: usize,
    moves: &mut Moves<'_>,
) -> bool {
    let ((rows, cols), keys) = (R::size(&group[0]), R::num_actions(&group[0]));
    let (cells, entries) = (rows * cols, rules.state_names().len());
    let boards = moves.boards[first * cells..].chunks_exact(cells);
    let mut states = &moves.states[first * entries..];
    for (position, board) in group.iter_mut().zip(boards) {
        let state = states.split_off(..entries).expect("each board has a state");
        let read = rules.read_position(board, state, Stage::Position, position);
        if read.is_err() || R::awaits_chance(position) {
            return false;
        }
    }
    let mut actions = [u8::MAX; GROUP];
    for (byte, &action) in actions.iter_mut().zip(&moves.actions[first..]) {
        *byte = action as u8;
    }
    // With one key at a time, the branches on it are predicted.
    for key in 0..keys {
        let pressed = U8s::load(simd.x32(), &actions).equal(U8s::splat(simd.x32(), key as u8));
        for index in ones(pressed.high_bits()) {
            let word = &mut Word(moves.words[first + index]);
            let effect = act_with_chance::<R>(&mut group[index], word, key);
            moves.rewards[first + index] = effect.unwrap_or_default().points as f64;
        }
    }
    let boards = moves.next_boards[first * cells..].chunks_exact_mut(cells);
    let mut states = &mut moves.next_states[first * entries..];
    for (position, board) in group.iter().zip(boards) {
        R::write_board(position, board);
        R::write_state(
            position,
            states
                .split_off_mut(..entries)
                .expect("each board has a state"),
        );
    }
    let masks = moves.masks[first * keys..].chunks_exact_mut(keys);
    let flags = masks.zip(&mut moves.terminated[first..]);
    for (position, (mask, terminated)) in group.iter().zip(flags) {
        R::legal_actions(position).write_mask_with(moves.kernel, mask);
        *terminated = R::is_over(position);
    }
    true
}
