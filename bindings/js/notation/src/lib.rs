//! Boards as text, for `src/notation.ts`. A game crosses as its save, and a replay as its file.

use gridrules::notation::{self, Cells, Reading};
use gridrules::{AnyGame, Game, Replay};
use request::Result;
use request::answer::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn read_game(
    request: &str,
    text: &str,
    cells: Option<String>,
    page: Option<usize>,
) -> Result<String> {
    Ok(notation::read_game(text, &request::spec(request)?, meaning(cells)?, page)?.save())
}

#[wasm_bindgen]
pub fn read_board(
    request: &str,
    text: &str,
    cells: Option<String>,
    page: Option<usize>,
) -> Result<String> {
    let board = notation::read_page(text, &request::spec(request)?, meaning(cells)?, page)?;
    Ok(json(&describe(board.into())))
}

#[wasm_bindgen]
pub fn read_boards(request: &str, text: &str, cells: Option<String>) -> Result<String> {
    let readings = notation::read_boards(text, &request::spec(request)?, meaning(cells)?)?;
    Ok(json(&Vec::from_iter(readings.into_iter().map(describe))))
}

fn meaning(cells: Option<String>) -> Result<Option<Cells>> {
    Ok(cells.map(|cells| cells.parse()).transpose()?)
}

fn describe(reading: Reading) -> records::Reading {
    records::Reading {
        board: reading.board.iter_rows().map(Vec::from).collect(),
        warnings: reading.warnings,
    }
}

#[wasm_bindgen]
pub fn fumen(save: &str, pieces: Option<usize>) -> Result<String> {
    let pieces = pieces.unwrap_or(usize::MAX);
    Ok(notation::fumen_with_pieces(&AnyGame::load(save)?, pieces)?)
}

#[wasm_bindgen]
pub fn replay_fumen(replay: &str) -> Result<String> {
    Ok(notation::replay_fumen(&Replay::load(replay)?)?)
}

#[wasm_bindgen]
pub fn game_id(save: &str) -> Result<String> {
    Ok(notation::game_id(&AnyGame::load(save)?)?)
}
