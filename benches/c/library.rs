//! The shared library as a C program meets it: built apart, and called through its symbols.

use std::env::{self, consts};
use std::ffi::c_char;
use std::path::Path;
use std::process::Command;

use libloading::Library;

/// The functions that are measured, with the types of `include/gridrules.h`.
pub struct Functions {
    pub new: unsafe extern "system" fn(*const c_char, *mut i32) -> i32,
    pub copy: unsafe extern "system" fn(i32, i32) -> i32,
    pub step: unsafe extern "system" fn(i32, i32, *mut f64, *mut i32) -> i32,
    pub batch_new:
        unsafe extern "system" fn(*const c_char, i32, i32, i32, i32, i32, *mut i32) -> i32,
    pub batch_seed: unsafe extern "system" fn(i32, *const c_char) -> i32,
    pub batch_step: BatchStep,
}

type BatchStep = unsafe extern "system" fn(
    batch: i32,
    actions: *const i32,
    observations: *mut u8,
    states: *mut u8,
    masks: *mut u8,
    rewards: *mut f64,
    terminated: *mut u8,
    truncated: *mut u8,
    slots: i32,
) -> i32;

/// Builds the release library, so that a stale one is never measured, and loads it for good.
pub fn load() -> Functions {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let build = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "gridrules-c"])
        .current_dir(&root)
        .status();
    assert!(build.unwrap().success(), "the C library does not build");
    let path = root
        .join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
        .join(format!(
            "release/{}gridrules{}",
            consts::DLL_PREFIX,
            consts::DLL_SUFFIX
        ));
    // SAFETY: the library is ours, the types are its header's, and it is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path).unwrap()));
        Functions {
            new: *library.get(b"gr_new").unwrap(),
            copy: *library.get(b"gr_copy").unwrap(),
            step: *library.get(b"gr_step").unwrap(),
            batch_new: *library.get(b"gr_batch_new").unwrap(),
            batch_seed: *library.get(b"gr_batch_seed").unwrap(),
            batch_step: *library.get(b"gr_batch_step").unwrap(),
        }
    }
}
