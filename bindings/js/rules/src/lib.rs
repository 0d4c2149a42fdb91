//! The rules, for the classes in `src/`. Those check the types of all arguments, and hold the docs.
//!
//! Records cross as JSON, and scores and counts as `f64`, which holds all that a game can reach.

mod batch;
mod game;
mod placements;
mod position;
mod replay;

use gridrules::{Board, Spec, notation};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// A spec's text, with options as JSON pairs that replace its own, and any board as JSON rows.
#[wasm_bindgen]
pub struct Request(Spec);

#[wasm_bindgen]
impl Request {
    #[wasm_bindgen(constructor)]
    pub fn new(spec: &str, pairs: &str, board: Option<String>) -> Result<Self> {
        let Spec {
            name, mut options, ..
        } = spec.parse()?;
        for (key, value) in serde_json::from_str::<Vec<(String, String)>>(pairs)? {
            options = options.set(&key, value);
        }
        if let Some(rows) = board {
            options = options.board(Board::from_rows(serde_json::from_str::<Vec<Vec<i64>>>(
                &rows,
            )?)?);
        }
        Ok(Self(Spec::new(&name, options)))
    }
}

#[wasm_bindgen]
pub fn read_boards(
    request: Request,
    text: &str,
    cells: Option<String>,
    many: bool,
) -> Result<String> {
    let cells = cells.map(|cells| cells.parse()).transpose()?;
    let readings = match many {
        true => notation::read_boards(text, &request.0, cells)?,
        false => vec![notation::read_board(text, &request.0, cells)?],
    };
    let describe = |reading: &notation::Reading| json!({ "board": rows(&reading.board), "warnings": reading.warnings });
    Ok(Json::from_iter(readings.iter().map(describe)).to_string())
}

#[wasm_bindgen]
pub fn kernel_name() -> String {
    gridrules::kernel_name().into()
}

fn rows(board: &Board) -> Json {
    board.iter_rows().collect()
}
