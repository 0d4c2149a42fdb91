//! Chooses, checks and writes the save and the replay.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridrules::quote;

use super::Args;
use super::record::{Progress, Record};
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
    /// How far this game had come when it was last saved.
    saved_at: Option<Progress>,
    written: Vec<Written>,
}

struct Written {
    kind: String,
    path: PathBuf,
    /// Whether its game went on after it was written.
    is_older: bool,
}

impl Outputs {
    pub fn new(args: &Args, record: Record) -> Result<Self> {
        let resumed = args.resume.as_ref();
        let (resumed_save, resumed_replay) = match record {
            Record::Game(session) if session.history().deal().is_some() => (None, resumed),
            _ => (resumed, None),
        };
        let lacks_moves = resumed_save.is_some() && matches!(record, Record::Game(_));
        if let (Some(path), Some(_), true) = (resumed_save, &args.replay, lacks_moves) {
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
                || resumed.is_some() && !lacks_moves && held == record.save()?.as_bytes();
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
            saved_at: None,
            written: Vec::new(),
        })
    }

    /// The kind and the name of each file that has been written.
    pub fn written(&self) -> impl Iterator<Item = (String, String)> {
        self.written.iter().map(|file| {
            let note = match file.is_older {
                true => " (older: it lacks the moves made after it was saved)",
                false => "",
            };
            (file.kind.clone(), quote::path(&file.path) + note)
        })
    }

    pub fn save(&mut self, record: Record) -> Result<PathBuf> {
        let unused = || {
            files::unused_name(
                Path::new(""),
                &format!("gridrules-{}-{}", record.spec().name, record.seed()),
            )
        };
        let path = self
            .save
            .clone()
            .or(self.own_save.clone())
            .unwrap_or_else(unused);
        self.write("save", &path, record.save()?)?;
        (self.own_save, self.saved_at) = (Some(path.clone()), Some(record.progress()));
        Ok(path)
    }

    /// Writes what the flags asked for. One file's failure does not lose the other.
    pub fn finish(&mut self, record: Record) -> Result<()> {
        let saved = self.save.is_some().then(|| self.save(record));
        let is_older = self
            .saved_at
            .as_ref()
            .is_some_and(|at| *at != record.progress());
        for file in &mut self.written {
            if file.kind == "save" && Some(&file.path) == self.own_save.as_ref() {
                file.is_older = is_older;
            }
        }
        if let Some(path) = self.replay.clone() {
            let text = record.replay().with_context(|| quote::path(&path))?;
            self.write("replay", &path, text)?;
        }
        saved.transpose().map(drop)
    }

    /// What the files hold is now another game, which later writes keep.
    pub fn begin_another(&mut self) {
        (self.own_save, self.saved_at) = (None, None);
        self.last_seen.clear();
    }

    fn write(&mut self, kind: &str, path: &Path, text: String) -> Result<()> {
        let kept = files::replace(
            path,
            text.as_bytes(),
            self.last_seen.get(path).map(Vec::as_slice),
        )?;
        self.last_seen.insert(path.into(), text.into_bytes());
        self.list(kind.to_owned(), path);
        if let Some(kept) = kept {
            self.list(format!("replaced {kind}"), &kept);
        }
        Ok(())
    }

    fn list(&mut self, kind: String, path: &Path) {
        if !(self.written.iter()).any(|file| file.kind == kind && file.path == path) {
            self.written.push(Written {
                kind,
                path: path.into(),
                is_older: false,
            });
        }
    }
}
