//! Guides the beam in Cross Clear: first to a win, and then to one in few clicks.

use gridrules::crossclear::CrossClearPosition;
use gridrules::{Position, Rng};

use super::jitter;
use super::search::{Child, Guide, Step};
use crate::plan::after;

const CLICK: i32 = -10;
/// These two outweigh any number of clicks.
const WIN: i32 = 100_000_000;
const TILE_LEFT_IN_A_LOSS: i32 = -10_000;

pub(crate) struct CrossClearGuide {
    tiles: usize,
    /// The gain from each legal click that a board offers.
    freedom: f32,
}

impl Guide for CrossClearGuide {
    type Position = CrossClearPosition;
    const DEFAULT_NODES: u64 = 500_000;

    fn new(root: &CrossClearPosition) -> Self {
        Self {
            tiles: count_tiles(root),
            freedom: 1.0,
        }
    }

    fn varied(&self, rng: &mut Rng) -> Self {
        // From 1/20, which hurries, to 20, which keeps a crowded board alive.
        let scale = 1.0 + 19.0 * jitter(rng).abs();
        let freedom = if rng.below(2) == 0 {
            scale
        } else {
            1.0 / scale
        };
        Self { freedom, ..*self }
    }

    fn root_level(&self) -> usize {
        self.tiles
    }

    fn expand(&self, position: &CrossClearPosition, _level: usize, mut visit: impl FnMut(Child)) {
        for action in position.legal_actions() {
            let next = after(position, action);
            let tiles = count_tiles(&next);
            let at_end = match (next.is_won(), next.is_over()) {
                (true, _) => WIN,
                (false, true) => TILE_LEFT_IN_A_LOSS * tiles as i32,
                (false, false) => 0,
            };
            visit(Child {
                step: Step {
                    action: action as u16,
                    level: tiles as u16,
                    gain: CLICK + at_end,
                },
                estimate: (!next.is_over())
                    .then(|| self.freedom * next.legal_actions().len() as f32),
                kind: crc32fast::hash(next.cells()).into(),
            });
        }
    }
}

/// The clicks of a line with this gain. A loss counts one for each cell and each tile left, which is
/// more than any win takes.
pub(super) fn clicks(root: &CrossClearPosition, gain: f64) -> f64 {
    match gain > 0.0 {
        true => (gain - f64::from(WIN)) / f64::from(CLICK),
        false => root.cells().len() as f64 + (gain / f64::from(TILE_LEFT_IN_A_LOSS)).floor(),
    }
}

fn count_tiles(position: &CrossClearPosition) -> usize {
    position
        .cells()
        .iter()
        .map(|&cell| u16::from(cell != 0))
        .sum::<u16>()
        .into()
}
