//! Counts the queues that can clear a board.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use gridrules::tetris::Piece;

use super::building::Builder;
use super::field::{Field, Tile};
use super::pattern::Queue;
use super::schedule::Schedule;
use super::set::Set;
use super::tiling::{Counts, Limits};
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
}

/// Queues with the same pieces, which so have the same tilings to try.
struct Group<'a> {
    queues: &'a [Queue],
    unsolved: Mutex<Queues>,
}

impl Count<'_> {
    /// Takes out the queues that can clear the field. `progress` is told the share that is done.
    pub(super) fn sift(
        &self,
        queues: &mut Vec<Queue>,
        progress: &(impl Fn(f64) + Sync),
    ) -> Result<()> {
        // Later pieces make no difference.
        let used = self.field.pieces() + usize::from(self.hold) - usize::from(self.held.is_some());
        let mut starts = Vec::from_iter(queues.iter().map(|queue| queue.start(used)));
        starts.dedup();
        starts.retain(|&start| self.pieces(start).count() >= self.field.pieces());
        starts.sort_by_cached_key(|&start| self.counts(start));
        let groups = starts.chunk_by(|&a, &b| self.counts(a) == self.counts(b));
        let groups = groups.flat_map(|alike| alike.chunks(Queues::CAPACITY));
        let groups = Vec::from_iter(groups.map(|queues| Group {
            queues,
            unsolved: Queues::of(|at| at < queues.len()).into(),
        }));
        let openings = groups.iter().flat_map(|group| {
            let tiles = self.field.openings(self.counts(group.queues[0]));
            tiles
                .enumerate()
                .map(move |(number, tile)| (number, group, tile))
        });
        // Threads then seldom meet in one group, where they would solve the same queues.
        let mut jobs = Vec::from_iter(openings);
        jobs.sort_by_key(|&(number, ..)| number);
        let done = AtomicUsize::new(0);
        parallel::map(jobs.len(), self.threads, |job| {
            self.try_opening(jobs[job].1, jobs[job].2)?;
            progress((done.fetch_add(1, Relaxed) + 1) as f64 / jobs.len() as f64);
            Ok(())
        })?;
        let mut solved = Vec::new();
        for group in &groups {
            let (queues, unsolved) = (group.queues, group.unsolved());
            solved.extend(
                (0..queues.len())
                    .filter(|&at| !unsolved.contains(at))
                    .map(|at| queues[at]),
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

    fn try_opening(&self, group: &Group, opening: Tile) -> Result<()> {
        match *group.queues {
            _ if group.unsolved().is_empty() => Ok(()),
            [only] => {
                let queue = Vec::from_iter(self.pieces(only));
                let schedule = Schedule::new(&queue, self.hold, self.field.empty);
                self.try_within(group, opening, schedule)
            }
            _ => self.try_within(group, opening, ()),
        }
    }

    fn try_within(&self, group: &Group, opening: Tile, limits: impl Limits) -> Result<()> {
        let mut builder = None;
        self.field
            .tile(opening, self.counts(group.queues[0]), limits, |tiles| {
                let builder = builder.get_or_insert_with(|| {
                    let queues = group.queues.iter().map(|&queue| self.pieces(queue));
                    let mut builder = Builder::<WORDS>::new(self.field, queues, self.hold, None);
                    builder.wanted = *group.unsolved();
                    builder
                });
                if let Some(solved) = builder.builders(tiles) {
                    let mut unsolved = group.unsolved();
                    *unsolved = unsolved.without(&solved);
                    builder.wanted = *unsolved;
                }
                match builder.wanted.is_empty() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            })
    }
}

impl Group<'_> {
    fn unsolved(&self) -> MutexGuard<'_, Queues> {
        self.unsolved.lock().expect("no job panicked")
    }
}
