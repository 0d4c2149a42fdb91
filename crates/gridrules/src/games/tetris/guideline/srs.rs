//! The Super Rotation System: shapes that turn with their box, their moves, and T-spins.

use super::field::{Field, Room};
use super::kicks::{self, Kicks, Offset, Rotation};
use super::rule_set::RuleSet;
use crate::games::tetris::piece::{Piece, Placed, SHAPES};
use crate::games::tetris::{HALF_TURN, LEFT, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP, TICK};
use crate::games::tetris::{Placement, Spin};

const FIRST_VISIBLE_ROW: i32 = 20;

/// The corners of a T's box, clockwise from the top left. Those beside its point are numbers
/// `turns` and `turns + 1`.
pub(super) const CORNERS: [(i8, i8); 4] = [(0, 0), (0, 2), (2, 2), (2, 0)];

/// How a piece came to where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arrival {
    /// By a spawn, a shift or a fall. Any piece but T always counts as this.
    Moved,
    Rotated,
    FifthKick,
}

impl Arrival {
    pub(super) const ALL: [Self; 3] = [Self::Moved, Self::Rotated, Self::FifthKick];

    /// The arrival by a rotation's kick, counted from 0.
    #[inline(always)]
    pub(super) const fn by_kick(piece: Piece, number: usize) -> Self {
        match (piece, number) {
            (Piece::T, 4) => Self::FifthKick,
            (Piece::T, _) => Self::Rotated,
            _ => Self::Moved,
        }
    }
}

/// A piece with its clockwise turns and its box's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub(super) struct Pose {
    pub(super) piece: Piece,
    pub(super) turns: u8,
    pub(super) row: i8,
    pub(super) col: i8,
    pub(super) arrival: Arrival,
}

impl Placement {
    /// On the board of `guideline`, whether all of it is above the visible rows, which can
    /// [end the game](RuleSet::locks_out).
    #[inline]
    pub fn is_out_of_sight(&self) -> bool {
        i32::from(self.bottom) < FIRST_VISIBLE_ROW
    }
}

impl Pose {
    /// Where a placement has its piece.
    #[inline(always)]
    pub(super) fn of(placement: &Placement) -> Self {
        let at = placement.placed();
        Self {
            piece: placement.piece,
            turns: placement.turns,
            row: at.row as i8,
            col: at.col as i8,
            arrival: Arrival::Moved,
        }
    }

    /// Where a piece appears, before its first fall.
    #[inline]
    pub(super) fn spawn(piece: Piece) -> Self {
        Self {
            piece,
            turns: 0,
            row: 18,
            col: 3 + i8::from(piece == Piece::O),
            arrival: Arrival::Moved,
        }
    }

    /// Where it is after that fall, if it fits.
    #[inline(always)]
    pub(super) fn spawned(piece: Piece, field: &impl Room) -> Option<Self> {
        let pose = Self::spawn(piece);
        pose.fits(field)
            .then(|| pose.shifted(field, 1, 0).unwrap_or(pose))
    }

    #[inline(always)]
    pub(super) fn is_above_spawn(self) -> bool {
        self.row < Self::spawn(self.piece).row
    }

    /// The nearest place above its spawn at which it fits.
    #[cold]
    pub(super) fn spawned_higher(piece: Piece, field: &impl Room) -> Option<Self> {
        let spawn = Self::spawn(piece);
        (1..=spawn.row + 1).find_map(|lift| spawn.shifted(field, -lift, 0))
    }

    #[inline(always)]
    pub(super) fn placed(self) -> Placed {
        Placed {
            shape: &SHAPES[self.piece as usize][usize::from(self.turns % 4)],
            row: self.row.into(),
            col: self.col.into(),
        }
    }

    #[inline(always)]
    pub(super) fn fits(self, field: &impl Room) -> bool {
        field.has_room(self.placed())
    }

    #[inline(always)]
    pub(super) fn is_resting(self, field: &impl Field) -> bool {
        self.shifted(field, 1, 0).is_none()
    }

    #[inline(always)]
    pub(super) fn is_out_of_sight(self) -> bool {
        self.placed().bottom() < FIRST_VISIBLE_ROW
    }

    /// Where an action other than drop and hold moves it, if it does.
    #[inline(always)]
    pub(super) fn moved(
        self,
        field: &impl Field,
        rotation: Rotation,
        action: usize,
    ) -> Option<Self> {
        match action {
            LEFT => self.shifted(field, 0, -1),
            RIGHT => self.shifted(field, 0, 1),
            TICK | SOFT_DROP => self.shifted(field, 1, 0),
            ROTATE | ROTATE_CLOCKWISE => {
                self.rotated(field, rotation.kicks, action == ROTATE_CLOCKWISE)
            }
            HALF_TURN if rotation.half_turns => self.half_turned(field, rotation.kicks),
            _ => None,
        }
    }

