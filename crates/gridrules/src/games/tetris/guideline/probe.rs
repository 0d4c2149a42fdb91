//! Tries every move of a piece at once, a candidate in each lane: both shifts, the fall and each
//! kick.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use super::field::Surroundings;
use super::kicks::{self, Kicks, Offset, Rotation};
use super::rules::{NUM_ACTIONS, Play};
use super::srs::{Arrival, Pose};
use crate::base::vector::{Simd, U8s, U16s};
use crate::games::tetris::piece::SHAPES;
use crate::games::tetris::{
    DROP, HALF_TURN, HOLD, LEFT, Piece, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP, TICK,
};

/// Half turns have a second set of these, which only games with that key try.
const LANES: usize = 16;

/// One thing that an action may do, by its lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Candidate(u8);

impl Candidate {
    const LEFT: Self = Self(0);
    const RIGHT: Self = Self(1);
    pub(super) const FALL: Self = Self(2);
    /// Each of these is the first of its kicks.
    const ANTICLOCKWISE: Self = Self(3);
    const CLOCKWISE: Self = Self(8);
    const HALF_TURN: Self = Self(LANES as u8);
    pub(super) const LOCK: Self = Self(13);
    pub(super) const HOLD: Self = Self(14);
    /// What an action that is not legal does.
    pub(super) const STAY: Self = Self(31);

    #[inline(always)]
    pub(super) const fn lane(self) -> u8 {
        self.0
    }

    #[inline(always)]
    const fn bit(self) -> u32 {
        1 << self.0
    }

    /// Whether it is a shift, a fall or a rotation.
    #[inline(always)]
    pub(super) fn is_move(self) -> bool {
        self.bit() & (Self::LOCK.bit() | Self::HOLD.bit() | Self::STAY.bit()) == 0
    }
}

/// The candidates of each action, and then none for a number that is no action.
const CANDIDATES: [u32; HALF_TURN + 2] = {
    let mut bits = [0; _];
    bits[LEFT] = Candidate::LEFT.bit();
    bits[RIGHT] = Candidate::RIGHT.bit();
    bits[ROTATE] = 0b11111 * Candidate::ANTICLOCKWISE.bit();
    bits[ROTATE_CLOCKWISE] = 0b11111 * Candidate::CLOCKWISE.bit();
    bits[HALF_TURN] = 0b11_1111 * Candidate::HALF_TURN.bit();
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
    offset: Offset,
    arrival: Arrival,
}

/// For each cell of a set of candidates, its byte and its bit in [`Surroundings::around`]. A
/// candidate that is no move has no bits, and so always fits.
#[derive(Clone, Copy, Default)]
struct Cells {
    bytes: [[u8; LANES]; 4],
    bits: [[u8; LANES]; 4],
}

impl Cells {
    /// One bit for each candidate that fits.
    #[inline(always)]
    fn fit<S: Simd>(&self, open: U8s<S>) -> u32 {
        let mut blocked = U8s::zero(open.simd());
        // Each of two blocks tests one cell.
        for start in [0, 2 * LANES] {
            let bytes = U8s::load(open.simd(), &self.bytes.as_flattened()[start..]);
            let bits = U8s::load(open.simd(), &self.bits.as_flattened()[start..]);
            blocked |= bits.and_not(open.shuffle(bytes));
        }
        let fits = blocked.zeros().high_bits() as u32;
        fits & fits >> LANES
    }
}

/// The candidates of one piece in one turn.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Probe {
    sets: [Cells; 2],
    changes: [Change; 2 * LANES],
}

impl Probe {
    fn new(table: Kicks, piece: Piece, turns: usize) -> Self {
        let moved = |offset| Change {
            turns: turns as u8,
            offset,
            arrival: Arrival::Moved,
        };
        let mut probe = Self {
            sets: Default::default(),
            changes: [moved((0, 0)); _],
        };
        probe.set(Candidate::LEFT.0, piece, moved((0, -1)));
        probe.set(Candidate::RIGHT.0, piece, moved((0, 1)));
        probe.set(Candidate::FALL.0, piece, moved((1, 0)));
        let mut add_kicks = |first: Candidate, to: usize, offsets: &[Offset]| {
            for (kick, &offset) in offsets.iter().enumerate() {
                // None of a half turn's kicks counts as the fifth.
                let number = kick * usize::from(first != Candidate::HALF_TURN);
                let change = Change {
                    turns: to as u8,
                    offset,
                    arrival: Arrival::by_kick(piece, number),
                };
                probe.set(first.0 + kick as u8, piece, change);
            }
        };
        for first in [Candidate::ANTICLOCKWISE, Candidate::CLOCKWISE] {
            let clockwise = first == Candidate::CLOCKWISE;
            let (to, offsets) = kicks::quarter_turn(table, piece == Piece::I, turns, clockwise);
            add_kicks(first, to, &offsets);
        }
        let (to, mut offsets) = kicks::half_turn(turns);
        if table == Kicks::Srs {
            // A kick that is tried again fails again.
            let first = offsets[0];
            offsets[kicks::SRS_HALF_TURN_KICKS..].fill(first);
        }
        add_kicks(Candidate::HALF_TURN, to, &offsets);
        probe
    }

