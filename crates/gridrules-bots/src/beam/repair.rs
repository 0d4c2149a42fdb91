//! Improves SameGame lines by repair, which is Shaw's large neighbourhood search (1998): leave out the
//! moves of a few columns, repeat the rest, and let a narrow beam finish the game.
//!
//! How far repairs get depends on the line that they start from. So there is a pool of lines, from
//! which the worst keep dropping out.

use gridrules::samegame::SameGamePosition;
use gridrules::{Position, Rng};

use super::samegame::SameGameGuide;
use super::search::{self, Guide, Line};
use super::{BEAMS_A_ROUND, Beam, tracked};
use crate::{Result, parallel};

const MAX_WIDTH: u64 = 100;
const MAX_POOL: u64 = 200;
/// In a round, each line has a turn of at least one repair.
const ROUNDS: u64 = 100;
/// The share of the nodes after which one line is left.
const CHOSEN_BY: f32 = 0.7;
const MOST_COLUMNS: usize = 3;
/// One repair in so many changes only the moves around the large group and after it.
const REPAIRS_AN_ENDING: usize = 7;
/// A repair whose large group would lose more tiles than this is not worth finishing.
const SPARE_TILES: usize = 2;
/// The nodes that take as long as repeating one move.
const NODES_A_REPEAT: u64 = 6;

impl Beam {
    pub(super) fn repair(
        self,
        guide: &SameGameGuide,
        root: &SameGamePosition,
        (mut best, mut spent): (Line, u64),
    ) -> Result<Line> {
        let budget = self.budget::<SameGameGuide>();
        let pilots = budget / spent;
        if pilots < 2 {
            return Ok(best);
        }
        // More nodes go half into wider beams and half into more lines. The pool takes up to a quarter.
        let width = (pilots.isqrt() / 2).clamp(1, MAX_WIDTH);
        let first_pool = (pilots / 4 / width).clamp(1, MAX_POOL) as usize;
        let width = width as usize;

        let firsts = parallel::map(first_pool, self.threads, |line| {
            let guide = guide.varied(&mut Rng::new(self.seed, line as u64));
            search::best_line(&guide, root, &Line::default(), width)
        })?;
        let (mut pool, mut turns) = (Vec::new(), first_pool as u64);
        for (line, nodes) in firsts {
            spent += nodes;
            keep_better(&mut best, &line);
            pool.push(line);
        }
        let before_repairs = spent;
        while spent < budget {
            let progress = (spent - before_repairs) as f32 / (budget - before_repairs) as f32;
            let repairs = Repairs {
                guide,
                root,
                width,
                last_move_share: 0.05 + 0.95 * libm::powf(progress, 5.0),
            };
            pool.sort_by(|a, b| repairs.merit(b).total_cmp(&repairs.merit(a)));
            let size = libm::powf(first_pool as f32, 1.0 - progress / CHOSEN_BY);
            pool.truncate((size.round() as usize).max(1));

            let count = pool.len().max(BEAMS_A_ROUND);
            let round = parallel::map(count, self.threads, |turn| {
                let rng = &mut Rng::new(self.seed, turns + turn as u64);
                repairs.turn(
                    &pool[turn % pool.len()],
                    budget / ROUNDS / count as u64,
                    rng,
                )
            })?;
            for (index, turn) in (0..pool.len()).cycle().zip(round) {
                (spent, turns) = (spent + turn.nodes, turns + 1);
                keep_better(&mut best, &turn.best);
                if repairs.merit(&turn.line) >= repairs.merit(&pool[index]) {
                    pool[index] = turn.line;
                }
            }
        }
        Ok(best)
    }
}

fn keep_better(best: &mut Line, line: &Line) {
    if line.gain > best.gain {
        best.clone_from(line);
    }
}

struct Repairs<'a> {
    guide: &'a SameGameGuide,
    root: &'a SameGamePosition,
    width: usize,
    /// How much the last move counts. At first that is little, or the bonus for one lucky empty board
    /// would stop every repair that gathers more tiles.
    last_move_share: f32,
}

/// What some repairs made of a line.
struct Turn {
    line: Line,
    /// The one with the most points, which need not have the most merit.
    best: Line,
    nodes: u64,
}

impl Repairs<'_> {
    fn merit(&self, line: &Line) -> f32 {
        // The large group always counts in full.
        let after_it = line.steps().iter().skip(self.guide.saving(line).0 + 1);
        let last = after_it.last().map_or(0, |step| step.gain);
        line.gain as f32 - (1.0 - self.last_move_share) * last as f32
    }

    fn turn(&self, line: &Line, nodes: u64, rng: &mut Rng) -> Result<Turn> {
        let mut turn = Turn {
            line: line.clone(),
            best: line.clone(),
            nodes: 0,
        };
        while turn.nodes <= nodes {
            let (repaired, nodes) = self.repaired(&turn.line, rng)?;
            turn.nodes += nodes + NODES_A_REPEAT * turn.line.len() as u64;
            let Some(repaired) = repaired else { continue };
            keep_better(&mut turn.best, &repaired);
            if self.merit(&repaired) >= self.merit(&turn.line) {
                turn.line = repaired;
            }
        }
        Ok(turn)
    }

    fn repaired(&self, line: &Line, rng: &mut Rng) -> Result<(Option<Line>, u64)> {
        let (saving, large_group) = self.guide.saving(line);
        let guide = self.guide.shaken(0.5, rng);
        let guide = guide.demanding(large_group.saturating_sub(SPARE_TILES));
        let mut below = |count: usize| rng.below(count as u32) as usize;
        if below(REPAIRS_AN_ENDING) == 0 {
            let prefix = line.prefix((saving + 3).saturating_sub(below(12)));
            return search::try_line(&guide, self.root, &prefix, self.width);
        }
        let count = 1 + below(MOST_COLUMNS);
        // The edges are as likely to be among the columns as the middle is.
        let end = 1 + below(self.root.cols() + count - 1);
        let columns = end.saturating_sub(count)..end;
        // A third of the repairs start with the game.
        let moves = below(saving + 1).saturating_sub(saving / 3);
        let kept = tracked::without(self.root, &line.actions()[..saving], columns, moves);
        let prefix = guide.line(self.root, &kept);
        search::try_line(&guide, self.root, &prefix, self.width.div_ceil(2))
    }
}