    #[inline(always)]
    fn shifted(self, field: &impl Room, rows: i8, cols: i8) -> Option<Self> {
        let pose = Self {
            row: self.row + rows,
            col: self.col + cols,
            arrival: Arrival::Moved,
            ..self
        };
        pose.fits(field).then_some(pose)
    }

    #[inline(always)]
    fn rotated(self, field: &impl Field, kicks: Kicks, clockwise: bool) -> Option<Self> {
        let turns = (self.turns + if clockwise { 1 } else { 3 }) % 4;
        // The first kick nearly always fits.
        match (Self { turns, ..self }).shifted(field, 0, 0) {
            Some(pose) => Some(pose.arrived_by_kick(0)),
            None => self.rotated_with_kick(field, kicks, clockwise),
        }
    }

    #[inline(never)]
    fn rotated_with_kick(self, field: &impl Field, kicks: Kicks, clockwise: bool) -> Option<Self> {
        let (is_i, from) = (self.piece == Piece::I, usize::from(self.turns % 4));
        let (turns, offsets) = kicks::quarter_turn(kicks, is_i, from, clockwise);
        let (number, pose) = self.first_fit(field, turns, &offsets[1..])?;
        Some(pose.arrived_by_kick(1 + number))
    }

    #[inline(never)]
    fn half_turned(self, field: &impl Field, kicks: Kicks) -> Option<Self> {
        let (turns, offsets) = kicks::half_turn(usize::from(self.turns % 4));
        let tried = match kicks {
            Kicks::Srs => &offsets[..kicks::SRS_HALF_TURN_KICKS],
            Kicks::SrsPlus => &offsets,
        };
        // None of its kicks counts as the fifth.
        Some(self.first_fit(field, turns, tried)?.1.arrived_by_kick(0))
    }

    /// The first offset at which the piece fits with these turns, by its index.
    #[inline(always)]
    fn first_fit(
        self,
        field: &impl Field,
        turns: usize,
        offsets: &[Offset],
    ) -> Option<(usize, Self)> {
        let turns = turns as u8;
        offsets
            .iter()
            .enumerate()
            .find_map(|(index, &(rows, cols))| {
                Some((index, Self { turns, ..self }.shifted(field, rows, cols)?))
            })
    }

    #[inline(always)]
    fn arrived_by_kick(self, number: usize) -> Self {
        let arrival = Arrival::by_kick(self.piece, number);
        Self { arrival, ..self }
    }

    /// Where a drop takes it. A drop of no rows is no movement.
    #[inline]
    pub(super) fn dropped(self, field: &impl Field) -> Self {
        match field.depth_below(self.placed()) {
            0 => self,
            rows => Self {
                row: self.row + rows,
                arrival: Arrival::Moved,
                ..self
            },
        }
    }

    /// What a lock here counts as.
    #[inline]
    pub(super) fn spin(self, field: &impl Field, rules: RuleSet) -> Spin {
        match self.spin_by_corners(field, rules) {
            Spin::None if rules.table().spins_when_stuck && self.is_stuck(field) => Spin::Mini,
            spin => spin,
        }
    }

    /// Whether it can move no way. Most can move up.
    #[inline(always)]
    pub(super) fn is_stuck(self, field: &impl Room) -> bool {
        [(-1, 0), (0, -1), (0, 1), (1, 0)]
            .into_iter()
            .all(|(rows, cols)| self.shifted(field, rows, cols).is_none())
    }

    #[inline]
    pub(super) fn spin_by_corners(self, field: &impl Field, rules: RuleSet) -> Spin {
        if self.arrival == Arrival::Moved {
            return Spin::None;
        }
        let blocked = CORNERS.map(|(row, col)| field.blocks(self.row + row, self.col + col));
        let beside_point = |corner: u8| blocked[usize::from(self.turns + corner) % 4];
        let by_kick =
            self.arrival == Arrival::FifthKick && rules.counts_fifth_kick(self.turns.into());
        if blocked.iter().filter(|&&corner| corner).count() < 3 {
            Spin::None
        } else if by_kick || beside_point(0) && beside_point(1) {
            Spin::Full
        } else {
            Spin::Mini
        }
    }
}
