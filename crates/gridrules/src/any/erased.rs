//! The batch, the model and the replay of a game that is named at run time.

use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer};

use super::list::{Bulk, Entry, each};
use super::{AnyAfterstate, AnyGame, AnyPosition, Game};
use crate::base::{Error, InputKind, Result, Spec};
use crate::engine::batch::{Settings, stored};
use crate::engine::replay::InputOf;
use crate::engine::{self, Input, Kind, Replayable};

/// An [`engine::Batch`] of whichever game its spec names.
pub type Batch = engine::Batch<AnyGame>;
/// An [`engine::Model`] of whichever game its spec names.
pub type Model = engine::Model<AnyGame>;
/// An [`engine::Replay`] of whichever game its spec names.
pub type Replay = engine::Replay<AnyGame>;

impl Kind for AnyGame {
    type Game = Self;
    type Position = AnyPosition;
    type Afterstate = AnyAfterstate;
}

impl Batch {
    /// Makes `size` slots and deals each. The spec's episode must be 0.
    pub fn new(spec: &Spec, size: usize, settings: &Settings) -> Result<Self> {
        (Bulk::find(spec)?.undealt)(&spec.options, size, settings)?.dealt(&spec.options)
    }

    /// Reads what [`Self::save`] wrote. The batch goes on exactly as the saved one would.
    pub fn load(text: &str) -> Result<Self> {
        stored::load(text, |spec| Ok(Bulk::find(spec)?.undealt))
    }
}

impl Model {
    /// The model of a spec's game and options. A seed or an episode in it makes no difference.
    pub fn new(spec: &Spec) -> Result<Self> {
        (Bulk::find(spec)?.model)(&spec.options)
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::new(&spec.parse::<Spec>()?)
    }
}

impl Replayable for AnyGame {
    fn start(spec: &Spec) -> Result<(Self, Spec)> {
        let game = Self::new(spec)?;
        let resolved = game.spec();
        Ok((game, resolved))
    }

    fn input_kinds() -> impl Iterator<Item = &'static InputKind> {
        Entry::input_kinds()
    }

    fn take(&mut self, input: Input) -> Result<i64> {
        self.play(input)
    }

    #[inline]
    fn plainest(&self, input: Input) -> Input {
        each!(Self, self, game => game.plainest(input))
    }

    fn standing(&self) -> (i64, u64, bool) {
        (self.score(), self.moves(), self.is_over())
    }

    fn is_amid_move(&self, start: &Self) -> bool {
        self.has_clock() && !self.is_over() && self.board() == start.board()
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.plays_like(other)
    }
}

/// Reads an input of any of the crate's games.
impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        InputOf::<AnyGame>(PhantomData).deserialize(deserializer)
    }
}
