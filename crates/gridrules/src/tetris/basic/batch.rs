//! The batch's step, in two passes. Whether an action locks cannot be predicted, so the first pass
//! moves every piece without a branch and only lists the locks.

use std::hint::select_unpredictable;

use super::BasicPosition;
use crate::batch::{PART, Slot, prefetch_ahead};
use crate::rules::Rules;
use crate::tetris::{DROP, TICK};

#[inline(always)]
pub(super) fn play_slots(
    slots: &mut [Slot<BasicPosition>],
    actions: &[u16],
    rewards: &mut [f64],
    unchanged: &mut [bool],
) {
    let (mut locking, mut count) = ([0_u8; PART], 0);
    rewards.fill(0.0);
    for (index, (&action, unchanged)) in actions.iter().zip(unchanged).enumerate() {
        prefetch_ahead(slots, index, 6);
        let Slot(state) = &mut slots[index];
        let (position, action) = (&mut state.position, usize::from(action).min(TICK));
        let (legal, locks) = (
            position.legal_bits() >> action & 1 != 0,
            position.locks(action),
        );
        position.pose =
            select_unpredictable(legal & !locks, position.pose.after(action), position.pose);
        position.free = select_unpredictable(
            position.is_over,
            0,
            position.pose.free_moves(&position.matrix),
        );
        state.clock = select_unpredictable(action >= DROP, 0, state.clock);
        state.moves = state.moves.saturating_add(legal.into());
        *unchanged = !locks;
        state.rng.prefetch();
        locking[count % PART] = index as u8;
        count += usize::from(locks);
    }
    for index in locking[..count].iter().map(|&index| usize::from(index)) {
        let Slot(state) = &mut slots[index];
        let points = state.position.drop_and_lock().points;
        if state.position.awaits_draw() {
            state.position.draw(&mut state.rng);
        }
        state.count(points, 0);
        rewards[index] = points as f64;
    }
}
