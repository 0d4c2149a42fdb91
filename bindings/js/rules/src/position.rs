//! Positions and afterstates, for search.

use gridrules::{AnyAfterstate, AnyPosition, Outcome};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

use crate::{Result, rows};

#[wasm_bindgen]
pub struct Position(pub(crate) AnyPosition);

#[wasm_bindgen]
impl Position {
    pub fn board(&self) -> String {
        rows(&self.0.board()).to_string()
    }

    pub fn cells(&self) -> Vec<u8> {
        self.0.board().cells().into()
    }

    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    pub fn is_won(&self) -> bool {
        self.0.is_won()
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    pub fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_actions().iter().collect()
    }

    pub fn distinct_actions(&self) -> Vec<usize> {
        self.0.distinct_actions().iter().collect()
    }

    pub fn afterstate(&self, action: usize) -> Result<Option<Afterstate>> {
        self.0.check_action(action)?;
        Ok(self.0.afterstate(action).map(Afterstate))
    }
}

#[wasm_bindgen]
pub struct Afterstate(AnyAfterstate);

#[wasm_bindgen]
impl Afterstate {
    pub fn reward(&self) -> f64 {
        self.0.reward() as f64
    }

    pub fn board(&self) -> String {
        rows(&self.0.board()).to_string()
    }

    pub fn cells(&self) -> Vec<u8> {
        self.0.board().cells().into()
    }

    pub fn outcomes(&self) -> String {
        let describe = |outcome: Outcome| json!({ "cell": outcome.cell, "value": outcome.value, "probability": outcome.probability });
        Json::from_iter(self.0.outcomes().into_iter().map(describe)).to_string()
    }

    pub fn apply(
        &self,
        cell: Option<usize>,
        value: Option<u8>,
        probability: f64,
    ) -> Result<Position> {
        Ok(Position(self.0.apply(Outcome::new(
            cell,
            value,
            probability,
        ))?))
    }
}
