//! Calls with the memory that C may pass: uninitialised, unaligned, shared, and no larger than needed.
//! Only Miri sees all that could go wrong here:
//!
//! ```sh
//! MIRIFLAGS=-Zmiri-recursive-validation cargo +nightly miri test -p gridrules-c
//! ```

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "every pointer is to a `Room`, a local or a literal of the size that the header asks for"
)]

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use rules::batch::{Batch, Buffers, Settings};

use crate::batch::{gr_batch_new, gr_batch_observe, gr_batch_step};
use crate::failure::{GR_ERROR_ACTION, GR_ERROR_POINTER, GR_OK, last_failure};
use crate::game::{gr_new_from_board, gr_step};
use crate::library::gr_free;
use crate::shown::{gr_board, gr_list, gr_mask, gr_text};

/// Memory as `malloc` gives it.
struct Room<T>(*mut [MaybeUninit<T>]);

impl<T: Copy> Room<T> {
    fn new(length: usize) -> Self {
        Self(Box::into_raw(Box::new_uninit_slice(length)))
    }

    fn holding(values: &[T]) -> Self {
        let room = Self::new(values.len());
        unsafe { room.start().copy_from(values.as_ptr(), values.len()) };
        room
    }

    fn start(&self) -> *mut T {
        self.0.cast()
    }

    /// Every value must have been written.
    unsafe fn read(&self) -> Vec<T> {
        let read = |index| unsafe { self.start().add(index).read() };
        (0..self.0.len()).map(read).collect()
    }
}

impl<T> Drop for Room<T> {
    fn drop(&mut self) {
        drop(unsafe { Box::from_raw(self.0) });
    }
}

const SLOTS: usize = 2;

/// A batch behind a handle, and its twin in Rust.
fn batches(spec: &CStr, size: usize) -> (i32, Batch) {
    let mut handle = 0;
    let code = unsafe { gr_batch_new(spec.as_ptr(), size as i32, 1, 0, 0, 0, &mut handle) };
    assert_eq!(code, GR_OK);
    let spec = spec.to_str().unwrap().parse().unwrap();
    (
        handle,
        Batch::new(&spec, size, &Settings::default()).unwrap(),
    )
}

fn view(buffers: &Buffers) -> [Vec<u8>; 3] {
    let masks = buffers.masks.iter().map(|&flag| flag.into()).collect();
    [buffers.observations.clone(), buffers.states.clone(), masks]
}

/// Steps with one byte a slot for both flags, and gives the rewards from an odd address.
fn step(batch: i32, actions: *const i32, view: [*mut u8; 3]) -> Result<[f64; SLOTS], i32> {
    let (mut rewards, flags) = ([MaybeUninit::<f64>::uninit(); SLOTS + 1], Room::new(SLOTS));
    let ([cells, states, masks], flags) = (view, flags.start());
    unsafe {
        let rewards = rewards.as_mut_ptr().cast::<f64>().byte_add(1);
        match gr_batch_step(
            batch,
            actions,
            cells,
            states,
            masks,
            rewards,
            flags,
            flags,
            SLOTS as i32,
        ) {
            GR_OK => Ok(rewards.cast::<[f64; SLOTS]>().read_unaligned()),
            code => Err(code),
        }
    }
}

#[test]
fn a_batch_fills_buffers_whatever_they_held() {
    let uninitialised = |like: Vec<u8>| Room::new(like.len());
    let not_booleans = |like: Vec<u8>| Room::holding(&vec![0xfe; like.len()]);
    for spec in [
        c"2048",
        c"samegame(rows=4,cols=4,colors=2)",
        c"tetris",
        c"crossclear",
    ] {
        let (batch, mut twin) = batches(spec, SLOTS);
        let mut expected = twin.buffers();
        for room in [uninitialised, not_booleans] {
            twin.observe(expected.output()).unwrap();
            let rooms = view(&expected).map(room);
            let [cells, states, masks] = rooms.each_ref().map(Room::start);
            assert_eq!(
                unsafe { gr_batch_observe(batch, cells, states, masks, SLOTS as i32) },
                GR_OK
            );
            assert_eq!(rooms.map(|room| unsafe { room.read() }), view(&expected));

            let (actions, rooms) = ([1, 3], view(&expected).map(room));
            twin.step(&actions, expected.output()).unwrap();
            let rewards = step(batch, actions.as_ptr(), rooms.each_ref().map(Room::start));
            assert_eq!(rewards.unwrap(), *expected.rewards);
            assert_eq!(rooms.map(|room| unsafe { room.read() }), view(&expected));
        }
        assert_eq!(gr_free(batch), GR_OK);
    }
}

