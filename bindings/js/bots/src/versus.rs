//! A match, for `src/versus.ts`. Its games and replays cross as their texts.

use gridrules::tetris::Placement;
use gridrules::{Error, ErrorKind, Spec};
use request::Result;
use request::answer::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Versus(pub(crate) gridrules::tetris::Versus);

#[wasm_bindgen]
impl Versus {
    pub fn make(request: &str) -> Result<Self> {
        let Spec { name, options, .. } = request::spec(request)?;
        if name != "versus" {
            let message = "a match's spec is named versus, as in versus(rules=league)";
            return Err(Error::new(ErrorKind::Spec, message).into());
        }
        Ok(Self(gridrules::tetris::Versus::new(&options)?))
    }

    pub fn load(text: &str) -> Result<Self> {
        Ok(Self(gridrules::tetris::Versus::load(text)?))
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn game(&self, player: usize) -> String {
        self.0.games()[player].save()
    }

    pub fn replay(&self, player: usize) -> Result<String> {
        Ok(self.0.replay(player)?.save()?)
    }

    pub fn waiting(&self) -> String {
        json(&self.0.waiting().map(|attacks| {
            Vec::from_iter(attacks.iter().map(|garbage| records::Garbage {
                rows: garbage.rows,
                hole: garbage.hole,
            }))
        }))
    }

    pub fn turns(&self) -> usize {
        self.0.turns().len()
    }

    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    pub fn winner(&self) -> Option<usize> {
        self.0.winner()
    }

    pub fn play(&mut self, first: &str, second: &str) -> Result<String> {
        let placements = [self.find(0, first)?, self.find(1, second)?];
        Ok(json(&self.0.play(placements)?))
    }

    pub fn play_or_lose(
        &mut self,
        first: Option<String>,
        second: Option<String>,
    ) -> Result<String> {
        let find = |player, input: Option<String>| self.find(player, &input?).ok();
        let placements = [find(0, first), find(1, second)];
        Ok(json(&self.0.play_or_lose(placements)?))
    }
}

impl Versus {
    fn find(&self, player: usize, input: &str) -> gridrules::Result<Placement> {
        crate::find(self.0.games()[player].position(), input)
    }
}
