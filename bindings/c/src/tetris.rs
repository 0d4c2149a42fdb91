//! Placements, garbage and matches of `guideline` Tetris.

use std::ffi::c_char;

use rules::tetris::{GuidelinePlacement, GuidelinePosition, GuidelineTetris, Spin, Versus};
use rules::{AnyGame, Input, Spec};

use crate::failure::{
    Failure, GR_ERROR_ACTION, GR_ERROR_ARGUMENT, GR_ERROR_SPEC, GR_ERROR_STATE, Result, guard,
    unsigned,
};
use crate::handles::{add_game, add_versus, with_bot, with_game, with_versus};
use crate::pointers::{Buffer, Out, SizedBuffer, array, text};

/// The numbers of one placement: its four cells as `row * 10 + col`, its spin (0 for none, 1 for a
/// mini, 2 for a full one), and 1 if hold comes first or else 0.
pub const GR_PLACEMENT_LENGTH: i32 = 6;

const LENGTH: usize = GR_PLACEMENT_LENGTH as usize;
const COLS: i32 = 10;

fn guideline(game: &mut AnyGame) -> Result<&mut GuidelineTetris> {
    match game {
        AnyGame::GuidelineTetris(game) => Ok(game),
        _ => Err(Failure::new(
            GR_ERROR_ACTION,
            "this needs Tetris with the preset guideline",
        )),
    }
}

fn numbers(placement: GuidelinePlacement) -> [i32; LENGTH] {
    let [a, b, c, d] = placement.cells().map(|(row, col)| row * COLS + col);
    [
        a,
        b,
        c,
        d,
        placement.spin() as i32,
        placement.holds().into(),
    ]
}

fn find(position: &GuidelinePosition, numbers: &[i32]) -> Result<GuidelinePlacement> {
    let &[a, b, c, d, spin @ 0..=2, hold @ 0..=1] = numbers else {
        let message = "a placement's spin is from 0 to 2, and its hold 0 or 1";
        return Err(Failure::new(GR_ERROR_ACTION, message));
    };
    let cells = [a, b, c, d].map(|cell| (cell / COLS, cell % COLS));
    let spin = [Spin::None, Spin::Mini, Spin::Full][spin as usize];
    Ok(position.find_placement(cells, spin, hold == 1)?)
}

fn player(number: i32) -> Result<usize> {
    match number {
        0 | 1 => Ok(number as usize),
        _ => Err(Failure::new(
            GR_ERROR_ARGUMENT,
            format_args!("player must be 0 or 1, not {number}"),
        )),
    }
}

/// Gives `GR_PLACEMENT_LENGTH` numbers for each place where the falling piece of `guideline` Tetris
/// can lock. Unless `hold` is 0, it adds those of the piece that hold would bring. `capacity` and
/// `length` count numbers, and a capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_placements(
    game: i32,
    hold: i32,
    placements: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let buffer = unsafe { SizedBuffer::new(placements, capacity, length, "placements") }?;
        let position = with_game(game, |game| Ok(*guideline(game)?.position()))?;
        let (own, held) = (position.placements(), position.hold_placements());
        let all = own.iter().chain(held.iter().filter(|_| hold != 0));
        buffer.fill(&all.flat_map(numbers).collect::<Vec<_>>())
    })
}

/// Plays a placement as one move, and gives the lock's points. One that the position does not have
/// is an error.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_place(game: i32, placement: *const i32, reward: *mut f64) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (placement, reward) = unsafe {
            (
                array(placement, LENGTH, "placement")?,
                Out::new(reward, "reward")?,
            )
        };
        let step = with_game(game, |game| {
            let game = guideline(game)?;
            Ok(game.place(&find(game.position(), placement)?)?)
        })?;
        reward.set(step.reward as f64);
        Ok(())
    })
}

/// Raises the stack of `guideline` or `placements` Tetris by up to 40 rows of garbage, with the column
/// `hole` empty.
#[unsafe(no_mangle)]
pub extern "system" fn gr_add_garbage(game: i32, rows: i32, hole: i32) -> i32 {
    guard(|| {
        with_game(game, |game| {
            let (rows, hole) = (
                unsigned(rows, "rows", GR_ERROR_ACTION)?,
                unsigned(hole, "hole", GR_ERROR_ACTION)?,
            );
            Input::Garbage { rows, hole }.apply(game)?;
            Ok(())
        })
    })
}

/// Like `gr_hint`, but gives the `GR_PLACEMENT_LENGTH` numbers of a whole placement.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_hint_placement(bot: i32, game: i32, placement: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let buffer = unsafe { Buffer::new(placement, LENGTH, "placement") }?;
        let position = with_game(game, |game| Ok(*guideline(game)?.position()))?;
        if position.falling().is_none() {
            return Err(Failure::new(
                GR_ERROR_STATE,
                "the game is over, so there is no hint",
            ));
        }
        buffer.fill(&numbers(with_bot(
            bot,
            |bot| Ok(bot.placement(&position)?),
        )?))
    })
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
        versus.set(add_versus(Versus::new(&spec.options)?)?);
        Ok(())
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
        game.set(add_game(copy.into())?);
        Ok(())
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
            let [own, other] = versus.games().each_ref().map(GuidelineTetris::position);
            Ok(versus.play([find(own, first)?, find(other, second)?])?)
        })?;
        sent.fill(&rows.map(u32::cast_signed))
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
            attacks.fill(
                &waiting
                    .flat_map(|own| [own.rows as i32, own.hole as i32])
                    .collect::<Vec<_>>(),
            )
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
        versus.set(add_versus(Versus::load(save)?)?);
        Ok(())
    })
}
