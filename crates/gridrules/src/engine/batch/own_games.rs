//! Boards and games that the caller puts into slots. Each slot keeps its own sequence of deals.

use super::Batch;
use crate::base::error::ensure;
use crate::base::{Board, Error, ErrorKind, Result, memory};
use crate::engine::Kind;

impl<K: Kind> Batch<K> {
    /// Starts the next episode of each of these slots on a board, as the option `board` would.
    ///
    /// A board that the option refuses, one with no move to make, and one from which play could
    /// pass [`max_cell`](crate::batch::Layout::max_cell) are errors, and then no slot changes.
    ///
    /// ```
    /// use gridrules::{Batch, Game};
    ///
    /// let mut batch = Batch::new(&"2048(rows=2,cols=2)".parse()?, 8, &Default::default())?;
    /// batch.start_on(&[5], &[3, 3, 0, 1])?;
    /// assert_eq!(batch.game(5)?.board().cells(), [3, 3, 0, 1]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn start_on(&mut self, slots: &[usize], boards: &[u8]) -> Result<()> {
        self.start_seeded_on(slots, boards, &|_| None)
    }

    /// [`Self::start_on`], from the seed and episode that `start` gives for a slot, if any.
    pub fn start_seeded_on(
        &mut self,
        slots: &[usize],
        boards: &[u8],
        start: &dyn Fn(usize) -> Option<(u64, u64)>,
    ) -> Result<()> {
        let (layout, is_alone) = (self.layout, self.size() == 1);
        let (count, cells) = (slots.len(), layout.rows * layout.cols);
        ensure!(
            boards.len() == count * cells,
            Batch,
            "{count} boards have {} cells, not {}",
            count * cells,
            boards.len()
        );
        self.check_targets(slots)?;
        // Dealing twice needs no room for all the games, and still changes nothing on an error.
        for keep in [false, true] {
            for (&slot, cells) in slots.iter().zip(boards.chunks_exact(cells)) {
                let board = Board::new(layout.rows, layout.cols, cells)?;
                let (shard, own) = self.find_mut(slot);
                let started = shard.start_on(own, &board, start(slot), &layout, keep);
                started.map_err(|error| match is_alone {
                    true => error,
                    false => error.within(ErrorKind::Board, format_args!("slot {slot}")),
                })?;
            }
        }
        Ok(())
    }

    /// Starts an episode in a slot from a copy of a game, with its score, clock and generator. The
    /// slot's later deals stay its own.
    ///
    /// A game with other options, one that is over, and one that could pass [`max_cell`](crate::batch::Layout::max_cell)
    /// are errors.
    ///
    /// ```
    /// use gridrules::{AnyGame, Batch};
    ///
    /// let mut batch = Batch::new(&"2048".parse()?, 8, &Default::default())?;
    /// let game: AnyGame = "2048(seed=7)".parse()?;
    /// batch.set_game(3, &game)?;
    /// assert_eq!(batch.game(3)?, game);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn set_game(&mut self, slot: usize, game: &K::Game) -> Result<()> {
        self.check_slot(slot)?;
        let (layout, (shard, slot)) = (self.layout, self.find_mut(slot));
        shard.set_game(slot, game, &layout)
    }

    /// Copies each source's episode over its target's. All are read before any is written.
    ///
    /// A copy carries the generator, unless it is given a seed: then it is
    /// [reseeded](crate::Game::reseed) at episode 0. The target's later deals stay its own.
    ///
    /// ```
    /// let mut batch = gridrules::Batch::new(&"samegame".parse()?, 3, &Default::default())?;
    /// batch.copy_slots(&[0, 0], &[1, 2], None)?;
    /// assert_eq!(batch.game(2)?, batch.game(0)?);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn copy_slots(
        &mut self,
        sources: &[usize],
        targets: &[usize],
        seeds: Option<&[u64]>,
    ) -> Result<()> {
        let count = sources.len();
        for (what, length) in [
            ("targets", targets.len()),
            ("seeds", seeds.map_or(count, <[_]>::len)),
        ] {
            ensure!(
                length == count,
                Batch,
                "there are {count} sources, but {length} {what}"
            );
        }
        sources.iter().try_for_each(|&slot| self.check_slot(slot))?;
        self.check_targets(targets)?;
        let mut stash = self.shards[0].new_stash(count).ok_or_else(out_of_memory)?;
        for (index, &slot) in sources.iter().enumerate() {
            let (shard, slot) = self.find(slot);
            shard.stash(slot, seeds.map(|seeds| seeds[index]), &mut stash);
        }
        for (index, &slot) in targets.iter().enumerate() {
            let (shard, slot) = self.find_mut(slot);
            shard.unstash(slot, &stash, index);
        }
        Ok(())
    }

    fn check_targets(&self, slots: &[usize]) -> Result<()> {
        let mut taken = memory::filled(false, self.size()).map_err(|_| out_of_memory())?;
        for &slot in slots {
            self.check_slot(slot)?;
            ensure!(!taken[slot], Batch, "slot {slot} is to get two games");
            taken[slot] = true;
        }
        Ok(())
    }
}

fn out_of_memory() -> Error {
    Error::out_of_memory(ErrorKind::Batch, "the games")
}
