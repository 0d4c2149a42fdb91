//! The list of games, and the types that hold whichever is named at run time.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use super::game::Sealed;
use super::position::Listed;
use super::{Game, GameOf, Position};
use crate::base::error::bail;
use crate::base::notation::Notation;
use crate::base::quote::quoted;
use crate::base::{
    ActionSet, Afterstate, Board, Error, LastStep, Options, Outcome, Result, Spec, Tile, Value,
};
use crate::engine::batch::Settings;
use crate::engine::batch::stored::SavedBatch;
use crate::engine::model::Model;
use crate::engine::replay::Input;
use crate::engine::save::Save;
use crate::engine::{self, Replayable, Step};
use crate::games::tetris::guideline::by_placement;
use crate::games::{crossclear, samegame, tetris, twenty48};
use crate::traits::Modelled;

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
            $($(#[$doc])* $variant(GameOf<$position>),)*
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

        #[derive(Clone)]
        #[allow(clippy::large_enum_variant, reason = "it is boxed")]
        pub(super) enum AnyBatch {
            $($variant(engine::Batch<$rules>),)*
        }

        #[derive(Clone)]
        #[allow(clippy::large_enum_variant, reason = "it is boxed")]
        pub(super) enum AnyModel {
            $($variant(Model<$rules>),)*
        }

        impl AnyGame {
            pub(super) fn plays_like(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$variant(own), Self::$variant(other)) => own.0.plays_like(&other.0),)*
                    _ => false,
                }
            }
        }

        impl AnyBatch {
            /// `None` for a game of another kind.
            pub(super) fn set_game(&mut self, slot: usize, game: &AnyGame) -> Option<Result<()>> {
                match (self, game) {
                    $((Self::$variant(batch), AnyGame::$variant(game)) => Some(batch.set_game(slot, &game.0)),)*
                    _ => None,
                }
            }
        }

        $(
            impl From<Model<$rules>> for AnyModel {
                fn from(model: Model<$rules>) -> Self {
                    Self::$variant(model)
                }
            }

            impl Listed for $position {
                type ListedRules = $rules;
            }

            impl Position for $position {}

            impl From<engine::Batch<$rules>> for AnyBatch {
                fn from(batch: engine::Batch<$rules>) -> Self {
                    Self::$variant(batch)
                }
            }

            impl Wrap for engine::Game<$rules> {
                fn into_any(self) -> AnyGame {
                    AnyGame::$variant(GameOf(self))
                }
            }

            impl From<GameOf<$position>> for AnyGame {
                fn from(game: GameOf<$position>) -> Self {
                    Self::$variant(game)
                }
            }

            impl From<$position> for AnyPosition {
                fn from(position: $position) -> Self {
                    Self::$variant(position)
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

/// A conversion that stays out of the public interface, as `From` would not.
pub(super) trait Wrap {
    fn into_any(self) -> AnyGame;
}

/// What is made from a game's name.
pub(super) struct Entry {
    name: &'static str,
    title: &'static str,
    presets: &'static [&'static str],
    pub(super) cell_width: usize,
    new: fn(&Spec) -> Result<AnyGame>,
    load: fn(Save) -> Result<AnyGame>,
}

/// What is made for many games at once.
pub(super) struct Bulk {
    pub(super) new_batch: fn(&Options, usize, &Settings) -> Result<AnyBatch>,
    pub(super) load_batch: fn(SavedBatch<'_>) -> Result<AnyBatch>,
    pub(super) new_model: fn(&Options) -> Result<AnyModel>,
}

impl Bulk {
    const fn of<R: Modelled>() -> Self
    where
        engine::Batch<R>: Into<AnyBatch>,
        Model<R>: Into<AnyModel>,
    {
        Self {
            new_batch: |options, size, settings| {
                engine::Batch::<R>::new(options, size, settings).map(Into::into)
            },
            load_batch: |saved| saved.into_batch::<R>().map(Into::into),
            new_model: |options| Model::<R>::new(options).map(Into::into),
        }
    }

    pub(super) fn find(spec: &Spec) -> Result<&'static Self> {
        Ok(&BULK[Entry::index(spec)?])
    }
}

impl Entry {
    const fn of<R: Modelled>() -> Self
    where
        engine::Game<R>: Wrap,
    {
        Self {
            name: R::NAME,
            title: R::TITLE,
            presets: R::PRESETS,
            cell_width: R::CELL_WIDTH,
            new: |spec| engine::Game::<R>::new(&spec.options).map(Wrap::into_any),
            load: |save| save.into_game::<R>().map(Wrap::into_any),
        }
    }

    pub(crate) fn find(spec: &Spec) -> Result<&'static Self> {
        Ok(&ENTRIES[Self::index(spec)?])
    }

    pub(super) fn notation(spec: &Spec) -> Result<&'static Notation> {
        Ok(NOTATIONS[Self::index(spec)?])
    }

    fn index(spec: &Spec) -> Result<usize> {
        let named = || (0..ENTRIES.len()).filter(|&index| ENTRIES[index].name == spec.name);
        let presets_of = |index: usize| ENTRIES[index].presets;
        let Some(first) = named().next() else {
            let names: Vec<&str> = AnyGame::names().map(|(name, _)| name).collect();
            bail!(
                Spec,
                "there is no game {}: the games are {}",
                quoted(&spec.name),
                names.join(", ")
            );
        };
        if presets_of(first).is_empty() {
            return Ok(first);
        }
        let presets: Vec<&str> = named().flat_map(presets_of).copied().collect();
        let preset = spec.options.choice("preset", &presets)?;
        Ok(named()
            .find(|&index| presets_of(index).contains(&preset))
            .unwrap_or(first))
    }
}

