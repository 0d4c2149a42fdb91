//! The list of games, and the types that hold whichever is named at run time.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use super::versus::{self, Versus};
use super::{Batch, Game, Model};
use crate::base::error::bail;
use crate::base::notation::Notation;
use crate::base::quote::quoted;
use crate::base::{
    ActionSet, Afterstate, Board, Error, InputKind, OptionRow, OptionType, Options, Outcome,
    Result, Spec,
};
use crate::engine::batch::Undealt;
use crate::engine::kind::Includes;
use crate::engine::save::{self, Save};
use crate::engine::{self, Position, Replayable};
use crate::games::tetris::guideline::by_placement;
use crate::games::{crossclear, samegame, tetris, twenty48};
use crate::traits::Lanes;

/// Builds all that has a case for each game. `$d` is a dollar sign, for the inner macro.
macro_rules! games {
    ($d:tt $($(#[$doc:meta])* $variant:ident($position:ty, $rules:ty, $notation:expr),)*) => {
        /// Any of the games, chosen at run time.
        ///
        /// ```
        /// use gridrules::{AnyGame, Game};
        ///
        /// let mut game: AnyGame = "samegame(seed=7,rows=14,cols=14,colors=4)".parse()?;
        /// game.step(game.legal_actions().first().unwrap())?;
        /// assert_eq!(AnyGame::load(&game.save())?, game);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
        #[serde(try_from = "Save")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a game is copied over another in place")]
        pub enum AnyGame {
            $($(#[$doc])* $variant(engine::Game<$rules>),)*
        }

        /// The [`Position`] of an [`AnyGame`], whose methods it mirrors.
        ///
        /// ```
        /// use gridrules::{AnyGame, Game};
        ///
        /// let game: AnyGame = "tetris".parse()?;
        /// let dropped = game.any_position().afterstate(gridrules::tetris::DROP).unwrap();
        /// assert_eq!(dropped.outcomes().len(), 7);
        /// # Ok::<(), gridrules::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a position has no heap")]
        pub enum AnyPosition {
            $($(#[$doc])* $variant($position),)*
        }

        /// The [`Afterstate`] of an [`AnyPosition`], whose methods it mirrors.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "an afterstate has no heap")]
        pub enum AnyAfterstate {
            $($(#[$doc])* $variant(Afterstate<$position>),)*
        }

        impl AnyGame {
            pub(super) fn plays_like(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(own), Self::$variant(other)) => own.plays_like(other),)*
                    _ => false,
                }
            }
        }

        $(
            impl Position for $position {
                type Rules = $rules;
            }

            impl Includes<$rules> for AnyGame {
                fn narrow(game: &Self) -> Result<&engine::Game<$rules>, Spec> {
                    match game {
                        Self::$variant(own) => Ok(own),
                        other => Err(other.spec()),
                    }
                }
            }

            impl From<engine::Game<$rules>> for AnyGame {
                fn from(game: engine::Game<$rules>) -> Self {
                    Self::$variant(game)
                }
            }

            impl From<$position> for AnyPosition {
                fn from(position: $position) -> Self {
                    Self::$variant(position)
                }
            }

            /// Another game's position is handed back.
            impl<'a> TryFrom<&'a AnyPosition> for &'a $position {
                type Error = &'a AnyPosition;

                #[inline]
                fn try_from(position: &'a AnyPosition) -> Result<Self, Self::Error> {
                    match position {
                        AnyPosition::$variant(own) => Ok(own),
                        other => Err(other),
                    }
                }
            }

            impl From<Afterstate<$position>> for AnyAfterstate {
                fn from(afterstate: Afterstate<$position>) -> Self {
                    Self::$variant(afterstate)
                }
            }
        )*

        const ENTRIES: &[Entry] = &[$(Entry::of::<$rules>(),)*];
        // In the same order, and apart, so that a program links only those that it uses.
        const NOTATIONS: &[&Notation] = &[$(&$notation,)*];
        const BULK: &[Bulk] = &[$(Bulk::of::<$rules>(),)*];

        /// Evaluates one expression on whichever game one of these enums holds.
        macro_rules! each {
            ($d enum:ident, $d any:expr, $d inner:ident => $d body:expr) => {
                match $d any {
                    $($d enum::$variant($d inner) => $d body,)*
                }
            };
        }
        pub(super) use each;
    };
}

// A name's first entry plays its default preset.
games! { $
    /// 2048.
    Game2048(twenty48::Position2048, twenty48::Rules2048, twenty48::NOTATION),
    /// SameGame.
    SameGame(samegame::SameGamePosition, samegame::SameGameRules, samegame::NOTATION),
    /// Tetris, preset `basic`.
    Tetris(tetris::basic::BasicPosition, tetris::basic::BasicRules, tetris::NOTATION),
    /// Tetris, preset `research`.
    ResearchTetris(tetris::research::ResearchPosition, tetris::research::ResearchRules, tetris::NOTATION),
    /// Tetris, preset `guideline`.
    GuidelineTetris(tetris::guideline::GuidelinePosition, tetris::guideline::GuidelineRules, tetris::NOTATION),
    /// Cross Clear.
    CrossClear(crossclear::CrossClearPosition, crossclear::CrossClearRules, crossclear::NOTATION),
    /// Tetris, preset `placements`.
    PlacementTetris(by_placement::PlacementPosition, by_placement::PlacementRules, tetris::NOTATION),
}

/// What is made from a game's name.
pub(super) struct Entry {
    name: &'static str,
    title: &'static str,
    presets: &'static [&'static str],
    pub(super) cell_width: usize,
    inputs: &'static [&'static InputKind],
    options: fn(&Options) -> Result<Vec<OptionRow>>,
    new: fn(&Spec) -> Result<AnyGame>,
    load: fn(Save) -> Result<AnyGame>,
}

/// What is made for many games at once.
pub(super) struct Bulk {
    pub(super) undealt: Undealt<AnyGame>,
    pub(super) model: fn(&Options) -> Result<Model>,
}

impl Bulk {
    const fn of<R: Lanes>() -> Self
    where
        AnyGame: Includes<R>,
    {
        Self {
            undealt: Batch::undealt::<R>,
            model: Model::of_rules::<R>,
        }
    }

    pub(super) fn find(spec: &Spec) -> Result<&'static Self> {
        Ok(&BULK[Entry::index(spec)?])
    }
}

impl Entry {
    const fn of<R: Lanes>() -> Self
    where
        AnyGame: From<engine::Game<R>>,
    {
        Self {
            name: R::NAME,
            title: R::TITLE,
            presets: R::PRESETS,
            cell_width: R::CELL_WIDTH,
            inputs: R::OWN_INPUTS,
            options: engine::Game::<R>::options,
            new: |spec| engine::Game::<R>::new(&spec.options).map(Into::into),
            load: |save| save.into_game::<R>().map(Into::into),
        }
    }

    pub(crate) fn find(spec: &Spec) -> Result<&'static Self> {
        Ok(&ENTRIES[Self::index(spec)?])
    }

    pub(super) fn notation(spec: &Spec) -> Result<&'static Notation> {
        Ok(NOTATIONS[Self::index(spec)?])
    }

    pub(super) fn input_kinds() -> impl Iterator<Item = &'static InputKind> {
        ENTRIES.iter().flat_map(|entry| entry.inputs).copied()
    }

    fn presets(name: &str) -> Vec<&'static str> {
        let named = ENTRIES.iter().filter(|entry| entry.name == name);
        named.flat_map(|entry| entry.presets).copied().collect()
    }

    fn index(spec: &Spec) -> Result<usize> {
        let presets = Self::presets(&spec.name);
        let preset = match presets[..] {
            [] => None,
            _ => Some(spec.options.choice("preset", &presets)?),
        };
        let has_preset = |entry: &Entry| preset.is_none_or(|own| entry.presets.contains(&own));
        let plays = |entry: &Entry| entry.name == spec.name && has_preset(entry);
        let Some(index) = ENTRIES.iter().position(plays) else {
            let names: Vec<&str> = AnyGame::names().map(|(name, _)| name).collect();
            bail!(
                Spec,
                "there is no game {}: the games are {}",
                quoted(&spec.name),
                names.join(", ")
            );
        };
        Ok(index)
    }
}

