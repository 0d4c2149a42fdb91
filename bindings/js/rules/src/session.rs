//! A game in play.

use gridrules::tetris::Placement;
use gridrules::{Game as _, Input, Scene};
use request::Result;
use request::answer::{self, json};
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::replay::Replay;

#[wasm_bindgen]
pub struct Session {
    inner: gridrules::Session,
    /// The scene that `revision` counted last.
    seen: Option<Scene>,
    revision: u32,
}

#[wasm_bindgen]
impl Session {
    pub fn of_replay(replay: &Replay) -> Result<Self> {
        Ok(Self::new(gridrules::Session::of_replay(&replay.0)?))
    }

    pub fn of_game(game: &Game) -> Self {
        Self::new(gridrules::Session::of_game(game.0.clone()))
    }

    pub fn game(&self) -> Game {
        Game(self.inner.game().clone())
    }

    pub fn has_replay(&self) -> bool {
        self.inner.history().deal().is_some()
    }

    pub fn replay(&self) -> Result<Replay> {
        Ok(Replay(self.inner.replay()?))
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.inner.save()?)
    }

    pub fn revision(&mut self) -> u32 {
        let scene = Some(self.inner.scene());
        if scene != self.seen {
            (self.seen, self.revision) = (scene, self.revision.wrapping_add(1));
        }
        self.revision
    }

    pub fn length(&self) -> f64 {
        self.inner.history().length() as f64
    }

    pub fn undos(&self) -> usize {
        self.inner.history().undos()
    }

    pub fn redos(&self) -> usize {
        self.inner.history().redos()
    }

    pub fn play(&mut self, input: &str) -> Result<bool> {
        Ok(self.inner.play(request::input(input)?)?)
    }

    pub fn advance(&mut self, ms: f64) -> bool {
        self.inner.advance(ms as u64)
    }

    pub fn advance_move(&mut self, ms: f64) -> bool {
        self.inner.advance_move(ms as u64)
    }

    /// As an input.
    pub fn last_placement(&self) -> Option<String> {
        let placement = self.inner.last_placement()?;
        Some(json(&Input::from(placement)))
    }

    pub fn undo(&mut self) -> bool {
        self.inner.undo()
    }

    pub fn redo(&mut self) -> bool {
        self.inner.redo()
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.inner.set_paused(is_paused);
    }

    pub fn is_paused(&self) -> bool {
        self.inner.is_paused()
    }

    pub fn wait(&mut self) {
        self.inner.wait();
    }

    pub fn is_waiting(&self) -> bool {
        self.inner.is_waiting()
    }

    pub fn is_running(&self) -> bool {
        self.inner.is_running()
    }

    /// As pairs of a name and a label.
    pub fn controls(&self) -> String {
        let pairs = self.inner.controls();
        json(&Vec::from_iter(
            pairs.map(|(control, label)| (control.name(), label)),
        ))
    }

    pub fn press(&mut self, control: &str) -> Result<bool> {
        Ok(self.inner.press(control.parse()?))
    }

    pub fn hold_down(&mut self, control: &str) -> Result<bool> {
        Ok(self.inner.hold_down(control.parse()?))
    }

    pub fn release(&mut self, control: Option<String>) -> Result<()> {
        self.inner
            .release(control.map(|name| name.parse()).transpose()?);
        Ok(())
    }

    pub fn set_repeat(&mut self, delay_ms: u32, interval_ms: u32) -> Result<()> {
        Ok(self.inner.set_repeat(delay_ms.into(), interval_ms.into())?)
    }

    pub fn cursor(&self) -> Option<usize> {
        self.inner.cursor()
    }

    pub fn aimed(&self) -> Result<Option<String>> {
        Ok(self.describe(self.inner.aimed())?.as_ref().map(json))
    }

    pub fn point_at(&mut self, action: usize) -> Result<()> {
        Ok(self.inner.point_at(action)?)
    }

    pub fn suggest(&mut self, actions: &[usize]) -> Result<()> {
        Ok(self.inner.suggest(actions)?)
    }

    pub fn hint(&self) -> Result<Option<String>> {
        let Some(hint) = self.inner.hint().cloned() else {
            return Ok(None);
        };
        Ok(Some(json(&records::Hint {
            placement: self.describe(hint.placement)?,
            actions: hint.actions,
            words: hint.words,
            cells: hint.cells,
        })))
    }

    pub fn drop_hint(&mut self) {
        self.inner.drop_hint();
    }

    pub fn known_pieces(&self) -> Option<usize> {
        self.inner.known_pieces()
    }
}

impl Session {
    fn new(inner: gridrules::Session) -> Self {
        Self {
            inner,
            seen: None,
            revision: 0,
        }
    }

    fn describe(&self, placement: Option<Placement>) -> Result<Option<records::Placement>> {
        let Some(placement) = placement else {
            return Ok(None);
        };
        let position = self.inner.game().any_position();
        answer::routed(position.tetris()?, &placement).map(Some)
    }
}
