//! The one type that holds any of the crate's own bots.

mod grading;

use std::fmt;
use std::str::FromStr;

use gridrules::tetris::{Placement, PlacementPosition, Reward, Seat};
use gridrules::{AnyPosition, Batch, Game, OptionRow, Rng, Situation, Spec, interrupt, memory};

use crate::hint::Team;
use crate::plan::Plans;
use crate::player::{check_not_over, over};
use crate::registry::{self, Row};
use crate::strategy::{AnyStrategy, Choice};
use crate::{Advice, Error, ErrorKind, Player, Result, Solution, Weights, advice};

/// One of the crate's own [players](Player). It is shown only the position, so it cannot see the future.
///
/// A spec names one, as it does a game. [`Self::NAMES`] and [`Self::options`] say what it can hold.
///
/// | name | plays |
/// | --- | --- |
/// | `random` | any game |
/// | `hint` | any game, as the strongest of the others that is quick; with [`Weights`], as their bot |
/// | `expectimax`, and on 4 × 4 `ntuple` | 2048 |
/// | `dellacherie`, `bcts`, `linear`, and on 10 × 10 `contour` | Tetris `research` |
/// | `stacker` | Tetris `basic`, `guideline` and `placements` |
/// | `attacker` | Tetris `guideline` and `placements` |
/// | `beam` | SameGame and Cross Clear |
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
    team: Team,
    plans: Plans,
}

/// What a bot has gathered in play, beyond its spec and weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    /// How many words it has drawn.
    pub drawn: u64,
    /// Each plan's slot, start and actions.
    pub plans: Vec<(usize, AnyPosition, Vec<usize>)>,
}

impl Bot {
    /// The name of every bot.
    pub const NAMES: &[&str] = &registry::NAMES;

    /// Makes the bot that a spec names. `linear` needs weights, and `ntuple`, `contour` and `attacker`
    /// take them in place of their own. `hint` takes any, and then plays as their bot.
    pub fn new(spec: &Spec, weights: Option<&Weights>) -> Result<Self> {
        let (team, spec) = Row::named(&spec.name)?.make(spec, weights)?;
        Ok(Self {
            spec,
            weights: weights.cloned(),
            team,
            plans: Plans::default(),
        })
    }

