//! Expectimax over afterstates, with a cut-off for unlikely lines and a cache.

use gridrules::traits::OptionReader;
use gridrules::twenty48::Position2048;
use gridrules::{Position, interrupt};

use super::Spawns;
use super::grid::Grid;
use crate::Result;

const CACHE_BITS: u32 = 15;
/// A slide whose estimate is below this share of the best value so far is not searched.
const HOPELESS: f32 = 0.9;
/// Any other that looks worse counts as this likely, so its lines end sooner.
const DOUBTFUL: f32 = 0.1;

/// Estimates the boards where the search ends.
pub(super) trait Evaluator<G> {
    /// The value of a point scored on the way.
    const POINT: f32;
    /// Whether its estimates are points to come, good enough to say which slides deserve a search.
    const GUIDES: bool = false;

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
    /// How many halvings its line's probability was from 1, where slides are guided.
    rarity: u8,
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
            self.estimate(grid)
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
        let entry = self.search.cache[slot(key)];
        let rarity =
            u8::from(E::GUIDES) * 127_u32.saturating_sub(probability.to_bits() >> 23) as u8;
        if (entry.key, entry.age) == (key, age)
            && entry.slides_left >= slides_left
            && entry.rarity <= rarity + 1
        {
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
            let (slides_left, probability) = (slides_left - 1, probability * chance);
            let mut best = f32::MIN;
            if E::GUIDES && slides_left > 0 && probability >= self.search.cutoff {
                best = self.guided_value::<G>(spawned, slides_left, probability);
            } else {
                G::for_each_slide(spawned, |slid, points| {
                    let value = self.slide_value(slid, points, slides_left, probability);
                    best = if value > best { value } else { best };
                });
            }
            value += chance
                * if best == f32::MIN {
                    self.evaluator.loss()
                } else {
                    best
                };
        });
        self.search.cache[slot(key)] = Entry {
            key,
            value,
            age,
            slides_left,
            rarity,
        };
        value
    }

    /// The value of the best slide, with the effort spent on those that look best.
    fn guided_value<G: Grid>(
        &mut self,
        spawned: G::Spawned,
        slides_left: u8,
        probability: f32,
    ) -> f32
    where
        E: Evaluator<G>,
    {
        let (mut slides, mut count) = ([(f32::MIN, None); 4], 0);
        G::for_each_slide(spawned, |slid, points| {
            slides[count] = (points + self.estimate(slid), Some((slid, points)));
            count += 1;
        });
        slides.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = f32::MIN;
        for (estimate, slide) in slides {
            if let Some((slid, points)) = slide
                && (best <= 0.0 || estimate > HOPELESS * best)
            {
                let share = if estimate < best { DOUBTFUL } else { 1.0 };
                best =
                    best.max(points + self.expected_value(slid, slides_left, share * probability));
            }
        }
        best
    }

    /// The evaluator's estimate, or a better one. A network takes far longer than the cache does.
    #[inline]
    fn estimate<G: Grid>(&mut self, grid: G) -> f32
    where
        E: Evaluator<G>,
    {
        let (key, age) = (grid.key(), self.search.age);
        let Some(entry) = self.search.cache.get_mut(slot(key)).filter(|_| E::GUIDES) else {
            return self.evaluator.evaluate(grid);
        };
        if (entry.key, entry.age) == (key, age) {
            return entry.value;
        }
        let value = self.evaluator.evaluate(grid);
        if entry.age != age || entry.slides_left == 0 {
            *entry = Entry {
                key,
                value,
                age,
                ..Entry::default()
            };
        }
        value
    }
}

fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize
}
