//! Guides the beam in SameGame to an empty board, whatever that scores.

use gridrules::Rng;
use gridrules::samegame::{SameGamePosition, Successor};

use super::jitter;
use super::search::{Child, Guide, Step};

const TERMS: usize = 7;

#[rustfmt::skip]
const WEIGHTS: [f32; TERMS] = [
    -1000.0, // colours with one tile left
       -1.0, // columns
        0.5, // vertical pairs
        0.3, // horizontal pairs
       -0.3, // squares
       -1.0, // isolated tiles
        0.4, // those of them that are nearly paired
];

#[inline(always)]
fn terms(next: &Successor) -> [u32; TERMS] {
    let (all, counts) = (next.all, next.color_counts);
    [
        counts.into_iter().map(|count| u32::from(count == 1)).sum(),
        all.columns,
        all.vertical_pairs,
        all.horizontal_pairs,
        all.squares,
        all.isolated,
        all.nearly_paired,
    ]
}

/// A level is the number of tiles, and a move gains those that it removes.
pub(crate) struct ClearingGuide {
    tiles: usize,
    weights: [f32; TERMS],
}

impl Guide for ClearingGuide {
    type Position = SameGamePosition;
    const DEFAULT_NODES: u64 = 12_000_000;

    fn new(root: &SameGamePosition) -> Self {
        Self {
            tiles: root.color_counts().into_iter().map(usize::from).sum(),
            weights: WEIGHTS,
        }
    }

    fn varied(&self, rng: &mut Rng) -> Self {
        let weights = WEIGHTS.map(|weight| weight * (1.0 + 0.5 * jitter(rng)));
        Self { weights, ..*self }
    }

    fn root_level(&self) -> usize {
        self.tiles
    }

    fn highest_gain(&self) -> Option<i32> {
        Some(self.tiles as i32)
    }

    fn expand(&self, position: &SameGamePosition, level: usize, mut visit: impl FnMut(Child)) {
        position.for_each_successor(
            #[inline(always)]
            |next| {
                let terms = terms(next).into_iter().zip(self.weights);
                let estimate = terms.map(|(term, weight)| term as f32 * weight).sum();
                visit(Child {
                    step: Step {
                        action: next.group.action as u16,
                        level: (level - next.group.size) as u16,
                        gain: next.group.size as i32,
                    },
                    estimate: (!next.is_over).then_some(estimate),
                    kind: next.floor_hash,
                });
            },
        );
    }
}
