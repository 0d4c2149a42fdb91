//! Reads the positions that games start from.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result};
use gridrules::{Spec, notation, quote};

use crate::arguments::Reading;
use crate::files;

pub const MAX_MIB: u64 = 1;
/// A name that ends so is a file's, even where its letters and its dot would make a row.
const EXTENSIONS: [&str; 5] = ["txt", "json", "csv", "tsv", "md"];

/// The spec of the position in a file, with its board.
pub fn read_spec(path: &Path, spec: &Spec, reading: &Reading) -> Result<Spec> {
    files::read(path, MAX_MIB, |text| {
        Ok(notation::read_spec(
            text,
            spec,
            reading.cells,
            reading.page,
        )?)
    })
}

/// Reads a command's `BOARD`: a file, the text itself, or without either stdin.
pub fn read_argument<T>(board: Option<&OsStr>, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let source = board.map_or("-".as_ref(), Path::new);
    let has_extension = EXTENSIONS
        .iter()
        .any(|&end| source.extension().is_some_and(|own| own == end));
    let is_file = source == Path::new("-") || source.symlink_metadata().is_ok();
    let Some(text) = source
        .to_str()
        .filter(|text| !is_file && (!has_extension || text.contains('\n')))
    else {
        return from_file(source, read);
    };
    // Shells pass a typed \n on as it is. In JSON it is the reader's to unescape.
    let text = if text.contains('"') {
        text.into()
    } else {
        text.replace("\\n", "\n")
    };
    match text.contains(char::is_whitespace) {
        true => read(&text),
        false => read(&text)
            .with_context(|| format!("{}: No such file, and no board", quote::path(source))),
    }
}

/// Reads a file, or for `-` stdin.
pub fn from_file<T>(path: &Path, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    if path != Path::new("-") {
        return files::read(path, MAX_MIB, read);
    }
    files::read_stdin("the board", MAX_MIB, read)
}
