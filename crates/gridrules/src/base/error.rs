//! The one error type.

use std::fmt::{self, Display};
use std::io;

/// What fallible calls return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Refused input. The message names the cause for a person, and may change between releases. A program
/// reads the [kind](Self::kind) and the [detail](Self::detail).
///
/// ```
/// use gridrules::{AnyGame, Detail, ErrorKind};
///
/// let error = "2048(rows=9)".parse::<AnyGame>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Spec);
/// assert_eq!(error.detail(), Some(&Detail::BadOption("rows".into())));
/// assert_eq!(error.to_string(), "rows must be a whole number from 2 to 8, not \"9\"");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    kind: ErrorKind,
    detail: Option<Detail>,
    message: String,
}

/// Which kind of input an [`Error`] refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A spec's text, or the name or an option of a game, a bot or a trainer.
    Spec,
    /// A given board.
    Board,
    /// An action outside the game's range, or a chance outcome that cannot happen.
    Action,
    /// A save, a replay or a match.
    Save,
    /// A call that the game does not allow in its present state.
    State,
    /// A batch's size, settings or buffers.
    Batch,
    /// A game that a bot cannot play, or one that is over; or a player's action that is not legal.
    Game,
    /// Weights that are missing, damaged or for another bot.
    Weights,
    /// A file that cannot be read or written.
    File(io::ErrorKind),
    /// Nothing was wrong, but the work was [stopped](crate::interrupt).
    Interrupted,
}

/// What a program can act on in an [`Error`], beyond its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// There is no option of this name.
    UnknownOption(String),
    /// The option of this name cannot have the value that it was given.
    BadOption(String),
    /// The input does not fit in memory.
    OutOfMemory,
    /// Why a file failed, apart from its name.
    File {
        /// The system's code, unless the refusal was our own.
        os_code: Option<i32>,
        /// The same in words.
        cause: String,
    },
}

impl Error {
    /// An error of a game's or a player's own. [`bail!`](crate::bail) returns one.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Parts {
            kind,
            detail: None,
            message: message.to_string(),
        }))
    }

    /// The refusal of something that does not fit in memory, such as "1000 slots".
    #[cold]
    pub fn out_of_memory(kind: ErrorKind, what: impl Display) -> Self {
        Self::new(kind, format_args!("there is not enough memory for {what}"))
            .with(Detail::OutOfMemory)
    }

    /// Refuses an action outside `0..num_actions`, as every step does.
    #[inline]
    pub fn check_action(action: usize, num_actions: usize) -> Result<()> {
        if action < num_actions {
            Ok(())
        } else {
            Err(Self::action_out_of_range(action, num_actions))
        }
    }

    #[cold]
    pub(crate) fn action_out_of_range(action: impl Display, num_actions: usize) -> Self {
        let last = num_actions - 1;
        let message = format!("action {action} is out of range: the actions are 0 to {last}");
        Self::new(ErrorKind::Action, message)
    }

    pub(crate) fn with(mut self, detail: Detail) -> Self {
        self.0.detail = Some(detail);
        self
    }

    /// The same error as one of a larger input, with the place where it arose in front of its message.
    /// An interruption stays as it is.
    #[must_use]
    pub fn within(mut self, kind: ErrorKind, place: impl Display) -> Self {
        if self.kind() != ErrorKind::Interrupted {
            (self.0.kind, self.0.message) = (kind, format!("{place}: {self}"));
        }
        self
    }

    /// Which kind of input was refused.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What else is known about it.
    pub fn detail(&self) -> Option<&Detail> {
        self.0.detail.as_ref()
    }

    /// The option that is unknown, or whose value was refused.
    pub fn option(&self) -> Option<&str> {
        match self.detail()? {
            Detail::UnknownOption(name) | Detail::BadOption(name) => Some(name),
            _ => None,
        }
    }

    /// Its detail, or else its kind, as the word that the bindings give: `unknown_option`,
    /// `bad_option`, `memory`, `spec`, `board` and so on.
    pub fn code(&self) -> &'static str {
        match (self.detail(), self.kind()) {
            (Some(Detail::UnknownOption(_)), _) => "unknown_option",
            (Some(Detail::BadOption(_)), _) => "bad_option",
            (Some(Detail::OutOfMemory), _) => "memory",
            (_, ErrorKind::Spec) => "spec",
            (_, ErrorKind::Board) => "board",
            (_, ErrorKind::Action) => "action",
            (_, ErrorKind::Save) => "save",
            (_, ErrorKind::State) => "state",
            (_, ErrorKind::Batch) => "batch",
            (_, ErrorKind::Game) => "game",
            (_, ErrorKind::Weights) => "weights",
            (_, ErrorKind::File(_)) => "file",
            (_, ErrorKind::Interrupted) => "interrupted",
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    #[cold]
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: io::Error| {
            let (os_code, cause) = (error.raw_os_error(), error.to_string());
            Self::new(ErrorKind::File(error.kind()), error).with(Detail::File { os_code, cause })
        })
    }
}

/// Returns an [`Error`] of this [kind](ErrorKind), with a formatted message.
///
/// ```
/// fn light(cell: u8) -> gridrules::Result<bool> {
///     match cell {
///         0 | 1 => Ok(cell == 1),
///         _ => gridrules::bail!(Board, "a light is 0 or 1, not {cell}"),
///     }
/// }
/// assert!(light(2).is_err());
/// ```
#[macro_export]
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+)))
    };
}

/// [`bail!`], unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            $crate::bail!($kind, $($message)+);
        }
    };
}

pub(crate) use {bail, ensure};