/// A row for each option of the game that a spec names, or with the name `versus`, of a match. The
/// spec's preset decides which there are, and the defaults are that preset's game.
pub fn options(spec: &Spec) -> Result<Vec<OptionRow>> {
    if spec.name == versus::NAME {
        return spec.options.describe(versus::NAME, Versus::declare);
    }
    let mut rows = (Entry::find(spec)?.options)(&spec.options)?;
    // A game's presets can be spread over several rules, each of which knows only its own.
    if let Some(row) = rows.iter_mut().find(|row| row.name == "preset") {
        let presets = Entry::presets(&spec.name);
        row.default = Some(spec.options.choice("preset", &presets)?.into());
        row.values = OptionType::Choice(presets);
    }
    Ok(rows)
}

impl AnyGame {
    /// The presets of the game with this name, if it has any.
    pub fn presets(name: &str) -> Vec<&'static str> {
        Entry::presets(name)
    }

    /// Each game's name in a spec, with its name in a heading or a Gymnasium id.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_first = |&(index, entry): &(usize, &Entry)| {
            ENTRIES[..index]
                .iter()
                .all(|other| other.name != entry.name)
        };
        let firsts = ENTRIES.iter().enumerate().filter(is_first);
        firsts.map(|(_, entry)| (entry.name, entry.title))
    }

    /// Makes the game that a spec names.
    pub fn new(spec: &Spec) -> Result<Self> {
        (Entry::find(spec)?.new)(spec)
    }

    /// See [`engine::Game::draw`].
    #[cfg(feature = "pictures")]
    pub fn draw(&self) -> engine::picture::Picture {
        each!(Self, self, game => game.draw())
    }

    /// Reads what [`Game::save`] wrote. A leading byte-order mark is ignored.
    pub fn load(text: &str) -> Result<Self> {
        save::FORMAT.read::<Save>(text)?.try_into()
    }
}

