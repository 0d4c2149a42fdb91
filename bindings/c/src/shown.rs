//! What a front end reads of a game. Values go by name, so a new game needs no new function.

use std::ffi::c_char;

use rules::quote::quoted;
use rules::{AnyGame, Error, Game, LastStep, Tile, Value, notation};

use crate::failure::{Failure, GR_ERROR_ACTION, GR_ERROR_ARGUMENT, Result, guard, unsigned};
use crate::handles::with_game;
use crate::pointers::{self, Buffer, Out, SizedBuffer, set_sizes};

/// Gives the board's size and the number of actions.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_size(
    game: i32,
    rows: *mut i32,
    cols: *mut i32,
    num_actions: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let outputs = unsafe {
            [
                Out::new(rows, "rows")?,
                Out::new(cols, "cols")?,
                Out::new(num_actions, "num_actions")?,
            ]
        };
        let sizes = with_game(game, |game| {
            Ok([game.rows(), game.cols(), game.num_actions()])
        })?;
        set_sizes(outputs, sizes);
        Ok(())
    })
}

/// Gives the `rows * cols` cells, row after row from the top. In Tetris those are the locked cells.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_board(game: i32, cells: *mut u8, capacity: i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let cells = unsafe { Buffer::new(cells, pointers::capacity(capacity)?, "cells") }?;
        with_game(game, |game| cells.fill(game.board().cells()))
    })
}

/// Like `gr_board`, with the cells of a falling piece as 8.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_picture(game: i32, cells: *mut u8, capacity: i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let cells = unsafe { Buffer::new(cells, pointers::capacity(capacity)?, "cells") }?;
        with_game(game, |game| cells.fill(game.picture().cells()))
    })
}

/// Gives what the position holds beside its board, as a model takes that. The text "model_spec" names
/// the model. A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_state(
    game: i32,
    state: *mut u32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let state = unsafe { SizedBuffer::new(state, capacity, length, "state") }?;
        with_game(game, |game| state.fill(&game.any_position().state()))
    })
}

/// Gives `num_actions` flags: 1 for each legal action, else 0.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_mask(game: i32, legal: *mut u8, capacity: i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let legal = unsafe { Buffer::new(legal, pointers::capacity(capacity)?, "legal") }?;
        with_game(game, |game| {
            let mut mask = vec![false; game.num_actions()];
            game.legal_actions().write_mask(&mut mask);
            legal.fill(&mask)
        })
    })
}

/// Gives the indices of the cells that an action would remove; none if it is not legal. A capacity
/// of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_would_remove(
    game: i32,
    action: i32,
    cells: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let cells = unsafe { SizedBuffer::new(cells, capacity, length, "cells") }?;
        with_game(game, |game| {
            let action = unsigned(action, "action", GR_ERROR_ACTION)?;
            cells.fill(&indices(game.would_remove(action)?))
        })
    })
}

/// Gives the actions that win a game with `clearable=true`, from its deal, whatever has been played
/// since. It fails without the option, on a given board, or after `gr_reseed`. A capacity of 0 asks for
/// the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_clearing_line(
    game: i32,
    actions: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let actions = unsafe { SizedBuffer::new(actions, capacity, length, "actions") }?;
        with_game(game, |game| actions.fill(&indices(game.clearing_line()?)))
    })
}

/// Gives what people call an action, such as "left" or "row 3, column 5", counting from 1. A
/// capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_action_name(
    game: i32,
    action: i32,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let text = unsafe { SizedBuffer::new(text, capacity, length, "text") }?;
        let action = unsigned(action, "action", GR_ERROR_ACTION)?;
        with_game(game, |game| text.fill_text(&game.action_name(action)?))
    })
}

/// Gives the action that an answer names, legal or not: the inverse of `gr_action_name`. It takes a
/// language model's whole answer, of up to 1 MiB. No move, or two different unmarked ones, is
/// `GR_ERROR_ACTION`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_parse_action(
    game: i32,
    answer_utf8: *const c_char,
    action: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (answer, action) = unsafe {
            (
                pointers::text(answer_utf8, "answer")?,
                Out::new(action, "action")?,
            )
        };
        action.set(with_game(game, |game| Ok(game.parse_action(answer)?))? as i32);
        Ok(())
    })
}

/// Gives a sentence on why an action is not legal, or empty text if it is. A capacity of 0 asks for
/// the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_why_illegal(
    game: i32,
    action: i32,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let text = unsafe { SizedBuffer::new(text, capacity, length, "text") }?;
        let action = unsigned(action, "action", GR_ERROR_ACTION)?;
        with_game(game, |game| {
            Error::check_action(action, game.num_actions())?;
            text.fill_text(&game.why_illegal(action).unwrap_or_default())
        })
    })
}

/// Gives a number by its name, or -1 where there is none just now.
///
/// Every game has "score", "moves", "is_over", "is_won", "last_points" and "last_action".
/// Cross Clear adds "level", "winning_score", "time_left_ms" and "time_limit_ms". Tetris adds "piece"
/// and, except in the preset research, "next_piece". The presets guideline and placements also have
/// "held_piece", "can_hold", "lines", "level", "combo", "back_to_back", "attack", "last_lock_rows",
/// "last_lock_spin" (0 none, 1 mini, 2 full), "last_lock_attack", "last_lock_back_to_back" and
/// "last_lock_perfect", and with rules=league "chain". The message for an unknown name
/// lists all that the game has.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_value(game: i32, name: *const c_char, value: *mut f64) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (name, value) = unsafe { (pointers::text(name, "name")?, Out::new(value, "value")?) };
        let own = |value| match value {
            Value::Number(number) => Some(number as f64),
            Value::None => Some(-1.0),
            _ => None,
        };
        value.set(with_game(game, |game| {
            look_up(game, name, "number", NUMBERS, own)
        })?);
        Ok(())
    })
}

