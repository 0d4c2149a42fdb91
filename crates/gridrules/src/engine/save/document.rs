//! Reads and writes a whole JSON document, within its version and its limits.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Label;
use crate::base::error::ensure;
use crate::base::interrupt;
use crate::base::quote::{self, excerpt};
use crate::base::{Error, ErrorKind, Result};

/// The most text that is parsed as one piece: a line of a saved batch, an input of a replay, or all
/// the rest of one. Parsed JSON can take many times the memory of its text.
pub(crate) const MAX_PIECE_BYTES: usize = 1 << 20;

/// Copying a text of this length is one more small allocation.
const SHORT_BYTES: usize = 1 << 12;

/// A kind of JSON document.
pub(crate) struct Format {
    pub(crate) label: Label,
    max_bytes: usize,
}

/// What is looked at before a document is parsed. A later version may have any other fields.
#[derive(Deserialize)]
struct Outline<'a> {
    format: String,
    #[serde(borrow)]
    version: &'a RawValue,
    /// A replay's. Taking it here saves a pass over a long text.
    #[serde(borrow)]
    inputs: Option<&'a RawValue>,
}

impl Format {
    pub(crate) const fn new(
        name: &'static str,
        version: u64,
        what: &'static str,
        max_bytes: usize,
    ) -> Self {
        let label = Label {
            name,
            version,
            what,
            is_plural: false,
        };
        Self { label, max_bytes }
    }

    pub(crate) fn read<'a, T: Deserialize<'a>>(&self, text: &'a str) -> Result<T> {
        let (text, _) = self.open(text)?;
        self.label.parse(text, text.len())
    }

    /// Checks the size, syntax, format and version. Gives the text to parse, and its `inputs`.
    pub(crate) fn open<'a>(&self, text: &'a str) -> Result<(&'a str, Option<&'a RawValue>)> {
        self.check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('{') {
            return Err(self.label.unreadable("expected a JSON object"));
        }
        // The outline copies at most a name or the format, twice over if it has an escape.
        if text.len() > SHORT_BYTES {
            self.label.check_room(2 * text.len())?;
        }
        // Text after the object is let pass here, so that another format is named as such.
        let outline = Outline::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| self.label.unreadable(quote::message(&error)))?;
        let version = outline.version.get();
        let version = version.parse().map_err(|_| {
            self.label.unreadable(format_args!(
                "its version must be a whole number with no decimal point or quotes, not {}",
                excerpt(version)
            ))
        })?;
        self.label.check(&outline.format, version)?;
        Ok((text, outline.inputs))
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        Error::out_of_memory(ErrorKind::Save, format_args!("the {}", self.label.what))
    }

    pub(crate) fn write(&self, document: &impl Serialize) -> Result<String> {
        self.bounded(|text| Ok(serde_json::to_writer(text, document)?))
    }

    /// Writes JSON Lines.
    pub(crate) fn write_lines(
        &self,
        first: &impl Serialize,
        rest: impl Iterator<Item = impl Serialize>,
    ) -> Result<String> {
        self.bounded(|text| {
            serde_json::to_writer(&mut *text, first)?;
            for (number, line) in rest.enumerate() {
                interrupt::poll(number).map_err(io::Error::other)?;
                text.write_all(b"\n")?;
                serde_json::to_writer(&mut *text, &line)?;
            }
            text.write_all(b"\n")
        })
    }

    /// Stops at the limit, or when memory runs out.
    fn bounded(&self, write: impl FnOnce(&mut BoundedText) -> io::Result<()>) -> Result<String> {
        let mut text = BoundedText {
            format: self,
            bytes: Vec::new(),
        };
        write(&mut text)?;
        Ok(String::from_utf8(text.bytes).expect("JSON is UTF-8"))
    }

    pub(crate) fn check_size(&self, bytes: usize) -> Result<()> {
        let (most, what) = (self.max_bytes, self.label.what);
        ensure!(
            bytes <= most,
            Save,
            "a {what} has at most {} MiB",
            most >> 20
        );
        Ok(())
    }
}

struct BoundedText<'a> {
    format: &'a Format,
    bytes: Vec<u8>,
}

impl Write for BoundedText<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.format
            .check_size(self.bytes.len() + bytes.len())
            .map_err(io::Error::other)?;
        self.bytes
            .try_reserve(bytes.len())
            .map_err(|_| io::Error::other(self.format.out_of_memory()))?;
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
