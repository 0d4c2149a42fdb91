//! A game played side by side with the plain reference.

use gridrules::tetris::TetrisInput;
use gridrules::traits::Lanes;
use gridrules::{AnyPosition, Board, Input, Options, Rng, engine};
use gridrules_reference::Game as Reference;
use gridrules_reference::vectors::Snapshot;

use crate::common::{random_input, snapshot};

/// A game and its reference, which get the same inputs.
pub struct Pair<P: Lanes, R> {
    pub game: engine::Game<P>,
    pub reference: R,
}

impl<P: Lanes, R: Reference> Pair<P, R>
where
    AnyPosition: From<P::Position>,
{
    pub fn new(options: Options, plain: R::Options, board: Option<Board>, rng: &mut Rng) -> Self {
        let mut wide = || u64::from(rng.below(u32::MAX)) << rng.below(33);
        let (seed, episode) = (wide(), wide());
        let options = options.seed(seed).episode(episode);
        let (reference, options) = match board {
            Some(board) => (
                R::from_board(plain, board.cells(), seed, episode),
                options.board(board),
            ),
            None => (R::deal(plain, seed, episode), options),
        };
        let pair = Self {
            game: engine::Game::new(&options).unwrap(),
            reference,
        };
        pair.compare();
        pair
    }

    fn compare(&self) {
        let Self { game, reference } = self;
        assert_eq!(
            snapshot(game),
            Snapshot::of(reference),
            "{}\n{game}",
            game.spec()
        );
        assert_eq!(game.is_won(), reference.is_won());
        let mut picture = vec![0; reference.board().len()];
        reference.write_observation(&mut picture);
        assert_eq!(game.picture().cells(), picture);
    }

    pub fn apply(&mut self, input: Input) {
        let expected = match input {
            Input::Step(action) => self.reference.step(action).unwrap_or(0),
            Input::Advance(ms) => self.reference.advance(ms),
            Input::Reseed { seed, episode } => {
                self.reference.reseed(seed, episode);
                0
            }
            other => match TetrisInput::of(other).expect("only Cross Clear has levels") {
                TetrisInput::Place { cells, spin, hold } => {
                    let [a, b, c, d] = cells.map(|(row, col)| 10 * row as usize + col as usize);
                    let numbers = [a, b, c, d, spin as usize, hold.into()];
                    self.reference.place(numbers).unwrap()
                }
                TetrisInput::Garbage { rows, hole } => {
                    self.reference.add_garbage(rows, hole);
                    0
                }
                TetrisInput::Rise { rows, hole } => {
                    self.reference.rise(rows, hole);
                    0
                }
                _ => unreachable!(),
            },
        };
        assert_eq!(input.apply(&mut self.game), Ok(expected), "{input:?}");
        self.compare();
    }

    /// Plays up to `most` inputs, and calls `check` at the start and after each.
    pub fn play_checking(
        &mut self,
        most: usize,
        rng: &mut Rng,
        check: impl Fn(&engine::Game<P>, &R),
    ) {
        check(&self.game, &self.reference);
        for _ in 0..most {
            let was_over = self.game.is_over();
            self.apply(random_input(&self.game, rng));
            check(&self.game, &self.reference);
            if was_over {
                break;
            }
        }
    }

    pub fn play(&mut self, most: usize, rng: &mut Rng) {
        self.play_checking(most, rng, |_, _| ());
    }
}
