//! What each first move is worth.

use gridrules::Position;

use super::Beam;
use super::search::{self, Child, Guide, Line};
use crate::grade::Appraisal;
use crate::plan::after;
use crate::{Result, Values};

/// The lines that give the moves their values may take this many nodes, whatever the budget.
const LEAST_NODES: u64 = 1_000_000;

/// A distinct first move.
struct Opening {
    action: usize,
    /// What the move itself gains.
    gain: i32,
    value: f64,
    /// Whether the value is that of a whole game, and not an estimate.
    is_line: bool,
}

impl Beam {
    /// The line that it would play is sought too, and is seldom beaten.
    pub(super) fn write_values<G: Guide>(self, root: &G::Position, values: Values) -> Result<()> {
        let (played, nodes) = (
            self.search::<G>(root)?.0,
            self.budget::<G>().max(LEAST_NODES),
        );
        for Opening { action, value, .. } in self.openings::<G>(root, &played, nodes)? {
            twins(root, action).for_each(|action| values[action] = value);
        }
        Ok(())
    }

    /// Each asked move gets all the nodes, as its own line had.
    pub(super) fn appraisal<G: Guide>(
        self,
        root: &G::Position,
        asked: &[usize],
        worth: impl Fn(f64) -> f64,
    ) -> Result<Appraisal<usize>> {
        let (played, _) = self.search::<G>(root)?;
        let (best, most) = (played.actions()[0], f64::from(played.gain));
        let mut found = Appraisal {
            best,
            aim: None,
            shortfalls: vec![0.0; asked.len()],
            quick: Vec::new(),
        };
        let is_own = |action| after(root, action) == after(root, best);
        if asked.iter().all(|&action| is_own(action)) {
            return Ok(found);
        }
        let openings = self.openings::<G>(root, &played, self.budget::<G>())?;
        for own in &openings {
            let twins = Vec::from_iter(twins(root, own.action));
            (found.quick).extend(twins.iter().map(|&action| (action, own.value)));
            for (&action, shortfall) in asked.iter().zip(&mut found.shortfalls) {
                if twins.contains(&action) && !is_own(action) {
                    let full = f64::from(own.gain + self.gain_after::<G>(root, action)?);
                    let value = if own.is_line {
                        full.max(own.value)
                    } else {
                        full
                    };
                    *shortfall = worth(most) - worth(value);
                }
            }
        }
        Ok(found)
    }

    /// The moves share the nodes. On a large board only the most promising get a line, and the rest
    /// rank below them.
    fn openings<G: Guide>(
        self,
        root: &G::Position,
        played: &Line,
        most_nodes: u64,
    ) -> Result<Vec<Opening>> {
        let (guide, own, mut children) = (G::new(root), played.actions()[0], Vec::new());
        guide.expand(root, guide.root_level(), |child| children.push(child));
        let promise = |child: &Child| match child.estimate {
            Some(estimate) if usize::from(child.step.action) != own => {
                child.step.gain as f32 + estimate
            }
            _ => f32::INFINITY,
        };
        children.sort_by(|a, b| promise(b).total_cmp(&promise(a)));

        let (_, nodes_a_line) = search::best_line(&guide, root, &Line::default(), 1)?;
        let affordable = most_nodes / nodes_a_line;
        let certain = children.partition_point(|child| promise(child).is_infinite());
        let searched = (certain + affordable.max(1) as usize).min(children.len());
        let nodes = Some(self.budget::<G>() / searched as u64);
        let mut lowest = f64::INFINITY;
        let opening = |(rank, child): (usize, &Child)| {
            let (action, gain, is_line) =
                (child.step.action.into(), child.step.gain, rank < searched);
            let value = if is_line {
                let found = gain + Self { nodes, ..self }.gain_after::<G>(root, action)?;
                let found = if action == own {
                    found.max(played.gain)
                } else {
                    found
                };
                lowest = lowest.min(found.into());
                found.into()
            } else {
                lowest - 1.0 - f64::from(promise(&children[searched - 1]) - promise(child)).round()
            };
            Ok(Opening {
                action,
                gain,
                value,
                is_line,
            })
        };
        children.iter().enumerate().map(opening).collect()
    }

    /// What the best line that it finds after an action gains.
    fn gain_after<G: Guide>(self, root: &G::Position, action: usize) -> Result<i32> {
        let next = after(root, action);
        Ok(if next.is_over() {
            0
        } else {
            self.search::<G>(&next)?.0.gain
        })
    }
}

/// An action and the others that do the same: in SameGame, each tile of its group.
fn twins(root: &impl Position, action: usize) -> impl Iterator<Item = usize> {
    let cells = root.would_remove(action).into_iter();
    cells
        .filter(move |&cell| cell != action && root.is_legal(cell))
        .chain([action])
}
