//! Guides the beam in SameGame: gather the commonest colour into one group, take it, and clear the rest.

use gridrules::samegame::{SameGamePosition, Spread, Successor};
use gridrules::{Position, Rng};

use super::search::{Child, Guide, Line, Step};
use super::{Beam, jitter};
use crate::Result;
use crate::plan::after;

const TERMS: usize = 25;

/// Each term's weight at the start, when the saved colour is about to go, and after it has gone;
/// then how far a varied guide strays from those. They were tuned on dealt `standard` boards.
#[rustfmt::skip]
const WEIGHTS: [[f32; 4]; TERMS] = [
    [   1.17,    1.27,     0.2,     0.3], // the commonest colour's tiles, squared
    [   0.16,    0.13,     0.2,    0.15], // those of the other colours
    [ -247.0,  -294.0,  -530.0,    90.0], // colours with one tile left
    [  -11.0,   -23.0,   -18.0,    21.0], // columns
    [   24.0,    27.0,     7.0,    10.5], // the commonest colour's vertical pairs
    [   13.0,    35.0,     7.0,    10.5], // its horizontal pairs
    [  -14.0,   -28.0,     3.0,    10.5], // its squares
    [   -2.5,    13.0,   -16.0,    10.5], // its isolated tiles
    [    7.0,     4.0,     5.0,     7.5], // those of them that are nearly paired
    [  -26.0,   -29.0,   -11.0,    27.0], // the columns without it
    [    7.5,     7.0,     7.0,     6.0], // the other colours' vertical pairs
    [    3.0,     5.0,     2.0,     6.0], // their horizontal pairs
    [    1.5,    -1.5,     0.0,     6.0], // their squares
    [  -14.0,    -9.5,   -24.0,     6.0], // their isolated tiles
    [    6.0,     3.5,     9.0,     4.5], // those of them that are nearly paired
    [    3.5,     2.0,     0.0,     2.0], // the other tiles under the commonest colour
    [   -3.0,   -10.0,     0.0,     4.0], // those of them that are isolated
    [   -3.0,    -7.0,     0.0,     3.0], // the other tiles between two of its own
    [   -8.5,   -11.0,     0.0,     6.0], // those of them that are isolated
    [    4.5,     6.5,     0.0,     3.0], // the tiles of the columns without it
    [   -6.5,   -18.0,     0.0,     6.0], // those of them that are isolated
    [   10.0,    33.0,     0.0,    12.0], // the neighbouring columns where its heights overlap
    [  -0.81,     1.5,     0.0,     2.0], // the steps between its lowest tiles
    [  -63.0,    -6.0,     0.0,    25.0], // its runs of columns
    [   -3.0,   -10.0,   -10.0,     8.0], // the other colours' runs of columns
];

#[inline(always)]
fn terms(next: &Successor, spread: &Spread) -> [u32; TERMS] {
    let (all, main) = (next.all, next.commonest);
    let (mut most, mut potential, mut lone) = (0, 0, 0);
    for count in next.color_counts {
        most = most.max(count);
        potential += squared(count);
        lone += u32::from(count == 1);
    }
    [
        squared(most),
        potential - squared(most),
        lone,
        all.columns,
        main.vertical_pairs,
        main.horizontal_pairs,
        main.squares,
        main.isolated,
        main.nearly_paired,
        all.columns - main.columns,
        all.vertical_pairs - main.vertical_pairs,
        all.horizontal_pairs - main.horizontal_pairs,
        all.squares - main.squares,
        all.isolated - main.isolated,
        all.nearly_paired - main.nearly_paired,
        spread.under.tiles,
        spread.under.isolated,
        spread.between.tiles,
        spread.between.isolated,
        spread.apart.tiles,
        spread.apart.isolated,
        spread.overlaps,
        spread.steps,
        spread.runs,
        spread.all_runs - spread.runs,
    ]
}

/// About what a colour would score as one group.
#[inline(always)]
fn squared(tiles: u16) -> u32 {
    u32::from(tiles.saturating_sub(2)).pow(2)
}

/// A level is twice the tiles, plus 1 while the colour is still being saved. Boards from before and
/// after it goes are too unlike to compete.
pub(crate) struct SameGameGuide {
    tiles: usize,
    /// A group of this size ends the saving.
    large_group: usize,
    /// A move that would end it with fewer tiles than this is not offered.
    least_large_group: usize,
    by_level: Vec<[f32; TERMS]>,
}

