//! Boards as text, for `src/notation.ts`. A game crosses as its save, and a replay as its file.

use gridrules::notation::{self, Reading};
use gridrules::{AnyGame, Replay};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
pub fn read(request: &str, text: &str, cells: Option<String>, many: bool) -> Result<String> {
    let spec = request::spec(request)?;
    let cells = cells.map(|cells| cells.parse()).transpose()?;
    let readings = match many {
        true => notation::read_boards(text, &spec, cells)?,
        false => vec![notation::read_board(text, &spec, cells)?],
    };
    Ok(Json::from_iter(readings.iter().map(describe)).to_string())
}

fn describe(reading: &Reading) -> Json {
    let rows: Json = reading.board.iter_rows().collect();
    json!({ "board": rows, "warnings": reading.warnings })
}

#[wasm_bindgen]
pub fn fumen(save: &str) -> Result<String> {
    Ok(notation::fumen(&AnyGame::load(save)?)?)
}

#[wasm_bindgen]
pub fn replay_fumen(replay: &str) -> Result<String> {
    Ok(notation::replay_fumen(&Replay::load(replay)?)?)
}

#[wasm_bindgen]
pub fn game_id(save: &str) -> Result<String> {
    Ok(notation::game_id(&AnyGame::load(save)?)?)
}