/// Implements methods by calling those of the same name on the inner value.
macro_rules! forward {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),*) -> $output:ty;)*) => {$(
        $(#[$doc])*
        $vis fn $name(&self, $($arg: $type),*) -> $output {
            each!(Self, self, inner => inner.$name($($arg),*))
        }
    )*};
}

impl AnyPosition {
    forward! {
        /// See [`Position::rows`].
        pub fn rows() -> usize;
        /// See [`Position::cols`].
        pub fn cols() -> usize;
        /// See [`Position::board`].
        pub fn board() -> Board;
        /// See [`Position::state`].
        pub fn state() -> Vec<u32>;
        /// See [`Position::model_spec`].
        pub fn model_spec() -> Spec;
        /// See [`Position::num_actions`].
        pub fn num_actions() -> usize;
        /// See [`Position::legal_actions`].
        pub fn legal_actions() -> ActionSet;
        /// See [`Position::distinct_actions`].
        pub fn distinct_actions() -> ActionSet;
        /// See [`Position::is_legal`].
        pub fn is_legal(action: usize) -> bool;
        /// See [`Position::is_over`].
        pub fn is_over() -> bool;
        /// See [`Position::is_won`].
        pub fn is_won() -> bool;
        /// See [`Position::would_remove`].
        pub fn would_remove(action: usize) -> Vec<usize>;
    }

    /// See [`Position::afterstate`].
    pub fn afterstate(&self, action: usize) -> Option<AnyAfterstate> {
        each!(Self, self, position => engine::position::afterstate(position, action))
    }
}

impl AnyAfterstate {
    forward! {
        /// See [`Afterstate::reward`].
        pub fn reward() -> i64;
        /// See [`Afterstate::state`].
        pub fn state() -> Vec<u32>;
        /// See [`Afterstate::model_spec`].
        pub fn model_spec() -> Spec;
        /// See [`Afterstate::board`].
        pub fn board() -> Board;
    }

    /// See [`Afterstate::outcomes`].
    pub fn outcomes(&self) -> Vec<Outcome> {
        each!(Self, self, afterstate => afterstate.outcomes().collect())
    }

    /// See [`Afterstate::apply`].
    pub fn apply(&self, outcome: Outcome) -> Result<AnyPosition> {
        each!(Self, self, afterstate => afterstate.apply(outcome).map(Into::into))
    }
}

impl fmt::Display for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        each!(Self, self, game => game.fmt(f))
    }
}

impl FromStr for AnyGame {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::new(&spec.parse()?)
    }
}

impl Serialize for AnyGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        each!(Self, self, game => game.serialize(serializer))
    }
}

impl TryFrom<Save> for AnyGame {
    type Error = Error;

    fn try_from(save: Save) -> Result<Self> {
        (Entry::find(&save.spec()).map_err(Save::broken)?.load)(save)
    }
}
