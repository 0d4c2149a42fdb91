//! One game in play.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Input;
use super::dealer::Dealer;
use super::save::{self, Save};
use crate::base::error::{bail, ensure};
use crate::base::{
    ActionSet, Board, Error, LastStep, OptionRow, Options, OwnInput, Result, Rng, Spec, Tile, Value,
};
use crate::traits::{Clock, Rules, Show, Store, has_ended, play};

/// What a step reports.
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

impl Step {
    pub(crate) fn played(reward: i64, is_over: bool) -> Self {
        Self {
            reward,
            legal: true,
            is_over,
        }
    }
}

/// All that changes in play, the generator aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScoredPosition<R: Rules> {
    pub(crate) position: R::Position,
    pub(crate) clock: R::Clock,
    pub(crate) score: i64,
    pub(crate) moves: u64,
}

impl<R: Rules> ScoredPosition<R> {
    pub(super) fn start(rules: &R, position: R::Position) -> Self {
        Self {
            position,
            clock: Clock::start(rules, &position),
            score: 0,
            moves: 0,
        }
    }
}

/// A position of the rules `R`, with its options, generator, score and clock.
///
/// Each of the crate's games is an alias of this type, and the [traits](crate::traits) show how to add
/// one. `Display` shows a game as plain text, and in colour with `{:#}`. A clone carries the generator
/// and so knows the future, until it is [reseeded](Self::reseed).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game<R: Rules> {
    pub(super) now: ScoredPosition<R>,
    pub(super) rng: Rng,
    pub(super) rules: R,
    pub(super) options: Arc<Options>,
    /// The last step's action and the position before it, from which the rest is worked out when
    /// asked for.
    pub(crate) last: Option<(usize, R::Position)>,
}

impl<R: Rules> Game<R> {
    /// Deals a game, or starts it from the option `board`.
    pub fn new(options: &Options) -> Result<Self> {
        Self::deal(&Dealer::new(options)?, options)
    }

    /// Deals from the seed and episode of the options that made the dealer.
    pub(crate) fn deal(dealer: &Dealer<R>, options: &Options) -> Result<Self> {
        let (seed, episode) = options.seed_and_episode()?;
        let mut rng = Rng::for_game(seed, episode, 0);
        let now = ScoredPosition::start(&dealer.rules, dealer.deal(&mut rng)?);
        Ok(Self::resume(dealer, now, rng))
    }

    /// A row for each of the options that go with these, such as those of a preset.
    pub fn options(given: &Options) -> Result<Vec<OptionRow>> {
        Dealer::<R>::describe(given)
    }

    pub(super) fn resume(dealer: &Dealer<R>, now: ScoredPosition<R>, rng: Rng) -> Self {
        Self {
            now,
            rng,
            rules: dealer.rules,
            options: Arc::clone(&dealer.options),
            last: None,
        }
    }

