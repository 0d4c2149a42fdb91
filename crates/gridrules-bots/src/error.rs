//! The one error type.

use std::fmt::Display;

/// What the crate's fallible calls return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Refused input. The message names the cause.
///
/// ```
/// use gridrules_bots::{Bot, ErrorKind};
///
/// let game: gridrules::AnyGame = "samegame".parse()?;
/// let error = "expectimax".parse::<Bot>()?.act(&game).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Game);
/// assert!(error.to_string().starts_with("expectimax plays only 2048, not samegame"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

/// Which kind of input an [`Error`] refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The name or options of a bot or a trainer.
    Spec,
    /// A game that the bot cannot play, or one that is over.
    Game,
    /// Weights that are missing, damaged, for another bot or too large for the memory.
    Weights,
    /// A file that cannot be read or written.
    File(std::io::ErrorKind),
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string().into();
        Self { kind, message }
    }

    /// Which kind of input was refused.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<gridrules::Error> for Error {
    fn from(error: gridrules::Error) -> Self {
        Self::new(ErrorKind::Spec, error)
    }
}

/// Returns an [`Error`] of the given kind.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+)))
    };
}

pub(crate) use bail;

/// A user's text, escaped and cut short for a message.
pub(crate) fn quoted(text: &str) -> String {
    let start = format!("{text:.40}");
    format!("{start:?}{}", if start == text { "" } else { "..." })
}
