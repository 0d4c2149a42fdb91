//! The name and version that every stored format starts with.

use std::fmt::Display;

use serde::Deserialize;

use crate::base::error::ensure;
use crate::base::quote::{self, quoted};
use crate::base::{Error, ErrorKind, Result, interrupt, memory};

/// The most that serde allocates for a byte of JSON, which it does for nested lists.
const PARSED_BYTES: usize = 80;

/// What a kind of document says that it is.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// Its `format` field.
    pub name: &'static str,
    /// The newest version, which is the one written.
    pub version: u64,
    /// What messages call it.
    pub what: &'static str,
    /// Whether that word is a plural.
    pub is_plural: bool,
}

impl Label {
    /// Refuses another format, and a version that this release does not read.
    pub fn check(&self, format: &str, version: u64) -> Result<()> {
        let (name, what, newest) = (self.name, self.what, self.version);
        let [this, is, a, its, it_has, it] = if self.is_plural {
            ["these", "are", "", "the", "they have", "them"]
        } else {
            ["this", "is", "a ", "its", "it has", "it"]
        };
        ensure!(
            format == name,
            Save,
            "{this} {is} not {a}{what}: {its} format is {}, not {name:?}",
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
            "{this} {what} {is} from a later release of gridrules: {it_has} format version {version}, \
             and this release reads up to {newest}; upgrade to open {it}"
        );
        Ok(())
    }

    /// Parses a document, if there is memory for it. `piece` is the most of the text that is held as
    /// parsed JSON at one time.
    pub fn parse<'a, T: Deserialize<'a>>(&self, text: &'a str, piece: usize) -> Result<T> {
        self.check_room(piece.saturating_mul(PARSED_BYTES))?;
        serde_json::from_str(text).or_else(|error| {
            // serde keeps only the message of an interruption.
            interrupt::check()?;
            Err(self.unreadable(quote::message(&error)))
        })
    }

    pub(super) fn check_room(&self, bytes: usize) -> Result<()> {
        memory::check_room(bytes, ErrorKind::Save, format_args!("the {}", self.what))
    }

    /// The error for a document that cannot be parsed.
    pub fn unreadable(&self, cause: impl Display) -> Error {
        let message = format_args!("cannot read the {}: {cause}", self.what);
        Error::new(ErrorKind::Save, message)
    }
}
