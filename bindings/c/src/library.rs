//! The functions that belong to no game.

use std::ffi::c_char;

use crate::failure::{guard, guard_quietly, last_message};
use crate::handles;
use crate::pointers::{Out, SizedBuffer};

/// Rises whenever a function is added. A library with this number or a higher one has all of this header.
pub const GR_INTERFACE_VERSION: i32 = 3;

/// Gives the `GR_INTERFACE_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_interface_version(version: *mut i32) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        unsafe { Out::new(version, "version") }?.set(GR_INTERFACE_VERSION);
        Ok(())
    })
}

/// Gives the library's release, such as "0.3.0". A capacity of 0 asks for the length alone.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_version(
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        unsafe { SizedBuffer::new(text, capacity, length, "text") }?
            .fill_text(env!("CARGO_PKG_VERSION"))
    })
}

/// Gives the message of the calling thread's last failed call, or empty text if none has failed.
/// A capacity of 0 asks for the length alone. A failure of this call does not replace the message.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_last_error(
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard_quietly(|| {
        // SAFETY: the header's contract.
        unsafe { SizedBuffer::new(text, capacity, length, "text") }?.fill_text(&last_message())
    })
}

/// Frees a game, a batch, a model or a bot. Its handle is never given out again.
#[unsafe(no_mangle)]
pub extern "system" fn gr_free(game: i32) -> i32 {
    guard(|| handles::free(game))
}

/// Frees every game, batch, model and bot in the process, for a host that has lost its handles.
#[unsafe(no_mangle)]
pub extern "system" fn gr_free_all() -> i32 {
    guard(|| {
        handles::free_all();
        Ok(())
    })
}
