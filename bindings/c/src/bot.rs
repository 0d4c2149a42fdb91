//! Bots, which give hints.

use std::ffi::c_char;

use bots::{Bot, Weights};
use rules::{Game, Spec};

use crate::failure::{Failure, GR_ERROR_STATE, GR_ERROR_WEIGHTS, guard};
use crate::handles::{add_bot, with_bot, with_game};
use crate::pointers::{Out, text};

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
                if weights_path.is_null() {
                    ""
                } else {
                    text(weights_path, "weights_path")?
                },
                Out::new(bot, "bot")?,
            )
        };
        let spec: Spec = spec.parse()?;
        if path.len() > MAX_PATH_BYTES {
            let message = format_args!("weights_path has at most {MAX_PATH_BYTES} bytes");
            return Err(Failure::new(GR_ERROR_WEIGHTS, message));
        }
        let weights = (!path.is_empty())
            .then(|| Weights::load(path))
            .transpose()?;
        bot.set(add_bot(Bot::new(&spec, weights.as_ref())?)?);
        Ok(())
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
        // A search can be long, so it gets a copy and not the game's lock.
        let game = with_game(game, |game| Ok(game.clone()))?;
        let chosen = with_bot(bot, |bot| {
            if game.is_over() {
                let message = "the game is over, so there is no hint";
                return Err(Failure::new(GR_ERROR_STATE, message));
            }
            Ok(bot.act(&game)?)
        })?;
        action.set(chosen as i32);
        Ok(())
    })
}
