//! Finds the game to play: a new deal, a given board, a save, a replay or a match.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridrules::tetris::Versus;
use gridrules::{AnyGame, DocumentKind, Game, Options, Replay, Session, Spec};

use super::Args;
use super::record::{MATCH, Record};
use crate::{boards, files};

/// Few enough digits to read off the screen and type again.
const RANDOM_SEEDS: u64 = 1_000_000;
/// The options that belong to one deal or one position, and not to the kind of game.
const OF_ONE_GAME: [&str; 7] = [
    "episode",
    "queue",
    "bag",
    "hold",
    "combo",
    "back_to_back",
    "chain",
];

/// The player's game, and the match that it may be part of.
pub struct Start {
    pub session: Session,
    pub versus: Option<Versus>,
}

impl Start {
    pub fn record(&self) -> Record<'_> {
        Record::of(&self.session, self.versus.as_ref())
    }

    fn new(spec: &Spec) -> Result<Self> {
        match spec.name == MATCH {
            true => Self::of_match(Versus::new(&spec.options)?),
            false => Ok(Session::new(spec)?.into()),
        }
    }

    fn of_match(versus: Versus) -> Result<Self> {
        Ok(Self {
            session: Session::of_replay(&versus.replay(0)?)?,
            versus: Some(versus),
        })
    }
}

impl From<Session> for Start {
    fn from(session: Session) -> Self {
        Self {
            session,
            versus: None,
        }
    }
}

/// The game that the flags ask for.
pub fn first(args: &Args) -> Result<Start> {
    let spec: Option<Spec> = args.spec.as_deref().map(str::parse).transpose()?;
    // A fault of the spec alone comes first, so that no file is blamed for it.
    let named = spec.as_ref().map(Start::new).transpose()?;
    if let Some(path) = &args.resume {
        return files::read(path, files::MAX_GAME_MIB, |text| {
            let start = resumed(text)?;
            if let Some((spec, named)) = spec.zip(named) {
                let (wanted, found) = (named.record().spec(), start.record().spec());
                let agrees = |(name, _)| wanted.options.get(name) == found.options.get(name);
                ensure!(
                    wanted.name == found.name && spec.options.iter().all(agrees),
                    "it holds {found}, which is not the game that was named"
                );
            }
            Ok(start)
        });
    }
    let mut spec = spec
        .context("name a game (2048, samegame, crossclear, tetris or versus), or give --resume")?;
    if spec.options.get("seed").is_none() {
        spec.options = spec.options.seed(fastrand::u64(..RANDOM_SEEDS));
    }
    if let Some(path) = &args.board {
        spec = on_board(spec, path, args)?;
        return Start::new(&spec).with_context(|| gridrules::quote::path(path));
    }
    Start::new(&spec)
}

fn on_board(spec: Spec, path: &Path, args: &Args) -> Result<Spec> {
    if spec.name != MATCH {
        return boards::read_spec(path, &spec, &args.reading);
    }
    // The file has a position of one game, which both players get.
    let of_game = (spec.options.clone().without("max_turns")).preset("guideline");
    let mut options =
        boards::read_spec(path, &Spec::new("tetris", of_game), &args.reading)?.options;
    if let Some(turns) = spec.options.get("max_turns") {
        options = options.set("max_turns", turns);
    }
    Ok(Spec::new(MATCH, options))
}

/// A fresh deal of the kind of game that was begun.
pub fn another(record: Record) -> Result<Start> {
    let (Spec { name, options, .. }, seed) = match record {
        Record::Game(session) => {
            let start = session.history().start();
            (start.spec(), start.seed())
        }
        Record::Match(_) => (record.spec(), record.seed()),
    };
    let kept = options
        .iter()
        .filter(|(name, _)| !OF_ONE_GAME.contains(name));
    let options = kept.fold(Options::new(), |options, (name, value)| {
        options.set(name, value)
    });
    let other_seed = (seed % RANDOM_SEEDS + fastrand::u64(1..RANDOM_SEEDS)) % RANDOM_SEEDS;
    Start::new(&Spec::new(&name, options.seed(other_seed)))
}

fn resumed(text: &str) -> Result<Start> {
    let mut start = match DocumentKind::of(text) {
        Some(DocumentKind::Match) => Start::of_match(Versus::load(text)?)?,
        Some(DocumentKind::Replay) => Session::of_replay(&Replay::load(text)?)?.into(),
        _ => Session::of_game(AnyGame::load(text)?).into(),
    };
    let is_over = start.versus.as_ref().is_some_and(Versus::is_over);
    let session = &mut start.session;
    // A game that is taken up in mid-fall should wait for its player.
    let is_new = session.history().deal().is_some() && session.history().inputs().is_empty();
    session.set_paused(session.game().has_clock() && !is_new && !is_over);
    Ok(start)
}
