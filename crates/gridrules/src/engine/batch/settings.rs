//! How a batch runs, and what it reports of a slot.

use crate::base::Result;
use crate::base::error::ensure;

pub(super) const MAX_SIZE: usize = 1 << 20;
pub(super) const MAX_THREADS: usize = 256;

/// How a [`Batch`](crate::Batch) runs its games.
///
/// ```
/// let mut settings = gridrules::batch::Settings::default();
/// settings.max_episode_steps = Some(500);
/// let batch = gridrules::Batch::new(&"tetris".parse()?, 64, &settings)?;
/// assert_eq!(batch.size(), 64);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The most threads to step on, the caller's included. The default is 1. Results do not depend on it.
    pub threads: usize,
    /// The time that passes after each step. The default is 0.
    pub step_ms: u64,
    /// Truncates an episode at this many steps, legal or not. The default is none.
    pub max_episode_steps: Option<u32>,
    /// Truncates it after this many steps in a row that leave the board as it was. The default is 1,000.
    pub max_idle_steps: Option<u32>,
    /// Raises [`Layout::max_cell`](crate::batch::Layout::max_cell), to make room for boards of your own.
    /// The default is none.
    pub max_cell: Option<u8>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            step_ms: 0,
            max_episode_steps: None,
            max_idle_steps: Some(1000),
            max_cell: None,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        let (threads, max) = (self.threads, MAX_THREADS);
        ensure!(
            (1..=max).contains(&threads),
            Batch,
            "a batch has 1 to {max} threads, not {threads}"
        );
        for (name, limit) in [
            ("max_episode_steps", self.max_episode_steps),
            ("max_idle_steps", self.max_idle_steps),
        ] {
            ensure!(limit != Some(0), Batch, "{name} must be at least 1");
        }
        Ok(())
    }
}

pub(crate) fn check_size(size: usize) -> Result<()> {
    ensure!(
        (1..=MAX_SIZE).contains(&size),
        Batch,
        "a batch has 1 to {MAX_SIZE} slots, not {size}"
    );
    Ok(())
}

/// Where one slot of a [`Batch`](crate::Batch) stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The seed of its game.
    pub seed: u64,
    /// The episode of its game.
    pub episode: u64,
    /// The game's score.
    pub score: i64,
    /// The game's legal steps.
    pub moves: u64,
    /// Whether the last step terminated or truncated the episode.
    pub ended: bool,
}
