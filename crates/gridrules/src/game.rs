//! One game in play.

use std::fmt;
use std::sync::Arc;

use crate::error::{bail, ensure};
use crate::state::{Dealer, State};
use crate::{
    ActionSet, AnyPosition, Board, Error, LastStep, Options, Position, Result, Spec, Tile, Value,
    render, save,
};

/// What [`Game::step`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The change of the score.
    pub reward: i64,
    /// Whether the action was legal. If not, nothing changed.
    pub legal: bool,
    /// Whether the game is now over.
    pub is_over: bool,
}

/// A position with its options, generator, score and clock.
///
/// `Display` draws a game as plain text, and in colour with `{:#}`. A clone carries the generator
/// and so knows the future, until it is [reseeded](Self::reseed).
///
/// ```
/// use gridrules::{CrossClear, Game, Options, Rng, Tetris};
///
/// fn play_at_random(mut game: impl Game) -> gridrules::Result<u64> {
///     let mut rng = Rng::new(0, 0);
///     while let Some(action) = game.legal_actions().choose(&mut rng) {
///         game.step(action)?;
///         game.advance(100);
///     }
///     Ok(game.moves())
/// }
///
/// let options = Options::new().seed(7);
/// assert!(play_at_random(Tetris::new(&options)?)? > 0);
/// assert!(play_at_random(CrossClear::new(&options)?)? > 0);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub trait Game: Clone + fmt::Debug + fmt::Display + Send + Sync + Sealed {
    /// The game's name, as in a spec.
    fn name(&self) -> &'static str;

    /// The name, the generator's seed and episode, and every option but the board.
    fn spec(&self) -> Spec;

    /// The generator's seed.
    fn seed(&self) -> u64;

    /// The generator's episode.
    fn episode(&self) -> u64;

    /// The board's height.
    fn rows(&self) -> usize;

    /// The board's width.
    fn cols(&self) -> usize;

    /// A copy of the board. In Tetris that is the locked cells.
    fn board(&self) -> Board;

    /// The board with the cells of a falling piece as 8.
    fn picture(&self) -> Board;

    /// How to draw each cell, row after row.
    fn tiles(&self) -> Vec<Tile>;

    /// How many rows at the top a drawing leaves out: 18 in `guideline` Tetris, else none.
    fn hidden_rows(&self) -> usize;

    /// The points so far.
    fn score(&self) -> i64;

    /// The number of legal steps so far.
    fn moves(&self) -> u64;

    /// Whether the game has ended. From then on no action is legal.
    fn is_over(&self) -> bool;

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    fn is_won(&self) -> bool;

    /// What else this game shows, by name. Each game's module lists the names.
    fn values(&self) -> Vec<(&'static str, Value)>;

    /// A copy of the position, whichever game this is. It does not know when time has run out.
    fn any_position(&self) -> AnyPosition;

    /// The actions are `0..num_actions`.
    fn num_actions(&self) -> usize;

    /// The legal actions.
    fn legal_actions(&self) -> ActionSet;

    /// The cells that an action would remove, in ascending order; none if it is not legal. An
    /// action out of range is an error.
    fn would_remove(&self, action: usize) -> Result<Vec<usize>>;

    /// Plays an action. One that is not legal changes nothing, and one out of range is an error.
    fn step(&mut self, action: usize) -> Result<Step>;

    /// Passes time, and returns the points scored meanwhile. A game without a clock ignores it.
    fn advance(&mut self, ms: u64) -> i64;

    /// What the last legal step did, or the last lock by the clock if that came later.
    fn last_step(&self) -> Option<LastStep>;

    /// Restarts the generator and changes nothing else.
    fn reseed(&mut self, seed: u64, episode: u64);

    /// Deals the next episode of a Cross Clear game that is over, a level up after a win.
    fn next_level(&mut self) -> Result<()>;

    /// The whole game as versioned JSON, for [`AnyGame::load`](crate::AnyGame::load) or
    /// [`GameOf::load`].
    fn save(&self) -> String;
}

/// Keeps [`Game`] free to grow.
pub trait Sealed {}

impl<P: Position> Sealed for GameOf<P> {}

/// The [`Game`] that is played on positions of type `P`. Each game has an alias for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOf<P: Position> {
    pub(crate) state: State<P>,
    pub(crate) config: P::Config,
    pub(crate) options: Arc<Options>,
    /// The last step's action and the position before it, from which the rest is worked out when
    /// asked for.
    pub(crate) last: Option<(usize, P)>,
}

