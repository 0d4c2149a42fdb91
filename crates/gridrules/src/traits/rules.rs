//! A game's rules, as pure functions of its position.

use std::fmt::Debug;
use std::hash::Hash;

use super::Clock;
use crate::base::{
    ActionSet, Board, Generator, InputKind, OptionReader, Options, Outcome, OwnInput, Result,
};

/// What a legal action, or passing time, did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The change of the score.
    pub points: i64,
    /// Whether the board changed. A batch truncates an episode in which it long has not.
    pub changed_board: bool,
}

impl Effect {
    /// A change of the board, for these points.
    pub const fn on_board(points: i64) -> Self {
        Self {
            points,
            changed_board: true,
        }
    }

    /// A move that leaves the board as it was, for these points.
    pub const fn off_board(points: i64) -> Self {
        Self {
            points,
            changed_board: false,
        }
    }

    /// Adds a later effect to this one.
    pub fn add(&mut self, later: Self) {
        self.points = self.points.saturating_add(later.points);
        self.changed_board |= later.changed_board;
    }
}

/// A game's rules. The type that implements it holds the game's checked options.
///
/// No method may depend on anything but its arguments, or replays and saves go astray. The
/// [module](super) has an example.
#[allow(
    unused_variables,
    reason = "the names document the defaults' arguments"
)]
pub trait Rules: Copy + Eq + Debug + Send + Sync + 'static {
    /// The name in specs and saves. Letter case, spaces, `-` and `_` do not count in it.
    const NAME: &'static str;
    /// The values of the option `preset` that this type plays, the default first.
    const PRESETS: &'static [&'static str] = &[];
    /// Whether any move is answered by chance. Such a game implements [`Self::awaits_chance`] and
    /// [`Self::sample`], and for a search also [`Self::outcomes`] and [`Self::resolve`].
    const HAS_CHANCE: bool = false;
    /// The kinds of input that [`Self::take_input`] takes.
    const OWN_INPUTS: &'static [&'static InputKind] = &[];
    /// Whether the action that completes such a move is all of it, so that a replay records that step.
    const MOVES_ARE_ACTIONS: bool = false;

    /// All that decides legality, reward and chance, except time.
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    /// All that depends on time, or `()`.
    type Clock: Clock<Self>;

    /// Reads each option, of 32 at most. The engine reads `seed`, `episode` and `board`.
    fn configure(options: &mut OptionReader<'_>) -> Result<Self>;

    /// Checks the cells of the option `board`, and gives its position. The board has the right size.
    fn read_board(&self, board: &Board) -> Result<Self::Position>;

    /// Starts a game, on what [`Self::read_board`] gave if there is a board. It must also do
    /// so with none, and must draw only from `rng`.
    fn deal(&self, given: Option<&Self::Position>, rng: &mut impl Generator) -> Self::Position;

    /// The board's rows and columns, each from 1 to 64. They depend only on the options.
    fn size(position: &Self::Position) -> (usize, usize);

    /// Writes the board, row after row.
    fn write_board(position: &Self::Position, cells: &mut [u8]);

    /// The actions are `0..num_actions`, from 1 to 2,048. That depends only on the options, and
    /// options that give another number are refused.
    fn num_actions(position: &Self::Position) -> usize;

    /// The legal actions. A game is over when it has none.
    fn legal_actions(position: &Self::Position) -> ActionSet;

    /// Plays an action up to its chance. One that is not legal must change nothing, and give `None`.
    fn act(position: &mut Self::Position, action: usize) -> Option<Effect>;

    /// Whether [`Self::act`] left chance to answer.
    fn awaits_chance(position: &Self::Position) -> bool {
        false
    }

    /// How the awaited chance can answer.
    fn outcomes(position: &Self::Position) -> impl Iterator<Item = Outcome> {
        std::iter::empty()
    }

    /// Has the generator answer the awaited chance.
    fn sample(position: &mut Self::Position, rng: &mut impl Generator) {}

    /// Gives the awaited chance this outcome, or returns false if it cannot have it.
    fn resolve(position: &mut Self::Position, outcome: Outcome) -> bool {
        false
    }

    /// The legal actions that a search needs to try, where several do the same.
    #[inline]
    fn distinct_actions(position: &Self::Position) -> ActionSet {
        Self::legal_actions(position)
    }

    /// Whether the action is in range and legal, if there is a quicker way to tell.
    #[inline]
    fn is_legal(position: &Self::Position, action: usize) -> bool {
        Self::legal_actions(position).contains(action)
    }

    /// Whether no action is legal, if there is a quicker way to tell.
    #[inline]
    fn is_over(position: &Self::Position) -> bool {
        Self::legal_actions(position).is_empty()
    }

    /// Whether the game is won, which need not end it.
    fn is_won(position: &Self::Position) -> bool {
        false
    }

    /// Takes one of [`Self::OWN_INPUTS`] in a game that is not over, and gives the legal action that
    /// completes it, if it is a move. One that is refused must change nothing.
    fn take_input(
        position: &mut Self::Position,
        rng: &mut impl Generator,
        input: OwnInput,
    ) -> Result<Option<usize>> {
        Ok(None)
    }

    /// The actions that win what [`Self::deal`] gives from this generator, if these options promise
    /// that some do. It draws as that does.
    fn clearing_line(&self, rng: &mut impl Generator) -> Option<Vec<usize>> {
        None
    }

    /// The options that follow this ended game, or `None` in a game without levels to pass.
    fn next_level(&self, position: &Self::Position) -> Option<Options> {
        None
    }
}

/// Makes a move: the action, its chance, and what they do to the clock.
#[inline(always)]
pub(crate) fn play<R: Rules>(
    position: &mut R::Position,
    clock: &mut R::Clock,
    rng: &mut impl Generator,
    action: usize,
) -> Option<Effect> {
    if clock.has_run_out() {
        return None;
    }
    clock.follow(
        position,
        action,
        #[inline(always)]
        |position| act_with_chance::<R>(position, rng, action),
    )
}

#[inline(always)]
pub(crate) fn act_with_chance<R: Rules>(
    position: &mut R::Position,
    rng: &mut impl Generator,
    action: usize,
) -> Option<Effect> {
    let effect = R::act(position, action)?;
    if R::awaits_chance(position) {
        R::sample(position, rng);
    }
    Some(effect)
}

/// Whether the game is over, by its position or by its clock.
#[inline(always)]
pub(crate) fn has_ended<R: Rules>(position: &R::Position, clock: &R::Clock) -> bool {
    clock.has_run_out() || R::is_over(position)
}
