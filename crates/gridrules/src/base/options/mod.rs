//! Options as the user gives them.

mod reader;
mod row;

use std::borrow::Cow;
use std::fmt::Display;

pub use self::reader::OptionReader;
pub use self::row::{OptionRow, OptionType};
use crate::base::{Board, Result};

/// The options of a game. They are checked when the game is made, and each has a default.
///
/// ```
/// use gridrules::{Game, Options, SameGame};
///
/// let options = Options::new().seed(7).preset("standard").colors(4);
/// assert_eq!(SameGame::new(&options)?.rows(), 15);
/// assert!(SameGame::new(&options.colors(10)).is_err());
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) values: Vec<(Cow<'static, str>, String)>,
    pub(crate) board: Option<Board>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: $type) -> Self {
            self.put(stringify!($name).into(), $name.to_string())
        }
    )*};
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The generator's key. The default is 0.
        seed: u64,
        /// Which of the seed's games to deal. The default is 0.
        episode: u64,
        /// The variant of SameGame or Tetris.
        preset: &str,
        /// The board's height.
        rows: usize,
        /// The board's width.
        cols: usize,
        /// How many colours are dealt.
        colors: usize,
        /// The level to start at.
        level: usize,
        /// How much each side of a Cross Clear board grows after a win.
        grow: usize,
    }

    /// Starts from this board instead of a deal.
    pub fn board(mut self, board: Board) -> Self {
        self.board = Some(board);
        self
    }

    /// What [`Self::board`] was given.
    pub fn given_board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// Sets an option by its name. Letter case and spaces around words do not matter.
    pub fn set(self, name: &str, value: impl Display) -> Self {
        self.put(name.trim().to_ascii_lowercase().into(), value.to_string())
    }

    fn put(mut self, name: Cow<'static, str>, mut value: String) -> Self {
        if value.trim().len() < value.len() {
            value = value.trim().to_owned();
        }
        value.make_ascii_lowercase();
        match self.values.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value,
            None => self.values.push((name, value)),
        }
        self
    }

    /// The value of an option that is set, as text.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name.trim())
    }

    fn find(&self, name: &str) -> Option<&str> {
        self.iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// The names and values of the options that are set, the board aside.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values
            .iter()
            .map(|(name, value)| (name.as_ref(), value.as_str()))
    }

    /// The same without an option.
    pub fn without(mut self, name: &str) -> Self {
        self.values.retain(|(known, _)| known != name);
        self
    }

    /// Gives what `read` makes of them, and those that it read, with their defaults filled in. Any
    /// other is an error, which calls what has them `owner`.
    ///
    /// ```
    /// use gridrules::Options;
    /// use gridrules::traits::OptionReader;
    ///
    /// let read = |options: &mut OptionReader| options.about("Moves ahead.").number("depth", 2, 1..=9);
    /// assert_eq!(Options::new().set("depth", 3).read("mine", read)?.0, 3);
    /// assert_eq!(Options::new().describe("mine", read)?[0].help, "Moves ahead.");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn read<T>(
        &self,
        owner: &str,
        read: impl FnOnce(&mut OptionReader<'_>) -> Result<T>,
    ) -> Result<(T, Self)> {
        let mut reader = OptionReader::new(self, false);
        let made = read(&mut reader)?;
        reader.finish(owner).map(|(resolved, _)| (made, resolved))
    }

    /// A row for each option that `read` reads. One option can change the others' rows, as a preset does.
    pub fn describe<T>(
        &self,
        owner: &str,
        read: impl FnOnce(&mut OptionReader<'_>) -> Result<T>,
    ) -> Result<Vec<OptionRow>> {
        let mut reader = OptionReader::new(self, true);
        read(&mut reader)?;
        reader.finish(owner).map(|(_, rows)| rows)
    }

    /// An option that is one of these words, of which the first is the default.
    pub(crate) fn choice(
        &self,
        name: &'static str,
        words: &[&'static str],
    ) -> Result<&'static str> {
        OptionReader::new(self, false).unnoted().choice(name, words)
    }

    pub(crate) fn seed_and_episode(&self) -> Result<(u64, u64)> {
        OptionReader::new(self, false).seed_and_episode()
    }
}
