//! The rules as pure functions over arrays of boards, for search and learning.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::list::{AnyAfterstate, AnyModel, AnyPosition, Bulk, each};
use super::position::Listed;
use crate::base::{Afterstate, Error, Result, Spec};
#[doc(hidden)]
pub use crate::engine::model::Call;
use crate::engine::model::{self, take_apart};
pub use crate::engine::model::{Afterstates, Boards, Children, Positions, Shape, Transitions};
use crate::traits::Stage;

/// A game's rules as pure functions: boards in, boards out. It holds no game, and knows no time.
///
/// Each call takes any number of boards, one after another, and in Tetris and Cross Clear their
/// [states](Shape::state_names). What one call gives, the next can take by reference. A board that
/// no game can hold is an error that names its index.
///
/// ```
/// use gridrules::Model;
/// use gridrules::model::Boards;
///
/// let model: Model = "2048(rows=2,cols=2)".parse()?;
/// let children = model.children(Boards::new(&[1, 1, 2, 3]))?;
/// assert_eq!((&children.actions, &children.rewards), (&vec![0, 2], &vec![4.0, 4.0]));
/// assert_eq!(children.boards, [2, 0, 2, 3, 0, 2, 2, 3]);
///
/// // An outcome is twice the new tile's cell, plus 1 for a 4.
/// assert_eq!(model.chances(&children)?[..4], [0.0, 0.0, 0.9, 0.1]);
/// assert_eq!(model.apply(&children, &[3, 0])?.boards, [2, 2, 2, 3, 1, 2, 2, 3]);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone)]
pub struct Model(pub(super) Box<AnyModel>);

impl Model {
    /// The most that one call gives. More is refused before any of it is allocated.
    pub const MAX_OUTPUT_BYTES: usize = model::MAX_OUTPUT_BYTES;

    /// The model of a spec's game and options. A seed or an episode in it makes no difference.
    pub fn new(spec: &Spec) -> Result<Self> {
        Ok(Self((Bulk::find(spec)?.new_model)(&spec.options)?.into()))
    }

    /// The game's name and options, with no seed or board.
    pub fn spec(&self) -> Spec {
        each!(AnyModel, &*self.0, model => model.spec())
    }

    /// The shapes of one board's arrays.
    pub fn shape(&self) -> &Shape {
        each!(AnyModel, &*self.0, model => model.shape())
    }

