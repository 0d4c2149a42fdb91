//! Replays. An input crosses as a replay's file has it.

use gridrules::Allow;
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::{Result, rows};

#[wasm_bindgen]
pub struct Replay(gridrules::Replay);

#[wasm_bindgen]
impl Replay {
    pub fn make(request: &str) -> Result<Self> {
        Ok(Self(gridrules::Replay::new(&request::spec(request)?)?))
    }

    pub fn load(text: &str) -> Result<Self> {
        Ok(Self(gridrules::Replay::load(text)?))
    }

    pub fn verify(text: &str, request: &str, allow_place: bool) -> Result<Self> {
        let allow = if allow_place {
            Allow::Placements
        } else {
            Allow::Steps
        };
        let deal = request::spec(request)?;
        Ok(Self(gridrules::Replay::verify(text, &deal, allow)?))
    }

    pub fn spec(&self) -> String {
        self.0.spec().to_string()
    }

    pub fn given_board(&self) -> Option<String> {
        Some(rows(self.0.spec().options.given_board()?).to_string())
    }

    pub fn length(&self) -> usize {
        self.0.inputs().len()
    }

    pub fn input(&self, index: usize) -> Option<String> {
        serde_json::to_string(self.0.inputs().get(index)?).ok()
    }

    pub fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    pub fn play(&mut self, input: &str) -> Result<f64> {
        Ok(self.0.play(serde_json::from_str(input)?)? as f64)
    }

    pub fn upto(&self, count: usize) -> Result<Self> {
        let mut start = gridrules::Replay::new(self.0.spec())?;
        for &input in self.0.inputs().iter().take(count) {
            start.play(input)?;
        }
        Ok(Self(start))
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }
}