/// Gives a list by its name. A capacity of 0 asks for the length alone.
///
/// Every game has "legal_actions" and what the last step did: the cell indices "moved" (from, to,
/// from, to, ...), "merged", "spawned", "locked" and "cleared_cells", and the rows "cleared_rows".
/// "fills" and "inks" are the colours of each cell of the picture and of its label, as 0xRRGGBB.
/// Tetris adds "piece_cells", "landing_cells" and "next_piece_cells" (row, col, row, col, ...), where
/// a row above the board is negative. The preset guideline also has "piece_queue", the five previews.
/// The preset research has only "piece_shape" (row, col, row, col, ...) of its own.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_list(
    game: i32,
    name: *const c_char,
    items: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (name, items) = unsafe {
            (
                pointers::text(name, "name")?,
                SizedBuffer::new(items, capacity, length, "items")?,
            )
        };
        let own = |value| match value {
            Value::List(numbers) => Some(numbers.into_iter().map(|number| number as i32).collect()),
            Value::Cells(cells) => Some(cells.into_iter().flat_map(<[i32; 2]>::from).collect()),
            _ => None,
        };
        let found = with_game(game, |game| look_up(game, name, "list", LISTS, own))?;
        items.fill(&found)
    })
}

/// Gives text by its name: "name", "spec", "model_spec", "seed", "episode", "render", or
/// "color_render", which has a terminal's colour codes. For a prompt there are "rules_text", and
/// "labelled", which numbers the rows and columns. Tetris has "fumen", and SameGame "game_id". A
/// capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_text(
    game: i32,
    name: *const c_char,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (name, text) = unsafe {
            (
                pointers::text(name, "name")?,
                SizedBuffer::new(text, capacity, length, "text")?,
            )
        };
        let found = with_game(game, |game| look_up(game, name, "text", TEXTS, |_| None))??;
        text.fill_text(&found)
    })
}

/// What every game has, by name.
type Getters<T> = &'static [(&'static str, fn(&AnyGame) -> T)];

const NUMBERS: Getters<f64> = &[
    ("score", |game| game.score() as f64),
    ("moves", |game| game.moves() as f64),
    ("is_over", |game| game.is_over().into()),
    ("is_won", |game| game.is_won().into()),
    ("last_points", |game| last(game).points as f64),
    ("last_action", |game| {
        game.last_step().map_or(-1.0, |step| step.action as f64)
    }),
];

const LISTS: Getters<Vec<i32>> = &[
    ("legal_actions", |game| indices(game.legal_actions())),
    ("fills", |game| colors(game, |tile| tile.fill)),
    ("inks", |game| colors(game, |tile| tile.ink)),
    ("moved", |game| {
        indices(last(game).moved.into_iter().flat_map(<[usize; 2]>::from))
    }),
    ("merged", |game| indices(last(game).merged)),
    ("spawned", |game| indices(last(game).spawned)),
    ("locked", |game| indices(last(game).locked)),
    ("cleared_cells", |game| indices(last(game).cleared_cells)),
    ("cleared_rows", |game| indices(last(game).cleared_rows)),
];

const TEXTS: Getters<rules::Result<String>> = &[
    ("name", |game| Ok(game.name().to_owned())),
    ("spec", |game| Ok(game.spec().to_string())),
    ("model_spec", |game| {
        Ok(game.any_position().model_spec().to_string())
    }),
    ("seed", |game| Ok(game.seed().to_string())),
    ("episode", |game| Ok(game.episode().to_string())),
    ("render", |game| Ok(format!("{game}"))),
    ("color_render", |game| Ok(format!("{game:#}"))),
    ("labelled", |game| Ok(game.labelled())),
    ("rules_text", |game| Ok(game.rules_text())),
    ("fumen", notation::fumen),
    ("game_id", notation::game_id),
];

pub(crate) fn indices(items: impl IntoIterator<Item = usize>) -> Vec<i32> {
    items.into_iter().map(|item| item as i32).collect()
}

/// The last step, or an empty one.
fn last(game: &AnyGame) -> LastStep {
    game.last_step().unwrap_or_default()
}

fn colors(game: &AnyGame, part: fn(&Tile) -> [u8; 3]) -> Vec<i32> {
    let packed = |[red, green, blue]: [u8; 3]| i32::from_be_bytes([0, red, green, blue]);
    game.tiles().iter().map(part).map(packed).collect()
}

/// Finds a name among the common values, then among those of the game's own that `own` accepts.
fn look_up<T>(
    game: &AnyGame,
    name: &str,
    kind: &str,
    common: Getters<T>,
    own: impl Fn(Value) -> Option<T>,
) -> Result<T> {
    let is_wanted = |known: &str| known.eq_ignore_ascii_case(name.trim());
    if let Some((_, get)) = common.iter().find(|(known, _)| is_wanted(known)) {
        return Ok(get(game));
    }
    let mut names: Vec<&str> = common.iter().map(|&(known, _)| known).collect();
    for (known, value) in game.values() {
        match own(value) {
            Some(value) if is_wanted(known) => return Ok(value),
            Some(_) => names.push(known),
            None => {}
        }
    }
    let message = format!(
        "{} has no {kind} called {}: it has {}",
        game.name(),
        quoted(name),
        names.join(", ")
    );
    Err(Failure::new(GR_ERROR_ARGUMENT, message))
}
