//! The candidates for one level of a beam.

use std::collections::{HashSet, TryReserveError};

use gridrules::memory;
use rustc_hash::FxBuildHasher;

/// A level is trimmed when it has this many times its width.
const SLACK: usize = 3;

pub(super) struct Candidate<T> {
    pub(super) promise: f32,
    pub(super) kind: u64,
    pub(super) item: T,
}

/// Keeps the `width` most promising candidates of different kinds. Without the kinds, a beam fills up
/// with variants of one board.
pub(super) struct Level<T> {
    width: usize,
    candidates: Vec<Candidate<T>>,
    /// A candidate must promise more than this to be among the best.
    bar: f32,
}

impl<T> Level<T> {
    pub(super) fn new(width: usize) -> Result<Self, TryReserveError> {
        Ok(Self {
            width,
            candidates: memory::with_capacity(SLACK * width)?,
            bar: f32::MIN,
        })
    }

    #[inline]
    pub(super) fn wants(&self, promise: f32) -> bool {
        promise > self.bar
    }

    pub(super) fn add(&mut self, candidate: Candidate<T>) {
        self.candidates.push(candidate);
        if self.candidates.len() >= SLACK * self.width {
            self.trim();
        }
    }

    pub(super) fn into_best(mut self) -> impl Iterator<Item = T> {
        self.trim();
        self.candidates.into_iter().map(|candidate| candidate.item)
    }

    fn trim(&mut self) {
        // The sort is stable, so that ties fall alike with every compiler.
        self.candidates
            .sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let mut kinds = HashSet::with_capacity_and_hasher(self.candidates.len(), FxBuildHasher);
        self.candidates
            .retain(|candidate| kinds.len() < self.width && kinds.insert(candidate.kind));
        if let Some(last) = self.candidates.get(self.width - 1) {
            self.bar = last.promise;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_best_of_each_of_the_best_kinds() {
        let mut level = Level::new(3).unwrap();
        for item in (0..100).map(|number| number * 37 % 100) {
            let (promise, kind) = (item as f32, item / 10);
            if level.wants(promise) {
                level.add(Candidate {
                    promise,
                    kind,
                    item,
                });
            }
        }
        assert_eq!(level.into_best().collect::<Vec<_>>(), [99, 89, 79]);
    }
}
