//! Improves a line by searching again from ever longer prefixes of it.

use gridrules::Rng;

use super::search::{self, Guide, Line};
use super::{BEAMS_A_ROUND, Beam, is_unbeatable, jitter};
use crate::{Result, parallel};

/// Bounds the memory, to about 100 MB a thread.
const MAX_WIDTH: u64 = 2000;

impl Beam {
    pub(super) fn restart<G: Guide>(
        self,
        guide: &G,
        root: &G::Position,
        (mut best, pilot_nodes): (Line, u64),
    ) -> Result<Line> {
        // More nodes go half into wider beams and half into more of them, but at least two rounds fit.
        let pilots = self.budget::<G>() / pilot_nodes;
        let width = (4 * pilots.isqrt())
            .min(pilots / (2 * BEAMS_A_ROUND as u64))
            .min(MAX_WIDTH) as usize;
        if width == 0 {
            return Ok(best);
        }
        let (budget, mut spent, mut beams) = (self.budget::<G>(), pilot_nodes, 0);
        while spent < budget && !is_unbeatable(guide, &best) {
            let progress = spent as f32 / budget as f32;
            let round = parallel::map(BEAMS_A_ROUND, self.threads, |beam| {
                let rng = &mut Rng::new(self.seed, beams + beam as u64);
                // The prefix grows to about two thirds of the line as the budget is spent.
                let share = 0.7 * progress + 0.07 * (jitter(rng) - 1.0);
                let prefix = best.prefix((share * best.len() as f32) as usize);
                search::best_line(&guide.varied(rng), root, &prefix, width)
            })?;
            for (line, nodes) in round {
                (spent, beams) = (spent + nodes, beams + 1);
                if line.gain >= best.gain {
                    best = line;
                }
            }
        }
        Ok(best)
    }
}
