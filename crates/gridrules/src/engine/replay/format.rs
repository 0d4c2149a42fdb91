//! A replay as versioned JSON. `docs/formats.md` describes the format.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Input, Replay, Replayable, limits};
use crate::base::error::ensure;
use crate::base::interrupt;
use crate::base::{Board, Error, ErrorKind, Result, Spec, Spin};
use crate::engine::save::{Decimal, Format, SavedOptions};

pub(super) const FORMAT: Format = Format {
    name: "gridrules-replay",
    version: 1,
    what: "replay",
    max_bytes: 64 << 20,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedReplay<Inputs> {
    format: String,
    version: u64,
    game: String,
    options: SavedOptions,
    seed: Decimal,
    episode: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Board>,
    score: Option<i64>,
    inputs: Inputs,
}

impl<G: Replayable> Serialize for Replay<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { spec, inputs, game } = self;
        let (seed, episode) = spec
            .options
            .seed_and_episode()
            .expect("the game was made from them");
        let saved = SavedReplay {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            game: spec.name.clone(),
            options: SavedOptions::of(&spec.options),
            seed: Decimal(seed),
            episode: Decimal(episode),
            board: spec.options.board.clone(),
            score: Some(game.points()),
            inputs,
        };
        saved.serialize(serializer)
    }
}

/// What a file says was played, and what that scored.
pub(super) struct Record {
    pub(super) inputs: Vec<Input>,
    score: Option<i64>,
}

impl<G: Replayable> Replay<G> {
    /// Reads a replay's start, and the inputs that are still to be played.
    pub(super) fn open(text: &str) -> Result<(Self, Record)> {
        let (text, inputs) = FORMAT.open(text)?;
        let piece = limits::check_pieces(text, inputs)?;
        Self::start_of(FORMAT.parse(text, piece)?)
    }

    fn start_of(saved: SavedReplay<InputList>) -> Result<(Self, Record)> {
        FORMAT.check(&saved.format, saved.version)?;
        let (InputList(inputs), score) = (saved.inputs, saved.score);
        limits::check_count(inputs.len())?;
        let options = saved
            .options
            .with_board(saved.board)
            .seed(saved.seed.0)
            .episode(saved.episode.0);
        let start = Self::new(&Spec::new(&saved.game, options))
            .map_err(|error| error.within(ErrorKind::Save, "the replay is not valid"))?;
        Ok((start, Record { inputs, score }))
    }

    pub(super) fn play_through(mut self, record: Record) -> Result<Self> {
        for (index, input) in record.inputs.iter().enumerate() {
            interrupt::poll(index)?;
            let place = |error: Error| {
                error.within(ErrorKind::Save, format_args!("the replay's input {index}"))
            };
            self.game.play(*input).map_err(place)?;
        }
        self.inputs = record.inputs;
        let score = self.game.points();
        let stated = record.score.unwrap_or(score);
        ensure!(
            stated == score,
            Save,
            "the replay states a score of {stated}, but its inputs give {score}"
        );
        Ok(self)
    }
}

impl<G: Replayable> TryFrom<SavedReplay<InputList>> for Replay<G> {
    type Error = Error;

    fn try_from(saved: SavedReplay<InputList>) -> Result<Self> {
        let (start, record) = Self::start_of(saved)?;
        start.play_through(record)
    }
}

/// A `Vec<Input>` whose reading can run out of memory, or be interrupted.
#[derive(Default)]
pub(crate) struct InputList(Vec<Input>);

impl<'de> Deserialize<'de> for InputList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for InputList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(input) = list.next_element()? {
            interrupt::poll(self.0.len()).map_err(de::Error::custom)?;
            self.0
                .try_reserve(1)
                .map_err(|_| de::Error::custom(FORMAT.out_of_memory()))?;
            self.0.push(input);
        }
        Ok(self)
    }
}

/// An action is a bare number, since most inputs are actions.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "an input is an action, {\"advance\": ms}, {\"reseed\": {\"seed\": \"s\", \"episode\": \"e\"}}, \"next_level\", {\"place\": {\"cells\": four [row, col], \"spin\": \"none\", \"hold\": false}} or {\"garbage\": {\"rows\": r, \"hole\": h}}; its numbers have no sign or decimal point"
)]
enum SavedInput {
    Step(usize),
    Named(NamedInput),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum NamedInput {
    Advance(u64),
    Reseed {
        seed: Decimal,
        episode: Decimal,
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

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = match *self {
            Self::Step(action) => SavedInput::Step(action),
            Self::Advance(ms) => SavedInput::Named(NamedInput::Advance(ms)),
            Self::Reseed { seed, episode } => SavedInput::Named(NamedInput::Reseed {
                seed: Decimal(seed),
                episode: Decimal(episode),
            }),
            Self::NextLevel => SavedInput::Named(NamedInput::NextLevel),
            Self::Place { cells, spin, hold } => {
                SavedInput::Named(NamedInput::Place { cells, spin, hold })
            }
            Self::Garbage { rows, hole } => SavedInput::Named(NamedInput::Garbage { rows, hole }),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match SavedInput::deserialize(deserializer)? {
            SavedInput::Step(action) => Self::Step(action),
            SavedInput::Named(NamedInput::Advance(ms)) => Self::Advance(ms),
            SavedInput::Named(NamedInput::Reseed { seed, episode }) => Self::Reseed {
                seed: seed.0,
                episode: episode.0,
            },
            SavedInput::Named(NamedInput::NextLevel) => Self::NextLevel,
            SavedInput::Named(NamedInput::Place { cells, spin, hold }) => {
                Self::Place { cells, spin, hold }
            }
            SavedInput::Named(NamedInput::Garbage { rows, hole }) => Self::Garbage { rows, hole },
        })
    }
}
