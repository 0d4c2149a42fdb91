//! Makes the call that a line names, within the header's contract.

use std::ffi::c_char;
use std::ptr;

use gridrules::{Batch, Board, Game};
use gridrules_fuzz::bots::is_quick;

use crate::arguments::Arguments;
use crate::batch::*;
use crate::bot::*;
use crate::document::*;
use crate::failure::{GR_ERROR_INTERNAL, GR_ERROR_SPEC, GR_OK, last_failure};
use crate::game::*;
use crate::grade::*;
use crate::handles::{with_batch, with_bot, with_game};
use crate::library::*;
use crate::model::*;
use crate::replay::*;
use crate::shown::*;
use crate::tetris::*;

/// Past the 64 lanes of the widest kernel.
const MAX_SLOTS: i32 = 70;
const MAX_CHILDREN: i32 = 1 << 11;
const FEATURES: usize = GR_NUM_FEATURES as usize;
const MAKERS: &[&str] = &[
    "gr_new",
    "gr_new_from_board",
    "gr_load",
    "gr_clone",
    "gr_batch_new",
    "gr_batch_game",
    "gr_bot_new",
    "gr_open",
    "gr_to_preset",
    "gr_replay_new",
    "gr_replay_new_from_board",
    "gr_replay_load",
    "gr_replay_up_to",
];

#[derive(Default)]
pub struct Caller {
    handles: Vec<i32>,
}

impl Caller {
    pub fn run(&mut self, line: &[u8]) {
        let mut arguments = Arguments::new(line, &self.handles);
        let name = arguments.word();
        match call(name, &mut arguments) {
            Some(GR_OK) if MAKERS.contains(&name) => {
                let handle = arguments.last_output();
                assert!(!self.handles.contains(&handle));
                self.handles.push(handle);
            }
            Some(GR_OK) | None => {}
            // The header's one exception: a batch that runs out of playable deals in mid-step.
            Some(GR_ERROR_SPEC) if name.starts_with("gr_batch_step") => {}
            Some(code) => {
                assert!(
                    code < 0 && code != GR_ERROR_INTERNAL,
                    "{}",
                    last_failure().message
                );
                assert!(arguments.nothing_is_written(), "{name} failed, but wrote");
            }
        }
    }
}

