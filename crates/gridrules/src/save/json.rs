//! What the stored formats share.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{ensure, quoted};
use crate::{Board, Error, ErrorKind, Options, Result};

/// A kind of JSON document.
pub(crate) struct Format {
    /// Its `format` field.
    pub(crate) name: &'static str,
    /// The newest version, which is the one written.
    pub(crate) version: u64,
    /// What messages call it.
    pub(crate) what: &'static str,
    pub(crate) max_bytes: usize,
}

impl Format {
    pub(crate) fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Header {
            format: String,
            version: u64,
        }

        self.check_size(text)?;
        let text = text.trim_start_matches('\u{feff}');
        let unreadable = |error| {
            Error::new(
                ErrorKind::Save,
                format!("cannot read the {}: {error}", self.what),
            )
        };
        // The header is read alone first, as a later version may have other fields.
        let header: Header = serde_json::from_str(text).map_err(unreadable)?;
        self.check(&header.format, header.version)?;
        serde_json::from_str(text).map_err(unreadable)
    }

    pub(crate) fn check_size(&self, text: &str) -> Result<()> {
        ensure!(
            text.len() <= self.max_bytes,
            Save,
            "a {} has at most {} MiB",
            self.what,
            self.max_bytes >> 20
        );
        Ok(())
    }

    pub(crate) fn check(&self, format: &str, version: u64) -> Result<()> {
        let Self {
            name,
            what,
            version: newest,
            ..
        } = *self;
        ensure!(
            format == name,
            Save,
            "this is not a {what}: its format is {}, not {name:?}",
            quoted(format)
        );
        ensure!(
            version > 0,
            Save,
            "there is no version 0 of the {what} format"
        );
        ensure!(
            version <= newest,
            Save,
            "this {what} is from a later release of gridrules: it has format version {version}, \
             and this release reads up to {newest}; upgrade to open it"
        );
        Ok(())
    }
}

pub(crate) fn to_json(document: &impl Serialize) -> String {
    serde_json::to_string(document).expect("our documents have only text keys")
}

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
#[serde(untagged, expecting = "an option is a whole number or a string")]
enum SavedOption {
    Number(i64),
    Text(String),
}

impl SavedOptions {
    /// The names that a document has other places for.
    const APART: [&str; 2] = ["seed", "episode"];

    pub(crate) fn of(options: &Options) -> Self {
        let entry = |(name, text): (&str, &str)| {
            let value = text
                .parse()
                .map_or_else(|_| SavedOption::Text(text.to_owned()), SavedOption::Number);
            (name.to_owned(), value)
        };
        Self(
            options
                .iter()
                .filter(|(name, _)| !Self::APART.contains(name))
                .map(entry)
                .collect(),
        )
    }

    pub(crate) fn to_options(&self) -> Options {
        self.0
            .iter()
            .fold(Options::new(), |options, (name, value)| match value {
                SavedOption::Number(number) => options.set(name, number),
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
