//! The rules as pure functions over arrays of boards, for search and learning.

mod jobs;
mod records;
mod room;

use std::fmt::{self, Display};
use std::sync::Arc;

pub(crate) use self::jobs::{Job, Worker};
use self::jobs::{Rollouts, Tally, Work};
pub use self::records::{Afterstates, Boards, Children, Positions, Shape, Transitions};
pub use self::room::Call;
use self::room::zeros;
use super::checked_actions::copy_checked;
use super::dealer::Dealer;
use super::kind::{Includes, Kind};
use crate::base::error::{bail, ensure};
use crate::base::vector::Kernel;
use crate::base::{ErrorKind, Options, Result, Spec};
use crate::traits::Lanes;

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
pub struct Model<K: Kind> {
    worker: Arc<dyn Work<K>>,
    name: &'static str,
    options: Arc<Options>,
    shape: Shape,
    board_is_enough: bool,
    has_chance: bool,
    has_few_actions: bool,
    /// Whether a board with its state is a whole position.
    holds_positions: bool,
}

impl<R: Lanes> Model<R> {
    /// The model of these options. A seed or an episode among them makes no difference.
    pub fn new(options: &Options) -> Result<Self> {
        Self::of_rules::<R>(options)
    }
}

impl<K: Kind> Model<K> {
    /// The most that one call gives. More is refused before any of it is allocated.
    pub const MAX_OUTPUT_BYTES: usize = room::MAX_OUTPUT_BYTES;

    pub(crate) fn of_rules<R: Lanes>(options: &Options) -> Result<Self>
    where
        K: Includes<R>,
    {
        let worker = Worker::new(Dealer::<R>::new(options)?)?;
        let model = Self::of_worker(worker.into());
        model.check_whole().map(|()| model)
    }

    fn check_whole(&self) -> Result<()> {
        ensure!(
            self.holds_positions,
            Spec,
            "a position of {} is more than its board, so its model needs `Lanes::state_names`",
            self.name
        );
        Ok(())
    }

    pub(super) fn of_worker<R: Lanes>(worker: Arc<Worker<R>>) -> Self
    where
        K: Includes<R>,
    {
        Self {
            name: R::NAME,
            options: Arc::clone(&worker.dealer.options),
            shape: worker.shape,
            board_is_enough: R::BOARD_IS_ENOUGH,
            has_chance: R::HAS_CHANCE,
            has_few_actions: R::HAS_FEW_ACTIONS
                && worker.shape.state_names.is_empty()
                && R::FEATURE_NAMES.is_empty(),
            holds_positions: !worker.shape.state_names.is_empty()
                || R::save(&worker.blank).is_empty(),
            worker,
        }
    }

    /// The game's name and options, with no seed or board.
    pub fn spec(&self) -> Spec {
        Spec::new(self.name, Options::clone(&self.options))
    }

    /// The shapes of one board's arrays.
    pub fn shape(&self) -> &Shape {
        &self.shape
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
        let mut next = self.shape.transitions(seeds.len())?;
        self.worker.deal(seeds, &mut next).map(|()| next)
    }

    /// For each board, whether each action is legal. None is in a game that is over.
    pub fn action_masks<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Vec<bool>> {
        let (boards, count) = self.counted(boards.into())?;
        self.shape.check_room(Call::Masks, count)?;
        let mut masks = zeros(count * self.shape.num_actions)?;
        self.worker.run(boards, &mut Job::Masks(&mut masks))?;
        Ok(masks)
    }

    /// What every action of each board leads to, before any chance.
    pub fn afterstates<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Afterstates> {
        let (boards, count) = self.counted(boards.into())?;
        let mut after = self.shape.afterstates(count, true, false)?;
        self.worker.run(boards, &mut Job::Afterstates(&mut after))?;
        Ok(after)
    }

