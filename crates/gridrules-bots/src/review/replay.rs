//! Finds the moves among a replay's inputs.

use gridrules::tetris::{Placement, TetrisInput};
use gridrules::{AnyGame, Game, Input};

use super::report::{Counting, Moment};
use super::turn::{Found, Played, Turn};
use crate::Result;

pub(super) struct Follower {
    game: AnyGame,
    /// In Tetris, the game in which the falling piece appeared, and when that was.
    spawn: Option<(AnyGame, Moment)>,
    /// From 1: the piece of Tetris, or else the deal.
    count: u64,
    /// The input that is being taken, and how much of its time has passed.
    input: usize,
    wait_ms: u64,
}

impl Follower {
    pub(super) fn new(game: AnyGame) -> Self {
        let mut follower = Self {
            game,
            spawn: None,
            count: 1,
            input: 0,
            wait_ms: 0,
        };
        if follower.game.rows_cleared().is_some() {
            follower.spawn = Some((follower.game.clone(), follower.now()));
        }
        follower
    }

    /// Plays the input with this index, and gives the moves that it completes.
    pub(super) fn take(&mut self, index: usize, input: Input) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        (self.input, self.wait_ms) = (index, 0);
        if self.spawn.is_some() {
            self.steer(input, &mut found)?;
        } else {
            if let Input::Step(action) = input
                && self.game.legal_actions().contains(action)
            {
                let (at, game, played) = (self.now(), self.game.clone(), Played::Action(action));
                found.push(Found::Turn(Turn { at, game, played }));
            }
            self.count += u64::from(input == Input::NextLevel);
            self.game.play(input)?;
        }
        // A piece that appeared at the very end of this input belongs to the next.
        if let Some((_, at)) = &mut self.spawn
            && (at.input, at.wait_ms) == (index, self.wait_ms)
            && self.wait_ms > 0
        {
            (at.input, at.wait_ms) = (index + 1, 0);
        }
        Ok(found)
    }

    fn now(&self) -> Moment {
        let counting = match (self.game.rows_cleared(), self.game.has_clock()) {
            (Some(_), true) => Counting::Keys { piece: self.count },
            (Some(_), false) => Counting::Moves { round: 1 },
            (None, _) => Counting::Moves { round: self.count },
        };
        Moment {
            number: self.game.moves() + 1,
            input: self.input,
            wait_ms: self.wait_ms,
            counting,
        }
    }

    fn steer(&mut self, input: Input, found: &mut Vec<Found>) -> Result<()> {
        let before = self.game.clone();
        if !before.has_clock() {
            // One input is the whole move, so those before it that did nothing are no part of it.
            self.spawn = Some((before.clone(), self.now()));
        }
        self.game.play(input)?;
        let (start, at) = self.spawn.as_mut().expect("the game is Tetris");
        if let Some(TetrisInput::Garbage { .. } | TetrisInput::Rise { .. }) = TetrisInput::of(input)
        {
            // The piece is graded on the board that it locks on.
            if start.play(input).is_err() || start.is_over() {
                start.clone_from(&self.game);
            }
            (at.number, at.input, at.wait_ms) = (self.game.moves() + 1, self.input + 1, 0);
            return Ok(());
        }
        let has_locked = self.game.board() != before.board()
            || self.game.rows_cleared() != before.rows_cleared()
            || self.game.is_over() && !before.is_over() && !locked(&self.game).is_empty();
        match input {
            // Only the last lock is described, so the time is halved down to the moment of each.
            Input::Advance(ms @ 2..) if has_locked => {
                self.game = before;
                self.steer(Input::Advance(ms / 2), found)?;
                return self.steer(Input::Advance(ms - ms / 2), found);
            }
            Input::Advance(ms) => self.wait_ms += ms,
            _ => self.input += 1,
        }
        if has_locked {
            self.count += 1;
            let next = (self.game.clone(), self.now());
            let (game, at) = self.spawn.replace(next).expect("the game is Tetris");
            found.push(match last_placement(&game, &self.game) {
                Some(placement) => {
                    let played = Played::Piece(placement, None);
                    Found::Turn(Turn { at, game, played })
                }
                None => Found::skipped(at, "its piece could not get there from where it appeared"),
            });
        }
        Ok(())
    }
}

fn locked(game: &AnyGame) -> Vec<usize> {
    game.last_step().unwrap_or_default().locked
}

/// The placement of `start` that made the lock which `end` has just had.
fn last_placement(start: &AnyGame, end: &AnyGame) -> Option<Placement> {
    let position = start.any_position();
    let tetris = position.tetris().ok()?;
    match (start, end) {
        (AnyGame::PlacementTetris(own), _) => own.position().placement(end.last_step()?.action),
        (_, AnyGame::GuidelineTetris(own)) => {
            let last = own.last_placement()?;
            let place = |own: &Placement| (own.cells(), own.holds());
            let all = tetris.list_placements(true).into_iter();
            // After garbage, the spin that was played may be out of reach from the spawn.
            (all.filter(|own| place(own) == place(&last))).max_by_key(|own| *own == last)
        }
        _ => {
            let (cells, cols) = (locked(end), start.cols() as i32);
            let index = |(row, col)| usize::try_from(row * cols + col).ok();
            let covers = |own: &Placement| {
                (own.cells().into_iter().filter_map(index)).eq(cells.iter().copied())
            };
            tetris.list_placements(false).into_iter().find(covers)
        }
    }
}
