//! Plays modern Tetris for attack: a beam search over the falling piece, hold and the previews.

mod features;
mod stack;
mod train;

use gridrules::kernel::vectorise;
use gridrules::tetris::{Bitboard, Clear, GuidelinePosition, Piece, Placement, Streak};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position, interrupt};
use rustc_hash::FxHashSet;

use self::features::{FEATURES, Taste};
pub(crate) use self::train::AttackTraining;
use super::modern::Modern;
use crate::strategy::{Choice, Rated, Strategy, best};
use crate::weights::{Form, Learnt};
use crate::{Result, Values};

const PREVIEWS: usize = 5;
/// What a move loses for each piece by which its best line fell out of the beam early.
const DROPPED_OUT: f32 = 1e3;
const LOSS: f32 = -1e6;

#[derive(Clone)]
pub(crate) struct Attacker {
    taste: Taste,
    width: usize,
    previews: usize,
}

/// A board after some locks.
#[derive(Clone, Copy)]
struct Node {
    board: Bitboard,
    streak: Streak,
    /// The piece that can be played instead of the next. With hold empty, that is the falling one.
    spare: Option<Piece>,
    /// The value of the locks so far.
    earned: f32,
    /// The index of the move that the line starts with.
    first: u16,
}

/// A node that is built again only if it is among the best.
#[derive(Clone, Copy)]
struct Candidate {
    value: f32,
    parent: u32,
    placement: Placement,
    spare: Option<Piece>,
}

impl Strategy for Attacker {
    const PLAYS: &str = "Tetris with the presets guideline and placements";

    type Position<'a> = Modern<'a>;

    fn new(options: &mut OptionReader, _: u64, weights: Option<&Learnt>) -> Result<Self> {
        Ok(Self {
            taste: weights.map_or(Taste::TUNED, |learnt| Taste(learnt.numbers())),
            width: read_width(options, 600)?,
            previews: (options.about("How many previews it looks at.")).number(
                "previews",
                PREVIEWS,
                0..=PREVIEWS,
            )?,
        })
    }

    fn recognise(position: &AnyPosition) -> Option<Modern<'_>> {
        Modern::of(position)
    }

    fn choose(&mut self, position: Modern) -> Result<Choice> {
        Ok(position.playing(&self.best(position.guideline())?))
    }

    /// A key is worth the best placement whose shortest keys start with it.
    fn evaluate(&mut self, position: Modern, values: Values) -> Result<()> {
        if let Modern::Keys(own) = position {
            own.legal_actions()
                .iter()
                .for_each(|key| values[key] = LOSS.into());
        }
        for (placement, value) in self.rate(position.guideline())? {
            let action = match position {
                Modern::Keys(own) => own.keys(&placement).map(|keys| keys[0]),
                Modern::Placements(_) => placement.action(),
            };
            if let Some(action) = action {
                values[action] = values[action].max(value.into());
            }
        }
        Ok(())
    }

    fn place(&mut self, position: Modern) -> Result<Option<Placement>> {
        self.best(position.guideline()).map(Some)
    }

    fn rate_placements(&mut self, position: Modern, previews: usize) -> Result<Option<Rated>> {
        let previews = self.previews.min(previews);
        Self { previews, ..*self }
            .rate(position.guideline())
            .map(Some)
    }
}

fn read_width(options: &mut OptionReader, default: usize) -> Result<usize> {
    options.about("The boards that the search keeps after each piece.");
    options.number("width", default, 1..=100_000)
}

impl Attacker {
    pub(crate) const FORM: Form = Form::List(FEATURES);

    fn best(&self, position: &GuidelinePosition) -> Result<Placement> {
        self.rate(position).map(best)
    }

