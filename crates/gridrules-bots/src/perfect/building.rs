//! Finds which queues can lock the tiles of a tiling, one after another.

use rustc_hash::FxHashMap;

use super::field::{Cells, Field, Tile, Turn};
use super::hands::Hands;
use super::set::Set;
use super::tiling::Counts;

/// Tries tilings of one field with some queues, all at once.
pub(super) struct Builder<'a, const WORDS: usize> {
    field: &'a Field,
    hands: Hands<WORDS>,
    /// The queues that are asked about.
    pub(super) wanted: Set<WORDS>,
    /// Where the first piece can lock, if it has not newly spawned.
    first_moves: Option<&'a [Turn]>,
    /// For the cells that are left, the index in `sets` of the queues that can fill them.
    finishers: FxHashMap<Cells, Option<usize>>,
    sets: Vec<Set<WORDS>>,
}

impl<'a, const WORDS: usize> Builder<'a, WORDS> {
    pub(super) fn new(
        field: &'a Field,
        hands: Hands<WORDS>,
        wanted: Set<WORDS>,
        first_moves: Option<&'a [Turn]>,
    ) -> Self {
        Self {
            field,
            hands,
            wanted,
            first_moves,
            finishers: FxHashMap::default(),
            sets: Vec::new(),
        }
    }

    /// The wanted queues that can build a tiling, if any can.
    pub(super) fn builders(&mut self, tiles: &[Tile]) -> Option<Set<WORDS>> {
        self.finishers.clear();
        self.sets.clear();
        self.sets.push(self.wanted);
        let found = self.finish(tiles, self.field.empty, Counts::default());
        found.map(|at| self.sets[at])
    }

    fn finish(&mut self, tiles: &[Tile], empty: Cells, played: Counts) -> Option<usize> {
        if empty == 0 {
            return Some(0);
        }
        // A board that is empty too soon was a lower field's clear.
        if empty != self.field.empty && self.field.stack(empty) == 0 {
            return None;
        }
        if let Some(&known) = self.finishers.get(&empty) {
            return known;
        }
        let mut left = self.wanted;
        for tile in tiles.iter().filter(|tile| tile.cells & empty != 0) {
            if let Some(mut able) = self.able(tile, empty, played, &left)
                && let Some(at) =
                    self.finish(tiles, empty ^ tile.cells, played.with(tile.shape.piece))
            {
                able &= &self.sets[at];
                left = left.without(&able);
            }
        }
        let found = (left != self.wanted).then(|| {
            self.sets.push(self.wanted.without(&left));
            self.sets.len() - 1
        });
        self.finishers.insert(empty, found);
        found
    }

    /// Those of some queues that can lock a tile next, if any can.
    #[inline]
    fn able(
        &self,
        tile: &Tile,
        empty: Cells,
        played: Counts,
        among: &Set<WORDS>,
    ) -> Option<Set<WORDS>> {
        let can_lock = |_: &_| match self.first_moves.filter(|_| empty == self.field.empty) {
            Some(moves) => moves.contains(&(tile.shape.piece, tile.cells)),
            None => self.field.can_lock(tile, empty),
        };
        self.hands
            .with(tile.shape.piece, played, among)
            .filter(can_lock)
    }
}

impl Builder<'_, 1> {
    /// For one queue, the turns that build a tiling, if any do.
    pub(super) fn line(&mut self, tiles: &[Tile]) -> Option<Vec<Turn>> {
        self.builders(tiles)?;
        let (mut empty, mut played) = (self.field.empty, Counts::default());
        let turn = |_| {
            let tile = tiles
                .iter()
                .filter(|tile| tile.cells & empty != 0)
                .find(|tile| {
                    let rest = empty ^ tile.cells;
                    (rest == 0 || self.finishers.get(&rest).is_some_and(Option::is_some))
                        && self.able(tile, empty, played, &self.wanted).is_some()
                })?;
            (empty, played) = (empty ^ tile.cells, played.with(tile.shape.piece));
            Some((tile.shape.piece, tile.cells))
        };
        (0..tiles.len()).map(turn).collect()
    }
}
