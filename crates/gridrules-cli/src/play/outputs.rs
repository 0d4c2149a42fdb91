//! Chooses, checks and writes the save and the replay.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridrules::{AnyGame, Game, Session, quote};

use super::Args;
use crate::files;

#[derive(Default)]
pub struct Outputs {
    /// Those that the flags name.
    save: Option<PathBuf>,
    replay: Option<PathBuf>,
    /// Where this game is saved without the flag: the resumed save, or one that the key made.
    own_save: Option<PathBuf>,
    /// This game as each file last held it. Anything else there is another game, which must be kept.
    last_seen: HashMap<PathBuf, Vec<u8>>,
    written: Vec<(String, String)>,
}

impl Outputs {
    pub fn new(args: &Args, session: &Session) -> Result<Self> {
        let resumed = args.resume.as_ref();
        let (resumed_save, resumed_replay) = match session.history().deal() {
            Some(_) => (None, resumed),
            None => (resumed, None),
        };
        if let (Some(path), Some(_)) = (resumed_save, &args.replay) {
            bail!(
                "{}: a save lacks the earlier moves that --replay needs: resume a replay instead",
                quote::path(path)
            );
        }
        let (save, replay) = (args.save.as_ref(), args.replay.as_ref());
        for (path, other) in [(save, resumed_replay), (replay, save)] {
            if let Some(path) = path {
                let others = [args.board.as_ref(), args.player.weights.as_ref(), other];
                files::check_writable(path, others.into_iter().flatten())?;
            }
        }
        let mut last_seen = HashMap::new();
        for path in [save.or(resumed_save), replay].into_iter().flatten() {
            let Some(held) = files::game_in(path)? else {
                continue;
            };
            // A replay may be resumed with the save that was written beside it.
            let is_own = resumed.is_some_and(|resumed| files::is_same(path, resumed))
                || resumed_replay.is_some() && held == session.game().save().as_bytes();
            ensure!(
                is_own,
                "{} holds a game: go on from it with --resume, or choose another file",
                quote::path(path)
            );
            last_seen.insert(path.clone(), held);
        }
        Ok(Self {
            save: save.cloned(),
            replay: replay.cloned(),
            own_save: resumed_save.cloned(),
            last_seen,
            written: Vec::new(),
        })
    }

    /// The kind and the name of each file that has been written.
    pub fn written(&self) -> &[(String, String)] {
        &self.written
    }

    pub fn save(&mut self, game: &AnyGame) -> Result<PathBuf> {
        let unused = || {
            files::unused_name(
                Path::new(""),
                &format!("gridrules-{}-{}", game.name(), game.seed()),
            )
        };
        let path = self
            .save
            .clone()
            .or(self.own_save.clone())
            .unwrap_or_else(unused);
        self.write("save", &path, game.save())?;
        self.own_save = Some(path.clone());
        Ok(path)
    }

    /// Writes what the flags asked for. One file's failure does not lose the other.
    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let saved = self.save.is_some().then(|| self.save(session.game()));
        if let Some(path) = self.replay.clone() {
            let text = session.replay().and_then(|replay| replay.save());
            self.write("replay", &path, text.with_context(|| quote::path(&path))?)?;
        }
        saved.transpose().map(drop)
    }

    /// What the files hold is now another game, which later writes keep.
    pub fn begin_another(&mut self) {
        self.own_save = None;
        self.last_seen.clear();
    }

    fn write(&mut self, kind: &str, path: &Path, text: String) -> Result<()> {
        let kept = files::replace(
            path,
            text.as_bytes(),
            self.last_seen.get(path).map(Vec::as_slice),
        )?;
        self.last_seen.insert(path.into(), text.into_bytes());
        let line = (kind.to_owned(), quote::path(path));
        if !self.written.contains(&line) {
            self.written.push(line);
        }
        self.written
            .extend(kept.map(|kept| (format!("replaced {kind}"), quote::path(&kept))));
        Ok(())
    }
}
