//! The moves, the locks and the time of a step.

use super::footprint::Footprint;
use super::poses::Poses;
use super::views::AHEAD;
use super::{BasicSlots, Bytes, ZEROS};
use crate::base::rng::scale;
use crate::base::slot_set::SlotSet;
use crate::base::vector::{Simd, U8s, dispatch_narrow, prefetch};
use crate::games::tetris::basic::clock::TICK_MS;
use crate::games::tetris::basic::rules::{CLEAR_ROWS, COLS, ROW_POINTS};
use crate::games::tetris::{DROP, Piece, TICK};
use crate::traits::Turn;

/// The key of a slot that makes no move. It shuffles to 0.
const NO_KEY: u8 = Turn::REST as u8;
/// How many locks ahead a slot's memory is asked for.
const LOCKS_AHEAD: usize = 12;
const KEY_BITS: [u8; 16] = [1, 2, 4, 8, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

impl BasicSlots {
    #[inline(always)]
    pub(super) fn play<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        turn.output.rewards.fill(0.0);
        turn.changed.fill(false);
        let mut keys = ZEROS;
        for (key, &action) in keys.iter_mut().zip(turn.actions) {
            *key = action as u8;
        }
        // Gravity is further rounds of keys, all of them ticks.
        for round in 0.. {
            let legal = self.press(simd, &keys, turn);
            if round == 0 {
                self.note_moves(&legal, turn.moved);
            }
            if self.step_ms == 0 || !self.find_ticks(round, turn.actions, &mut keys) {
                break;
            }
            turn.generators.refill();
        }
    }

    /// Gives each slot its key. Returns that key's bit where it was legal, and 0 elsewhere.
    #[inline(always)]
    fn press<S: Simd>(&mut self, simd: S, keys: &Bytes, turn: &mut Turn<'_>) -> Bytes {
        let (mut pressed, mut locking) = (ZEROS, SlotSet::default());
        for first in self.runs::<S>() {
            let key = U8s::repeat(simd, KEY_BITS).shuffle(U8s::load(simd, &keys[first..]));
            let legal = key & self.legal(simd, first);
            let free = key & U8s::load(simd, &self.free[first..]);
            legal.store(&mut pressed[first..]);
            locking.add_bits_from(first, legal.greater(free).high_bits());
            self.set_poses(first, self.poses(simd, first).after(free));
        }
        let (mut drawn, mut later) = (ZEROS, locking.iter());
        for slot in later.by_ref().take(LOCKS_AHEAD) {
            self.prefetch(slot, turn);
        }
        for slot in locking.iter() {
            if let Some(later) = later.next() {
                self.prefetch(later, turn);
            }
            drawn[slot] = scale(turn.generators.peek(slot), Piece::ALL.len() as u32) as u8;
            self.drop_and_lock(simd, slot, turn);
        }
        let mut near_stack = SlotSet::default();
        for first in self.runs::<S>() {
            let locked = U8s::from_bits(simd, locking.bits_from(first));
            let (next, live) = (U8s::load(simd, &self.next[first..]), self.live(simd, first));
            let poses = self.poses(simd, first).replaced(locked, Poses::spawn(next));
            self.set_poses(first, poses);
            let drawn = U8s::load(simd, &drawn[first..]);
            ((locked & live).select(drawn, next)).store(&mut self.next[first..]);
            turn.generators.skip(first, locked & live);

            (poses.free_of_walls() & live).store(&mut self.free[first..]);
            let in_open_air = U8s::load(simd, &self.tops[first..]).greater(poses.reach());
            near_stack.add_bits_from(first, live.and_not(in_open_air).high_bits());
        }
        // The observations come next, and ask only for later boards.
        prefetch(&self.cells, 0, AHEAD.min(self.cells.len()));
        for slot in near_stack.iter() {
            let (shape, row, col) = (self.shapes[slot], self.rows[slot], self.cols[slot]);
            self.free[slot] = self.columns[slot].free_moves(simd, shape, row, col);
        }
        pressed
    }

    #[inline(always)]
    fn prefetch(&self, slot: usize, turn: &Turn<'_>) {
        prefetch(&self.columns, slot, 1);
        prefetch(&self.cells, slot, 1);
        turn.generators.prefetch(slot..slot + 1);
    }

    #[inline(always)]
    fn drop_and_lock<S: Simd>(&mut self, simd: S, slot: usize, turn: &mut Turn<'_>) {
        let (piece, col) = (Footprint::of(self.shapes[slot]), self.cols[slot]);
        let (columns, cells) = (&mut self.columns[slot], &mut self.cells[slot]);
        let row = columns.drop_and_fill(simd, piece, self.rows[slot], col);
        let fills_a_row = columns.full_rows() != 0;
        for offset in piece.offsets {
            cells.fill((row * COLS + col).wrapping_add_signed(offset), piece.cell);
        }
        self.tops[slot] = self.tops[slot].min(row.saturating_sub(piece.above));
        turn.changed[slot] = true;
        if fills_a_row {
            self.clear_full_rows(slot, turn);
        }
    }

    #[cold]
    #[inline(never)]
    fn clear_full_rows(&mut self, slot: usize, turn: &mut Turn<'_>) {
        let (columns, cells) = (&mut self.columns[slot], &mut self.cells[slot]);
        let mut full = columns.full_rows();
        let points = ROW_POINTS * i64::from(full.count_ones());
        dispatch_narrow!(self.kernel, |simd| {
            while full != 0 {
                columns.remove_row(full.trailing_zeros());
                cells.remove_row(simd, full.trailing_zeros());
                full &= full - 1;
            }
        });
        self.tops[slot] = columns.top();
        turn.scores[slot] = turn.scores[slot].saturating_add(points);
        turn.output.rewards[slot] += points as f64;
    }

    /// A drop or a tick discards the time gathered.
    #[inline(always)]
    fn note_moves(&mut self, legal: &Bytes, moved: &mut [bool]) {
        for ((moved, gathered), &key) in moved.iter_mut().zip(&mut self.gathered).zip(&legal.0) {
            *moved = key != 0;
            *gathered = if key >= 1 << DROP { 0 } else { *gathered };
        }
    }

    /// Sets the keys that follow a round, and tells whether gravity has another. Round 0 is followed
    /// by the tick that the gathered time may complete, and each later one by a whole half second's.
    #[inline(always)]
    fn find_ticks(&mut self, round: u64, actions: &[u16], keys: &mut Bytes) -> bool {
        let whole = self.step_ms / u64::from(TICK_MS);
        let rest = (self.step_ms % u64::from(TICK_MS)) as u16;
        let (added, is_whole) = (
            if round == 0 { rest } else { 0 },
            (1..=whole).contains(&round),
        );
        let mut any = false;
        let clocks = self.gathered.iter_mut().zip(&self.tops.0);
        for ((key, &action), (gathered, &top)) in keys.iter_mut().zip(actions).zip(clocks) {
            let is_live = top >= CLEAR_ROWS;
            let is_running = is_live & (action != Turn::REST);
            let ended_by_tick = !is_live & (round > 0) & (*key != NO_KEY);
            let time = *gathered + u16::from(is_running) * added;
            let is_complete = time >= TICK_MS;
            *gathered = u16::from(!ended_by_tick) * (time - u16::from(is_complete) * TICK_MS);
            let ticks = is_running & (is_whole | is_complete);
            *key = if ticks { TICK as u8 } else { NO_KEY };
            any |= ticks;
        }
        any || round == 0 && whole > 0
    }
}
