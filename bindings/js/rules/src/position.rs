//! Positions and afterstates, for search.

use gridrules::{AnyAfterstate, AnyPosition, Error, Outcome};
use request::Result;
use request::answer::{self, json};
use wasm_bindgen::prelude::*;

use crate::rows;

#[wasm_bindgen]
pub struct Position(pub(crate) AnyPosition);

#[wasm_bindgen]
impl Position {
    pub fn board(&self) -> String {
        rows(&self.0.board())
    }

    pub fn cells(&self) -> Vec<u8> {
        self.0.board().cells().into()
    }

    pub fn state(&self) -> Vec<u32> {
        self.0.state()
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

    pub fn placements(&self) -> Result<String> {
        let position = self.0.tetris()?;
        let describe = |(placement, actions)| answer::placement(position, &placement, actions);
        let routes = position.routes(true).into_iter();
        Ok(json(&routes.map(describe).collect::<Result<Vec<_>>>()?))
    }

    pub fn afterstate(&self, action: usize) -> Result<Option<Afterstate>> {
        Error::check_action(action, self.0.num_actions())?;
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
        rows(&self.0.board())
    }

    pub fn cells(&self) -> Vec<u8> {
        self.0.board().cells().into()
    }

    pub fn state(&self) -> Vec<u32> {
        self.0.state()
    }

    pub fn outcomes(&self) -> String {
        let describe = |outcome: Outcome| records::Outcome {
            cell: outcome.cell,
            value: outcome.value,
            probability: outcome.probability,
        };
        json(&Vec::from_iter(self.0.outcomes().into_iter().map(describe)))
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