/// Gives the call's code, or `None` for one that is unknown or would be slow.
fn call(name: &str, a: &mut Arguments) -> Option<i32> {
    /// Calls a function that ends with a buffer, its capacity and a place for the length.
    macro_rules! sized {
        ($function:ident($($argument:expr),*)) => {{
            let (buffer, capacity) = a.buffer();
            $function($($argument,)* buffer, capacity, a.out())
        }};
    }

    // SAFETY: `a` keeps each text and output alive and apart, with the room that is stated for it.
    Some(unsafe {
        match name {
            "gr_interface_version" => gr_interface_version(a.out()),
            "gr_version" => sized!(gr_version()),
            "gr_last_error" => sized!(gr_last_error()),
            "gr_last_error_code" => sized!(gr_last_error_code()),
            "gr_last_error_option" => sized!(gr_last_error_option()),
            "gr_open" => gr_open(a.text(), a.text(), a.out(), a.out()),
            "gr_free" => gr_free(a.handle()),
            "gr_free_all" => gr_free_all(),
            "gr_new" => gr_new(a.text(), a.out()),
            "gr_new_from_board" => new_from_board(gr_new_from_board, a),
            "gr_load" => gr_load(a.text(), a.out()),
            "gr_save" => sized!(gr_save(a.handle())),
            "gr_clone" => gr_clone(a.handle(), a.out()),
            "gr_copy" => gr_copy(a.handle(), a.handle()),
            "gr_step" => gr_step(a.handle(), a.number(), a.out(), a.out()),
            "gr_advance" => gr_advance(a.handle(), a.number(), a.out()),
            "gr_reseed" => gr_reseed(a.handle(), a.text(), a.text()),
            "gr_next_level" => gr_next_level(a.handle()),
            "gr_size" => gr_size(a.handle(), a.out(), a.out(), a.out()),
            "gr_board" | "gr_picture" | "gr_mask" => {
                let (cells, capacity) = a.buffer();
                match name {
                    "gr_board" => gr_board(a.handle(), cells, capacity),
                    "gr_picture" => gr_picture(a.handle(), cells, capacity),
                    _ => gr_mask(a.handle(), cells, capacity),
                }
            }
            "gr_would_remove" => sized!(gr_would_remove(a.handle(), a.number())),
            "gr_parse_action" => gr_parse_action(a.handle(), a.text(), a.out()),
            "gr_why_illegal" => sized!(gr_why_illegal(a.handle(), a.number())),
            "gr_value" => gr_value(a.handle(), a.text(), a.out()),
            "gr_list" => sized!(gr_list(a.handle(), a.text())),
            "gr_text" => sized!(gr_text(a.handle(), a.text())),
            "gr_state" => sized!(gr_state(a.handle())),
            "gr_replay_new" => gr_replay_new(a.text(), a.out()),
            "gr_replay_new_from_board" => new_from_board(gr_replay_new_from_board, a),
            "gr_replay_load" => gr_replay_load(a.text(), a.out()),
            "gr_replay_save" => sized!(gr_replay_save(a.handle())),
            "gr_replay_length" => gr_replay_length(a.handle(), a.out()),
            "gr_replay_up_to" => gr_replay_up_to(a.handle(), a.number(), a.out()),
            "gr_placements" => sized!(gr_placements(a.handle(), a.number())),
            "gr_rate_placements" => {
                let (rows, capacity) = a.buffer();
                let features = a.room(capacity.max(0) as usize * FEATURES);
                gr_rate_placements(a.handle(), a.number(), rows, features, capacity, a.out())
            }
            "gr_rate_placement" => gr_rate_placement(
                a.handle(),
                a.array(LENGTH).as_ptr(),
                a.out(),
                a.room(FEATURES),
            ),
            "gr_placement_actions" => {
                sized!(gr_placement_actions(a.handle(), a.array(LENGTH).as_ptr()))
            }
            "gr_place" => gr_place(a.handle(), a.array(LENGTH).as_ptr(), a.out()),
            "gr_add_garbage" => gr_add_garbage(a.handle(), a.number(), a.number()),
            "gr_rise" => gr_rise(a.handle(), a.number(), a.number()),
            "gr_to_preset" => gr_to_preset(a.handle(), a.text(), a.out()),
            "gr_batch_children" => batch_children(a),
            "gr_batch_new" => batch_new(a)?,
            "gr_batch_size" => {
                gr_batch_size(a.handle(), a.out(), a.out(), a.out(), a.out(), a.out())
            }
            "gr_batch_observe"
            | "gr_batch_step"
            | "gr_batch_step_and_reset"
            | "gr_batch_planes" => with_arrays(name, a),
            "gr_batch_num_planes" => gr_batch_num_planes(a.handle(), a.out()),
            "gr_batch_seed" => gr_batch_seed(a.handle(), a.text()),
            "gr_batch_game" => gr_batch_game(a.handle(), a.number(), a.out()),
            "gr_bot_new" => bot_new(a),
            "gr_hint" | "gr_hint_placement" | "gr_bot_values" | "gr_bot_grade" | "gr_bot_solve" => {
                ask_bot(name, a)?
            }
            _ => return None,
        }
    })
}

fn ask_bot(name: &str, a: &mut Arguments) -> Option<i32> {
    let (bot, game) = (a.handle(), a.handle());
    let quick = with_bot(bot, |bot| with_game(game, |game| Ok(is_quick(bot, game))));
    if matches!(quick, Ok(false)) {
        return None;
    }
    // SAFETY: `a` keeps each output alive, with the room that is stated for it.
    Some(unsafe {
        match name {
            "gr_hint" => gr_hint(bot, game, a.out()),
            "gr_hint_placement" => gr_hint_placement(bot, game, a.room(LENGTH)),
            "gr_bot_grade" => {
                gr_bot_grade(bot, game, a.number(), a.out(), a.out(), a.out(), a.out())
            }
            "gr_bot_values" => {
                let (values, capacity) = a.buffer();
                gr_bot_values(bot, game, values, capacity)
            }
            _ => {
                let (actions, capacity) = a.buffer();
                gr_bot_solve(bot, game, actions, capacity, a.out(), a.out())
            }
        }
    })
}

type FromBoard = unsafe extern "system" fn(*const c_char, *const u8, i32, i32, *mut i32) -> i32;

