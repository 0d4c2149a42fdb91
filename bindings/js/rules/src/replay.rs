//! Replays.

use gridrules::Allow;
use request::Result;
use request::answer::json;
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::rows;

#[wasm_bindgen]
pub struct Replay(pub(crate) gridrules::Replay);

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
            Allow::WholeMoves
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
        self.0.spec().options.given_board().map(rows)
    }

    pub fn length(&self) -> usize {
        self.0.inputs().len()
    }

    pub fn input(&self, index: usize) -> Option<String> {
        self.0.inputs().get(index).map(json)
    }

    pub fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    pub fn play(&mut self, input: &str) -> Result<f64> {
        Ok(self.0.play(request::input(input)?)? as f64)
    }

    pub fn up_to(&self, count: usize) -> Result<Self> {
        Ok(Self(self.0.up_to(count)?))
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }
}