#[inline(always)]
fn is_saving(level: usize) -> bool {
    level % 2 == 1
}

impl SameGameGuide {
    fn with_weights(tiles: usize, large_group: usize, weights: [[f32; 4]; TERMS]) -> Self {
        let at_level = |level: usize| {
            // The saved colour is due to go when three tenths of the tiles are left.
            let youth = ((level as f32 / (2 * tiles) as f32 - 0.3) / 0.7).max(0.0);
            weights.map(|[start, due, gone, _]| {
                if is_saving(level) {
                    due + youth * (start - due)
                } else {
                    gone
                }
            })
        };
        Self {
            tiles,
            large_group,
            least_large_group: 0,
            by_level: (0..=2 * tiles).map(at_level).collect(),
        }
    }

    /// The same guide with weights that stray up to `by` times as far as a varied one's.
    pub(super) fn shaken(&self, by: f32, rng: &mut Rng) -> Self {
        let weights =
            WEIGHTS.map(|weights| weights.map(|weight| weight + by * weights[3] * jitter(rng)));
        Self::with_weights(self.tiles, self.large_group, weights)
    }

    /// The same guide, whose lines end the saving with so many tiles or not at all.
    pub(super) fn demanding(self, least_large_group: usize) -> Self {
        Self {
            least_large_group,
            ..self
        }
    }

    #[inline(always)]
    fn ends_saving(&self, level: usize, group: usize) -> bool {
        is_saving(level) && group >= self.large_group
    }

    #[inline(always)]
    fn step(&self, level: usize, action: usize, group: usize, reward: i64) -> Step {
        Step {
            action: action as u16,
            level: (level - 2 * group - usize::from(self.ends_saving(level, group))) as u16,
            gain: reward as i32,
        }
    }

    /// The line of these legal actions.
    pub(super) fn line(&self, root: &SameGamePosition, actions: &[usize]) -> Line {
        let (mut position, mut level) = (*root, self.root_level());
        let step = |&action: &usize| {
            let reward = position.afterstate(action).map_or(0, |next| next.reward());
            let step = self.step(level, action, position.would_remove(action).len(), reward);
            (position, level) = (after(&position, action), step.level.into());
            step
        };
        actions.iter().map(step).collect()
    }

    /// How many moves of a line leave the colour saved, and the size of the group that ends that, or 0.
    pub(super) fn saving(&self, line: &Line) -> (usize, usize) {
        let levels = line.steps().iter().map(|step| usize::from(step.level));
        let mut before = self.root_level();
        for (moves, level) in levels.enumerate() {
            if !is_saving(level) {
                return (moves, (before - level) / 2);
            }
            before = level;
        }
        (line.len(), 0)
    }
}

impl Guide for SameGameGuide {
    type Position = SameGamePosition;
    const DEFAULT_NODES: u64 = 10_000_000;

    fn new(root: &SameGamePosition) -> Self {
        let counts = root.color_counts().map(usize::from);
        let most = counts.into_iter().fold(0, usize::max);
        Self::with_weights(counts.iter().sum(), most * 4 / 7, WEIGHTS)
    }

    fn varied(&self, rng: &mut Rng) -> Self {
        self.shaken(1.0, rng)
    }

    fn improve(&self, beam: Beam, root: &SameGamePosition, pilot: (Line, u64)) -> Result<Line> {
        beam.repair(self, root, pilot)
    }

    fn root_level(&self) -> usize {
        2 * self.tiles + 1
    }

    #[inline]
    fn expand(&self, position: &SameGamePosition, level: usize, mut visit: impl FnMut(Child)) {
        position.for_each_spread(
            #[inline(always)]
            |next, spread| {
                let size = next.group.size;
                if self.ends_saving(level, size) && size < self.least_large_group {
                    return;
                }
                let step = self.step(level, next.group.action, size, next.reward);
                let weights = &self.by_level[usize::from(step.level)];
                visit(Child {
                    step,
                    estimate: (!next.is_over).then_some(weighted_sum(terms(next, spread), weights)),
                    kind: next.floor_hash,
                });
            },
        );
    }
}

#[inline(always)]
fn weighted_sum(terms: [u32; TERMS], weights: &[f32; TERMS]) -> f32 {
    // Four sums, so that the additions need not wait for one another.
    let mut sums = [0.0; 4];
    for at in 0..TERMS {
        sums[at % 4] += terms[at].cast_signed() as f32 * weights[at];
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
