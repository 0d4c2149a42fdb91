//! Replays.

use std::ffi::c_char;

use rules::{Allow, Replay};

use crate::failure::{GR_ERROR_ACTION, guard, unsigned};
use crate::game::spec_on_board;
use crate::handles::{Object, with_replay};
use crate::pointers::{Out, SizedBuffer, text};

/// Like `gr_new`, but makes a replay: a game that records its inputs.
///
/// A replay can stand wherever a game can, except as the target of `gr_copy`. It records `gr_step`,
/// `gr_advance`, `gr_place`, `gr_add_garbage`, `gr_rise`, `gr_reseed` and `gr_next_level`. Other calls
/// see its game, so `gr_save` and `gr_clone` leave the inputs out.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_new(spec: *const c_char, replay: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, replay) = unsafe { (text(spec, "spec")?, Out::new(replay, "replay")?) };
        replay.give(Object::Replay, Replay::new(&spec.parse()?)?)
    })
}

/// Like `gr_new_from_board`, but makes a replay.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_new_from_board(
    spec: *const c_char,
    cells: *const u8,
    rows: i32,
    cols: i32,
    replay: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (replay, spec) = unsafe {
            (
                Out::new(replay, "replay")?,
                spec_on_board(spec, cells, rows, cols)?,
            )
        };
        replay.give(Object::Replay, Replay::new(&spec)?)
    })
}

/// Makes a replay from the text that `gr_replay_save` gave, and plays it through.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_load(save: *const c_char, replay: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (save, replay) = unsafe { (text(save, "save")?, Out::new(replay, "replay")?) };
        replay.give(Object::Replay, Replay::load(save)?)
    })
}

/// Gives a replay's start and inputs as JSON. A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_save(
    replay: i32,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let text = unsafe { SizedBuffer::new(text, capacity, length, "text") }?;
        with_replay(replay, |replay| text.fill_text(&replay.save()?))
    })
}

/// Gives how many inputs a replay holds.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_length(replay: i32, length: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let length = unsafe { Out::new(length, "length") }?;
        length.set(with_replay(replay, |replay| Ok(replay.inputs().len()))? as i32);
        Ok(())
    })
}

/// Makes a new replay of the first `count` inputs. A count outside 0 to the length is `GR_ERROR_ACTION`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_replay_up_to(replay: i32, count: i32, start: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let start = unsafe { Out::new(start, "start") }?;
        let count = unsigned(count, "count", GR_ERROR_ACTION)?;
        let shortened = with_replay(replay, |replay| Ok(replay.up_to(count)?))?;
        start.give(Object::Replay, shortened)
    })
}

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
            _ => Allow::WholeMoves,
        };
        let replay = Replay::verify(replay, &spec.parse()?, allow)?;
        game.give(Object::Game, replay.game().clone())
    })
}
