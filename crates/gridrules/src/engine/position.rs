//! What a search works on.

use std::fmt::Debug;
use std::hash::Hash;

use super::dealer::Dealer;
use super::game::would_remove;
use crate::base::error::bail;
use crate::base::{ActionSet, Afterstate, Board, Options, Outcome, Result, Rng, Spec};
use crate::traits::{Lanes, Rules, Show};

/// All that decides legality, reward and chance, except time.
///
/// A position is a plain value with no generator and no heap: `Copy`, `Eq` and `Hash`. One of your
/// own needs only to name its rules.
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
/// The functions that change a position in place belong to its rules:
///
/// ```compile_fail
/// fn cheat<P: gridrules::Position>(position: &mut P) {
///     position.act(0);
/// }
/// ```
pub trait Position: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The rules that it is a position of.
    type Rules: Lanes<Position = Self>;

    /// The board's height.
    #[inline]
    fn rows(&self) -> usize {
        Self::Rules::size(self).0
    }

    /// The board's width.
    #[inline]
    fn cols(&self) -> usize {
        Self::Rules::size(self).1
    }

    /// The actions are `0..num_actions`.
    #[inline]
    fn num_actions(&self) -> usize {
        Self::Rules::num_actions(self)
    }

    /// Writes the board, row after row.
    ///
    /// # Panics
    ///
    /// If `cells` is not `rows * cols` long.
    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        Self::Rules::write_board(self, cells);
    }

    /// A copy of the board.
    fn board(&self) -> Board {
        Self::Rules::board(self)
    }

    /// What it holds beside its board, as a [`Model`](crate::Model) takes that.
    ///
    /// ```
    /// use gridrules::Position;
    /// use gridrules::tetris::{Piece, ResearchOptions};
    ///
    /// let game = ResearchOptions::new().queue(&[Piece::T]).start()?;
    /// assert_eq!(game.position().state(), [Piece::T as u32]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    fn state(&self) -> Vec<u32> {
        let read = Self::Rules::options_of(self).read(Self::Rules::NAME, Self::Rules::configure);
        let (rules, _) = read.expect("a position's own options are valid");
        let mut state = vec![0; rules.state_names().len()];
        Self::Rules::write_state(self, &mut state);
        state
    }

    /// A spec whose [`Model`](crate::Model) makes this position again from its board and state.
    fn model_spec(&self) -> Spec {
        Spec::new(Self::Rules::NAME, Self::Rules::options_of(self))
    }

    /// The legal actions.
    #[inline]
    fn legal_actions(&self) -> ActionSet {
        Self::Rules::legal_actions(self)
    }

    /// The legal actions that a search needs to try: in SameGame, one for each group.
    #[inline]
    fn distinct_actions(&self) -> ActionSet {
        Self::Rules::distinct_actions(self)
    }

    /// Whether the action is in range and legal.
    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        Self::Rules::is_legal(self, action)
    }

    /// Whether no action is legal.
    #[inline]
    fn is_over(&self) -> bool {
        Self::Rules::is_over(self)
    }

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    #[inline]
    fn is_won(&self) -> bool {
        Self::Rules::is_won(self)
    }

    /// What a legal action leads to, before any chance.
    #[inline]
    fn afterstate(&self, action: usize) -> Option<Afterstate<Self>> {
        afterstate(self, action)
    }

    /// The cells that an action would remove, in ascending order. None, if it is not legal.
    fn would_remove(&self, action: usize) -> Vec<usize> {
        would_remove::<Self::Rules>(self, action)
    }
}

/// [`Position::afterstate`], in any type that holds one. Converting it afterwards would copy it again.
#[inline(always)]
pub(crate) fn afterstate<P: Position, A: From<Afterstate<P>>>(
    position: &P,
    action: usize,
) -> Option<A> {
    let mut position = *position;
    let reward = P::Rules::act(&mut position, action)?.points;
    Some(Afterstate { position, reward }.into())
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

    /// See [`Position::state`].
    pub fn state(&self) -> Vec<u32> {
        self.position.state()
    }

    /// See [`Position::model_spec`].
    pub fn model_spec(&self) -> Spec {
        self.position.model_spec()
    }

    /// See [`Position::write_board`].
    #[inline]
    pub fn write_board(&self, cells: &mut [u8]) {
        self.position.write_board(cells);
    }

    /// The outcomes, whose probabilities sum to 1. With no draw, that is [`Outcome::CERTAIN`].
    #[inline]
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let draws = P::Rules::awaits_chance(&self.position);
        let drawn = P::Rules::outcomes(&self.position).take_while(move |_| draws);
        drawn.chain((!draws).then_some(Outcome::CERTAIN))
    }

    /// The position after one of the [outcomes](Self::outcomes). Any other is an error.
    #[inline]
    pub fn apply(&self, outcome: Outcome) -> Result<P> {
        let mut position = self.position;
        let possible = if P::Rules::awaits_chance(&position) {
            P::Rules::resolve(&mut position, outcome)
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
        if P::Rules::awaits_chance(&position) {
            P::Rules::sample(&mut position, rng);
        }
        position
    }
}

/// The position that a game with these options starts from on this board.
pub(crate) fn dealt_on<P: Position>(board: &Board, options: Options) -> Result<P> {
    Dealer::<P::Rules>::new(&options.board(board.clone()))?.deal(&mut Rng::new(0, 0))
}