    /// The same as a flat list, with only the legal actions, and in SameGame one for each group. It
    /// has their [features](Shape::feature_names) too.
    pub fn children<'a>(&self, boards: impl Into<Boards<'a>>) -> Result<Children> {
        let (boards, count) = self.counted(boards.into())?;
        self.children_of(count, true, &|job| self.worker.run(boards, job))
    }

    /// The children of the `count` positions that `run` does its jobs on.
    pub(super) fn children_of(
        &self,
        count: usize,
        with_boards: bool,
        run: &dyn Fn(&mut Job<'_>) -> Result<()>,
    ) -> Result<Children> {
        if self.has_few_actions
            && let Ok(mut after) = self.shape.afterstates(count, with_boards, false)
        {
            run(&mut Job::Afterstates(&mut after))?;
            return self.shape.keep_legal(after, with_boards);
        }
        self.shape.children(with_boards, run)
    }

    /// For each afterstate, the probability of each outcome.
    ///
    /// In 2048 an outcome is twice the new tile's cell, plus 1 for a 4. In Tetris it is the number
    /// of the piece that is drawn. Where nothing is drawn, the one outcome is 0.
    pub fn chances<'a>(&self, afterstates: impl Into<Boards<'a>>) -> Result<Vec<f64>> {
        let (boards, count) = self.counted(afterstates.into())?;
        self.shape.check_room(Call::Chances, count)?;
        let mut chances = zeros(count * self.shape.num_outcomes)?;
        self.worker.run(boards, &mut Job::Chances(&mut chances))?;
        Ok(chances)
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
        let (boards, count) = self.counted(afterstates.into())?;
        check_length("outcomes", outcomes.len(), count)?;
        let (mut next, mut checked) = (self.shape.transitions(count)?, zeros(count)?);
        let bound = self.shape.num_outcomes;
        if let Err((index, _)) = copy_checked(Kernel::chosen(), bound, outcomes, &mut checked) {
            let outcome = outcomes[index];
            bail!(Action, "board {index} cannot have the outcome {outcome}");
        }
        self.worker
            .run(boards, &mut Job::Apply(&checked, &mut next))?;
        Ok(next)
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
        let (boards, count) = self.counted(boards.into())?;
        check_length("actions", actions.len(), count)?;
        if self.has_chance || !words.is_empty() {
            check_length("words", words.len(), count)?;
        }
        let (mut next, mut checked) = (self.shape.transitions(count)?, zeros(count)?);
        copy_checked(
            Kernel::chosen(),
            self.shape.num_actions,
            actions,
            &mut checked,
        )
        .map_err(|(index, error)| error.within(ErrorKind::Action, format_args!("board {index}")))?;
        self.worker
            .run(boards, &mut Job::Step(&checked, words, &mut next))?;
        Ok(next)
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
        let (boards, starts) = self.counted(boards.into())?;
        self.shape.check_room(Call::Rollouts(count), starts)?;
        let mut points = zeros(starts * count)?;
        self.roll_out(boards, count, seed, max_moves, Tally::Points(&mut points))?;
        Ok(points)
    }

    /// For each board, the share of the same games as in [`Self::rollouts`] that are won. `count` is
    /// 1 or more.
    ///
    /// ```
    /// use gridrules::Model;
    /// use gridrules::model::Boards;
    ///
    /// let model: Model = "samegame(rows=1,cols=4)".parse()?;
    /// let boards = Boards::new(&[1, 2, 2, 1, 1, 2, 2, 3]);
    /// assert_eq!(model.win_rates(boards, 10, 7, None)?, [1.0, 0.0]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn win_rates<'a>(
        &self,
        boards: impl Into<Boards<'a>>,
        count: usize,
        seed: u64,
        max_moves: Option<u64>,
    ) -> Result<Vec<f64>> {
        ensure!(
            count > 0,
            Batch,
            "a win rate needs a count of 1 game or more, not 0"
        );
        let (boards, starts) = self.counted(boards.into())?;
        self.shape.check_room(Call::Rollouts(1), starts)?;
        let mut wins = zeros(starts)?;
        self.roll_out(boards, count, seed, max_moves, Tally::Wins(&mut wins))?;
        wins.iter_mut().for_each(|wins| *wins /= count as f64);
        Ok(wins)
    }

    fn roll_out(
        &self,
        boards: Boards<'_>,
        count: usize,
        seed: u64,
        max_moves: Option<u64>,
        tally: Tally<'_>,
    ) -> Result<()> {
        // A bad board is refused before the long work, not in the middle of it.
        self.worker.run(boards, &mut Job::Check)?;
        let games = Rollouts {
            count,
            seed,
            max_moves: max_moves.unwrap_or(u64::MAX),
            tally,
            work: 0,
        };
        self.worker.run(boards, &mut Job::Rollouts(games))
    }

    /// The position of one board, for a bot or a search of your own.
    pub fn position<'a>(&self, board: impl Into<Boards<'a>>) -> Result<K::Position> {
        self.worker.position(self.only(board.into())?)
    }

    /// The afterstate of one board, whose action scored `reward`.
    pub fn afterstate<'a>(
        &self,
        board: impl Into<Boards<'a>>,
        reward: i64,
    ) -> Result<K::Afterstate> {
        self.worker.afterstate(self.only(board.into())?, reward)
    }

    fn only<'a>(&self, board: Boards<'a>) -> Result<Boards<'a>> {
        let (board, count) = self.counted(board)?;
        ensure!(count == 1, Batch, "there must be one board, not {count}");
        Ok(board)
    }

    /// The boards and how many they are, if the arrays fit each other.
    fn counted<'a>(&self, boards: Boards<'a>) -> Result<(Boards<'a>, usize)> {
        self.check_whole()?;
        let (Boards { cells, states }, Shape { rows, cols, .. }) = (boards, self.shape);
        let (count, entries) = (cells.len() / (rows * cols), self.shape.state_names.len());
        let name = self.name;
        ensure!(
            cells.len() == count * rows * cols,
            Batch,
            "{} cells are no whole number of {rows} x {cols} boards",
            cells.len()
        );
        if states.len() == count * entries || states.is_empty() && self.board_is_enough {
            Ok((boards, count))
        } else if entries == 0 {
            bail!(Batch, "a position of {name} is its board, and has no state")
        } else if states.is_empty() {
            bail!(
                Batch,
                "a position of {name} is more than its board, so give its state too"
            )
        } else {
            let (wanted, given) = (count * entries, states.len());
            bail!(
                Batch,
                "the states of {count} boards have {wanted} entries, not {given}"
            )
        }
    }
}

impl<K: Kind> Clone for Model<K> {
    fn clone(&self) -> Self {
        Self {
            worker: Arc::clone(&self.worker),
            options: Arc::clone(&self.options),
            ..*self
        }
    }
}

impl<K: Kind> fmt::Debug for Model<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({})", self.spec())
    }
}

fn check_length(what: &str, length: usize, count: usize) -> Result<()> {
    ensure!(
        length == count,
        Batch,
        "there are {count} boards, but {length} {what}"
    );
    Ok(())
}
