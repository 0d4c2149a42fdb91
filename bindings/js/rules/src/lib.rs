//! The rules, for the classes in `src/`. Those check the types of all arguments, and hold the docs.
//!
//! Records cross as JSON, and scores and counts as `f64`, which holds all that a game can reach.

mod game;
mod position;
mod replay;
mod session;

use gridrules::{Board, DocumentKind, Error, ErrorKind};
use request::{Result, answer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn options(request: &str) -> Result<String> {
    let rows = gridrules::options(&request::spec(request)?)?;
    Ok(answer::options(rows))
}

/// `Document::open` would link matches and every notation. A text of no kind counts as a save, whose
/// reader says what is wrong with it.
#[wasm_bindgen]
pub fn is_replay(text: &str) -> Result<bool> {
    match DocumentKind::of(text) {
        Some(DocumentKind::Replay) => Ok(true),
        Some(DocumentKind::Save) | None => Ok(false),
        Some(DocumentKind::Match) => {
            let message = "this is a match, which loadVersus of gridrules/bots opens";
            Err(Error::new(ErrorKind::Save, message).into())
        }
    }
}

fn rows(board: &Board) -> String {
    answer::json(&Vec::from_iter(board.iter_rows()))
}