    /// The game's name, as in a spec.
    pub fn name(&self) -> &'static str {
        R::NAME
    }

    /// The board's height.
    pub fn rows(&self) -> usize {
        R::size(self.position()).0
    }

    /// The board's width.
    pub fn cols(&self) -> usize {
        R::size(self.position()).1
    }

    /// The checked options.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The position, for a search. It does not know when time has run out.
    #[inline]
    pub fn position(&self) -> &R::Position {
        &self.now.position
    }

    /// The clock.
    pub fn clock(&self) -> &R::Clock {
        &self.now.clock
    }

    /// The name, the generator's seed and episode, and every option but the board.
    pub fn spec(&self) -> Spec {
        let options = Options::clone(&self.options);
        Spec::new(R::NAME, options.seed(self.seed()).episode(self.episode()))
    }

    /// Whether [time](Self::advance) plays a part.
    pub fn has_clock(&self) -> bool {
        size_of::<R::Clock>() > 0
    }

    /// The generator's seed.
    pub fn seed(&self) -> u64 {
        self.rng.seed()
    }

    /// The generator's episode.
    pub fn episode(&self) -> u64 {
        self.rng.episode()
    }

    /// The points so far.
    pub fn score(&self) -> i64 {
        self.now.score
    }

    /// The number of legal steps so far.
    pub fn moves(&self) -> u64 {
        self.now.moves
    }

    /// Whether the game has ended. From then on no action is legal.
    #[inline]
    pub fn is_over(&self) -> bool {
        has_ended::<R>(self.position(), self.clock())
    }

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    pub fn is_won(&self) -> bool {
        R::is_won(self.position())
    }

    /// The actions are `0..num_actions`.
    #[inline]
    pub fn num_actions(&self) -> usize {
        R::num_actions(self.position())
    }

    /// The legal actions.
    #[inline]
    pub fn legal_actions(&self) -> ActionSet {
        if self.clock().has_run_out() {
            return ActionSet::EMPTY;
        }
        R::legal_actions(self.position())
    }

    /// Plays an action. One that is not legal changes nothing, and one out of range is an error.
    #[inline]
    pub fn step(&mut self, action: usize) -> Result<Step> {
        Error::check_action(action, self.num_actions())?;
        let now = &mut self.now;
        let legal = !now.clock.has_run_out() && R::is_legal(&now.position, action);
        let mut reward = 0;
        if legal {
            self.last = Some((action, now.position));
            let effect = play::<R>(&mut now.position, &mut now.clock, &mut self.rng, action);
            reward = effect.unwrap_or_default().points;
            now.score = now.score.saturating_add(reward);
            now.moves = now.moves.saturating_add(1);
        }
        Ok(Step {
            reward,
            legal,
            is_over: self.is_over(),
        })
    }

    /// Passes time, and returns the points scored meanwhile. A game without a clock ignores it.
    pub fn advance(&mut self, ms: u64) -> i64 {
        if ms == 0 || self.is_over() {
            return 0;
        }
        let remember = |position: &R::Position, action| self.last = Some((action, *position));
        let now = &mut self.now;
        let effect = now
            .clock
            .advance(&mut now.position, &mut self.rng, ms, remember);
        now.score = now.score.saturating_add(effect.points);
        effect.points
    }

    /// Does any one thing to the game, and returns the points that it scored.
    pub fn play(&mut self, input: Input) -> Result<i64> {
        match input {
            Input::Step(action) => return Ok(self.step(action)?.reward),
            Input::Advance(ms) => return Ok(self.advance(ms)),
            Input::Own(own) => return self.play_own(own),
            Input::Reseed { seed, episode } => self.reseed(seed, episode),
            Input::NextLevel => self.next_level()?,
        }
        Ok(0)
    }

    fn play_own(&mut self, input: OwnInput) -> Result<i64> {
        let (spec, what) = (|| self.spec(), input.kind.what);
        ensure!(
            R::OWN_INPUTS.contains(&input.kind),
            Action,
            "{} cannot take {what}",
            spec()
        );
        ensure!(!self.is_over(), State, "the game is over");
        let before = self.now.position;
        match R::take_input(&mut self.now.position, &mut self.rng, input)? {
            Some(action) => return Ok(self.step(action)?.reward),
            None if self.now.position != before => self.last = None,
            None => {}
        }
        self.now.clock.follow_input(&self.now.position, input);
        Ok(0)
    }

    /// This game under other rules, which have a position like its own. The clock starts afresh.
    pub(crate) fn under<S: Rules>(
        &self,
        options: &Options,
        position: S::Position,
        score: i64,
    ) -> Result<Game<S>> {
        let dealer = Dealer::<S>::new(options)?;
        let mut now = ScoredPosition::start(&dealer.rules, position);
        (now.score, now.moves) = (score, self.moves());
        Ok(Game::resume(&dealer, now, self.rng.clone()))
    }

    /// The actions that win a game with the option `clearable`, from its deal, whatever has been played
    /// since. It is an error without the option, on a given board, or after [`Self::reseed`].
    ///
    /// ```
    /// use gridrules::{Options, SameGame};
    ///
    /// let mut game = SameGame::new(&Options::new().set("clearable", true).seed(7))?;
    /// for action in game.clearing_line()? {
    ///     game.step(action)?;
    /// }
    /// assert!(game.is_won());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn clearing_line(&self) -> Result<Vec<usize>> {
        let mut rng = Rng::for_game(self.seed(), self.episode(), 0);
        let Some(line) = self.rules.clearing_line(&mut rng) else {
            bail!(
                State,
                "only a game with the option clearable has a clearing line, and this is {}",
                self.spec()
            );
        };
        // Nothing is drawn after such a deal, so its generator stands where the deal left it.
        ensure!(
            rng.bookmark().drawn == self.rng.bookmark().drawn,
            State,
            "no clearing line is known, since the game began on a given board or was reseeded"
        );
        Ok(line)
    }

    /// Restarts the generator and changes nothing else.
    pub fn reseed(&mut self, seed: u64, episode: u64) {
        self.rng = Rng::for_game(seed, episode, 0);
    }

    /// Deals the next episode of a game that is over, as [`Rules::next_level`] says: in Cross Clear, a
    /// level up after a win.
    pub fn next_level(&mut self) -> Result<()> {
        let Some(options) = self.rules.next_level(self.position()) else {
            bail!(State, "{} has no next level", R::NAME);
        };
        ensure!(
            self.is_over(),
            State,
            "the next level starts only once the game is over"
        );
        let episode = self.episode().wrapping_add(1);
        *self = Self::new(&options.seed(self.seed()).episode(episode))?;
        Ok(())
    }
}

