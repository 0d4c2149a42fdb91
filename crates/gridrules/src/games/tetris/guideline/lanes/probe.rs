//! Tries every move of a piece at once, a candidate in each lane: both shifts, the fall and the ten
//! kicks.

use std::hint::select_unpredictable;

use super::packed::Packed;
use crate::base::vector::{Simd, U8s, U16s};
use crate::games::tetris::guideline::kicks::{self, Kicks};
use crate::games::tetris::guideline::rules::{NUM_ACTIONS, Play};
use crate::games::tetris::guideline::srs::{Arrival, Pose};
use crate::games::tetris::piece::SHAPES;
use crate::games::tetris::{
    DROP, HOLD, LEFT, Piece, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP, TICK,
};

const LANES: usize = 16;

/// One thing that an action may do, by its lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Candidate(u8);

impl Candidate {
    const LEFT: Self = Self(0);
    const RIGHT: Self = Self(1);
    pub(super) const FALL: Self = Self(2);
    /// The first of five, anticlockwise and then clockwise.
    const KICKS: [Self; 2] = [Self(3), Self(8)];
    pub(super) const LOCK: Self = Self(13);
    pub(super) const HOLD: Self = Self(14);
    /// What an action that is not legal does.
    pub(super) const STAY: Self = Self(15);

    #[inline(always)]
    pub(super) const fn lane(self) -> u8 {
        self.0
    }

    #[inline(always)]
    const fn bit(self) -> u16 {
        1 << self.0
    }

    /// Whether it is a shift, a fall or a rotation.
    #[inline(always)]
    pub(super) fn is_move(self) -> bool {
        self.0 < Self::LOCK.0
    }

    /// Makes the move, if it is one.
    #[inline(always)]
    pub(super) fn apply(self, pose: &mut Pose) {
        let change = &Probe::of(pose).changes[usize::from(self.0) % LANES];
        pose.turns = change.turns;
        pose.row += change.down;
        pose.col += change.right;
        pose.arrival = select_unpredictable(self.is_move(), change.arrival, pose.arrival);
    }
}

/// The candidates of each action, and then none for a number that is no action.
const CANDIDATES: [u16; NUM_ACTIONS + 1] = {
    let mut bits = [0; _];
    bits[LEFT] = Candidate::LEFT.bit();
    bits[RIGHT] = Candidate::RIGHT.bit();
    bits[ROTATE] = 0b11111 * Candidate::KICKS[0].bit();
    bits[ROTATE_CLOCKWISE] = 0b11111 * Candidate::KICKS[1].bit();
    bits[SOFT_DROP] = Candidate::FALL.bit();
    bits[TICK] = Candidate::FALL.bit() | Candidate::LOCK.bit();
    bits[DROP] = Candidate::LOCK.bit();
    bits[HOLD] = Candidate::HOLD.bit();
    bits
};

/// What a candidate does to a pose.
#[derive(Clone, Copy)]
struct Change {
    turns: u8,
    down: i8,
    right: i8,
    arrival: Arrival,
}

/// The candidates of one piece in one turn.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Probe {
    /// For each of a candidate's cells, its byte and its bit in [`Packed::around`]. A candidate that
    /// is no move has no bits, and so always fits.
    bytes: [[u8; LANES]; 4],
    bits: [[u8; LANES]; 4],
    changes: [Change; LANES],
}

impl Probe {
    const fn new(piece: Piece, turns: usize) -> Self {
        let stay = Change {
            turns: turns as u8,
            down: 0,
            right: 0,
            arrival: Arrival::Moved,
        };
        let mut probe = Self {
            bytes: [[0; LANES]; 4],
            bits: [[0; LANES]; 4],
            changes: [stay; LANES],
        };
        probe.set(Candidate::LEFT, piece, Change { right: -1, ..stay });
        probe.set(Candidate::RIGHT, piece, Change { right: 1, ..stay });
        probe.set(Candidate::FALL, piece, Change { down: 1, ..stay });
        let mut index = 0;
        while index < 10 {
            let (way, kick) = (index / 5, index % 5);
            let (to, kicks) =
                kicks::quarter_turn(Kicks::Srs, matches!(piece, Piece::I), turns, way == 1);
            let change = Change {
                turns: to as u8,
                down: kicks[kick].0,
                right: kicks[kick].1,
                arrival: Arrival::by_kick(piece, kick),
            };
            probe.set(
                Candidate(Candidate::KICKS[way].0 + kick as u8),
                piece,
                change,
            );
            index += 1;
        }
        probe
    }

    const fn set(&mut self, candidate: Candidate, piece: Piece, change: Change) {
        let (lane, mut cell) = (candidate.0 as usize, 0);
        self.changes[lane] = change;
        while cell < 4 {
            let (row, col) = SHAPES[piece as usize][change.turns as usize].cells[cell];
            self.bytes[cell][lane] = 2 * (2 + change.down + row) as u8;
            self.bits[cell][lane] = 1 << (2 + change.right + col);
            cell += 1;
        }
    }

    #[inline(always)]
    fn of(pose: &Pose) -> &'static Self {
        static PROBES: [Probe; 28] = {
            let mut probes = [Probe::new(Piece::I, 0); 28];
            let mut index = 1;
            while index < 28 {
                probes[index] = Probe::new(Piece::ALL[index / 4], index % 4);
                index += 1;
            }
            probes
        };
        &PROBES[4 * pose.piece as usize + usize::from(pose.turns % 4)]
    }
}

/// One bit for each candidate that is possible.
#[derive(Clone, Copy)]
pub(super) struct Moves(u16);

impl Moves {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn find<S: Simd>(simd: S, field: &Packed, play: &Play) -> Self {
        if play.is_over {
            return Self::NONE;
        }
        let pose = &play.pose;
        let (simd, probe) = (simd.x32(), Probe::of(pose));
        let open: U8s<S::X32> = field.around(simd, pose.row, pose.col).cast();
        let mut blocked = U8s::zero(simd);
        // Each block tests one cell.
        for start in [0, 2 * LANES] {
            let bytes = U8s::load(simd, &probe.bytes.as_flattened()[start..]);
            let bits = U8s::load(simd, &probe.bits.as_flattened()[start..]);
            blocked |= bits.and_not(open.shuffle(bytes));
        }
        let fits = blocked.zeros().high_bits();
        Self((fits & fits >> LANES) as u16 ^ u16::from(play.has_held) << Candidate::HOLD.0)
    }

    #[inline(always)]
    pub(super) fn is_resting(self) -> bool {
        self.0 & Candidate::FALL.bit() == 0
    }

    /// One bit for each legal action.
    #[inline(always)]
    pub(super) fn actions<S: Simd>(self, simd: S) -> u8 {
        let fits = U16s::load(simd.x16(), &CANDIDATES) & self.0;
        !(fits.pack(fits).cast::<u8>().zeros().high_bits() as u8)
    }

    /// What an action does: the first of its candidates that is possible.
    #[inline(always)]
    pub(super) fn first(self, action: usize) -> Candidate {
        let possible = self.0 & CANDIDATES[action.min(NUM_ACTIONS)];
        Candidate((possible | Candidate::STAY.bit()).trailing_zeros() as u8)
    }
}
