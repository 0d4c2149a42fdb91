//! The one type that holds any of the crate's own bots.

use std::fmt;
use std::str::FromStr;

use gridrules::plumbing::memory;
use gridrules::tetris::GuidelinePlacement;
use gridrules::{AnyPosition, Batch, Game, Rng, Spec};

use crate::advice;
use crate::error::{bail, ensure};
use crate::method::{Choice, Method};
use crate::plan::Plans;
use crate::player::check_not_over;
use crate::{Advice, Error, ErrorKind, KeepGoing, Player, Result, Solution, Weights};

/// One of the crate's own [players](Player). It is shown only the position, so it cannot see the future.
///
/// A spec names one, as it does a game. Every bot has the option `seed`, which is 0 by default.
///
/// | name | plays | options, with their defaults |
/// | --- | --- | --- |
/// | `random` | any game | |
/// | `expectimax` | 2048 | `depth=5`, `cutoff=0.008` |
/// | `ntuple` | 2048 on 4 × 4, with its own [`Weights`] or yours | `depth=1`, `cutoff=0.008`, `highest`, which comes with the weights |
/// | `dellacherie`, `bcts` | Tetris `research` | |
/// | `linear` | Tetris `research`, with [`Weights`] | |
/// | `contour` | Tetris `research` on 10 × 10, with its own [`Weights`] or yours | |
/// | `stacker` | Tetris `basic`, `guideline` and `placements` | `width=6` |
/// | `attacker` | Tetris `guideline` and `placements`, with its own [`Weights`] or yours | `width=600`, `previews=5` |
/// | `beam` | SameGame and Cross Clear | `goal=score` or `clear`; `threads=1`; `nodes`, 12 million in SameGame and 500,000 in Cross Clear |
/// | `hint` | any game, as the strongest of the bots above that is quick; with [`Weights`], as their bot | |
///
/// Effort is never counted in time, so a bot repeats itself exactly on any machine and number of
/// threads. A later release may play better.
///
/// ```
/// use gridrules::{AnyGame, Game};
/// use gridrules_bots::Bot;
///
/// let mut game: AnyGame = "crossclear(seed=7)".parse()?;
/// let mut bot: Bot = "beam(nodes=10000)".parse()?;
/// let hint = bot.act(&game)?;
/// assert_eq!(bot.play(&mut game, None)?[0], hint);
/// assert!(game.is_won());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Bot {
    spec: Spec,
    weights: Option<Weights>,
    method: Method,
    plans: Plans,
}

/// What a bot has gathered in play, beyond its spec and weights.
#[doc(hidden)]
pub struct Memory {
    /// How many words it has drawn.
    pub drawn: u64,
    /// Each plan's slot, start and actions.
    pub plans: Vec<(usize, AnyPosition, Vec<usize>)>,
}

impl Bot {
    /// The name of every bot.
    pub const NAMES: &[&str] = &[
        "random",
        "expectimax",
        "ntuple",
        "dellacherie",
        "bcts",
        "linear",
        "stacker",
        "beam",
        "hint",
        "attacker",
        "contour",
    ];

    /// Makes the bot that a spec names. `linear` needs weights, and `ntuple`, `contour` and `attacker`
    /// take them in place of their own. `hint` takes any, and then plays as their bot.
    pub fn new(spec: &Spec, weights: Option<&Weights>) -> Result<Self> {
        let (method, spec) = Method::new(spec, weights)?;
        Ok(Self {
            spec,
            weights: weights.cloned(),
            method,
            plans: Plans::default(),
        })
    }

