//! One beam search. Its levels count tiles rather than moves, so only boards of one size compete.

use std::rc::Rc;

use gridrules::{Position, Rng};
use gridrules::{interrupt, memory};

use super::level::{Candidate, Level};
use super::{BEAMS_A_ROUND, Beam};
use crate::plan::after;
use crate::{Error, ErrorKind, Result};

/// Asking for memory takes longer than a narrow beam's level does.
const NODES_A_CHECK: usize = 64;

/// What the search needs to know of a game.
pub(super) trait Guide: Sync + Sized {
    type Position: Position;
    const DEFAULT_NODES: u64;

    fn new(root: &Self::Position) -> Self;
    /// The same guide with somewhat different weights.
    fn varied(&self, rng: &mut Rng) -> Self;
    /// The best line that the bot's nodes find, given one narrow beam's line and its nodes.
    fn improve(&self, beam: Beam, root: &Self::Position, pilot: (Line, u64)) -> Result<Line> {
        beam.restart(self, root, pilot)
    }
    /// The level of the root. Each move leads to a lower one.
    fn root_level(&self) -> usize;
    /// A gain that no line passes, so that one which reaches it ends the search.
    fn highest_gain(&self) -> Option<i32> {
        None
    }
    /// Calls `visit` with each distinct move from a position at this level.
    fn expand(&self, position: &Self::Position, level: usize, visit: impl FnMut(Child));
}

pub(crate) struct Child {
    pub(super) step: Step,
    /// What the rest of the game may gain, or `None` once it is over.
    pub(super) estimate: Option<f32>,
    /// A level keeps only the best of the boards that share this.
    pub(super) kind: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) action: u16,
    /// The level that it leads to.
    pub(super) level: u16,
    /// What it adds to the total that the search makes as high as it can.
    pub(super) gain: i32,
}

/// Moves from the root.
#[derive(Clone, Default)]
pub(super) struct Line {
    steps: Vec<Step>,
    pub(super) gain: i32,
}

impl Line {
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Its first moves, always without the last.
    pub(super) fn prefix(&self, length: usize) -> Self {
        let steps = &self.steps[..length.min(self.len() - 1)];
        steps.iter().copied().collect()
    }

    pub(super) fn actions(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.action.into()).collect()
    }
}

impl FromIterator<Step> for Line {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        let steps = Vec::from_iter(steps);
        Self {
            gain: steps.iter().map(|step| step.gain).sum(),
            steps,
        }
    }
}

/// A board that a level kept. It lives as long as any candidate that comes from it.
struct Node<P> {
    position: P,
    gain: i32,
    /// Its place in the search's trail.
    mark: Option<u32>,
}

/// [`try_line`], for a guide that offers every move.
pub(super) fn best_line<G: Guide>(
    guide: &G,
    root: &G::Position,
    prefix: &Line,
    width: usize,
) -> Result<(Line, u64)> {
    let (line, nodes) = try_line(guide, root, prefix, width)?;
    Ok((line.expect("a game that is not over has a line"), nodes))
}

/// The best whole game that it finds after `prefix`, with the count of moves that it looked at.
pub(super) fn try_line<G: Guide>(
    guide: &G,
    root: &G::Position,
    prefix: &Line,
    width: usize,
) -> Result<(Option<Line>, u64)> {
    let position = prefix
        .actions()
        .into_iter()
        .fold(*root, |position, action| after(&position, action));
    let top = prefix
        .steps
        .last()
        .map_or(guide.root_level(), |step| step.level.into());
    let what = format_args!("a beam of {width} boards: give it fewer nodes");
    let too_wide = |_| Error::out_of_memory(ErrorKind::Game, what);
    let levels = (0..top).map(|_| Level::<(Rc<Node<_>>, Step)>::new(width));
    let mut levels: Vec<_> = levels.collect::<Result<_, _>>().map_err(too_wide)?;
    // Each kept node's last step, and the mark of the node before it.
    let mut trail: Vec<(Option<u32>, Step)> =
        memory::with_capacity(top * width).map_err(too_wide)?;
    let mut kept = vec![Rc::new(Node {
        position,
        gain: prefix.gain,
        mark: None,
    })];
    let mut best: Option<(i32, Option<u32>, Step)> = None;
    // `room` is how many nodes there is known to be memory for.
    let (mut nodes, mut room) = (0, 0);
    loop {
        if trail.len() + width > room {
            // The round's other beams may be making their nodes too. Only narrow ones come in larger rounds.
            let more = width.max(NODES_A_CHECK);
            let bytes = BEAMS_A_ROUND * more * size_of::<Node<G::Position>>();
            memory::check_room(bytes, ErrorKind::Game, what)?;
            room = trail.len() + more;
        }
        for node in kept.drain(..) {
            guide.expand(
                &node.position,
                levels.len(),
                #[inline(always)]
                |Child {
                     step,
                     estimate,
                     kind,
                 }| {
                    nodes += 1;
                    let gain = node.gain + step.gain;
                    match estimate {
                        Some(estimate) => {
                            let (level, promise) =
                                (&mut levels[usize::from(step.level)], gain as f32 + estimate);
                            if level.wants(promise) {
                                level.add(Candidate {
                                    promise,
                                    kind,
                                    item: (Rc::clone(&node), step),
                                });
                            }
                        }
                        None if best.is_none_or(|(most, ..)| gain > most) => {
                            best = Some((gain, node.mark, step))
                        }
                        None => {}
                    }
                },
            );
        }
        let Some(level) = levels.pop() else { break };
        kept.extend(level.into_best().map(|(parent, step)| {
            trail.push((parent.mark, step));
            Rc::new(Node {
                position: after(&parent.position, step.action.into()),
                gain: parent.gain + step.gain,
                mark: Some(trail.len() as u32 - 1),
            })
        }));
        interrupt::check()?;
    }
    let Some((gain, mark, last)) = best else {
        return Ok((None, nodes));
    };
    let backwards =
        std::iter::successors(Some((mark, last)), |&(mark, _)| Some(trail[mark? as usize]));
    let mut steps = prefix.steps.clone();
    steps.extend(backwards.map(|(_, step)| step));
    steps[prefix.len()..].reverse();
    Ok((Some(Line { steps, gain }), nodes))
}
