//! Finds the game to play: a new deal, a given board, a save or a replay.

use anyhow::{Context, Result, ensure};
use gridrules::{AnyGame, DocumentKind, Game, Options, Replay, Session, Spec};

use super::Args;
use crate::{boards, files};

/// Few enough digits to read off the screen and type again.
const RANDOM_SEEDS: u64 = 1_000_000;
/// The options that belong to one deal or one position, and not to the kind of game.
const OF_ONE_GAME: [&str; 6] = ["episode", "queue", "bag", "hold", "combo", "back_to_back"];

/// The game that the flags ask for.
pub fn first(args: &Args) -> Result<Session> {
    let spec: Option<Spec> = args.spec.as_deref().map(str::parse).transpose()?;
    // A fault of the spec alone comes first, so that no file is blamed for it.
    let named = spec.as_ref().map(AnyGame::new).transpose()?;
    if let Some(path) = &args.resume {
        return files::read(path, files::MAX_GAME_MIB, |text| {
            let session = resumed(text)?;
            if let Some((spec, named)) = spec.zip(named) {
                let (wanted, found) = (named.spec(), session.game().spec());
                let agrees = |(name, _)| wanted.options.get(name) == found.options.get(name);
                ensure!(
                    wanted.name == found.name && spec.options.iter().all(agrees),
                    "it holds {found}, which is not the game that was named"
                );
            }
            Ok(session)
        });
    }
    let mut spec =
        spec.context("name a game (2048, samegame, crossclear or tetris), or give --resume")?;
    if spec.options.get("seed").is_none() {
        spec.options = spec.options.seed(fastrand::u64(..RANDOM_SEEDS));
    }
    if let Some(path) = &args.board {
        spec = boards::read_spec(path, &spec, &args.reading)?;
        return Session::new(&spec).with_context(|| gridrules::quote::path(path));
    }
    Ok(Session::new(&spec)?)
}

/// A fresh deal of the kind of game that a session began with.
pub fn another(session: &Session) -> Result<Session> {
    let start = session.history().start();
    let Spec { name, options, .. } = start.spec();
    let kept = options
        .iter()
        .filter(|(name, _)| !OF_ONE_GAME.contains(name));
    let options = kept.fold(Options::new(), |options, (name, value)| {
        options.set(name, value)
    });
    let other_seed = (start.seed() % RANDOM_SEEDS + fastrand::u64(1..RANDOM_SEEDS)) % RANDOM_SEEDS;
    Ok(Session::new(&Spec::new(&name, options.seed(other_seed)))?)
}

fn resumed(text: &str) -> Result<Session> {
    let mut session = match DocumentKind::of(text) {
        Some(DocumentKind::Replay) => Session::of_replay(&Replay::load(text)?)?,
        _ => Session::of_game(AnyGame::load(text)?),
    };
    // A game that is taken up in mid-fall should wait for its player.
    let is_new = session.history().deal().is_some() && session.history().inputs().is_empty();
    session.set_paused(session.game().has_clock() && !is_new);
    Ok(session)
}
