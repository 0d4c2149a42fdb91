//! The placements, garbage and presets of Tetris.

use std::ffi::c_char;

use rules::Game;
use rules::tetris::{FEATURE_NAMES, Placement, Spin, TetrisInput, TetrisPosition};

use crate::bot::check_not_over;
use crate::failure::{Failure, GR_ERROR_ACTION, Result, guard, unsigned};
use crate::handles::{Object, copy_of, play, with_bot, with_game};
use crate::pointers::{self, Buffer, Out, SizedBuffer, array, copy_out, is_wanted, text};
use crate::shown::indices;

/// The numbers of one placement: its four cells as `row * cols + col`, which is negative above the
/// board, its spin (0 for none, 1 for a mini, 2 for a full one), and 1 if hold comes first or else 0.
pub const GR_PLACEMENT_LENGTH: i32 = 6;
/// The features of one placement, which docs/tetris.md defines: landing height, eroded cells, row
/// transitions, column transitions, holes, cumulative wells, hole depth and rows with holes.
pub const GR_NUM_FEATURES: i32 = 8;

const _: () = assert!(GR_NUM_FEATURES as usize == FEATURE_NAMES.len());
pub(crate) const LENGTH: usize = GR_PLACEMENT_LENGTH as usize;

pub(crate) fn numbers(placement: Placement, cols: usize) -> [i32; LENGTH] {
    let [a, b, c, d] = placement.cells().map(|(row, col)| row * cols as i32 + col);
    [
        a,
        b,
        c,
        d,
        placement.spin() as i32,
        placement.holds().into(),
    ]
}

/// Undoes [`numbers`].
pub(crate) fn input(numbers: &[i32], cols: usize) -> Result<TetrisInput> {
    let &[a, b, c, d, spin @ 0..=2, hold @ 0..=1] = numbers else {
        let message = "a placement's spin is from 0 to 2, and its hold 0 or 1";
        return Err(Failure::new(GR_ERROR_ACTION, message));
    };
    let cell = |index: i32| match index.div_euclid(cols as i32).try_into() {
        Ok(row) => Ok((row, index.rem_euclid(cols as i32) as i8)),
        Err(_) => Err(Failure::new(
            GR_ERROR_ACTION,
            format_args!("a placement's cell {index} is far off the board"),
        )),
    };
    Ok(TetrisInput::Place {
        cells: [cell(a)?, cell(b)?, cell(c)?, cell(d)?],
        spin: Spin::ALL[spin as usize],
        hold: hold == 1,
    })
}

/// Reads a game's position, with the placement that these numbers name there.
fn with_placement<T>(
    game: i32,
    numbers: &[i32],
    read: impl FnOnce(&dyn TetrisPosition, &Placement) -> T,
) -> Result<T> {
    with_game(game, |game| {
        let position = game.any_position();
        let tetris = position.tetris()?;
        check_not_over(game, "placement")?;
        Ok(read(tetris, &input(numbers, game.cols())?.find(tetris)?))
    })
}

/// Gives `GR_PLACEMENT_LENGTH` numbers for each place where the falling piece can lock, in any preset
/// of Tetris. Unless `hold` is 0, it adds those of the piece that hold would bring. `capacity` and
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
        let (position, cols) = with_game(game, |game| Ok((game.any_position(), game.cols())))?;
        let all = position.tetris()?.list_placements(hold != 0).into_iter();
        buffer.fill(&all.flat_map(|own| numbers(own, cols)).collect::<Vec<_>>())
    })
}

