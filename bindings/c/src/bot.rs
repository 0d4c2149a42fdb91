//! Bots, which give hints, values and solutions.

use std::ffi::c_char;

use bots::{Bot, Weights};
use rules::{AnyGame, Game, Spec};

use crate::failure::{Failure, GR_ERROR_STATE, GR_ERROR_WEIGHTS, Result, guard};
use crate::handles::{Object, copy_of, with_bot};
use crate::pointers::{self, Buffer, Out, SizedBuffer, optional_text, text};
use crate::shown::indices;

/// No system opens a longer path, and the attempt would copy it.
const MAX_PATH_BYTES: usize = 1 << 17;

/// Makes a bot from a spec such as "expectimax(depth=3)". The bot "hint" is quick, and plays any game.
///
/// A bot that learns takes the path of a weights file, which is UTF-8 on Windows too and is read once,
/// here. Only "linear" must have one. Otherwise `weights_path` is null or empty.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_bot_new(
    spec: *const c_char,
    weights_path: *const c_char,
    bot: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, path, bot) = unsafe {
            (
                text(spec, "spec")?,
                optional_text(weights_path, "weights_path")?,
                Out::new(bot, "bot")?,
            )
        };
        let spec: Spec = spec.parse()?;
        if path.is_some_and(|path| path.len() > MAX_PATH_BYTES) {
            let message = format_args!("weights_path has at most {MAX_PATH_BYTES} bytes");
            return Err(Failure::new(GR_ERROR_WEIGHTS, message));
        }
        let weights = path.map(Weights::load).transpose()?;
        bot.give(Object::Bot, Bot::new(&spec, weights.as_ref())?)
    })
}

/// Gives the legal action that a bot would play, and changes nothing in the game. A bot keeps its
/// plan between hints, so following them does not search again.
///
/// The bot thinks about the game as it was when the call began. Other threads may use it meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_hint(bot: i32, game: i32, action: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let action = unsafe { Out::new(action, "action") }?;
        let game = copy_of(game)?;
        let chosen = with_bot(bot, |bot| {
            check_not_over(&game, "hint")?;
            Ok(bot.act(&game)?)
        })?;
        action.set(chosen as i32);
        Ok(())
    })
}

/// Gives what a bot makes of each of the `num_actions` actions. Higher is better, and one that is not
/// legal has minus infinity. docs/bots.md says what each bot's values mean.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_bot_values(
    bot: i32,
    game: i32,
    values: *mut f64,
    capacity: i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let values = unsafe { Buffer::new(values, pointers::capacity(capacity)?, "values") }?;
        let game = copy_of(game)?;
        values.check(game.num_actions())?;
        values.fill(&with_bot(bot, |bot| Ok(bot.values(&game)?))?)
    })
}

/// Gives the actions of a whole game of SameGame or Cross Clear, as "beam" or "hint" finds it, and
/// whether no line does better by the bot's goal. A capacity of `rows * cols` is enough. One of 0 asks
/// for no actions, but searches all the same.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_bot_solve(
    bot: i32,
    game: i32,
    actions: *mut i32,
    capacity: i32,
    length: *mut i32,
    is_proved: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (actions, is_proved) = unsafe {
            (
                SizedBuffer::new(actions, capacity, length, "actions")?,
                Out::new(is_proved, "is_proved")?,
            )
        };
        let game = copy_of(game)?;
        check_not_over(&game, "solution")?;
        let solution = with_bot(bot, |bot| Ok(bot.solve(&game)?))?;
        actions.fill(&indices(solution.actions))?;
        is_proved.set(solution.is_proved.into());
        Ok(())
    })
}

pub(crate) fn check_not_over(game: &AnyGame, answer: &str) -> Result<()> {
    if game.is_over() {
        let message = format_args!("the game is over, so there is no {answer}");
        return Err(Failure::new(GR_ERROR_STATE, message));
    }
    Ok(())
}
