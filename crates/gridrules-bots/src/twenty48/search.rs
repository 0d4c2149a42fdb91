//! Expectimax over afterstates, with a cut-off for unlikely lines and a cache.

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{Position, interrupt};

use super::Spawns;
use super::grid::Grid;
use crate::Result;

const CACHE_BITS: u32 = 15;

/// Estimates the boards where the search ends.
pub(super) trait Evaluator<G> {
    /// The value of a point scored on the way.
    const POINT: f32;

    fn evaluate(&self, grid: G) -> f32;
    /// The value of a game that is over.
    fn loss(&self) -> f32;
}

#[derive(Clone)]
pub(super) struct Search {
    depth: u8,
    cutoff: f32,
    cache: Vec<Entry>,
    /// Counts the searches. Only the present one's entries are used, so a choice depends on the
    /// position alone.
    age: u16,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    value: f32,
    age: u16,
    slides_left: u8,
}

impl Search {
    pub(super) fn new(options: &mut OptionReader, default_depth: u8) -> Result<Self> {
        Ok(Self {
            depth: options
                .about("The most slides in a line, the first included.")
                .number("depth", default_depth, 1..=12)?,
            cutoff: options
                .about("A line that is less likely than this goes no deeper.")
                .real("cutoff", 0.008, 1e-6..=1.0)?,
            cache: Vec::new(),
            age: 0,
        })
    }

    /// The value of each of these actions that is legal. The others have minus infinity.
    pub(super) fn values<G: Grid>(
        &mut self,
        position: &Position2048,
        actions: impl Iterator<Item = usize>,
        evaluator: &impl Evaluator<G>,
    ) -> Result<[f32; 4]> {
        if self.age == 0 && self.depth > 1 {
            self.cache = vec![Entry::default(); 1 << CACHE_BITS];
        }
        self.age += 1;
        let slides_left = self.depth - 1;
        let mut tree = Tree {
            search: self,
            evaluator,
            spawns: Spawns::new(position.four_percent()),
            going: Ok(()),
        };
        let mut values = [f32::NEG_INFINITY; 4];
        for action in actions {
            if let Some(after) = position.afterstate(action) {
                let (grid, points) = (G::new(&after), after.reward() as f32);
                values[action] = tree.slide_value(grid, points, slides_left, 1.0);
            }
        }
        let going = tree.going;
        self.age %= u16::MAX;
        going.map(|()| values)
    }
}

struct Tree<'a, E> {
    search: &'a mut Search,
    evaluator: &'a E,
    spawns: Spawns,
    going: Result<()>,
}

impl<E> Tree<'_, E> {
    /// The value of a slide that scored `points` and left `grid`.
    #[inline]
    fn slide_value<G: Grid>(
        &mut self,
        grid: G,
        points: f32,
        slides_left: u8,
        probability: f32,
    ) -> f32
    where
        E: Evaluator<G>,
    {
        let later = if slides_left == 0 || probability < self.search.cutoff {
            self.evaluator.evaluate(grid)
        } else {
            self.expected_value(grid, slides_left, probability)
        };
        if E::POINT == 0.0 {
            later
        } else {
            later + E::POINT * points
        }
    }

    fn expected_value<G: Grid>(&mut self, grid: G, slides_left: u8, probability: f32) -> f32
    where
        E: Evaluator<G>,
    {
        let (key, age) = (grid.key(), self.search.age);
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
        let entry = self.search.cache[slot];
        if (entry.key, entry.age) == (key, age) && entry.slides_left >= slides_left {
            return entry.value;
        }
        if slides_left > 2 && self.going.is_ok() {
            self.going = interrupt::check();
        }
        if self.going.is_err() {
            return 0.0;
        }
        let mut value = 0.0;
        grid.for_each_spawn(self.spawns, |spawned, chance| {
            let mut best = f32::MIN;
            G::for_each_slide(spawned, |slid, points| {
                let value = self.slide_value(slid, points, slides_left - 1, probability * chance);
                best = if value > best { value } else { best };
            });
            value += chance
                * if best == f32::MIN {
                    self.evaluator.loss()
                } else {
                    best
                };
        });
        self.search.cache[slot] = Entry {
            key,
            value,
            age,
            slides_left,
        };
        value
    }
}
