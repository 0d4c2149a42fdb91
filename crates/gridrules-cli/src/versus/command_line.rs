//! The value of `--program`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::words::split;

/// A program, and its arguments.
#[derive(Clone, Debug)]
pub struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
}

impl CommandLine {
    /// The files that it may name: its program, a script, or a flag's value.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let words = [&self.program].into_iter().chain(&self.arguments);
        let values = words
            .clone()
            .filter_map(|word| Some(word.split_once('=')?.1));
        let named = words.map(String::as_str).chain(values).map(PathBuf::from);
        named.chain(which::which(&self.program).ok())
    }
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A path needs no quotes if it stands alone.
        let mut words = match Path::new(text).is_file() {
            true => vec![text.into()].into_iter(),
            false => split(text, !cfg!(windows))?.into_iter(),
        };
        Ok(Self {
            program: words.next().ok_or("it must name a program")?,
            arguments: words.collect(),
        })
    }
}
