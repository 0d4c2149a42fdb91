//! A replay as versioned JSON. `docs/formats.md` describes the format.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Expected, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use serde_json::Value as Json;

use super::{Input, Replay, Replayable, limits};
use crate::base::error::ensure;
use crate::base::interrupt;
use crate::base::{Board, Error, ErrorKind, OwnInput, Result, Spec};
use crate::engine::save::{Decimal, Format, SavedOptions};

pub(crate) const FORMAT: Format = Format::new("gridrules-replay", 1, "replay", 64 << 20);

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
            format: FORMAT.label.name.to_owned(),
            version: FORMAT.label.version,
            game: spec.name.clone(),
            options: SavedOptions::of(&spec.options),
            seed: Decimal(seed),
            episode: Decimal(episode),
            board: spec.options.board.clone(),
            score: Some(game.standing().0),
            inputs,
        };
        saved.serialize(serializer)
    }
}

/// A replay that has been parsed, but not played.
type Unplayed<G> = SavedReplay<InputList<G>>;

impl<G: Replayable> Unplayed<G> {
    pub(super) fn read(text: &str) -> Result<Self> {
        let (text, inputs) = FORMAT.open(text)?;
        FORMAT
            .label
            .parse(text, limits::check_pieces(text, inputs)?)
    }

    pub(super) fn inputs(&self) -> &[Input] {
        &self.inputs.0
    }

    /// The replay before its first input.
    pub(super) fn start(&self) -> Result<Replay<G>> {
        FORMAT.label.check(&self.format, self.version)?;
        limits::check_count(self.inputs().len())?;
        let options = self.options.with_board(self.board.clone());
        let options = options.seed(self.seed.0).episode(self.episode.0);
        Replay::new(&Spec::new(&self.game, options))
            .map_err(|error| error.within(ErrorKind::Save, "the replay is not valid"))
    }
}

impl<G: Replayable> Replay<G> {
    pub(super) fn play_through(mut self, saved: Unplayed<G>) -> Result<Self> {
        for (index, input) in saved.inputs().iter().enumerate() {
            interrupt::poll(index)?;
            let place = |error: Error| {
                error.within(ErrorKind::Save, format_args!("the replay's input {index}"))
            };
            self.game.take(*input).map_err(place)?;
        }
        self.inputs = saved.inputs.0;
        let (score, ..) = self.game.standing();
        let stated = saved.score.unwrap_or(score);
        ensure!(
            stated == score,
            Save,
            "the replay states a score of {stated}, but its inputs give {score}"
        );
        Ok(self)
    }
}

impl<G: Replayable> TryFrom<Unplayed<G>> for Replay<G> {
    type Error = Error;

    fn try_from(saved: Unplayed<G>) -> Result<Self> {
        saved.start()?.play_through(saved)
    }
}

/// A `Vec<Input>` whose reading can run out of memory, or be interrupted.
pub(crate) struct InputList<G>(Vec<Input>, PhantomData<G>);

impl<'de, G: Replayable> Deserialize<'de> for InputList<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new(), PhantomData))
    }
}

impl<'de, G: Replayable> Visitor<'de> for InputList<G> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(input) = list.next_element_seed(InputOf::<G>(PhantomData))? {
            interrupt::poll(self.0.len()).map_err(de::Error::custom)?;
            self.0
                .try_reserve(1)
                .map_err(|_| de::Error::custom(FORMAT.out_of_memory()))?;
            self.0.push(input);
        }
        Ok(self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reseed {
    seed: Decimal,
    episode: Decimal,
}

/// Reads one input of such a game. An action is a bare number, since most inputs are actions.
pub(crate) struct InputOf<G>(pub(crate) PhantomData<G>);

impl<'de, G: Replayable> DeserializeSeed<'de> for InputOf<G> {
    type Value = Input;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Input, D::Error> {
        let refusal = |_| de::Error::custom(&Self(PhantomData) as &dyn Expected);
        deserializer.deserialize_any(self).map_err(refusal)
    }
}

impl<'de, G: Replayable> Visitor<'de> for InputOf<G> {
    type Value = Input;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut forms = String::from(FORMS);
        for kind in G::input_kinds() {
            if !forms.contains(kind.form) {
                forms += &format!(r#", {{"{}": {}}}"#, kind.name, kind.form);
            }
        }
        write!(
            f,
            "an input is one of: {forms}; its numbers have no sign or decimal point"
        )
    }

    fn visit_u64<E: de::Error>(self, action: u64) -> Result<Input, E> {
        action.try_into().map(Input::Step).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, action: i64) -> Result<Input, E> {
        action.try_into().map(Input::Step).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Input, E> {
        (name == NEXT_LEVEL)
            .then_some(Input::NextLevel)
            .ok_or_else(|| E::custom(""))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Input, A::Error> {
        let input = match entries.next_key::<String>()?.as_deref() {
            Some("advance") => Some(Input::Advance(entries.next_value()?)),
            Some("reseed") => {
                let Reseed {
                    seed: Decimal(seed),
                    episode: Decimal(episode),
                } = entries.next_value()?;
                Some(Input::Reseed { seed, episode })
            }
            name => match G::input_kinds().find(|kind| Some(kind.name) == name) {
                Some(kind) => (kind.read)(&entries.next_value()?)
                    .map(|words| Input::Own(OwnInput { kind, words })),
                None => None,
            },
        };
        match input {
            Some(input) if entries.next_key::<IgnoredAny>()?.is_none() => Ok(input),
            _ => Err(de::Error::custom("")),
        }
    }
}

const NEXT_LEVEL: &str = "next_level";
const FORMS: &str =
    r#"an action, {"advance": ms}, {"reseed": {"seed": "s", "episode": "e"}}, "next_level""#;

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Step(action) => action.serialize(serializer),
            Self::Advance(ms) => serializer.collect_map([("advance", ms)]),
            Self::Reseed { seed, episode } => {
                let (seed, episode) = (Decimal(seed), Decimal(episode));
                serializer.collect_map([("reseed", Reseed { seed, episode })])
            }
            Self::NextLevel => serializer.serialize_str(NEXT_LEVEL),
            Self::Own(OwnInput { kind, words }) => {
                serializer.collect_map([(kind.name, InOrder((kind.write)(words)))])
            }
        }
    }
}

/// An object whose fields keep their order.
struct InOrder(Vec<(&'static str, Json)>);

impl Serialize for InOrder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
