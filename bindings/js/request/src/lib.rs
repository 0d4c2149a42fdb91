//! A spec as `src/check.ts` writes it, for each module.

use gridrules::{Board, Spec};
use serde::Deserialize;
use wasm_bindgen::JsError;

#[derive(Deserialize)]
struct Request {
    spec: String,
    /// They replace those in the spec's text.
    options: Vec<(String, String)>,
    board: Option<Vec<Vec<i64>>>,
}

pub fn spec(request: &str) -> Result<Spec, JsError> {
    let request: Request = serde_json::from_str(request)?;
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