    /// The start of episode 0 of each seed, on the spec's board if it has one.
    ///
    /// ```
    /// use gridrules::{AnyGame, Game, Model};
    ///
    /// let dealt = "samegame".parse::<Model>()?.deal(&[7])?;
    /// assert_eq!(dealt.boards, "samegame(seed=7)".parse::<AnyGame>()?.board().cells());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn deal(&self, seeds: &[u64]) -> Result<Transitions> {
        each!(AnyModel, &*self.0, model => model.deal(seeds))
    }

    /// For each board, whether each action is legal. None is in a game that is over.
    pub fn action_masks<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Vec<bool>> {
        self.masks_of(boards.into())
    }

    /// What every action of each board leads to, before any chance.
    pub fn afterstates<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Afterstates> {
        self.afterstates_of(boards.into())
    }

    /// The same as a flat list, with only the legal actions, and in SameGame one for each group.
    pub fn children<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Children> {
        self.children_of(boards.into())
    }

    /// For each afterstate, the probability of each outcome.
    ///
    /// In 2048 an outcome is twice the new tile's cell, plus 1 for a 4. In Tetris it is the number
    /// of the piece that is drawn. Where nothing is drawn, the one outcome is 0.
    pub fn chances<'a>(&self, afterstates: impl Into<Boards<'a>>) -> Result<Vec<f64>> {
        self.chances_of(afterstates.into())
    }

    /// Gives each afterstate an outcome. One whose [chance](Self::chances) is 0 is an error.
    pub fn apply<'a, O>(
        &self,
        afterstates: impl Into<Boards<'a>>,
        outcomes: &[O],
    ) -> Result<Transitions>
    where
        O: Copy + Display + TryInto<u16>,
    {
        let afterstates = afterstates.into();
        each!(AnyModel, &*self.0, model => model.apply(afterstates, outcomes))
    }

    /// Plays an action on each board, and has its word answer the chance as a game's generator
    /// would. A game without chance needs no words.
    ///
    /// An action that is not legal does nothing, and one out of range is an error.
    ///
    /// ```
    /// use gridrules::Model;
    /// use gridrules::model::Boards;
    /// use gridrules::twenty48::Direction;
    ///
    /// let model: Model = "2048(rows=2,cols=2)".parse()?;
    /// let next = model.step(Boards::new(&[1, 1, 0, 0]), &[Direction::Left], &[u32::MAX])?;
    /// assert_eq!((next.boards, next.rewards), (vec![2, 0, 0, 2], vec![4.0]));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn step<'a, A>(
        &self,
        boards: impl Into<Boards<'a>>,
        actions: &[A],
        words: &[u32],
    ) -> Result<Transitions>
    where
        A: Copy + Display + TryInto<u16>,
    {
        let boards = boards.into();
        each!(AnyModel, &*self.0, model => model.step(boards, actions, words))
    }

    /// For each board, the points of `count` games of random play, to the end or for `max_moves`.
    ///
    /// Board `i` draws its actions and its chance from [`Rng::new(seed, i)`](crate::Rng::new), one
    /// game after another. 2048 on a large board can last for hours, so give it a limit.
    ///
    /// ```
    /// use gridrules::Model;
    /// use gridrules::model::Boards;
    ///
    /// let model: Model = "samegame(rows=1,cols=4)".parse()?;
    /// assert_eq!(model.rollouts(Boards::new(&[1, 2, 2, 1]), 3, 7, None)?, [4, 4, 4]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn rollouts<'a>(
        &self,
        boards: impl Into<Boards<'a>>,
        count: usize,
        seed: u64,
        max_moves: Option<u64>,
    ) -> Result<Vec<i64>> {
        self.rollouts_of(boards.into(), count, seed, max_moves)
    }

    /// The position of one board, for a bot or a search of your own.
    pub fn position<'a>(&self, board: impl Into<Boards<'a>>) -> Result<AnyPosition> {
        let board = board.into();
        each!(AnyModel, &*self.0, model => model.only(board, Stage::Position).map(Into::into))
    }

    /// Undoes [`AnyAfterstate::take_apart`].
    #[doc(hidden)]
    pub fn afterstate(&self, board: Boards<'_>, reward: i64) -> Result<AnyAfterstate> {
        each!(AnyModel, &*self.0, model => {
            let position = model.only(board, Stage::Afterstate)?;
            Ok(Afterstate { position, reward }.into())
        })
    }
}

/// These are not generic, so that no caller's crate compiles every game's loops again.
impl Model {
    fn masks_of(&self, boards: Boards<'_>) -> Result<Vec<bool>> {
        each!(AnyModel, &*self.0, model => model.action_masks(boards))
    }

    fn afterstates_of(&self, boards: Boards<'_>) -> Result<Afterstates> {
        each!(AnyModel, &*self.0, model => model.afterstates(boards))
    }

    fn children_of(&self, boards: Boards<'_>) -> Result<Children> {
        each!(AnyModel, &*self.0, model => model.children(boards))
    }

    fn chances_of(&self, afterstates: Boards<'_>) -> Result<Vec<f64>> {
        each!(AnyModel, &*self.0, model => model.chances(afterstates))
    }

    fn rollouts_of(
        &self,
        boards: Boards<'_>,
        count: usize,
        seed: u64,
        max_moves: Option<u64>,
    ) -> Result<Vec<i64>> {
        each!(AnyModel, &*self.0, model => model.rollouts(boards, count, seed, max_moves))
    }
}

fn parts<P: Listed>(position: &P) -> (Spec, Positions) {
    take_apart::<P::ListedRules>(position)
}

impl AnyPosition {
    /// The spec, board and state from which [`Model::position`] makes it again.
    #[doc(hidden)]
    pub fn take_apart(&self) -> (Spec, Positions) {
        each!(Self, self, position => parts(position))
    }
}

impl AnyAfterstate {
    /// See [`AnyPosition::take_apart`].
    #[doc(hidden)]
    pub fn take_apart(&self) -> (Spec, Positions) {
        each!(Self, self, after => parts(&after.position))
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::new(&spec.parse()?)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({})", self.spec())
    }
}