    /// A fresh bot with the same options and weights, but this seed.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        let spec = Spec::new(&self.spec.name, self.spec.options.clone().seed(seed));
        Self::new(&spec, self.weights.as_ref()).expect("all but the seed has been checked")
    }

    /// Its name and every option.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Chooses a legal action. A game that it cannot play, or one that is over, is an error.
    pub fn act(&mut self, game: &impl Game) -> Result<usize> {
        self.check(game)?;
        Player::act(self, game)
    }

    /// Like [`Self::act`], but asks `keep_going` now and then, and gives `None` once that says no.
    pub fn act_while(
        &mut self,
        game: &impl Game,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Option<usize>> {
        self.check(game)?;
        Player::act_while(self, game, keep_going)
    }

    /// Plays until the game is over or `max_moves` are made, and returns the actions. No time passes.
    ///
    /// Tetris on the usual boards and 2048 on larger ones can last for hours, so give them a limit.
    pub fn play(&mut self, game: &mut impl Game, max_moves: Option<u64>) -> Result<Vec<usize>> {
        self.play_while(game, max_moves, || true)
    }

    /// Like [`Self::play`], but asks `keep_going` now and then, and returns early once that says no.
    pub fn play_while(
        &mut self,
        game: &mut impl Game,
        max_moves: Option<u64>,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Vec<usize>> {
        self.check(game)?;
        Player::play_while(self, game, max_moves, keep_going)
    }

    /// Chooses a whole placement, with hold or not, for `GuidelineTetris::place` or a `Versus`. In a
    /// position of the preset `placements`, it is one that a legal action plays.
    ///
    /// ```
    /// use gridrules::tetris::GuidelineOptions;
    /// use gridrules_bots::Bot;
    ///
    /// let (mut game, mut bot) = (GuidelineOptions::new().start()?, "attacker(width=8)".parse::<Bot>()?);
    /// for _ in 0..50 {
    ///     game.place(&bot.placement(game.position())?)?;
    /// }
    /// assert!(game.position().attack() > 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn placement(
        &mut self,
        position: &(impl Copy + Into<AnyPosition>),
    ) -> Result<GuidelinePlacement> {
        let placement = self.placement_while(&(*position).into(), &mut || true)?;
        Ok(placement.expect("nothing stopped the search"))
    }

    /// Like [`Self::placement`], but gives `None` once `keep_going` says no.
    #[doc(hidden)]
    pub fn placement_while(
        &mut self,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<GuidelinePlacement>> {
        self.check_position(position)?;
        check_not_over(position.is_over())?;
        Ok(match position {
            AnyPosition::GuidelineTetris(own) => self.method.place(own, keep_going),
            AnyPosition::PlacementTetris(own) => {
                let action = self.choose_while(position, keep_going)?;
                action.and_then(|action| own.placement(action))
            }
            _ => bail!(
                Game,
                "a placement needs Tetris with the preset guideline or placements"
            ),
        })
    }

    /// Ranks the moves of a game, for a person. In Tetris a move is all that is done with one piece.
    ///
    /// `known_pieces` is how many Tetris pieces were given, counting the falling one and not the held
    /// one, or `None` for all that the game shows. No other piece changes the advice, and 0 is an
    /// error that asks for them. The other games ignore it.
    ///
    /// ```
    /// use gridrules::AnyGame;
    /// use gridrules_bots::Bot;
    ///
    /// let game: AnyGame = "tetris(preset=guideline,queue=T)".parse()?;
    /// let advice = "hint".parse::<Bot>()?.advise(&game, Some(1))?;
    /// assert_eq!(advice.bot.name, "attacker");
    /// // Hold would bring a piece that nobody gave.
    /// assert!(advice.moves.iter().all(|it| !it.landing.as_ref().unwrap().hold));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn advise(&mut self, game: &impl Game, known_pieces: Option<usize>) -> Result<Advice> {
        let advice = self.advise_while(game, known_pieces, || true)?;
        Ok(advice.expect("nothing stopped the search"))
    }

    /// Like [`Self::advise`], but asks `keep_going` now and then, and gives `None` once that says no.
    pub fn advise_while(
        &mut self,
        game: &impl Game,
        known_pieces: Option<usize>,
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<Option<Advice>> {
        self.check(game)?;
        let (method, bot) = match &mut self.method {
            Method::Hint(hint) => {
                let chosen = hint.choose(&game.any_position());
                (&mut chosen.method, chosen.spec.clone())
            }
            own => (own, self.spec.clone()),
        };
        let moves = advice::ranked(method, game, known_pieces, &mut keep_going)?;
        Ok(moves.map(|moves| Advice { bot, moves }))
    }

    /// Finds a whole game of SameGame or Cross Clear, with `beam` or `hint`.
    ///
    /// ```
    /// use gridrules::{Game, Options, SameGame};
    /// use gridrules_bots::Bot;
    ///
    /// let game = SameGame::new(&Options::new().board("112211".parse()?))?;
    /// let solution = "beam".parse::<Bot>()?.solve(&game.any_position())?;
    /// assert_eq!((solution.actions, solution.is_proved), (vec![2, 0], true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, position: &AnyPosition) -> Result<Solution> {
        let solution = self.solve_while(position, &mut || true)?;
        Ok(solution.expect("nothing stopped the search"))
    }

    /// Like [`Self::solve`], but gives `None` once `keep_going` says no.
    #[doc(hidden)]
    pub fn solve_while(
        &mut self,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<Solution>> {
        self.check_position(position)?;
        check_not_over(position.is_over())?;
        match self.method.beam(position) {
            Some(beam) => beam.solve(position, keep_going),
            None => bail!(
                Game,
                "only beam and hint solve a game, and only SameGame and Cross Clear"
            ),
        }
    }

    /// Chooses an action for each slot of a batch, as [`Self::act`] would, or 0 where no action is
    /// legal. It keeps a plan for each slot.
    ///
    /// ```
    /// use gridrules::Batch;
    /// use gridrules_bots::Bot;
    ///
    /// let batch = Batch::new(&"tetris(preset=research)".parse()?, 8, &Default::default())?;
    /// let mut bot: Bot = "bcts".parse()?;
    /// assert_eq!(bot.act_in_batch(&batch)?[5], bot.act(&batch.game(5)?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn act_in_batch(&mut self, batch: &Batch) -> Result<Vec<usize>> {
        let mut actions = memory::filled(0, batch.size())
            .map_err(|_| Error::out_of_memory(ErrorKind::Game, "the list of actions"))?;
        self.check_position(&batch.position(0)?)?;
        let mut finished = batch.finished_slots().peekable();
        for (slot, action) in actions.iter_mut().enumerate() {
            if finished.next_if_eq(&slot).is_some() {
                continue;
            }
            let chosen = self.act_in_slot(slot, &batch.position(slot)?, &mut || true)?;
            *action = chosen.expect("nothing stopped the search");
        }
        Ok(actions)
    }

    /// One slot of [`Self::act_in_batch`]. Gives `None` once `keep_going` says no.
    #[doc(hidden)]
    pub fn act_in_slot(
        &mut self,
        slot: usize,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<usize>> {
        self.check_position(position)?;
        if position.is_over() {
            return Ok(Some(0));
        }
        if let Some(action) = self.plans.action(slot, position) {
            return Ok(Some(action));
        }
        Ok(match self.method.choose(position, keep_going)? {
            Some(Choice::Action(action)) => Some(action),
            Some(Choice::Line(actions)) => {
                self.plans.replace(slot, position, &actions)?;
                actions.first().copied()
            }
            None => None,
        })
    }

    /// What the bot makes of each action: higher is better, and one that is not legal has minus
    /// infinity. `docs/bots.md` says what each bot's values mean.
    ///
    /// ```
    /// use gridrules::{AnyGame, Game};
    /// use gridrules_bots::Bot;
    ///
    /// let game: AnyGame = "2048(seed=7)".parse()?;
    /// let mut bot: Bot = "expectimax(depth=2)".parse()?;
    /// let (values, action) = (bot.values(&game.any_position())?, bot.act(&game)?);
    /// assert!(values.iter().all(|&value| value <= values[action]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn values(&mut self, position: &AnyPosition) -> Result<Vec<f64>> {
        let values = self.values_while(position, &mut || true)?;
        Ok(values.expect("nothing stopped the search"))
    }

    /// Like [`Self::values`], but gives `None` once `keep_going` says no.
    #[doc(hidden)]
    pub fn values_while(
        &mut self,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<Vec<f64>>> {
        self.check_position(position)?;
        let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
        let is_done = position.is_over()
            || self
                .method
                .evaluate(position, &mut values, keep_going)?
                .is_some();
        Ok(is_done.then_some(values))
    }

    /// The weights that it plays by, if it has any.
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref()
    }

    /// What [`Self::recall`] takes.
    #[doc(hidden)]
    pub fn memory(&mut self) -> Memory {
        Memory {
            drawn: self.method.rng().map_or(0, |rng| rng.position().2),
            plans: self.plans.iter().collect(),
        }
    }

    /// Makes a fresh bot go on as the one with this memory would.
    #[doc(hidden)]
    pub fn recall(&mut self, memory: &Memory) -> Result<()> {
        if let Some(rng) = self.method.rng() {
            let (seed, stream, _) = rng.position();
            *rng = Rng::resume(seed, stream, memory.drawn);
        }
        memory.plans.iter().try_for_each(|(slot, start, actions)| {
            ensure!(*slot < Batch::MAX_SIZE, Game, "no batch has a slot {slot}");
            self.plans.replace(*slot, start, actions)
        })
    }

    /// What a refusal calls it. `hint` plays every game until weights tie it to one.
    fn title(&self) -> String {
        match (&self.method, &self.weights) {
            (Method::Hint(_), Some(weights)) => format!("hint with weights for {}", weights.bot()),
            _ => self.spec.name.clone(),
        }
    }

    fn check_position(&self, position: &AnyPosition) -> Result<()> {
        match self.method.plays(position) {
            Ok(()) => Ok(()),
            Err(games) => bail!(Game, "{} plays only {games}", self.title()),
        }
    }

    fn check(&self, game: &impl Game) -> Result<()> {
        self.method.plays(&game.any_position()).map_err(|games| {
            let message = format!("{} plays only {games}, not {}", self.title(), game.spec());
            Error::new(ErrorKind::Game, message)
        })
    }
}

impl Player for Bot {
    fn choose(&mut self, position: &AnyPosition) -> Result<usize> {
        let action = self.choose_while(position, &mut || true)?;
        Ok(action.expect("nothing stopped the search"))
    }

    fn choose_while(
        &mut self,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<usize>> {
        self.check_position(position)?;
        check_not_over(position.is_over())?;
        self.act_in_slot(0, position, keep_going)
    }
}

impl FromStr for Bot {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::new(&spec.parse()?, None)
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bot({})", self.spec)
    }
}
