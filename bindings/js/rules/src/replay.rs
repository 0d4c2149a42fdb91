//! Replays, and the inputs that they record.

use gridrules::tetris::Spin;
use gridrules::{Input, notation};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::{Request, Result, rows};

#[wasm_bindgen]
pub struct Replay(gridrules::Replay);

#[wasm_bindgen]
impl Replay {
    pub fn make(request: Request) -> Result<Self> {
        Ok(Self(gridrules::Replay::new(&request.0)?))
    }

    pub fn load(text: &str) -> Result<Self> {
        Ok(Self(gridrules::Replay::load(text)?))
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
        serde_json::to_string(&describe(*self.0.inputs().get(index)?)?).ok()
    }

    pub fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    pub fn play(&mut self, input: &str) -> Result<f64> {
        Ok(self.0.play(parse_input(input)?)? as f64)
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

    pub fn fumen(&self) -> Result<String> {
        Ok(notation::replay_fumen(&self.0)?)
    }
}

/// An input as `src/input.ts` writes it.
#[derive(Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Record {
    Step {
        action: usize,
    },
    Advance {
        ms: u64,
    },
    Reseed {
        seed: String,
        episode: String,
    },
    NextLevel,
    Place {
        cells: [(u8, u8); 4],
        spin: Spin,
        hold: bool,
    },
    Garbage {
        rows: usize,
        hole: usize,
    },
}

pub fn parse_input(text: &str) -> Result<Input> {
    Ok(match serde_json::from_str(text)? {
        Record::Step { action } => Input::Step(action),
        Record::Advance { ms } => Input::Advance(ms),
        Record::Reseed { seed, episode } => Input::Reseed {
            seed: seed.parse()?,
            episode: episode.parse()?,
        },
        Record::NextLevel => Input::NextLevel,
        Record::Place { cells, spin, hold } => Input::Place { cells, spin, hold },
        Record::Garbage { rows, hole } => Input::Garbage { rows, hole },
    })
}

fn describe(input: Input) -> Option<Record> {
    Some(match input {
        Input::Step(action) => Record::Step { action },
        Input::Advance(ms) => Record::Advance { ms },
        Input::Reseed { seed, episode } => Record::Reseed {
            seed: seed.to_string(),
            episode: episode.to_string(),
        },
        Input::NextLevel => Record::NextLevel,
        Input::Place { cells, spin, hold } => Record::Place { cells, spin, hold },
        Input::Garbage { rows, hole } => Record::Garbage { rows, hole },
        _ => return None,
    })
}
