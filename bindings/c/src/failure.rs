//! Error codes, the calling thread's message, and the one guard against panics and forks.

#[cfg(unix)]
#[path = "fork.rs"]
mod fork;

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rules::ErrorKind;

/// Success.
pub const GR_OK: i32 = 0;
/// A pointer is null, an array is not aligned, or a batch's buffers overlap.
pub const GR_ERROR_POINTER: i32 = -1;
/// A capacity is negative or too small.
pub const GR_ERROR_CAPACITY: i32 = -2;
/// A handle was freed, was never given out, or is of the wrong kind.
pub const GR_ERROR_HANDLE: i32 = -3;
/// Text is not UTF-8.
pub const GR_ERROR_TEXT: i32 = -4;
/// A spec, the name of a game or a bot, or an option is wrong.
pub const GR_ERROR_SPEC: i32 = -5;
/// A given board is wrong.
pub const GR_ERROR_BOARD: i32 = -6;
/// An action is outside the game's range.
pub const GR_ERROR_ACTION: i32 = -7;
/// A save cannot be loaded.
pub const GR_ERROR_SAVE: i32 = -8;
/// The game does not allow this call now.
pub const GR_ERROR_STATE: i32 = -9;
/// A batch's size, settings or slot is wrong, or a model's arrays are, or they do not fit in memory.
pub const GR_ERROR_BATCH: i32 = -10;
/// Another argument is wrong.
pub const GR_ERROR_ARGUMENT: i32 = -11;
/// The handles, or the memory for another, have run out.
pub const GR_ERROR_LIMIT: i32 = -12;
/// A bug in the library. Please report its message.
pub const GR_ERROR_INTERNAL: i32 = -13;
/// A bot cannot play this game.
pub const GR_ERROR_BOT: i32 = -14;
/// Weights are missing, unreadable, damaged or for another bot.
pub const GR_ERROR_WEIGHTS: i32 = -15;
/// The caller cancelled the call.
pub const GR_ERROR_CANCELLED: i32 = -16;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// Boxed, so that a success stays small.
pub(crate) struct Failure(Box<Report>);

/// What a thread can read of its last failure. All of it is empty before the first.
#[derive(Clone, Default)]
pub(crate) struct Report {
    code: i32,
    pub(crate) word: &'static str,
    pub(crate) option: String,
    pub(crate) message: String,
}

/// VBA reads text in the system's code page, where only ASCII is safe. A control character in quoted
/// input could end the text early, or drive a terminal.
fn ascii(text: &str) -> String {
    let escaped = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        _ => letter.escape_unicode().to_string(),
    };
    text.chars().map(escaped).collect()
}

impl Failure {
    /// A failure that the core has no part in.
    #[cold]
    pub(crate) fn new(code: i32, message: impl Display) -> Self {
        let word = match code {
            GR_ERROR_POINTER => "pointer",
            GR_ERROR_CAPACITY => "capacity",
            GR_ERROR_HANDLE => "handle",
            GR_ERROR_TEXT => "text",
            GR_ERROR_SPEC => "spec",
            GR_ERROR_BOARD => "board",
            GR_ERROR_ACTION => "action",
            GR_ERROR_STATE => "state",
            GR_ERROR_BATCH => "batch",
            GR_ERROR_LIMIT => "limit",
            GR_ERROR_INTERNAL => "internal",
            GR_ERROR_WEIGHTS => "weights",
            _ => "argument",
        };
        Self(Box::new(Report {
            code,
            word,
            option: String::new(),
            message: ascii(&message.to_string()),
        }))
    }

    /// One of the core's errors, under this code.
    #[cold]
    pub(crate) fn of(code: i32, error: &rules::Error) -> Self {
        Self(Box::new(Report {
            code,
            word: error.code(),
            option: ascii(error.option().unwrap_or_default()),
            message: ascii(&error.to_string()),
        }))
    }
}

impl From<rules::Error> for Failure {
    fn from(error: rules::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Spec => GR_ERROR_SPEC,
            ErrorKind::Board => GR_ERROR_BOARD,
            ErrorKind::Action => GR_ERROR_ACTION,
            ErrorKind::Save => GR_ERROR_SAVE,
            ErrorKind::State => GR_ERROR_STATE,
            ErrorKind::Batch => GR_ERROR_BATCH,
            ErrorKind::Game => GR_ERROR_BOT,
            ErrorKind::Weights | ErrorKind::File(_) => GR_ERROR_WEIGHTS,
            ErrorKind::Interrupted => GR_ERROR_CANCELLED,
            _ => GR_ERROR_ARGUMENT,
        };
        Self::of(code, &error)
    }
}

/// Converts a count or an index, which must not be negative.
#[inline]
pub(crate) fn unsigned<T: TryFrom<i32>>(value: i32, name: &str, code: i32) -> Result<T> {
    T::try_from(value).map_err(|_| {
        Failure::new(
            code,
            format_args!("{name} must not be negative, but is {value}"),
        )
    })
}

thread_local! {
    static LAST: RefCell<Report> = RefCell::default();
}

pub(crate) fn last_failure() -> Report {
    // A thread that is exiting may have dropped its report already.
    LAST.try_with(|last| last.borrow().clone())
        .unwrap_or_default()
}

/// Runs the body of an exported function, and keeps the message of a failure.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> i32 {
    catch(body).map_or_else(remember, |()| GR_OK)
}

/// Like [`guard`], but leaves the last message as it is.
pub(crate) fn guard_quietly(body: impl FnOnce() -> Result<()>) -> i32 {
    catch(body).map_or_else(|failure| failure.0.code, |()| GR_OK)
}

#[inline]
fn catch(body: impl FnOnce() -> Result<()>) -> Result<()> {
    #[cfg(unix)]
    let _call = fork::Call::begin();
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure::new(
            GR_ERROR_INTERNAL,
            format_args!("a bug in gridrules: {}", cause.unwrap_or("no message")),
        ))
    })
}

#[cold]
fn remember(Failure(report): Failure) -> i32 {
    let code = report.code;
    LAST.try_with(|last| last.replace(*report)).ok();
    code
}

#[cfg(test)]
mod tests {
    use std::panic::panic_any;

    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error_with_its_message() {
        let failure = |body: fn() -> Result<()>| (guard(body), last_failure().message);
        let bug = |cause| (GR_ERROR_INTERNAL, format!("a bug in gridrules: {cause}"));
        assert_eq!(failure(|| panic!("a literal")), bug("a literal"));
        assert_eq!(failure(|| panic_any(7.to_string())), bug("7"));
        assert_eq!(failure(|| panic_any(7)), bug("no message"));
    }

    #[test]
    fn a_quiet_panic_leaves_the_message() {
        guard(|| Err(Failure::new(GR_ERROR_SPEC, "earlier")));
        assert_eq!(guard_quietly(|| panic!("later")), GR_ERROR_INTERNAL);
        assert_eq!(last_failure().message, "earlier");
    }
}
