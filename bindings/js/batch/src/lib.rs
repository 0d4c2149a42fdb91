//! A batch for `src/batch.ts`, with buffers that it copies from. A game crosses as its save.

mod children;

use gridrules::batch::{Buffers, Settings};
use gridrules::{AnyGame, Game, Rng};
use request::Result;
use wasm_bindgen::prelude::*;

use children::Children;

#[wasm_bindgen]
pub struct Batch {
    games: gridrules::Batch,
    buffers: Buffers,
    rng: Rng,
}

#[wasm_bindgen]
impl Batch {
    pub fn make(
        request: &str,
        size: usize,
        step_ms: u32,
        max_episode_steps: Option<u32>,
        max_idle_steps: Option<u32>,
    ) -> Result<Self> {
        let mut settings = Settings::default();
        settings.step_ms = step_ms.into();
        settings.max_episode_steps = max_episode_steps;
        settings.max_idle_steps = max_idle_steps;
        Self::of(gridrules::Batch::new(
            &request::spec(request)?,
            size,
            &settings,
        )?)
    }

    pub fn load(text: &str) -> Result<Self> {
        Self::of(gridrules::Batch::load(text)?)
    }

    fn of(games: gridrules::Batch) -> Result<Self> {
        let mut buffers = Buffers::new(games.layout(), games.size())?;
        games.observe(buffers.output())?;
        let seed = games.progress().next().map_or(0, |first| first.seed);
        Ok(Self {
            games,
            buffers,
            rng: Rng::new(seed, 0),
        })
    }

    /// The slots, and each one's rows, columns, entries of state and actions.
    pub fn shape(&self) -> Vec<usize> {
        let layout = self.games.layout();
        let states = layout.state_max.len();
        vec![
            self.games.size(),
            layout.rows,
            layout.cols,
            states,
            layout.num_actions,
        ]
    }

    /// They hold for as long as the batch lives.
    pub fn addresses(&self) -> Vec<usize> {
        let buffers = &self.buffers;
        vec![
            buffers.observations.as_ptr() as usize,
            buffers.states.as_ptr() as usize,
            buffers.masks.as_ptr() as usize,
            buffers.rewards.as_ptr() as usize,
            buffers.terminated.as_ptr() as usize,
            buffers.truncated.as_ptr() as usize,
        ]
    }

    pub fn step(&mut self, actions: &[u32]) -> Result<()> {
        Ok(self.games.step(actions, self.buffers.output())?)
    }

    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        if let Some(seed) = seed {
            self.games.seed(seed)?;
            self.games.observe(self.buffers.output())?;
            self.rng = Rng::new(seed, 0);
        } else {
            let all = vec![true; self.games.size()];
            self.games.reset(&all, self.buffers.output())?;
        }
        self.buffers.rewards.fill(0.0);
        self.buffers.terminated.fill(false);
        self.buffers.truncated.fill(false);
        Ok(())
    }

    pub fn random_actions(&mut self) -> Result<Vec<u32>> {
        let mut actions = vec![0; self.games.size()];
        self.games.random_actions(&mut self.rng, &mut actions)?;
        Ok(actions)
    }

    pub fn children(&self, with_boards: bool) -> Result<Children> {
        Ok(Children(self.games.children(with_boards)?))
    }

    pub fn scores(&self) -> Vec<f64> {
        self.games
            .progress()
            .map(|slot| slot.score as f64)
            .collect()
    }

    pub fn game(&self, slot: usize) -> Result<String> {
        Ok(self.games.game(slot)?.save())
    }

    pub fn set_game(&mut self, slot: usize, save: &str) -> Result<()> {
        self.games.set_game(slot, &AnyGame::load(save)?)?;
        Ok(self.games.observe(self.buffers.output())?)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.games.save()?)
    }
}

#[wasm_bindgen]
pub fn kernel_name() -> String {
    gridrules::kernel_name().into()
}