/// Gives the rows that each placement clears and its `GR_NUM_FEATURES` features, in the order of
/// `gr_placements`. `capacity` and `length` count placements, and a capacity of 0 asks for the length
/// alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_rate_placements(
    game: i32,
    hold: i32,
    rows_cleared: *mut i32,
    features: *mut f64,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let length = unsafe { Out::new(length, "length") }?;
        let position = with_game(game, |game| Ok(game.any_position()))?;
        let ratings = position.tetris()?.ratings(hold != 0);
        if is_wanted(pointers::capacity(capacity)?, ratings.len(), "placements")? {
            let rows: Vec<_> = ratings.iter().map(|own| own.rows_cleared).collect();
            let all: Vec<_> = ratings.iter().flat_map(|own| own.features).collect();
            copy_out!(rows_cleared = rows, features = all)?;
        }
        length.set(ratings.len() as i32);
        Ok(())
    })
}

/// Like `gr_rate_placements`, for one. A placement that the position does not have is an error.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_rate_placement(
    game: i32,
    placement: *const i32,
    rows_cleared: *mut i32,
    features: *mut f64,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let placement = unsafe { array(placement, LENGTH, "placement") }?;
        let own = with_placement(game, placement, |tetris, own| tetris.rating(own))??;
        copy_out!(rows_cleared = [own.rows_cleared], features = own.features)
    })
}

/// Gives the actions that play a placement, if no time passes between them: the fewest keys, or in
/// `research` and `placements` one action. A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_placement_actions(
    game: i32,
    placement: *const i32,
    actions: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (placement, actions) = unsafe {
            (
                array(placement, LENGTH, "placement")?,
                SizedBuffer::new(actions, capacity, length, "actions")?,
            )
        };
        let own = with_placement(game, placement, |tetris, own| tetris.actions(own))?;
        let unreachable = || Failure::new(GR_ERROR_ACTION, "no actions play this placement");
        actions.fill(&indices(own.ok_or_else(unreachable)?))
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
        reward.set(play(game, |game| Ok(input(placement, game.cols())?.into()))? as f64);
        Ok(())
    })
}

/// Raises the stack of `guideline` or `placements` Tetris by up to 40 rows of garbage, with the column
/// `hole` empty.
#[unsafe(no_mangle)]
pub extern "system" fn gr_add_garbage(game: i32, rows: i32, hole: i32) -> i32 {
    raise(game, rows, hole, |rows, hole| TetrisInput::Garbage {
        rows,
        hole,
    })
}

/// Like `gr_add_garbage`, but the falling piece then spawns again, as in a match.
#[unsafe(no_mangle)]
pub extern "system" fn gr_rise(game: i32, rows: i32, hole: i32) -> i32 {
    raise(game, rows, hole, |rows, hole| TetrisInput::Rise {
        rows,
        hole,
    })
}

fn raise(game: i32, rows: i32, hole: i32, kind: fn(usize, usize) -> TetrisInput) -> i32 {
    guard(|| {
        let garbage = |_: &_| {
            let rows = unsigned(rows, "rows", GR_ERROR_ACTION)?;
            let hole = unsigned(hole, "hole", GR_ERROR_ACTION)?;
            Ok(kind(rows, hole).into())
        };
        play(game, garbage).map(drop)
    })
}

/// Like `gr_hint`, but gives the `GR_PLACEMENT_LENGTH` numbers of a whole placement.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_hint_placement(bot: i32, game: i32, placement: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let buffer = unsafe { Buffer::new(placement, LENGTH, "placement") }?;
        let game = copy_of(game)?;
        let position = game.any_position();
        // Another game is refused as in the other calls of placements, and not by the bot.
        position.tetris()?;
        check_not_over(&game, "hint")?;
        let chosen = with_bot(bot, |bot| Ok(bot.placement(&position)?))?;
        buffer.fill(&numbers(chosen, game.cols()))
    })
}

/// Makes a copy of a game of `guideline` or `placements` Tetris in either of those presets, with the
/// same pieces to come. In `placements` the falling piece is back at its spawn.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_to_preset(
    game: i32,
    preset: *const c_char,
    converted: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (preset, converted) =
            unsafe { (text(preset, "preset")?, Out::new(converted, "converted")?) };
        let copy = with_game(game, |game| Ok(game.to_preset(preset)?))?;
        converted.give(Object::Game, copy)
    })
}
