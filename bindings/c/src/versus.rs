//! Matches of `guideline` Tetris.

use std::ffi::c_char;

use rules::tetris::{GuidelineTetris, Versus};
use rules::{AnyGame, Spec};

use crate::failure::{Failure, GR_ERROR_ARGUMENT, GR_ERROR_SPEC, GR_ERROR_STATE, Result, guard};
use crate::handles::{Object, with_bot, with_versus};
use crate::pointers::{Buffer, Out, SizedBuffer, array, text};
use crate::tetris::{LENGTH, input, numbers};

fn player(number: i32) -> Result<usize> {
    match number {
        0 | 1 => Ok(number as usize),
        _ => Err(Failure::new(
            GR_ERROR_ARGUMENT,
            format_args!("player must be 0 or 1, not {number}"),
        )),
    }
}

/// Makes a match of `guideline` Tetris from a spec such as "versus(seed=7,kicks=srs+,max_turns=500)".
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_new(spec: *const c_char, versus: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, versus) = unsafe { (text(spec, "spec")?, Out::new(versus, "versus")?) };
        let spec: Spec = spec.parse()?;
        if spec.name != "versus" {
            return Err(Failure::new(
                GR_ERROR_SPEC,
                "a match's spec has the name versus",
            ));
        }
        versus.give(Object::Versus, Versus::new(&spec.options)?)
    })
}

/// Makes a new game that is a copy of that of player 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_game(versus: i32, player: i32, game: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let game = unsafe { Out::new(game, "game") }?;
        let copy = with_versus(versus, |versus| {
            Ok(versus.games()[self::player(player)?].clone())
        })?;
        game.give(Object::Game, AnyGame::from(copy))
    })
}

/// Makes a new replay of the game of player 0 or 1, with the garbage among its inputs.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_replay(versus: i32, player: i32, replay: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let replay = unsafe { Out::new(replay, "replay") }?;
        let own = with_versus(versus, |versus| Ok(versus.replay(self::player(player)?)?))?;
        replay.give(Object::Replay, own)
    })
}

/// Plays a turn, with a placement for each player, and gives the rows that each sent, as two numbers.
/// If either cannot be played, neither is.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_step(
    versus: i32,
    first: *const i32,
    second: *const i32,
    sent: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (first, second, sent) = unsafe {
            (
                array(first, LENGTH, "first")?,
                array(second, LENGTH, "second")?,
                Buffer::new(sent, 2, "sent")?,
            )
        };
        let rows = with_versus(versus, |versus| {
            if versus.is_over() {
                return Err(Failure::new(GR_ERROR_STATE, "the match is over"));
            }
            let [own, other] = versus.games();
            let find = |game: &GuidelineTetris, numbers| -> Result<_> {
                Ok(input(numbers, game.cols())?.find(game.position())?)
            };
            Ok(versus.play([find(own, first)?, find(other, second)?])?)
        })?;
        sent.fill(&rows.map(u32::cast_signed))
    })
}

/// Like `gr_hint_placement`, for player 0 or 1 of a match. The bot chooses only what the match allows,
/// and "attacker" heeds the waiting garbage and the other board.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_hint(
    bot: i32,
    versus: i32,
    player: i32,
    placement: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let buffer = unsafe { Buffer::new(placement, LENGTH, "placement") }?;
        let (versus, player) = (
            with_versus(versus, |versus| Ok(versus.clone()))?,
            self::player(player)?,
        );
        if versus.is_over() {
            return Err(Failure::new(GR_ERROR_STATE, "the match is over"));
        }
        let chosen = with_bot(bot, |bot| Ok(bot.placement_in(versus.seat(player))?))?;
        buffer.fill(&numbers(chosen, versus.games()[player].cols()))
    })
}

/// Ends the match with a loss for each player whose argument is not 0.
#[unsafe(no_mangle)]
pub extern "system" fn gr_versus_resign(versus: i32, first: i32, second: i32) -> i32 {
    guard(|| {
        with_versus(versus, |versus| {
            Ok(versus.resign([first != 0, second != 0])?)
        })
    })
}

/// Gives the turns played, whether the match is over, and the player who has won or else -1.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_result(
    versus: i32,
    turns: *mut i32,
    is_over: *mut i32,
    winner: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (turns, is_over, winner) = unsafe {
            (
                Out::new(turns, "turns")?,
                Out::new(is_over, "is_over")?,
                Out::new(winner, "winner")?,
            )
        };
        with_versus(versus, |versus| {
            turns.set(versus.turns().len() as i32);
            is_over.set(versus.is_over().into());
            winner.set(versus.winner().map_or(-1, |player| player as i32));
            Ok(())
        })
    })
}

/// Gives the rows and then the hole of each attack that waits for a player, the oldest first. A
/// capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_waiting(
    versus: i32,
    player: i32,
    attacks: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let attacks = unsafe { SizedBuffer::new(attacks, capacity, length, "attacks") }?;
        with_versus(versus, |versus| {
            let waiting = versus.waiting()[self::player(player)?].iter();
            let numbers = waiting.flat_map(|own| [own.rows as i32, own.hole as i32]);
            attacks.fill(&numbers.collect::<Vec<_>>())
        })
    })
}

/// Gives the match as versioned JSON, which is both its save and its replay. A capacity of 0 asks for
/// the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_save(
    versus: i32,
    save: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let save = unsafe { SizedBuffer::new(save, capacity, length, "save") }?;
        save.fill_text(&with_versus(versus, |versus| Ok(versus.save()?))?)
    })
}

/// Makes a match from what `gr_versus_save` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_versus_load(save: *const c_char, versus: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (save, versus) = unsafe { (text(save, "save")?, Out::new(versus, "versus")?) };
        versus.give(Object::Versus, Versus::load(save)?)
    })
}
