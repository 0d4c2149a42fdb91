//! Grades of moves.

use bots::Grade;
use rules::Game;

use crate::bot::check_not_over;
use crate::failure::{GR_ERROR_ACTION, Result, guard, unsigned};
use crate::handles::{copy_of, with_bot};
use crate::pointers::{Buffer, Out, array};
use crate::tetris::{LENGTH, input, numbers};

/// Where a grade's figures go.
struct Figures {
    rank: Out<i32>,
    regret: Out<f64>,
    quality: Out<f64>,
}

impl Figures {
    /// # Safety
    ///
    /// As for [`Out::new`].
    unsafe fn new(rank: *mut i32, regret: *mut f64, quality: *mut f64) -> Result<Self> {
        // SAFETY: the caller's contract.
        unsafe {
            Ok(Self {
                rank: Out::new(rank, "rank")?,
                regret: Out::new(regret, "regret")?,
                quality: Out::new(quality, "quality")?,
            })
        }
    }

    fn set(self, grade: Grade) {
        self.rank.set(grade.rank as i32);
        self.regret.set(grade.regret);
        self.quality.set(grade.quality);
    }
}

/// Searches a legal action as fully as the bot's own, which is `best`. Gives its rank from 1, its
/// regret, and its quality from 0 to 1. docs/bots.md has each bot's scale.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_bot_grade(
    bot: i32,
    game: i32,
    action: i32,
    best: *mut i32,
    rank: *mut i32,
    regret: *mut f64,
    quality: *mut f64,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (best, figures) = unsafe {
            (
                Out::new(best, "best")?,
                Figures::new(rank, regret, quality)?,
            )
        };
        let (game, action) = (copy_of(game)?, unsigned(action, "action", GR_ERROR_ACTION)?);
        check_not_over(&game, "grade")?;
        let grade = with_bot(bot, |bot| Ok(bot.grade(&game, action)?))?;
        best.set(grade.best as i32);
        figures.set(grade);
        Ok(())
    })
}

/// Like `gr_bot_grade`, for a Tetris placement. It and `best` have `GR_PLACEMENT_LENGTH` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_bot_grade_placement(
    bot: i32,
    game: i32,
    placement: *const i32,
    best: *mut i32,
    rank: *mut i32,
    regret: *mut f64,
    quality: *mut f64,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (given, best, figures) = unsafe {
            (
                array(placement, LENGTH, "placement")?,
                Buffer::new(best, LENGTH, "best")?,
                Figures::new(rank, regret, quality)?,
            )
        };
        let game = copy_of(game)?;
        let position = game.any_position();
        let tetris = position.tetris()?;
        check_not_over(&game, "grade")?;
        let given = input(given, game.cols())?.find(tetris)?;
        let grade = with_bot(bot, |bot| Ok(bot.grade_placement(&position, &given, None)?))?;
        best.fill(&numbers(
            grade.best_placement.expect("a placement was graded"),
            game.cols(),
        ))?;
        figures.set(grade);
        Ok(())
    })
}