    /// A row for each option of the bot that a spec names.
    ///
    /// ```
    /// let rows = gridrules_bots::Bot::options(&"stacker".parse()?)?;
    /// assert_eq!((rows[1].name, rows[1].default.as_deref()), ("width", Some("6")));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn options(spec: &Spec) -> Result<Vec<OptionRow>> {
        Row::named(&spec.name)?.describe(spec)
    }

    /// A fresh bot with the same options and weights, but this seed.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        let spec = Spec::new(&self.spec.name, self.spec.options.clone().seed(seed));
        Self::new(&spec, self.weights.as_ref()).expect("all but the seed has been checked")
    }

    /// The key of its own generator.
    pub fn seed(&self) -> u64 {
        let seed = self
            .spec
            .options
            .get("seed")
            .and_then(|seed| seed.parse().ok());
        seed.expect("its spec has every option")
    }

    /// Its name and every option.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Refuses a game that it cannot play.
    pub fn check(&self, game: &impl Game) -> Result<()> {
        self.member(game).map(drop)
    }

    /// Chooses a legal action. A game that it cannot play, or one that is over, is an error.
    pub fn act(&mut self, game: &impl Game) -> Result<usize> {
        self.member(game)?;
        check_not_over(game.is_over())?;
        self.act_in_slot(0, &game.any_position())
    }

    /// Like [`Self::act`], but asks `keep_going` now and then, and gives `None` once that says no.
    pub fn act_while(
        &mut self,
        game: &impl Game,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Option<usize>> {
        interrupt::unless_stopped(keep_going, || self.act(game))
    }

    /// Plays until the game is over or `max_moves` are made, and returns the actions. No time passes.
    ///
    /// Tetris on the usual boards and 2048 on larger ones can last for hours, so give them a limit.
    pub fn play(&mut self, game: &mut impl Game, max_moves: Option<u64>) -> Result<Vec<usize>> {
        self.member(game)?;
        Player::play(self, game, max_moves)
    }

    /// Like [`Self::play`], but asks `keep_going` now and then, and returns early once that says no.
    pub fn play_while(
        &mut self,
        game: &mut impl Game,
        max_moves: Option<u64>,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Vec<usize>> {
        interrupt::during(keep_going, || self.play(game, max_moves))
    }

    /// Chooses a whole placement, with hold or not, for `place` in any preset of Tetris, or for a `Versus`.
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
    pub fn placement(&mut self, position: &(impl Copy + Into<AnyPosition>)) -> Result<Placement> {
        let position = &(*position).into();
        position
            .tetris()
            .map_err(|error| Error::new(ErrorKind::Game, error))?;
        let strategy = self.in_play(position)?;
        let placement = match position {
            AnyPosition::PlacementTetris(own) => own.placement(self.act_in_slot(0, position)?),
            AnyPosition::ResearchTetris(own) => own.placement(self.act_in_slot(0, position)?),
            _ => strategy.place(position)?,
        };
        Ok(placement.expect("a game that is not over has a placement"))
    }

    /// Chooses a placement that a match [allows](gridrules::tetris::Versus::allows). `attacker` heeds
    /// the rows that wait, though not their holes, and the other board.
    ///
    /// ```
    /// use gridrules::{Options, tetris::Versus};
    /// use gridrules_bots::Bot;
    ///
    /// let mut versus = Versus::new(&Options::new().set("rules", "league"))?;
    /// let (mut first, mut second) = ("attacker(width=8)".parse::<Bot>()?, "stacker".parse::<Bot>()?);
    /// while !versus.is_over() {
    ///     versus.play([first.placement_in(versus.seat(0))?, second.placement_in(versus.seat(1))?])?;
    /// }
    /// assert_eq!(versus.winner(), Some(0));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn placement_in(&mut self, seat: Seat<'_>) -> Result<Placement> {
        let (own, position) = (seat.positions[0], seated(seat));
        match self.in_play(&position)?.place_in(seat)? {
            Some(placement) if own.rule_set().locks_out() || placement.action().is_some() => {
                Ok(placement)
            }
            _ => self.placement(&position),
        }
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
        let member = self.member(game)?;
        let member = &mut self.team.0[member];
        Ok(Advice {
            moves: advice::ranked(&mut *member.strategy, game, known_pieces)?,
            bot: member.spec.as_ref().unwrap_or(&self.spec).clone(),
        })
    }

    /// The actions of its next move, for a [`Session`](gridrules::Session) to suggest: in Tetris those
    /// of the best [advice](Self::advise), and elsewhere the one that it would play.
    ///
    /// ```
    /// use gridrules::Session;
    /// use gridrules_bots::Bot;
    ///
    /// let mut session = Session::new(&"tetris(seed=7)".parse()?)?;
    /// let actions = "hint".parse::<Bot>()?.next_move(session.game(), session.known_pieces())?;
    /// session.suggest(&actions)?;
    /// assert!(session.hint().unwrap().words.ends_with("drop"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_move(
        &mut self,
        game: &impl Game,
        known_pieces: Option<usize>,
    ) -> Result<Vec<usize>> {
        if game.any_position().tetris().is_err() {
            return Ok(vec![self.act(game)?]);
        }
        let advice = self.advise(game, known_pieces)?;
        Ok(advice.best().ok_or_else(over)?.actions().into())
    }

    /// Finds a whole game of SameGame or Cross Clear, with `beam` or `hint`.
    ///
    /// ```
    /// use gridrules::{Game, Options, SameGame};
    /// use gridrules_bots::Bot;
    ///
    /// let game = SameGame::new(&Options::new().board("112211".parse()?))?;
    /// let solution = "beam".parse::<Bot>()?.solve(&game)?;
    /// assert_eq!((solution.actions, solution.is_proved), (vec![2, 0], true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, game: impl Into<Situation>) -> Result<Solution> {
        let Situation { position, is_over } = &game.into();
        let strategy = self.in_charge(position)?;
        check_not_over(*is_over)?;
        strategy.solve(position)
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
        self.in_charge(&batch.position(0)?)?;
        map_slots(batch, "the list of actions", |slot, position| {
            self.act_in_slot(slot, position)
        })
    }

    /// One slot of [`Self::act_in_batch`], for a caller that holds the positions.
    pub fn act_in_slot(&mut self, slot: usize, position: &AnyPosition) -> Result<usize> {
        if let Some(action) = self.plans.action(slot, position) {
            return Ok(action);
        }
        let strategy = self.in_charge(position)?;
        if position.is_over() {
            return Ok(0);
        }
        match strategy.choose(position)? {
            Choice::Action(action) => Ok(action),
            Choice::Line(actions) => self
                .plans
                .replace(slot, position, &actions)
                .map(|()| actions[0]),
        }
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
    /// let (values, action) = (bot.values(&game)?, bot.act(&game)?);
    /// assert!(values.iter().all(|&value| value <= values[action]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn values(&mut self, game: impl Into<Situation>) -> Result<Vec<f64>> {
        let Situation { position, is_over } = &game.into();
        let strategy = self.in_charge(position)?;
        let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
        if !is_over {
            strategy.evaluate(position, &mut values)?;
        }
        Ok(values)
    }

    /// The weights that it plays by, if it has any.
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref()
    }

    /// What it has gathered in play. With its spec and weights, that is all that a stored bot needs.
    pub fn memory(&mut self) -> Memory {
        Memory {
            drawn: self.rng().map_or(0, |rng| rng.position().2),
            plans: self.plans.iter().collect(),
        }
    }

    /// Makes a fresh bot go on as the one with this memory would.
    pub fn recall(&mut self, memory: &Memory) -> Result<()> {
        if let Some(rng) = self.rng() {
            let (seed, stream, _) = rng.position();
            *rng = Rng::resume(seed, stream, memory.drawn);
        }
        memory
            .plans
            .iter()
            .try_for_each(|(slot, start, actions)| self.plans.replace(*slot, start, actions))
    }

    fn rng(&mut self) -> Option<&mut Rng> {
        self.team
            .0
            .iter_mut()
            .find_map(|member| member.strategy.rng())
    }

    fn refusal(&self, games: impl fmt::Display) -> Error {
        let name = &self.spec.name;
        let message = match self.weights.as_ref().map(Weights::bot) {
            // `hint` plays every game until weights tie it to one.
            Some(bot) if bot != name => format!("{name} with weights for {bot} plays only {games}"),
            _ => format!("{name} plays only {games}"),
        };
        Error::new(ErrorKind::Game, message)
    }

    /// The index of the member of its team that plays the game.
    fn member(&self, game: &impl Game) -> Result<usize> {
        let member = self.team.in_charge(&game.any_position());
        member.map_err(|games| self.refusal(format_args!("{games}, not {}", game.spec())))
    }

    fn in_charge(&mut self, position: &AnyPosition) -> Result<&mut dyn AnyStrategy> {
        let member = self
            .team
            .in_charge(position)
            .map_err(|games| self.refusal(games))?;
        Ok(&mut *self.team.0[member].strategy)
    }

    /// [`Self::in_charge`], of a position that must not be over.
    fn in_play(&mut self, position: &AnyPosition) -> Result<&mut dyn AnyStrategy> {
        let strategy = self.in_charge(position)?;
        check_not_over(position.is_over()).map(|()| strategy)
    }
}

/// A result for each slot, which is the default where its game has ended. `what` names them in an error.
fn map_slots<T: Clone + Default>(
    batch: &Batch,
    what: &str,
    mut work: impl FnMut(usize, &AnyPosition) -> Result<T>,
) -> Result<Vec<T>> {
    let mut results = memory::filled(T::default(), batch.size())
        .map_err(|_| Error::out_of_memory(ErrorKind::Game, what))?;
    let mut finished = batch.finished_slots().peekable();
    for (slot, result) in results.iter_mut().enumerate() {
        if finished.next_if_eq(&slot).is_none() {
            interrupt::check()?;
            *result = work(slot, &batch.position(slot)?)?;
        }
    }
    Ok(results)
}

/// The position whose placements a match allows. Where no lock is too high for the game, they are
/// those of the preset `placements`.
fn seated(seat: Seat) -> AnyPosition {
    match seat.positions[0] {
        own if own.rule_set().locks_out() => (*own).into(),
        own => PlacementPosition::new(own, Reward::Points).into(),
    }
}

impl Player for Bot {
    fn choose(&mut self, position: &AnyPosition) -> Result<usize> {
        if position.is_over() {
            self.in_play(position)?;
        }
        self.act_in_slot(0, position)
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
