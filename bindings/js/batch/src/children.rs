//! A batch's legal moves.

use std::mem::take;

use wasm_bindgen::prelude::*;

/// Each array is given away, so that a large one is never held twice in the module.
#[wasm_bindgen]
pub struct Children(pub(crate) gridrules::model::Children);

#[wasm_bindgen]
impl Children {
    pub fn parents(&mut self) -> Vec<usize> {
        take(&mut self.0.parents)
    }

    pub fn actions(&mut self) -> Vec<usize> {
        take(&mut self.0.actions)
    }

    pub fn rewards(&mut self) -> Vec<f64> {
        take(&mut self.0.rewards)
    }

    pub fn features(&mut self) -> Vec<f32> {
        take(&mut self.0.features)
    }

    pub fn boards(&mut self) -> Vec<u8> {
        take(&mut self.0.boards)
    }

    pub fn states(&mut self) -> Vec<u32> {
        take(&mut self.0.states)
    }

    pub fn rows_cleared(&self) -> Vec<u8> {
        self.0.rows_cleared.iter().map(|&rows| rows as u8).collect()
    }
}
