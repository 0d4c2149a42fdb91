//! Perfect clears, for `src/perfect.ts`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gridrules::{AnyGame, Game, interrupt};
use gridrules_bots::perfect::{self, Pattern, PerfectClear, Settings};
use request::Result;
use request::answer::{self, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ keepGoing(share: number): boolean }")]
    pub type Watcher;

    #[wasm_bindgen(method, js_name = keepGoing)]
    fn keep_going(this: &Watcher, share: f64) -> bool;
}

/// A position, with the settings to search it by.
#[wasm_bindgen]
pub struct ClearSearch {
    game: AnyGame,
    settings: Settings,
}

#[wasm_bindgen]
impl ClearSearch {
    pub fn make(save: &str, rows: Option<usize>, hold: bool) -> Result<Self> {
        let (game, mut settings) = (AnyGame::load(save)?, Settings::default());
        (settings.rows, settings.hold) = (rows.unwrap_or(settings.rows), hold);
        Ok(Self { game, settings })
    }

    pub fn clears(
        &mut self,
        limit: Option<usize>,
        known_pieces: Option<usize>,
        watcher: &Watcher,
    ) -> Result<String> {
        self.settings.known_pieces = known_pieces;
        let search = || perfect::perfect_clears(&self.game, limit, &self.settings);
        let clears = interrupt::during(|| watcher.keep_going(0.0), search)?;
        let described = clears.iter().map(|clear| self.describe(clear));
        Ok(json(&described.collect::<Result<Vec<_>>>()?))
    }

    pub fn chance(&self, pattern: &str, watcher: &Watcher) -> Result<String> {
        let pattern: Pattern = pattern.parse()?;
        // Progress must be `Sync`, which no JavaScript object is.
        let share = AtomicU64::new(0);
        let progress = |done: f64| share.store(done.to_bits(), Relaxed);
        let chance = interrupt::during(
            || watcher.keep_going(f64::from_bits(share.load(Relaxed))),
            || perfect::perfect_clear_chance(&self.game, &pattern, &self.settings, progress),
        )?;
        Ok(json(&records::Chance {
            solved: chance.solved,
            total: chance.total,
            failures: chance.failures.iter().map(ToString::to_string).collect(),
        }))
    }

    pub fn why_not(&self, pieces: usize) -> Result<Option<String>> {
        Ok(perfect::why_no_clear(&self.game, pieces, &self.settings)?)
    }

    fn describe(&self, clear: &PerfectClear) -> Result<records::PerfectClear> {
        let start = self.game.any_position();
        let placements = (clear.positions(&start).zip(&clear.placements))
            .map(|(position, placement)| answer::routed(position.tetris()?, placement));
        Ok(records::PerfectClear {
            placements: placements.collect::<Result<_>>()?,
            board: clear.board.iter_rows().map(Into::into).collect(),
        })
    }
}