    fn set(&mut self, lane: u8, piece: Piece, change: Change) {
        let (lane, (down, right)) = (usize::from(lane), change.offset);
        self.changes[lane] = change;
        let shape = &SHAPES[piece as usize][usize::from(change.turns)];
        for (cell, (row, col)) in shape.cells.into_iter().enumerate() {
            let set = &mut self.sets[lane / LANES];
            set.bytes[cell][lane % LANES] = 2 * (2 + down + row) as u8;
            set.bits[cell][lane % LANES] = 1 << (2 + right + col);
        }
    }
}

/// The candidates of every piece and turn, under some options.
#[derive(Clone, Copy)]
pub(super) struct Probes {
    all: &'static [[Probe; 4]; 7],
    pub(super) rotation: Rotation,
}

impl Probes {
    #[inline(always)]
    pub(super) fn of(rotation: Rotation) -> Self {
        static TABLES: [OnceLock<[[Probe; 4]; 7]>; Kicks::NAMES.len()] =
            [const { OnceLock::new() }; _];
        let kicks = rotation.kicks;
        let turns = |piece| std::array::from_fn(|turns| Probe::new(kicks, piece, turns));
        let all = TABLES[kicks as usize].get_or_init(|| Piece::ALL.map(turns));
        Self { all, rotation }
    }

    #[inline(always)]
    fn probe(self, pose: &Pose) -> &'static Probe {
        &self.all[pose.piece as usize][usize::from(pose.turns % 4)]
    }

    #[inline(always)]
    pub(super) fn moves<S: Simd>(self, simd: S, field: &impl Surroundings, play: &Play) -> Moves {
        if play.is_over {
            return Moves::NONE;
        }
        let (pose, [first, second]) = (&play.pose, &self.probe(&play.pose).sets);
        let open = field.around(simd.x32(), pose.row, pose.col).cast();
        let mut fits = first.fit(open) ^ u32::from(play.has_held) << Candidate::HOLD.0;
        if self.rotation.half_turns {
            fits |= second.fit(open) << LANES & CANDIDATES[HALF_TURN];
        }
        Moves(fits)
    }

    /// Makes a candidate's move, if it is one.
    #[inline(always)]
    pub(super) fn apply(self, candidate: Candidate, pose: &mut Pose) {
        let change = &self.probe(pose).changes[usize::from(candidate.0) % (2 * LANES)];
        pose.turns = change.turns;
        pose.row += change.offset.0;
        pose.col += change.offset.1;
        pose.arrival = select_unpredictable(candidate.is_move(), change.arrival, pose.arrival);
    }
}

/// One bit for each candidate that is possible.
#[derive(Clone, Copy)]
pub(super) struct Moves(u32);

impl Moves {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn is_resting(self) -> bool {
        self.0 & Candidate::FALL.bit() == 0
    }

    /// One bit for each legal action.
    #[inline(always)]
    pub(super) fn actions<S: Simd>(self, simd: S) -> u16 {
        let fits = U16s::from_fn(simd.x16(), |action| CANDIDATES[action] as u16) & self.0 as u16;
        let keys = !(fits.pack(fits).cast::<u8>().zeros().high_bits() as u8);
        u16::from(keys) | u16::from(self.0 >> LANES != 0) << NUM_ACTIONS
    }

    /// What an action does: the first of its candidates that is possible.
    #[inline(always)]
    pub(super) fn first(self, action: usize) -> Candidate {
        let possible = self.0 & CANDIDATES[action.min(HALF_TURN + 1)];
        Candidate((possible | Candidate::STAY.bit()).trailing_zeros() as u8)
    }
}
