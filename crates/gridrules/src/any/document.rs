//! Opens whatever a file holds.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::notation::{self, Cells};
use super::versus::{self, Versus};
use super::{AnyGame, Replay};
use crate::base::error::bail;
use crate::base::{Result, Spec};
use crate::engine::{replay, save};

/// What a text holds: one of the crate's own formats, or a position as people write one.
///
/// ```
/// use gridrules::{Document, Game, Replay};
///
/// let replay = Replay::new(&"2048".parse()?)?;
/// assert!(matches!(Document::open(&replay.save()?, None)?, Document::Replay(_)));
/// let Document::Game(game) = Document::open("2 4\n0 8", Some(&"2048".parse()?))? else { panic!() };
/// assert_eq!(game.board().cells(), [1, 2, 0, 3]);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "it is taken apart at once")]
pub enum Document {
    /// A save, or a position.
    Game(AnyGame),
    /// A replay, played through.
    Replay(Replay),
    /// A match, played through.
    Match(Versus),
}

/// Which of the crate's own formats a text says that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DocumentKind {
    /// What [`Game::save`](crate::Game::save) writes.
    Save,
    /// What [`Replay::save`] writes.
    Replay,
    /// What [`Versus::save`] writes.
    Match,
}

impl Document {
    /// Opens a save, a replay or a match. Any other text is read as a position of `game`, as
    /// [`notation::read_game`] would.
    pub fn open(text: &str, game: Option<&Spec>) -> Result<Self> {
        Self::open_as(text, game, None, None)
    }

    /// [`Self::open`], with what a position's numbers mean, and the page of a fumen.
    pub fn open_as(
        text: &str,
        game: Option<&Spec>,
        cells: Option<Cells>,
        page: Option<usize>,
    ) -> Result<Self> {
        match (DocumentKind::of(text), game) {
            (Some(DocumentKind::Replay), _) => Replay::load(text).map(Self::Replay),
            (Some(DocumentKind::Match), _) => Versus::load(text).map(Self::Match),
            (Some(DocumentKind::Save), _) => AnyGame::load(text).map(Self::Game),
            (None, Some(game)) => notation::read_game(text, game, cells, page).map(Self::Game),
            (None, None) => bail!(
                Save,
                "this is no save, replay or match of gridrules, and a position needs its game's name"
            ),
        }
    }
}

impl DocumentKind {
    /// It reads only as far as the field `format`, so a text that is damaged after that still has its kind.
    pub fn of(text: &str) -> Option<Self> {
        let (text, mut kind) = (text.trim_start_matches('\u{feff}'), None);
        // Stopping early is an error to serde.
        _ = serde_json::Deserializer::from_str(text).deserialize_map(FindFormat(&mut kind));
        kind
    }
}

struct FindFormat<'a>(&'a mut Option<DocumentKind>);

impl<'de> Visitor<'de> for FindFormat<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        // Raw values borrow the text, so that a long one takes no memory.
        while let Some(name) = fields.next_key::<&RawValue>()? {
            if name.get() != r#""format""# {
                fields.next_value::<IgnoredAny>()?;
                continue;
            }
            let format = fields.next_value::<&RawValue>()?.get().trim_matches('"');
            *self.0 = match format {
                name if name == save::FORMAT.label.name => Some(DocumentKind::Save),
                name if name == replay::FORMAT.label.name => Some(DocumentKind::Replay),
                name if name == versus::stored::FORMAT.label.name => Some(DocumentKind::Match),
                _ => None,
            };
            break;
        }
        Ok(())
    }
}
