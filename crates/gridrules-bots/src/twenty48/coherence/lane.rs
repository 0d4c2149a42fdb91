//! One of the games that are played side by side.

use gridrules::Rng;
use serde::{Deserialize, Serialize};

use super::super::Spawns;
use super::super::packed::Packed;
use super::{Drill, Settings};
use crate::CurvePoint;

const WINNING_EXPONENT: u8 = 11;
/// Only every so many boards are candidates to go back to, which saves draws.
const MOVES_A_MARK: u32 = 16;
const RECENT: usize = 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lane {
    pub(super) board: Packed,
    /// Any of the boards so far, each as likely as another.
    mark: Packed,
    /// The latest candidates, newest first. Any that it has not had are empty.
    #[serde(default)]
    recent: [Packed; RECENT],
    moves: u32,
    /// Those of its moves that were made before the last retry.
    #[serde(default)]
    counted: u32,
    score: u32,
    /// Whether it began with a deal or a drill's start, and has not gone back.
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
            recent: Default::default(),
            moves: 0,
            counted: 0,
            score: 0,
            is_whole,
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        self.board.0 != 0 && self.mark.0 != 0 && self.counted <= self.moves
    }

    #[inline]
    pub(super) fn play(&mut self, slid: Packed, points: f32, spawns: Spawns, rng: &mut Rng) {
        self.board = slid.spawned(spawns, rng);
        self.moves = self.moves.saturating_add(1);
        self.score = self.score.saturating_add(points as u32);
        if self.moves.is_multiple_of(MOVES_A_MARK) {
            self.recent.rotate_right(1);
            self.recent[0] = self.board;
            if rng.below(self.moves / MOVES_A_MARK) == 0 {
                self.mark = self.board;
            }
        }
    }

    /// Begins the next game, and gives what the last one adds to the curve.
    ///
    /// A retry spends more of the training on the cramped boards where games are lost. Going back to
    /// the mark spends more on the large tiles, as Matsuzaki (2017) does.
    pub(super) fn end(
        &mut self,
        settings: Settings,
        drill: Option<&Drill>,
        rng: &mut Rng,
    ) -> CurvePoint {
        let whole = u64::from(self.is_whole);
        let played = CurvePoint {
            games: whole,
            moves: (self.moves - self.counted).into(),
            points: whole * u64::from(self.score),
            wins: whole * u64::from(self.board.highest() >= WINNING_EXPONENT),
        };
        let mut happens = |chance: f32| (rng.below(1000) as f32) < 1000.0 * chance;
        if settings.retry > 0.0 && self.recent[1].0 != 0 && happens(settings.retry) {
            self.retry();
        } else if happens(settings.restart) {
            *self = Self::starting(self.mark, false);
        } else {
            *self = Self::new(settings.spawns, drill, rng);
        }
        played
    }

    /// Takes back 16 to 31 moves, or 16 more if the last retry failed at once.
    fn retry(&mut self) {
        self.recent[0] = Packed::default();
        self.recent.rotate_left(1);
        self.moves -= self.moves % MOVES_A_MARK;
        (self.board, self.counted, self.is_whole) = (self.recent[0], self.moves, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_failed_retry_goes_further_back_and_counts_no_move_twice() {
        let settings = Settings {
            decay: 0.0,
            forgetting: 0.0,
            retry: 1.0,
            restart: 0.0,
            spawns: Spawns::USUAL,
        };
        let rng = &mut Rng::new(1, 0);
        let mut lane = Lane::new(settings.spawns, None, rng);
        let mut play = |lane: &mut Lane, number: u64| {
            lane.play(Packed(number), 1.0, settings.spawns, rng);
            lane.board
        };
        let boards = Vec::from_iter((1..=70).map(|number| play(&mut lane, number)));
        for (games, moves, back_to) in [(1, 70, 48), (0, 1, 32), (0, 1, 16)] {
            let played = lane.end(settings, None, &mut Rng::new(1, 0));
            assert_eq!((played.games, played.moves), (games, moves));
            assert_eq!(lane.board, boards[back_to - 1]);
            play(&mut lane, 1);
        }
        lane.end(settings, None, rng);
        assert!(lane.is_whole);
    }
}
