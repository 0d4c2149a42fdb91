//! One game of a batch, with its next moves already tried. Its locked cells lie apart.

use super::packed::{CELLS, Packed};
use super::probe::{Candidate, Moves};
use crate::base::Generator;
use crate::base::actions::bit_flags;
use crate::base::vector::Simd;
use crate::games::tetris::TICK;
use crate::games::tetris::guideline::clock::Timer;
use crate::games::tetris::guideline::field::COLS;
use crate::games::tetris::guideline::rules::{NUM_ACTIONS, Play};
use crate::games::tetris::guideline::show::{POSE_ENTRIES, STATE_LENGTH, pose_entries, state_of};
use crate::games::tetris::piece::SHAPES;
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::FALLING_CELL;
use crate::traits::Effect;

/// By piece and turns, how far each cell's index is past that of the box's top left.
static CELL_OFFSETS: [[[u8; 4]; 4]; 7] = {
    let mut offsets = [[[0; 4]; 4]; 7];
    let mut index = 0;
    while index < 7 * 4 * 4 {
        let (piece, turns, cell) = (index / 16, index / 4 % 4, index % 4);
        let (row, col) = SHAPES[piece][turns].cells[cell];
        offsets[piece][turns][cell] = row as u8 * COLS + col as u8;
        index += 1;
    }
    offsets
};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Slot {
    pub(super) play: Play,
    pub(super) timer: Timer,
    /// Out of date from each change of the pose until [`Self::find_moves`].
    pub(super) moves: Moves,
    /// The state at the last spawn. Only the pose has changed since.
    state: [u8; STATE_LENGTH],
}

const _: () = assert!(size_of::<Slot>() == 64);

impl Slot {
    #[inline]
    pub(super) fn new(play: Play, timer: Timer) -> Self {
        Self {
            play,
            timer,
            moves: Moves::NONE,
            state: state_of(&play),
        }
    }

    #[inline(always)]
    pub(super) fn find_moves<S: Simd>(&mut self, simd: S, field: &Packed) {
        self.moves = Moves::find(simd, field, &self.play);
    }

    /// Brings the moves and the timer up to date once a candidate has been applied to the pose.
    #[inline(always)]
    pub(super) fn follow<S: Simd>(&mut self, simd: S, field: &Packed, taken: Candidate) {
        let was_resting = self.moves.is_resting();
        self.find_moves(simd, field);
        let rests = taken.is_move() & (was_resting | self.moves.is_resting());
        self.timer
            .follow_move(taken == Candidate::FALL, rests, self.play.pose.row);
    }

    #[inline(never)]
    pub(super) fn hard_drop(&mut self, field: &mut Packed, rng: &mut impl Generator) -> Effect {
        let effect = self.play.hard_drop(field);
        self.finish_spawn(rng);
        effect
    }

    #[inline(never)]
    pub(super) fn hold(&mut self, field: &Packed, rng: &mut impl Generator) {
        self.play.hold(field);
        self.finish_spawn(rng);
    }

    #[inline(always)]
    fn finish_spawn(&mut self, rng: &mut impl Generator) {
        if self.play.awaited > 0 {
            self.play.draw(&mut { Given::NONE }, rng);
        }
        self.timer = Timer::at_spawn(self.play.pose);
        self.state = state_of(&self.play);
    }

    /// Lets time pass. Gives `None` if the piece neither fell nor locked.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(
        &mut self,
        simd: S,
        field: &mut Packed,
        rng: &mut impl Generator,
        mut ms: u64,
    ) -> Option<Effect> {
        let mut total = None;
        while !self.play.is_over {
            let (is_resting, level) = (self.moves.is_resting(), self.play.tally.level());
            if !self.timer.wait_for_tick(&mut ms, is_resting, level) {
                break;
            }
            let (effect, taken): (&mut Effect, _) =
                (total.get_or_insert_default(), self.moves.first(TICK));
            if is_resting {
                effect.add(self.hard_drop(field, rng));
            }
            taken.apply(&mut self.play.pose);
            self.follow(simd, field, taken);
        }
        total
    }

    #[inline(always)]
    pub(super) fn observe<S: Simd>(
        &self,
        simd: S,
        field: &Packed,
        cells: &mut [u8; CELLS],
        state: &mut [u8; STATE_LENGTH],
    ) {
        let pose = &self.play.pose;
        field.write(simd.x32(), cells);
        if !self.play.is_over {
            let corner = isize::from(pose.row) * isize::from(COLS) + isize::from(pose.col);
            for &offset in &CELL_OFFSETS[pose.piece as usize][usize::from(pose.turns % 4)] {
                cells[(corner + isize::from(offset)) as usize] = FALLING_CELL;
            }
        }
        *state = self.state;
        state[POSE_ENTRIES].copy_from_slice(&pose_entries(pose));
    }

    #[inline(always)]
    pub(super) fn mask<S: Simd>(&self, simd: S) -> [bool; NUM_ACTIONS] {
        if self.play.is_over {
            [true; NUM_ACTIONS]
        } else {
            bit_flags(self.moves.actions(simd))
        }
    }
}