impl<R: Show> Game<R> {
    /// A copy of the board. In Tetris that is the locked cells.
    pub fn board(&self) -> Board {
        R::board(self.position())
    }

    /// How many rows at the top a picture leaves out: 18 on Tetris's 40-row board, else none.
    pub fn hidden_rows(&self) -> usize {
        R::HIDDEN_ROWS
    }

    /// The cells as an agent [observes](Show::observe) them, which shows a falling piece as 8.
    pub fn picture(&self) -> Board {
        let ((rows, cols), mut state) = (R::size(self.position()), self.rules.state_max().to_vec());
        Board::written(rows, cols, |cells| {
            R::observe(self.position(), cells, &mut state)
        })
    }

    /// How each cell looks, row after row.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut looks = vec![0; self.rows() * self.cols()];
        R::write_looks(self.position(), &mut looks);
        looks.into_iter().map(R::tile).collect()
    }

    /// What else this game shows, by name. Each game's module lists the names.
    pub fn values(&self) -> Vec<(&'static str, Value)> {
        self.rules.values(self.position(), self.clock())
    }

    /// The cells that an action would remove, in ascending order; none if it is not legal. An
    /// action out of range is an error.
    pub fn would_remove(&self, action: usize) -> Result<Vec<usize>> {
        Error::check_action(action, self.num_actions())?;
        if self.is_over() {
            return Ok(Vec::new());
        }
        Ok(would_remove::<R>(self.position(), action))
    }

    /// What people call an action, such as "left" or "row 3, column 5", counting from 1. One out of
    /// range is an error.
    ///
    /// ```
    /// use gridrules::{AnyGame, Game};
    ///
    /// assert_eq!("samegame".parse::<AnyGame>()?.action_name(24)?, "row 3, column 5");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn action_name(&self, action: usize) -> Result<String> {
        Error::check_action(action, self.num_actions())?;
        Ok(R::action_name(self.position(), action))
    }

    /// What the last legal step did, or the last lock by the clock if that came later. After garbage
    /// there is none.
    pub fn last_step(&self) -> Option<LastStep> {
        let (action, before) = self.last?;
        let mut step = LastStep {
            action,
            points: R::act(&mut { before }, action)?.points,
            ..LastStep::default()
        };
        R::describe(&before, Some(self.position()), &mut step);
        // A slice's sort would add 4 kB to the rules' download in JavaScript.
        step.moved = BinaryHeap::from(step.moved).into_sorted_vec();
        Some(step)
    }
}

impl<R: Show + Store> Game<R> {
    /// The whole game as versioned JSON.
    pub fn save(&self) -> String {
        serde_json::to_string(self).expect("a save has only text keys")
    }

    /// Reads what [`Self::save`] wrote for this kind of game.
    ///
    /// ```
    /// use gridrules::{Game2048, Options, Tetris};
    ///
    /// let game = Tetris::new(&Options::new().seed(7))?;
    /// assert_eq!(Tetris::load(&game.save())?, game);
    /// assert!(Game2048::load(&game.save()).is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn load(text: &str) -> Result<Self> {
        save::FORMAT.read::<Save>(text)?.into_game()
    }
}

pub(crate) fn would_remove<R: Show>(position: &R::Position, action: usize) -> Vec<usize> {
    let mut step = LastStep {
        action,
        ..LastStep::default()
    };
    if R::is_legal(position, action) {
        R::describe(position, None, &mut step);
    }
    step.cleared_cells
}
