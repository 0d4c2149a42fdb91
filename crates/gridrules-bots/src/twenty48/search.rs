//! Expectimax over afterstates, with a cut-off for unlikely lines and a cache.

use gridrules::Position;
use gridrules::twenty48::Position2048;

use super::grid::Grid;
use crate::options::Reader;
use crate::{KeepGoing, Result};

const CACHE_BITS: u32 = 15;

/// Estimates the boards where the search ends.
pub(super) trait Judge<G> {
    /// The worth of a point scored on the way.
    const POINT: f32;

    fn worth(&self, grid: G) -> f32;
    /// The worth of a game that is over.
    fn loss(&self) -> f32;
}

#[derive(Clone)]
pub(super) struct Search {
    /// The most slides in a line, the first included.
    depth: u8,
    /// A line that is less likely than this goes no deeper.
    cutoff: f32,
    cache: Vec<Entry>,
    /// Counts the searches. Only the present one's entries are used, so a choice depends on the
    /// position alone.
    age: u16,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    worth: f32,
    age: u16,
    slides_left: u8,
}

impl Search {
    pub(super) fn new(options: &mut Reader, default_depth: u8) -> Result<Self> {
        Ok(Self {
            depth: options.whole("depth", default_depth, 1..=12)?,
            cutoff: options.real("cutoff", 0.008, 1e-6..=1.0)?,
            cache: Vec::new(),
            age: 0,
        })
    }

    pub(super) fn best_action<G: Grid>(
        &mut self,
        position: &Position2048,
        actions: impl Iterator<Item = usize>,
        judge: &impl Judge<G>,
        keep_going: KeepGoing,
    ) -> Option<usize> {
        if self.age == 0 && self.depth > 1 {
            self.cache = vec![Entry::default(); 1 << CACHE_BITS];
        }
        self.age += 1;
        let slides_left = self.depth - 1;
        let mut tree = Tree {
            search: self,
            judge,
            keep_going,
            is_stopped: false,
        };
        let slides = actions.filter_map(|action| {
            let after = position.afterstate(action)?;
            Some((
                action,
                tree.worth(G::new(&after), after.reward() as f32, slides_left, 1.0),
            ))
        });
        let best = slides.reduce(|best, other| if other.1 > best.1 { other } else { best });
        let is_stopped = tree.is_stopped;
        self.age %= u16::MAX;
        best.filter(|_| !is_stopped).map(|(action, _)| action)
    }
}

struct Tree<'a, J> {
    search: &'a mut Search,
    judge: &'a J,
    keep_going: KeepGoing<'a>,
    is_stopped: bool,
}

impl<J> Tree<'_, J> {
    /// The worth of a slide that scored `points` and left `grid`.
    #[inline]
    fn worth<G: Grid>(&mut self, grid: G, points: f32, slides_left: u8, probability: f32) -> f32
    where
        J: Judge<G>,
    {
        let later = if slides_left == 0 || probability < self.search.cutoff {
            self.judge.worth(grid)
        } else {
            self.expected_worth(grid, slides_left, probability)
        };
        if J::POINT == 0.0 {
            later
        } else {
            later + J::POINT * points
        }
    }

    fn expected_worth<G: Grid>(&mut self, grid: G, slides_left: u8, probability: f32) -> f32
    where
        J: Judge<G>,
    {
        let (key, age) = (grid.key(), self.search.age);
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
        let entry = self.search.cache[slot];
        if (entry.key, entry.age) == (key, age) && entry.slides_left >= slides_left {
            return entry.worth;
        }
        self.is_stopped |= slides_left > 2 && !(self.keep_going)();
        if self.is_stopped {
            return 0.0;
        }
        let mut worth = 0.0;
        grid.for_each_spawn(|spawned, chance| {
            let mut best = f32::MIN;
            G::for_each_slide(spawned, |slid, points| {
                let worth = self.worth(slid, points, slides_left - 1, probability * chance);
                best = if worth > best { worth } else { best };
            });
            worth += chance
                * if best == f32::MIN {
                    self.judge.loss()
                } else {
                    best
                };
        });
        self.search.cache[slot] = Entry {
            key,
            worth,
            age,
            slides_left,
        };
        worth
    }
}
