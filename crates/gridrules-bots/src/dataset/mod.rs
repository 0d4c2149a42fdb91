//! Positions with prompts and a bot's grade for every move, to train or test a language model.
//!
//! ```
//! use gridrules_bots::dataset::{Dataset, Part};
//!
//! let mut dataset = Dataset::new(&"2048(rows=3,cols=3,seed=7)".parse()?, Some("expectimax(depth=2)".parse()?))?;
//! (dataset.train, dataset.test) = (8, 2);
//! let mut lines = Vec::new();
//! dataset.generate(|| (), |part, row| {
//!     lines.extend((part == Part::Train).then(|| row.to_json()));
//!     Ok::<(), gridrules::Error>(())
//! })?;
//! assert_eq!(lines.len(), 8);
//! # Ok::<(), gridrules::Error>(())
//! ```

mod card;
mod positions;
mod row;

use gridrules::{AnyGame, Game, Spec, ensure};

use self::positions::Positions;
pub use self::row::{GradedMove, Row};
use crate::{Bot, Error, Result, parallel};

/// The rows that are held at once.
const ROWS_AT_ONCE: usize = 1024;
/// `hint` would search for some seconds a row in the games that this plays.
const LIGHT_BEAM: &str = "beam(nodes=10000)";

/// What to generate. The spec's seed and episode decide the positions, whatever the bot and the threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The first game. Each later one adds 1 to its episode.
    pub spec: Spec,
    /// The bot that grades.
    pub bot: Bot,
    /// The rows to train on.
    pub train: usize,
    /// The rows to test on. They come from other games, and do not depend on `train`.
    pub test: usize,
    /// Whether a prompt lists the legal moves.
    pub legal_moves: bool,
    /// How many work at once.
    pub threads: usize,
}

/// One of a dataset's two parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// For training.
    Train,
    /// For testing.
    Test,
}

impl Part {
    /// The file that the [card](Dataset::card) names for it.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Train => "train.jsonl",
            Self::Test => "test.jsonl",
        }
    }
}

impl Dataset {
    /// The most rows in a part.
    pub const MAX_ROWS: usize = 10_000_000;

    /// 1,000 rows to train on and 100 to test on. With no bot, `hint` grades, or in SameGame and
    /// Cross Clear a lighter `beam`. A game that the bot cannot play is an error.
    pub fn new(spec: &Spec, bot: Option<Bot>) -> Result<Self> {
        let game = AnyGame::new(spec)?;
        let bot = bot.map_or_else(|| first_to_play(&[LIGHT_BEAM, "hint"], &game), Ok)?;
        bot.check(&game)?;
        let mut resolved = game.spec();
        if let Some(board) = spec.options.given_board() {
            resolved.options = resolved.options.board(board.clone());
        }
        Ok(Self {
            spec: resolved,
            bot,
            train: 1000,
            test: 100,
            legal_moves: false,
            threads: 1,
        })
    }

    /// Gives each row to `write`, those of the test part first, and calls `on_row` as each is graded.
    /// A game in which play finds too few distinct positions is an error.
    pub fn generate<E: From<Error>>(
        &self,
        on_row: impl Fn() + Sync,
        mut write: impl FnMut(Part, Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let threads = self.check()?;
        let (mut positions, mut bot) = (Positions::new(self)?, self.bot.clone());
        let labeller = self.labeller();
        for (part, mut left) in [(Part::Test, self.test), (Part::Train, self.train)] {
            while let count @ 1.. = left.min(ROWS_AT_ONCE) {
                let games = positions.take(count)?;
                let rows = parallel::map_with(&mut bot, count, threads, |bot, index| {
                    Row::new(&games[index], bot, &labeller, self.legal_moves).inspect(|_| on_row())
                })?;
                rows.into_iter().try_for_each(|row| write(part, row))?;
                left -= count;
            }
        }
        Ok(())
    }

    /// Who made the labels, as each row says it.
    pub fn labeller(&self) -> String {
        let (bot, version) = (self.bot.spec(), env!("CARGO_PKG_VERSION"));
        let weights = self.bot.weights().map_or("", |_| ", with given weights");
        format!("the bot {bot} of gridrules {version}{weights}")
    }

    /// A `README.md` that describes it, and from which Hugging Face's `datasets` finds the parts.
    pub fn card(&self) -> String {
        card::text(self)
    }

    fn check(&self) -> Result<usize> {
        for rows in [self.train, self.test] {
            let most = Self::MAX_ROWS;
            ensure!(rows <= most, Spec, "a part has at most {most} rows");
        }
        parallel::checked(self.threads)
    }
}

/// The first of these bots that plays the game, or else the last.
fn first_to_play(specs: &[&str], game: &AnyGame) -> Result<Bot> {
    let bot: Bot = specs[0].parse()?;
    match specs.len() == 1 || bot.check(game).is_ok() {
        true => Ok(bot),
        false => first_to_play(&specs[1..], game),
    }
}
