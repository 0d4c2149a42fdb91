//! What the modules share: how a request is read, answered and refused.

pub mod answer;
mod error;

use gridrules::{Board, Error, ErrorKind, Input, Spec};
use serde::Deserialize;

pub use error::Result;

/// A spec as `src/check.ts` writes it.
#[derive(Deserialize)]
struct Request {
    spec: String,
    /// They replace those in the spec's text.
    options: Vec<(String, String)>,
    board: Option<Vec<Vec<i64>>>,
}

pub fn spec(request: &str) -> Result<Spec> {
    let request: Request =
        serde_json::from_str(request).map_err(|error| Error::new(ErrorKind::Spec, error))?;
    let Spec {
        name, mut options, ..
    } = request.spec.parse()?;
    for (key, value) in request.options {
        options = options.set(&key, value);
    }
    if let Some(rows) = request.board {
        options = options.board(Board::from_rows(rows)?);
    }
    Ok(Spec::new(&name, options))
}

/// An input crosses as a replay's file has it.
pub fn input(json: &str) -> gridrules::Result<Input> {
    serde_json::from_str(json).map_err(|error| Error::new(ErrorKind::Action, error))
}