    /// Each placement, with the value of the best line that it starts.
    fn rate(&self, position: &GuidelinePosition) -> Result<Rated> {
        let (falling, queue) = (
            position.falling().expect("the game is not over").piece,
            position.queue(),
        );
        let mut pieces = queue[..self.previews].iter().copied();
        // Whichever of the two the first move leaves is the spare.
        let other = position.held().or_else(|| pieces.next());
        let pieces: Vec<Piece> = pieces.collect();
        let (own, held) = (position.placements(), position.hold_placements());
        let held = held.iter().map(|placement| (placement, Some(falling)));
        let moves: Vec<_> = (own.iter().map(|placement| (placement, other)))
            .chain(held.filter(|_| other.is_some()))
            .collect();

        let root = Node {
            board: position.bitboard(),
            streak: position.streak(),
            spare: None,
            earned: 0.0,
            first: 0,
        };
        let (mut values, mut beam) = (vec![LOSS; moves.len()], Vec::new());
        for (first, (placement, spare)) in (0..).zip(&moves) {
            if !placement.is_out_of_sight() {
                let node = self.after(&Node { first, ..root }, placement, *spare);
                values[usize::from(first)] = self.value(&node, &pieces) - dropped_out(&pieces);
                beam.push(node);
            }
        }
        let mut candidates = Vec::new();
        for depth in 0..pieces.len() {
            let (next, later) = (pieces[depth], &pieces[depth + 1..]);
            candidates.clear();
            let mut least = f32::NEG_INFINITY;
            for (parent, node) in (0..).zip(&beam) {
                if parent % 256 == 0 {
                    interrupt::check()?;
                }
                vectorise(
                    #[inline(always)]
                    || self.expand(node, parent, (next, later), least, &mut candidates),
                );
                if candidates.len() > 4 * self.width {
                    least = keep_best(&mut candidates, 2 * self.width);
                }
            }
            // A stable sort, so that ties go the same way in every release of Rust.
            candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
            for candidate in candidates.iter().take(self.width).rev() {
                let first = beam[candidate.parent as usize].first;
                values[usize::from(first)] = candidate.value - dropped_out(later);
            }
            beam = self.distinct(
                &beam,
                &candidates[..if later.is_empty() {
                    0
                } else {
                    candidates.len()
                }],
            );
        }
        Ok(moves
            .into_iter()
            .map(|(placement, _)| placement)
            .zip(values)
            .collect())
    }

    /// Adds a node's children that are worth more than `least`.
    #[inline(always)]
    fn expand(
        &self,
        node: &Node,
        parent: u32,
        (next, later): (Piece, &[Piece]),
        least: f32,
        candidates: &mut Vec<Candidate>,
    ) {
        let swapped = node.spare.filter(|&spare| spare != next);
        for (piece, spare) in [(Some(next), node.spare), (swapped, Some(next))] {
            let Some(piece) = piece else { continue };
            let placements = node.board.placements(piece);
            for placement in placements.iter() {
                let value = self.value(&self.after(node, &placement, spare), later);
                if value > least && !placement.is_out_of_sight() {
                    candidates.push(Candidate {
                        value,
                        parent,
                        placement,
                        spare,
                    });
                }
            }
        }
    }

    /// The first `width` different nodes of these candidates.
    fn distinct(&self, parents: &[Node], candidates: &[Candidate]) -> Vec<Node> {
        let mut seen = FxHashSet::with_capacity_and_hasher(candidates.len(), Default::default());
        let nodes = candidates
            .iter()
            .map(|own| self.after(&parents[own.parent as usize], &own.placement, own.spare));
        nodes
            .filter(|node| seen.insert((*node.board.columns(), node.streak, node.spare)))
            .take(self.width)
            .collect()
    }

    #[inline(always)]
    fn after(&self, node: &Node, placement: &Placement, spare: Option<Piece>) -> Node {
        let mut next = Node { spare, ..*node };
        let rows = next.board.place(placement);
        let is_perfect = rows > 0 && next.board.height() == 0;
        let clear = Clear {
            perfect: is_perfect,
            ..Clear::new(rows, placement.spin())
        };
        let lock = next.streak.count(next.board.rule_set(), clear);
        next.earned += self.taste.of_lock(lock, placement.piece(), node.streak);
        next
    }

    #[inline(always)]
    fn value(&self, node: &Node, later: &[Piece]) -> f32 {
        let expects_t = node.spare == Some(Piece::T) || later.contains(&Piece::T);
        node.earned
            + self.taste.of_stack(node.board.columns(), expects_t)
            + self.taste.of_hand(node.streak, node.spare)
    }
}

fn dropped_out(later: &[Piece]) -> f32 {
    DROPPED_OUT * later.len() as f32
}

/// Drops the candidates that are worth less than the one of this rank, and gives that one's value.
fn keep_best(candidates: &mut Vec<Candidate>, rank: usize) -> f32 {
    let mut values: Vec<f32> = candidates.iter().map(|candidate| candidate.value).collect();
    let least = *values.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
    let mut ties = rank;
    candidates.retain(|candidate| {
        let is_kept_tie = candidate.value == least && ties > 0;
        ties -= usize::from(is_kept_tie);
        candidate.value > least || is_kept_tie
    });
    least
}
