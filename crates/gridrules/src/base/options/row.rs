//! An option as data.

use std::fmt;

/// One option of a game, a bot or a trainer. The typed builders, the bindings' types and the manual's
/// tables are made from these.
///
/// ```
/// let rows = gridrules::options(&"samegame(preset=standard)".parse()?)?;
/// let colors = rows.iter().find(|row| row.name == "colors").unwrap();
/// assert_eq!(colors.default.as_deref(), Some("5"));
/// assert_eq!(colors.values.to_string(), "a whole number from 1 to 9");
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionRow {
    /// Its name in a spec.
    pub name: &'static str,
    /// What it can be.
    pub values: OptionType,
    /// What it is unless given, as a spec has that.
    pub default: Option<String>,
    /// What it means, in a line.
    pub help: &'static str,
}

/// The values that an option can have. It displays as they are put in an error.
#[derive(Clone, Debug, PartialEq)]
pub enum OptionType {
    /// A whole number from the first to the second.
    Whole(i128, i128),
    /// A number from the first to the second, which may have a fraction.
    Real(f32, f32),
    /// `true` or `false`, also written 1 and 0.
    Flag,
    /// One of these words.
    Choice(Vec<&'static str>),
    /// From one to so many letters of this alphabet.
    Letters(usize, &'static str),
    /// Something that is given beside a spec's text, such as "an array".
    Beside(&'static str),
}

impl fmt::Display for OptionType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(only, high) if only == high => write!(f, "{only}"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Self::Real(low, high) => write!(f, "a number from {low} to {high}"),
            Self::Flag => f.write_str("true or false"),
            Self::Choice(words) => f.write_str(&words.join(" or ")),
            Self::Letters(1, alphabet) => write!(f, "one of the letters {alphabet}"),
            Self::Letters(most, alphabet) => write!(f, "1 to {most} of the letters {alphabet}"),
            Self::Beside(what) => f.write_str(what),
        }
    }
}
