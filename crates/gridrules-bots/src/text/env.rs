//! Episodes of answers and observations.

use std::fmt::Write;
use std::str::FromStr;

use gridrules::{AnyGame, Board, Error, Game, Result, Spec, bail, ensure, quote};

use super::goal::Goal;
use super::push_position;
use crate::{Bot, Grade};

/// As in a batch.
const MAX_DEAD_DEALS: u64 = 1000;

/// What a turn earns. An answer that cannot be played earns 0, or if some legal move would earn
/// less, the least of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reward {
    /// What the move adds to the score.
    #[default]
    Points,
    /// 1 for the move that reaches the goal, or with no goal, that wins the game.
    Goal,
    /// The move's [quality](Grade::quality).
    Grade,
}

impl Reward {
    /// The word that parses to it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Goal => "goal",
            Self::Grade => "grade",
        }
    }
}

impl FromStr for Reward {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut all = [Self::Points, Self::Goal, Self::Grade].into_iter();
        match all.find(|reward| reward.name() == name) {
            Some(reward) => Ok(reward),
            None => bail!(
                Spec,
                "reward must be points, goal or grade, not {} (a game's own option of that name goes in its spec)",
                quote::quoted(name)
            ),
        }
    }
}

/// What an [`Env`] asks for, rewards and shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Ends an episode: a tile in 2048, rows cleared in Tetris, and elsewhere a score. The default is none.
    pub goal: Option<u64>,
    /// Truncates an episode at this many answers, played or not. The default is 1,000.
    pub max_turns: u32,
    /// The default is points.
    pub reward: Reward,
    /// Whether an observation lists the legal moves. The default is no.
    pub legal_moves: bool,
    /// Whether every observation has the rules and the goal, and not only the first. The default is no.
    pub repeat_rules: bool,
    /// Grades every move. The default is none, or for [`Reward::Grade`], `hint`.
    pub bot: Option<Bot>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            goal: None,
            max_turns: 1000,
            reward: Reward::default(),
            legal_moves: false,
            repeat_rules: false,
            bot: None,
        }
    }
}

/// What came of an answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// What the model is shown next.
    pub observation: String,
    /// See [`Reward`].
    pub reward: f64,
    /// The action that was played, or the reason why none was.
    pub played: Result<usize, String>,
    /// That action's grade, if there is a bot.
    pub grade: Option<Grade>,
    /// Whether the game is over or the goal is reached.
    pub terminated: bool,
    /// Whether the turns have run out before that.
    pub truncated: bool,
}

/// A game that is played by answers in a model's own words. No time passes in it.
///
/// ```
/// use gridrules_bots::text::{Env, Settings};
///
/// let mut settings = Settings::default();
/// settings.goal = Some(128);
/// let mut env = Env::new(&"2048".parse()?, settings)?;
/// assert!(env.reset(Some(7), None)?.contains("make a tile of 128"));
/// assert!(env.step("I am not sure.")?.played.is_err());
/// assert_eq!(env.step("<move>left</move>")?.played, Ok(0));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Env {
    spec: Spec,
    settings: Settings,
    goal: Option<Goal>,
    game: AnyGame,
    turns: u32,
}

impl Env {
    /// Checks the settings against the game, and starts as a reset with the seed 0 does.
    pub fn new(spec: &Spec, mut settings: Settings) -> Result<Self> {
        ensure!(
            settings.max_turns > 0,
            Spec,
            "max_turns must be at least 1, not 0"
        );
        let game = deal(spec, 0, 0)?;
        let has_goal = settings.goal.is_some() || settings.reward == Reward::Goal;
        let goal = has_goal.then(|| Goal::of(&game, settings.goal));
        if settings.reward == Reward::Grade && settings.bot.is_none() {
            settings.bot = Some("hint".parse()?);
        }
        if let Some(bot) = &settings.bot {
            bot.check(&game)?;
            let name = &bot.spec().name;
            ensure!(bot.can_grade(&game), Spec, "{name} cannot grade: use hint");
        }
        let env = Self {
            spec: spec.clone(),
            settings,
            goal: goal.transpose()?,
            game,
            turns: 0,
        };
        env.check_start(&env.game).map(|()| env)
    }

    /// Deals episode 0 of the seed, or else the next episode, and gives the first observation.
    /// A deal that is over from the start is passed over. A board takes the place of this deal's.
    pub fn reset(&mut self, seed: Option<u64>, board: Option<Board>) -> Result<String> {
        let next = (self.game.seed(), self.game.episode().wrapping_add(1));
        let (seed, episode) = seed.map_or(next, |seed| (seed, 0));
        let mut spec = self.spec.clone();
        if let Some(board) = board {
            let (rows, cols) = (self.game.rows(), self.game.cols());
            spec.options = spec.options.rows(rows).cols(cols).board(board);
        }
        let game = deal(&spec, seed, episode)?;
        self.check_start(&game)?;
        self.resume(game, 0);
        let mut observation = self.instructions();
        self.push_state(&mut observation);
        Ok(observation)
    }

