//! What a search works on.

use crate::error::bail;
use crate::rules::Rules;
use crate::{ActionSet, Board, LastStep, Result, Rng};

/// All that decides legality, reward and chance, except time.
///
/// A position is a plain value with no generator and no heap: `Copy`, `Eq` and `Hash`. The trait
/// is sealed.
///
/// ```
/// use gridrules::{Game2048, Options, Position};
///
/// /// The points to expect from the best `depth` moves.
/// fn expectimax<P: Position>(position: &P, depth: u32) -> f64 {
///     let afterstates = position.distinct_actions().into_iter().flat_map(|a| position.afterstate(a));
///     afterstates.filter(|_| depth > 0).fold(0.0, |best, after| {
///         let later = after.outcomes().map(|outcome| {
///             outcome.probability * expectimax(&after.apply(outcome).unwrap(), depth - 1)
///         });
///         best.max(after.reward() as f64 + later.sum::<f64>())
///     })
/// }
///
/// let game = Game2048::new(&Options::new().seed(7))?;
/// assert!(expectimax(game.position(), 3) >= 4.0);
/// # Ok::<(), gridrules::Error>(())
/// ```
///
/// The methods that change a position in place are the crate's own:
///
/// ```compile_fail
/// fn cheat<P: gridrules::Position>(position: &mut P) {
///     position.act(0);
/// }
/// ```
#[allow(private_bounds, reason = "it seals the trait and hides its other half")]
pub trait Position: Rules {
    /// The board's height.
    fn rows(&self) -> usize;

    /// The board's width.
    fn cols(&self) -> usize;

    /// The actions are `0..num_actions`.
    fn num_actions(&self) -> usize;

    /// Writes the board, row after row.
    ///
    /// # Panics
    ///
    /// If `cells` is not `rows * cols` long.
    fn write_board(&self, cells: &mut [u8]);

    /// A copy of the board.
    fn board(&self) -> Board {
        Board::written(self.rows(), self.cols(), |cells| self.write_board(cells))
    }

    /// The legal actions.
    fn legal_actions(&self) -> ActionSet;

    /// The legal actions that a search needs to try: in SameGame, one for each group.
    #[inline]
    fn distinct_actions(&self) -> ActionSet {
        self.legal_actions()
    }

    /// Whether the action is in range and legal.
    fn is_legal(&self, action: usize) -> bool;

    /// Whether no action is legal.
    fn is_over(&self) -> bool;

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    fn is_won(&self) -> bool;

    /// What a legal action leads to, before any chance.
    #[inline]
    fn afterstate(&self, action: usize) -> Option<Afterstate<Self>> {
        let mut after = Afterstate {
            position: *self,
            reward: 0,
        };
        after.reward = after.position.act(action)?.points;
        Some(after)
    }

    /// The cells that an action would remove, in ascending order. None, if it is not legal.
    fn would_remove(&self, action: usize) -> Vec<usize> {
        let mut step = LastStep {
            action,
            ..LastStep::default()
        };
        if self.is_legal(action) {
            self.describe(None, &mut step);
        }
        step.cleared_cells
    }
}

/// One way in which chance can answer an action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The cell of 2048's new tile.
    pub cell: Option<usize>,
    /// That tile's exponent, or the number of the piece that Tetris draws. With no draw, `None`.
    pub value: Option<u8>,
    /// How likely it is.
    pub probability: f64,
}

impl Outcome {
    /// The only outcome of an action that draws nothing.
    pub const CERTAIN: Self = Self {
        cell: None,
        value: None,
        probability: 1.0,
    };
}

/// The state between an action and its draw. See [`Position`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Afterstate<P> {
    pub(crate) position: P,
    pub(crate) reward: i64,
}

impl<P: Position> Afterstate<P> {
    /// The points of the action.
    #[inline]
    pub fn reward(&self) -> i64 {
        self.reward
    }

    /// A copy of the board.
    pub fn board(&self) -> Board {
        self.position.board()
    }

    /// See [`Position::write_board`].
    #[inline]
    pub fn write_board(&self, cells: &mut [u8]) {
        self.position.write_board(cells);
    }

    /// The outcomes, whose probabilities sum to 1. With no draw, that is [`Outcome::CERTAIN`].
    #[inline]
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let draws = self.position.awaits_draw();
        let drawn = self.position.outcomes().take_while(move |_| draws);
        drawn.chain((!draws).then_some(Outcome::CERTAIN))
    }

    /// The position after one of the [outcomes](Self::outcomes). Any other is an error.
    #[inline]
    pub fn apply(&self, outcome: Outcome) -> Result<P> {
        let mut position = self.position;
        let possible = if position.awaits_draw() {
            position.resolve(outcome)
        } else {
            outcome == Outcome::CERTAIN
        };
        if !possible {
            bail!(
                Action,
                "this afterstate cannot have the outcome {outcome:?}"
            );
        }
        Ok(position)
    }

    /// The position after a random outcome.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> P {
        let mut position = self.position;
        if position.awaits_draw() {
            position.draw(rng);
        }
        position
    }
}
