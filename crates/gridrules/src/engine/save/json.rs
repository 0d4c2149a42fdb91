//! The values that the stored formats share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::quote::quoted;
use crate::base::{Board, Options, Result};

/// A `u64` in a string, since many JSON readers keep only 53 bits of a number.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Decimal(pub(crate) u64);

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.0.to_string()
    }
}

impl TryFrom<String> for Decimal {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refusal = |_| {
            format!(
                "a seed or episode is a whole number from 0 to {}, not {}",
                u64::MAX,
                quoted(&text)
            )
        };
        text.trim().parse().map(Self).map_err(refusal)
    }
}

/// The options, but for seed, episode and board.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, SavedOption>")]
pub(crate) struct SavedOptions(BTreeMap<String, SavedOption>);

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "an option is a whole number with no decimal point, true, false or a string"
)]
enum SavedOption {
    Number(i64),
    Flag(bool),
    Text(String),
}

impl SavedOptions {
    /// The names that a document has other places for.
    const APART: [&str; 2] = ["seed", "episode"];

    pub(crate) fn of(options: &Options) -> Self {
        let entry = |(name, text): (&str, &str)| {
            let value = (text.parse().map(SavedOption::Number).ok())
                .or(text.parse().map(SavedOption::Flag).ok())
                .unwrap_or_else(|| SavedOption::Text(text.to_owned()));
            (name.to_owned(), value)
        };
        let saved = options
            .iter()
            .filter(|(name, _)| !Self::APART.contains(name));
        // `collect` would link a sort, which a page must download.
        let mut map = BTreeMap::new();
        map.extend(saved.map(entry));
        Self(map)
    }

    pub(crate) fn to_options(&self) -> Options {
        self.0
            .iter()
            .fold(Options::new(), |options, (name, value)| match value {
                SavedOption::Number(number) => options.set(name, number),
                SavedOption::Flag(flag) => options.set(name, flag),
                SavedOption::Text(text) => options.set(name, text),
            })
    }

    pub(crate) fn with_board(&self, board: Option<Board>) -> Options {
        Options {
            board,
            ..self.to_options()
        }
    }
}

impl TryFrom<BTreeMap<String, SavedOption>> for SavedOptions {
    type Error = &'static str;

    fn try_from(options: BTreeMap<String, SavedOption>) -> Result<Self, Self::Error> {
        if options.len() > 32 {
            return Err("there are more options than any game has");
        }
        let saved = Self(options);
        let read = saved.to_options();
        if Self::APART.iter().any(|name| read.get(name).is_some()) {
            Err("seed and episode do not belong among the options")
        } else if read.iter().count() < saved.0.len() {
            Err("an option is given twice")
        } else {
            Ok(saved)
        }
    }
}