fn new_from_board(make: FromBoard, a: &mut Arguments) -> i32 {
    let (spec, rows, cols) = (a.text(), a.number(), a.number());
    let side = |side: i32| side.clamp(0, Board::MAX_SIDE as i32) as usize;
    let cells = a.array(side(rows) * side(cols));
    // SAFETY: there are `rows * cols` cells, unless the board is too large and so is not read.
    unsafe { make(spec, cells.as_ptr(), rows, cols, a.out()) }
}

fn batch_new(a: &mut Arguments) -> Option<i32> {
    let (spec, size) = (a.text(), a.number());
    if (MAX_SLOTS + 1..=Batch::MAX_SIZE as i32).contains(&size) {
        return None;
    }
    let [threads, step_ms, steps, idle_steps] = [(); 4].map(|()| a.number());
    // SAFETY: `a` keeps the spec and the output alive.
    Some(unsafe { gr_batch_new(spec, size, threads, step_ms, steps, idle_steps, a.out()) })
}

fn batch_children(a: &mut Arguments) -> i32 {
    let (batch, capacity) = (a.handle(), a.number::<i32>().min(MAX_CHILDREN));
    let slot = with_batch(batch, |staged| Ok(staged.batch.game(0)?.any_position()));
    let (cells, state) = slot.map_or((0, 0), |own| (own.board().cells().len(), own.state().len()));
    let count = capacity.max(0) as usize;
    let boards = match a.number() {
        0 => ptr::null_mut(),
        _ => a.room(count * cells),
    };
    // SAFETY: every array has room for `capacity` children of this batch.
    unsafe {
        gr_batch_children(
            batch,
            a.room(count),
            a.room(count),
            boards,
            a.room(count * state),
            a.room(count),
            a.room(count),
            a.room(count * FEATURES),
            capacity,
            a.out(),
        )
    }
}

fn with_arrays(name: &str, a: &mut Arguments) -> i32 {
    let (batch, slots) = (a.handle(), a.number::<i32>().min(MAX_SLOTS));
    let mut sizes = [0; 5];
    let [size, rows, cols, state, actions] = &mut sizes;
    // SAFETY: the outputs are five distinct integers. For a bad handle they stay 0.
    unsafe { gr_batch_size(batch, size, rows, cols, state, actions) };
    let [_, rows, cols, state, actions] = sizes.map(|size| size as usize);
    let count = slots.max(0) as usize;
    let [observations, states, masks] =
        [rows * cols, state, actions].map(|each| a.room(count * each));
    // SAFETY: every array has room for `slots` slots of this batch.
    unsafe {
        if name == "gr_batch_observe" {
            return gr_batch_observe(batch, observations, states, masks, slots);
        }
        if name == "gr_batch_planes" {
            let mut planes = 0;
            gr_batch_num_planes(batch, &mut planes);
            let cells = a.array(count * rows * cols);
            let planes = a.room(cells.len() * planes as usize);
            return gr_batch_planes(batch, cells.as_ptr(), planes, slots);
        }
        let chosen = a.array(count);
        let (rewards, terminated, truncated) = (a.room(count), a.room(count), a.room(count));
        if name == "gr_batch_step" {
            return gr_batch_step(
                batch,
                chosen.as_ptr(),
                observations,
                states,
                masks,
                rewards,
                terminated,
                truncated,
                slots,
            );
        }
        let finals = [rows * cols, state, actions].map(|each| a.room(count * each));
        gr_batch_step_and_reset(
            batch,
            chosen.as_ptr(),
            observations,
            states,
            masks,
            rewards,
            terminated,
            truncated,
            finals[0],
            finals[1],
            finals[2],
            slots,
        )
    }
}

/// The script gives the content of the weights file. It never chooses a path.
fn bot_new(a: &mut Arguments) -> i32 {
    let (spec, weights) = (a.text(), a.word());
    let file = (!weights.is_empty()).then(|| tempfile::NamedTempFile::new().unwrap());
    let path = file.as_ref().map_or(ptr::null(), |file| {
        std::fs::write(file, weights).unwrap();
        a.keep(file.path().to_str().unwrap().into())
    });
    // SAFETY: `a` keeps the texts and the output alive, and the path may be null.
    unsafe { gr_bot_new(spec, path, a.out()) }
}
