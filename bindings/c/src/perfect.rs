//! Perfect clears.

use std::ffi::c_char;
use std::fmt::Write;
use std::sync::atomic::{AtomicI32, Ordering};

use bots::perfect::{Pattern, Settings, perfect_clear_chance, perfect_clears};
use rules::{Game, interrupt};

use crate::failure::{GR_ERROR_ARGUMENT, Result, guard, unsigned};
use crate::handles::copy_of;
use crate::pointers::{Out, SizedBuffer, array, text};
use crate::tetris::numbers;

fn settings(rows: i32, hold: i32, threads: i32) -> Result<Settings> {
    let mut settings = Settings::default();
    settings.rows = unsigned(rows, "rows", GR_ERROR_ARGUMENT)?;
    settings.hold = hold != 0;
    settings.threads = unsigned(threads, "threads", GR_ERROR_ARGUMENT)?;
    Ok(settings)
}

/// Does work until the caller's flag is set.
///
/// # Safety
///
/// `cancel` is null, or valid until the work ends.
unsafe fn unless_cancelled<T>(
    cancel: *const i32,
    work: impl FnOnce() -> rules::Result<T>,
) -> Result<T> {
    let flag = match cancel.is_null() {
        true => None,
        // SAFETY: the caller's promise. The two types have one size, and `array` checks the alignment.
        false => unsafe { array(cancel.cast::<AtomicI32>(), 1, "cancel") }?.first(),
    };
    let keep_going = || flag.is_none_or(|flag| flag.load(Ordering::Relaxed) == 0);
    Ok(interrupt::during(keep_going, work)?)
}

/// Finds up to `limit` ways, or with 0 all, to empty a board of modern Tetris within so many rows, from
/// the pieces that are given or on show. Each is its count of placements, and then their
/// `GR_PLACEMENT_LENGTH` numbers. A capacity of 0 asks for the length alone, but searches all the same.
///
/// `cancel` may be null. Once another thread makes it other than 0, the call soon fails with
/// `GR_ERROR_CANCELLED`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_perfect_clears(
    game: i32,
    rows: i32,
    hold: i32,
    threads: i32,
    limit: i32,
    cancel: *const i32,
    clears: *mut i32,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let buffer = unsafe { SizedBuffer::new(clears, capacity, length, "clears") }?;
        let (game, settings) = (copy_of(game)?, settings(rows, hold, threads)?);
        let limit = Some(unsigned(limit, "limit", GR_ERROR_ARGUMENT)?).filter(|&limit| limit > 0);
        // SAFETY: the header's contract.
        let found =
            unsafe { unless_cancelled(cancel, || perfect_clears(&game, limit, &settings)) }?;
        let mut all = Vec::new();
        for clear in found {
            all.push(clear.placements.len() as i32);
            all.extend(
                clear
                    .placements
                    .iter()
                    .flat_map(|&own| numbers(own, game.cols())),
            );
        }
        buffer.fill(&all)
    })
}

/// Counts the queues of a pattern, such as "I,*p4", that can empty a board of modern Tetris within so
/// many rows. `failures` gets a line for each of the others, and a capacity of 0 asks for its length
/// alone. `cancel` is as in `gr_perfect_clears`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_perfect_clear_chance(
    game: i32,
    pattern: *const c_char,
    rows: i32,
    hold: i32,
    threads: i32,
    cancel: *const i32,
    solved: *mut i32,
    total: *mut i32,
    failures: *mut c_char,
    capacity: i32,
    length: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (pattern, solved, total, failures) = unsafe {
            (
                text(pattern, "pattern")?,
                Out::new(solved, "solved")?,
                Out::new(total, "total")?,
                SizedBuffer::new(failures, capacity, length, "failures")?,
            )
        };
        let (game, settings) = (copy_of(game)?, settings(rows, hold, threads)?);
        let pattern: Pattern = pattern.parse()?;
        let count = || perfect_clear_chance(&game, &pattern, &settings, |_| ());
        // SAFETY: the header's contract.
        let (chance, mut lines) = (unsafe { unless_cancelled(cancel, count) }?, String::new());
        for queue in chance.failures {
            writeln!(lines, "{queue}").expect("a string takes any text");
        }
        failures.fill_text(&lines)?;
        solved.set(chance.solved as i32);
        total.set(chance.total as i32);
        Ok(())
    })
}
