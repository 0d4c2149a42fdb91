//! The bots, for `src/bots.ts`. They have a module of their own, to which a game crosses as its save.

use gridrules::{AnyGame, Game};
use gridrules_bots::{Move, Weights};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
pub struct Bot(gridrules_bots::Bot);

#[wasm_bindgen]
impl Bot {
    pub fn make(request: &str, weights: Option<Vec<u8>>) -> Result<Self> {
        let spec = request::spec(request)?;
        let weights = weights.map(|bytes| Weights::read(&bytes[..])).transpose()?;
        Ok(Self(gridrules_bots::Bot::new(&spec, weights.as_ref())?))
    }

    pub fn spec(&self) -> String {
        self.0.spec().to_string()
    }

    pub fn act(&mut self, save: &str) -> Result<usize> {
        Ok(self.0.act(&AnyGame::load(save)?)?)
    }

    pub fn play(&mut self, save: &str, max_moves: u32) -> Result<Vec<usize>> {
        Ok(self
            .0
            .play(&mut AnyGame::load(save)?, Some(max_moves.into()))?)
    }

    pub fn values(&mut self, save: &str) -> Result<Vec<f64>> {
        Ok(self.0.values(&AnyGame::load(save)?.any_position())?)
    }

    pub fn advise(&mut self, save: &str, known_pieces: Option<usize>) -> Result<String> {
        let advice = self.0.advise(&AnyGame::load(save)?, known_pieces)?;
        let moves: Vec<_> = advice.moves.iter().map(move_json).collect();
        Ok(json!({ "bot": advice.bot.to_string(), "moves": moves }).to_string())
    }

    pub fn solve(&mut self, save: &str) -> Result<String> {
        let solution = self.0.solve(&AnyGame::load(save)?.any_position())?;
        Ok(json!({ "actions": solution.actions, "isProved": solution.is_proved }).to_string())
    }
}

fn move_json(advised: &Move) -> Value {
    let mut fields = json!({ "action": advised.action, "value": advised.value });
    if let Some(it) = &advised.landing {
        fields["landing"] = json!({
            "piece": it.piece as u8,
            "cells": it.cells,
            "keys": it.keys,
            "spin": it.spin,
            "hold": it.hold,
        });
    }
    fields
}

#[wasm_bindgen]
pub fn supply_network(file: &[u8]) -> Result<()> {
    Ok(gridrules_bots::supply_network(file)?)
}
