//! One of the games that are played side by side.

use gridrules::Rng;
use serde::{Deserialize, Serialize};

use super::super::Spawns;
use super::super::packed::Packed;
use super::Drill;
use super::worker::Course;
use crate::CurvePoint;

const WINNING_EXPONENT: u8 = 11;
/// Only every so many boards are candidates to go back to, which saves draws.
const MOVES_A_MARK: u32 = 16;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lane {
    pub(super) board: Packed,
    /// Any of the boards so far, each as likely as another.
    mark: Packed,
    moves: u32,
    score: u32,
    /// Whether it began with a deal or a drill's start, and not with a mark.
    is_whole: bool,
}

impl Lane {
    pub(super) fn new(spawns: Spawns, drill: Option<&Drill>, rng: &mut Rng) -> Self {
        let board = match drill {
            Some(drill) => drill.start(rng),
            None => Packed(0).spawned(spawns, rng).spawned(spawns, rng),
        };
        Self::starting(board, true)
    }

    fn starting(board: Packed, is_whole: bool) -> Self {
        Self {
            board,
            mark: board,
            moves: 0,
            score: 0,
            is_whole,
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        self.board.0 != 0 && self.mark.0 != 0
    }

    #[inline]
    pub(super) fn play(&mut self, slid: Packed, points: f32, spawns: Spawns, rng: &mut Rng) {
        self.board = slid.spawned(spawns, rng);
        self.moves = self.moves.saturating_add(1);
        self.score = self.score.saturating_add(points as u32);
        if self.moves.is_multiple_of(MOVES_A_MARK) && rng.below(self.moves / MOVES_A_MARK) == 0 {
            self.mark = self.board;
        }
    }

    /// Begins the next game, and gives what the last one adds to the curve.
    ///
    /// Going back to the mark spends more of the training on the large tiles, as Matsuzaki (2017) does.
    pub(super) fn end(&mut self, course: &Course, rng: &mut Rng) -> CurvePoint {
        let whole = u64::from(self.is_whole);
        let played = CurvePoint {
            games: whole,
            moves: self.moves.into(),
            points: whole * u64::from(self.score),
            wins: whole * u64::from(self.board.highest() >= WINNING_EXPONENT),
        };
        *self = match (rng.below(1000) as f32) < 1000.0 * course.restart {
            true => Self::starting(self.mark, false),
            false => Self::new(course.spawns, course.drill, rng),
        };
        played
    }
}
