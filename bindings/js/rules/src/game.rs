//! One game.

use gridrules::{AnyGame, Error, Game as _, Tile};
use request::Result;
use request::answer::{camel_case, json};
use wasm_bindgen::prelude::*;

use crate::position::Position;
use crate::rows;

#[wasm_bindgen]
pub struct Game(pub(crate) AnyGame);

#[wasm_bindgen]
impl Game {
    pub fn make(request: &str) -> Result<Self> {
        Ok(Self(AnyGame::new(&request::spec(request)?)?))
    }

    pub fn load(text: &str) -> Result<Self> {
        Ok(Self(AnyGame::load(text)?))
    }

    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn to_preset(&self, preset: &str) -> Result<Self> {
        Ok(Self(self.0.to_preset(preset)?))
    }

    pub fn name(&self) -> String {
        self.0.name().into()
    }

    pub fn spec(&self) -> String {
        self.0.spec().to_string()
    }

    pub fn seed(&self) -> u64 {
        self.0.seed()
    }

    pub fn episode(&self) -> u64 {
        self.0.episode()
    }

    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    pub fn cols(&self) -> usize {
        self.0.cols()
    }

    pub fn hidden_rows(&self) -> usize {
        self.0.hidden_rows()
    }

    pub fn board(&self) -> String {
        rows(&self.0.board())
    }

    pub fn cells(&self) -> Vec<u8> {
        self.0.board().cells().into()
    }

    pub fn score(&self) -> f64 {
        self.0.score() as f64
    }

    pub fn moves(&self) -> f64 {
        self.0.moves() as f64
    }

    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    pub fn is_won(&self) -> bool {
        self.0.is_won()
    }

    pub fn has_clock(&self) -> bool {
        self.0.has_clock()
    }

    pub fn num_actions(&self) -> usize {
        self.0.num_actions()
    }

    pub fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_actions().iter().collect()
    }

    pub fn action_name(&self, action: usize) -> Result<String> {
        Ok(self.0.action_name(action)?)
    }

    pub fn parse_action(&self, answer: &str) -> Result<usize> {
        Ok(self.0.parse_action(answer)?)
    }

    pub fn why_illegal(&self, action: usize) -> Result<Option<String>> {
        Error::check_action(action, self.0.num_actions())?;
        Ok(self.0.why_illegal(action))
    }

    pub fn rules_text(&self) -> String {
        self.0.rules_text()
    }

    pub fn labelled(&self) -> String {
        self.0.labelled()
    }

    pub fn would_remove(&self, action: usize) -> Result<Vec<usize>> {
        Ok(self.0.would_remove(action)?)
    }

    pub fn clearing_line(&self) -> Result<Vec<usize>> {
        Ok(self.0.clearing_line()?)
    }

    /// The reward, or nothing if the action is not legal.
    pub fn step(&mut self, action: usize) -> Result<Option<f64>> {
        let step = self.0.step(action)?;
        Ok(step.legal.then_some(step.reward as f64))
    }

    pub fn play(&mut self, input: &str) -> Result<f64> {
        Ok(self.0.play(request::input(input)?)? as f64)
    }

    pub fn position(&self) -> Position {
        Position(self.0.any_position())
    }

    pub fn placements(&self) -> Result<String> {
        self.position().placements()
    }

    pub fn tiles(&self) -> String {
        let color = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
        let describe = |tile: Tile| records::Tile {
            label: tile.label,
            fill: color(tile.fill),
            ink: color(tile.ink),
        };
        json(&Vec::from_iter(self.0.tiles().into_iter().map(describe)))
    }

    /// As pairs of a name and a value.
    pub fn values(&self) -> String {
        let pairs = self.0.values().into_iter();
        json(&Vec::from_iter(
            pairs.map(|(name, value)| (camel_case(name), value)),
        ))
    }

    pub fn last_step(&self) -> Option<String> {
        let step = self.0.last_step()?;
        Some(json(&records::LastStep {
            action: step.action,
            points: step.points,
            moved: step.moved,
            merged: step.merged,
            spawned: step.spawned,
            locked: step.locked,
            cleared_cells: step.cleared_cells,
            cleared_rows: step.cleared_rows,
        }))
    }

    pub fn save(&self) -> String {
        self.0.save()
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }
}
