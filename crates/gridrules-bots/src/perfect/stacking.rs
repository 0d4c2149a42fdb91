//! Plays piece after piece, and remembers the boards. That suits a high field, whose rows can
//! clear in so many orders that it has countless tilings.

use gridrules::interrupt;
use gridrules::tetris::{Bitboard, Piece, Placement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::field::{Cells, Field, Turn, covered, filled, rows_reached, tiles_of};
use super::hands::Hands;
use super::set::Set;
use super::tiling::Counts;
use crate::Result;

/// A thread that has remembered so much starts afresh.
const MOST_BYTES: usize = 200 << 20;
const BYTES_AN_ENTRY: usize = 100;
const BOARDS_A_CHECK: usize = 1 << 10;

/// A board on the way to a clear.
#[derive(Clone, Copy)]
struct Stack {
    board: Bitboard,
    /// The rows that are still to clear.
    height: u32,
    played: Counts,
}

impl Stack {
    /// The stack after a placement, unless that is plainly a dead end.
    #[inline]
    fn after(mut self, placement: &Placement) -> Option<Self> {
        if rows_reached(placement)? > self.height {
            return None;
        }
        self.height -= u32::from(self.board.place(placement));
        self.played = self.played.with(placement.piece());
        // A board that is empty too soon was a lower field's clear.
        let is_early = self.height > 0 && self.board.height() == 0;
        (!is_early && !self.is_walled_off()).then_some(self)
    }

    /// Whether no piece can cross between two columns, and the cells left of that are no multiple of four.
    #[inline]
    fn is_walled_off(&self) -> bool {
        let (all, mut empty) = ((1 << self.height) - 1, 0);
        self.board.columns().windows(2).any(|pair| {
            empty += self.height - pair[0].count_ones();
            pair[0] | pair[1] == all && !empty.is_multiple_of(4)
        })
    }

    /// Lower is likelier to clear: few covered cells, few rows left, and a flat top.
    fn untidiness(&self) -> (u32, u32, u32) {
        let tops = self
            .board
            .columns()
            .map(|own| u64::BITS - own.leading_zeros());
        let cells: u32 = self
            .board
            .columns()
            .iter()
            .map(|own| own.count_ones())
            .sum();
        (
            tops.iter().sum::<u32>() - cells,
            self.height,
            tops.iter().map(|top| top * top).sum(),
        )
    }

    fn key(&self) -> (Cells, Counts) {
        (filled(&self.board), self.played)
    }
}

/// Searches a field for some queues, all at once.
pub(super) struct Stacker<'a, const WORDS: usize> {
    field: &'a Field,
    hands: Hands<WORDS>,
    wanted: Set<WORDS>,
    /// The queues that can clear each stack.
    finishers: FxHashMap<(Cells, Counts), Option<Box<Set<WORDS>>>>,
    /// What those take, roughly.
    bytes: usize,
}

impl<'a, const WORDS: usize> Stacker<'a, WORDS> {
    pub(super) fn new(field: &'a Field, hands: Hands<WORDS>, wanted: Set<WORDS>) -> Self {
        Self {
            field,
            hands,
            wanted,
            finishers: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// The wanted queues that can clear the field. `progress` is told each further share that is done.
    pub(super) fn solvers(&mut self, progress: impl Fn(f64)) -> Result<Set<WORDS>> {
        let found = self.search(&self.start(), progress)?;
        Ok(found.unwrap_or(Set::NONE))
    }

    fn start(&self) -> Stack {
        Stack {
            board: self.field.board,
            height: self.field.height as u32,
            played: Counts::default(),
        }
    }

    /// Those that some wanted queue can play, the most promising first.
    fn moves(&self, stack: &Stack) -> Vec<(Placement, Stack)> {
        let mut moves = Vec::new();
        for piece in Piece::ALL {
            if self.hands.with(piece, stack.played, &self.wanted).is_some() {
                let placements = stack.board.placements_ignoring_spin(piece);
                moves.extend(
                    placements
                        .iter()
                        .filter_map(|own| Some((own, stack.after(&own)?))),
                );
            }
        }
        moves.sort_by_cached_key(|(_, next)| next.untidiness());
        moves
    }

    /// The wanted queues that can go on from a stack to a clear, if any can.
    fn finish(&mut self, stack: &Stack) -> Result<Option<Set<WORDS>>> {
        if stack.height == 0 {
            return Ok(Some(self.wanted));
        }
        if let Some(known) = self.finishers.get(&stack.key()) {
            return Ok(known.as_deref().copied());
        }
        let found = self.search(stack, ignore)?;
        self.finishers.insert(stack.key(), found.map(Box::new));
        self.bytes += BYTES_AN_ENTRY + found.map_or(0, |_| size_of::<Set<WORDS>>());
        if self.bytes > MOST_BYTES {
            (self.finishers, self.bytes) = Default::default();
        }
        if self.finishers.len().is_multiple_of(BOARDS_A_CHECK) {
            interrupt::check()?;
        }
        Ok(found)
    }

    fn search(&mut self, stack: &Stack, progress: impl Fn(f64)) -> Result<Option<Set<WORDS>>> {
        let (moves, mut left) = (self.moves(stack), self.wanted);
        for (placement, next) in &moves {
            if let Some(mut able) = self.hands.with(placement.piece(), stack.played, &left)
                && let Some(finishers) = self.finish(next)?
            {
                able &= &finishers;
                left = left.without(&able);
            }
            progress(1.0 / moves.len() as f64);
        }
        Ok((left != self.wanted).then(|| self.wanted.without(&left)))
    }
}

fn ignore(_: f64) {}

impl Stacker<'_, 1> {
    /// For one queue, up to so many different clears that begin with one of these moves.
    pub(super) fn lines(&mut self, first_moves: &[Turn], limit: usize) -> Result<Vec<Vec<Turn>>> {
        let mut walk = Walk {
            first_moves,
            limit,
            line: Vec::new(),
            seen: FxHashSet::default(),
            found: Vec::new(),
        };
        self.walk(&self.start(), self.field.empty, &mut walk)?;
        Ok(walk.found)
    }

    fn walk(&mut self, stack: &Stack, empty: Cells, walk: &mut Walk) -> Result<()> {
        if stack.height == 0 {
            walk.found.push(walk.line.clone());
            return interrupt::check();
        }
        for (placement, next) in self.moves(stack) {
            let cells = covered(&placement).expect("it is within the field");
            let turn = (placement.piece(), self.field.off_board(cells, empty));
            if walk.found.len() == walk.limit
                || walk.line.is_empty() && !walk.first_moves.contains(&turn)
                || self.finish(&next)?.is_none()
            {
                continue;
            }
            walk.line.push(turn);
            if walk.seen.insert(tiles_of(&walk.line)) {
                self.walk(&next, empty ^ turn.1, walk)?;
            }
            walk.line.pop();
        }
        Ok(())
    }
}

/// A listing of clears.
struct Walk<'a> {
    first_moves: &'a [Turn],
    limit: usize,
    line: Vec<Turn>,
    /// The starts that it has met, in any order of their turns.
    seen: FxHashSet<Vec<Cells>>,
    found: Vec<Vec<Turn>>,
}