impl AnyGame {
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

    /// Reads what [`Game::save`] wrote. A leading byte-order mark is ignored.
    pub fn load(text: &str) -> Result<Self> {
        Save::read(text)?.try_into()
    }

    /// The rows that a game of Tetris has cleared, in any preset.
    #[doc(hidden)]
    pub fn rows_cleared(&self) -> Option<u64> {
        match self {
            Self::Tetris(game) => Some((game.score() / tetris::basic::ROW_POINTS).cast_unsigned()),
            Self::ResearchTetris(game) => Some(game.score().cast_unsigned()),
            Self::GuidelineTetris(game) => Some(game.position().lines().into()),
            Self::PlacementTetris(game) => Some(game.position().guideline().lines().into()),
            _ => None,
        }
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

impl Sealed for AnyGame {
    fn take_input(&mut self, input: Input) -> Result<i64> {
        each!(Self, self, game => game.take_input(input))
    }
}

impl Game for AnyGame {
    forward! {
        fn name() -> &'static str;
        fn spec() -> Spec;
        fn seed() -> u64;
        fn episode() -> u64;
        fn rows() -> usize;
        fn cols() -> usize;
        fn board() -> Board;
        fn picture() -> Board;
        fn tiles() -> Vec<Tile>;
        fn hidden_rows() -> usize;
        fn score() -> i64;
        fn moves() -> u64;
        fn is_over() -> bool;
        fn is_won() -> bool;
        fn values() -> Vec<(&'static str, Value)>;
        fn any_position() -> AnyPosition;
        fn num_actions() -> usize;
        fn legal_actions() -> ActionSet;
        fn action_name(action: usize) -> Result<String>;
        fn would_remove(action: usize) -> Result<Vec<usize>>;
        fn last_step() -> Option<LastStep>;
        fn save() -> String;
    }

    #[inline]
    fn step(&mut self, action: usize) -> Result<Step> {
        each!(Self, self, game => game.step(action))
    }

    fn advance(&mut self, ms: u64) -> i64 {
        each!(Self, self, game => game.advance(ms))
    }

    fn reseed(&mut self, seed: u64, episode: u64) {
        each!(Self, self, game => game.reseed(seed, episode))
    }

    fn next_level(&mut self) -> Result<()> {
        each!(Self, self, game => game.next_level())
    }
}

impl AnyPosition {
    forward! {
        /// See [`Position::board`].
        pub fn board() -> Board;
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

    /// Refuses an action outside the game's range, as [`Game::step`] does.
    #[doc(hidden)]
    pub fn check_action(&self, action: usize) -> Result<()> {
        Error::check_action(action, self.num_actions())
    }

    /// See [`Position::afterstate`].
    pub fn afterstate(&self, action: usize) -> Option<AnyAfterstate> {
        each!(Self, self, position => position.afterstate(action).map(Into::into))
    }
}

impl AnyAfterstate {
    forward! {
        /// See [`Afterstate::reward`].
        pub fn reward() -> i64;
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
