//! The beam over the falling piece, hold and the previews.

use gridrules::interrupt;
use gridrules::kernel::vectorise;
use gridrules::tetris::{Bitboard, Defence, GuidelinePosition, Piece, Placement};
use rustc_hash::FxHashSet;

use super::line::{Course, Judge, Node};
use super::stacks::{LANES, Setting, Stacks};
use super::taste::Taste;
use crate::Result;
use crate::strategy::{Rated, best};

/// What a move loses for each piece by which its best line fell out of the beam early.
const DROPPED_OUT: f32 = 1e3;
pub(super) const LOSS: f32 = -1e6;

/// What to search.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) taste: &'a Taste,
    pub(super) width: usize,
    pub(super) previews: usize,
    pub(super) position: &'a GuidelinePosition,
    pub(super) defence: &'a Defence,
    pub(super) rival: Option<Course>,
    /// The only first moves to try, if not all.
    pub(super) among: Option<&'a [Placement]>,
}

pub(super) struct Found {
    /// Each placement, with the value of the best line that it starts.
    pub(super) moves: Rated,
    /// The one to play, which is settled as soon as all lines start alike.
    pub(super) choice: Placement,
    /// That of the best line.
    pub(super) course: Course,
}

/// A node that is built again only if it is among the best.
#[derive(Clone, Copy)]
struct Candidate {
    value: f32,
    parent: u32,
    placement: Placement,
    spare: Option<Piece>,
}

/// The children of one level of the beam.
struct Level<'a> {
    judge: Judge<'a>,
    width: usize,
    stacks: Stacks,
    /// Those in the lanes of `stacks`, which have no value yet.
    pending: Vec<Candidate>,
    candidates: Vec<Candidate>,
    /// What a candidate must be worth more than.
    least: f32,
}

impl Search<'_> {
    /// The same with no more than so many previews.
    pub(super) fn seeing(self, previews: usize) -> Self {
        let previews = self.previews.min(previews);
        Self { previews, ..self }
    }

    /// With `only_best`, it stops once its choice is settled, so the values are not to be trusted.
    pub(super) fn run(&self, only_best: bool) -> Result<Found> {
        let position = self.position;
        let (falling, queue) = (
            position.falling().expect("the game is not over").piece,
            position.queue(),
        );
        let mut pieces = queue[..self.previews].iter().copied();
        // Whichever of the two the first move leaves is the spare.
        let other = position.held().or_else(|| pieces.next());
        let pieces: Vec<Piece> = pieces.collect();
        let (own, held) = (position.placements(), position.hold_placements());
        let held = held.iter().filter(|_| other.is_some());
        let mut moves: Rated = own
            .iter()
            .chain(held)
            .filter(|placement| self.among.is_none_or(|among| among.contains(placement)))
            .map(|placement| (placement, LOSS))
            .collect();

        let root = Node::root(position, self.defence);
        let mut beam = vec![root; moves.len()];
        (0..)
            .zip(&mut beam)
            .for_each(|(first, node)| node.first = first);
        let mut level = Level {
            judge: Judge::new(self.taste, position.rule_set(), self.defence, self.rival),
            width: self.width.max(moves.len()),
            stacks: Stacks::EMPTY,
            pending: Vec::with_capacity(LANES),
            candidates: Vec::new(),
            least: f32::NEG_INFINITY,
        };
        for (parent, &(placement, _)) in (0..).zip(&moves) {
            let spare = if placement.holds() {
                Some(falling)
            } else {
                other
            };
            if level.judge.survives(&placement) {
                let node = level.judge.after(&root, &placement, spare);
                let setting = level.judge.setting(&node.tally, &pieces);
                level.add(parent, placement, spare, &node.board, setting);
            }
        }
        let (mut course, mut choice) = (root.course, None);
        for depth in 0..=pieces.len() {
            let later = &pieces[depth..];
            level.finish();
            let listed = if depth == 0 { moves.len() } else { self.width };
            for candidate in level.candidates.iter().take(listed).rev() {
                let first = beam[candidate.parent as usize].first;
                moves[usize::from(first)].1 = candidate.value - DROPPED_OUT * later.len() as f32;
            }
            level.width = if later.is_empty() { 1 } else { self.width };
            beam = level.distinct(&beam);
            let Some(top) = beam.first() else { break };
            course = top.course;
            if choice.is_none() && beam.iter().all(|node| node.first == top.first) {
                choice = Some(best(moves.iter().copied()));
            }
            if later.is_empty() || only_best && choice.is_some() {
                break;
            }
            for (parent, node) in (0..).zip(&beam) {
                if parent % 256 == 0 {
                    interrupt::check()?;
                }
                vectorise(
                    #[inline(always)]
                    || level.expand(node, parent, later[0], &later[1..]),
                );
            }
        }
        Ok(Found {
            choice: choice.unwrap_or_else(|| best(moves.iter().copied())),
            moves,
            course,
        })
    }
}

