//! Making, playing and storing one game.

use std::ffi::c_char;

use rules::{AnyGame, Board, Game, Input, Spec, notation};

use crate::failure::{
    Failure, GR_ERROR_ACTION, GR_ERROR_ARGUMENT, GR_ERROR_BOARD, GR_ERROR_HANDLE, Result, guard,
    unsigned,
};
use crate::handles::{Object, copy_of, play, with_game, with_game_or_replay};
use crate::pointers::{Out, SizedBuffer, array, text};

/// A capacity that is enough for the `warning` of `gr_new_from_text`.
#[expect(dead_code, reason = "it is for the header")]
pub const GR_MAX_WARNING: i32 = 1024;

/// Makes a game from a spec such as "samegame(seed=7,rows=14,cols=14,colors=4)".
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_new(spec: *const c_char, game: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (spec, game) = unsafe { (text(spec, "spec")?, Out::new(game, "game")?) };
        game.give(Object::Game, spec.parse::<AnyGame>()?)
    })
}

/// Makes a game that starts from a board of `rows * cols` cells, row after row from the top.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_new_from_board(
    spec: *const c_char,
    cells: *const u8,
    rows: i32,
    cols: i32,
    game: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (game, spec) = unsafe {
            (
                Out::new(game, "game")?,
                spec_on_board(spec, cells, rows, cols)?,
            )
        };
        game.give(Object::Game, AnyGame::new(&spec)?)
    })
}

/// # Safety
/// The pointers keep the header's contract for `gr_new_from_board`.
pub(crate) unsafe fn spec_on_board(
    spec: *const c_char,
    cells: *const u8,
    rows: i32,
    cols: i32,
) -> Result<Spec> {
    let (rows, cols): (usize, usize) = (
        unsigned(rows, "rows", GR_ERROR_BOARD)?,
        unsigned(cols, "cols", GR_ERROR_BOARD)?,
    );
    // A board that is too large is refused for its sides, with no cell read.
    let count = if rows.max(cols) <= Board::MAX_SIDE {
        rows * cols
    } else {
        0
    };
    // SAFETY: the caller's contract, as `count` is at most `rows * cols`.
    let (spec, cells) = unsafe { (text(spec, "spec")?, array(cells, count, "cells")?) };
    let mut spec: Spec = spec.parse()?;
    spec.options = spec.options.board(Board::new(rows, cols, cells)?);
    Ok(spec)
}

/// Makes a game from a position as people write one: the board, with any pieces, hold and scoring
/// that the text names and the spec does not. docs/boards.md lists the notations.
///
/// `cells` is "tiles", "exponents", "reversed", "from-0" or "from-1", or empty for the likely meaning.
/// `page` chooses one of a fumen's, from 1, and is 0 for none.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_read_game(
    spec: *const c_char,
    board_utf8: *const c_char,
    cells: *const c_char,
    page: i32,
    game: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let game = unsafe { Out::new(game, "game") }?;
        let page = Some(unsigned(page, "page", GR_ERROR_ARGUMENT)?).filter(|&page| page > 0);
        // SAFETY: the header's contract.
        let read = unsafe { read_game(spec, board_utf8, cells, page) }?;
        game.give(Object::Game, read)
    })
}

/// `gr_read_game` with no page. `warning` is always left empty, since a doubtful text is an error.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_new_from_text(
    spec: *const c_char,
    board_utf8: *const c_char,
    cells: *const c_char,
    game: *mut i32,
    warning: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (game, warning, read) = unsafe {
            (
                Out::new(game, "game")?,
                SizedBuffer::new(warning, capacity, length, "warning")?,
                read_game(spec, board_utf8, cells, None)?,
            )
        };
        game.give(Object::Game, read)?;
        warning.fill_text("")
    })
}

