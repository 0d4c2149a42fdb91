//! The games, replays, batches, models, bots and matches that callers hold by number.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard};

use bots::Bot;
use rules::tetris::{Versus, VersusBatch};
use rules::{AnyGame, ErrorKind, Game, Input, Model, Replay, memory};

use crate::failure::{Failure, GR_ERROR_HANDLE, GR_ERROR_LIMIT, Result};
use crate::pointers::Out;
use crate::staged::StagedBatch;

/// The most handles that can be alive at once.
pub const GR_MAX_HANDLES: i32 = 262144;

/// Each object that changes has a lock of its own, and a call that is using one keeps it alive past a free.
#[derive(Clone)]
pub(crate) enum Object {
    Game(Arc<Mutex<AnyGame>>),
    Replay(Arc<Mutex<Replay>>),
    Batch(Arc<Mutex<StagedBatch>>),
    Model(Arc<Model>),
    Bot(Arc<Mutex<Bot>>),
    Versus(Arc<Mutex<Versus>>),
    VersusBatch(Arc<Mutex<StagedBatch<VersusBatch>>>),
}

impl Object {
    #[cold]
    fn mistaken_for(&self, wanted: &str, handle: i32) -> Failure {
        let kind = match self {
            Self::Game(_) => "game",
            Self::Replay(_) => "replay",
            Self::Batch(_) => "batch",
            Self::Model(_) => "model",
            Self::Bot(_) => "bot",
            Self::Versus(_) => "match",
            Self::VersusBatch(_) => "batch of matches",
        };
        Failure::new(
            GR_ERROR_HANDLE,
            format_args!("handle {handle} is a {kind}, not a {wanted}"),
        )
    }
}

struct Table {
    /// Handles count up and are never given out again.
    last: i32,
    objects: BTreeMap<i32, Object>,
}

static TABLE: RwLock<Table> = RwLock::new(Table {
    last: 0,
    objects: BTreeMap::new(),
});

fn table_mut() -> RwLockWriteGuard<'static, Table> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    #[cold]
    fn missing(&self, handle: i32) -> Failure {
        let cause = if (1..=self.last).contains(&handle) {
            "has been freed"
        } else {
            "was never given out"
        };
        Failure::new(GR_ERROR_HANDLE, format_args!("handle {handle} {cause}"))
    }

    fn add(&mut self, object: Object) -> Result<i32> {
        if self.objects.len() >= GR_MAX_HANDLES as usize {
            return Err(Failure::new(
                GR_ERROR_LIMIT,
                format_args!("{GR_MAX_HANDLES} handles are in use: free some"),
            ));
        }
        let used_up = || {
            Failure::new(
                GR_ERROR_LIMIT,
                "every handle has been given out once: reuse games with gr_copy",
            )
        };
        self.last = self.last.checked_add(1).ok_or_else(used_up)?;
        self.objects.insert(self.last, object);
        Ok(self.last)
    }
}

pub(crate) fn add<T>(kind: fn(Arc<T>) -> Object, value: impl Into<T>) -> Result<i32> {
    // `Arc` and `BTreeMap` end the process if they cannot allocate, so first see that there is room.
    memory::check_room(
        size_of::<T>(),
        ErrorKind::State,
        "another handle: free some",
    )
    .map_err(|error| Failure::of(GR_ERROR_LIMIT, &error))?;
    table_mut().add(kind(Arc::new(value.into())))
}

impl Out<i32> {
    /// Gives the caller a handle to a new object.
    pub(crate) fn give<T>(self, kind: fn(Arc<T>) -> Object, value: impl Into<T>) -> Result<()> {
        add(kind, value).map(|handle| self.set(handle))
    }
}

#[inline]
fn find(handle: i32) -> Result<Object> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table
        .objects
        .get(&handle)
        .cloned()
        .ok_or_else(|| table.missing(handle))
}

#[inline]
fn lock<T>(object: &Mutex<T>) -> MutexGuard<'_, T> {
    object.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub(crate) fn with_game_or_replay<T>(
    handle: i32,
    on_game: impl FnOnce(&mut AnyGame) -> Result<T>,
    on_replay: impl FnOnce(&mut Replay) -> Result<T>,
) -> Result<T> {
    match find(handle)? {
        Object::Game(game) => on_game(&mut lock(&game)),
        Object::Replay(replay) => on_replay(&mut lock(&replay)),
        other => Err(other.mistaken_for("game", handle)),
    }
}

/// Reads a game, or that of a replay.
#[inline]
pub(crate) fn with_game<T>(handle: i32, read: impl FnOnce(&AnyGame) -> Result<T>) -> Result<T> {
    match find(handle)? {
        Object::Game(game) => read(&lock(&game)),
        Object::Replay(replay) => read(lock(&replay).game()),
        other => Err(other.mistaken_for("game", handle)),
    }
}

/// A copy of a game, for work that must not hold its lock, such as a long search.
pub(crate) fn copy_of(game: i32) -> Result<AnyGame> {
    with_game(game, |game| Ok(game.clone()))
}

/// Plays an input in a game, or in a replay, which records it. Returns its points.
pub(crate) fn play(handle: i32, input: impl Fn(&AnyGame) -> Result<Input>) -> Result<i64> {
    with_game_or_replay(
        handle,
        |game| Ok(game.play(input(game)?)?),
        |replay| Ok(replay.play(input(replay.game())?)?),
    )
}

pub(crate) fn with_replay<T>(handle: i32, read: impl FnOnce(&Replay) -> Result<T>) -> Result<T> {
    match find(handle)? {
        Object::Replay(replay) => read(&lock(&replay)),
        other => Err(other.mistaken_for("replay", handle)),
    }
}

pub(crate) fn with_batch<T>(
    handle: i32,
    work: impl FnOnce(&mut StagedBatch) -> Result<T>,
) -> Result<T> {
    match find(handle)? {
        Object::Batch(batch) => work(&mut lock(&batch)),
        other => Err(other.mistaken_for("batch", handle)),
    }
}

pub(crate) fn with_versus_batch<T>(
    handle: i32,
    work: impl FnOnce(&mut StagedBatch<VersusBatch>) -> Result<T>,
) -> Result<T> {
    match find(handle)? {
        Object::VersusBatch(batch) => work(&mut lock(&batch)),
        other => Err(other.mistaken_for("batch of matches", handle)),
    }
}

pub(crate) fn model(handle: i32) -> Result<Arc<Model>> {
    match find(handle)? {
        Object::Model(model) => Ok(model),
        other => Err(other.mistaken_for("model", handle)),
    }
}

pub(crate) fn with_bot<T>(handle: i32, work: impl FnOnce(&mut Bot) -> Result<T>) -> Result<T> {
    match find(handle)? {
        Object::Bot(bot) => work(&mut lock(&bot)),
        other => Err(other.mistaken_for("bot", handle)),
    }
}

pub(crate) fn with_versus<T>(
    handle: i32,
    work: impl FnOnce(&mut Versus) -> Result<T>,
) -> Result<T> {
    match find(handle)? {
        Object::Versus(versus) => work(&mut lock(&versus)),
        other => Err(other.mistaken_for("match", handle)),
    }
}

pub(crate) fn free(handle: i32) -> Result<()> {
    let mut table = table_mut();
    table
        .objects
        .remove(&handle)
        .map(drop)
        .ok_or_else(|| table.missing(handle))
}

pub(crate) fn free_all() {
    table_mut().objects.clear();
}
