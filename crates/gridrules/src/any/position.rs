//! What a search works on.

use std::fmt::Debug;
use std::hash::Hash;

use super::AnyPosition;
use crate::base::error::bail;
use crate::base::{ActionSet, Afterstate, Board, Options, Outcome, Result, Rng};
use crate::engine::{self, dealer::Dealer};
use crate::traits::{Modelled, Rules, Show};

/// Seals [`Position`], and leads from a position to its rules without bringing their methods along.
pub(crate) trait Listed:
    Copy + Eq + Hash + Debug + Send + Sync + Into<AnyPosition> + 'static
{
    type ListedRules: Modelled<Position = Self>;
}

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
#[allow(private_bounds, reason = "it seals the trait")]
pub trait Position: Listed {
    /// The board's height.
    #[inline]
    fn rows(&self) -> usize {
        Self::ListedRules::size(self).0
    }

    /// The board's width.
    #[inline]
    fn cols(&self) -> usize {
        Self::ListedRules::size(self).1
    }

    /// The actions are `0..num_actions`.
    #[inline]
    fn num_actions(&self) -> usize {
        Self::ListedRules::num_actions(self)
    }

    /// Writes the board, row after row.
    ///
    /// # Panics
    ///
    /// If `cells` is not `rows * cols` long.
    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        Self::ListedRules::write_board(self, cells);
    }

    /// A copy of the board.
    fn board(&self) -> Board {
        Self::ListedRules::board(self)
    }

    /// The legal actions.
    #[inline]
    fn legal_actions(&self) -> ActionSet {
        Self::ListedRules::legal_actions(self)
    }

    /// The legal actions that a search needs to try: in SameGame, one for each group.
    #[inline]
    fn distinct_actions(&self) -> ActionSet {
        Self::ListedRules::distinct_actions(self)
    }

    /// Whether the action is in range and legal.
    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        Self::ListedRules::is_legal(self, action)
    }

    /// Whether no action is legal.
    #[inline]
    fn is_over(&self) -> bool {
        Self::ListedRules::is_over(self)
    }

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    #[inline]
    fn is_won(&self) -> bool {
        Self::ListedRules::is_won(self)
    }

    /// What a legal action leads to, before any chance.
    #[inline]
    fn afterstate(&self, action: usize) -> Option<Afterstate<Self>> {
        let mut after = Afterstate {
            position: *self,
            reward: 0,
        };
        after.reward = Self::ListedRules::act(&mut after.position, action)?.points;
        Some(after)
    }

    /// The cells that an action would remove, in ascending order. None, if it is not legal.
    fn would_remove(&self, action: usize) -> Vec<usize> {
        engine::would_remove::<Self::ListedRules>(self, action)
    }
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
        let draws = P::ListedRules::awaits_chance(&self.position);
        let drawn = P::ListedRules::outcomes(&self.position).take_while(move |_| draws);
        drawn.chain((!draws).then_some(Outcome::CERTAIN))
    }

    /// The position after one of the [outcomes](Self::outcomes). Any other is an error.
    #[inline]
    pub fn apply(&self, outcome: Outcome) -> Result<P> {
        let mut position = self.position;
        let possible = if P::ListedRules::awaits_chance(&position) {
            P::ListedRules::resolve(&mut position, outcome)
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
        if P::ListedRules::awaits_chance(&position) {
            P::ListedRules::sample(&mut position, rng);
        }
        position
    }
}

/// The position that a game with these options starts from on this board.
pub(super) fn dealt_on<P: Position>(board: &Board, options: Options) -> Result<P> {
    Dealer::<P::ListedRules>::new(&options.board(board.clone()))?.deal(&mut Rng::new(0, 0))
}
