//! A game as versioned JSON. `docs/formats.md` describes the format.

mod document;
mod json;
mod label;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) use self::document::{Format, MAX_PIECE_BYTES};
pub(crate) use self::json::{Decimal, SavedOptions};
pub use self::label::Label;
use super::Game;
use super::dealer::Dealer;
use super::game::ScoredPosition;
use crate::base::error::ensure;
use crate::base::quote::quoted;
use crate::base::{Board, Bookmark, Error, ErrorKind, Fields, Result, Spec};
use crate::traits::{Rules, Show, Store};

pub(crate) const FORMAT: Format = Format::new("gridrules-save", 1, "save", 1 << 20);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    format: String,
    version: u64,
    game: String,
    options: SavedOptions,
    state: SavedState,
    last_step: Option<SavedStep>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedState {
    seed: Decimal,
    episode: Decimal,
    drawn: u64,
    score: i64,
    moves: u64,
    position: SavedPosition,
    clock: Fields,
}

#[derive(Serialize, Deserialize)]
struct SavedPosition {
    board: Board,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStep {
    action: usize,
    from: SavedPosition,
}

impl Save {
    pub(crate) fn of<R: Show + Store>(game: &Game<R>) -> Self {
        let step = |(action, previous)| SavedStep {
            action,
            from: SavedPosition::of::<R>(&previous),
        };
        Self {
            format: FORMAT.label.name.to_owned(),
            version: FORMAT.label.version,
            game: R::NAME.to_owned(),
            options: SavedOptions::of(&game.options),
            state: SavedState::of(&game.now, game.rng.bookmark()),
            last_step: game.last.map(step),
        }
    }

    pub(crate) fn spec(&self) -> Spec {
        Spec::new(&self.game, self.options.to_options())
    }

    pub(crate) fn broken(error: Error) -> Error {
        error.within(ErrorKind::Save, "the save is not valid")
    }

    pub(crate) fn into_game<R: Show + Store>(self) -> Result<Game<R>> {
        FORMAT.label.check(&self.format, self.version)?;
        self.restore().map_err(Self::broken)
    }

    fn restore<R: Show + Store>(self) -> Result<Game<R>> {
        let Spec { name, options } = self.spec();
        check_game::<R>(&name)?;
        let dealer = Dealer::<R>::new(&options)?;
        let (now, bookmark) = self.state.restore(&dealer)?;
        let mut game = Game::resume(&dealer, now, bookmark.rng());
        if let Some(SavedStep { action, from }) = self.last_step {
            let previous = from
                .restore(&dealer)
                .map_err(|error| error.within(ErrorKind::Save, "last_step"))?;
            ensure!(
                action < R::num_actions(&previous) && R::is_legal(&previous, action),
                Save,
                "last_step's action {action} is not legal in its position"
            );
            game.last = Some((action, previous));
        }
        Ok(game)
    }
}

pub(crate) fn check_game<R: Rules>(name: &str) -> Result<()> {
    ensure!(
        name == Spec::plain_name(R::NAME),
        Save,
        "it is not of {}, but of {}",
        R::NAME,
        quoted(name)
    );
    Ok(())
}

impl SavedState {
    pub(crate) fn of<R: Show + Store>(now: &ScoredPosition<R>, bookmark: Bookmark) -> Self {
        Self {
            seed: Decimal(bookmark.seed),
            episode: Decimal(bookmark.episode),
            drawn: bookmark.drawn,
            score: now.score,
            moves: now.moves,
            position: SavedPosition::of::<R>(&now.position),
            clock: R::save_clock(&now.clock),
        }
    }

    pub(crate) fn restore<R: Show + Store>(
        mut self,
        dealer: &Dealer<R>,
    ) -> Result<(ScoredPosition<R>, Bookmark)> {
        let position = self.position.restore(dealer)?;
        R::check_totals(&position, self.score, self.moves)?;
        let clock = dealer.rules.load_clock(&position, &mut self.clock)?;
        self.clock.finish()?;
        let now = ScoredPosition {
            position,
            clock,
            score: self.score,
            moves: self.moves,
        };
        let bookmark = Bookmark {
            seed: self.seed.0,
            episode: self.episode.0,
            drawn: self.drawn,
        };
        Ok((now, bookmark))
    }
}

impl SavedPosition {
    fn of<R: Show + Store>(position: &R::Position) -> Self {
        Self {
            board: R::board(position),
            fields: R::save(position),
        }
    }

    fn restore<R: Show + Store>(mut self, dealer: &Dealer<R>) -> Result<R::Position> {
        dealer.check_board(&self.board)?;
        let position = dealer.rules.load(&self.board, &mut self.fields)?;
        dealer.check_position(&position)?;
        self.fields.finish()?;
        Ok(position)
    }
}

impl<R: Show + Store> Serialize for Game<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Save::of(self).serialize(serializer)
    }
}

impl<'de, R: Show + Store> Deserialize<'de> for Game<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Save::deserialize(deserializer)?
            .into_game()
            .map_err(de::Error::custom)
    }
}