/// # Safety
/// The pointers keep the header's contract for text.
unsafe fn read_game(
    spec: *const c_char,
    board_utf8: *const c_char,
    cells: *const c_char,
    page: Option<usize>,
) -> Result<AnyGame> {
    // SAFETY: the caller's contract.
    let (spec, board, cells) = unsafe {
        (
            text(spec, "spec")?,
            text(board_utf8, "board_utf8")?,
            text(cells, "cells")?,
        )
    };
    let cells = (!cells.is_empty()).then(|| cells.parse()).transpose()?;
    Ok(notation::read_game(board, &spec.parse()?, cells, page)?)
}

/// Makes a game from the text that `gr_save` gave, in this release or an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_load(save: *const c_char, game: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (save, game) = unsafe { (text(save, "save")?, Out::new(game, "game")?) };
        game.give(Object::Game, AnyGame::load(save)?)
    })
}

/// Gives the whole game as JSON. A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_save(
    game: i32,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let text = unsafe { SizedBuffer::new(text, capacity, length, "text") }?;
        with_game(game, |game| text.fill_text(&game.save()))
    })
}

/// Makes a copy of a game. It carries the generator, and so knows the future until it is reseeded.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_clone(game: i32, copy: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let copy = unsafe { Out::new(copy, "copy") }?;
        copy.give(Object::Game, copy_of(game)?)
    })
}

/// Copies one game over another of any kind, so that a search uses up no handles.
#[unsafe(no_mangle)]
pub extern "system" fn gr_copy(source: i32, target: i32) -> i32 {
    guard(|| {
        // Holding one lock at a time, two threads that copy in opposite directions cannot deadlock.
        let copy = copy_of(source)?;
        let overwrite = |game: &mut AnyGame| {
            *game = copy;
            Ok(())
        };
        with_game_or_replay(target, overwrite, |_| {
            let message = format_args!("handle {target} is a replay, which cannot record a copy");
            Err(Failure::new(GR_ERROR_HANDLE, message))
        })
    })
}

/// Plays an action, and gives the change of the score. An action that is not legal succeeds, changes
/// nothing and sets `legal` to 0. One outside 0 to `num_actions - 1` is an error.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_step(
    game: i32,
    action: i32,
    reward: *mut f64,
    legal: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (reward, legal) = unsafe { (Out::new(reward, "reward")?, Out::new(legal, "legal")?) };
        let action = || unsigned(action, "action", GR_ERROR_ACTION);
        let step = with_game_or_replay(
            game,
            |game| Ok(game.step(action()?)?),
            |replay| Ok(replay.step(action()?)?),
        )?;
        reward.set(step.reward as f64);
        legal.set(step.legal.into());
        Ok(())
    })
}

/// Passes a whole number of milliseconds, and gives the points scored meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_advance(game: i32, ms: f64, points: *mut f64) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let points = unsafe { Out::new(points, "points") }?;
        if ms < 0.0 || ms.fract() != 0.0 {
            return Err(Failure::new(
                GR_ERROR_ARGUMENT,
                format_args!("ms must be a whole number from 0 up, not {ms:?}"),
            ));
        }
        points.set(play(game, |_| Ok(Input::Advance(ms as u64)))? as f64);
        Ok(())
    })
}

/// Restarts the generator and changes nothing else. Seed and episode are decimal text, for VBA's sake.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_reseed(
    game: i32,
    seed: *const c_char,
    episode: *const c_char,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (seed, episode) = unsafe { (text(seed, "seed")?, text(episode, "episode")?) };
        let (seed, episode) = (decimal(seed, "seed")?, decimal(episode, "episode")?);
        play(game, |_| Ok(Input::Reseed { seed, episode })).map(drop)
    })
}

/// Deals the next episode of a Cross Clear game that is over, a level up after a win. The board may grow.
#[unsafe(no_mangle)]
pub extern "system" fn gr_next_level(game: i32) -> i32 {
    guard(|| play(game, |_| Ok(Input::NextLevel)).map(drop))
}

pub(crate) fn decimal(text: &str, name: &str) -> Result<u64> {
    let refusal = |cause| {
        Failure::new(
            GR_ERROR_ARGUMENT,
            format_args!(
                "{name} must be a whole number from 0 to {}: {cause}",
                u64::MAX
            ),
        )
    };
    text.trim().parse().map_err(refusal)
}