    /// Goes on from what [`Self::game`] and [`Self::turns`] gave for the same spec.
    pub fn resume(&mut self, game: AnyGame, turns: u32) {
        (self.game, self.turns) = (game, turns);
    }

    /// Plays the move that an answer names. One that names none, or no legal one, only costs a turn.
    ///
    /// It is an error if the episode has ended or the bot is interrupted, and then nothing changes.
    pub fn step(&mut self, answer: &str) -> Result<Turn> {
        ensure!(
            !self.has_ended(),
            State,
            "the episode has ended: reset to start another"
        );
        let played = self.read(answer);
        let grade = match (&played, &mut self.settings.bot) {
            (&Ok(action), Some(bot)) => Some(bot.grade(&self.game, action)?),
            _ => None,
        };
        let points = match played {
            Ok(action) => self.game.step(action)?.reward,
            Err(_) => self.least_points().min(0),
        };
        self.turns += 1;

        let is_reached = self.is_goal_reached();
        let terminated = is_reached || self.game.is_over();
        let truncated = !terminated && self.turns == self.settings.max_turns;
        let mut observation = match self.settings.repeat_rules {
            true => self.instructions(),
            false => String::with_capacity(256),
        };
        if let Err(reason) = &played {
            let reason = reason.trim_end_matches('.');
            observation.extend(["No move was played: ", reason, ".\n\n"]);
        }
        if terminated || truncated {
            push_position(&mut observation, &self.game, false);
            observation.push_str(match (is_reached, terminated) {
                (true, _) => "\nYou have reached the goal.",
                (_, true) => "\nThe game is over.",
                _ => "\nYou have no turns left.",
            });
        } else {
            self.push_state(&mut observation);
        }
        Ok(Turn {
            observation,
            reward: match self.settings.reward {
                Reward::Points => points as f64,
                Reward::Goal => is_reached.into(),
                Reward::Grade => grade.map_or(0.0, |grade| grade.quality),
            },
            played,
            grade,
            terminated,
            truncated,
        })
    }

    /// The spec that it deals from.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Its settings, with the bot that grades.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The game in play. It knows the future, so it is not for the model.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The answers of this episode, played or not.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// Whether there is a goal, and it is reached.
    pub fn is_goal_reached(&self) -> bool {
        self.goal.is_some_and(|goal| goal.is_reached(&self.game))
    }

    /// Whether the episode is terminated or truncated.
    pub fn has_ended(&self) -> bool {
        self.turns >= self.settings.max_turns || self.game.is_over() || self.is_goal_reached()
    }

    fn check_start(&self, game: &AnyGame) -> Result<()> {
        match self.goal {
            Some(goal) if goal.is_reached(game) => {
                bail!(Board, "the board already meets the goal, to {goal}")
            }
            _ => Ok(()),
        }
    }

    fn read(&self, answer: &str) -> Result<usize, String> {
        let action = self.game.parse_action(answer);
        let action = action.map_err(|error| error.to_string())?;
        self.game.why_illegal(action).map_or(Ok(action), Err)
    }

    /// The last move of SameGame can cost points, which a wasted turn must not be a way to save.
    fn least_points(&self) -> i64 {
        let position = self.game.any_position();
        let moves = position.distinct_actions().iter();
        let points = moves.filter_map(|action| Some(position.afterstate(action)?.reward()));
        points.min().unwrap_or(0)
    }

    fn instructions(&self) -> String {
        let goal = match self.goal {
            Some(goal) => goal.to_string(),
            None => "score as much as you can".into(),
        };
        format!(
            "{}\n\nYour goal is to {goal}. No time passes while you think. \
             Every answer costs a turn, even one that cannot be played.\n\n",
            self.game.rules_text().trim_end()
        )
    }

    fn push_state(&self, text: &mut String) {
        push_position(text, &self.game, self.settings.legal_moves);
        let left = self.settings.max_turns - self.turns;
        write!(text, "\nTurns left: {left}").expect("a string takes any text");
    }
}

/// The first game from this episode on that has a move to make.
fn deal(spec: &Spec, seed: u64, first: u64) -> Result<AnyGame> {
    for skipped in 0..MAX_DEAD_DEALS {
        let options = spec.options.clone().seed(seed);
        let options = options.episode(first.wrapping_add(skipped));
        let game = AnyGame::new(&Spec::new(&spec.name, options))?;
        if !game.is_over() {
            return Ok(game);
        }
    }
    bail!(
        Spec,
        "{MAX_DEAD_DEALS} deals in a row were over from the start: choose options that leave a move to make"
    )
}
