//! A bot as the second player of a batch of matches.

use std::sync::{Mutex, MutexGuard, PoisonError};

use gridrules::tetris::{self, Placement, Seat, Versus, VersusBatch};

use crate::{Bot, Memory, Result};

/// Plays as a bot would in each match of a [`VersusBatch`], on the batch's threads.
///
/// What it draws depends only on the bot's seed, and on the match's seed, episode and turn.
///
/// ```
/// use gridrules::{Options, tetris::VersusBatch};
/// use gridrules_bots::Opponent;
///
/// let batch = VersusBatch::new(&Options::new(), 4, &Default::default())?;
/// let mut batch = Opponent::join(batch, &"stacker".parse()?)?;
/// let mut buffers = batch.buffers()?;
/// // No piece rests that high on an empty board.
/// batch.step(&[0; 4], buffers.output())?;
/// assert_eq!(buffers.rewards, [-1.0; 4]);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Debug)]
pub struct Opponent {
    bot: Mutex<Bot>,
    /// Copies that no thread is using, which keep their room for the next search.
    idle: Mutex<Vec<Bot>>,
}

impl Opponent {
    /// Seats a bot in a batch, unless it cannot play its matches.
    pub fn join(batch: VersusBatch, bot: &Bot) -> Result<VersusBatch> {
        bot.check(&Versus::new(batch.options())?.games()[0])?;
        Ok(batch.against(Self {
            bot: bot.clone().into(),
            idle: Mutex::default(),
        }))
    }
}

impl tetris::Opponent for Opponent {
    fn placement(&self, seat: Seat<'_>, luck: u64) -> Result<Placement> {
        let idle = lock(&self.idle).pop();
        let mut bot = idle.unwrap_or_else(|| lock(&self.bot).clone());
        bot.recall(&Memory {
            drawn: luck,
            plans: Vec::new(),
        })?;
        let placement = bot.placement_in(seat)?;
        lock(&self.idle).push(bot);
        Ok(placement)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