#[test]
fn a_batch_takes_buffers_that_touch_but_none_that_overlap() {
    // Two slots of 2048 have 8 bytes of actions, 32 of cells and 8 of masks.
    let (batch, _) = batches(c"2048", SLOTS);
    let block = Room::holding(&[1; 12]);
    let at = |offset| unsafe { block.start().cast::<u8>().add(offset) };
    for (cells, masks, names) in [
        (7, 40, "actions and observations"),
        (16, 7, "actions and masks"),
        (8, 39, "observations and masks"),
        (15, 8, "observations and masks"),
        (8, 12, "observations and masks"),
    ] {
        let refused = step(batch, block.start(), [at(cells), null_mut(), at(masks)]);
        assert_eq!(refused, Err(GR_ERROR_POINTER));
        assert_eq!(last_failure().message, format!("{names} overlap"));
    }
    assert_eq!(unsafe { block.read() }, [1; 12]);
    // The states are empty, so they may point anywhere.
    assert!(step(batch, block.start(), [at(8), at(9), at(40)]).is_ok());

    let (batch, _) = batches(c"tetris", 1);
    let (cells, masks) = (Room::new(400), Room::new(400));
    let code = unsafe { gr_batch_observe(batch, cells.start(), cells.start(), masks.start(), 1) };
    assert_eq!(code, GR_ERROR_POINTER);
    assert_eq!(last_failure().message, "observations and states overlap");
}

#[test]
fn a_wrong_action_is_refused_as_in_rust_and_clears_nothing() {
    for actions in [&[4][..], &[3, 4], &[-1, 4], &[0, i32::MIN], &[1 << 16, 0]] {
        let (batch, mut twin) = batches(c"2048", actions.len());
        let error = twin.step(actions, twin.buffers().output()).unwrap_err();
        let (cells, masks) = (Room::holding(&[7; 32]), Room::holding(&[7; 8]));
        let refused = step(
            batch,
            actions.as_ptr(),
            [cells.start(), null_mut(), masks.start()],
        );
        assert_eq!(refused, Err(GR_ERROR_ACTION));
        assert_eq!(last_failure().message, error.to_string());
        assert_eq!(unsafe { [cells.read(), masks.read()] }.concat(), [7; 40]);
    }
}

/// SameGame with one pair, in the left column. Its handle is written over its board.
fn small_game() -> i32 {
    let cells = Room::holding(&[1, 2, 1, 3]);
    let game = cells.start().cast::<i32>();
    unsafe {
        assert_eq!(
            gr_new_from_board(c"samegame".as_ptr(), cells.start(), 2, 2, game),
            GR_OK
        );
        game.read_unaligned()
    }
}

#[test]
fn a_game_fills_uninitialised_outputs() {
    let (game, cells, mask) = (small_game(), Room::new(4), Room::new(4));
    let (reward, legal) = (Room::new(1), Room::new(1));
    unsafe {
        assert_eq!(gr_board(game, cells.start(), 4), GR_OK);
        assert_eq!(cells.read(), [1, 2, 1, 3]);
        assert_eq!(gr_mask(game, mask.start(), 4), GR_OK);
        assert_eq!(mask.read(), [1, 0, 1, 0]);
        assert_eq!(gr_step(game, 1, reward.start(), legal.start()), GR_OK);
        assert_eq!((reward.read(), legal.read()), (vec![0.0], vec![0]));
    }
}

#[test]
fn an_answer_may_be_written_over_its_name() {
    let (game, mut length) = (small_game(), 0);
    let (text, list) = (
        Room::holding(b"name\0...."),
        Room::holding(b"legal_actions\0"),
    );
    unsafe {
        let name = text.start().cast();
        assert_eq!(gr_text(game, name, name, 9, &mut length), GR_OK);
        assert_eq!((text.read(), length), (b"samegame\0".to_vec(), 8));

        let (name, items) = (list.start().cast(), list.start().add(1).cast::<[i32; 2]>());
        assert_eq!(gr_list(game, name, items.cast(), 2, &mut length), GR_OK);
        assert_eq!((items.read_unaligned(), length), ([0, 2], 2));
    }
}
