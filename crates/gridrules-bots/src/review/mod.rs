//! Grades each move of a replay, a match or a fumen.
//!
//! ```
//! use gridrules::{Options, Replay, Spec};
//! use gridrules_bots::Bot;
//!
//! let board = Options::new().board("112211".parse()?);
//! let mut replay = Replay::new(&Spec::new("samegame", board))?;
//! replay.step(0)?;
//! let review = "hint".parse::<Bot>()?.review(replay.into(), 1)?;
//! let worst = review.players[0].worst(5)[0];
//! assert_eq!((worst.at.number, worst.best.words.as_str()), (1, "row 1, column 3"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fumen;
mod record;
mod replay;
mod report;
mod turn;

use std::collections::VecDeque;
use std::fmt;

use gridrules::interrupt;

pub use self::record::Record;
pub use self::report::{Moment, Review, Reviewed, Side, Skipped};
use self::turn::{Found, Turn, Walk};
use crate::{Bot, Result, parallel};

/// The positions that are held at once.
const MOVES_AT_ONCE: usize = 1024;

/// A review under way, for a caller that shows progress or has other work between moves.
///
/// ```
/// use gridrules::Replay;
/// use gridrules_bots::review::Reviewer;
///
/// let mut replay = Replay::new(&"tetris".parse()?)?;
/// replay.step(gridrules::tetris::DROP)?;
/// let mut reviewer = Reviewer::new(&"hint".parse()?, replay.into())?;
/// while reviewer.graded() < reviewer.total() {
///     reviewer.grade(1, 1, || ())?;
/// }
/// assert_eq!(reviewer.review().players[0].moves.len(), 1);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub struct Reviewer {
    bot: Bot,
    walk: Walk,
    /// Taken from the walk, and not yet graded.
    waiting: VecDeque<Turn>,
    total: usize,
    review: Review,
}

impl Reviewer {
    /// Finds the moves, and grades none yet. A game that the bot cannot play is an error.
    pub fn new(bot: &Bot, record: Record) -> Result<Self> {
        let game = record.start()?;
        bot.check(&game)?;
        let (mut review, mut total) = (Review::new(&game, bot, record.players()), 0);
        for found in record.walk()? {
            interrupt::check()?;
            match found? {
                Found::Turn(_) => total += 1,
                Found::Skipped(skipped) => review.skipped.push(skipped),
            }
        }
        Ok(Self {
            bot: bot.clone(),
            walk: record.walk()?,
            waiting: VecDeque::new(),
            total,
            review,
        })
    }

    /// How many moves there are to grade.
    pub fn total(&self) -> usize {
        self.total
    }

    /// How many have been graded.
    pub fn graded(&self) -> usize {
        let sides = self.review.players.iter();
        sides.map(|side| side.moves.len()).sum()
    }

    /// Grades up to `count` more, and calls `on_move` after each. The threads change no result, and
    /// after an [interruption](interrupt) it can go on.
    pub fn grade(&mut self, count: usize, threads: usize, on_move: impl Fn() + Sync) -> Result<()> {
        let threads = parallel::checked(threads)?;
        let end = self.total.min(self.graded().saturating_add(count));
        while let count @ 1.. = (end - self.graded()).min(MOVES_AT_ONCE) {
            while self.waiting.len() < count {
                if let Found::Turn(turn) = self.walk.next().expect("the moves were counted")? {
                    self.waiting.push_back(turn);
                }
            }
            let waiting = &self.waiting;
            let graded = parallel::map_with(&mut self.bot, count, threads, |bot, index| {
                waiting[index].graded(bot).inspect(|_| on_move())
            })?;
            for (turn, reviewed) in self.waiting.drain(..count).zip(graded) {
                self.review.players[turn.player()].moves.push(reviewed);
            }
        }
        Ok(())
    }

    /// The review of the moves so far.
    pub fn review(&self) -> &Review {
        &self.review
    }
}

impl fmt::Debug for Reviewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reviewer({} of {})", self.graded(), self.total)
    }
}

impl Bot {
    /// [Grades](Self::grade) every move of a record, on so many threads. See [`review`](self).
    pub fn review(&self, record: Record, threads: usize) -> Result<Review> {
        let mut reviewer = Reviewer::new(self, record)?;
        reviewer.grade(usize::MAX, threads, || ())?;
        Ok(reviewer.review)
    }
}
