//! Counts the queues that can clear a board.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use gridrules::tetris::Piece;

use super::building::Builder;
use super::field::{Field, Tile};
use super::hands::Hands;
use super::pattern::Queue;
use super::set::Set;
use super::stacking::Stacker;
use super::tiling::Counts;
use crate::{Result, parallel};

/// Enough for every order of a bag.
const WORDS: usize = 80;
type Queues = Set<WORDS>;

/// A search of one field for many queues.
pub(super) struct Count<'a> {
    pub(super) field: &'a Field,
    pub(super) hold: bool,
    pub(super) held: Option<Piece>,
    pub(super) threads: usize,
    /// Is told each further share of the work that is done.
    pub(super) progress: &'a (dyn Fn(f64) + Sync),
}

/// Queues that are searched together.
struct Group<'a> {
    queues: &'a [Queue],
    unsolved: Mutex<Queues>,
}

impl<'a> Group<'a> {
    fn new(queues: &'a [Queue]) -> Self {
        let unsolved = Queues::first(queues.len()).into();
        Self { queues, unsolved }
    }

    fn unsolved(&self) -> MutexGuard<'_, Queues> {
        self.unsolved.lock().expect("no job panicked")
    }

    /// Gives those that are still unsolved.
    fn note(&self, solved: &Queues) -> Queues {
        let mut unsolved = self.unsolved();
        *unsolved = unsolved.without(solved);
        *unsolved
    }
}

impl Count<'_> {
    /// Takes out of these sorted queues those that can clear the field.
    pub(super) fn sift(&self, queues: &mut Vec<Queue>) -> Result<()> {
        // Later pieces make no difference.
        let used = self.field.pieces() + usize::from(self.hold) - usize::from(self.held.is_some());
        let mut starts = Vec::from_iter(queues.iter().map(|queue| queue.start(used)));
        starts.dedup();
        starts.retain(|&start| self.pieces(start).count() >= self.field.pieces());
        let groups = match self.field.is_tiled() {
            true => self.tile(&mut starts)?,
            false => self.stack(&starts)?,
        };
        let mut solved = Vec::new();
        for group in &groups {
            let (members, unsolved) = (0..group.queues.len(), group.unsolved());
            solved.extend(
                members
                    .filter(|&at| !unsolved.contains(at))
                    .map(|at| group.queues[at]),
            );
        }
        solved.sort_unstable();
        queues.retain(|queue| solved.binary_search(&queue.start(used)).is_err());
        Ok(())
    }

    fn pieces(&self, queue: Queue) -> impl Iterator<Item = Piece> {
        self.held.into_iter().chain(queue.pieces())
    }

    fn counts(&self, queue: Queue) -> Counts {
        self.pieces(queue).collect()
    }

    fn hands(&self, group: &Group) -> Hands<WORDS> {
        let queues = group.queues.iter().map(|&queue| self.pieces(queue));
        Hands::new(queues, self.field.pieces(), self.hold)
    }

    /// Queues that start alike go together, since they meet the same boards.
    fn stack<'a>(&self, queues: &'a [Queue]) -> Result<Vec<Group<'a>>> {
        let size = (queues.len().div_ceil(self.threads)).clamp(1, Queues::CAPACITY);
        let groups = Vec::from_iter(queues.chunks(size).map(Group::new));
        parallel::map(groups.len(), self.threads, |job| {
            let (group, progress) = (&groups[job], |share| {
                (self.progress)(share / groups.len() as f64)
            });
            let mut stacker = Stacker::new(self.field, self.hands(group), *group.unsolved());
            stacker
                .solvers(progress)
                .map(|solved| _ = group.note(&solved))
        })?;
        Ok(groups)
    }

    /// Queues with the same pieces go together, since they have the same tilings.
    fn tile<'a>(&self, queues: &'a mut [Queue]) -> Result<Vec<Group<'a>>> {
        queues.sort_by_cached_key(|&queue| self.counts(queue));
        let alike = queues.chunk_by(|&a, &b| self.counts(a) == self.counts(b));
        let groups = Vec::from_iter(
            alike
                .flat_map(|own| own.chunks(Queues::CAPACITY))
                .map(Group::new),
        );
        let openings = groups.iter().flat_map(|group| {
            let tiles = self.field.openings(self.counts(group.queues[0]));
            tiles
                .enumerate()
                .map(move |(number, tile)| (number, group, tile))
        });
        // Threads then seldom meet in one group, where they would solve the same queues.
        let mut jobs = Vec::from_iter(openings);
        jobs.sort_by_key(|&(number, ..)| number);
        parallel::map(jobs.len(), self.threads, |job| {
            self.try_opening(jobs[job].1, jobs[job].2)?;
            (self.progress)(1.0 / jobs.len() as f64);
            Ok(())
        })?;
        Ok(groups)
    }

    fn try_opening(&self, group: &Group, opening: Tile) -> Result<()> {
        let (wanted, mut builder) = (*group.unsolved(), None);
        if wanted.is_empty() {
            return Ok(());
        }
        self.field
            .tile(opening, self.counts(group.queues[0]), (), |tiles| {
                let builder = builder.get_or_insert_with(|| {
                    Builder::new(self.field, self.hands(group), wanted, None)
                });
                if let Some(solved) = builder.builders(tiles) {
                    builder.wanted = group.note(&solved);
                }
                match builder.wanted.is_empty() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            })
    }
}