impl Level<'_> {
    #[inline(always)]
    fn expand(&mut self, node: &Node, parent: u32, next: Piece, later: &[Piece]) {
        let swapped = node.tally.spare.filter(|&spare| spare != next);
        let is_low = node.board.height() <= 16;
        for (piece, spare) in [(Some(next), node.tally.spare), (swapped, Some(next))] {
            let Some(piece) = piece else { continue };
            let quiet = self
                .judge
                .setting(&self.judge.quiet(node, piece, spare), later);
            let placements = node.board.placements(piece);
            for placement in placements.iter() {
                if !is_low && !self.judge.survives(&placement) {
                    continue;
                }
                let mut board = node.board;
                let setting = if board.place(&placement) == 0 {
                    quiet
                } else {
                    let tally = self.judge.clearing(node, &placement, &board, spare);
                    self.judge.setting(&tally, later)
                };
                self.add(parent, placement, spare, &board, setting);
            }
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        parent: u32,
        placement: Placement,
        spare: Option<Piece>,
        board: &Bitboard,
        setting: Setting,
    ) {
        self.stacks
            .set(self.pending.len() % LANES, board.columns(), setting);
        self.pending.push(Candidate {
            value: 0.0,
            parent,
            placement,
            spare,
        });
        if self.pending.len() == LANES {
            self.value_pending();
        }
    }

    #[inline(never)]
    fn value_pending(&mut self) {
        let (stacks, taste) = (&mut self.stacks, self.judge.taste);
        let values = vectorise(
            #[inline(always)]
            || *stacks.values(taste),
        );
        for (candidate, value) in self.pending.drain(..).zip(values) {
            if value > self.least {
                self.candidates.push(Candidate { value, ..candidate });
            }
        }
        if self.candidates.len() > 4 * self.width {
            self.keep_best();
        }
    }

    /// Leaves the best candidates, the best first.
    fn finish(&mut self) {
        if !self.pending.is_empty() {
            self.value_pending();
        }
        if self.candidates.len() > 2 * self.width {
            self.keep_best();
        }
        // A stable sort, so that ties go the same way in every release of Rust.
        self.candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
    }

    /// Keeps twice the width, since many lines lead to the same node.
    fn keep_best(&mut self) {
        let mut values: Vec<f32> = self
            .candidates
            .iter()
            .map(|candidate| candidate.value)
            .collect();
        let mut ties = 2 * self.width;
        let least = *values.select_nth_unstable_by(ties, |a, b| b.total_cmp(a)).1;
        self.candidates.retain(|candidate| {
            let is_kept_tie = candidate.value == least && ties > 0;
            ties -= usize::from(is_kept_tie);
            candidate.value > least || is_kept_tie
        });
        self.least = least;
    }

    /// Takes the first `width` different nodes of the candidates, and so begins the next level.
    fn distinct(&mut self, parents: &[Node]) -> Vec<Node> {
        let mut seen = FxHashSet::with_capacity_and_hasher(
            self.width.min(self.candidates.len()),
            Default::default(),
        );
        self.least = f32::NEG_INFINITY;
        (self.candidates.drain(..))
            .map(|own| {
                self.judge
                    .after(&parents[own.parent as usize], &own.placement, own.spare)
            })
            .filter(|Node { board, tally, .. }| {
                seen.insert((
                    *board.columns(),
                    tally.streak,
                    tally.spare,
                    tally.waiting,
                    tally.risen,
                ))
            })
            .take(self.width)
            .collect()
    }
}

impl Found {
    /// The value of the best line.
    pub(super) fn most(&self) -> f32 {
        self.moves
            .iter()
            .map(|&(_, value)| value)
            .fold(LOSS, f32::max)
    }
}
