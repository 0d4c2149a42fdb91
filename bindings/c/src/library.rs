//! The functions that belong to no game.

use std::ffi::c_char;

use crate::failure::{Report, guard, guard_quietly, last_failure};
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
    // SAFETY: the header's contract.
    unsafe { give_last(|last| &last.message, text, capacity, length) }
}

/// Like `gr_last_error`, but gives a word that a program can act on, as the other bindings do:
/// "unknown_option", "bad_option", "memory", "file", "game" for `GR_ERROR_BOT`, or else the end of the
/// `GR_ERROR_` name in lower case.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_last_error_code(
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    // SAFETY: the header's contract.
    unsafe { give_last(|last| last.word, text, capacity, length) }
}

/// Like `gr_last_error`, but gives the name of the option that was unknown or wrong, or empty text.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_last_error_option(
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    // SAFETY: the header's contract.
    unsafe { give_last(|last| &last.option, text, capacity, length) }
}

/// Gives one part of the calling thread's last failure.
///
/// # Safety
/// The pointers keep the header's contract for `gr_last_error`.
unsafe fn give_last(
    part: fn(&Report) -> &str,
    text: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard_quietly(|| {
        // SAFETY: the caller's contract.
        unsafe { SizedBuffer::new(text, capacity, length, "text") }?
            .fill_text(part(&last_failure()))
    })
}

/// Frees what a handle of any kind holds. The handle is never given out again.
#[unsafe(no_mangle)]
pub extern "system" fn gr_free(game: i32) -> i32 {
    guard(|| handles::free(game))
}

/// Frees every handle in the process, for a host that has lost its own.
#[unsafe(no_mangle)]
pub extern "system" fn gr_free_all() -> i32 {
    guard(|| {
        handles::free_all();
        Ok(())
    })
}
