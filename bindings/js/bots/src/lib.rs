//! The bots, for `src/bots.ts`. They have a module of their own, to which a game crosses as its save.

mod perfect;
mod review;
mod versus;

use gridrules::tetris::{Placement, TetrisInput, TetrisPosition};
use gridrules::{AnyGame, Game};
use gridrules_bots::{Move, Weights};
use request::Result;
use request::answer::{self, json};
use wasm_bindgen::prelude::*;

use crate::versus::Versus;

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

    pub fn placement(&mut self, save: &str) -> Result<String> {
        let position = AnyGame::load(save)?.any_position();
        let placement = self.0.placement(&position)?;
        Ok(json(&answer::routed(position.tetris()?, &placement)?))
    }

    pub fn placement_in(&mut self, versus: &Versus, player: usize) -> Result<String> {
        let seat = versus.0.seat(player);
        let placement = self.0.placement_in(seat)?;
        Ok(json(&answer::routed(seat.positions[0], &placement)?))
    }

    pub fn play(&mut self, save: &str, max_moves: u32) -> Result<Vec<usize>> {
        Ok(self
            .0
            .play(&mut AnyGame::load(save)?, Some(max_moves.into()))?)
    }

    pub fn values(&mut self, save: &str) -> Result<Vec<f64>> {
        Ok(self.0.values(&AnyGame::load(save)?)?)
    }

    pub fn grade(&mut self, save: &str, action: usize) -> Result<String> {
        let game = AnyGame::load(save)?;
        review::grade(
            self.0.grade(&game, action)?,
            game.any_position().tetris().ok(),
        )
    }

    pub fn grade_placement(
        &mut self,
        save: &str,
        place: &str,
        known_pieces: Option<usize>,
    ) -> Result<String> {
        let position = AnyGame::load(save)?.any_position();
        let tetris = position.tetris()?;
        let grade = (self.0).grade_placement(&position, &find(tetris, place)?, known_pieces)?;
        review::grade(grade, Some(tetris))
    }

    pub fn grade_in(&mut self, versus: &Versus, player: usize, place: &str) -> Result<String> {
        let seat = versus.0.seat(player);
        let grade = self.0.grade_in(seat, &find(seat.positions[0], place)?)?;
        review::grade(grade, Some(seat.positions[0]))
    }

    pub fn advise(&mut self, save: &str, known_pieces: Option<usize>) -> Result<String> {
        let advice = self.0.advise(&AnyGame::load(save)?, known_pieces)?;
        Ok(json(&records::Advice {
            bot: advice.bot.to_string(),
            moves: advice.moves.into_iter().map(describe).collect(),
        }))
    }

    pub fn next_move(&mut self, save: &str, known_pieces: Option<usize>) -> Result<Vec<usize>> {
        Ok(self.0.next_move(&AnyGame::load(save)?, known_pieces)?)
    }

    pub fn solve(&mut self, save: &str) -> Result<String> {
        let solution = self.0.solve(&AnyGame::load(save)?)?;
        Ok(json(&records::Solution {
            actions: solution.actions,
            is_proved: solution.is_proved,
        }))
    }
}

/// The position's placement that a `place` input names.
fn find(position: &dyn TetrisPosition, input: &str) -> gridrules::Result<Placement> {
    let input = TetrisInput::of(request::input(input)?).expect("it was written as a placement");
    input.find(position)
}

fn describe(advised: Move) -> records::Move {
    records::Move {
        action: advised.action,
        actions: advised.actions().into(),
        value: advised.value,
        words: advised.words,
        cells: advised.cells,
        landing: advised.landing.map(|landing| records::Landing {
            piece: landing.piece as u8,
            cells: landing.cells,
            keys: landing.keys,
            spin: landing.spin.name(),
            hold: landing.hold,
        }),
    }
}

#[wasm_bindgen]
pub fn options(request: &str) -> Result<String> {
    let rows = gridrules_bots::Bot::options(&request::spec(request)?)?;
    Ok(answer::options(rows))
}

#[wasm_bindgen]
pub fn supply_network(file: &[u8]) -> Result<()> {
    Ok(gridrules_bots::supply_network(file)?)
}
