//! The rules, for the classes in `src/`. Those check the types of all arguments, and hold the docs.
//!
//! Records cross as JSON, and scores and counts as `f64`, which holds all that a game can reach.

mod game;
mod placements;
mod position;
mod replay;

use gridrules::Board;
use serde_json::Value as Json;
use wasm_bindgen::JsError;

type Result<T> = std::result::Result<T, JsError>;

fn rows(board: &Board) -> Json {
    board.iter_rows().collect()
}
