//! Finds which queues can lock the tiles of a tiling, one after another.

use gridrules::tetris::Piece;
use rustc_hash::FxHashMap;

use super::field::{Cells, Field, Tile};
use super::set::Set;
use super::tiling::Counts;

/// Tries tilings of one field with some queues, all at once.
pub(super) struct Builder<'a, const WORDS: usize> {
    field: &'a Field,
    /// Where the first piece can lock, if it has not newly spawned.
    first_moves: Option<&'a [(Piece, Cells)]>,
    /// By turn, piece and how many of it were played before: the queues that then have another at hand.
    at_hand: Vec<[Vec<Set<WORDS>>; 7]>,
    /// The queues that are asked about.
    pub(super) wanted: Set<WORDS>,
    /// For the cells that are left, the index in `sets` of the queues that can fill them.
    finishers: FxHashMap<Cells, Option<usize>>,
    sets: Vec<Set<WORDS>>,
}

impl<'a, const WORDS: usize> Builder<'a, WORDS> {
    /// With `hold`, a turn can play any piece up to the next, and a held one starts the queue.
    pub(super) fn new(
        field: &'a Field,
        queues: impl Iterator<Item = impl Iterator<Item = Piece>>,
        hold: bool,
        first_moves: Option<&'a [(Piece, Cells)]>,
    ) -> Self {
        let mut at_hand = vec![<[Vec<Set<WORDS>>; 7]>::default(); field.pieces()];
        let mut wanted = Set::NONE;
        for (member, queue) in queues.enumerate() {
            wanted.insert(member);
            let mut seen = Counts::default();
            for (place, piece) in queue.take(field.pieces() + usize::from(hold)).enumerate() {
                let sets = &mut at_hand[place.saturating_sub(hold.into())][piece as usize];
                sets.resize(sets.len().max(seen.get(piece) + 1), Set::NONE);
                sets[seen.get(piece)].insert(member);
                seen = seen.with(piece);
            }
        }
        for turn in 1..at_hand.len() {
            let (earlier, later) = at_hand.split_at_mut(turn);
            for (sets, before) in later[0].iter_mut().zip(&earlier[turn - 1]) {
                sets.resize(sets.len().max(before.len()), Set::NONE);
                sets.iter_mut()
                    .zip(before)
                    .for_each(|(own, before)| *own |= before);
            }
        }
        Self {
            field,
            first_moves,
            at_hand,
            wanted,
            finishers: FxHashMap::default(),
            sets: Vec::new(),
        }
    }

    /// The wanted queues that can build a tiling, if any can.
    pub(super) fn builders(&mut self, tiles: &[Tile]) -> Option<Set<WORDS>> {
        self.finishers.clear();
        self.sets.clear();
        self.sets.push(self.wanted);
        let found = self.finish(tiles, self.field.empty, Counts::default(), 0);
        found.map(|at| self.sets[at])
    }

    fn finish(
        &mut self,
        tiles: &[Tile],
        empty: Cells,
        played: Counts,
        turn: usize,
    ) -> Option<usize> {
        if empty == 0 {
            return Some(0);
        }
        // A board that has been empty once was a lower field's clear.
        if turn > 0 && self.field.stack(empty) == 0 {
            return None;
        }
        if let Some(&known) = self.finishers.get(&empty) {
            return known;
        }
        let mut left = self.wanted;
        for tile in tiles.iter().filter(|tile| tile.cells & empty != 0) {
            let Some(mut able) = self.able(tile, empty, played, turn, &left) else {
                continue;
            };
            let next = played.with(tile.shape.piece);
            if let Some(at) = self.finish(tiles, empty ^ tile.cells, next, turn + 1) {
                able &= &self.sets[at];
                left = left.without(&able);
                if left.is_empty() {
                    break;
                }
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
        turn: usize,
        among: &Set<WORDS>,
    ) -> Option<Set<WORDS>> {
        let piece = tile.shape.piece;
        let mut able = *self.at_hand[turn][piece as usize].get(played.get(piece))?;
        able &= among;
        let can_lock = || match self.first_moves.filter(|_| turn == 0) {
            Some(moves) => moves.contains(&(piece, tile.cells)),
            None => self.field.can_lock(tile, empty),
        };
        (!able.is_empty() && can_lock()).then_some(able)
    }
}

impl Builder<'_, 1> {
    /// For one queue, each piece of a tiling in its turn, with its cells on the board as it then is.
    pub(super) fn order(&mut self, tiles: &[Tile]) -> Option<Vec<(Piece, Cells)>> {
        self.builders(tiles)?;
        let (mut empty, mut played) = (self.field.empty, Counts::default());
        let turns = (0..tiles.len()).map(|turn| {
            let tile = tiles
                .iter()
                .filter(|tile| tile.cells & empty != 0)
                .find(|tile| {
                    let rest = empty ^ tile.cells;
                    (rest == 0 || self.finishers.get(&rest).is_some_and(Option::is_some))
                        && self.able(tile, empty, played, turn, &self.wanted).is_some()
                })?;
            let cells = self.field.on_board(tile, empty);
            (empty, played) = (empty ^ tile.cells, played.with(tile.shape.piece));
            Some((tile.shape.piece, cells))
        });
        turns.collect()
    }
}
