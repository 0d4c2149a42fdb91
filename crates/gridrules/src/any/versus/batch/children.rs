//! What each legal placement of a batch's matches does.

use super::VersusBatch;
use crate::any::tetris::Spin;
use crate::base::error::ensure;
use crate::base::{Error, ErrorKind, Result, interrupt, memory};
use crate::games::tetris::guideline::duel::CELLS;

const MAX_BYTES: u64 = 2 << 30;
/// Those of one child, without its board.
const CHILD_BYTES: usize = 80;

/// An entry for each legal action, by slot, then by player and then by action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VersusChildren {
    /// The slot.
    pub parents: Vec<usize>,
    /// The player, 0 or 1.
    pub players: Vec<usize>,
    /// The action.
    pub actions: Vec<usize>,
    /// The player's board after the lock, before any garbage rises. It is empty if not asked for.
    pub boards: Vec<u8>,
    /// The lock's points in `guideline`.
    pub rewards: Vec<f64>,
    /// The rows that it clears.
    pub rows_cleared: Vec<i64>,
    /// Its [features](crate::tetris::FEATURE_NAMES).
    pub features: Vec<[f32; 8]>,
    /// Its spin.
    pub spins: Vec<Spin>,
    /// Its [attack](crate::tetris::Lock::attack), before cancelling.
    pub attacks: Vec<i64>,
}

fn room<T>(count: usize) -> Result<Vec<T>> {
    memory::with_capacity(count).map_err(|_| Error::out_of_memory(ErrorKind::Batch, "the children"))
}

impl VersusBatch {
    /// What each seat's legal actions do. A match that is lost has none, and over 2 GiB are an error.
    ///
    /// ```
    /// use gridrules::{Options, tetris::VersusBatch};
    ///
    /// let batch = VersusBatch::new(&Options::new().set("queue", "oo"), 4, &Default::default())?;
    /// assert_eq!(batch.children(false)?.actions.len(), 4 * 2 * 18);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn children(&self, with_boards: bool) -> Result<VersusChildren> {
        let seats = || {
            let slots = self.slots.iter().enumerate();
            (slots.filter(|(_, slot)| !slot.is_lost())).flat_map(|(index, slot)| {
                (0..self.seats()).map(move |player| (index, player, &slot.duel))
            })
        };
        let lengths = seats().map(|(_, player, duel)| duel.legal(player).len());
        let (count, cells) = (lengths.sum::<usize>(), CELLS * usize::from(with_boards));
        ensure!(
            count as u64 * (CHILD_BYTES + cells) as u64 <= MAX_BYTES,
            Batch,
            "{count} children would take over 2 GiB: use a smaller batch"
        );
        let mut all = VersusChildren {
            parents: room(count)?,
            players: room(count)?,
            actions: room(count)?,
            boards: room(count * cells)?,
            rewards: room(count)?,
            rows_cleared: room(count)?,
            features: room(count)?,
            spins: room(count)?,
            attacks: room(count)?,
        };
        for (slot, player, duel) in seats() {
            interrupt::poll(slot)?;
            for child in duel.children(player) {
                all.actions.push(child.action);
                all.rewards.push(child.points as f64);
                all.rows_cleared.push(child.rating.rows_cleared.into());
                all.features.push(child.rating.features);
                all.spins.push(child.rating.placement.spin());
                all.attacks.push(child.attack.into());
                if with_boards {
                    let mut board = [0; CELLS];
                    duel.write_locked(player, &child.rating.placement, &mut board);
                    all.boards.extend_from_slice(&board);
                }
            }
            all.parents.resize(all.actions.len(), slot);
            all.players.resize(all.actions.len(), player);
        }
        Ok(all)
    }
}
