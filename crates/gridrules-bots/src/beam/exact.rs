//! Tries every line of a small board, which proves the best one.

use rustc_hash::FxHashMap;

use super::search::{Child, Guide, Line, Step};
use crate::plan::after;

/// The best line, unless finding it takes more than so many moves to look at.
pub(super) fn best_line<G: Guide>(guide: &G, root: &G::Position, nodes: u64) -> Option<Line> {
    let mut solver = Solver {
        guide,
        nodes_left: nodes,
        solved: FxHashMap::default(),
    };
    solver.most_gain(root, guide.root_level(), 0)?;
    let mut position = *root;
    let steps = std::iter::from_fn(|| {
        let (_, step) = *solver.solved.get(&position)?;
        position = after(&position, step.action.into());
        Some(step)
    });
    Some(steps.collect())
}

struct Solver<'a, G: Guide> {
    guide: &'a G,
    nodes_left: u64,
    /// What the rest of the game gains, and its first step.
    solved: FxHashMap<G::Position, (i32, Step)>,
}

impl<G: Guide> Solver<'_, G> {
    /// Keeps the stack small, for hosts such as Excel.
    const DEEPEST: usize = 40;

    fn most_gain(&mut self, position: &G::Position, level: usize, depth: usize) -> Option<i32> {
        if let Some(&(gain, _)) = self.solved.get(position) {
            return Some(gain);
        }
        let mut children = Vec::new();
        (self.guide).expand(position, level, |child| children.push(child));
        self.nodes_left = self.nodes_left.checked_sub(children.len() as u64)?;
        let mut best: Option<(i32, Step)> = None;
        for Child { step, estimate, .. } in children {
            let later = match estimate {
                None => 0,
                Some(_) if depth == Self::DEEPEST => return None,
                Some(_) => {
                    let next = after(position, step.action.into());
                    self.most_gain(&next, step.level.into(), depth + 1)?
                }
            };
            if best.is_none_or(|(most, _)| step.gain + later > most) {
                best = Some((step.gain + later, step));
            }
        }
        self.solved.try_reserve(1).ok()?;
        self.solved.insert(*position, best?);
        Some(best?.0)
    }
}
