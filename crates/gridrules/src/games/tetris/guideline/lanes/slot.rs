//! One game of a batch, with its next moves already tried. Its locked cells lie apart.

use super::packed::{CELLS, Packed};
use crate::base::Generator;
use crate::base::masks::bit_flags;
use crate::base::vector::Simd;
use crate::games::tetris::HALF_TURN;
use crate::games::tetris::guideline::clock::Clocks;
use crate::games::tetris::guideline::field::COLS;
use crate::games::tetris::guideline::probe::{Candidate, Moves, Probes};
use crate::games::tetris::guideline::rules::{NUM_ACTIONS, Play};
use crate::games::tetris::guideline::show::write_state;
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
    pub(super) given: Given,
    pub(super) clock: Clocks,
    /// Out of date from each change of the pose until [`Self::follow`].
    pub(super) moves: Moves,
}

const _: () = assert!(size_of::<Slot>() == 64);

impl Slot {
    /// Brings the moves and the timer up to date once a candidate has been carried out.
    #[inline(always)]
    pub(super) fn follow<S: Simd>(
        &mut self,
        simd: S,
        probes: Probes,
        field: &Packed,
        taken: Candidate,
    ) {
        let was_resting = self.moves.is_resting();
        self.moves = probes.moves(simd, field, &self.play);
        let rests = taken.is_move() & (was_resting | self.moves.is_resting());
        (self.clock.timer).follow_move(taken == Candidate::FALL, rests, self.play.pose.row);
    }

    #[inline(never)]
    pub(super) fn hard_drop(&mut self, field: &mut Packed, rng: &mut impl Generator) -> Effect {
        let effect = self.play.hard_drop(field);
        self.finish_spawn(rng, false);
        effect
    }

    #[inline(never)]
    pub(super) fn hold(&mut self, field: &Packed, rng: &mut impl Generator) {
        self.play.hold(field);
        self.finish_spawn(rng, true);
    }

    #[inline(always)]
    fn finish_spawn(&mut self, rng: &mut impl Generator, by_hold: bool) {
        if self.play.awaited > 0 {
            self.play.draw(&mut self.given, rng);
        }
        self.clock.follow_spawn(self.play.pose, by_hold);
    }

    /// Lets time pass.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(
        &mut self,
        simd: S,
        probes: Probes,
        field: &mut Packed,
        rng: &mut impl Generator,
        mut ms: u64,
    ) -> Effect {
        let mut effect = Effect::default();
        while !self.play.is_over {
            let (is_resting, level) = (self.moves.is_resting(), self.play.tally.level());
            let Some(action) = self.clock.wait(&mut ms, is_resting, level) else {
                break;
            };
            let taken = self.moves.first(action);
            match taken {
                Candidate::LOCK => effect.add(self.hard_drop(field, rng)),
                _ => probes.apply(taken, &mut self.play.pose),
            }
            self.follow(simd, probes, field, taken);
        }
        effect
    }

    #[inline(always)]
    pub(super) fn observe<S: Simd>(
        &self,
        simd: S,
        field: &Packed,
        cells: &mut [u8; CELLS],
        state: &mut [u8],
    ) {
        let pose = &self.play.pose;
        field.write(simd.x32(), cells);
        if !self.play.is_over {
            let corner = isize::from(pose.row) * isize::from(COLS) + isize::from(pose.col);
            for &offset in &CELL_OFFSETS[pose.piece as usize][usize::from(pose.turns % 4)] {
                cells[(corner + isize::from(offset)) as usize] = FALLING_CELL;
            }
        }
        write_state(&self.play, state);
    }

    #[inline(always)]
    pub(super) fn write_mask<S: Simd>(&self, simd: S, mask: &mut [bool]) {
        let legal = self.moves.actions(simd) | u16::from(self.play.is_over).wrapping_neg();
        mask[..NUM_ACTIONS].copy_from_slice(&bit_flags(legal as u8));
        if let Some(flag) = mask.get_mut(HALF_TURN) {
            *flag = legal >> HALF_TURN != 0;
        }
    }
}
