//! Replays.

use std::ffi::c_char;

use rules::{Allow, Replay};

use crate::failure::guard;
use crate::handles::add_game;
use crate::pointers::{Out, text};

/// Plays a replay through, and makes the game at its end, if a player could have made it from the
/// deal that `spec` names: by steps, time and next levels alone. Any other is `GR_ERROR_SAVE`. Whole
/// placements skip the clock, and pass unless `allow_place` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_verify(
    replay: *const c_char,
    spec: *const c_char,
    allow_place: i32,
    game: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (replay, spec, game) = unsafe {
            (
                text(replay, "replay")?,
                text(spec, "spec")?,
                Out::new(game, "game")?,
            )
        };
        let allow = match allow_place {
            0 => Allow::Steps,
            _ => Allow::Placements,
        };
        let replay = Replay::verify(replay, &spec.parse()?, allow)?;
        game.set(add_game(replay.game().clone())?);
        Ok(())
    })
}