impl<P: Position> GameOf<P> {
    /// Deals a game, or starts it from the option `board`.
    pub fn new(options: &Options) -> Result<Self> {
        let dealer = Dealer::new(options)?;
        let (seed, episode) = options.seed_and_episode()?;
        Ok(Self::resume(&dealer, dealer.deal(seed, episode)))
    }

    pub(crate) fn resume(dealer: &Dealer<P>, state: State<P>) -> Self {
        Self {
            config: dealer.config,
            options: Arc::clone(&dealer.options),
            last: None,
            state,
        }
    }

    /// Reads what [`Game::save`] wrote for this kind of game.
    ///
    /// ```
    /// use gridrules::{Game, Game2048, Options, Tetris};
    ///
    /// let game = Tetris::new(&Options::new().seed(7))?;
    /// assert_eq!(Tetris::load(&game.save())?, game);
    /// assert!(Game2048::load(&game.save()).is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn load(text: &str) -> Result<Self> {
        save::Save::read(text)?.into_game()
    }

    /// The position, for a search. It does not know when time has run out.
    #[inline]
    pub fn position(&self) -> &P {
        &self.state.position
    }
}

impl<P: Position> Game for GameOf<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn spec(&self) -> Spec {
        let options = Options::clone(&self.options);
        Spec::new(P::NAME, options.seed(self.seed()).episode(self.episode()))
    }

    fn seed(&self) -> u64 {
        self.state.rng.seed()
    }

    fn episode(&self) -> u64 {
        self.state.rng.episode()
    }

    fn rows(&self) -> usize {
        self.position().rows()
    }

    fn cols(&self) -> usize {
        self.position().cols()
    }

    fn board(&self) -> Board {
        self.position().board()
    }

    fn picture(&self) -> Board {
        let mut state = P::STATE_MAX.to_vec();
        Board::written(self.rows(), self.cols(), |cells| {
            self.position().observe(cells, &mut state)
        })
    }

    fn tiles(&self) -> Vec<Tile> {
        self.position().tiles()
    }

    fn hidden_rows(&self) -> usize {
        P::HIDDEN_ROWS
    }

    fn score(&self) -> i64 {
        self.state.score
    }

    fn moves(&self) -> u64 {
        self.state.moves
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.state.is_over()
    }

    fn is_won(&self) -> bool {
        self.position().is_won()
    }

    fn values(&self) -> Vec<(&'static str, Value)> {
        P::values(&self.state, &self.config)
    }

    #[inline]
    fn any_position(&self) -> AnyPosition {
        self.state.position.into()
    }

    #[inline]
    fn num_actions(&self) -> usize {
        self.position().num_actions()
    }

    #[inline]
    fn legal_actions(&self) -> ActionSet {
        self.state.legal_actions()
    }

    fn would_remove(&self, action: usize) -> Result<Vec<usize>> {
        Error::check_action(action, self.num_actions())?;
        Ok(if self.is_over() {
            Vec::new()
        } else {
            self.position().would_remove(action)
        })
    }

    #[inline]
    fn step(&mut self, action: usize) -> Result<Step> {
        Error::check_action(action, self.num_actions())?;
        let legal = self.state.is_legal(action);
        let mut reward = 0;
        if legal {
            self.last = Some((action, self.state.position));
            reward = self.state.step(action).unwrap_or_default().points;
        }
        Ok(Step {
            reward,
            legal,
            is_over: self.is_over(),
        })
    }

    fn advance(&mut self, ms: u64) -> i64 {
        let remember = |position: &P, action| self.last = Some((action, *position));
        self.state.advance(ms, remember).points
    }

    fn last_step(&self) -> Option<LastStep> {
        let (action, previous) = self.last?;
        let points = previous.afterstate(action)?.reward();
        let mut step = LastStep {
            action,
            points,
            ..LastStep::default()
        };
        previous.describe(Some(self.position()), &mut step);
        Some(step)
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        self.state.rng = crate::Rng::for_game(seed, episode, 0);
    }

    fn next_level(&mut self) -> Result<()> {
        let Some(options) = self.position().next_level(&self.config) else {
            bail!(State, "{} has no next level", P::NAME);
        };
        ensure!(
            self.is_over(),
            State,
            "the next level starts only once the game is over"
        );
        *self = Self::new(
            &options
                .seed(self.seed())
                .episode(self.episode().wrapping_add(1)),
        )?;
        Ok(())
    }

    fn save(&self) -> String {
        save::to_json(&save::Save::of(self))
    }
}

impl<P: Position> fmt::Display for GameOf<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        render::write_text(f, self)
    }
}
